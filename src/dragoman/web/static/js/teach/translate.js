// Answering the next prompt, and changing an earlier answer.

import { button, el, field, fill, written } from "../dom.js";
import { languageName, t } from "../labels.js";
import { complain } from "../notices.js";
import { desk, get, kept, language, me, post, request } from "./desk.js";
import { insert, letters } from "./letters.js";
import { Linker } from "./links.js";
import {
  action,
  card,
  done,
  form,
  number,
  present,
  quiet,
  row,
  sentence,
  status,
  submit,
  tag,
  writing,
} from "./parts.js";

const MOST_SKIPPED = 500;

export async function translate() {
  const author = me().name;
  const [unsent, skipped] = [kept(`${author}/unsent`), kept(`${author}/skipped`)];
  const [work, progress, outcome] = [card(), el("ol", { class: "stages" }), status()];
  const earlier = answers(author);

  async function next() {
    const { prompt, coverage } = await post("prompts", { author, skip: skipped.read() ?? [] });
    const draft = unsent.read() ?? (prompt && { prompt });
    fill(
      progress,
      coverage.filter(({ total }) => total).map((each) => stage(each, draft?.prompt.stage)),
    );
    if (draft) return present(work, ask(draft));
    const again = action("replay", t("ask_skipped"), () => (skipped.write(null), next()));
    return present(work, done(t("all_answered")), skipped.read() && row(again));
  }

  function ask(draft) {
    const { id, stage: name } = draft.prompt;
    const moveOn = async (told) => {
      unsent.write(null);
      fill(outcome, told);
      await Promise.all([next(), earlier.refresh()]);
    };
    const send = async (text, links) => {
      await post("answers", { prompt: id, author, text, links });
      await moveOn(done(t("answer_saved", { text })));
    };
    const skip = () => {
      skipped.write([...(skipped.read() ?? []), id].slice(-MOST_SKIPPED));
      return moveOn();
    };
    const forget = async () => {
      await request("DELETE", `prompts/${encodeURIComponent(id)}`);
      await moveOn();
    };
    const skipping = action(null, t("skip"), skip, { "aria-keyshortcuts": "Escape" });
    const view = editor(draft, send, unsent.write, [
      skipping,
      name === "field" && desk.host && action("bin", t("delete"), forget, { class: "plain danger" }),
      el("span", { class: "quiet keys" }, t("translate_keys")),
    ]);
    // Escape skips only what has not been typed into, so that a slip loses nothing.
    view.addEventListener(
      "keydown",
      ({ key, isComposing }) => key === "Escape" && !isComposing && !unsent.read() && skipping.click(),
    );
    return view;
  }

  await Promise.all([next(), earlier.refresh()]);
  return [el("h1", { class: "unseen" }, t("screen_translate")), progress, work, outcome, earlier.view];
}

const stage = ({ stage: name, done: value, total }, current) =>
  el(
    "li",
    { "aria-current": name === current && "step" },
    el(
      "label",
      {},
      el("strong", {}, t(`stage_${name}`)),
      el("progress", { value, max: total }),
      `${number(value)} / ${number(total)}`,
    ),
  );

/** `keep` is given the draft whenever it changes, or null when nothing is typed. */
function editor({ prompt, text, made, earlier }, send, keep, buttons) {
  const languages = [language(prompt.language), language(prompt.answer_language)];
  const box = writing(languages[1], text ?? prompt.draft, { "data-first": true });
  const onchange = () => keep(box.value.trim() ? { prompt, text: box.value, made: linker?.made } : null);
  const linker =
    prompt.kind === "template" ? null : new Linker(prompt.text, languages, { made, earlier, onchange });
  box.addEventListener("input", () => (onchange(), linker?.follow(box.value)));
  box.setSelectionRange(box.value.length, box.value.length);
  if (box.value) linker?.follow(box.value);

  const save = async () => {
    // The draft is the answer to another sentence, or a translation that someone flagged.
    if (prompt.draft && box.value.trim() === prompt.draft && !confirm(t("draft_unchanged"))) return;
    await send(box.value, (await linker?.links(box.value)) ?? []);
  };
  return form(
    save,
    sentence(prompt.text, languages[0], "prompt"),
    prompt.hint && el("p", { class: "hint", dir: "auto" }, prompt.hint),
    prompt.draft &&
      quiet(
        prompt.differs_from_text
          ? [t("draft_from"), " ", el("q", written(languages[0]), prompt.differs_from_text)]
          : t("draft_flagged"),
      ),
    field(t("in_language", { language: languageName(languages[1]) }), box),
    prompt.slots.length > 0 &&
      row(
        prompt.slots.map((slot) => button("plus", slot, () => insert(box, slot), { class: "slot" })),
        quiet(t("slots_help")),
      ),
    linker?.view,
    row(submit(t("save"), "check"), buttons),
    letters(box),
  );
}

/** This author's answers, newest first. */
function answers(author) {
  const list = el("ul", { class: "list" });
  const search = el("input", {
    type: "search",
    dir: "auto",
    maxlength: 100,
    "aria-label": t("search_answers"),
    placeholder: t("search_answers"),
  });
  const view = card(t("my_answers"), search, list);
  let latest = 0;

  async function refresh() {
    const mine = ++latest;
    const found = await post("answers/search", { author, text: search.value });
    if (mine !== latest) return;
    view.hidden = !found.length && !search.value;
    fill(list, found.map(line));
  }

  function line({ prompt, text, links, review }) {
    const send = async (changed, spans) => {
      await post("answers", { prompt: prompt.id, author, text: changed, links: spans });
      await refresh();
    };
    const change = () =>
      present(
        item,
        editor(
          { prompt: { ...prompt, draft: "" }, text, earlier: { text, links } },
          send,
          () => {},
          action(null, t("cancel"), refresh),
        ),
      );
    const item = el(
      "li",
      {},
      el(
        "div",
        {},
        sentence(prompt.text, language(prompt.language), "quiet"),
        sentence(text, language(prompt.answer_language)),
      ),
      review && tag(t("approved_by", { name: review }), "good"),
      button("pencil", t("change"), change, { class: "plain" }),
    );
    return item;
  }

  let timer;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => refresh().catch(complain), 250);
  });
  return { view, refresh };
}
