// Reviewing another's answer. Its source is sent only once the reviewer has said what she takes it to mean.

import { el, field, fill } from "../dom.js";
import { languageName, t } from "../labels.js";
import { desk, me, post } from "./desk.js";
import {
  action,
  card,
  done,
  form,
  heading,
  present,
  quiet,
  row,
  sentence,
  status,
  submit,
  writing,
} from "./parts.js";

export async function review() {
  const [{ pack }, { name }] = [desk, me()];
  const [work, outcome] = [card(), status()];

  async function next() {
    const item = await post("reviews/next", { name });
    if (!item) return present(work, done(t("nothing_to_review")));
    const read = async ({ meaning }) =>
      compare(item, meaning, await post(`reviews/${item.id}/meaning`, { name, meaning }));
    const unclear = () => read({ meaning: t("unclear") });
    const box = writing(pack.source, "", { name: "meaning", "data-first": true });
    return present(
      work,
      form(
        read,
        sentence(item.text, pack, "prompt"),
        field(t("review_meaning", { language: languageName(pack.source) }), box),
        row(submit(t("review_reveal")), action(null, t("unclear"), unclear)),
      ),
    );
  }

  function compare({ id, text }, meaning, source) {
    const judge = (approved) => async () => {
      await post(`reviews/${id}/verdict`, { name, approved });
      fill(outcome, done(t(approved ? "review_approved" : "review_rejected")));
      await next();
    };
    const side = (label, words) => el("div", { class: "panel" }, quiet(label), sentence(words, pack.source));
    fill(outcome);
    present(
      work,
      sentence(text, pack, "prompt"),
      // The keyboard lands on the two meanings and not on a verdict, which a second Enter would give unread.
      el(
        "div",
        { class: "columns", tabindex: -1, "data-first": true },
        side(t("review_yours"), meaning),
        side(t("review_source"), source),
      ),
      el("p", {}, el("strong", {}, t("review_question"))),
      row(
        action("check", t("review_yes"), judge(true), { class: "primary" }),
        action("close", t("review_no"), judge(false)),
      ),
    );
  }

  await next();
  return [heading(t("screen_review"), t("review_help")), work, outcome];
}
