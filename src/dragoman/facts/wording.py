"""Facts put back into words, by the first pattern of each value and the pack's `[wording]`."""

import re
from fractions import Fraction

from dragoman.facts.fact import Fact, figure
from dragoman.facts.units import magnitude
from dragoman.facts.vocabulary import Vocabulary


def worded(fact: Fact, vocabulary: Vocabulary, *, plural: bool = False) -> str | None:
    """The same amount in the same unit, or the value's name. None if the vocabulary lacks a word for it."""
    label = vocabulary.grammar.label
    if fact.kind == "frequency":
        return _frequency(fact, vocabulary)
    if fact.kind == "time":
        return fact.value.removeprefix("0")
    if fact.kind == "date":
        year, month, day = fact.value.rsplit("-", 2)
        key = "date_with_year" if year.isdecimal() else "date"
        return _filled(vocabulary, key, day=str(int(day)), month=label("month", str(int(month))), year=year)
    if fact.amount is None:
        return label(fact.kind, fact.value.removeprefix("month "), plural=plural)
    number = in_digits(fact, vocabulary)
    if fact.unit is None:
        return number
    unit = label("unit", fact.unit, plural=(fact.upper or fact.amount) > 1)
    return f"{number} {unit}" if unit else None


def in_digits(fact: Fact, vocabulary: Vocabulary) -> str:
    """Its amount or range. Tablets and hours come in halves and quarters, and milligrams in decimals."""
    counted = fact.kind == "duration" or (fact.unit and not magnitude(fact.amount, fact.unit))
    low, *high = (
        _number(n, vocabulary, counted=bool(counted)) for n in (fact.amount, fact.upper) if n is not None
    )
    return _filled(vocabulary, "range", low=low, high=high[0]) or f"{low}-{high[0]}" if high else low


def _number(amount: Fraction, vocabulary: Vocabulary, *, counted: bool) -> str:
    if counted and amount.denominator in (2, 3, 4) and amount < 5:
        return f"{amount // 1 or ''} {amount % 1}".strip()
    return figure(amount).replace(".", vocabulary.numerals.decimal_mark)


def _frequency(fact: Fact, vocabulary: Vocabulary) -> str | None:
    """ "Four tablets a day" are not taken once a day, so a count is given only where one was said."""
    times = worded(Fact("quantity", "", fact.span, fact.times, fact.times_upper, "time"), vocabulary)
    counted = fact.times != 1 or any(part.kind == "count" for part in fact.parts)
    if fact.amount == 1 and not fact.upper:
        unit = vocabulary.grammar.label("unit", fact.unit or "")
        return _filled(vocabulary, "per" if counted else "each", times=times, unit=unit)
    length = worded(Fact("duration", "", fact.span, fact.amount, fact.upper, fact.unit), vocabulary)
    key = f"every_{fact.unit}" if f"every_{fact.unit}" in vocabulary.wordings else "every"
    every = _filled(vocabulary, key, length=length)
    return times and every and f"{times} {every}" if counted else every


def _filled(vocabulary: Vocabulary, key: str, **words: str | None) -> str | None:
    if key not in vocabulary.wordings or None in words.values():
        return None
    return re.sub(r"\{(\w+)\}", lambda slot: words.get(slot[1]) or slot[0], vocabulary.wordings[key])
