// The two-language transcript. It is made in the browser, and only when the clinician asks.

import { download } from "../dom.js";
import { t } from "../labels.js";
import { roleOf, visit } from "../visit.js";

const oneLine = (text) => text.replace(/\s+/g, " "); // so that nobody's words can pass for another turn

function lines({ at, state, corrects, turn }) {
  const notes = [corrects && t("correction"), state !== "said" && t(`state_${state}`), turn.method];
  const meant = turn.parts
    .map((part) => part.source)
    .join(" ")
    .trim();
  return [
    "",
    `${new Date(at).toLocaleTimeString()} ${t(roleOf(turn.source))} (${notes.filter(Boolean).join("; ")})`,
    `  ${turn.source}: ${oneLine(turn.heard)}`,
    ...(meant && meant !== turn.heard ? [`  ${t("said_as")} ${oneLine(meant)}`] : []),
    `  ${turn.target}: ${oneLine(turn.translation)}`,
    ...turn.findings.map(({ message }) => `  ! ${oneLine(message)}`),
  ];
}

export function saveTranscript() {
  const { clinician, patient } = visit.room.languages;
  const now = new Date();
  const heading = [
    `Dragoman · ${clinician.own_name} / ${patient.own_name} · ${now.toLocaleString()}`,
    t("transcript_note"),
  ];
  const text = [
    ...heading,
    ...[...visit.entries.values()].filter(({ turn }) => turn.heard).flatMap(lines),
    "",
  ].join("\n");
  download(
    `transcript-${now.toLocaleString("sv").replace(/\D+/g, "-")}.txt`,
    new Blob([text], { type: "text/plain;charset=utf-8" }),
  );
}
