// Who is at this device and what she agrees to; all who have contributed; the language's description.

import { button, el, field, fill } from "../dom.js";
import { t } from "../labels.js";
import { staffSection } from "../pairing.js";
import { agreed, desk, kept, me, post, redraw } from "./desk.js";
import { details, licenceName } from "./home.js";
import {
  action,
  card,
  check,
  done,
  fold,
  form,
  heading,
  number,
  quiet,
  row,
  status,
  submit,
  table,
  tag,
} from "./parts.js";

/** Shown in place of a screen that needs a consent which this person has not given. */
export const introduce = (needed) => [heading(t("who_title"), t(`who_needs_${needed}`)), whoAmI(needed)];

function become(name) {
  kept("name").write(name);
  redraw();
}

function whoAmI(needed) {
  const person = me();
  const others = desk.pack.people.filter(
    (each) => each !== person && [each.words, each.voice].includes("given"),
  );
  const licence = licenceName(desk.pack.licence);
  const box = (what) =>
    agreed(person, what)
      ? done(t(`agreed_${what}`))
      : check(
          { name: what, required: what === needed },
          t(`consent_${what}`),
          t(`consent_${what}_help`, { licence }),
        );
  const agree = async ({ name = person.name, words, voice }) =>
    become((await post("people", { name, new: !person, words: Boolean(words), voice: Boolean(voice) })).name);
  const name = el("input", {
    name: "name",
    required: true,
    maxlength: 100,
    dir: "auto",
    "data-first": Boolean(needed) && !others.length,
  });
  const settled = agreed(person, "words") && agreed(person, "voice");
  const known = others.map((each) => button("person", each.name, () => become(each.name)));
  return [
    !person && known.length > 0 && card(t("who_known"), row(known)),
    card(
      person ? t("who_you_are", { name: person.name }) : t("who_new"),
      form(
        agree,
        !person && field(t("your_name"), name),
        box("words"),
        box("voice"),
        row(!settled && submit(t("go_on")), person && button(null, t("someone_else"), () => become(null))),
      ),
    ),
  ];
}

export async function people() {
  const consent = (value) => tag(t(`consent_is_${value}`), { given: "good", withdrawn: "warn" }[value]);
  const withdraw = async ({ name }) => {
    if (!confirm(t("withdraw_sure", { name }))) return;
    await post("people/withdraw", { name });
    redraw();
  };
  const rows = desk.pack.people.map((each) => [
    el("bdi", {}, each.name),
    number(each.answers),
    number(each.reviews),
    number(each.recorded_s / 60, 1),
    consent(each.words),
    consent(each.voice),
    desk.host &&
      ["given", "imported"].includes(each.voice) &&
      action("bin", t("withdraw"), () => withdraw(each), { class: "plain danger" }),
  ]);
  const headings = [
    "person_name",
    "person_answers",
    "person_reviews",
    "person_minutes",
    "person_words",
    "person_voice",
  ];
  const outcome = status();
  const describe = async (fields) => {
    await post("details", { ...fields, right_to_left: "right_to_left" in fields });
    fill(outcome, done(t("saved")));
  };
  return [
    heading(t("screen_people")),
    whoAmI(),
    rows.length > 0 &&
      card(t("contributors"), table([...headings.map((key) => t(key)), ""], rows), quiet(t("withdraw_help"))),
    desk.host &&
      fold(
        t("phones"),
        quiet(t(desk.lan ? "phones_help" : "phones_need_lan")),
        desk.lan && (await staffSection()),
      ),
    desk.host &&
      fold(t("about_language"), form(describe, details(desk.pack), row(submit(t("save")), outcome))),
  ];
}
