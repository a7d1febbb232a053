"""One language's phrases, indexed by their words, and the filling of slots from what was said."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from math import log

from dragoman.errors import InputError
from dragoman.facts import FactsReader
from dragoman.packs import Pack
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.book import ANYONE, Phrasebook
from dragoman.translate.phrasebook.entry import Address
from dragoman.translate.phrasebook.gist import STRANDED, Gist, read_gist
from dragoman.translate.phrasebook.lexicon import Lexicon
from dragoman.translate.phrasebook.realisation import Realiser
from dragoman.translate.phrasebook.slots import TYPED, checked
from dragoman.translate.phrasebook.utterance import Utterance, tidy

MAX_FILLINGS = 4
_GENDERS = (ANYONE, Address("female", "female"), Address("male", "male"))


@dataclass(frozen=True)
class Sentence:
    """A text, read."""

    text: str
    whole: Utterance
    core: Utterance
    gist: Gist


@dataclass(frozen=True, eq=False)
class Listed:
    """One listed wording of an entry, with its slots filled."""

    id: str
    values: Mapping[str, str]
    sentence: Sentence


@dataclass(frozen=True)
class _Frame:
    """A wording with slots, and the concepts that it has whatever fills them."""

    id: str
    text: str
    slots: Mapping[str, bool]
    fixed: tuple[str, ...]


@dataclass(frozen=True)
class _Label:
    value: str
    text: str
    names: frozenset[str]


class Index:
    def __init__(self, book: Phrasebook, pack: Pack, reader: FactsReader) -> None:
        self.book, self.language, self.reader, self.lexicon = book, pack.tag, reader, Lexicon(pack)
        self.by_spelling = bool(pack.source) and not pack.data("matching")
        """A taught language, of which only the spelling is known."""
        self.wordings: dict[str, list[Listed]] = defaultdict(list)
        """For each entry without slots, its wordings; the one that is spoken comes first."""
        self._by_key: dict[tuple[str, ...], list[Listed]] = defaultdict(list)
        self._by_concept: dict[str, list[Listed]] = defaultdict(list)
        self._frames: list[_Frame] = []
        for entry in book.entries(pack.tag):
            slots = book.slot_names(entry.id)
            for text in entry.wordings[pack.tag].texts:
                if slots:
                    self._add_frame(entry.id, text, slots)
                else:
                    self._add(entry.id, text)

    def read(self, text: str) -> Sentence:
        whole, core = tidy(text, self.lexicon, self.reader.numbers)
        return Sentence(text, whole, core, read_gist(core, self.lexicon))

    def exact(self, said: Sentence, filled: list[Listed]) -> list[Listed]:
        """The wordings with just these words; those that share even the asides come first."""
        found = [*self._by_key.get(said.core.key, ()), *filled]
        found = [listed for listed in found if listed.sentence.core.key == said.core.key and said.core.tokens]
        return sorted(found, key=lambda listed: listed.sentence.whole.key != said.whole.key)

    def sharing(self, said: Sentence, limit: int) -> list[Listed]:
        """The wordings that share the most, and the rarest, concepts with a sentence."""
        scores: dict[Listed, float] = defaultdict(float)
        names = set(said.gist.names)
        for name in names:
            holders = self._by_concept.get(name, ())
            rarity = log(2 + len(self.wordings) / (1 + len(holders)))
            for listed in holders:
                scores[listed] += rarity
        size = len(said.gist.concepts)
        return sorted(scores, key=lambda w: -scores[w] / (size + len(w.sentence.gist.concepts)))[:limit]

    def filled(self, said: Sentence, missing: int = 0) -> list[Listed]:
        """Wordings whose slots this sentence can fill, and of whose own concepts it lacks at most `missing`."""
        names = set(said.gist.names)
        found = []
        for frame in self._frames:
            lacking = sum(name not in names for name in frame.fixed)
            if lacking <= min(missing, len(frame.fixed) // 2):
                for values, labels in islice(self._fillings(frame, said.gist), MAX_FILLINGS):
                    text = Realiser(self.book.choices, self.language, values, ANYONE, labels=labels)
                    found.append(Listed(frame.id, values, self.read(text.say(frame.text))))
        return found

    def _add(self, id: str, text: str) -> None:
        genders = _GENDERS if "{" in text else _GENDERS[:1]
        for said in dict.fromkeys(Realiser({}, self.language, {}, gender).say(text) for gender in genders):
            listed = Listed(id, {}, self.read(said))
            self.wordings[id].append(listed)
            self._by_key[listed.sentence.core.key].append(listed)
            for name in set(listed.sentence.gist.names):
                self._by_concept[name].append(listed)

    def _add_frame(self, id: str, text: str, slots: Mapping[str, bool]) -> None:
        """Free text is never filled from speech, where it could swallow a whole clause; nor is a time."""
        if all(spare or name not in TYPED or _is_number(name) for name, spare in slots.items()):
            fixed = " ".join(part for part in template.parse(text) if isinstance(part, str))
            names = tuple(c.name for c in self.read(fixed).gist.concepts if c.kind != STRANDED)
            self._frames.append(_Frame(id, text, slots, names))

    def _fillings(self, frame: _Frame, gist: Gist) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
        """Guesses at the values and the labels that were used. The caller compares the sentences they make."""
        names, choices = set(gist.names), []
        for slot in (name for name in frame.slots if name not in TYPED):
            heard = [label for label in self._labels.get(slot, ()) if label.names <= names]
            fullest = [label for label in heard if not any(label.names < other.names for other in heard)]
            if not fullest and not frame.slots[slot]:
                return
            fullest.sort(key=lambda label: not any(c.words in label.text for c in gist.concepts))
            choices.append([(slot, label) for label in fullest] + [None] * frame.slots[slot])
        if (numbers := self._numbers(frame, gist)) is not None:
            for chosen in product(*choices):
                labels = dict(filter(None, chosen))
                values = {slot: label.value for slot, label in labels.items()}
                yield numbers | values, {slot: label.text for slot, label in labels.items()}

    def _numbers(self, frame: _Frame, gist: Gist) -> dict[str, str] | None:
        """A number goes to the slot that the next word names ("3 days"), else to the next slot still empty."""
        heard = [
            (n, after) for n, after in zip(gist.names, [*gist.names[1:], ""], strict=False) if n[0] == "#"
        ]
        for own in (name for name in frame.fixed if name[0] == "#"):
            if twins := [item for item in heard if item[0] == own]:
                heard.remove(twins[-1])
        units = {concept.name for concept in gist.concepts if concept.kind == "unit"}
        slots, values = [name for name in frame.slots if _is_number(name)], {}
        for slot in slots:
            if named := next((item for item in heard if item[1] == self._units[slot]), None):
                heard.remove(named)
                values[slot] = named[0]
            elif not frame.slots[slot] and self._units[slot] in units:  # "every hour"
                values[slot] = "#1"
        empty = [slot for slot in slots if slot not in values and not frame.slots[slot]]
        if len(heard) < len(empty):
            return None
        values |= {slot: number for slot, (number, _) in zip(empty, heard, strict=False)}
        try:
            return {slot: checked(TYPED[slot], number[1:]) for slot, number in values.items()}
        except InputError:
            return None

    @cached_property
    def _units(self) -> dict[str, str | None]:
        """For each slot, the concept that its name begins with."""
        rows = {name: self.book.rows.get(f"{{{name}}}") for name in TYPED}
        said = {name: row.wordings.get(self.language) if row else None for name, row in rows.items()}
        return {
            name: next(iter(self.read(w.text).gist.names), None) if w else None for name, w in said.items()
        }

    @cached_property
    def _labels(self) -> dict[str, list[_Label]]:
        labels: dict[str, list[_Label]] = defaultdict(list)
        for slot, rows in self.book.choices.items():
            for value, row in rows.items():
                for text in row.wordings[self.language].texts if self.language in row.wordings else ():
                    forms = template.label_forms(text)
                    spellings = {
                        frozenset(self.read(forms[f]).gist.names) for f in ("", "other") if f in forms
                    }
                    labels[slot] += (_Label(value, text, names) for names in spellings if names)
        return labels


def _is_number(slot: str) -> bool:
    return slot in TYPED and TYPED[slot].kind in ("amount", "count")
