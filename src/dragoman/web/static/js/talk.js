// The talk buttons. Hold one to talk; or tap it, talk, and tap again.

import { $ } from "./dom.js";
import { words } from "./labels.js";
import { closeMicrophone, openMicrophone, record } from "./microphone.js";
import { dismiss, notify } from "./notices.js";
import * as player from "./player.js";
import "./resume.js";
import { emit, on, own, send, visit } from "./visit.js";

const TAP_MS = 300;
const METER_PACKETS = 4; // eight frames a second, which leaves the processor to the models
const METER_DB = 60;
const ROLES = ["clinician", "patient"];
const PROBLEMS = { NotAllowedError: "microphone_denied", SecurityError: "microphone_denied" };

export const MODES = ["turns", "simultaneous", "hands_free"];
export let mode = "turns";

/** The press that is under way: its `role`, when it `began`, whether it is `latched`, and how to `end` it. */
let press = null;
/** The roles of the presses that the server has not finished with, oldest first. */
let unanswered = [];
/** The role of the one whose speech was lost, until she can be told. */
let unheard = null;

export function setMode(chosen) {
  finish();
  mode = chosen;
  draw();
}

export async function down(role) {
  if (press) return press.latched ? finish() : undefined;
  if ($(`talk-${role}`).disabled) return;
  const mine = (press = { role, began: performance.now(), latched: mode === "hands_free", end: null });
  try {
    await openMicrophone();
  } catch (error) {
    press = null;
    draw();
    return notify(
      "microphone",
      own(isSecureContext ? (PROBLEMS[error.name] ?? "microphone_missing") : "insecure"),
      "mic",
    );
  }
  dismiss("microphone");
  if (press !== mine) return; // let go while the browser was asking for permission
  if (
    !send({ type: "talk", role: mode === "hands_free" ? null : role, simultaneous: mode === "simultaneous" })
  ) {
    press = null;
    return draw();
  }
  unanswered.push(mode === "hands_free" ? "clinician" : role);
  if (mode === "turns") player.defer();
  const levels = [];
  showLevel(0);
  mine.end = record(({ pcm, level, last, lost }) => {
    if (mine.cancelled) return;
    if (lost) return cutOff();
    send(pcm);
    if (last) send({ type: "release" });
    else if (levels.push(level) === METER_PACKETS) showLevel(Math.max(...levels.splice(0)));
  });
  draw();
}

export function up(role) {
  if (press?.role !== role || press.latched) return;
  if (performance.now() - press.began > TAP_MS) return finish();
  press.latched = true;
  draw();
}

function finish() {
  if (press?.end) emit("released", press.role);
  press?.end?.();
  press = null;
  player.resume();
  draw();
}

/** Half a sentence is never interpreted. */
function cancel() {
  if (!press) return;
  const { end } = Object.assign(press, { cancelled: true });
  if (end && visit.online) send({ type: "cancel" });
  end?.();
  press = null;
  player.resume();
  draw();
}

function cutOff() {
  const talking = press?.end;
  cancel();
  if (talking) notify("again", own("say_again"));
}

/** Speech may be lost with the connection even after the button's release. */
function dropped() {
  cancel();
  if (unanswered.length) {
    unheard = unanswered.at(-1);
    notify("again", own("say_again"));
  }
  unanswered = [];
}

/** The patient may not be able to read the notice. */
function askAloud() {
  if (unheard === "patient") send({ type: "prompt", id: "say-again" });
  unheard = null;
}

function showLevel(level) {
  const share = Math.max(0, 1 + (20 * Math.log10(level)) / METER_DB);
  for (const role of ROLES) $(`talk-${role}`).style.setProperty("--level", share.toFixed(1));
}

function draw() {
  const abilities = visit.room?.abilities;
  for (const role of ROLES) {
    const button = $(`talk-${role}`);
    const live = Boolean(press?.end) && (press.role === role || mode === "hands_free");
    const idle = mode === "hands_free" ? "tap_to_listen" : "talk";
    button.disabled = Boolean(abilities) && !abilities[role].talk;
    button.ariaPressed = live;
    const key = button.disabled
      ? "cannot_hear"
      : !live
        ? idle
        : press.latched
          ? "tap_to_finish"
          : "listening";
    button.querySelector(".words").textContent = words(role, key);
  }
}

for (const role of ROLES) {
  const button = $(`talk-${role}`);
  button.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    button.setPointerCapture(event.pointerId);
    down(role);
  });
  button.addEventListener("pointerup", () => up(role));
  // The system took the touch away while she may still be speaking, so the next tap ends the turn.
  button.addEventListener("pointercancel", () => {
    if (press?.role === role) press.latched = true;
    draw();
  });
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const [type, act] of [
    ["keydown", down],
    ["keyup", up],
  ]) {
    button.addEventListener(type, (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      if (!event.repeat) act(role);
    });
  }
  // A screen reader or a switch sends only a click.
  button.addEventListener("click", (event) => {
    if (event.detail || event.pointerType) return;
    down(role);
    up(role);
  });
}

addEventListener("blur", () => {
  if (press && !press.end) cancel();
  else if (press) press.latched = true; // the key's release will go to another window
  draw();
});

on("labels", draw);
on("changed", draw);
on("stopped", () => mode === "hands_free" || finish());
on("sent", ({ type }) => type === "phrase" && mode === "turns" && finish()); // or its sound would wait
on("error", ({ lane, message }) => {
  if (lane !== "speech" || !press) return;
  cancel();
  notify("error", message); // sending the cancellation has dismissed it
});
on("sent", ({ type }) => ["talk", "say", "phrase"].includes(type) && dismiss("again"));
on("done", ({ lane }) => lane === "speech" && unanswered.shift());
on("offline", dropped);
on("changed", askAloud);
on("cleared", () => {
  [unanswered, unheard] = [[], null];
  dismiss("again");
  cancel();
  closeMicrophone();
});
