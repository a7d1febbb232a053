"""Surface realisation: from a template and slot values to a sentence."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dragoman.errors import InputError
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.entry import LABEL_ID, Address, Entry, Wording
from dragoman.translate.phrasebook.slots import TYPED, plural_category, written
from dragoman.translate.phrasebook.template import GENDERED, Fill, Option, Select, Template

Choices = Mapping[str, Mapping[str, Entry]]
"""For each slot that is a choice, the row that labels each of its values."""
_PLURALS = ("zero", "one", "two", "few", "many")
_NUMBERS = {name for name, slot in TYPED.items() if slot.kind in ("amount", "count")}
_TIMES = {name for name, slot in TYPED.items() if slot.kind == "time"}


@dataclass
class Realiser:
    choices: Choices
    language: str
    values: Mapping[str, str]
    address: Address
    blanks: Mapping[str, str] = field(default_factory=dict)
    """What to write for a slot without a value."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """For a slot, another label than its value's own."""
    labels_used: list[Wording] = field(default_factory=list)

    def say(self, text: str) -> str:
        return self._join(template.parse(text)) if "{" in text else text

    def _join(self, parts: Template) -> str:
        return "".join(map(self._part, parts))

    def _part(self, part: str | Fill | Select | Option) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Option):
            needed = (name for name, optional in template.slots(part.parts).items() if not optional)
            return self._join(part.parts) if all(name in self.values for name in needed) else ""
        if isinstance(part, Select):
            options = dict(part.options)
            return self._join(next((options[case] for case in self._cases(part.slot) if case in options), ()))
        if part.slot not in self.values:
            return self.blanks[part.slot]
        if part.slot in TYPED:
            return written(TYPED[part.slot], self.values[part.slot], self.language)
        return self._label(part)

    def _cases(self, slot: str) -> list[str]:
        """The cases that fit, the most particular first."""
        value = getattr(self.address, slot) if slot in GENDERED else self.values.get(slot)
        if value is None:
            return ["other"]
        if slot in _TIMES:
            return [str(int(value.partition(":")[0])), "other"]
        return [value, *([plural_category(value, self.language)] if slot in _NUMBERS else []), "other"]

    def _label(self, fill: Fill) -> str:
        row = self.choices[fill.slot][self.values[fill.slot]]
        said = row.wordings.get(self.language)
        if not said or not said.text:
            raise InputError(f"the book has no words for {row.id} in {self.language!r}; add that row")
        self.labels_used.append(said)
        forms = template.label_forms(self.labels.get(fill.slot, said.text))
        if fill.counted_by:
            forms.setdefault("one", forms[""])
            return next((forms[case] for case in self._cases(fill.counted_by) if case in forms), forms[""])
        return forms.get(fill.form or "", forms[""])


def validate(entry: Entry, choices: Choices) -> None:
    """Refuse an entry that could not be said, or whose languages would not say the same values."""
    if LABEL_ID.fullmatch(entry.id):
        for said in entry.wordings.values():
            for text in said.texts:
                template.label_forms(text)
        return
    spoken: dict[str, dict[str, bool]] = {}
    for tag, said in entry.wordings.items():
        for text in said.texts:
            parts = template.parse(text)
            for part in template.walk(parts):
                _check_part(part, choices)
            slots = template.slots(parts)
            _check_every_case_shows_its_number(parts)
            if text in (said.text, said.familiar):
                spoken[text] = slots
            elif slots != spoken[said.text]:
                raise InputError(f"{text!r} must have the same slots as {said.text!r}")
        if said.recording and any(
            any(template.slots(template.parse(w.text))) for w in entry.wordings.values()
        ):
            raise InputError(f"a recording cannot say a slot's value; remove the one for {tag!r}")
    first = next(iter(spoken), "")
    if odd := next((text for text, slots in spoken.items() if slots != spoken[first]), None):
        raise InputError(f"{odd!r} must have the same slots as {first!r}, and the same ones in [brackets]")


def _check_part(part: Fill | Select, choices: Choices) -> None:
    if part.slot not in (*TYPED, *choices, *(GENDERED if isinstance(part, Select) else ())):
        raise InputError(f"{{{part.slot}}} is not a slot; choose from {', '.join((*TYPED, *choices))}")
    if isinstance(part, Fill):
        if part.counted_by and part.counted_by not in _NUMBERS:
            raise InputError(f"#{part.counted_by} must name a slot that holds a number")
        return
    cases = [case for case, _ in part.options]
    known = ("female", "male") if part.slot in GENDERED else choices.get(part.slot) or _PLURALS
    for case in cases:
        if case not in (*known, "other") and not (part.slot in _NUMBERS | _TIMES and case.isdecimal()):
            raise InputError(f"{case!r} is not a case of {part.slot}; choose from {', '.join(known)}, other")
    if part.slot not in GENDERED and "other" not in cases:
        raise InputError(f"{{{part.slot}: ...}} needs the case other=")


def _check_every_case_shows_its_number(parts: Template) -> None:
    """ "{days: one=day; other=days}" alone would say no number."""
    shown = {part.slot for part in template.walk(parts) if isinstance(part, Fill)}
    if silent := sorted((template.slots(parts).keys() & (_NUMBERS | _TIMES)) - shown):
        raise InputError(f"the number is never said; add {{{silent[0]}}}")
