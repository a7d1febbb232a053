// Announcements: one message with today's values, looped in several languages or saved as a sound file.

import { get, post, request } from "../api.js";
import { button, download, el, field, fill, form, icon, select, written } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { output } from "../player.js";
import { on, tags, visit } from "../visit.js";
import { slotField, valuesOf } from "./slots.js";

const PAUSES_S = [5, 30, 60, 300];

let looping = null;

function stopLoop() {
  clearTimeout(looping?.timer);
  looping?.source?.stop();
  looping = null;
  document.body.classList.remove("announcing");
}

async function startLoop(announcement, pause_s) {
  stopLoop();
  const mine = (looping = {});
  const sound = await (await request("POST", "announcements/audio", announcement)).arrayBuffer();
  const buffer = await output().decodeAudioData(sound);
  const play = () => {
    if (looping !== mine) return;
    mine.source = new AudioBufferSourceNode(output(), { buffer });
    mine.source.connect(output().destination);
    mine.source.start();
    mine.timer = setTimeout(play, (buffer.duration + pause_s) * 1000);
    document.body.classList.add("announcing");
  };
  play();
}

export async function announce() {
  const languages = (await get("languages")).filter((language) => !language.download_mb);
  const prepared = visit.book.phrases.filter(
    ({ topic }) => topic === "announcements" || topic === "distribution",
  );
  const lines = el("div", { class: "lines" });
  const add = select([["", t("add_sentence")], ...prepared.map(({ id, text }) => [id, text])], "", {
    "aria-label": t("add_sentence"),
  });
  const text = el("textarea", { rows: 2, dir: "auto" });
  const boxes = languages.map(({ tag }) =>
    el("input", { type: "checkbox", value: tag, checked: Object.values(tags()).includes(tag) }),
  );
  const pause = select(
    PAUSES_S.map((s) => [String(s), s < 60 ? t("seconds", { count: s }) : t("minutes", { count: s / 60 })]),
    "5",
  );
  const preview = el("div", { class: "preview", "aria-live": "polite", hidden: true });

  const message = () => ({
    source: tags().clinician,
    languages: boxes.filter((box) => box.checked).map((box) => box.value),
    phrases: [...lines.children].map((line) => ({ id: line.dataset.id, values: valuesOf(line) })),
    text: text.value,
  });
  const save = async () =>
    download("announcement.wav", await (await request("POST", "announcements/audio", message())).blob());
  const ready = el(
    "div",
    { class: "row", hidden: true },
    button("replay", t("play_loop"), () => startLoop(message(), Number(pause.value)).catch(complain), {
      class: "primary",
    }),
    button("download", t("save_audio"), () => save().catch(complain)),
  );
  const changed = () => (preview.hidden = ready.hidden = true);

  async function addLine({ id, text: outline }) {
    const slots = await get("phrases/slots", { id, language: tags().clinician });
    const remove = el(
      "button",
      {
        type: "button",
        class: "plain round",
        "aria-label": t("remove"),
        onclick: () => (line.remove(), changed()),
      },
      icon("close"),
    );
    const line = el(
      "div",
      { class: "line", "data-id": id },
      el("div", { class: "row spread" }, el("p", {}, outline), remove),
      el("div", { class: "fields" }, slots.map(slotField)),
    );
    lines.append(line);
  }

  async function showVersions() {
    const asked = message();
    const versions = await post("announcements/text", asked);
    if (JSON.stringify(asked) !== JSON.stringify(message())) return;
    const view = ({ language: tag, text: words, problem }) => {
      const language = languages.find((each) => each.tag === tag);
      return problem
        ? el("p", { class: "problem" }, el("bdi", {}, language.own_name), ": ", problem)
        : el("p", written(language), words);
    };
    fill(preview, versions.map(view)).hidden = false;
    ready.hidden = versions.some(({ problem }) => problem);
    (ready.hidden ? preview : ready).scrollIntoView({ block: "nearest" });
  }

  add.addEventListener("change", () => {
    addLine(prepared.find(({ id }) => id === add.value)).catch(complain);
    add.value = "";
  });
  const whole = form(
    () => showVersions().catch(complain),
    lines,
    prepared.length > 0 && add,
    field(t("own_words"), text),
    el(
      "fieldset",
      {},
      el("legend", {}, t("in_languages")),
      languages.map((each, index) =>
        el("label", { class: "check" }, boxes[index], el("bdi", written(each), each.own_name)),
      ),
    ),
    field(t("pause_between"), pause),
    el("button", {}, t("prepare")),
    preview,
    ready,
  );
  whole.addEventListener("input", ({ target }) => target === pause || changed());
  return whole;
}

// An idle room is cleared, but its announcement plays on: only a person ends it.
on("stopped", stopLoop);
on("sent", ({ type }) => ["talk", "phrase", "next"].includes(type) && stopLoop());
