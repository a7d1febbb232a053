// Letters and accents that many alphabets have and few keyboards do.

import { button, el } from "../dom.js";
import { t } from "../labels.js";
import { kept } from "./desk.js";

const LETTERS = "ɛɔəɨʉɩʊŋɲɓɗɖƙƴɣʒʃƒʋʼƐƆƏŊƝƁƊƘƳ";
const ACCENTS = "\u0301\u0300\u0302\u030c\u0303\u0304\u0308\u0323\u0327\u0328\u0331";

/** Type `text` into `box`, as a key would. */
export function insert(box, text) {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.focus();
  box.dispatchEvent(new Event("input"));
}

/** It stays open or shut as this device last left it. */
export function letters(box) {
  const shown = kept("letters");
  const keys = [
    ...Array.from(LETTERS, (letter) => button(null, letter, () => insert(box, letter))),
    ...Array.from(ACCENTS, (accent) => button(null, `◌${accent}`, () => insert(box, accent))),
  ];
  return el(
    "details",
    { class: "letters", open: shown.read(), ontoggle: ({ target }) => shown.write(target.open || null) },
    el("summary", {}, t("letters")),
    el("div", { class: "words palette", dir: "ltr" }, keys),
  );
}
