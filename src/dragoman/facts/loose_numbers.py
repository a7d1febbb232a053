"""The numbers of two sentences, where a language's number words are listed but not how it joins them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

from dragoman.facts.amounts import Test, split_date, take
from dragoman.facts.fact import Difference, Fact, Reading, figure, overlap
from dragoman.facts.units import SECONDS, is_measure
from dragoman.facts.vocabulary import Vocabulary

_COUNTING = ("quantity", "duration", "frequency")
_MAX_RUN = 5
_CERTAIN_FIRST: Sequence[Test] = (
    lambda a, b: a.certain and b.certain,
    lambda a, b: a.certain or b.certain,
    lambda a, b: True,
)


def compare_numbers(
    source: Reading, translation: Reading, vocabularies: tuple[Vocabulary, Vocabulary]
) -> list[Difference]:
    own, other = vocabularies
    said, given = _numbers(source, other), _numbers(translation, own)
    for eligible in _CERTAIN_FIRST:
        take(said, given, lambda a, b: a.amount == b.amount, eligible)
    if own.partial:
        _take_runs(said, given, source)
    if other.partial:
        _take_runs(given, said, translation)
    changed = [pair for test in _CERTAIN_FIRST[:2] for pair in take(said, given, test, test)]
    differences = [Difference("number", a, b) for a, b in changed]
    differences += [Difference("number", fact, None) for fact in said if fact.certain]
    differences += [Difference("number", None, fact) for fact in given if fact.certain]
    return differences or list(_swapped(measures(source, own), measures(translation, other)))


def measures(reading: Reading, vocabulary: Vocabulary) -> list[Fact]:
    """The numbers whose unit is known. A partial vocabulary must say on which side of a number that stands."""
    facts = reading.of(*_COUNTING)
    found = [replace(fact, amount=fact.times, unit="time") for fact in facts if fact.times]
    if not vocabulary.partial or vocabulary.unit_stands == "after":
        return found + [fact for fact in facts if fact.unit]
    if vocabulary.unit_stands != "before":
        return found + [f for f in facts if f.unit and f.unit not in SECONDS and is_measure(f.unit)]
    leaves = [leaf for fact in reading.of(*_COUNTING, "unit") for leaf in fact.parts or (fact,)]
    return found + [
        replace(number, unit=unit.unit, span=(unit.span[0], number.span[1]))
        for unit, number in pairwise(leaves)
        if unit.kind == "unit" and number.amount and number.span[0] - unit.span[1] <= 1
    ]


def _numbers(reading: Reading, other: Vocabulary) -> list[Fact]:
    """In their order. Digits must be answered; a word only if the other language's word would be read."""

    def number(amount: Fraction, fact: Fact, *, digits: bool = False) -> Fact:
        needed = digits or (fact.certain and amount != 1 and other.lists("number", str(amount)))
        return Fact("number", figure(amount), fact.span, amount, certain=needed)

    found = []
    for numeral in reading.numerals:
        digits = not reading.text[numeral.span[0]].isalpha()
        for part in split_date(numeral) if numeral.kind == "date" else [numeral]:
            amount = Fraction(part.value.removeprefix("month ")) if part.amount is None else part.amount
            found.append(number(amount, replace(part, certain=numeral.kind == "number"), digits=digits))
    for fact in reading.of(*_COUNTING):
        inside = {numeral.amount for numeral in reading.numerals if overlap(numeral.span, fact.span)}
        for each in (fact.times, fact.times_upper, fact.amount, fact.upper):
            if each is not None and each not in inside:  # "twice"; the half of "one and a half"
                fraction = each % 1 if inside else Fraction(0)
                scaled = not fraction and any(part and each > part and each % part == 0 for part in inside)
                sure = fact.certain and not (scaled and not fact.times)
                found.append(number(fraction or each, replace(fact, certain=sure)))
    return sorted(found, key=lambda fact: fact.span)


def _take_runs(words: list[Fact], wholes: list[Fact], reading: Reading) -> None:
    """Remove the number words in a row that make one of the `wholes`, and that one."""
    for size in range(_MAX_RUN, 1, -1):
        for run in [words[start : start + size] for start in range(len(words) - size + 1)]:
            spelled = any(reading.text[fact.span[0]].isalpha() for fact in run)
            if (
                spelled
                and all(f in words for f in run)
                and all(_adjoin(a, b, reading) for a, b in pairwise(run))
            ):
                values = _values([fact.amount or Fraction(0) for fact in run])
                if whole := next((fact for fact in wholes if fact.amount in values), None):
                    wholes.remove(whole)
                    words[:] = [fact for fact in words if fact not in run]


def _adjoin(a: Fact, b: Fact, reading: Reading) -> bool:
    """One word such as "and" may part them, and a unit only before a fraction."""
    between = [word for word in reading.words if a.span[1] <= word.span[0] < b.span[0]]
    counted = any(fact.unit and fact.span == a.span for fact in reading.facts)
    return (
        len(between) <= 1
        and all(w.key[0].isalpha() for w in between)
        and (not counted or (b.amount or 0) < 1)
    )


def _values(run: Sequence[Fraction]) -> set[Fraction]:
    """What the numbers can make in any language: "two hundred", "hundred two", but not "two three"."""
    if len(run) == 1:
        return set(run)
    values = set()
    for cut in range(1, len(run)):
        for a in _values(run[:cut]):
            for b in _values(run[cut:]):
                small, large = sorted((a, b))
                if 0 < small < large and (large % 5 == 0 or small < 1):
                    values.add(small + large)
                if 1 <= small <= large and large % 10 == 0:
                    values.add(small * large)
    return values


def _swapped(said: Sequence[Fact], given: Sequence[Fact]) -> Iterator[Difference]:
    """ "Two tablets three times" against "three tablets two times"."""
    theirs = {(fact.amount, fact.unit) for fact in given}
    for a, b in combinations([fact for fact in said if (fact.amount, fact.unit) not in theirs], 2):
        for one, two in ((a, b), (b, a)):
            if twin := next((f for f in given if (f.amount, f.unit) == (two.amount, one.unit)), None):
                yield Difference("number", one, twin, "swapped")
                return
