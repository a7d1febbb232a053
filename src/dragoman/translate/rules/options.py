"""The translations on offer for each word and phrase of a sentence, before any rule joins them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.translate.rules.arcs import FEATURE, Arc, Kind, vector
from dragoman.translate.rules.consensus import borne_out
from dragoman.translate.rules.grammar import CORRECTED, Grammar
from dragoman.translate.rules.statements import MAX_SYMBOLS
from dragoman.translate.rules.tables import (
    MAX_PHRASE,
    NUMBER_ID,
    PHRASE_FEATURES,
    UNKNOWN,
    Language,
    PhraseTable,
)
from dragoman.translate.rules.words import NUMBER, fold, is_word, tokenise

RELATIVES, RARE = 5, 3


@dataclass(frozen=True)
class Options:
    source: Language
    target: Language
    table: PhraseTable
    grammar: Grammar
    word_list: Mapping[str, str]

    def find(self, tokens: Sequence[str]) -> list[Arc]:
        """At least one arc for each single token."""
        words = [fold(token) for token in tokens]
        spans = [(a, b) for a in range(len(words)) for b in range(a + 1, min(a + MAX_PHRASE, len(words)) + 1)]
        arcs = self._obeying(words, self._taught(tokens, words, spans))
        covered = {arc.start for arc in arcs if arc.end - arc.start == 1}
        evidence = [arc for arc in arcs if arc.end - arc.start == 1]
        for place, (token, word) in enumerate(zip(tokens, words, strict=True)):
            plain = word != NUMBER and is_word(word)
            name = token != token.lower() and (place > 0 or token.isupper())
            if place not in covered:
                guesses = (
                    self._obeying(words, self._guesses(word, place), add=False) if plain and not name else []
                )
                copy = Arc(place, place + 1, (token,), vector({"copied": plain}), "copied", unknown=plain)
                arcs += [copy, *guesses]
                evidence += guesses
            elif plain and self.source.counts[self.source.ids.get(word, UNKNOWN)] <= RARE:
                evidence += self._guesses(word, place)
        _measure(arcs, evidence, len(words))
        return arcs

    def expected_letters(self, tokens: Sequence[str]) -> float:
        """Of the translation, by the lengths of the speakers' own."""
        given, total = self.source.letters_given, 0.0
        for token in tokens:
            id = self.source.ids.get(fold(token), len(given))
            if id == NUMBER_ID:
                total += len(token)
            else:
                total += given.item(id) if id < len(given) else given.item(UNKNOWN) * len(token)
        return max(1.0, total)

    def knows(self, word: str) -> bool:
        """True only if `find` will neither copy it as unknown nor guess at it."""
        return (
            word == NUMBER
            or not is_word(word)
            or bool(self._obeying([word], self._taught([word], [word], [(0, 1)])))
        )

    def of_word(self, word: str) -> list[Arc]:
        """For a word that is not itself in the sentence, such as the stem of one that is."""
        arcs = [arc for arc in self._obeying([word], self._taught([word], [word], [(0, 1)])) if arc.words]
        _measure(arcs, arcs, 1)
        return arcs

    def _taught(self, tokens: Sequence[str], words: Sequence[str], spans: list[tuple[int, int]]) -> list[Arc]:
        ids = [self.source.ids.get(word, UNKNOWN) for word in words]
        arcs: list[Arc] = []
        for (start, end), rows in zip(spans, self.table.rows([ids[a:b] for a, b in spans]), strict=True):
            found = list(self._arcs(rows, start, end))
            if found and NUMBER in words[start:end]:
                number = tokens[words.index(NUMBER, start)]
                for arc in found:
                    arc.words = tuple(number if word == NUMBER else word for word in arc.words)
            elif not found and (listed := self.word_list.get(" ".join(words[start:end]))):
                found = [Arc(start, end, tuple(tokenise(listed)), vector({}), "word")]
            arcs += found
        return arcs

    def _arcs(self, rows: range, start: int, end: int) -> Iterator[Arc]:
        if rows:
            features = np.zeros((len(rows), len(FEATURE)))
            features[:, : len(PHRASE_FEATURES)] = self.table.features[rows.start : rows.stop]
            for row, values in zip(rows, features, strict=True):
                words = tuple([self.target.words[id] for id in self.table.target(row)])
                yield Arc(start, end, words, values, "word" if end - start == 1 else "phrase")

    def _guesses(self, word: str, place: int) -> list[Arc]:
        """The translations of known words with the same stem."""
        relatives = self.source.relatives(word)[:RELATIVES]
        total = sum(likeness**4 for likeness, _ in relatives)
        guesses = []
        for (likeness, id), rows in zip(
            relatives, self.table.rows([[id] for _, id in relatives]), strict=True
        ):
            for arc in self._arcs(rows[:3], place, place + 1):
                arc.features[FEATURE["guessed"]], arc.features[FEATURE["unlikeness"]] = 1, 1 - likeness
                arc.features[FEATURE["forward"]] += math.log(likeness**4 / total)
                arc.unknown, arc.reason = True, f"{word} taken as a form of {self.source.words[id]}"
                guesses += [arc] * bool(arc.words)
        return guesses

    def _obeying(self, words: Sequence[str], arcs: list[Arc], *, add: bool = True) -> list[Arc]:
        """Without what people have forbidden, and with what they have laid down."""
        for start, word in enumerate(words):
            for entry in self.grammar.banned.get(word, ()):
                end = start + len(entry.source)
                if tuple(words[start:end]) == entry.source:
                    arcs = [arc for arc in arcs if not _says(arc, start, end, entry.target)]
        for start in range(len(words) if add and self.grammar.entries else 0):
            for end in range(start + 1, min(start + MAX_SYMBOLS, len(words)) + 1):
                for entry, origin in self.grammar.entries.get(tuple(words[start:end]), ()):
                    # A longer entry is the more particular one, so it outweighs those inside it.
                    force = entry.trust * (end - start) ** 1.5
                    for arc in arcs:
                        if arc.end - arc.start > end - start and _says(arc, start, end, entry.target):
                            arc.features[FEATURE["decreed"]] += force
                    features = vector({"decreed": force})
                    kind: Kind = "correction" if origin == CORRECTED else "word"
                    arcs.append(Arc(start, end, entry.target, features, kind, reason=entry))
        return arcs


def _says(arc: Arc, start: int, end: int, target: Sequence[str]) -> bool:
    if not arc.start <= start < end <= arc.end:
        return False
    return f" {' '.join(map(fold, target))} " in f" {' '.join(map(fold, arc.words))} "


def _measure(arcs: Sequence[Arc], evidence: Sequence[Arc], length: int) -> None:
    """Fill in the features that follow from an arc's text."""
    for arc, letters in zip(arcs, borne_out(arcs, evidence, length), strict=True):
        features = arc.features
        features[FEATURE["arcs"]], features[FEATURE["consensus"]] = 1, letters
        features[FEATURE["words"]], features[FEATURE["dropped"]] = len(arc.words), not arc.words
        features[FEATURE["letters"]] = sum(map(len, arc.words))
