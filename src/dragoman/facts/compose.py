"""The fact that a matched pattern stands for, from its table, its key and what filled its slots."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from dragoman.facts.fact import Fact, figure
from dragoman.facts.units import SECONDS

NOON_MIN = 12 * 60
DAY_MIN = 24 * 60
ARITHMETIC = ("number", "scale", "ordinal", "amount", "quantity", "count", "interval", "clock", "year")
"""Tables whose key is `plain`, or a number to add to the slots' own, with a unit if they give none."""


def compose(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    """Complete `fact`, whose kind and value are still the table and the key. None if the parts do not fit."""
    builder = _BUILDERS.get(fact.kind)
    return builder(replace(fact, parts=tuple(parts)), parts) if builder else fact


@lru_cache(maxsize=1024)
def parse_key(key: str) -> tuple[Fraction, str | None]:
    number, _, unit = key.partition(" ")
    return Fraction(0 if number == "plain" else number), unit or None


def described(fact: Fact) -> Fact:
    """The fact with the value that its numbers spell: "1-2 tablet", "2 per 1 day", "08:00-10:00"."""
    if fact.kind == "time":
        ends = (int(minute) for minute in (fact.amount, fact.upper) if minute is not None)
        return replace(fact, value="-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in ends))
    value = " ".join(filter(None, (_extent(fact.amount, fact.upper), fact.unit)))
    return replace(
        fact, value=f"{_extent(fact.times, fact.times_upper)} per {value}" if fact.times else value
    )


def _extent(low: Fraction | None, high: Fraction | None) -> str:
    return "-".join(figure(number) for number in (low, high) if number is not None)


def _sum(fact: Fact, parts: Sequence[Fact]) -> Fact:
    amount, unit = parse_key(fact.value)
    upper, certain = None, fact.certain
    for part in parts:
        unit = unit or part.unit
        if part.kind == "scale":
            amount, certain = amount * (part.amount or 1), True
        elif part.amount is not None:
            upper = None if part.upper is None else amount + part.upper
            amount += part.amount
            certain &= part.certain
    return described(replace(fact, amount=amount, upper=upper, unit=unit, certain=certain))


def _range(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    low, high, *_ = [part.amount for part in parts if part.amount is not None] + [Fraction(0)] * 2
    return described(replace(fact, amount=low, upper=high)) if low < high else None


def _decimal(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    """Two numbers with no word for the point: "trois kilos deux". Under `fever`, only a body temperature."""
    numbers = [part.value for part in parts if part.kind == "number" and part.value.isdecimal()]
    if len(numbers) != 2 or (
        fact.value == "fever" and not (34 <= int(numbers[0]) <= 43 and len(numbers[1]) == 1)
    ):
        return None
    unit = next((part.unit for part in parts if part.unit), None)
    if unit not in (None, "kg", "m", "degree"):
        return None
    return replace(fact, amount=Fraction(".".join(numbers)), unit=unit)


def _quantity(fact: Fact, parts: Sequence[Fact]) -> Fact:
    whole = _sum(fact, parts)
    anchored = fact.certain and (not parts or any(part.certain for part in parts))  # unlike "both feet"
    certain = whole.certain or (anchored and whole.unit is not None and whole.amount != 1)
    if whole.unit is None and whole.amount == 1 and not whole.upper and fact.value == "plain":
        certain = certain and fact.span[1] - fact.span[0] == 1  # spelled out, it is mostly a pronoun
    return replace(whole, kind="duration" if whole.unit in SECONDS else "quantity", certain=certain)


def _interval(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    whole = _sum(fact, parts)
    return replace(whole, amount=whole.amount or Fraction(1)) if whole.unit in SECONDS else None


def _frequency(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    """A key such as "2 per 1 day" gives the whole value; under `plain` the slots do."""
    times, fixed, interval_key = fact.value.partition(" per ")
    if fixed:
        amount, unit = parse_key(interval_key)
        return replace(fact, amount=amount, unit=unit, times=Fraction(times))
    count = next((part for part in parts if part.kind == "count"), None)
    period = [part for part in parts if part.kind in ("interval", "unit") and part.unit in SECONDS]
    if not period:
        return None
    whole = replace(
        fact, amount=period[-1].amount or Fraction(1), upper=period[-1].upper, unit=period[-1].unit
    )
    if count is None:
        return described(replace(whole, times=Fraction(1), certain=fact.certain and period[-1].certain))
    return described(replace(whole, times=count.amount, times_upper=count.upper))


def _clock(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    """The key is minutes to add. The first number is the hour; `minutes` slots are added or taken away."""
    hour, minutes = None, parse_key(fact.value)[0]
    for part in parts:
        if part.amount is None:
            continue
        if hour is None and _is_dotted_time(part):
            hour, minutes = part.amount - part.amount % 1, minutes + part.amount % 1 * 100
        elif part.amount.denominator != 1 or part.amount >= 60:
            return None
        elif part.kind == "minutes" or hour is not None:
            minutes += -part.amount if part.value == "before" else part.amount
        else:
            hour = part.amount
    if hour is not None and hour > 24:
        return None
    return replace(fact, amount=((hour or 0) * 60 + minutes) % DAY_MIN)


def _is_dotted_time(number: Fact) -> bool:
    """ "8.30", as a recogniser writes it, but neither "8.3" nor "8.75"."""
    hour, _, minutes = number.value.partition(".")
    written = number.span[1] - number.span[0]
    return len(minutes) in (1, 2) and minutes < "6" and len(hour) + 3 <= written <= len("08.30")


def _minutes(fact: Fact, parts: Sequence[Fact]) -> Fact:
    return replace(fact, amount=next((part.amount for part in parts if part.amount is not None), None))


def _time(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    if hours := next((part for part in parts if part.upper is not None), None):  # "8-10 am"
        last = _time(fact, [replace(hours, amount=hours.upper, upper=None)])
        if not last or not last.amount or hours.upper is None or hours.amount is None:
            return None
        return described(
            replace(fact, amount=last.amount - 60 * (hours.upper - hours.amount), upper=last.amount)
        )
    clock = _clock(replace(fact, value="plain"), parts)
    minute = next((part.amount for part in parts if part.kind == "clock"), clock.amount if clock else None)
    if minute is None:
        return None
    early = minute % NOON_MIN
    if fact.value == "exact" or minute >= NOON_MIN + 60:
        minutes = [minute]
    elif fact.value == "either":
        minutes = [minute, (minute + NOON_MIN) % DAY_MIN]
    else:
        late = fact.value == "pm" or (fact.value == "night" and early >= 6 * 60)
        minutes = [early + NOON_MIN * late]
    first, *others = (described(replace(fact, amount=m)) for m in minutes)
    return replace(first, others=tuple(others))


def _year(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    """The key is the century, and a number in words follows it: "twenty twenty-seven"."""
    spelled = all(part.span[1] - part.span[0] > 2 and (part.amount or 0) < 100 for part in parts)
    return _sum(fact, parts) if spelled else None


def _date(fact: Fact, parts: Sequence[Fact]) -> Fact | None:
    month = next((part.value for part in parts if part.kind == "month"), "")
    day, year, *_ = [part.amount for part in parts if part.amount is not None] + [None] * 2
    if not month.isdecimal() or day not in range(1, 32) or (year is not None and not 1900 <= year < 2200):
        return None
    return replace(fact, value=f"{year or '-'}-{int(month):02}-{int(day or 0):02}")


_BUILDERS: dict[str, Callable[[Fact, Sequence[Fact]], Fact | None]] = {
    **dict.fromkeys(("number", "scale", "ordinal", "amount", "count"), _sum),
    "unit": lambda fact, _: replace(fact, unit=fact.value),
    "decimal": _decimal,
    "range": _range,
    "quantity": _quantity,
    "interval": _interval,
    "frequency": _frequency,
    "minutes": _minutes,
    "clock": _clock,
    "time": _time,
    "year": _year,
    "date": _date,
}
