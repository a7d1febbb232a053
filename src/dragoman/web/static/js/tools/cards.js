// Paper: the medication card that goes home, and phrase cards for when the power fails.

import { get } from "../api.js";
import { $, el, fill, written } from "../dom.js";
import { t } from "../labels.js";
import { on, visit } from "../visit.js";

const MOST_DRAWN = 8;
const MOST_DAYS = 31;
const COUNTED_FORMS = ["tablet", "capsule"]; // three bottles would not mean 3 ml

// Images, since a printer may leave out the masks that the screen uses.
const image = (name, folder = "pictures") =>
  el("img", { src: `/${folder}/${encodeURIComponent(name)}.svg`, alt: "" });
const repeated = (count, make) => Array.from({ length: count }, make);

async function print(...content) {
  fill($("paper"), content);
  await Promise.allSettled([...$("paper").querySelectorAll("img")].map((each) => each.decode()));
  window.print();
}

function bothLanguages({ text, translation }) {
  const { clinician, patient } = visit.room.languages;
  return [el("p", { class: "large", ...written(patient) }, translation), el("p", written(clinician), text)];
}

const review = (lines) =>
  el("footer", {}, t(lines.every(({ reviewer }) => reviewer) ? "card_reviewed" : "card_not_reviewed"));

export async function printMedicationCard(values, lines) {
  const { patient } = visit.room.languages;
  const slots = await get("phrases/slots", { id: "instruct.dose-daily", language: patient.tag });
  const caption = (text) => el("strong", written(patient), text);
  const chosen = (name) =>
    slots.find((slot) => slot.name === name).choices.find(({ value }) => value === values[name]);
  const counted = COUNTED_FORMS.includes(values.form);
  const drawn = counted && /^\d+$/.test(values.amount) && Number(values.amount) <= MOST_DRAWN;
  const dose = () =>
    el(
      "div",
      { class: "dose" },
      drawn
        ? repeated(Number(values.amount), () => image(values.form, "icons"))
        : [el("b", {}, values.amount), !counted && image(chosen("form").picture)], // one whole tablet must not stand for a half
    );
  const panel = (...content) => el("div", { class: "panel" }, content);
  const [times, days] = [Number(values.times), Number(values.days)];
  const regular = !values.as_needed; // a row of doses would say that each must be taken
  print(
    el(
      "section",
      { class: "medication-card" },
      el("h1", { dir: "auto" }, values.drug),
      el(
        "div",
        { class: "panels" },
        panel(dose(), caption(chosen("form").label)),
        panel(image(chosen("route").picture), caption(chosen("route").label)),
        values.hours && panel(image("clock", "icons"), el("strong", {}, `${values.hours} h`)),
      ),
      regular &&
        times <= MOST_DRAWN &&
        el("div", { class: "day" }, image("sunrise", "icons"), repeated(times, dose), image("moon", "icons")),
      regular &&
        days <= MOST_DAYS &&
        el(
          "div",
          { class: "days" },
          image("calendar"),
          repeated(days, (_, day) => el("span", {}, String(day + 1))),
        ),
      lines.map((line) => el("div", { class: "line" }, bothLanguages(line))),
      review(lines),
    ),
  );
}

export function printPhraseCards(title, phrases) {
  const cards = phrases.map((phrase) =>
    el(
      "div",
      { class: "card" },
      image(phrase.picture || "communication"),
      el("div", {}, bothLanguages(phrase)),
    ),
  );
  print(el("h1", {}, title), el("div", { class: "phrase-cards" }, cards), review(phrases));
}

on("cleared", () => fill($("paper")));
