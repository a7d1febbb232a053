// A server that has been restarted knows nothing of the visit, so the clinician's page gives it back.

import { post } from "./api.js";
import { emit, join, on, send, tags, visit } from "./visit.js";

const MESSAGE_BYTES = 60_000; // the server takes 64 KiB
const MOST_MESSAGES = 50; // and 100 in a burst

let heardAt = 0;
let owed = false; // the transcript, to the new room

/** The newest entries, in as few messages as will hold them. One that fits none stays on this page alone. */
function batches() {
  const made = [];
  let room = 0;
  for (const entry of [...visit.entries.values()].reverse()) {
    const bytes = new Blob([JSON.stringify(entry)]).size + 1;
    if (bytes > MESSAGE_BYTES) continue;
    if (bytes > room) room = made.push([]) && MESSAGE_BYTES;
    made.at(-1).push(entry);
    room -= bytes;
  }
  return made.slice(0, MOST_MESSAGES);
}

on("restarted", async () => {
  const { room, seat, entries } = visit;
  if (room?.role !== "clinician" || Date.now() - heardAt > room.idle_s * 1000) return emit("ended", {});
  const resumes = { visit: room.visit, settings: room.settings, last: Math.max(0, ...entries.keys()) };
  try {
    join((await post("rooms", { ...tags(), resumes })).seat);
    owed = true;
  } catch (error) {
    if (error.status && error.status !== 429) emit("ended", {});
    else setTimeout(() => join(seat), 1000);
  }
});

on("room", () => {
  if (owed) owed = !batches().every((entries) => send({ type: "restore", entries }));
});
for (const type of ["room", "beat", "entry"]) on(type, () => (heardAt = Date.now()));
on("cleared", () => (owed = false));
