"""Everything that can be asked in one language: its phrasebook, the facts vocabulary and the corpus."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dragoman.packs import Pack, Shelf
from dragoman.tables import Row, read_table
from dragoman.teach.curriculum import blanks
from dragoman.teach.curriculum.prompt import CORPUS, NUMBER, PHRASE, PLURAL, STAGES, TEXTS, WORD, Prompt
from dragoman.teach.curriculum.screen import screen_prompts
from dragoman.translate.phrasebook import Entry, Phrasebook, template
from dragoman.translate.phrasebook.book import PACK_FILE

CORPUS_TABLE, VOCABULARY_TABLE = (Path(__file__).with_name(name) for name in ("corpus.tsv", "vocabulary.tsv"))
_EXAMPLES = {"amount": "2", "count": "3", "time": "09:30", "end_time": "14:00", "text": "…"}
_NOTED = re.compile(r"(.+?)(?: \((.+)\))?")
_TOKEN = re.compile(r"[^\s\-'’¿¡.!?,]+|[?,]")


@dataclass(frozen=True)
class Item:
    """A row of the corpus."""

    prompt: Prompt
    contrast: str
    """The one feature in which it differs from its pair, such as "tense=past"."""
    features: frozenset[str]
    words: frozenset[str]


def tokens(text: str) -> tuple[str, ...]:
    """Equal for two texts that differ only in letter case, spacing and full stops."""
    return tuple(_TOKEN.findall(text.casefold()))


class Syllabus:
    def __init__(self, source: Pack) -> None:
        self.source = source
        self.book = Phrasebook.load(Shelf([source.folder]), site=False)  # a site's wordings stay at the site
        self.facts: dict[str, list[str]] = {}
        """For each value of the facts vocabulary, such as "unit.tablet", the prompts that ask for its words."""
        self.importable: dict[tuple[str, ...], list[Prompt]] = {}
        """By their `tokens`, the prompts that are clear without a hint, so that any pair can answer them."""
        phrases = list(self._phrases())
        asked = [*phrases, *(screen_prompts(source) if phrases else ()), *self._vocabulary()]
        self.corpus = {item.prompt.id: item for item in self._corpus({prompt.text for prompt in asked})}
        asked += (item.prompt for item in self.corpus.values())
        self.prompts = {each.id: each for each in sorted(asked, key=lambda each: STAGES.index(each.stage))}
        self.words = frozenset(word for item in self.corpus.values() for word in item.words)

    def message(self, key: str, **values: object) -> str:
        return self.source.message(TEXTS, key, **values)

    def _clear(self, prompt: Prompt) -> Prompt:
        self.importable.setdefault(tokens(prompt.text), []).append(prompt)
        return prompt

    def _phrases(self) -> Iterator[Prompt]:
        """A slot's values follow the first phrase that has it, so that the phrase can be used at once."""
        tag, labelled = self.source.tag, set[str]()
        entries = [entry for entry in self.book.entries(tag) if entry.wordings[tag].text]
        for entry in entries:
            yield self._phrase(entry)
            for slot in (name for name in self.book.slot_names(entry.id) if name not in labelled):
                labelled.add(slot)
                yield from self._labels(slot, entry)
        for row in self.book.rows.values() if entries else ():
            if row.id not in self.book and tag in row.wordings and re.match(r"\{\w+\}$|\{topic\}", row.id):
                text = row.wordings[tag].text
                yield Prompt(PHRASE + row.id, "phrases", text, tag, "", self.message("heading"), "template")

    def _phrase(self, entry: Entry) -> Prompt:
        tag = self.source.tag
        original = entry.wordings[tag].text
        text = blanks.simplified(original, self.source)
        slots = blanks.slots_in(text)
        texts = self.source.wordings(TEXTS)
        setting = entry.topic if entry.topic == "announcements" else entry.speaker
        hints = [texts[key] for key in (setting, entry.manner) if key in texts]
        if "{listener" in original or "{speaker" in original:
            hints.append(texts["anyone"])
        if slots:
            hints.append(self.message("slots", example=self._example(entry)))
        if slots and "[" in text:
            hints.append(texts["optional"])
        prompt = Prompt(
            PHRASE + entry.id,
            "emergency" if entry.topic == "emergency" else "phrases",
            text,
            tag,
            hint=" ".join(hints),
            kind="template" if slots else "sentence",
            slots=slots,
        )
        return prompt if slots else self._clear(prompt)

    def _labels(self, slot: str, entry: Entry) -> Iterator[Prompt]:
        tag = self.source.tag
        for value, row in self.book.choices.get(slot, {}).items():
            if tag not in row.wordings:
                continue
            forms = template.label_forms(row.wordings[tag].text)
            example = self._example(entry, {slot: value} | ({"amount": "1"} if "other" in forms else {}))
            hint = f"{self.message('value', example=example)} {self.message('one_answer')}"
            yield Prompt(PHRASE + row.id, "phrases", forms[""], tag, "", hint, "word")
            if "other" in forms:
                hint = self.message("counted", example=forms["other"])
                yield Prompt(PHRASE + row.id + PLURAL, "phrases", forms["other"], tag, "", hint, "word")

    def _example(self, entry: Entry, values: Mapping[str, str] | None = None) -> str:
        tag = self.source.tag
        filled = {
            slot.name: (_EXAMPLES | dict(values or {})).get(slot.name)
            or _EXAMPLES.get(slot.kind)
            or slot.choices[0].value
            for slot in self.book.slots(entry.id, tag)
            if not (values and slot.optional) or slot.name in (values or ())
        }
        return (
            self.book.render(entry.id, tag, filled).text
            if self.book.can_render(entry.id, tag, filled)
            else ""
        )

    def _vocabulary(self) -> Iterator[Prompt]:
        tag = self.source.tag
        for row in read_table(VOCABULARY_TABLE, ["id"]):
            asking = self.facts.setdefault(row["id"].partition("#")[0], [])
            if row["label"]:
                asking += (PHRASE + row["label"], PHRASE + row["label"] + PLURAL)
            elif cell := _NOTED.fullmatch(row.get(tag.lower(), "")):
                text, note = cell.groups("")
                table, _, key = row["id"].partition(".")
                if table != "number":
                    hint = f"{f'({note}) ' * bool(note)}{self.message('one_answer')}"
                    prompt = Prompt(WORD + row["id"], "words", text, tag, "", hint, "word")
                else:
                    hint = f"({note})" if note else self.message("number", digits=key)
                    prompt = Prompt(NUMBER + key, "numbers", text, tag, "", hint, "word")
                asking.append(prompt.id)
                yield prompt if note else self._clear(prompt)

    def _corpus(self, asked: set[str]) -> Iterator[Item]:
        """A row lists only the features in which it differs from its pair, which comes before it."""
        tag, texts = self.source.tag, self.source.wordings(TEXTS)
        rows: dict[str, tuple[Row, dict[str, str]]] = {}
        examples: dict[str, str] = {}
        for row in read_table(CORPUS_TABLE, ["id", "differs_from", "features"]):
            text, own = row.get(tag.lower(), ""), row["features"].split()
            pair, inherited = rows.get(row["differs_from"], (None, {}))
            features = inherited | {label.partition("=")[0]: label for label in own}
            if not text or ("word" in features and text in asked):
                continue
            rows[row["id"]] = row, {name: label for name, label in features.items() if name != "swap"}
            hints = [texts[label] for label in features.values() if label in texts]
            if "word" not in features:
                examples = dict.fromkeys(tokens(text), text) | examples
            elif text in examples:
                hints.append(self.message("value", example=examples[text]))
            prompt = Prompt(
                CORPUS + row["id"],
                "grammar",
                text,
                tag,
                hint=" ".join(hints),
                kind="word" if "word" in features else "sentence",
                differs_from=CORPUS + pair["id"] if pair else "",
                differs_from_text=pair[tag.lower()] if pair else "",
            )
            words = frozenset(filter(str.isalnum, tokens(text)))
            yield Item(
                prompt if hints else self._clear(prompt),
                own[0] * bool(pair),
                frozenset(features.values()),
                words,
            )


def syllabus_of(pack: Pack) -> Syllabus:
    """That of the language which `pack` is taught from."""
    source = Shelf().find(pack.source)
    phrases = source.folder / PACK_FILE
    return _syllabus(source, phrases.stat().st_mtime_ns if phrases.is_file() else 0)


@lru_cache(maxsize=4)
def _syllabus(source: Pack, version: int) -> Syllabus:
    return Syllabus(source)
