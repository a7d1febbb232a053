"""From free speech to the book's entries."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import RLock
from typing import Literal

import numpy as np

from dragoman.facts import Fact, FactsReader
from dragoman.models.encoder import SentenceEncoder, Vectors
from dragoman.sentences import split_sentences
from dragoman.translate.phrasebook import closeness
from dragoman.translate.phrasebook.book import Phrasebook
from dragoman.translate.phrasebook.index import Index, Listed, Sentence
from dragoman.translate.phrasebook.sameness import same_gist
from dragoman.translate.phrasebook.spelling import spelled_alike
from dragoman.translate.phrasebook.vectors import book_vectors

MAX_CHARACTERS = 2_000
"""A longer sentence is no phrase."""
MAX_CANDIDATES = 3
_BY_WORDS, _BY_VECTOR = 20, 6  # how many wordings each kind of retrieval brings
_RIVAL_WITHIN = 0.2  # a runner-up further behind is not worth the encoder's time
_ANSWER_FACTS = {
    "number": ("quantity", "duration", "frequency"),
    "score": ("quantity",),
    "duration": ("duration", "date", "time", "day", "daypart", "month"),
    "frequency": ("frequency",),
    "place": ("body", "side"),
}


@dataclass(frozen=True)
class Candidate:
    id: str
    text: str
    """The sentence that the entry stands for, in the speaker's language."""
    values: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Match:
    """With `same`, the first candidate may be spoken. With `offer`, the speaker chooses. `none` has none."""

    heard: str
    outcome: Literal["same", "offer", "none"]
    candidates: tuple[Candidate, ...] = ()
    chance: float = 1.0
    """For an offer, how likely it is that the first candidate is what was meant."""


class Matcher:
    """Indexes a language when it is first needed. It keeps nothing of what it is asked.

    `encoder` is called when a sentence first needs an offer. `reader` lets a caller share its facts readers.
    """

    def __init__(
        self,
        book: Phrasebook,
        encoder: Callable[[], SentenceEncoder] = SentenceEncoder.load,
        reader: Callable[[str], FactsReader] | None = None,
    ) -> None:
        self.book = book
        self._load_encoder = encoder
        self._reader = reader or (lambda tag: FactsReader(book.shelf.find(tag)))
        self._encoder: SentenceEncoder | None = None
        self._indexes: dict[str, Index] = {}
        self._vectors: dict[str, tuple[dict[str, int], list[str], Vectors]] = {}
        self._lock = RLock()

    def prepare(self, language: str) -> None:
        """Do now what the first match would have to wait for."""
        if not (index := self._index(language)).by_spelling:
            self._embedded(index)

    def match(self, text: str, language: str, target: str | None = None) -> Match:
        """Match a text as a whole. With `target`, only entries that can be said in that language count."""
        index = self._index(language)
        if len(text) > MAX_CHARACTERS or not any(map(str.isalnum, text)):
            return Match(text, "none")
        said = index.read(text)
        if exact := self._candidates(index.exact(said, index.filled(said)), index, target):
            return Match(text, "same", exact)
        if (mended := index.reader.resolve_corrections(text)) != text:
            said = index.read(mended)
        near = _near(said, index)
        if index.by_spelling:
            return self._offer(text, spelled_alike(said, near, index), index, target)
        facts = index.reader.read(said.text)
        same = [
            listed
            for listed in near
            if same_gist(said.gist, listed.sentence.gist)
            and not closeness.differs((facts, index.reader.read(listed.sentence.text)))
        ]
        if found := self._candidates(same, index, target):
            single = len(split_sentences(text, index.language)) == 1 and _one_meaning(same)
            return Match(text, "same" if single else "offer", found)
        scored = [(closeness.probability(signs), w) for w, signs in self._weigh(said, near, facts, index)]
        return self._offer(text, scored, index, target)

    def match_sentences(self, text: str, language: str, target: str | None = None) -> list[Match]:
        """One match if the whole text is a listed wording, else one for each of its sentences."""
        sentences = split_sentences(text, self._index(language).language)
        if len(sentences) > 1 and (whole := self.lookup(text, language, target)):
            return [Match(text, "same", (whole,))]
        return [self.match(sentence, language, target) for sentence in sentences]

    def lookup(self, text: str, language: str, target: str | None = None) -> Candidate | None:
        """The entry that lists just these words, hesitations aside. It needs no model."""
        if len(text) > MAX_CHARACTERS:
            return None
        index = self._index(language)
        said = index.read(text)
        return next(iter(self._candidates(index.exact(said, index.filled(said)), index, target)), None)

    def answers(self, question: str, text: str, language: str) -> bool:
        """Whether a text is the kind of answer that the entry `question` expects."""
        if not (kind := self.book[question].expects) or len(text) > MAX_CHARACTERS:
            return False
        found = self.lookup(text, language)
        if found and self.book[found.id].gives in (kind, "any"):
            return True
        facts = self._index(language).reader.read(text)
        if kind == "yes-no":
            return any(fact.value in ("answer.yes", "answer.no") for fact in facts)
        facts = tuple(fact for fact in facts if fact.kind in _ANSWER_FACTS[kind])
        if kind == "score":
            return any(fact.unit is None and fact.amount is not None and fact.amount <= 10 for fact in facts)
        return any(fact.certain for fact in facts)

    def evidence(self, text: str, language: str) -> list[tuple[str, dict[str, float]]]:
        """The ids of the closest entries, each with what an offer of it would rest on."""
        index = self._index(language)
        said = index.read(index.reader.resolve_corrections(text))
        weighed = self._weigh(said, _near(said, index), index.reader.read(said.text), index)
        return [(listed.id, signs) for listed, signs in weighed]

    def _offer(
        self, text: str, scored: list[tuple[float, Listed]], index: Index, target: str | None
    ) -> Match:
        close = [w for chance, w in sorted(scored, key=lambda s: -s[0]) if chance >= closeness.LEAST_TO_OFFER]
        found = self._candidates(close, index, target)
        return (
            Match(text, "offer", found, max(chance for chance, _ in scored)) if found else Match(text, "none")
        )

    def _weigh(
        self, said: Sentence, near: Iterable[Listed], facts: Sequence[Fact], index: Index
    ) -> list[tuple[Listed, dict[str, float]]]:
        rows, ids, vectors = self._embedded(index)
        vector = self._encode([said.text])[0]
        likeness = vectors @ vector
        nearest = (ids[row] for row in np.argsort(-likeness)[:_BY_VECTOR])
        best: dict[str, tuple[float, Listed]] = {}
        for listed in (*near, *(listed for id in nearest for listed in index.wordings[id])):
            added, lost = closeness.leftovers(said.gist, listed.sentence.gist)
            shared = 1 - (len(added) + len(lost)) / (
                1 + len(said.gist.names) + len(listed.sentence.gist.names)
            )
            rank = shared + (likeness[rows[listed.id]] if listed.id in rows else shared)
            rank -= 0.2 * (said.gist.mood != listed.sentence.gist.mood)
            if listed.id not in best or rank > best[listed.id][0]:
                best[listed.id] = rank, listed
        weighed, texts = [], []
        ranked = sorted(best.values(), key=lambda item: -item[0])[:MAX_CANDIDATES]
        for place, (rank, listed) in enumerate(ranked):
            if place and rank < ranked[0][0] - _RIVAL_WITHIN / place:
                break
            both = facts, index.reader.read(listed.sentence.text)
            if not closeness.contradicts(both):
                left = closeness.leftovers(said.gist, listed.sentence.gist)
                weighed.append((listed, closeness.evidence(said, listed.sentence, both)))
                texts.append(
                    (listed.sentence.text, *(" ".join(dict.fromkeys(c.words for c in s)) for s in left))
                )
        known = {
            w.sentence.text: vectors[rows[w.id]] for w, _ in weighed if w in index.wordings.get(w.id, ())[:1]
        }
        needed = list(dict.fromkeys(text for three in texts for text in three if text and text not in known))
        known |= zip(needed, self._encode(needed), strict=True)
        for (_, signs), (own, added_words, lost_words) in zip(weighed, texts, strict=True):
            signs["likeness"] = float(vector @ known[own]) * 4 - 3
            signs["unlike"] = min(0, signs["likeness"] + 0.6)
            if added_words and lost_words:
                signs["leftovers_alike"] = float(known[added_words] @ known[lost_words]) * 3 - 1.5
            if added_words:
                signs["added_is_implied"] = float(known[added_words] @ known[own]) * 3 - 1
            if lost_words:
                signs["lost_is_implied"] = float(known[lost_words] @ vector) * 3 - 1
        return weighed

    def _candidates(self, found: Iterable[Listed], index: Index, target: str | None) -> tuple[Candidate, ...]:
        candidates: dict[str, Candidate] = {}
        for listed in found:
            if listed.id in candidates or (
                target and not self.book.can_render(listed.id, target, listed.values)
            ):
                continue
            text = self.book.render(listed.id, index.language, listed.values).text
            candidates[listed.id] = Candidate(listed.id, text, listed.values)
        return tuple(candidates.values())[:MAX_CANDIDATES]

    def _index(self, language: str) -> Index:
        pack = self.book.shelf.find(language)
        with self._lock:
            if pack.tag not in self._indexes:
                self._indexes[pack.tag] = Index(self.book, pack, self._reader(pack.tag))
            return self._indexes[pack.tag]

    def _embedded(self, index: Index) -> tuple[dict[str, int], list[str], Vectors]:
        """Each entry's row, each row's entry, and the vectors of the entries' own sentences."""
        with self._lock:
            self._encoder = self._encoder or self._load_encoder()
            if index.language not in self._vectors:
                ids = list(index.wordings)
                texts = [index.wordings[id][0].sentence.text for id in ids]
                vectors = book_vectors(texts, index.language, self._encoder)
                self._vectors[index.language] = {id: row for row, id in enumerate(ids)}, ids, vectors
            return self._vectors[index.language]

    def _encode(self, texts: Sequence[str]) -> Vectors:
        assert self._encoder
        return self._encoder.sentences(texts)


def _near(said: Sentence, index: Index) -> list[Listed]:
    return [*index.sharing(said, _BY_WORDS), *index.filled(said, missing=1)]


def _one_meaning(same: Sequence[Listed]) -> bool:
    """Whether the wordings that fit leave no doubt about the slots' values."""
    return len({tuple(sorted(listed.values.items())) for listed in same if listed.id == same[0].id}) == 1
