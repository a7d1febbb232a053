// Keyboard shortcuts. F and J have the ridges, and are in the same place on most layouts.

import { $ } from "./dom.js";
import { stop } from "./player.js";
import { down, up } from "./talk.js";
import { GIVEN, send, visit } from "./visit.js";

const TALK = { KeyF: "clinician", KeyJ: "patient" };

addEventListener("keydown", (event) => {
  if ($("visit").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.matches(
    "input:not([type=checkbox], [type=radio], [type=range]), textarea, select",
  );
  if (event.key === "Escape") {
    if (typing) event.target.blur();
    return stop();
  }
  if (typing || event.repeat) return;
  const role = TALK[event.code];
  if (role && $(`talk-${role}`).offsetParent) down(role);
  if (event.code === "KeyR") {
    const last = [...visit.entries.values()].findLast((entry) => GIVEN.includes(entry.state));
    if (last) send({ type: event.shiftKey ? "slower" : "replay", number: last.number });
  }
  if (event.code === "KeyT") {
    event.preventDefault();
    $("typed").focus();
  }
});

addEventListener("keyup", (event) => event.code in TALK && up(TALK[event.code]));
