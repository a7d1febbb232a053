"""Generic drug names, which differ between languages by little more than spelling."""

import re
from collections.abc import Iterable, Iterator, Sequence

from dragoman.facts.fact import Fact
from dragoman.facts.grammar import phrases
from dragoman.facts.words import Word, fold
from dragoman.packs import Pack

UNLISTED = "unlisted:"
"""Opens the value of a drug that is known only by its ending."""
_MIN_LETTERS = 5
_MIN_POSSIBLE_LETTERS = 8
_MIN_ROOT_LETTERS = 3


class DrugNames:
    """Finds the names of drugs.toml in any language's spelling, and unlisted ones by their endings."""

    def __init__(self, pack: Pack) -> None:
        data = pack.wordings("drugs")
        self._spelling = [(str(old), str(new)) for old, new in data["spelling"]]
        self._names = {self._skeleton(fold(name)): name for name in str(data["generic"]).split()}
        self._brands = {brand: name for name, brands in data["brands"].items() for brand in brands.split()}
        self._weak_endings = tuple(str(data["weak_endings"]).split())
        self._endings = tuple(self._skeleton(f"x{ending}")[1:] for ending in str(data["endings"]).split())
        self._ordinary = frozenset(map(fold, phrases(data.get("ordinary", ""))))

    def find(self, words: Sequence[Word]) -> Iterator[Fact]:
        for key, span in words:
            if key in self._brands:
                yield Fact("drug", self._brands[key], span)
            if len(key) < _MIN_LETTERS or key in self._ordinary or key in self._brands:
                continue
            skeleton = self._skeleton(key)
            if name := self._names.get(skeleton) or self._names.get(self._skeleton(key.removesuffix("s"))):
                yield Fact("drug", name, span)
            elif skeleton[_MIN_ROOT_LETTERS:].endswith(self._endings):
                yield Fact("drug", UNLISTED + skeleton, span)

    def possible(self, words: Iterable[Word]) -> Iterator[Fact]:
        """Long words that end as many drugs do, but as other words do too."""
        for key, span in words:
            if len(key) >= _MIN_POSSIBLE_LETTERS and key.endswith(self._weak_endings):
                yield Fact("drug", UNLISTED + self._skeleton(key), span, certain=False)

    def _skeleton(self, word: str) -> str:
        """What "amoxicillin", "amoxicilina" and "amoxicilline" have in common."""
        word = f"^{word}$"
        for old, new in self._spelling:
            word = word.replace(old, new)
        return re.sub(r"(.)\1", r"\1", word.strip("^$"))
