// The page's own words, from each person's language pack.

import { get } from "./api.js";
import { el, icon, paint, written } from "./dom.js";

const english = { tag: "en", right_to_left: false, own: {}, english: {} };
const packs = { clinician: english, patient: english };

export async function loadLabels(tags, route = "labels") {
  const roles = Object.keys(tags);
  const loaded = await Promise.all(roles.map((role) => get(`${route}/${encodeURIComponent(tags[role])}`)));
  roles.forEach((role, index) => (packs[role] = loaded[index]));
  Object.assign(document.documentElement, written(packs.clinician));
  for (const element of document.querySelectorAll("[data-speaks]")) {
    Object.assign(element, written(packs[element.dataset.speaks]));
  }
  for (const element of document.querySelectorAll("[data-label], [data-name], [data-title]")) label(element);
}

/** A label in a role's language, with its {placeholders} filled. */
export function words(role, key, values = {}) {
  const text = packs[role].own[key] ?? packs[role].english[key] ?? key;
  return text.replace(/\{(\w+)\}/g, (slot, name) => values[name] ?? slot);
}

/** A label for the clinician. */
export const t = (key, values) => words("clinician", key, values);

/** An entry of the `sayings` or `places` table, if the language has it. */
export const ownEntry = (role, table, key) => packs[role].own[table]?.[key];
export const entry = (role, table, key) =>
  ownEntry(role, table, key) ?? packs[role].english[table]?.[key] ?? key;

/** A language's name for the clinician. */
export function languageName({ tag, name }) {
  try {
    const known = new Intl.DisplayNames([packs.clinician.tag], { type: "language", fallback: "none" }).of(
      tag,
    );
    return packs.clinician.tag === "en" ? name : (known ?? name);
  } catch {
    return name;
  }
}

function label(element) {
  const role = element.closest("[data-speaks]")?.dataset.speaks ?? "clinician";
  const { label: key, name, title } = element.dataset;
  if (key) {
    const text = el("span", key in packs[role].own ? {} : written(english), words(role, key));
    element.replaceChildren(...element.querySelectorAll(":scope > .icon"), text);
  }
  if (name) element.ariaLabel = words(role, name);
  if (name && element.matches("input")) element.placeholder = words(role, name);
  if (title || (name && element.matches("button"))) element.title = words(role, title ?? name);
}

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
for (const element of document.querySelectorAll("[data-picture]"))
  paint(element, "pictures", element.dataset.picture);
