// The phrasebook, by topic and by search.

import { get, latestOnly, post } from "../api.js";
import { button, el, fill, form, icon, picture } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { send, tags, visit } from "../visit.js";
import { printPhraseCards } from "./cards.js";
import { slotField, valuesOf } from "./slots.js";

export function phrases() {
  const { topics, phrases: all } = visit.book;
  if (!all.length) return el("p", { class: "quiet" }, t("no_phrases"));
  const list = el("div", { class: "phrase-list" });
  const search = el("input", {
    type: "search",
    placeholder: t("search"),
    "aria-label": t("search"),
    autocomplete: "off",
    dir: "auto",
  });

  const showTopics = () => {
    const tiles = topics.map((topic) =>
      el(
        "button",
        { class: "tile", onclick: () => showTopic(topic) },
        picture(topic.picture),
        el("span", {}, topic.label),
      ),
    );
    fill(list, el("div", { class: "topics" }, tiles));
  };
  const showTopic = ({ value, label }) => {
    const found = all.filter(({ topic }) => topic === value);
    const print = button("print", t("print_cards"), () => printPhraseCards(label, found), { class: "plain" });
    const back = button("back", label, showTopics, { class: "plain back" });
    fill(list, el("div", { class: "row spread" }, back, print), found.map(row));
    back.focus();
  };
  const showFound = (ids) => {
    if (!ids) return showTopics();
    const found = ids.map((id) => all.find((phrase) => phrase.id === id)).filter(Boolean);
    fill(list, found.length ? found.map(row) : el("p", { class: "quiet" }, t("nothing_found")));
  };
  const find = () =>
    search.value.trim() && post("phrases/search", { language: tags().clinician, query: search.value });
  search.addEventListener("input", latestOnly(find, showFound, complain));
  showTopics();
  return [search, list];
}

function row({ id, text, speaker, manner, picture: name, has_slots }) {
  const role = speaker === "patient" ? "patient" : "clinician";
  const say = (values) => send({ type: "phrase", role, id, values, urgent: manner === "urgent" });
  const toggleFields = async () => {
    if (item.lastChild.matches("form")) return item.lastChild.remove();
    const fields = el(
      "div",
      { class: "fields" },
      (await get("phrases/slots", { id, language: tags().clinician })).map(slotField),
    );
    item.append(
      form(() => say(valuesOf(fields)), fields, el("button", { class: "primary" }, icon("sound"), t("say"))),
    );
    fields.querySelector("[name]").focus();
  };
  const onclick = has_slots ? () => toggleFields().catch(complain) : () => say();
  const forPatient = role === "patient" && el("span", { class: "tag" }, t("patient"));
  const item = el(
    "div",
    { class: "phrase" },
    el("button", { "data-phrase": id, onclick }, picture(name), el("span", {}, text), forPatient),
  );
  return item;
}
