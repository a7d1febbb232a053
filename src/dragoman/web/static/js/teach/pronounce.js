// Hearing the guess at a word, and accepting or correcting its sounds.

import { el, fill } from "../dom.js";
import { t } from "../labels.js";

import { desk, get, post, request } from "./desk.js";
import { soundEditor } from "./palette.js";
import { action, card, done, form, heading, number, present, quiet, row, sentence, submit } from "./parts.js";
import { play } from "./sound.js";

const hear = async (sounds) => sounds.length && play(request("POST", "sounds", { sounds }));

export async function pronounce() {
  const [work, standing, skip] = [card(), el("div", { class: "stack", role: "status" }), []];

  async function next(aloud = true) {
    const [found, palette] = await Promise.all([
      post("words/next", { skip: skip.slice(-500) }),
      get("sounds"),
    ]);
    fill(standing, progress(found.standing));
    if (!found.question) return present(work, done(t("nothing_to_pronounce")));
    const { word, guess } = found.question;
    const { sounds, chips, tools } = soundEditor(guess, palette, hear);
    const accept = () => post("words", { word, sounds: sounds() }).then(() => next());
    const right = submit(t("sounds_right"), "check");
    const listening = action("sound", t("listen"), () => hear(sounds()));
    (aloud ? right : listening).dataset.first = "";
    const buttons = row(
      right,
      listening,
      action(null, t("skip"), () => (skip.push(word), next())),
    );
    present(work, form(accept, sentence(word, desk.pack, "prompt"), chips, buttons, tools));
    if (aloud) await hear(guess);
  }

  await next(false);
  return [heading(t("screen_pronounce"), t("pronounce_help")), work, standing];
}

const progress = ({ words, recent, right, helping }) => [
  words > 0 &&
    quiet(
      t("words_taught", { count: number(words) }),
      " ",
      recent > 0 && t("guesses_right", { right, recent }),
    ),
  !helping && done(t("words_enough")),
];
