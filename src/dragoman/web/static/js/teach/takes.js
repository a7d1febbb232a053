// One take: recording it, having it checked, listening to it, and keeping or redoing it.

import { button, el, fill } from "../dom.js";
import { t } from "../labels.js";
import { openMicrophone, record } from "../microphone.js";
import { complain, dismiss, notify } from "../notices.js";
import { put } from "./desk.js";
import { action, done, present, row } from "./parts.js";
import { playTake, RATE_HZ, silence } from "./sound.js";

const LONGEST_S = 59;
const METER_DB = 60;
const TAIL_MS = 250; // people press as they end the last word

/** `keep` is given the samples of a take of `text`. `others` are the buttons that lead elsewhere. */
export function booth(text, keep, others, signal) {
  const view = el("div", { class: "stack booth" });
  const big = (iconName, key, onclick, more) =>
    button(iconName, t(key), onclick, { class: "primary big", "data-first": true, ...more });
  const ready = () => present(view, row(big("mic", "record", begin), others));

  async function begin() {
    silence();
    try {
      await openMicrophone();
    } catch ({ name }) {
      const denied = ["NotAllowedError", "SecurityError"].includes(name);
      return notify(
        "microphone",
        t(isSecureContext ? (denied ? "microphone_denied" : "microphone_missing") : "insecure"),
        "mic",
      );
    }
    dismiss("microphone");
    if (signal.aborted) return;
    const [packets, meter] = [[], el("meter", { "aria-label": t("loudness") })];
    let samples = 0;
    let failed = false;
    const end = record(({ pcm, level, last, lost }) => {
      if (failed || signal.aborted) return;
      if (lost) {
        failed = true;
        end();
        notify("microphone", t("take_lost"), "mic");
        return ready();
      }
      packets.push(pcm);
      if (packets.length % 4 === 0) meter.value = Math.max(0, 1 + (20 * Math.log10(level + 1e-6)) / METER_DB);
      if ((samples += pcm.byteLength / 2) > LONGEST_S * RATE_HZ) end();
      if (last) samples ? judge(new Blob(packets)) : ready();
    });
    const finish = ({ currentTarget }) => {
      currentTarget.disabled = true;
      setTimeout(end, TAIL_MS);
    };
    present(view, row(big("stop", "stop", finish, { class: "big recording" }), meter));
  }

  /** A take that could not be checked is not lost: it is checked again when it is kept. */
  async function judge(take) {
    fill(view, el("p", { class: "quiet", role: "status" }, t("take_checking")));
    const findings = await put("takes/check", take, { text }).catch((error) => (complain(error), null));
    const kinds = (findings ?? []).map(({ kind }) => kind);
    const first = { class: "primary big", "data-first": true };
    const keeping = action(
      "check",
      t(kinds.length ? "take_keep_anyway" : "take_keep"),
      () => keep(take),
      kinds.length ? {} : first,
    );
    const again = button("mic", t("take_redo"), begin, kinds.length ? first : {});
    present(
      view,
      el(
        "div",
        { role: "status" },
        kinds.map((kind) => el("p", { class: "warning" }, t(`take_${kind}`))),
        findings?.length === 0 && done(t("take_clean")),
      ),
      row(
        kinds.length ? [again, !kinds.includes("silence") && keeping] : [keeping, again],
        action("sound", t("listen"), () => playTake(take)),
        others,
      ),
    );
  }

  return ready();
}
