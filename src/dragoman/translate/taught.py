"""A taught language's translators, and which of them its last build chose for each direction."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rapidfuzz import fuzz

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.packs.pack import LEARNED
from dragoman.translate.translator import Translator

if TYPE_CHECKING:
    from dragoman.translate.rules import RuleTranslator

CHOICES = f"{LEARNED}/choices.json"
POOLED = 5
Use = Literal["rules", "neural", "both"]
NAMES = {"rules": "taught rules", "neural": "taught neural model", "both": "taught rules and neural model"}


@dataclass(frozen=True)
class Chosen:
    use: Use
    weak: bool
    """Its free translations are all held."""
    chrf: float | None
    """On `sentences` held-out ones."""
    sentences: int


def direction(source: str, target: str) -> str:
    return f"{source}>{target}"


def choices(pack: Pack) -> dict[str, Chosen]:
    """By `direction`. Empty until a translator has been built."""
    if not (path := pack.folder / CHOICES).is_file():
        return {}
    try:
        found = {way: Chosen(**fields) for way, fields in json.loads(path.read_bytes()).items()}
        return {way: chosen for way, chosen in found.items() if NAMES[chosen.use]}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged; build or install the pack again") from error


def consensus(first: Sequence[str], second: Sequence[str]) -> list[str]:
    """Two ranked lists as one, led by what is most like the rest: minimum Bayes risk, with ranks for odds."""
    votes = [(text, 1 / rank) for ranked in (first, second) for rank, text in enumerate(ranked, 1)]

    def support(text: str) -> float:
        return sum(
            weight * fuzz.token_sort_ratio(text, other, processor=str.lower) for other, weight in votes
        )

    return sorted(dict.fromkeys([*first, *second]), key=support, reverse=True)


@dataclass(frozen=True)
class Taught:
    """One direction. Each engine is asked for when it is needed, so that it can be unloaded meanwhile."""

    use: Use
    rules: Callable[[], "RuleTranslator | None"]
    neural: Callable[[], Translator | None]

    @property
    def name(self) -> str:
        return NAMES[self.use]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        rules = self.rules()
        # A speaker's correction goes into the rules at once, and must win over a model that has not learned it.
        if rules and (self.use == "rules" or rules.is_corrected(sentence)):
            return rules.translate(sentence, count)
        neural = self.neural()
        if rules and neural and self.use == "both":
            return consensus(neural.translate(sentence, POOLED), rules.translate(sentence, POOLED))[:count]
        return neural.translate(sentence, count) if neural else []

    def unknown(self, sentence: str) -> list[str]:
        """The words that nobody has taught."""
        return rules.unknown(sentence) if (rules := self.rules()) else []
