// Correcting a word's sounds by ear: choose the wrong one, and try others in its place.

import { button, el, field, fill } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { get } from "./desk.js";
import { quiet, row } from "./parts.js";

const MARKS = { long: "ː", nasal: "\u0303", high: "\u0301", low: "\u0300", breath: "ʰ", popped: "ʼ" };

/** Each change is played with `hear`. With no sound chosen, one from the palette goes at the end. */
export function soundEditor(guess, palette, hear) {
  const typed = el("input", { value: guess.join(" "), maxlength: 300, dir: "ltr", autocapitalize: "none" });
  const [chips, forChosen] = [
    el("div", { class: "words sounds", dir: "ltr" }),
    el("div", { class: "stack" }),
  ];
  const sounds = () => typed.value.normalize("NFC").split(/\s+/).filter(Boolean);
  let chosen = null;

  function drawChips() {
    const press = (index) => {
      choose(chosen === index ? null : index);
      tools.open = true;
    };
    fill(
      chips,
      sounds().map((sound, index) =>
        button(null, sound, () => press(index), { "aria-pressed": String(index === chosen) }),
      ),
    );
  }

  function choose(place) {
    chosen = place;
    drawChips();
    if (place === null) return fill(forChosen);
    chips.children[place].focus();
    const near = el("div");
    get("sounds/near", { sound: sounds()[place] }).then(
      (found) => fill(near, keys("sounds_near", found)),
      complain,
    );
    const add = () => (change(place + 1, 0, sounds()[place]), choose(place + 1));
    const remove = () => (change(place, 1), choose(null), chips.firstChild?.focus());
    const marks = Object.entries(MARKS).map(([name, mark]) =>
      button(null, t(`mark_${name}`), () => toggle(mark)),
    );
    return fill(
      forChosen,
      near,
      row(marks, button("plus", t("sound_add"), add), button("bin", t("sound_remove"), remove)),
    );
  }

  /** Accents sit on the letter, and the other marks follow them. */
  function toggle(mark) {
    const sound = sounds()[chosen].normalize("NFD");
    const marked = /\p{M}/u.test(mark) ? sound.replace(/\p{Lm}*$/u, (rest) => mark + rest) : sound + mark;
    change(chosen, 1, (sound.includes(mark) ? sound.replace(mark, "") : marked) || sound);
  }

  function change(place, removed, ...added) {
    const changed = sounds();
    changed.splice(place, removed, ...added);
    typed.value = changed.join(" ");
    drawChips();
    hear(sounds()).catch(complain);
  }

  const key = (sound) => button(null, sound, () => change(chosen ?? sounds().length, 1, sound));
  const keys = (title, group) =>
    group.length > 0 &&
    el(
      "div",
      { role: "group", "aria-label": t(title) },
      quiet(t(title)),
      el("div", { class: "words palette", dir: "ltr" }, group.map(key)),
    );
  const fold = (title, ...children) =>
    el("details", {}, el("summary", {}, title), el("div", { class: "stack" }, children));

  const tools = fold(
    t("sounds_correct"),
    quiet(t("sounds_help")),
    forChosen,
    keys("sounds_known", palette.known),
    fold(
      t("sounds_all"),
      keys("sounds_vowels", palette.vowels),
      keys("sounds_consonants", palette.consonants),
      field(t("sounds_typed"), typed),
    ),
  );
  typed.addEventListener("input", () => choose(null));
  drawChips();
  return { sounds, chips, tools };
}
