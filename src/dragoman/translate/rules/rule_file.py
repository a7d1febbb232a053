"""The text files of a taught model, and which of their lines people wrote or struck out."""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import regex

from dragoman.errors import InputError
from dragoman.translate.rules.statements import Never, Statement, parse

RULES, AS_LEARNED, CORRECTIONS = "rules.txt", "rules.as-learned", "corrections.txt"
MAX_BYTES, MAX_LINE = 50_000_000, 200_000
_HEADING = regex.compile(r"\[\s*([\w-]+)\s*>\s*([\w-]+)\s*\]")


@dataclass(frozen=True)
class Line:
    direction: str
    number: int
    text: str
    comment: str

    def statement(self, path: Path) -> Statement:
        try:
            return parse(self.text)
        except InputError as error:
            raise InputError(f"{path}, line {self.number} ({self.text[:60]}): {error}") from None

    def __str__(self) -> str:
        return f"{self.text}  # {self.comment}".lstrip() if self.comment else self.text


@dataclass
class Section:
    """What the rule file says of one direction."""

    learned: list[Statement] = field(default_factory=list)
    edited: list[Statement] = field(default_factory=list)
    """A learned line that was struck out is here as a `Never`."""
    edits: list[str] = field(default_factory=list)
    """The same as lines, with their comments, to carry into the next build."""


def lines(path: Path, directions: Collection[str]) -> Iterator[Line]:
    """The lines under a heading that have a statement or a comment."""
    known = {direction.lower(): direction for direction in directions}
    direction = ""
    for number, whole in enumerate(_text(path).split("\n"), 1):
        if len(whole) > MAX_LINE:
            raise InputError(f"{path}, line {number}: it is over {MAX_LINE:,} characters long; split it")
        text, _, comment = whole.partition("#")
        text = " ".join(text.split())
        heading = _HEADING.fullmatch(text) if text.startswith("[") else None
        if heading:
            direction = known.get(f"{heading[1]}>{heading[2]}".lower(), "")
        if text and not direction:
            choices = " or ".join(f"[{each}]" for each in directions)
            raise InputError(f"{path}, line {number} ({text[:60]}): the heading here must be {choices}")
        if direction and not heading and (text or comment.strip()):
            yield Line(direction, number, text, comment.strip())


def read_rules(folder: Path, directions: Collection[str]) -> dict[str, Section]:
    sections = {direction: Section() for direction in directions}
    learned = list(lines(folder / AS_LEARNED, directions))
    written = list(lines(folder / RULES, directions))
    comments = {line.comment for line in learned}
    before, now = ({(line.direction, line.text) for line in each} for each in (learned, written))
    for line in learned:
        if line.text and (line.direction, line.text) not in now:
            struck = line.statement(folder / AS_LEARNED)
            if not isinstance(struck, Never):
                sections[line.direction].edited.append(Never(struck))
                sections[line.direction].edits.append(f"never {line.text}")
    for line in written:
        section = sections[line.direction]
        if line.text and (line.direction, line.text) not in before:
            section.edited.append(line.statement(folder / RULES))
            section.edits.append(str(line))
        elif line.comment and line.comment not in comments:
            section.edits.append(f"# {line}" if line.text else str(line))
        if (line.direction, line.text) in before and line.text and not line.text.startswith("word "):
            section.learned.append(line.statement(folder / RULES))  # the phrase table has the learned words
    return sections


def read_corrections(folder: Path, directions: Collection[str]) -> dict[str, list[Statement]]:
    found: dict[str, list[Statement]] = {direction: [] for direction in directions}
    for line in lines(folder / CORRECTIONS, directions):
        if line.text:
            found[line.direction].append(line.statement(folder / CORRECTIONS))
    return found


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes")
        return unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8") from error
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing; restore it, or delete its folder and build again") from error
