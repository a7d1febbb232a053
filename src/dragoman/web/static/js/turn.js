// One turn, as the clinician sees it.

import { button, el, icon, marked, written } from "./dom.js";
import { t } from "./labels.js";
import { flag } from "./saved.js";
import { roleOf, send, visit } from "./visit.js";

const NOTED = ["waiting", "shown", "interrupted", "stopped", "dropped"];
const READ_BACKS = ["dose", "allergy", "phrase", "sense"]; // questions that accepting has answered

export function turnView(entry) {
  const { turn, state } = entry;
  const role = roleOf(turn.source);
  const { [role]: source, [role === "patient" ? "clinician" : "patient"]: target } = visit.room.languages;
  const meant = turn.parts
    .map((part) => part.source)
    .join(" ")
    .trim();
  const standsFor = turn.parts.some((part) => part.phrase) && plain(meant) !== plain(turn.heard);
  const doubts =
    state === "held" ? turn.findings : turn.findings.filter(({ kind }) => !READ_BACKS.includes(kind));
  const text = (name, language, words, spans) =>
    words && el("p", { class: name, ...written(language) }, marked(words, spans));

  const view = el(
    "article",
    { class: "turn", "data-role": role, "data-state": state, "data-number": entry.number },
    el(
      "header",
      {},
      el("strong", {}, t(role)),
      el(
        "time",
        {},
        new Date(entry.at).toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" }),
      ),
      entry.corrects && el("span", { class: "tag" }, t("correction")),
      state === "held" && el("span", { class: "tag warn" }, icon("pause"), t("state_held")),
      turn.findings.some(({ kind }) => kind === "weak") &&
        el("span", { class: "tag warn" }, t("phrasebook_only")),
      NOTED.includes(state) && el("span", { class: "tag" }, t(`state_${state}`)),
    ),
    text(
      "heard",
      source,
      turn.heard,
      doubts.map((found) => found.source_span),
    ),
    standsFor && el("p", { class: "aid" }, t("said_as"), " ", el("q", written(source), meant)),
    text(
      "translation",
      target,
      turn.translation,
      doubts.map((found) => found.translation_span),
    ),
    backTranslation(turn, source),
    state !== "dropped" && doubts.length > 0 && findings(doubts, source, state, role),
  );
  if (state === "held") view.append(heldActions(entry, view, source));
  else if (turn.choices.length && !turn.findings.length)
    view.append(el("div", { class: "actions" }, choicesOf(entry, source)));
  if (turn.method || turn.heard) view.append(footer(entry, view, source, target));
  return view;
}

const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function backTranslation({ back_translation: text, back_differences: differences, parts }, language) {
  if (!text) return null;
  if (parts.every((part) => part.phrase)) {
    // The sentence that a phrase stands for is shown already, and says more than a model's guess at it.
    return el(
      "details",
      { class: "aid" },
      el("summary", {}, t("back_translation")),
      el("q", written(language), text),
    );
  }
  const spans = differences.map((found) => found.translation_span);
  const title = differences.map((found) => found.message).join(" ") || t("back_help");
  const label = t(differences.length ? "back_differs" : "back_translation");
  return el("p", { class: "aid", title }, label, " ", el("q", written(language), marked(text, spans)));
}

/** A finding is in its speaker's language, so the clinician also gets the kind of each of the patient's. */
function findings(found, language, state, role) {
  const items = found.map(({ kind, message }) =>
    el(
      "li",
      { lang: language.tag, dir: "auto" },
      message,
      " ",
      role === "patient" && el("bdi", { class: "tag warn", lang: "en" }, kind),
    ),
  );
  return el(
    "div",
    { class: "findings" },
    state !== "held" && el("p", {}, t("accepted_despite")),
    el("ul", {}, items),
  );
}

const choicesOf = ({ number, turn }, language) =>
  turn.choices.map(({ label, text }) =>
    button(null, label, () => send({ type: "correct", number, text }), {
      class: "choice",
      ...written(language),
    }),
  );

function heldActions({ number, turn }, view, language) {
  const choices = choicesOf({ number, turn }, language);
  const whole = turn.verdict === "confirm" && turn.parts.every((part) => part.translation);
  return el(
    "div",
    { class: "actions" },
    choices,
    whole &&
      button("sound", t("accept"), () => send({ type: "accept", number }), {
        class: choices.length ? null : "primary",
      }),
    button("pencil", t("correct"), () => edit(view, number, turn.heard, language)),
    button("mic", t("say_it_again"), () => {
      send({ type: "drop", number });
      document.getElementById(`talk-${roleOf(turn.source)}`).focus();
    }),
  );
}

function footer({ number, turn, state }, view, language, target) {
  const action = (iconName, key, onclick) =>
    el("button", { class: "plain round", title: t(key), "aria-label": t(key), onclick }, icon(iconName));
  const prepared = turn.parts.every((part) => part.phrase);
  const actions = {
    held: [turn.heard && action("ear", "read_back", () => send({ type: "read_back", number }))],
    waiting: [],
    dropped: [],
  }[state] ?? [
    action("replay", "replay", () => send({ type: "replay", number })),
    action("slow", "slower", () => send({ type: "slower", number })),
    action("pencil", "correct", () => edit(view, number, turn.heard, language)),
  ];
  return el(
    "footer",
    {},
    el(
      "p",
      {},
      el("bdi", { class: "method", lang: "en" }, turn.method),
      turn.checked === "digits" && !prepared && el("span", { class: "tag warn" }, t("digits_only")),
    ),
    actions,
    turn.heard && action("flag", "flag", () => flag(view, turn, language, target)),
  );
}

function edit(view, number, heard, language) {
  view.querySelector("form")?.remove();
  const input = el("textarea", { rows: 2, "aria-label": t("correct"), ...written(language) }, heard);
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send({ type: "correct", number, text: input.value });
    form.dataset.sent = "";
  };
  const buttons = [
    el("button", { class: "primary" }, t("translate_again")),
    button(null, t("cancel"), () => form.remove()),
  ];
  const form = el("form", { onsubmit, autocomplete: "off" }, input, el("div", { class: "row" }, buttons));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  });
  view.append(form);
  input.focus();
  form.scrollIntoView({ block: "nearest" });
}
