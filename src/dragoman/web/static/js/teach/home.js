// The languages being taught, and starting another.

import { get, post, put } from "../api.js";
import { el, field, icon, select, written } from "../dom.js";
import { languageName, t } from "../labels.js";
import { desk } from "./desk.js";
import { card, check, form, heading, number, picker, quiet, remarks, row, submit } from "./parts.js";

const LICENCES = ["CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "CC0-1.0"];

export async function home() {
  const { packs, sources, problems } = await get("teach/packs");
  const open = ({ tag }, screen = "translate") => (location.hash = `${tag}/${screen}`);
  const create = async (details) =>
    open(await post("teach/packs", { ...details, right_to_left: "right_to_left" in details }));
  const source = select(
    sources.map((each) => [each.tag, languageName(each)]),
    document.documentElement.lang,
    { name: "source" },
  );
  const code = el("input", {
    name: "tag",
    required: true,
    maxlength: 30,
    autocapitalize: "none",
    dir: "ltr",
  });
  return [
    heading(t("home_title"), t("home_help")),
    packs.length > 0 && el("div", { class: "packs" }, packs.map(tile)),
    remarks(problems),
    card(
      t("new_language"),
      form(
        create,
        details({}, field(t("language_tag"), code), field(t("language_source"), source)),
        quiet(t("language_tag_help")),
        row(submit(t("begin"), "plus")),
      ),
    ),
    desk.host &&
      card(
        t("go_on_title"),
        quiet(t("go_on_help")),
        row(
          picker(t("open_pack"), { accept: ".dragoman" }, async (file) =>
            open(await put("teach/packs", file, { name: file.name })),
          ),
        ),
      ),
    el("p", {}, el("a", { href: "/", class: "button plain" }, icon("back"), t("to_conversations"))),
  ];
}

const tile = (pack) =>
  el(
    "a",
    { class: "card", href: `#${pack.tag}/translate` },
    el("bdi", { class: "own-name", ...written(pack) }, pack.own_name),
    el(
      "span",
      {},
      [pack.name, pack.dialect, t("taught_from", { source: languageName(pack.source) })]
        .filter(Boolean)
        .join(" · "),
    ),
    el("span", { class: "quiet" }, holdings(pack)),
  );

export const holdings = ({ pairs, recorded_s }) =>
  t("holdings", { pairs: number(pairs), minutes: number(recorded_s / 60, 1) });

export const licenceName = (id) =>
  LICENCES.includes(id) ? t(`licence_${id.replace(/\W/g, "_")}`) : id || t("no_licence");

/** The fields that describe a language, with `more` after its names. */
export function details(pack, ...more) {
  const text = (name, attributes) =>
    el("input", { name, value: pack[name], maxlength: 100, dir: "auto", ...attributes });
  const licences = [...new Set([pack.licence ?? LICENCES[0], ...LICENCES])].map((id) => [
    id,
    licenceName(id),
  ]);
  return el(
    "div",
    { class: "columns wide" },
    field(t("language_name"), text("name", { required: true })),
    field(t("language_own_name"), text("own_name")),
    more,
    field(t("dialect"), text("dialect")),
    field(t("licence"), select(licences, pack.licence, { name: "licence" })),
    check({ name: "right_to_left", checked: pack.right_to_left }, t("right_to_left")),
  );
}
