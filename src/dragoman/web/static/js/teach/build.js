// Building, what it scored, and putting the language to use.

import { el, field, fill, icon, select } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { desk, fetchPack, get, post, put, save } from "./desk.js";
import { holdings } from "./home.js";
import {
  action,
  card,
  direction,
  done,
  fold,
  form,
  heading,
  onHost,
  picker,
  quiet,
  remarks,
  row,
  status,
  submit,
  tag,
} from "./parts.js";
import { follow, isRunning } from "./runs.js";
import { scoreCards } from "./scores.js";

const PARTS = ["rules", "neural", "pronunciation", "voice", "recogniser"];

export async function build(signal) {
  const [work, results] = [card(), el("div", { class: "contents" })];

  async function show(run) {
    const { scores, unfinished, translators } = await get("scores");
    fill(results, scoreCards(scores));
    if (!isRunning(run)) return fill(work, order(start, unfinished, translators), run && ending(run));
    follow(run, work, signal)
      .then((ended) => ended && show(ended))
      .catch(complain);
  }

  const start = async (wanted) => show(await post("build", wanted));
  const [run, measuring] = await Promise.all([get("runs/build"), desk.host && get("runs/evaluate")]);
  await show(run);
  return [
    heading(t("screen_build"), holdings(desk.pack)),
    work,
    results,
    use(),
    desk.host && evaluation(measuring, signal),
  ];
}

function order(start, unfinished, translators) {
  const speakers = desk.pack.people.filter((each) => each.recorded_s).map(({ name }) => name);
  const origins = el("datalist", { id: "origins" });
  const origin = el("input", {
    name: "start_from",
    list: "origins",
    maxlength: 500,
    dir: "ltr",
    autocapitalize: "none",
  });
  const help = quiet();
  const explain = () => {
    fill(help, t(`start_from_${part.value || "neural"}`));
    const known = { neural: translators, voice: speakers }[part.value || "neural"] ?? [];
    fill(
      origins,
      known.map((value) => el("option", { value })),
    );
    origin.disabled = part.value === "rules";
  };
  const part = select([["", t("part_all")], ...PARTS.map((name) => [name, t(`part_${name}`)])], "", {
    name: "only",
    onchange: explain,
  });
  explain();
  const minutes = el("input", { name: "minutes", type: "number", min: 0.1, max: 10080, step: "any" });
  const chosen = (fields) =>
    start({
      only: fields.only || null,
      minutes: Number(fields.minutes) || null,
      start_from: fields.start_from?.trim() || null,
    });
  const fields = [
    field(t("part"), part),
    field(t("minutes_allowed"), minutes),
    desk.host && field(t("start_from"), origin),
  ];
  return [
    unfinished && el("p", { class: "warning" }, t("build_unfinished")),
    row(
      unfinished && action("replay", t("build_go_on"), () => start(unfinished), { class: "primary big" }),
      action("chart", t("build_now"), () => start({}), { class: unfinished ? null : "primary big" }),
      !unfinished && quiet(t("build_help")),
    ),
    el(
      "details",
      {},
      el("summary", {}, t("build_choose")),
      form(
        chosen,
        el("div", { class: "columns" }, fields),
        origins,
        desk.host && help,
        row(submit(t("build_chosen"))),
      ),
    ),
  ];
}

const ending = (run) =>
  el(
    "div",
    { class: "stack outcome", role: "status" },
    run.state === "done" && done(t("build_done")),
    run.error && el("p", { class: "warning", lang: "en" }, run.error),
    run.outcomes.map(({ part, state, reason }) =>
      el(
        "p",
        {},
        t(`part_${part}`),
        " ",
        tag(t(`outcome_${state}`), state === "built" ? "good" : ""),
        " ",
        el("span", { class: "quiet", lang: "en" }, state !== "unchanged" && reason),
      ),
    ),
  );

function use(told) {
  const { pack } = desk;
  const after = async (...lines) => {
    Object.assign(pack, await fetchPack(pack.tag));
    view.replaceWith(use(lines));
  };
  const install = async () => {
    const notes = await post("install");
    await after(
      done(t("installed")),
      remarks(notes),
      row(el("a", { class: "button", href: "/" }, icon("next"), t("to_conversations"))),
    );
  };
  const restore = () => confirm(t("restore_sure")) && post("restore").then(() => after(done(t("restored"))));
  const buttons = row(
    action("check", t(pack.installed ? "install_again" : "install_pack"), install, { class: "primary" }),
    action("download", t("export_pack"), () => save("pack")),
    pack.restorable && action("replay", t("restore"), restore),
  );
  const view = card(t("use"), onHost(quiet(t("use_help")), buttons, fill(status(), told)));
  return view;
}

function evaluation(latest, signal) {
  const { tag: own, source } = desk.pack;
  const outcome = el("div", { class: "stack" });
  const ways = [
    [source.tag, direction(`${source.tag}>${own}`)],
    [own, direction(`${own}>${source.tag}`)],
  ];
  const way = select(ways, source.tag);
  async function show(run) {
    const ended = isRunning(run) ? await follow(run, outcome, signal) : run;
    fill(
      outcome,
      ended?.error && el("p", { class: "warning", lang: "en", role: "status" }, ended.error),
      ended?.state === "done" && [
        el(
          "ul",
          { lang: "en", role: "status" },
          ended.figures.map((line) => el("li", {}, line)),
        ),
        remarks(ended.remarks),
        row(action("download", t("evaluation_page"), () => save("evaluate/page"), { class: "primary" })),
      ],
    );
  }
  const measure = async (file) =>
    void show(await put("evaluate", file, { name: file.name, source: way.value }));
  show(latest);
  const choose = picker(t("evaluation_choose"), { accept: ".xlsx,.csv,.tsv,.zip" }, measure);
  const help = quiet(t("evaluation_help", { source: source.tag, target: own }));
  return Object.assign(
    fold(t("evaluation"), help, el("div", { class: "columns" }, field(t("direction"), way), choose), outcome),
    { open: Boolean(latest) },
  );
}
