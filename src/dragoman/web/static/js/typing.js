// Typing in place of talking.

import { $ } from "./dom.js";
import { on, send } from "./visit.js";

for (const form of document.querySelectorAll("form.typing")) {
  const input = form.querySelector("input");
  let lastSent = "";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!input.value.trim() || !send({ type: "say", role: form.dataset.role, text: input.value })) return;
    lastSent = input.value;
    input.value = "";
  });
  for (const failure of ["error", "offline"]) {
    on(failure, () => {
      input.value ||= lastSent;
      lastSent = "";
    });
  }
  on("done", ({ lane }) => lane === "text" && (lastSent = ""));
  on("cleared", () => {
    input.value = lastSent = "";
    const place = input.nextSibling;
    input.remove(); // which is what empties its undo history
    place.before(input);
  });
}

function showKeyboard(shown) {
  $("patient-typing").hidden = !shown;
  $("patient-keyboard").ariaExpanded = shown;
  if (shown) $("patient-typing").querySelector("input").focus();
}

$("patient-keyboard").addEventListener("click", () => showKeyboard($("patient-typing").hidden));
on("cleared", () => showKeyboard(false));
