"""The phrasebook: its entries, and how each is said in a language."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

from rapidfuzz import fuzz, process

from dragoman.errors import InputError
from dragoman.facts.words import fold
from dragoman.packs import Shelf
from dragoman.storage import home
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.entry import LABEL_ID, Address, Choice, Entry, Phrase, Slot
from dragoman.translate.phrasebook.realisation import Realiser, validate
from dragoman.translate.phrasebook.sheet import Line, read_sheet
from dragoman.translate.phrasebook.slots import TYPED, checked

ENTRIES = Path(__file__).with_name("entries.tsv")
PACK_FILE = "phrases.tsv"
ANYONE = Address()
_LEAST_LIKENESS = 80  # of a word that is searched for and a word of the phrase, in percent


def site_table() -> Path:
    return home() / "site" / PACK_FILE


class Phrasebook:
    """Entries by id. A language is named by its pack's tag."""

    def __init__(self, rows: Iterable[Entry], shelf: Shelf) -> None:
        self.shelf = shelf
        self.rows = {row.id: row for row in rows}
        """The entries, and with them the rows that label slots, their values and topics."""
        self.choices: dict[str, dict[str, Entry]] = {}
        self._entries: dict[str, Entry] = {}
        for row in self.rows.values():
            if not row.wordings:
                continue
            if not (label := LABEL_ID.fullmatch(row.id)):
                self._entries[row.id] = row
            elif label[2]:
                self.choices.setdefault(label[1], {})[label[2]] = row

    @classmethod
    def load(cls, shelf: Shelf | None = None, *, site: bool = True) -> Self:
        """The starter book, then each pack's phrases, then the site's own."""
        shelf = shelf or Shelf()
        rows = {line.id: line.over(None) for line in read_sheet(ENTRIES, shelf, min_languages=0)}
        lines: list[Line] = []
        for pack in shelf:
            for line in read_sheet(path, shelf) if (path := pack.folder / PACK_FILE).is_file() else ():
                lines.append(line)
                if known := rows.get(line.id):  # a pack speaks for its own language alone
                    rows[line.id] = replace(line, neutral={}).over(known, {pack.tag} & set(line.languages))
                else:
                    rows[line.id] = line.over(None)
        book = cls(rows.values(), shelf)
        book.check(lines)
        return (
            book.overlaid(read_sheet(site_table(), shelf, skip_unknown=True))
            if site and site_table().is_file()
            else book
        )

    @classmethod
    def from_table(cls, path: Path | str, shelf: Shelf | None = None) -> Self:
        """A book of one table alone."""
        shelf = shelf or Shelf()
        return cls((), shelf).overlaid(read_sheet(Path(path), shelf))

    def overlaid(self, lines: list[Line]) -> Self:
        """A new book with these rows laid over this one's."""
        changed = {line.id: line.over(self.rows.get(line.id)) for line in lines}
        book = type(self)((self.rows | changed).values(), self.shelf)
        book.check(lines)
        return book

    def check(self, lines: Iterable[Line]) -> None:
        """Raise an error that names the first row whose entry could not be said."""
        for line in {line.id: line for line in lines}.values():
            try:
                validate(self.rows[line.id], self.choices)
            except InputError as error:
                raise line.row.error(str(error)) from error

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, id: object) -> bool:
        return id in self._entries

    def __getitem__(self, id: str) -> Entry:
        if id not in self._entries:
            raise InputError(f"no phrase has the id {id!r}; see `dragoman phrases list`")
        return self._entries[id]

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(tag for row in self.rows.values() for tag in row.wordings))

    def entries(self, *languages: str, topic: str | None = None, speaker: str | None = None) -> list[Entry]:
        """The entries that all these languages have, in writing or recorded."""
        return [
            entry
            for entry in self
            if topic in (None, entry.topic)
            and entry.said_by(speaker)
            and all(tag in entry.wordings for tag in languages)
        ]

    def topics(self, language: str) -> list[Choice]:
        used = dict.fromkeys(entry.topic for entry in self)
        ordered = dict.fromkeys((*self.choices.get("topic", ()), *used))
        return [self._choice(f"{{topic}}={topic}", topic, language) for topic in ordered if topic in used]

    def slots(self, id: str, language: str) -> list[Slot]:
        """An entry's fields, labelled in `language` (else in English), for a form."""
        found = []
        for name, optional in self.slot_names(id).items():
            choices = (self._choice(row.id, v, language) for v, row in self.choices.get(name, {}).items())
            slot = TYPED.get(name) or Slot(name, "choice", choices=tuple(choices))
            label = self._choice(f"{{{name}}}", name, language).label
            found.append(replace(slot, label=label, optional=optional))
        return found

    def slot_names(self, id: str) -> dict[str, bool]:
        """An entry's slots, each with whether it may be left out."""
        text = next((said.text for said in self[id].wordings.values() if said.text), "")
        return template.slots(template.parse(text))

    def render(
        self, id: str, language: str, values: Mapping[str, object] | None = None, address: Address = ANYONE
    ) -> Phrase:
        """Say an entry. A value that is None or "" counts as not given."""
        entry = self[id]
        if not (said := entry.wordings.get(language)):
            raise InputError(f"the phrase {id!r} is not in the book in {language!r}")
        given = {name: v for name, v in (values or {}).items() if v is not None and str(v).strip()}
        slots = {slot.name: slot for slot in self.slots(id, language)}
        if extra := given.keys() - slots.keys():
            raise InputError(f"the phrase {id!r} cannot say {', '.join(sorted(extra))}")
        if missing := [name for name, slot in slots.items() if not slot.optional and name not in given]:
            raise InputError(f"the phrase {id!r} needs {', '.join(missing)}")
        filled = {name: checked(slot, given[name]) for name, slot in slots.items() if name in given}
        realiser = Realiser(self.choices, language, filled, address)
        text = realiser.say(said.familiar if address.familiar and said.familiar else said.text)
        reviewed = all(label.reviewer for label in realiser.labels_used)
        return Phrase(id, language, text, filled, said.reviewer * reviewed, said.recording, entry.manner)

    def can_render(self, id: str, language: str, values: Mapping[str, object] | None = None) -> bool:
        """Whether the language has the sentence, and a label for each value."""
        try:
            self.render(id, language, values)
        except InputError:
            return False
        return True

    def outline(self, id: str, language: str) -> str:
        """The sentence for a list, with each slot's name in square brackets; "" if it is not written."""
        said = self[id].wordings.get(language)
        if not said or "{" not in said.text:
            return said.text if said else ""
        blanks = {slot.name: f"[{slot.label.lower()}]" for slot in self.slots(id, language)}
        return Realiser(self.choices, language, {}, ANYONE, blanks).say(said.text)

    def search(self, query: str, language: str, limit: int = 20) -> list[Entry]:
        """The entries with a word that begins like, or is nearly, each word of the query. Best first."""
        wanted = _words(query[:200])
        texts = {entry.id: _words(self._searched(entry, language)) for entry in self.entries(language)}
        vocabulary = list({word for words in texts.values() for word in words})
        likeness = []
        for word in wanted:
            near = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=9)
            begun = {other: 100 if other == word else 95 for other in vocabulary if other.startswith(word)}
            likeness.append({other: score - 10 for other, score, _ in near} | begun)
        ranked = []
        for id, words in texts.items():
            scores = [max((like.get(word, 0) for word in words), default=0) for like in likeness]
            if scores and all(scores):
                shown = _words(self.outline(id, language))
                in_sentence = sum(any(word in like for word in shown) for like in likeness)
                ranked.append((-in_sentence, -sum(scores), len(shown), id))
        return [self[id] for *_, id in sorted(ranked)[:limit]]

    def suggest(self, previous: str, speaker: str | None = None, limit: int = 6) -> list[Entry]:
        """What is likely to be said after an entry: its answers, its follow-ups, then the rest of its topic.

        With `speaker` ("clinician" or "patient"), only what that person says.
        """
        last = self[previous]
        answers = [entry for entry in self if last.expects and entry.gives == last.expects]
        answers += [entry for entry in self if last.expects and entry.gives == "any"]
        follow_ups = [self[id] for id in last.next if id in self]
        topic = self.entries(topic=last.topic)
        later = [entry for entry in topic[topic.index(last) + 1 :] if entry.speaker == last.speaker]
        likely = (*follow_ups, *later) if speaker == last.speaker else (*answers, *follow_ups, *later)
        return list({e.id: e for e in likely if e.said_by(speaker) and e is not last}.values())[:limit]

    def _choice(self, id: str, value: str, language: str) -> Choice:
        row = self.rows.get(id, Entry(id))
        texts = (row.wordings[tag].text for tag in (language, "en") if tag in row.wordings)
        return Choice(value, template.label_forms(next(filter(None, texts), value))[""], row.picture)

    def _searched(self, entry: Entry, language: str) -> str:
        said = entry.wordings[language]
        labels = (c.label for s in self.slots(entry.id, language) for c in s.choices if "{" in said.text)
        others = (text for text in said.others if "{" not in text)
        return " ".join((self.outline(entry.id, language) or entry.id, *others, *labels))


def _words(text: str) -> list[str]:
    return "".join(c if c.isalnum() else " " for c in fold(text)).split()
