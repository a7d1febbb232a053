// How this visit is interpreted and spoken, and what does the work.

import { get } from "../api.js";
import { button, el, field, select } from "../dom.js";
import { languageName, t } from "../labels.js";
import { savedTurns } from "../saved.js";
import { MODES, mode, setMode } from "../talk.js";
import { configure, visit } from "../visit.js";
import { saveTranscript } from "./transcript.js";

const SPEEDS = [0.7, 0.85, 1, 1.15, 1.3];

export async function settings() {
  const modes = MODES.map((name) =>
    el(
      "label",
      { class: "check wide" },
      el("input", {
        type: "radio",
        name: "mode",
        value: name,
        checked: name === mode,
        onchange: () => setMode(name),
      }),
      el(
        "span",
        {},
        el("strong", {}, t(`mode_${name}`)),
        el("span", { class: "quiet" }, t(`mode_${name}_help`)),
      ),
    ),
  );
  const speed = select(
    SPEEDS.map((each) => [each, `${Math.round(each * 100)}%`]),
    visit.room.settings.speed,
    {
      onchange: ({ target }) => configure({ speed: Number(target.value) }),
    },
  );
  return [
    button("download", t("save_transcript"), saveTranscript),
    el("fieldset", {}, el("legend", {}, t("mode")), modes),
    field(t("speed"), speed),
    ["clinician", "patient"].map(person),
    (await get("me")).kind === "host" && savedTurns(),
    el(
      "section",
      { class: "stack keys" },
      el("h3", {}, t("keys")),
      el("p", { class: "quiet" }, t("keys_help")),
    ),
  ];
}

function person(role) {
  const { abilities, languages, settings: now } = visit.room;
  const can = abilities?.[role] ?? { voices: [] };
  const choose = (setting) => ({
    onchange: ({ target }) =>
      configure({ [setting]: { ...visit.room.settings[setting], [role]: target.value || undefined } }),
  });
  const genders = ["", "female", "male"].map((value) => [value, t(value || "not_given")]);
  return el(
    "section",
    { class: "stack" },
    el("h3", {}, `${t(role)} · ${languageName(languages[role])}`),
    el(
      "div",
      { class: "fields" },
      can.voices.length > 0 &&
        field(
          t("voice"),
          select(
            can.voices.map((name) => [name, name]),
            now.voices[role] ?? can.voice,
            choose("voices"),
          ),
        ),
      field(t("gender"), select(genders, now.genders[role] ?? "", choose("genders"))),
    ),
    el(
      "p",
      { class: "quiet" },
      t("models", { recogniser: can.recogniser ?? "–", translator: can.translator ?? "–" }),
    ),
    can.problem && el("p", { class: "quiet", lang: "en", dir: "ltr" }, can.problem),
  );
}
