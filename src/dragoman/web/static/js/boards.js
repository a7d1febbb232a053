// The body map and the pain scale.

import { el, picture, svg } from "./dom.js";
import { entry, words } from "./labels.js";

// A figure may be taken for a mirror or for someone opposite, so a tap never says left or right.
const MIRRORED = {
  arm: "M-33 62q-15 1-18 17l-12 72q8 5 17 3l13-62z",
  hand: "M-64 155q9 5 17 3l1 12q-1 17-12 17t-9-18z",
  leg: "M-29 166l27 9-4 94q-9 3-18 0z",
  foot: "M-24 273q9 3 18 0l1 15q0 5-6 5h-20q-7-2-3-8z",
};
const HEAD = "M0 3c14 0 21 10 21 22s-9 23-21 23-21-11-21-23 7-22 21-22z";
const NECK = "M-11 48q11 7 22 0l4 12q-15 8-30 0z";
const FRONT = {
  head: HEAD,
  throat: NECK,
  chest: "M-30 62l12-1q18 11 36 0l12 1-1 44h-58z",
  abdomen: "M-29 109h58l-2 28h-54z",
  "lower-abdomen": "M-27 140h54l2 22-29 10-29-10z",
};
const BACK = { head: HEAD, neck: NECK, back: "M-30 62l12-1q18 11 36 0l12 1-3 76 2 24-29 10-29-10 2-24z" };
const FACE = "M-8 22v3M8 22v3M-6 35q6 4 12 0M0 126v1";
const SPINE = "M0 74v8M0 88v8M0 102v8M0 116v8M0 130v8M0 144v8";
const SMALL_PARTS = ["eye", "ear", "tooth"];
const FACES = ["happy", "calm", "neutral", "sad", "crying", "loudly_crying"];

export function bodyMap(choose) {
  const part = (place, ...paths) => {
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && choose(place);
    const named = {
      role: "button",
      tabindex: 0,
      "aria-label": entry("patient", "places", place),
      "data-place": place,
    };
    return svg("g", { ...named, onclick: () => choose(place), onkeydown }, paths);
  };
  const figure = (x, trunk, lines) =>
    svg(
      "g",
      { transform: `translate(${x} 0)` },
      Object.entries(trunk).map(([place, d]) => part(place, svg("path", { d }))),
      Object.entries(MIRRORED).map(([place, d]) =>
        part(place, svg("path", { d }), svg("path", { d, transform: "scale(-1 1)" })),
      ),
      svg("path", { class: "features", d: lines }),
    );
  const small = SMALL_PARTS.map((place) =>
    el(
      "button",
      { class: "tile", "data-place": place, onclick: () => choose(place) },
      picture(place),
      el("span", {}, entry("patient", "places", place)),
    ),
  );
  const name = { role: "group", "aria-label": entry("patient", "sayings", "ask.pain-where") };
  const figures = svg("svg", { viewBox: "0 0 290 296" }, figure(72, FRONT, FACE), figure(218, BACK, SPINE));
  return el("div", { class: "body-map", ...name }, figures, el("div", {}, small));
}

export function painScale(choose) {
  const faces = FACES.map((face, step) =>
    el(
      "button",
      { class: "tile", "data-score": 2 * step, onclick: () => choose(String(2 * step)) },
      picture(face),
      String(2 * step),
    ),
  );
  return el("div", { class: "pain-scale", role: "group", "aria-label": words("patient", "pain") }, faces);
}
