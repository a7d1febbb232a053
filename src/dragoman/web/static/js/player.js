// The loudspeaker: each piece of speech as it arrives, after the one before.

import { dismiss, notify } from "./notices.js";
import { emit, on, own, send } from "./visit.js";

const RATE_HZ = 22050; // of most voices, so the browser resamples once, and well
const LEAD_S = 0.01;
const BLOCKED_MS = 1000;

let context;
let endsAt = 0;
let deferred = null; // pieces that came while someone here was talking
let stopping = false; // pieces that were on their way when Stop was pressed are dropped
let missed = 0;
const sources = new Set();

export const output = () =>
  (context ??= new AudioContext({ sampleRate: RATE_HZ, latencyHint: "interactive" }));

/** At once, without waiting for the server. */
export function stop() {
  silence();
  emit("stopped");
  stopping = send({ type: "stop" });
}

export function defer() {
  deferred ??= [];
}

export function resume() {
  const pieces = deferred ?? [];
  deferred = null;
  pieces.forEach(play);
}

function silence() {
  for (const source of sources) source.stop();
  sources.clear();
  document.body.classList.remove("sounding");
  deferred &&= [];
  endsAt = 0;
}

function play({ number, rate, pcm }) {
  if (stopping || !pcm.length) return;
  if (deferred) return deferred.push({ number, rate, pcm });
  // If the loudspeaker fails or a call takes it, the rest must not play when it comes back.
  output().onstatechange = () => context.state !== "running" && sources.size && blocked(number);
  if (context.state !== "running") {
    context.resume();
    setTimeout(() => context.state === "running" || blocked(number), BLOCKED_MS);
  }
  const buffer = new AudioBuffer({ length: pcm.length, sampleRate: rate });
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < pcm.length; index++) samples[index] = pcm[index] / 32768;
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.onended = () => {
    sources.delete(source);
    document.body.classList.toggle("sounding", sources.size > 0);
  };
  const startsAt = Math.max(endsAt, Math.ceil((context.currentTime + LEAD_S) * RATE_HZ) / RATE_HZ);
  source.start(startsAt);
  endsAt = startsAt + buffer.duration;
  sources.add(source);
  document.body.classList.add("sounding");
}

// Browsers play nothing until the page has been touched. What was missed is asked for again, not kept.
function blocked(number) {
  silence();
  missed = number || missed;
  notify("sound", own("tap_for_sound"), "sound");
}

function unlock() {
  output().resume();
  dismiss("sound");
  if (missed) send({ type: "replay", number: missed });
  missed = 0;
}

for (const type of ["pointerup", "keydown"]) addEventListener(type, unlock, { capture: true });
on("sound", play);
for (const type of ["stop", "offline", "cleared"]) {
  on(type, () => {
    silence();
    stopping = false;
    missed = 0;
  });
}
