// What this device knows of the visit, and the events that the rest of the page follows.

import { get } from "./api.js";
import { loadLabels, t, words } from "./labels.js";
import { complain, dismiss, notify } from "./notices.js";
import { Socket } from "./socket.js";

export const GIVEN = ["said", "shown", "interrupted"];
const NO_BOOK = { topics: [], phrases: [], medication: [] };

/** `room` is the server's last `room` message. `book` is the phrasebook for its languages. */
export const visit = { seat: null, room: null, entries: new Map(), book: NO_BOOK, online: false };

const listeners = {};
let socket, idleTimer;

export const on = (type, listener) => (listeners[type] ??= []).push(listener);
export const emit = (type, message) => listeners[type]?.forEach((listener) => listener(message));

export const roleOf = (tag) => (visit.room.languages.patient.tag === tag ? "patient" : "clinician");
export const tags = () => ({
  clinician: visit.room.languages.clinician.tag,
  patient: visit.room.languages.patient.tag,
});

/** A label for whoever holds this device. */
export const own = (key, values) => words(visit.room?.role ?? "clinician", key, values);

export function join(seat) {
  socket?.close();
  visit.seat = sessionStorage.seat = seat;
  socket = new Socket(seat, emit);
}

/** False if there is no connection. */
export function send(message) {
  if (message.type) dismiss("error");
  const sent = Boolean(socket?.send(message));
  if (sent && message.type) emit("sent", message);
  else if (!sent) notify("offline", own("offline"), "offline");
  return sent;
}

export const configure = (changes) =>
  send({ type: "settings", settings: { ...visit.room.settings, ...changes } });

function clear() {
  visit.entries.clear();
  dismiss("error");
  emit("cleared");
}

async function begin(room) {
  visit.book = NO_BOOK;
  await loadLabels(tags());
  emit("labels");
  if (room.role !== "clinician") return;
  const book = await get("phrases", tags());
  if (visit.room?.visit !== room.visit) return;
  visit.book = book;
  emit("book");
}

on("room", (room) => {
  const before = visit.room;
  Object.assign(visit, { room, online: true });
  clearTimeout(idleTimer);
  idleTimer = undefined;
  dismiss("offline");
  if (before?.visit !== room.visit) {
    clear();
    begin(room).catch(complain);
  }
  emit("changed");
});

on("entry", (entry) => {
  visit.entries.set(entry.number, entry);
  emit("turn", entry);
});

on("hidden", ({ number }) => visit.entries.delete(number));
on("error", ({ message }) => notify("error", message));

on("offline", () => {
  if (visit.online) notify("offline", own("offline"), "offline");
  visit.online = false;
  // The server cannot clear this screen now, so it does so itself.
  if (visit.room) idleTimer ??= setTimeout(clear, visit.room.idle_s * 1000);
  else notify("offline", t("no_server"), "offline");
});

on("ended", () => {
  socket?.close();
  sessionStorage.removeItem("seat");
  dismiss("offline");
  clear();
  Object.assign(visit, { seat: null, room: null, online: false });
});
