"""The slots that are not a choice among labelled values, and how their values are checked and written."""

import re
from datetime import time
from decimal import Decimal
from fractions import Fraction
from functools import cache

from babel import Locale, UnknownLocaleError

from dragoman.errors import InputError
from dragoman.translate.phrasebook.entry import Slot

MAX_TEXT_CHARACTERS = 500
_MOST = {"times": 24, "minutes": 600, "hours": 168, "days": 365, "weeks": 104, "months": 120, "years": 130}
TYPED = {
    slot.name: slot
    for slot in (
        *(Slot(name, "amount") for name in ("amount", "maximum", "liters")),
        *(Slot(name, "count", minimum=1, maximum=most) for name, most in _MOST.items()),
        Slot("number", "count", minimum=0, maximum=99_999),
        Slot("score", "count", minimum=0, maximum=10),
        *(Slot(name, "time") for name in ("time", "end_time")),
        *(Slot(name, "text") for name in ("name", "words", "drug", "item", "location")),
    )
}
_AMOUNT = re.compile(r"[0-9]{1,6}([.,][0-9]{1,4})?|[1-9]/[2-9]")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_TIME = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")


def checked(slot: Slot, given: object) -> str:
    """The value in its language-neutral spelling. An amount keeps every digit; nothing is rounded."""
    value = " ".join(str(given).split())
    match slot.kind:
        case "amount" if _THOUSANDS_OR_DECIMAL.fullmatch(value):
            need = "written so that it cannot be read both as thousands and as a decimal, such as 1000 or 1.5"
        case "amount":
            if _AMOUNT.fullmatch(value) and Fraction(value.replace(",", ".")):
                return value.replace(",", ".")
            need = "a number above zero, such as 2, 0.5 or 1/2"
        case "count":
            if re.fullmatch("[0-9]{1,6}", value) and (slot.minimum or 0) <= int(value) <= (slot.maximum or 0):
                return str(int(value))
            need = f"a whole number from {slot.minimum} to {slot.maximum}"
        case "time":
            if clock := _TIME.fullmatch(value):
                return f"{int(clock[1]):02}:{clock[2]}"
            need = "a time on the 24-hour clock, such as 08:30"
        case "text":
            if len(value) <= MAX_TEXT_CHARACTERS:
                return value
            need = f"at most {MAX_TEXT_CHARACTERS} characters"
        case "choice":
            if any(value == choice.value for choice in slot.choices):
                return value
            need = f"one of {', '.join(choice.value for choice in slot.choices)}"
    raise InputError(f"{slot.name} must be {need}")


def written(slot: Slot, value: str, language: str) -> str:
    """A checked value with the language's decimal sign or clock. Digits are never grouped."""
    if slot.kind == "amount" and "." in value:
        return value.replace(".", _locale(language).number_symbols["latn"]["decimal"])
    if slot.kind == "time":
        from babel.dates import format_time

        return " ".join(format_time(time.fromisoformat(value), "short", locale=_locale(language)).split())
    return value


def plural_category(value: str, language: str) -> str:
    """CLDR's category. A fraction counts as one, as in "1/2 tablet"."""
    return str(_locale(language).plural_form(1 if "/" in value else Decimal(value)))


@cache
def _locale(language: str) -> Locale:
    """A language that CLDR lacks has only the category `other`; its phrases can still choose by value."""
    try:
        return Locale.parse(language.partition("-")[0])
    except (UnknownLocaleError, ValueError):
        return Locale("root")
