// Linking the words of a sentence to those of its translation. Each linked word shows its partner beneath it.

import { button, el, fill, written } from "../dom.js";
import { t } from "../labels.js";
import { post } from "./desk.js";
import { quiet } from "./parts.js";

const PAUSE_MS = 350;

/** Name each word by its letters and its place among its like, so that a link outlasts an edit elsewhere. */
function named(text, spans) {
  const [letters, seen] = [Array.from(text), new Map()];
  return spans.map((span) => {
    const word = letters.slice(...span).join("");
    seen.set(word, (seen.get(word) ?? 0) + 1);
    return { word, span, key: `${word} ${seen.get(word)}` };
  });
}

const keysOf = (links, sides) =>
  links.map((link) => sides.map((words, side) => words.find(({ span }) => span[0] === link[2 * side])?.key));

/** `made` and `proposed` hold pairs of words' keys. Only those that the volunteer has made or confirmed are kept. */
export class Linker {
  view = el("div", { class: "linker stack", hidden: true });
  sides = [[], []];
  proposed = [];
  chosen = null;

  /** `earlier` is a stored answer, with its `text` and `links`. */
  constructor(text, languages, { made = [], earlier, onchange }) {
    Object.assign(this, { text, languages, made, earlier, onchange });
  }

  /** Follow the typing. Proposals are an aid, so nobody is told if one fails. */
  follow(translation) {
    const show = (found) => {
      if (translation !== this.latest) return;
      Object.assign(this, found, { translation, chosen: null });
      this.draw();
    };
    this.latest = translation;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () =>
        this.adopt()
          .then(() => this.read(translation))
          .then(show, () => {}),
      PAUSE_MS,
    );
  }

  /** The links to keep, as characters of the two texts. */
  async links(translation) {
    await this.adopt();
    if (!this.made.length) return [];
    const { sides } = translation === this.translation ? this : await this.read(translation);
    const spans = this.made.map((pair) =>
      pair.map((key, side) => sides[side].find((word) => word.key === key)?.span),
    );
    return spans.filter((pair) => pair.every(Boolean)).map((pair) => pair.flat());
  }

  /** A stored answer's links count the characters of its own text, which may have been edited since. */
  async adopt() {
    if (!this.earlier?.links.length) return;
    const { sides } = await this.read(this.earlier.text);
    if (this.earlier) this.made = keysOf(this.earlier.links, sides);
    this.earlier = null;
  }

  async read(translation) {
    const found = await post("links", { language: this.languages[0].tag, text: this.text, translation });
    const sides = [named(found.text, found.words), named(found.translation, found.translation_words)];
    return { sides, proposed: keysOf(found.links, sides) };
  }

  box = () => this.view.closest("form").querySelector("textarea");
  find = (side, key) => this.sides[side].find((word) => word.key === key);
  present = (pairs) => pairs.filter((pair) => pair.every((key, side) => this.find(side, key)));

  /** What the volunteer has said of a word overrules the proposals for it. */
  standing = () =>
    this.present(this.proposed).filter(([a, b]) => !this.made.some(([c, d]) => a === c || b === d));

  /** After a mouse, the keyboard goes back to the answer, so that Enter still saves. */
  press(side, key, byMouse) {
    if (!this.chosen || this.chosen.side === side) {
      this.chosen = this.chosen?.key === key ? null : { side, key };
    } else {
      const pair = side ? [this.chosen.key, key] : [key, this.chosen.key];
      const others = (pairs) => pairs.filter(([a, b]) => a !== pair[0] || b !== pair[1]);
      this.made = others(this.made).length < this.made.length ? others(this.made) : [...this.made, pair];
      this.proposed = others(this.proposed);
      this.chosen = null;
      this.onchange();
    }
    this.draw();
    const chips = this.view.querySelectorAll(".words")[side].children;
    (byMouse ? this.box() : chips[this.sides[side].indexOf(this.find(side, key))]).focus({
      preventScroll: true,
    });
  }

  confirm() {
    this.made.push(...this.standing());
    this.onchange();
    this.draw();
    this.box().focus();
  }

  draw() {
    const [made, proposed] = [this.present(this.made), this.standing()];
    const chip =
      (side) =>
      ({ word, key }) => {
        const partners = (pairs) =>
          pairs.filter((pair) => pair[side] === key).map((pair) => this.find(1 - side, pair[1 - side]).word);
        const [sure, likely] = [partners(made), partners(proposed)];
        const attributes = {
          type: "button",
          "data-link": sure.length ? "made" : likely.length > 0 && "proposed",
          "aria-pressed": String(this.chosen?.side === side && this.chosen.key === key),
          onclick: ({ pointerType }) => this.press(side, key, pointerType === "mouse"),
        };
        const gloss = sure.join(" ") || (likely.length > 0 && `${likely.join(" ")}?`);
        return el(
          "button",
          attributes,
          el("span", {}, word),
          el("small", written(this.languages[1 - side]), gloss),
        );
      };
    this.view.hidden = !this.sides[1].length || this.sides.every((words) => words.length < 2);
    fill(
      this.view,
      quiet(t("links_help")),
      this.sides.map((words, side) =>
        el("div", { class: "words", ...written(this.languages[side]) }, words.map(chip(side))),
      ),
      proposed.length > 0 &&
        el(
          "p",
          {},
          button("check", t("links_right"), () => this.confirm()),
        ),
    );
  }
}
