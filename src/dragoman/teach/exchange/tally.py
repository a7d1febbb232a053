"""What an import added, and what it left out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from dragoman.errors import InputError
from dragoman.tables import Row

MAX_PROBLEMS, MAX_NOTES = 1000, 20
_NOUNS = {
    "pairs": "sentence pair",
    "words": "word",
    "pronunciations": "pronunciation",
    "recordings": "recording",
    "texts": "untranslated sentence",
    "requests": "saved turn",
}


@dataclass(frozen=True)
class Imported:
    added: Mapping[str, int]
    """How many were new, of the `pairs`, `words`, `pronunciations`, `recordings`, `texts` or `requests` there were."""
    known: int = 0
    """Rows that the pack had already."""
    problems: tuple[str, ...] = ()
    """A line for each row that was left out. Past `MAX_PROBLEMS`, one more line counts the rest."""
    unmatched: int = 0
    """Sentences that were left out of an alignment, since no translation was surely theirs."""
    notes: tuple[str, ...] = ()
    """What was mended on the way in. `summary` has these too."""

    def summary(self) -> str:
        added = [
            f"{count:,} {_NOUNS[kind]}{'s' * (count != 1)}" for kind, count in self.added.items() if count
        ]
        parts = [f"added {', '.join(added) or 'nothing'}"]
        if self.known:
            parts.append(f"{self.known:,} there already")
        if self.unmatched:
            parts.append(f"{self.unmatched:,} left out with no sure translation")
        return "; ".join([*parts, *self.notes])


@dataclass
class Tally:
    """An import under way."""

    added: Counter[str] = field(default_factory=Counter)
    known: int = 0
    problems: list[str] = field(default_factory=list)
    unnamed: int = 0
    unmatched: int = 0
    notes: list[str] = field(default_factory=list)

    def count(self, kind: str, new: int, offered: int) -> None:
        self.added[kind] += new
        self.known += offered - new

    def refuse(self, problem: InputError | str) -> None:
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(str(problem))
        else:
            self.unnamed += 1

    @contextmanager
    def trying(self, row: Row) -> Iterator[None]:
        """Bad input inside the block costs only this row."""
        try:
            yield
        except InputError as error:
            self.refuse(row.error(str(error)))

    def result(self) -> Imported:
        rest = [f"{self.unnamed:,} more rows were left out"] if self.unnamed else []
        return Imported(
            dict(self.added),
            self.known,
            (*self.problems, *rest),
            self.unmatched,
            tuple(self.notes[:MAX_NOTES]),
        )
