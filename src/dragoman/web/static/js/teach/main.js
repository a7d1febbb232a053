// The workbench: which language and which screen the address names.

import * as api from "../api.js";
import { $, el, fill, icon, written } from "../dom.js";
import { languageName, loadLabels, t } from "../labels.js";
import { complain, dismiss } from "../notices.js";
import { build } from "./build.js";
import { agreed, desk, fetchPack, link, me } from "./desk.js";
import { files } from "./files.js";
import { home } from "./home.js";
import { listen } from "./listen.js";
import { action, present } from "./parts.js";
import { introduce, people } from "./people.js";
import { pronounce } from "./pronounce.js";
import { record } from "./record.js";
import { review } from "./review.js";
import { translate } from "./translate.js";
import { trial } from "./trial.js";

/** Each screen's icon, what draws it, and the consent that it needs. It is told by a signal when it is left. */
const SCREENS = {
  translate: ["pencil", translate, "words"],
  review: ["check", review, "words"],
  try: ["both-ways", trial, "words"],
  pronounce: ["sound", pronounce, "words"],
  record: ["mic", record, "voice"],
  listen: ["ear", listen, "words"],
  files: ["folder", files],
  build: ["chart", build],
  people: ["person", people],
};

let showing = new AbortController();

async function show() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const [tag, wanted] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "translate";
  $("screen").inert = true;
  try {
    const pack = tag ? await fetchPack(tag) : null;
    if (signal.aborted) return;
    desk.pack = pack;
    drawFrame(name);
    const [, screen, consent] = SCREENS[name];
    const content = await (
      !tag ? home : consent && !agreed(me(), consent) ? () => introduce(consent) : screen
    )(signal);
    if (!signal.aborted) place(content);
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 404 && tag) return location.replace("#");
    complain(error);
    place(action("replay", t("retry"), show));
  }
}

function place(content) {
  $("screen").inert = false;
  $("screen").focus();
  present($("screen"), content).scrollTop = 0;
}

function drawFrame(current) {
  const { pack } = desk;
  document.title = [pack && t(`screen_${current}`), pack?.name ?? t("workbench"), "Dragoman"]
    .filter(Boolean)
    .join(" · ");
  $("screens").hidden = !pack;
  $("me").hidden = !me();
  if (!pack) return fill($("teaching"), t("workbench"));
  fill(
    $("teaching"),
    el("bdi", written(pack), pack.own_name),
    el("span", { class: "quiet" }, t("taught_from", { source: languageName(pack.source) })),
  );
  fill($("me"), icon("person"), el("bdi", {}, me()?.name)).href = link("people");
  const entries = Object.entries(SCREENS).map(([name, [picture]]) =>
    el(
      "a",
      { href: link(name), "aria-current": name === current && "page" },
      icon(picture),
      t(`screen_${name}`),
    ),
  );
  fill($("screens"), entries)
    .querySelector("[aria-current]")
    .scrollIntoView({ block: "nearest", inline: "center" });
}

async function speak(tag) {
  await loadLabels({ clinician: tag }, "teach/labels");
  $("own-language").value = document.documentElement.lang;
  await show();
}

async function boot() {
  const { kind, lan } = await api
    .get("me")
    .catch((error) => (error.status === 401 ? {} : Promise.reject(error)));
  if (kind !== "host" && kind !== "staff") return location.replace("/"); // where a device is paired
  Object.assign(desk, { host: kind === "host", lan });
  const languages = await api.get("teach/labels");
  fill(
    $("own-language"),
    languages.map(({ tag, own_name }) => el("option", { value: tag }, own_name)),
  );
  await speak(localStorage["teach/language"] ?? localStorage.language ?? navigator.language);
}

$("own-language").addEventListener("change", ({ target }) =>
  speak((localStorage["teach/language"] = target.value)).catch(complain),
);
addEventListener("hashchange", () => (dismiss("error"), show()));
addEventListener("redraw", show);
boot().catch(complain);
