// Bringing lessons in from files, and taking them out.

import { el, field, fill, select } from "../dom.js";
import { languageName, t } from "../labels.js";
import { savedTurns } from "../saved.js";
import { desk, post, put, putter, save } from "./desk.js";
import {
  action,
  card,
  done,
  fold,
  form,
  heading,
  number,
  onHost,
  picker,
  quiet,
  remarks,
  row,
  status,
  submit,
} from "./parts.js";

const EXPORTS = {
  pairs: ["xlsx", "csv", "tsv", "tmx"],
  words: ["xlsx", "csv", "tsv", "tmx"],
  pronunciations: ["xlsx", "csv", "tsv"],
  texts: ["xlsx", "csv", "tsv"],
  recordings: ["zip"],
  documents: ["zip"],
};

export const files = () => [
  heading(t("screen_files")),
  onHost(importing(), documents(), flagged(), exporting(), piper()),
];

/** What an import added, and the rows that it left out. */
function report({ added, known, unmatched, problems, notes }, name) {
  const counts = (found) =>
    Object.entries(found)
      .filter(([, count]) => count)
      .map(([kind, count]) => t(`added_${kind}`, { count: number(count) }));
  const told = [name, counts(added).join(" · ") || t("added_nothing"), ...counts({ known, unmatched })]
    .filter(Boolean)
    .join(" · ");
  return [
    done(told),
    remarks(notes),
    problems.length > 0 && el("p", { class: "warning" }, t("rows_left_out")),
    remarks(problems),
  ];
}

/** Two files as one body. */
const both = (one, other) => [
  new Blob([one, other]),
  [
    ["name", one.name],
    ["name", other.name],
    ["first_bytes", one.size],
  ],
];

const fileField = (label, name, accept) =>
  field(label, el("input", { type: "file", name, accept, required: true }));

function importing() {
  const { pack } = desk;
  const outcome = status();
  async function add(...chosen) {
    const [reports, send] = [[], putter("import")];
    for (const file of chosen) {
      fill(outcome, reports, quiet(t("importing", { name: file.name })));
      const refused = (error) => el("p", { class: "warning" }, error.status ? error.message : t("no_server"));
      reports.push(await send(file).then((found) => report(found, file.name), refused));
    }
    fill(outcome, reports);
  }
  const kinds = ["pairs", "recordings", "pronunciations", "turns"].map((kind) =>
    el("li", {}, t(`import_${kind}`, { source: pack.source.tag, target: pack.tag })),
  );
  const accept = ".xlsx,.csv,.tsv,.txt,.tmx,.zip";
  return card(
    t("import"),
    quiet(t("import_help")),
    el("ul", { class: "quiet" }, kinds),
    row(picker(t("choose_files"), { accept, multiple: true }, add)),
    outcome,
  );
}

function documents() {
  const outcome = status();
  const add = async ({ source, target }) =>
    fill(outcome, report(await put("import/documents", ...both(source, target))));
  const side = (language, name) =>
    fileField(t("in_language", { language: languageName(language) }), name, ".txt,.docx");
  const fields = el("div", { class: "columns" }, side(desk.pack.source, "source"), side(desk.pack, "target"));
  return fold(
    t("documents"),
    quiet(t("documents_help")),
    form(add, fields, row(submit(t("documents_add"), "upload"))),
    outcome,
  );
}

function flagged() {
  const outcome = status();
  const take = async () => fill(outcome, report(await post("import/saved-turns")));
  const view = savedTurns(action("teach", t("saved_take"), take, { class: "primary" }));
  view.className = "card";
  view.append(outcome);
  return view;
}

function exporting() {
  const formats = el("select", { name: "format" });
  const offer = () =>
    fill(
      formats,
      EXPORTS[what.value].map((format) => el("option", { value: format }, t(`format_${format}`))),
    );
  const what = select(
    Object.keys(EXPORTS).map((kind) => [kind, t(`export_${kind}`)]),
    "pairs",
    { name: "what", onchange: offer },
  );
  offer();
  const fields = el(
    "div",
    { class: "columns" },
    field(t("export_what"), what),
    field(t("export_format"), formats),
  );
  return card(
    t("export"),
    form((query) => save("export", query), fields, row(submit(t("download"), "download"))),
  );
}

function piper() {
  const outcome = status();
  const speakers = desk.pack.people.filter((each) => each.recorded_s).map(({ name }) => [name, name]);
  const take = async ({ model, settings }) => {
    await put("piper", ...both(model, settings));
    fill(outcome, done(t("piper_taken")));
  };
  const fields = el(
    "div",
    { class: "columns" },
    fileField(t("piper_model"), "model", ".onnx"),
    fileField(t("piper_settings"), "settings", ".json"),
  );
  return fold(
    t("piper"),
    quiet(t("piper_help")),
    speakers.length > 0 &&
      form(
        (query) => save("piper", query),
        field(t("speaker"), select(speakers, "", { name: "speaker" })),
        row(submit(t("piper_export"), "download")),
      ),
    form(take, fields, row(submit(t("piper_import"), "upload"))),
    outcome,
  );
}
