// What the built parts measured of themselves.

import { el } from "../dom.js";
import { t } from "../labels.js";
import { chart } from "./chart.js";
import { card, direction, number, quiet, tag } from "./parts.js";

const panel = (title, ...children) => el("div", { class: "panel score" }, el("h3", {}, title), children);
const figure = (value, unit) => el("p", {}, el("span", { class: "figure" }, value), " ", unit);

export const scoreCards = (scores) => [translation(scores), speech(scores)];

function translation({ translation: chosen, rules, neural }) {
  if (!chosen) return null;
  const ways = Object.entries(chosen).map(([way, { use, weak, chrf, sentences }]) =>
    panel(
      direction(way),
      chrf === null ? el("p", {}, t("unscored")) : figure(number(chrf, 1), "chrF"),
      quiet(t(`uses_${use}`), sentences > 0 && ` · ${t("scored_on", { count: number(sentences) })}`),
      el("p", {}, weak ? tag(t("phrasebook_only"), "warn") : tag(t("free_translation"), "good")),
    ),
  );
  const curves = Object.entries(rules?.directions ?? {})
    .map(([way, { curve }]) => [direction(way), curve.filter(([, score]) => score !== null)])
    .filter(([, points]) => points.length > 1);
  const general = Object.entries(neural?.general ?? {}).map(([way, { before, after }]) =>
    quiet(direction(way), ". ", t("general_change", { before: number(before, 1), after: number(after, 1) })),
  );
  const gains = Object.entries(neural?.before ?? {})
    .filter(([way]) => neural.directions[way])
    .map(([way, before]) =>
      quiet(
        direction(way),
        ". ",
        t("own_change", { before: number(before, 1), after: number(neural.directions[way].chrf, 1) }),
      ),
    );
  const part = t("part_neural");
  return card(
    t("scores_translation"),
    el("div", { class: "columns" }, ways),
    Object.values(chosen).some(({ weak }) => weak) &&
      el("p", {}, el("strong", {}, t("phrasebook_only")), ". ", t("weak_help")),
    quiet(t("chrf_help")),
    gains,
    general,
    el(
      "div",
      { class: "columns" },
      curves.length > 0 && chart(t("learning_curve"), t("learning_across"), curves),
      neural?.loss_curve?.length > 1 &&
        chart(t("loss_curve", { part }), t("loss_seconds"), [[part, neural.loss_curve]]),
    ),
  );
}

function speech({ recogniser, pronunciation, voice }) {
  const wrong = ({ word_errors }) =>
    word_errors != null && figure(`${number(word_errors)}%`, t("words_wrong"));
  const panels = [
    recogniser &&
      panel(
        t("part_recogniser"),
        wrong(recogniser),
        recogniser.character_errors != null &&
          quiet(t("letters_wrong", { percent: number(recogniser.character_errors) })),
        recogniser.free_speech === false && el("p", {}, t("hears_phrases")),
      ),
    pronunciation?.words > 0 &&
      panel(
        t("part_pronunciation"),
        wrong(pronunciation),
        quiet(t("words_taught", { count: number(pronunciation.words) })),
      ),
    voice?.speakers &&
      panel(
        t("part_voice"),
        quiet(t("voice_of", { names: voice.speakers.join(", ") })),
        voice.note && el("p", { class: "quiet", lang: "en" }, voice.note),
      ),
  ].filter(Boolean);
  return panels.length > 0 && card(t("scores_speech"), el("div", { class: "columns" }, panels));
}
