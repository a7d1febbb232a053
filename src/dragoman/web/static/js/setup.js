// Choosing the two languages, and installing one.

import { get, post } from "./api.js";
import { $, el, fill, icon, showView, written } from "./dom.js";
import { languageName, loadLabels, t } from "./labels.js";
import { complain, notify } from "./notices.js";
import { join, send, tags, visit } from "./visit.js";

const POLL_MS = 400;

let languages = [];
let own, chosen, installation;

const find = (tag) => languages.find((language) => language.tag === tag);
const nameOf = (tag) => languageName(find(tag) ?? { tag, name: tag });
const possible = (standing) => ["ready", "not installed"].includes(standing.state);
const translates = (language) => language.tag === "en" || possible(language.from_english);
const weak = (language) => language.phrasebook_only.length > 0;
const wanted = () => [find(own), find(chosen)].filter((language) => language?.download_mb);

export async function showSetup() {
  languages = await get("languages");
  const preferred = [
    visit.room && tags().clinician,
    localStorage.language,
    navigator.language.split("-")[0],
    "en",
  ];
  own = preferred.find(find);
  chosen = visit.room && tags().patient;
  await loadLabels({ clinician: own });
  draw();
  showView("setup");
  await follow();
}

function draw() {
  const options = languages.map((each) =>
    el("option", { value: each.tag, selected: each.tag === own }, each.own_name),
  );
  fill($("own-language"), options);
  const readiness = (language) => (language.download_mb ? 1 : translates(language) ? 0 : 2);
  const others = languages.filter(({ tag }) => tag !== own).sort((a, b) => readiness(a) - readiness(b));
  fill($("languages"), others.map(card));
  drawChosen();
}

function card(language) {
  const onchange = () => {
    chosen = language.tag;
    drawChosen();
  };
  const ability = (name, able, key) =>
    el(
      "span",
      {
        class: able ? "able" : "unable",
        role: "img",
        "aria-label": t(able ? `can_${key}` : `cannot_${key}`),
        title: t(able ? `can_${key}` : `cannot_${key}`),
      },
      icon(name),
    );
  const state = language.download_mb
    ? t("size", { mb: language.download_mb })
    : t(!translates(language) ? "phrases_only" : weak(language) ? "phrasebook_only" : "ready");
  return el(
    "label",
    { class: "language", "data-ready": !language.download_mb && translates(language) },
    el("input", {
      type: "radio",
      name: "language",
      value: language.tag,
      checked: language.tag === chosen,
      onchange,
    }),
    el("bdi", { class: "own-name", ...written(language) }, language.own_name),
    el(
      "span",
      { class: "quiet" },
      languageName(language),
      language.taught && [" ", el("span", { class: "tag" }, t("taught"))],
    ),
    el(
      "span",
      { class: "abilities" },
      ability("mic", possible(language.hearing), "listen"),
      ability("sound", possible(language.voice), "speak"),
      el("span", { class: "state" }, language.download_mb > 0 && icon("download"), state),
    ),
  );
}

function weakness(ways) {
  const [from, to] = ways[0].split(">").map(nameOf);
  return ways.length > 1 ? t("weak_both") : t("weak_direction", { from, to });
}

function hearingLabel({ hearing, hearing_quality: quality, word_error_percent: percent }) {
  if (!possible(hearing)) return "cannot_listen";
  return quality.includes(" ") || percent === null ? "can_listen" : `hearing_${quality}`;
}

function drawChosen() {
  const language = chosen !== own && find(chosen);
  $("chosen").hidden = !language;
  if (!language) return;
  const hearing = hearingLabel(language);
  const facts = [
    language.taught && t("taught_by_speakers", { source: nameOf(language.source) }),
    weak(language) && weakness(language.phrasebook_only),
    t(hearing, { percent: Math.round(language.word_error_percent) }),
    t(possible(language.voice) ? "can_speak" : "cannot_speak"),
    t(
      !translates(language)
        ? "no_translator"
        : language.checked === "facts"
          ? "checks_facts"
          : "checks_digits",
    ),
  ];
  const running = installation?.running;
  const lacking = [language.hearing, language.to_english, language.from_english, language.voice].some(
    ({ unavailable }) => Object.keys(unavailable).length,
  );
  fill(
    $("chosen-facts"),
    el("h2", {}, el("bdi", written(language), language.own_name)),
    running
      ? progress()
      : el("p", {}, facts.filter(Boolean).join(" "), " ", el("span", { lang: "en" }, language.note)),
  );
  const megabytes = wanted()[0]?.download_mb;
  $("install").lastChild.textContent = megabytes
    ? t("install", { language: languageName(wanted()[0]), mb: megabytes })
    : t("try_again");
  $("install").className = megabytes ? "primary" : "plain";
  Object.assign($("install"), { hidden: !megabytes && !lacking, disabled: running });
  Object.assign($("start"), { hidden: Boolean(megabytes), disabled: running });
  $("setup-back").hidden = !visit.room;
}

function progress() {
  const { model, received, size } = installation;
  const fetching = received < size;
  const label = fetching
    ? t("downloading", { model, mb: Math.round(received / 1e6), of: Math.round(size / 1e6) })
    : t("installing");
  return el(
    "label",
    { class: "field" },
    label,
    el("progress", fetching ? { max: size, value: received } : {}),
  );
}

async function follow() {
  let followed = false;
  while ((installation = await get("installation"))?.running) {
    followed = true;
    drawChosen();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return followed ? installed() : undefined;
}

async function installed() {
  languages = await get("languages");
  if (installation.problems.length) notify("error", installation.problems.join(". "));
  draw();
}

async function install() {
  installation = await post(`languages/${(wanted()[0] ?? find(chosen)).tag}/install`);
  drawChosen();
  await follow();
  await installed();
}

async function start() {
  const pair = { clinician: own, patient: chosen };
  localStorage.language = own; // the patient's is not kept
  if (visit.room) send({ type: "next", languages: pair });
  else join((await post("rooms", pair)).seat);
}

$("own-language").addEventListener("change", async ({ target }) => {
  await loadLabels({ clinician: (own = target.value) });
  draw();
});
$("install").addEventListener("click", () => install().catch(complain));
$("start").addEventListener("click", () => start().catch(complain));
$("setup-back").addEventListener("click", () => loadLabels(tags()).then(() => showView("visit"), complain));
$("pair-of-languages").addEventListener("click", () => showSetup().catch(complain));
