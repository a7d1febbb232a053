// The medication form: fields in, a prepared instruction out. Nothing is calculated.

import { latestOnly, post } from "../api.js";
import { button, el, field, fill, form, select, written } from "../dom.js";
import { t } from "../labels.js";
import { complain, explain } from "../notices.js";
import { send, tags, visit } from "../visit.js";
import { printMedicationCard } from "./cards.js";
import { slotField, valuesOf } from "./slots.js";

const SCHEDULES = ["times", "hours", "once"];

export function medication() {
  const slots = Object.fromEntries(visit.book.medication.map((slot) => [slot.name, slot]));
  if (!slots.drug) return el("p", { class: "quiet" }, t("no_phrases"));
  const schedule = select(
    SCHEDULES.map((name) => [name, t(`schedule_${name}`)]),
    "times",
  );
  const often = el("div", { class: "contents" });
  const asNeeded = el(
    "label",
    { class: "check wide" },
    el("input", { type: "checkbox", name: "as_needed" }),
    t("as_needed"),
  );
  const fields = el(
    "div",
    { class: "fields medication" },
    ["drug", "amount", "form", "route", "food"].map((name) => slotField(slots[name])),
    field(t("schedule"), schedule),
    often,
    ["days", "maximum"].map((name) => slotField(slots[name])),
    asNeeded,
  );
  const preview = el("div", { class: "preview", "aria-live": "polite" });

  let shown = null; // the values and lines in the preview: only these can be said or printed
  const say = button("sound", t("say"), () => send({ type: "medication", values: shown.values }), {
    class: "primary",
  });
  const print = button("print", t("print_card"), () =>
    printMedicationCard(shown.values, shown.lines).catch(complain),
  );
  const show = (result, problem) => {
    shown = result;
    say.disabled = print.disabled = !result;
    const { clinician, patient } = visit.room.languages;
    const joined = (key, language) =>
      el("p", written(language), result.lines.map((line) => line[key]).join(" "));
    fill(
      preview,
      result
        ? [joined("text", clinician), joined("translation", patient)]
        : el("p", { class: problem ? "problem" : "quiet" }, problem ?? t("fill_in")),
    );
  };
  const render = async () => {
    say.disabled = print.disabled = true;
    if (!whole.checkValidity()) return null;
    const values = { ...valuesOf(fields), ...(schedule.value === "once" && { once: true }) };
    return { values, lines: await post("medication", { ...tags(), values }) };
  };
  const drawSchedule = () =>
    fill(often, slots[schedule.value] && slotField({ ...slots[schedule.value], optional: false }));

  const whole = form(() => {}, fields, preview, el("div", { class: "row" }, say, print));
  schedule.addEventListener("input", drawSchedule);
  whole.addEventListener(
    "input",
    latestOnly(render, show, (error) => show(null, explain(error))),
  );
  drawSchedule();
  show(null);
  return whole;
}
