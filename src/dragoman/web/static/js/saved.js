// The field loop: keeping one turn for those who teach the language, and the list of those kept.

import { get, post, request, save } from "./api.js";
import { button, el, field, fill, form, written } from "./dom.js";
import { t } from "./labels.js";
import { complain } from "./notices.js";

const ROUTE = "teach/saved-turns";
const LINE = 30; // characters, on a phone: no word that would be kept is scrolled out of sight

/** Show what would be kept of a turn. Nothing leaves the page until Save is pressed. */
export function flag(view, turn, source, target) {
  view.querySelector("form")?.remove();
  const box = (text, attributes) =>
    el("textarea", { rows: 1 + Math.ceil(text.length / LINE), maxlength: 2000, ...attributes }, text);
  const heard = box(turn.heard, { required: true, ...written(source) });
  const translation = box(turn.translation, written(target));
  const note = el("input", { maxlength: 2000, dir: "auto" });
  const close = () => editor.remove();

  async function keep() {
    const texts = { heard: heard.value, translation: translation.value, note: note.value };
    const id = await post(ROUTE, { language: turn.source, into: turn.target, ...texts });
    const undo = () => request("DELETE", `${ROUTE}/${id}`).then(close, complain);
    const buttons = [button(null, t("close"), close), button("bin", t("delete"), undo)];
    fill(editor, el("p", { role: "status" }, t("flag_saved")), el("div", { class: "row" }, buttons));
    buttons[0].focus();
  }

  const editor = form(
    () => keep().catch(complain),
    el("p", { class: "aid" }, t("flag_help")),
    field(t("flag_heard"), heard),
    field(t("flag_translation"), translation),
    field(t("flag_note"), note),
    el(
      "div",
      { class: "row" },
      el("button", { class: "primary" }, t("flag_save")),
      button(null, t("cancel"), close),
    ),
  );
  view.append(editor);
  heard.focus();
  editor.scrollIntoView({ block: "nearest" });
}

/** They are other patients' words, so they are fetched and shown only when asked for. */
export function savedTurns(...actions) {
  const list = el("div", { class: "stack" });
  const remove = (path) => request("DELETE", path).then(draw).catch(complain);
  const line = ([id, { language, heard, into, translation, note }]) =>
    el(
      "div",
      { class: "row spread saved-turn" },
      el(
        "div",
        {},
        el("p", { lang: language, dir: "auto" }, heard),
        el("p", { class: "quiet", lang: into, dir: "auto" }, translation),
        note && el("p", { class: "quiet", dir: "auto" }, note),
      ),
      button("bin", t("delete"), () => remove(`${ROUTE}/${id}`), { class: "plain" }),
    );

  async function draw() {
    const turns = Object.entries(await get(ROUTE));
    if (!turns.length) return fill(list, el("p", { class: "quiet" }, t("saved_none")));
    const all = [
      actions,
      button("download", t("saved_download"), () => save(`${ROUTE}/table`).catch(complain)),
      button(
        "bin",
        t("delete_all"),
        () => confirm(t("saved_sure", { count: turns.length })) && remove(ROUTE),
      ),
    ];
    fill(list, el("div", { class: "row wrap" }, all), turns.map(line));
  }

  const ontoggle = ({ target }) => (target.open ? draw().catch(complain) : fill(list));
  return el("details", { ontoggle }, el("summary", {}, t("saved_turns")), list);
}
