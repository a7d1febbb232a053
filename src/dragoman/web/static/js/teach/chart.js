// A line chart. Its lines differ by dashes as well as by colour, and its figures are also its accessible name.

import { el, svg } from "../dom.js";
import { number } from "./parts.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 180, 36, 22, 10, 24];
const MARKED_POINTS = 12;

/** Round values that span `low` to `high`. */
function ticks(low, high) {
  const rough = (high - low || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(1, Math.ceil(high / step) - first) + 1 },
    (_, index) => (first + index) * step,
  );
}

/** `lines` are [name, points]. */
export function chart(title, across, lines) {
  const points = lines.flatMap(([, each]) => each);
  const [xs, ys] = [0, 1].map((axis) =>
    ticks(
      Math.min(0, ...points.map((point) => point[axis])),
      Math.max(...points.map((point) => point[axis])),
    ),
  );
  const x = (value) => LEFT + ((WIDTH - LEFT - RIGHT) * (value - xs[0])) / (xs.at(-1) - xs[0]);
  const y = (value) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * (value - ys[0])) / (ys.at(-1) - ys[0]);
  const spoken = lines.map(([name, each]) => {
    const told = each.length > MARKED_POINTS ? [each[0], each.at(-1)] : each;
    return `${name}: ${told.map(([at, value]) => `${number(value, 1)} (${number(at)})`).join(", ")}`;
  });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": spoken.join("; ") },
    ys.map((value) => [
      svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
      svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, number(value, 2)),
    ]),
    xs.map((value) => svg("text", { x: x(value), y: HEIGHT - 6, "text-anchor": "middle" }, number(value, 2))),
    lines.map(([, each], index) =>
      svg(
        "g",
        { class: `line-${index}` },
        svg("polyline", { points: each.map(([at, value]) => `${x(at)},${y(value)}`).join(" ") }),
        each.length <= MARKED_POINTS &&
          each.map(([at, value]) => svg("circle", { cx: x(at), cy: y(value), r: 3 })),
      ),
    ),
  );
  const legend =
    lines.length > 1 &&
    el(
      "p",
      { class: "legend" },
      lines.map(([name], index) => el("span", { class: `line-${index}` }, name)),
    );
  return el(
    "figure",
    { class: "chart" },
    el("figcaption", {}, title),
    plot,
    el("p", { class: "quiet across" }, across),
    legend,
  );
}
