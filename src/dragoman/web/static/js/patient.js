// The patient's half. All of it can be used without reading.

import { bodyMap, painScale } from "./boards.js";
import { $, button, el, fill, icon, picture } from "./dom.js";
import { entry as labelled, words } from "./labels.js";
import { GIVEN, on, roleOf, send, visit } from "./visit.js";

const ANSWERS = [
  ["answer.yes", "yes"],
  ["answer.no", "no"],
  ["answer.unknown", "question_circle"],
  ["answer.not-understood", "confused"],
];
const BOARDS = { "ask.pain-where": "body", "request.show-pain": "body", "ask.pain-score": "scale" };
const QUESTIONS = { body: "ask.pain-where", scale: "ask.pain-score" };

const p = (key) => words("patient", key);
const answer = (id, values) => send({ type: "phrase", role: "patient", id, values });
const prompt = (id) => send({ type: "prompt", id });
const tile = (name, pictureName, label, onclick) =>
  el("button", { class: "tile", "data-answer": name, onclick }, picture(pictureName), el("span", {}, label));

let caption = "";
let latest = null; // the number of the turn that last went to her
let opened = null; // the turn whose question last opened a board

function draw() {
  if (!visit.room) return;
  const entries = [...visit.entries.values()];
  const hers = entries.filter(({ turn }) => roleOf(turn.source) === "patient");
  const toHer = entries.filter(
    ({ turn, state }) => roleOf(turn.source) === "clinician" && GIVEN.includes(state),
  );
  const last = toHer.find(({ number }) => number === latest) ?? toHer.at(-1);
  const held = hers.findLast(({ state, number }) => state === "held" && number > (toHer.at(-1)?.number ?? 0));
  const reply = hers.findLast(({ state, number }) => GIVEN.includes(state) && number > (last?.number ?? 0));
  $("patient").dataset.showing = held ? "held" : last ? "turn" : "nothing";
  if (held) return ask(held);
  const own = caption || reply?.turn.heard;
  const text = last?.turn.translation;
  fill(
    $("display"),
    last && el("p", { class: text.length > 100 ? "spoken long" : "spoken" }, text),
    !last &&
      !own &&
      el("button", { id: "greeting", onclick: () => prompt("tell.device") }, icon("sound"), p("about")),
    own && el("p", { class: caption ? "own live" : "own" }, own),
  );
  fill(
    $("stage-actions"),
    last && button("replay", p("replay"), () => send({ type: "replay", number: last.number })),
    last && button("slow", p("slower"), () => send({ type: "slower", number: last.number })),
  );
}

function ask({ number, turn }) {
  const act = (type) => () => send({ type, number });
  const acceptable = turn.verdict === "confirm" && turn.parts.every((part) => part.translation);
  const question = turn.heard ? p("did_you_say") : p("say_again");
  fill(
    $("display"),
    el("p", { class: "question" }, question),
    turn.heard && el("p", { class: "spoken" }, turn.heard),
  );
  fill(
    $("stage-actions"),
    acceptable && tile("answer.yes", "yes", labelled("patient", "sayings", "answer.yes"), act("accept")),
    turn.heard && tile("answer.no", "no", labelled("patient", "sayings", "answer.no"), act("drop")),
    el("button", { class: "tile", onclick: act("read_back") }, icon("replay"), el("span", {}, p("replay"))),
  );
  $("patient").dataset.showing = turn.heard ? "held" : "unheard";
}

function showBoard(kind) {
  const close = el(
    "button",
    { class: "round close", "aria-label": p("close"), onclick: () => showBoard(null) },
    icon("close"),
  );
  const board = {
    body: () =>
      bodyMap(
        (place) =>
          answer("answer.pain-in", { place }) &&
          showBoard(!opened && prompt("ask.pain-score") ? "scale" : null),
      ),
    scale: () => painScale((score) => answer("answer.pain-score", { score }) && showBoard(null)),
  }[kind];
  fill(
    $("board"),
    board && [el("p", {}, labelled("patient", "sayings", QUESTIONS[kind])), close, board()],
  ).hidden = !board;
  $("visit").dataset.board = kind ?? "";
  if (!board) opened = null;
}

function drawAnswers() {
  $("patient-language").textContent = visit.room.languages.patient.own_name;
  const pain = () => prompt("ask.pain-where") && showBoard("body");
  fill(
    $("answers"),
    ANSWERS.map(([id, name]) => tile(id, name, labelled("patient", "sayings", id), () => answer(id))),
    tile("pain", "pain", p("pain"), pain),
    tile("request.interpreter", "person", p("person"), () => answer("request.interpreter")),
  );
  draw();
}

$("about").addEventListener("click", () => prompt("tell.device"));
on("labels", drawAnswers);
on("hidden", draw);
on("turn", ({ number, turn, state }) => {
  caption = "";
  if (roleOf(turn.source) === "clinician" && GIVEN.includes(state) && number > (latest ?? 0)) {
    latest = number;
    showBoard(turn.parts.length === 1 ? BOARDS[turn.parts[0].phrase] : null); // a board would hide more than its question
    if (!$("board").hidden) opened = number;
  }
  if (roleOf(turn.source) === "patient" && state === "held") showBoard(null);
  draw();
});
on("caption", ({ role, text }) => {
  if (role !== "patient") return;
  caption = text;
  draw();
});
on("done", ({ lane }) => {
  if (lane !== "speech" || !caption) return;
  caption = "";
  draw();
});
on("cleared", () => {
  caption = "";
  latest = null;
  showBoard(null);
  fill($("display"));
  draw();
});
