// The pieces that the workbench's screens are made of.

import { button, el, fill, icon, written } from "../dom.js";
import { languageName, t } from "../labels.js";
import { complain, dismiss } from "../notices.js";
import { desk, language } from "./desk.js";

export const quiet = (...text) => el("p", { class: "quiet" }, text);
export const row = (...children) => el("div", { class: "row wrap" }, children);
export const tag = (text, kind = "") => el("span", { class: `tag ${kind}` }, text);
export const card = (title, ...children) =>
  el("section", { class: "card" }, title && el("h2", {}, title), children);
export const heading = (title, help) => el("header", {}, el("h1", {}, title), help && quiet(help));
export const fold = (title, ...children) =>
  el("details", { class: "card" }, el("summary", {}, title), el("div", { class: "stack" }, children));

/** Where the outcome of an action is told. */
export const status = () => el("div", { class: "stack outcome", role: "status" });
export const done = (text) => el("p", { class: "done" }, icon("check"), text);

/** The library's messages are in English. */
export const remarks = (lines) =>
  lines.length > 0 &&
  el(
    "ul",
    { class: "remarks", lang: "en", dir: "ltr", tabindex: 0 },
    lines.map((line) => el("li", {}, line)),
  );

export const number = (value, digits = 0) =>
  value.toLocaleString(document.documentElement.lang, { maximumFractionDigits: digits });

/** A direction, such as `en>so`, in words. */
export function direction(way) {
  const [from, to] = way.split(">").map((each) => languageName(language(each)));
  return t("from_to", { from, to });
}

export const sentence = (text, tongue, name = "sentence") =>
  el("p", { class: name, ...written(tongue) }, text);

/** Run `work` with `control` busy, so that a second press does nothing. A failure becomes a notice. */
export async function busy(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  dismiss("error");
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    control.ariaBusy = null;
  }
}

export const action = (iconName, label, work, attributes) =>
  button(iconName, label, ({ currentTarget }) => busy(currentTarget, work), attributes);

export const submit = (label, iconName) =>
  el("button", { class: "primary" }, iconName && icon(iconName), el("span", {}, label));

/** `work` gets the values of the named fields. */
export function form(work, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    busy(event.target, () => work(Object.fromEntries(new FormData(event.target))));
  };
  return el("form", { class: "stack", autocomplete: "off", onsubmit }, children);
}

/** A box for a sentence, in which Enter sends the form. */
export function writing(tongue, text = "", attributes = {}) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const rules = { rows: 2, maxlength: 2000, required: true, enterkeyhint: "send" };
  return el("textarea", { class: "writing", ...rules, ...written(tongue), onkeydown, ...attributes }, text);
}

export const check = (attributes, title, help) =>
  el(
    "label",
    { class: "check" },
    el("input", { type: "checkbox", ...attributes }),
    el("span", {}, help ? [el("strong", {}, title), el("span", { class: "quiet" }, help)] : title),
  );

/** A button that asks for files and gives them to `work`. */
export function picker(label, attributes, work) {
  const onchange = async () => {
    const files = [...input.files];
    if (files.length) await busy(face, () => work(...files));
    input.value = ""; // so that the same file, mended, can be chosen again
  };
  const input = el("input", { type: "file", class: "unseen", ...attributes, onchange });
  const face = el("label", { class: "button" }, icon("upload"), el("span", {}, label), input);
  return face;
}

/** The first cell of each row is its heading. */
export const table = (headings, rows) =>
  el(
    "div",
    { class: "table", tabindex: 0 },
    el(
      "table",
      {},
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          headings.map((text) => el(text ? "th" : "td", {}, text)),
        ),
      ),
      el(
        "tbody",
        {},
        rows.map(([first, ...rest]) =>
          el(
            "tr",
            {},
            el("th", { scope: "row" }, first),
            rest.map((cell) => el("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

/** What only the computer that runs Dragoman may do. */
export const onHost = (...children) => (desk.host ? children : quiet(t("host_only")));

/** Replace what a place shows, and put the keyboard where the work goes on. */
export function present(place, ...children) {
  fill(place, children);
  place.querySelector("[data-first]")?.focus();
  return place;
}
