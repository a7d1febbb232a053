// The bar, the emergency phrases and the prompts around the talk button.

import { $, el, fill, icon, picture, written } from "./dom.js";
import { entry, ownEntry, t } from "./labels.js";
import { stop } from "./player.js";
import { configure, on, send, visit } from "./visit.js";

const EMERGENCY = {
  "instruct.dont-move": "stop",
  "ask.breathe": "lungs",
  "ask.pain-where": "pain",
  "tell.help-coming": "ambulance",
  "tell.hospital-now": "hospital",
};

let working = false;
let place = 0;
let suggested = [];
const offered = new Set(); // each matter prompts once in a visit

const phraseButton =
  (urgent) =>
  ({ id, text, picture: name }) =>
    el(
      "button",
      { "data-phrase": id, onclick: () => send({ type: "phrase", id, urgent }) },
      picture(name),
      el("span", {}, text),
    );

function drawBar() {
  const { languages, settings, role, present } = visit.room;
  const name = (language) => el("bdi", written(language), language.own_name);
  fill($("pair-of-languages"), name(languages.clinician), icon("both-ways"), name(languages.patient));
  $("private").ariaPressed = settings.silent;
  $("visit").dataset.seat = role;
  $("visit").dataset.apart = role === "clinician" && present.includes("patient");
  drawStatus();
}

function drawStatus() {
  const preparing = visit.room && !visit.room.abilities;
  $("status").textContent = place
    ? t("queued", { place })
    : preparing
      ? t("preparing")
      : working
        ? t("working")
        : "";
  $("visit").dataset.busy = Boolean(place || preparing || working);
}

/** The five that every built-in language has come first; the phrasebook's other urgent ones follow. */
function drawEmergency() {
  const inBook = (id) => visit.book.phrases.find((phrase) => phrase.id === id);
  const first = Object.entries(EMERGENCY)
    .filter(
      ([id]) => inBook(id) || (ownEntry("clinician", "sayings", id) && ownEntry("patient", "sayings", id)),
    )
    .map(([id, name]) => ({
      id,
      picture: name,
      text: inBook(id)?.text ?? entry("clinician", "sayings", id),
    }));
  const more = visit.book.phrases.filter(
    ({ id, topic, has_slots }) => topic === "emergency" && !has_slots && !(id in EMERGENCY),
  );
  fill($("emergency"), el("strong", {}, t("emergency")), [...first, ...more].map(phraseButton(true)));
}

function drawSuggestions() {
  const phrases = suggested.map((id) =>
    visit.book.phrases.find((phrase) => phrase.id === id && !phrase.has_slots),
  );
  fill($("suggestions"), phrases.filter(Boolean).slice(0, 4).map(phraseButton(false)));
}

$("stop").addEventListener("pointerdown", stop);
$("patient-stop").addEventListener("pointerdown", stop);
for (const id of ["stop", "patient-stop"]) $(id).addEventListener("click", ({ detail }) => detail || stop());
$("private").addEventListener("click", () => configure({ silent: !visit.room.settings.silent }));
$("next-patient").addEventListener("click", () => send({ type: "next" }));
$("facing").addEventListener(
  "click",
  () => ($("facing").ariaPressed = $("visit").classList.toggle("facing")),
);
$("human-close").addEventListener("click", () => ($("human").hidden = true));
$("human-ask").addEventListener(
  "click",
  () => ($("human").hidden = send({ type: "phrase", id: "ask.interpreter" })),
);

on("changed", drawBar);
on("book", drawEmergency);
on("labels", () => {
  drawEmergency();
  drawStatus();
});
on("turn", ({ sensitive, turn }) => {
  const matter = turn.parts.some(({ phrase }) => phrase === "request.interpreter") ? "asked" : sensitive;
  if (!matter || offered.has(matter)) return;
  offered.add(matter);
  $("human-why").dataset.label = ["asked", "consent", "bad-news"].includes(matter)
    ? `human_${matter.replace("-", "_")}`
    : "human_harm";
  $("human-why").textContent = t($("human-why").dataset.label);
  $("human-ask").hidden = matter === "asked";
  $("human").hidden = false;
});

function setWorking(now) {
  working = now;
  drawStatus();
}

on("released", () => setWorking(true));
on("sent", ({ type }) => ["say", "correct"].includes(type) && setWorking(true));
on("queue", (message) => {
  place = message.place;
  drawStatus();
});
on("done", ({ suggestions }) => {
  suggested = suggestions;
  drawSuggestions();
});
for (const type of ["done", "turn", "error"]) on(type, () => setWorking(false));
for (const type of ["offline", "cleared"]) {
  on(type, () => {
    place = 0;
    setWorking(false);
  });
}
on("cleared", () => {
  offered.clear();
  $("human").hidden = true;
  fill($("suggestions"));
});
