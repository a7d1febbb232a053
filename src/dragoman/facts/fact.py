"""What the reader finds in a text."""

from dataclasses import dataclass, field
from fractions import Fraction

from dragoman.facts.words import Word
from dragoman.turn import Span

NUMERIC = ("quantity", "duration", "frequency", "time", "date", "ordinal")
"""The kinds of fact that hold a number."""


@dataclass(frozen=True)
class Fact:
    """Something a text says that must not change. `value` is the same in every language.

    "One or two tablets" has `amount` 1, `upper` 2 and `unit` "tablet". A frequency is `times` in each
    `amount` of `unit`: "twice a day" is 2 in 1 day, "every 8 hours" is 1 in 8 hours. The `amount` of a time
    is minutes after midnight. A value such as "back/lower" is a special case of "back".

    A fact that is not `certain` is only a possible reading: "a" as the number 1, "right" as a side.
    `others` are further readings of the same words: "at 3" is 03:00 or 15:00.
    """

    kind: str
    value: str
    span: Span
    amount: Fraction | None = None
    upper: Fraction | None = None
    unit: str | None = None
    times: Fraction | None = None
    times_upper: Fraction | None = None
    certain: bool = True
    negated: bool = False
    clause: int = 0
    others: tuple["Fact", ...] = ()
    parts: tuple["Fact", ...] = field(default=(), compare=False, repr=False)
    """What filled its pattern's slots, such as the amount and the unit."""

    @property
    def readings(self) -> tuple["Fact", ...]:
        return (self, *self.others)

    def agrees_with(self, other: "Fact") -> bool:
        """Whether some reading of each has the same value, or one is a special case of the other."""
        return any(
            a.kind == b.kind and (within(a.value, b.value) or within(b.value, a.value))
            for a in self.readings
            for b in other.readings
        )


@dataclass(frozen=True)
class Reading:
    """A text with all that was read in it. `content` are the words that carry meaning, clause by clause."""

    text: str
    words: tuple[Word, ...]
    facts: tuple[Fact, ...]
    content: tuple[tuple[Word, ...], ...]
    numerals: tuple[Fact, ...] = field(repr=False)
    letters: int = 0
    """Its length without hesitations and courtesies."""
    conjunctions: tuple[int, ...] = ()
    """Where each begins."""
    singulars: frozenset[str] = frozenset()
    """The units and body parts named in the singular without a number: "the tablet", "the eye"."""

    def of(self, *kinds: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind in kinds]

    def quote(self, span: Span) -> str:
        return self.text[span[0] : span[1]]


@dataclass(frozen=True)
class Difference:
    """A fact that was changed (both are given), lost (only `said`) or added (only `given`).

    `wording` names a message of findings.toml where the usual ones for those three cases would mislead.
    """

    kind: str
    said: Fact | None
    given: Fact | None
    wording: str | None = None


def within(narrow: str, broad: str) -> bool:
    return narrow == broad or narrow.startswith(f"{broad}/")


def overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def figure(number: Fraction) -> str:
    """A number in plain digits: 2, 0.25, or 1/3 where no decimal is exact."""
    for places in range(31):
        scaled = number * 10**places
        if scaled.denominator == 1:
            digits = str(scaled.numerator).zfill(places + 1)
            return f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return str(number)
