// The panel beside the conversation. It is no dialog: the emergency phrases, talk and Stop stay in reach.

import { $, fill } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { on } from "../visit.js";
import { announce } from "./announce.js";
import { devices } from "./devices.js";
import { medication } from "./medication.js";
import { phrases } from "./phrases.js";
import { settings } from "./settings.js";

const TOOLS = { phrases, medication, announce, devices, settings };
const KEPT = ["phrases", "medication", "announce"]; // what was entered in these lasts for the visit

const built = new Map();
let current = null;

async function open(name) {
  current = name;
  $("tool").hidden = !name;
  $("visit").classList.toggle("with-tool", Boolean(name));
  for (const button of $("rail").children) button.ariaExpanded = button.dataset.tool === name;
  fill($("tool-body"));
  if (!name) return;
  $("tool-title").textContent = t(name);
  if (!KEPT.includes(name) || !built.has(name)) built.set(name, TOOLS[name]());
  try {
    const content = await built.get(name);
    if (current === name) fill($("tool-body"), content);
  } catch (error) {
    built.delete(name);
    complain(error);
  }
}

/** Where there is no room for both, the conversation comes back in front. */
function uncover() {
  if (current && !$("conversation").offsetParent) open(null);
}

for (const button of $("rail").children) {
  button.addEventListener("click", () => open(current === button.dataset.tool ? null : button.dataset.tool));
}
$("tool-close").addEventListener("click", () => open(null));
on("sent", ({ type }) => ["talk", "say", "phrase", "medication"].includes(type) && uncover());
on("turn", ({ state }) => state === "held" && uncover());
on("book", () => {
  built.delete("phrases");
  built.delete("medication");
  if (["phrases", "medication"].includes(current)) open(current);
});
on("cleared", () => {
  built.clear();
  open(null);
});
