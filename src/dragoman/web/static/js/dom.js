// Building the page. Strings only ever become text nodes; the content security policy refuses markup.

export const $ = (id) => document.getElementById(id);

const SVG = "http://www.w3.org/2000/svg";

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

/** Replace an element's children, leaving out the empty ones. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function paint(element, folder, name) {
  element.style.setProperty("--icon", `url("/${folder}/${encodeURIComponent(name)}.svg")`);
  return element;
}

export const icon = (name) => paint(el("span", { class: "icon" }), "icons", name);

/** One of the Health Icons. */
export const picture = (name) => paint(el("span", { class: "icon" }), "pictures", name || "communication");

export const button = (iconName, label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, iconName && icon(iconName), el("span", {}, label));

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

export const form = (onsubmit, ...children) =>
  el("form", { autocomplete: "off", onsubmit: (event) => (event.preventDefault(), onsubmit()) }, children);

export const select = (options, chosen, attributes = {}) =>
  el(
    "select",
    attributes,
    options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );

/** The attributes of text in a language. */
export const written = (language) => ({ lang: language.tag, dir: language.right_to_left ? "rtl" : "ltr" });

/** Text with some spans marked. The server counts code points, as `Array.from` does. */
export function marked(text, spans) {
  const letters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.filter(Boolean).sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push(letters.slice(done, from).join(""), el("mark", {}, letters.slice(from, end).join("")));
    done = end;
  }
  return [...pieces, letters.slice(done).join("")];
}

export function showView(id) {
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== id;
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
