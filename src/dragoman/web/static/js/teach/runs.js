// Following a build or an evaluation while the screen is open. It goes on without the page.

import { el, fill } from "../dom.js";
import { t } from "../labels.js";
import { dismiss, notify } from "../notices.js";
import { chart } from "./chart.js";
import { get, request } from "./desk.js";
import { action, number, quiet, row } from "./parts.js";

const POLL_MS = 1000;

export const isRunning = (run) => ["running", "stopping"].includes(run?.state);

function left(seconds) {
  if (seconds == null) return "";
  return seconds < 90
    ? t("left_seconds", { count: Math.ceil(seconds / 5) * 5 })
    : t("left_minutes", { count: number(seconds / 60) });
}

const lossCurves = ({ losses }) =>
  Object.entries(losses)
    .filter(([, points]) => points.length > 1)
    .map(([part, points]) =>
      chart(t("loss_curve", { part: t(`part_${part}`) }), t("loss_across"), [
        [t(`part_${part}`), points.map(([done, loss]) => [100 * done, loss])],
      ]),
    );

/** Show `run` in `place` until it ends, and give how it ended; nothing if the screen was left first. */
export async function follow(run, place, signal) {
  const [title, bar, detail, curves] = [
    el("strong", { role: "status" }),
    el("progress"),
    quiet(),
    el("div", { class: "columns" }),
  ];
  const route = `runs/${run.task}`;
  const stop = action("stop", t("stop"), () => request("DELETE", route), { class: "danger" });
  fill(place, el("label", { class: "stack" }, title, bar), detail, curves, row(stop));
  while (isRunning(run)) {
    const { part, stage, fraction, left_s } = run.progress ?? {};
    const doing = t(run.state === "stopping" ? "stopping" : part ? `doing_${part}` : "preparing");
    if (title.textContent !== doing) title.textContent = doing;
    if (part) bar.value = fraction;
    fill(
      detail,
      part && [
        `${number(100 * fraction)}% `,
        left(left_s),
        " ",
        stage && el("span", { lang: "en" }, `(${stage})`),
      ],
    );
    fill(curves, lossCurves(run));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (signal.aborted) return null;
    run = await get(route).then(
      (now) => (dismiss("offline"), now ?? { ...run, state: "stopped" }), // the server has been started again
      () => (notify("offline", t("offline"), "offline"), run),
    );
  }
  return run;
}
