// The fields of a phrase that has slots.

import { el, field, select } from "../dom.js";

/** A choice starts empty, so that nothing is said that nobody chose. */
export function slotField({ name, kind, label, optional, choices }) {
  const attributes = { name, required: !optional };
  if (kind === "choice") {
    return field(
      label,
      select([["", ""], ...choices.map((choice) => [choice.value, choice.label])], "", attributes),
    );
  }
  // Not type="number": it changes its value under a scroll wheel, and drops what it cannot read.
  const typed = { amount: { inputmode: "decimal" }, count: { inputmode: "numeric" }, time: { type: "time" } }[
    kind
  ];
  return field(
    label,
    el("input", { ...attributes, ...typed, class: kind, dir: "auto", autocomplete: "off" }),
  );
}

export function valuesOf(container) {
  const given = [...container.querySelectorAll("[name]")].map((control) => [
    control.name,
    control.type === "checkbox" ? control.checked : control.value.trim(),
  ]);
  return Object.fromEntries(given.filter(([, value]) => value));
}
