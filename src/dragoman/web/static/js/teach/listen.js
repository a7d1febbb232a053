// The listening test: one sentence in each voice, unnamed and in a new order each time.

import { el, fill } from "../dom.js";
import { t } from "../labels.js";
import { desk, me, post, request } from "./desk.js";
import {
  action,
  card,
  done,
  fold,
  form,
  heading,
  number,
  present,
  quiet,
  row,
  sentence,
  submit,
  table,
} from "./parts.js";
import { play } from "./sound.js";

const SCORES = [1, 2, 3, 4, 5];

export async function listen() {
  const { name } = me();
  const [work, results] = [card(), el("div")];

  async function next() {
    const { test, ratings } = await post("listening/next", { name });
    const rows = Object.entries(ratings).map(([voice, scores]) => [
      t(`voice_${voice}`),
      number(scores.reduce((sum, score) => sum + score) / scores.length, 1),
      number(scores.length),
    ]);
    fill(
      results,
      rows.length > 0 &&
        fold(t("listen_results"), table([t("voice"), t("listen_mean"), t("listen_count")], rows)),
    );
    if (!test) return present(work, quiet(t("nothing_to_listen")));
    const places = [...Array(test.samples).keys()];
    const rate = async (scores) => {
      await post("listening/scores", {
        name,
        sentence: test.sentence,
        scores: places.map((place) => Number(scores[place])),
      });
      await next();
      work.append(done(t("saved")));
    };
    const sample = (place) => {
      const choices = el(
        "fieldset",
        { class: "scale", disabled: true },
        el("legend", { class: "unseen" }, t("listen_sample", { number: place + 1 })),
        SCORES.map((value) =>
          el(
            "label",
            {},
            el("input", { type: "radio", name: place, value, required: true }),
            el("strong", {}, String(value)),
            t(`score_${value}`),
          ),
        ),
      );
      const hear = async () => {
        await play(request("POST", "listening/sound", { name, sentence: test.sentence, sample: place }));
        choices.disabled = false; // only what has been heard is scored
        saving.disabled = Boolean(work.querySelector("fieldset:disabled"));
      };
      return el(
        "div",
        { class: "panel stack" },
        row(action("sound", t("listen_sample", { number: place + 1 }), hear, { "data-first": !place })),
        choices,
      );
    };
    const saving = Object.assign(submit(t("save"), "check"), { disabled: true });
    return present(
      work,
      form(
        rate,
        sentence(test.sentence, desk.pack, "prompt"),
        places.map(sample),
        row(saving, action(null, t("skip"), next)),
      ),
    );
  }

  await next();
  return [heading(t("screen_listen"), t("listen_help")), work, results];
}
