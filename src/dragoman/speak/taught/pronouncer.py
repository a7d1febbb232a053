"""From a word to its sounds: as a volunteer gave them, else by the learned rules, else as it is spelled."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from dragoman.packs import Pack
from dragoman.speak.taught.alignment import unlikeness
from dragoman.speak.taught.files import reading
from dragoman.speak.taught.phonetics import Sounds
from dragoman.speak.taught.rules import Network, Rules, Symbols
from dragoman.speak.taught.spelling import Letter, fold, spell

DESCRIPTION, WEIGHTS = "pronouncer.json", "rules.npz"


@dataclass(frozen=True)
class Pronouncer:
    given: Mapping[str, Sounds] = field(default_factory=dict)
    related: str = ""
    """eSpeak NG's name for the language whose sounds are the starting point; empty to start from the spelling."""
    rules: Rules | None = None
    heard: Mapping[str, Sequence[Sounds] | None] = field(default_factory=dict)
    """For each letter, the hints with which the rules know it; None once they know it well enough for any."""
    scripts: Sequence[str] = ()
    """Those that the language has been seen written in."""

    @classmethod
    def of(cls, pack: Pack) -> Self:
        folder = pack.learned("pronunciation")
        return cls.load(folder) if folder else cls()

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder):
            data = json.loads((folder / DESCRIPTION).read_bytes())
            given = {word: tuple(sounds.split()) for word, sounds in data["given"].items()}
            heard = {letter: hints and list(map(tuple, hints)) for letter, hints in data["heard"].items()}
            rules = _load_rules(folder, **data["symbols"]) if data["symbols"] else None
            return cls(given, str(data["related"]), rules, heard, list(data["scripts"]))

    def save(self, folder: Path) -> None:
        symbols = None
        if self.rules:
            symbols = {each.name: getattr(self.rules.symbols, each.name) for each in fields(Symbols)}
            networks = list(map(vars, self.rules.networks))
            stacked: dict[str, Any] = {
                name: np.stack([each[name] for each in networks]) for name in networks[0]
            }
            np.savez(folder / WEIGHTS, **stacked)
        given = {word: " ".join(sounds) for word, sounds in self.given.items()}
        data = {"related": self.related, "scripts": self.scripts, "heard": self.heard, "symbols": symbols}
        (folder / DESCRIPTION).write_text(json.dumps(data | {"given": given}, ensure_ascii=False), "utf-8")

    def knows(self, word: str) -> bool:
        return fold(word) in self._folded

    def pronounce(self, word: str) -> Sounds:
        return self.pronounce_all([word])[0]

    def pronounce_all(self, words: Iterable[str]) -> list[Sounds]:
        words = list(words)
        unknown = list(dict.fromkeys(word for word in words if not self.knows(word)))
        guesses = {word: sounds for word, (sounds, _) in zip(unknown, self.guess(unknown), strict=True)}
        return [self.given.get(word) or self._folded.get(fold(word)) or guesses[word] for word in words]

    def guess(self, words: Sequence[str]) -> list[tuple[Sounds, float]]:
        """The sounds by rule, each with the rules' own probability: 0 where the spelling had to stand in."""
        spelled = [spell(word, self.related) for word in words]
        ruled = iter(
            self.rules.apply([list(map(self._stand_in, w)) for w in spelled if w]) if self.rules else ()
        )
        guesses = []
        for word in spelled:
            hints = [letter.hint for letter in word]
            labels, probability = next(ruled) if word and self.rules else (hints, 0.0)
            known = list(map(self._has_heard, word))
            blended = (
                label if sure else hint for label, hint, sure in zip(labels, hints, known, strict=True)
            )
            guesses.append((sum(blended, ()) or sum(hints, ()), probability * all(known)))
        return guesses

    def _stand_in(self, letter: Letter) -> Letter:
        """For a letter that the rules never saw, the most similar one, so that its neighbours are read rightly."""
        if letter.written in self.heard:
            return letter
        return min(self._alphabet, key=lambda known: unlikeness(known.hint, letter.hint), default=letter)

    @cached_property
    def _alphabet(self) -> list[Letter]:
        return [letter for written in self.heard for letter in spell(written)]

    def _has_heard(self, letter: Letter) -> bool:
        hints = self.heard.get(letter.written, ())
        return hints is None or letter.hint in hints

    @cached_property
    def _folded(self) -> dict[str, Sounds]:
        return {fold(word): sounds for word, sounds in self.given.items()}


def _load_rules(
    folder: Path,
    letters: dict[str, list[int]],
    vowels: list[str],
    hints: list[list[str]],
    labels: list[list[str]],
    examples: list[list[int]],
) -> Rules:
    symbols = Symbols(letters, vowels, list(map(tuple, hints)), list(map(tuple, labels)), examples)
    with np.load(folder / WEIGHTS) as arrays:
        networks = [Network(*each) for each in zip(*(arrays[f.name] for f in fields(Network)), strict=True)]
    rules = Rules(symbols, networks)
    if any(len(network.embedding) != symbols.first_label + len(labels) for network in networks):
        raise ValueError("its weights are of other rules")
    rules.apply([spell("aa")])  # shapes that do not fit must show now
    return rules
