// The conversation so far, and the live caption under it.

import { $, el, fill, icon } from "./dom.js";
import { languageName, t } from "./labels.js";
import { turnView } from "./turn.js";
import { on, send, visit } from "./visit.js";

const viewOf = (number) => $("log").querySelector(`[data-number="${number}"]`);

function show(entry) {
  if (visit.room.role !== "clinician") return;
  const [old, view] = [viewOf(entry.number), turnView(entry)];
  const editor = old?.querySelector("form:not([data-sent])");
  const focused = document.activeElement;
  if (entry.corrects) viewOf(entry.corrects)?.querySelector("form")?.remove();
  if (editor) view.append(editor);
  if (old) old.replaceWith(view);
  else $("log").append(view);
  if (editor?.contains(focused)) focused.focus();
  if (!old) caption("");
  view.hidden = entry.state === "dropped" && !entry.turn.heard;
  $("welcome").hidden = true;
  if (view === $("log").lastChild) scroll();
}

function caption(text, role) {
  Object.assign($("caption"), { textContent: text, hidden: !text }).dataset.role = role ?? "";
  if (text) scroll();
}

function scroll() {
  $("conversation").scrollTop = $("conversation").scrollHeight;
}

/** What these two languages cannot do here, said before anyone finds out the hard way. */
function showLimits() {
  const { abilities, languages } = visit.room;
  const lines = Object.entries(abilities ?? {}).flatMap(([role, can]) =>
    [!can.talk && "no_hearing", !can.type && "no_typing", !can.voice && "no_voice"]
      .filter(Boolean)
      .map((key) =>
        el("p", { title: can.problem }, icon("info"), t(key, { language: languageName(languages[role]) })),
      ),
  );
  fill($("limits"), lines);
}

$("introduce").addEventListener("click", () => send({ type: "phrase", id: "tell.device" }));
new ResizeObserver(() => $("welcome").hidden && scroll()).observe($("conversation"));
on("turn", show);
on("caption", ({ text, role }) => caption(text, role));
on("done", ({ lane }) => lane === "speech" && caption(""));
on("offline", () => caption(""));
on("changed", showLimits);
on("labels", () => {
  showLimits();
  visit.entries.forEach(show);
});
on("cleared", () => {
  fill($("log"));
  caption("");
  $("welcome").hidden = false;
});
