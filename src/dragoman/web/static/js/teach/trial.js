// Trying a sentence in either direction, seeing what made its translation, and correcting it.

import { button, el, field, fill, marked, written } from "../dom.js";
import { languageName, t } from "../labels.js";
import { desk, link, me, post } from "./desk.js";
import { letters } from "./letters.js";
import { card, direction, done, form, heading, present, row, submit, table, writing } from "./parts.js";

const FAULTS = ["word", "form", "order"];

export function trial() {
  const { pack } = desk;
  const title = heading(t("screen_try"), t("try_help"));
  if (!pack.built.includes("rules")) {
    return [
      title,
      card(
        null,
        el("p", {}, t("try_unbuilt")),
        row(el("a", { class: "button primary", href: link("build") }, t("screen_build"))),
      ),
    ];
  }
  const [asking, result] = [card(), el("div", { class: "contents" })];

  function ask(from, to, text) {
    const run = async (fields) => {
      const sentence = { language: from.tag, text: fields.text };
      show(sentence, await post("translations", sentence), from, to);
    };
    const turn = button("both-ways", direction(`${from.tag}>${to.tag}`), () => ask(to, from), {
      title: t("other_way"),
    });
    const box = writing(from, text, { name: "text", "data-first": true });
    fill(result);
    present(
      asking,
      row(turn),
      form(
        run,
        field(t("in_language", { language: languageName(from) }), box),
        row(submit(t("translate_again"))),
        from === pack && letters(box),
      ),
    );
  }

  function show(sentence, { translation, steps, unknown }, from, to, repair) {
    const mended = writing(to, translation, { name: "right" });
    const correct = async ({ right, fault }) => {
      if (right.trim() === translation && !confirm(t("draft_unchanged"))) return;
      const account = await post("corrections", {
        ...sentence,
        wrong: translation,
        right,
        fault,
        author: me().name,
      });
      show(sentence, await post("translations", sentence), from, to, account);
      asking.querySelector("textarea").focus();
    };
    const faults = FAULTS.map((value, index) =>
      el(
        "label",
        { class: "check" },
        el("input", { type: "radio", name: "fault", value, checked: !index }),
        t(`fault_${value}`),
      ),
    );
    const rows = steps.map(({ kind, text, source, target }) => [
      el("bdi", written(from), source),
      el("bdi", written(to), target || "–"),
      [t(`step_${kind}`), text !== `${source} => ${target}` && el("code", { dir: "ltr" }, text)],
    ]);
    fill(
      result,
      card(
        null,
        el(
          "div",
          { class: "stack", role: "status" },
          repair !== undefined && [
            done(t("corrected")),
            el("p", { class: "quiet account", lang: "en" }, repair),
          ],
          el(
            "p",
            { class: "prompt", id: "tried", ...written(to) },
            marked(translation, spans(translation, unknown)),
          ),
          unknown.length > 0 &&
            el(
              "p",
              { class: "warning" },
              t("unknown_words"),
              " ",
              el("bdi", written(from), unknown.join(", ")),
            ),
        ),
        form(
          correct,
          field(t("try_right"), mended),
          el("fieldset", { class: "row wrap faults" }, el("legend", { class: "unseen" }, t("fault")), faults),
          row(submit(t("correct"), "pencil")),
          to === pack && letters(mended),
        ),
      ),
      rows.length > 0 && card(t("steps"), table([languageName(from), languageName(to), t("step")], rows)),
    );
  }

  ask(pack.source, pack);
  return [title, asking, result];
}

/** Where any of `words` stands whole in `text`, in code points. */
function spans(text, words) {
  const wanted = new Set(words.map((word) => word.toLowerCase()));
  const length = (part) => Array.from(part).length;
  return [...text.matchAll(/[\p{L}\p{M}\p{N}'’-]+/gu)]
    .filter(([word]) => wanted.has(word.toLowerCase()))
    .map((found) => [length(text.slice(0, found.index)), length(text.slice(0, found.index) + found[0])]);
}
