"""The template notation of a phrase.

{days}                              a slot's value
{place.the}                         a named form of the value's label
{form#amount}                       the form of the label that agrees with a number
{days: 1=a day; other={days} days}  a choice by value, by CLDR plural category, by a time's hour, or by gender
[ for {days} days]                  left out unless its slots are given
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from dragoman.errors import InputError

MAX_CHARACTERS = 2_000
MAX_DEPTH = 4
GENDERED = ("speaker", "listener")
_SLOT = re.compile(r"\s*([a-z_]+)(?:\.([a-z_]+)|#([a-z_]+))?\s*", re.IGNORECASE)
_MARKS = re.compile(r"[{}\[\]]")


@dataclass(frozen=True)
class Fill:
    slot: str
    form: str | None = None
    counted_by: str | None = None


@dataclass(frozen=True)
class Select:
    slot: str
    options: tuple[tuple[str, "Template"], ...]


@dataclass(frozen=True)
class Option:
    parts: "Template"


Template: TypeAlias = tuple[str | Fill | Select | Option, ...]


@lru_cache(maxsize=4096)
def parse(text: str, depth: int = 0) -> Template:
    if len(text) > MAX_CHARACTERS or depth > MAX_DEPTH:
        raise InputError(
            f"a phrase may have {MAX_CHARACTERS:,} characters and {MAX_DEPTH} levels of brackets"
        )
    parts: list[str | Fill | Select | Option] = []
    done = 0
    for start, end in _groups(text):
        inner = text[start + 1 : end - 1]
        parts += text[done:start], _placeholder(inner, depth) if text[start] == "{" else _option(inner, depth)
        done = end
    return tuple(part for part in (*parts, text[done:]) if part)


def split(text: str, separator: str) -> list[str]:
    """Cut at each separator that is outside all brackets."""
    hidden = text
    for start, end in _groups(text):
        hidden = hidden[:start] + " " * (end - start) + hidden[end:]
    cuts = [-1, *(found.start() for found in re.finditer(re.escape(separator), hidden)), len(text)]
    return [text[start + 1 : end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007


def slots(template: Template, optional: bool = False) -> dict[str, bool]:
    """The slots in their order, each with whether it may be left out."""
    found: dict[str, bool] = {}
    for part in template:
        named: list[tuple[str, bool]] = []
        if isinstance(part, Option):
            named += slots(part.parts, True).items()
        elif not isinstance(part, str):
            named.append((part.slot, optional))
        if isinstance(part, Select):
            named += (item for _, option in part.options for item in slots(option, optional).items())
        for name, spare in named:
            found[name] = found.get(name, True) and spare
    return {name: spare for name, spare in found.items() if name not in GENDERED}


def walk(template: Template) -> Iterator[Fill | Select]:
    for part in template:
        if isinstance(part, Option):
            yield from walk(part.parts)
        elif not isinstance(part, str):
            yield part
            for _, option in part.options if isinstance(part, Select) else ():
                yield from walk(option)


def label_forms(label: str) -> dict[str, str]:
    """The forms of a label such as "tablet; other=tablets". The first goes by the empty name."""
    first, *rest = label.split(";")
    forms = {"": first.strip()}
    for item in filter(str.strip, rest):
        name, equals, form = item.partition("=")
        if not equals or not form.strip():
            raise InputError(f"{item.strip()!r} must be a form's name, = and the form, as in other=tablets")
        forms[name.strip().lower()] = form.strip()
    return forms


def _groups(text: str) -> Iterator[tuple[int, int]]:
    opened: list[int] = []
    for mark in _MARKS.finditer(text) if "{" in text or "}" in text else ():
        if mark[0] in "{[":
            opened.append(mark.start())
        elif not opened or text[opened[-1]] + mark[0] not in ("{}", "[]"):
            raise InputError(f"the {mark[0]} in {text[:60]!r} closes nothing")
        elif len(opened) == 1:
            yield opened.pop(), mark.end()
        else:
            opened.pop()
    if opened:
        raise InputError(f"the {text[opened[-1]]} in {text[:60]!r} is never closed")


def _option(inner: str, depth: int) -> Option | str:
    """Square brackets around no slot are just text."""
    parts = parse(inner, depth + 1)
    return Option(parts) if any(walk(parts)) else f"[{inner}]"


def _placeholder(inner: str, depth: int) -> Fill | Select:
    head, colon, body = inner.partition(":")
    name = _SLOT.fullmatch(head.lower())
    if not name or (colon and name.lastindex != 1):
        raise InputError(f"{{{inner[:40]}}} does not begin with the name of a slot, as {{days}} does")
    if not colon:
        return Fill(*name.groups())
    options = []
    for item in split(body, ";"):
        key, equals, text = item.partition("=")
        if not equals:
            raise InputError(f"{item.strip()!r} must be a case, = and its words, as in one=day")
        options.append((key.strip().lower(), parse(text.strip(), depth + 1)))
    return Select(name[1], tuple(options))
