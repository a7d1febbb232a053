"""Comparing the numbers of two sentences, each with its unit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from dragoman.facts.compose import NOON_MIN, described
from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading, figure, overlap
from dragoman.facts.units import DAY_S, SECONDS, family, is_dose, magnitude, may_go_unsaid

Test = Callable[[Fact, Fact], bool]
Pair = tuple[Fact, Fact]
_MEASURED = ("sugar", "fever", "pressure", "heart", "oxygen", "breath", "pain", "weight")


def compare_amounts(
    source: Reading, translation: Reading, *, conversions: bool
) -> tuple[list[Difference], list[Pair]]:
    """The differences, and the pairs that agree. Each number answers for one other number only."""
    said, given = _atoms(source), _atoms(translation)

    def unit_stands_apart(a: Fact, b: Fact) -> bool:
        return _bare(a, b, source) or _bare(b, a, translation)

    tests: list[Test] = [_same, _on_the_clock, *([_converted] if conversions else []), unit_stands_apart]
    pairs = [pair for test in tests for pair in take(said, given, _any_reading(test), _both_certain)]
    pairs += [pair for test in tests for pair in take(said, given, _any_reading(test), _either_certain)]
    for test in tests:
        take(said, given, _any_reading(test), lambda a, b: True)
    said = [fact for fact in said if not _implied(fact, translation)]
    given = [fact for fact in given if not _implied(fact, source)]

    differences = []
    for likeness in _LIKENESSES:
        differences += [_changed(a, b) for a, b in take(said, given, likeness, _worth_pairing)]
    differences += [_changed(a, b) for a, b in take(said, given, _unit_dropped, _either_certain)]
    differences += [Difference(_kind(fact), fact, None) for fact in said if _required(fact, translation)]
    differences += [Difference(_kind(fact), None, fact) for fact in given if _required(fact, source)]
    return differences, pairs


def compare_digits(source: Reading, translation: Reading, read: tuple[bool, bool]) -> list[Difference]:
    """For a language without a vocabulary: what is in digits must be there, with the same unit symbol.

    `read` tells which of the two languages has one.
    """
    said, given = _numerals(source, read[1]), _numerals(translation, read[0])
    pairs = take(said, given, lambda a, b: a.value == b.value, lambda a, b: True)
    differences = [
        Difference("unit", x, y)
        for a, b in pairs
        if (x := _measured(a, source)) and (y := _measured(b, translation)) and not _same_unit(x, y)
    ]
    differences += [
        Difference("number", a, b) for a, b in take(said, given, lambda a, b: True, _either_certain)
    ]
    differences += [Difference("number", fact, None) for fact in said if fact.certain]
    return differences + [Difference("number", None, fact) for fact in given if fact.certain]


def _numerals(reading: Reading, other_is_read: bool) -> list[Fact]:
    """A number word must be answered only if the other sentence's words can be read; it may always vouch."""
    found = [
        replace(
            fact,
            value=fact.value.removeprefix("month "),
            certain=not reading.text[fact.span[0]].isalpha()
            or (other_is_read and fact.kind == "number" and fact.amount != 1),
        )
        for number in reading.numerals
        for fact in (split_date(number) if number.kind == "date" else [number])
    ]
    return found + [
        replace(fact, value=figure(amount), certain=False)
        for fact in reading.of(*NUMERIC)
        if (amount := fact.times or fact.amount) and all(number.amount != amount for number in found)
    ]


def _measured(number: Fact, reading: Reading) -> Fact | None:
    return next((f for f in reading.of("quantity") if overlap(f.span, number.span) and _measure(f)), None)


def _measure(fact: Fact) -> bool:
    return magnitude(fact.amount, fact.unit) is not None


def _atoms(reading: Reading) -> list[Fact]:
    """One number each: "2 to 3 days" is then equal to "2 days or 3 days", and a date to its parts."""
    atoms: list[Fact] = []
    for fact in reading.of(*NUMERIC, "month"):
        if fact.kind == "date":
            atoms += split_date(fact)
        elif fact.kind == "month":
            atoms.append(replace(fact, value=f"month {fact.value}"))
        elif fact.upper is None and fact.times_upper is None:
            atoms.append(fact)
        else:
            low = replace(fact, upper=None, times_upper=None, others=(), certain=True)
            high = replace(low, amount=fact.upper or fact.amount, times=fact.times_upper or fact.times)
            atoms += [described(low), described(high)]
    return atoms


def split_date(date: Fact) -> Iterator[Fact]:
    year, month, day = date.value.rsplit("-", 2)
    yield Fact("month", f"month {int(month)}", date.span)
    for number in (day, year):
        if number.isdecimal():
            yield Fact("quantity", str(int(number)), date.span, Fraction(number))


def take(said: list[Fact], given: list[Fact], test: Test, eligible: Test) -> list[Pair]:
    """Remove from both lists, and return, the pairs that pass."""
    pairs, unpaired = [], []
    for a in said:
        index = next((i for i, b in enumerate(given) if eligible(a, b) and test(a, b)), None)
        if index is None:
            unpaired.append(a)
        else:
            pairs.append((a, given.pop(index)))
    said[:] = unpaired
    return pairs


def _any_reading(test: Test) -> Test:
    return lambda a, b: any(test(x, y) for x in a.readings for y in b.readings)


def _both_certain(a: Fact, b: Fact) -> bool:
    return a.certain and b.certain


def _either_certain(a: Fact, b: Fact) -> bool:
    return a.certain or b.certain


def _worth_pairing(a: Fact, b: Fact) -> bool:
    """ "A spoon" and "a drop" differ, though neither is surely a number."""
    if (a.certain and b.certain) or a.kind == b.kind == "ordinal":
        return True
    return all(f.certain or f.unit for f in (a, b)) and (
        a.certain or b.certain or a.kind == b.kind != "frequency"
    )


def _unit_dropped(a: Fact, b: Fact) -> bool:
    return (
        a.certain
        and a.unit is not None
        and (b.kind, b.unit, b.amount) == ("quantity", None, a.amount)
        and not a.times
    )


def _same_unit(a: Fact, b: Fact) -> bool:
    """Degrees are Celsius or Fahrenheit as the number shows, but "a spoon" does not say which spoon."""
    return a.unit == b.unit or (family(a.unit) == family(b.unit) and "degree" in (a.unit, b.unit))


def _same(a: Fact, b: Fact) -> bool:
    if a.kind != b.kind or a.times != b.times:
        return False
    if a.unit in SECONDS and b.unit in SECONDS:
        alike = (a.unit == "night") == (b.unit == "night")
        return alike and magnitude(a.amount, a.unit) == magnitude(b.amount, b.unit)
    return a.value == b.value or (a.amount is not None and a.amount == b.amount and _same_unit(a, b))


def _on_the_clock(a: Fact, b: Fact) -> bool:
    """ "1 h 30" is a length of time as well as a time of day."""
    time, length = (a, b) if a.kind == "time" else (b, a)
    lasts = length.kind == "duration" and magnitude(length.amount, length.unit)
    return (
        time.kind == "time"
        and bool(time.amount and time.amount % 60)
        and lasts == magnitude(time.amount, "minute")
    )


def _converted(a: Fact, b: Fact) -> bool:
    """Exactly equal in other units: 0.5 g and 500 mg, three times a day and every 8 hours."""
    x, y = magnitude(a.amount, a.unit), magnitude(b.amount, b.unit)
    if a.kind != b.kind or x is None or y is None or "night" in (a.unit, b.unit):
        return False
    return x[0] == y[0] and x[1] * (b.times or 1) == y[1] * (a.times or 1)


def _bare(bare: Fact, full: Fact, reading: Reading) -> bool:
    """Whether a number without a unit is `full`, whose unit goes without saying or stands elsewhere."""
    if bare.kind not in ("quantity", "ordinal") or bare.unit or full.amount is None:
        return False
    if full.kind == "time":
        same_hour = bare.amount is not None and bare.amount * 60 % NOON_MIN == full.amount % NOON_MIN
        return same_hour and bool(full.others or reading.of("daypart") or (bare.amount or 0) > 12)
    if full.kind == "frequency" or bare.amount != full.amount:
        return False
    if any(f.span[0] == bare.span[1] + 1 and f.unit and _same_unit(f, full) for f in reading.of(*NUMERIC)):
        return False  # the unit has a number of its own: "in half one glass" is not half a glass
    if not bare.certain and full.certain and full.unit and bare.kind == "quantity":
        return _names_unit(reading, full) and not is_dose(full)
    return (
        not full.unit
        or _understood(bare, full, reading)
        or _names_unit(reading, full)
        or _names_pills(reading, full)
    )


def _understood(bare: Fact, full: Fact, reading: Reading) -> bool:
    """ "She is 30" is an age, but "take 2" and "if your sugar is under 70" are not."""
    if not may_go_unsaid(full.unit):
        return False
    before = [fact for fact in reading.facts if fact.span[1] <= bare.span[0]]
    if any(f.span[1] + 1 == bare.span[0] and (f.kind == "drug" or f.value == "take") for f in before):
        return False
    return full.unit != "year" or not any(fact.value in _MEASURED for fact in before)


def _names_unit(reading: Reading, full: Fact) -> bool:
    """The day of "every third day" is no unit for the "one" that is taken."""
    facts = (fact for fact in reading.facts if fact.kind != "frequency" or full.amount != 1)
    return any(r.unit and _same_unit(r, full) for fact in facts for r in fact.readings)


def _names_pills(reading: Reading, full: Fact) -> bool:
    """ "Two aspirins" are two tablets."""
    ends = {
        fact.span[1] + 1 for fact in reading.of("quantity") if not fact.unit and fact.amount == full.amount
    }
    return full.unit == "tablet" and any(drug.span[0] in ends for drug in reading.of("drug"))


def _implied(fact: Fact, other: Reading) -> bool:
    """Whether the other sentence says the same without a number: "morning and night", "both arms"."""
    if fact.kind == "frequency" and magnitude(fact.amount, fact.unit) == ("time", Fraction(DAY_S)):
        return 1 < len({family(part.value) for part in other.of("daypart")}) == fact.times
    if fact.kind == "quantity" and fact.amount == 2 and not fact.unit:
        return any(side.value == "both" for side in other.of("side"))
    if fact.value == "2 day":
        return any(day.value in ("ereyesterday", "overmorrow") for day in other.of("day"))
    if fact.value in ("12", "12:00", "00:00"):
        return any(part.value in ("noon", "night/midnight") for part in other.of("daypart"))
    return False


def _required(fact: Fact, other: Reading) -> bool:
    """ "A tablet" may become "the tablet", but not "tablets"; "a week" must leave some trace."""
    if fact.unit == "injection" and not fact.certain:  # "a finger prick" is "une piqûre"
        return False
    if fact.certain or fact.unit is None or fact.unit in other.singulars:
        return fact.certain
    if is_dose(fact):
        return _names_unit(other, fact) or not any(route.certain for route in other.of("route"))
    return (
        fact.kind == "duration"
        and fact.unit not in ("second", "night")
        and not (_names_unit(other, fact) or other.of("day", "daypart"))
    )


def _kind(*facts: Fact) -> str:
    kinds = {fact.kind for fact in facts}
    named = (kind for kind in ("frequency", "time", "duration") if kind in kinds)
    return next(named, "date" if "month" in kinds else "number")


def _changed(a: Fact, b: Fact) -> Difference:
    kind = _kind(a, b)
    if a.amount == b.amount and a.kind != "month" and kind in ("number", "duration"):
        return Difference("unit" if kind == "number" else kind, a, b, None if b.unit else "unit_lost")
    return Difference(kind, a, b)


_LIKENESSES: Sequence[Test] = (
    lambda a, b: a.kind == b.kind and _same_unit(a, b),
    lambda a, b: a.amount == b.amount and a.kind == b.kind,
    lambda a, b: a.kind == b.kind and _either_certain(a, b),
    lambda a, b: _both_certain(a, b) and "month" not in (a.kind, b.kind),
)
"""By which the leftovers of two sentences are paired for the message, the closest first."""
