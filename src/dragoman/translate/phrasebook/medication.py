"""A medication form as a sequence of phrases."""

from collections.abc import Mapping
from dataclasses import replace

from dragoman.errors import InputError
from dragoman.translate.phrasebook.book import ANYONE, Phrasebook
from dragoman.translate.phrasebook.entry import Address, Phrase, Slot

_NAME, _MAXIMUM, _AS_NEEDED = "tell.medicine-name", "instruct.maximum", "instruct.as-needed"
_SCHEDULES = {"times": "instruct.dose-daily", "hours": "instruct.dose-interval", "once": "instruct.dose-once"}
_REQUIRED = ("drug", "amount", "form", "route")


def medication_slots(book: Phrasebook, language: str) -> list[Slot]:
    """The form's fields. The flags `once` and `as_needed` come on top of these."""
    slots = {s.name: s for id in (_NAME, *_SCHEDULES.values(), _MAXIMUM) for s in book.slots(id, language)}
    order = (*_REQUIRED, "times", "hours", "days", "food", "maximum")
    return [replace(slots[name], optional=name not in _REQUIRED) for name in order]


def medication(
    book: Phrasebook, language: str, values: Mapping[str, object], address: Address = ANYONE
) -> list[Phrase]:
    """Say every field given, or raise. Exactly one of `times` (a day), `hours` (apart) and `once` is needed."""
    given = {name: value for name, value in values.items() if value is not False and value not in (None, "")}
    schedules = [id for name, id in _SCHEDULES.items() if name in given]
    if len(schedules) != 1:
        raise InputError("give one of: the times a day, the hours between doses, or a single dose")
    given.pop("once", None)
    plan = [(_NAME, {"drug": given.pop("drug", None)})]
    after: list[tuple[str, dict[str, object]]] = [(_AS_NEEDED, {})] if given.pop("as_needed", None) else []
    if "maximum" in given:
        after.append((_MAXIMUM, {"maximum": given.pop("maximum"), "form": given.get("form")}))
    return [
        book.render(id, language, filled, address) for id, filled in (*plan, (schedules[0], given), *after)
    ]
