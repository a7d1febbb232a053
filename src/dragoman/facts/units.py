"""What the language-neutral units measure."""

from fractions import Fraction

from dragoman.facts.fact import Fact, within

DAY_S = 86_400
SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3_600,
    "day": DAY_S,
    "night": DAY_S,
    "week": 7 * DAY_S,
    "month": 30 * DAY_S,
    "year": 360 * DAY_S,  # twelve such months
}
_SCALES: dict[str, dict[str, int]] = {
    "time": SECONDS,
    "mass": {"mcg": 1, "mg": 10**3, "g": 10**6, "kg": 10**9},
    "volume": {"ml": 1, "cl": 10, "dl": 100, "l": 1_000},
    "length": {"mm": 1, "cm": 10, "m": 1_000, "km": 10**6},
}
_DOSES = {
    *("mcg", "mg", "g", "ml", "unit", "mmol", "meq", "tablet", "capsule", "drop", "puff", "spoon"),
    *("sachet", "patch", "suppository", "ampoule", "dose", "injection", "scoop", "fingertip", "pinch"),
}
_UNSPOKEN = frozenset({"degree", "year", "mmhg"})
_CUSTOMARY = frozenset({"ounce", "pound", "pint", "gallon", "inch", "spoon/tea", "spoon/table", "capful"})


def family(unit: str | None) -> str:
    """ "spoon" for "spoon/tea"."""
    return (unit or "").partition("/")[0]


def is_dose(fact: Fact) -> bool:
    return fact.kind == "quantity" and family(fact.unit) in _DOSES


def is_measure(unit: str) -> bool:
    """Of weight, volume or length. Unlike "tablet", such a word is never reworded."""
    customary = any(within(unit, measure) for measure in _CUSTOMARY)
    return customary or (unit not in SECONDS and any(unit in scale for scale in _SCALES.values()))


def may_go_unsaid(unit: str | None) -> bool:
    """People say "she is 30" and "a fever of 39"."""
    return family(unit) in _UNSPOKEN and unit != "degree/fahrenheit"


def magnitude(amount: Fraction | None, unit: str | None) -> tuple[str, Fraction] | None:
    """The dimension and the size in its smallest unit, by which two wordings are told to be equal."""
    for dimension, scale in _SCALES.items():
        if amount is not None and unit in scale:
            return dimension, amount * scale[unit]
    return None
