"""A phrase with slots as volunteers see and answer it: only `{slot}`, and `[words that may be left out]`."""

import re
from collections.abc import Iterator

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.teach.curriculum.prompt import TEXTS
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.template import Fill, Option, Select, Template

_SLOT = re.compile(r"\{\s*(\w+)\s*\}")
_SPACE_BEFORE_OPTION = re.compile(r"(\s+)\[\s*(?=[^\]]*\{)")
_OPENING_OPTION = re.compile(r"^\[([^\]]*\{[^\]]*)\](\s+)")


def simplified(text: str, pack: Pack) -> str:
    """Of each choice the most general case is shown, and of each named form what the `pack` says stands for it."""

    def shown(part: str | Fill | Select | Option) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Select):
            return joined(dict(part.options).get("other", ()))
        if isinstance(part, Option):
            return f" [{joined(part.parts).strip(', ')}]"
        return str(pack.data(TEXTS).get(f"form_{part.form}", "{}")).replace("{}", f"{{{part.slot}}}")

    def joined(parts: Template) -> str:
        return "".join(map(shown, parts))

    return " ".join(joined(template.parse(text)).split())


def slots_in(text: str) -> tuple[str, ...]:
    return tuple(slot[0] for slot in _SLOT.finditer(text))


def pieces(text: str) -> list[str]:
    """The runs of words between the slots."""
    parts = (part.strip(" ,;:") for part in re.split(r"\{[^}]*\}|[\[\]]", text))
    return [re.sub(r"^[.?!\s]+", "", part) for part in parts if any(map(str.isalnum, part))]


def check(asked: str, answer: str, pack: Pack) -> None:
    """Refuse an answer that would not say the same values as the phrase. The message is in `pack`'s language."""

    def refusal(key: str, **values: object) -> InputError:
        return InputError(pack.message(TEXTS, key, slots=" ".join(wanted), example=asked, **values))

    wanted = dict(_places(template.parse(asked)))
    if len(answer) > template.MAX_CHARACTERS // 2:
        raise refusal("too_long", limit=template.MAX_CHARACTERS // 2)
    if not wanted:
        if "{" in answer or "}" in answer:
            raise refusal("no_slots")
        return
    for slot in re.findall(r"\{[^{}]*\}", answer):
        if "".join(slot.lower().split()) not in wanted:
            raise refusal("slot_unknown", slot=slot[:40])
    try:
        given = list(_places(template.parse(answer)))
    except InputError:
        raise refusal("bad_brackets") from None
    for slot, option in wanted.items():
        places = [place for name, place in given if name == slot]
        if len(places) != 1:
            raise refusal("slot_twice" if places else "slot_missing", slot=slot)
        if bool(places[0]) != bool(option):
            raise refusal("slot_optional" if option else "slot_required", slot=slot)
        if option and len(together := [name for name, place in given if place == places[0]]) > 1:
            raise InputError(pack.message(TEXTS, "slots_apart", slots=" ".join(together)))


def as_template(answer: str, original: str) -> str:
    """The answer in the phrasebook's notation. A label agrees with the number that it does in the `original`."""
    fills = (part for part in template.walk(template.parse(original)) if isinstance(part, Fill))
    counted = {fill.slot: f"#{fill.counted_by}" for fill in fills if fill.counted_by}
    text = _SLOT.sub(lambda slot: f"{{{slot[1].lower()}{counted.get(slot[1].lower(), '')}}}", answer)
    return _OPENING_OPTION.sub(r"[\1\2]", _SPACE_BEFORE_OPTION.sub(r"[\1", text))


def _places(parts: Template) -> Iterator[tuple[str, int]]:
    """Each slot, with the number of the outermost [ ] that it is in, or 0."""
    for number, part in enumerate(parts, 1):
        for fill in template.walk((part,)):
            yield f"{{{fill.slot}}}", number * isinstance(part, Option)
