"""Which prompts have an answer, and which of several answers counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from dragoman.packs import Pack
from dragoman.packs.pack import MANIFEST
from dragoman.teach.curriculum.prompt import FIELD, Prompt
from dragoman.teach.curriculum.syllabus import Syllabus, tokens
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair


@dataclass
class Answers:
    given: dict[str, list[Pair]] = field(default_factory=dict)
    """By prompt, oldest first."""
    words: set[str] = field(default_factory=set)
    """The words of the corpus that some pair has translated."""

    @classmethod
    def among(cls, pairs: Iterable[Pair], syllabus: Syllabus) -> Self:
        """An answer to a prompt whose text has since changed does not count."""
        found = cls()
        for pair in pairs:
            prompt = syllabus.prompts.get(pair.prompt)
            if pair.prompt.startswith(FIELD) or (prompt and prompt.text == pair.source):
                found.given.setdefault(pair.prompt, []).append(pair)
            if pair.kind == "template":
                continue
            words = tokens(pair.source)
            found.words.update(syllabus.words.intersection(words))
            alike = syllabus.importable.get(words, ())
            for other in alike if not prompt or prompt in alike else ():  # else it was answered to a hint
                if other is not prompt and _serves(pair, other):
                    found.given.setdefault(other.id, []).append(pair)
        return found

    @classmethod
    def of(cls, lessons: Lessons, syllabus: Syllabus) -> Self:
        """Quick, as imported pairs are read again only when they have changed."""
        made = (lessons.pack.folder / MANIFEST).stat().st_mtime_ns
        imported = _unprompted(lessons.pack, syllabus, (made, *lessons.stamp()))
        found = cls.among(lessons.pairs(prompted=True), syllabus)
        found.words |= imported.words
        for id, pairs in imported.given.items():
            found.given[id] = pairs + found.given.get(id, [])
        return found

    def __contains__(self, id: object) -> bool:
        return id in self.given

    def best(self, id: str) -> Pair | None:
        """Approved before not; then one given to this very prompt, a volunteer's before an import, the latest."""
        pairs = reversed(self.given.get(id, ()))
        return max(pairs, key=lambda p: (bool(p.reviewer), p.prompt == id, bool(p.author)), default=None)

    def text(self, id: str) -> str:
        return pair.target if (pair := self.best(id)) else ""


def field_prompts(lessons: Lessons, syllabus: Syllabus) -> Iterator[Prompt]:
    source, taught = syllabus.source.tag, lessons.pack.tag
    for turn in lessons.requests():
        back = turn.language == taught
        hint = f"{syllabus.message('field_back' if back else 'field')} {turn.note}".strip()
        languages = (taught, source) if back else (source, taught)
        if turn.heard and (back or turn.language == source):
            yield Prompt(
                f"{FIELD}{turn.id}",
                "field",
                turn.heard,
                *languages,
                hint,
                "correction",
                draft=turn.translation,
            )


def is_one_form(text: str) -> bool:
    """Not a list of several, as dictionaries give."""
    return not any(mark in text for mark in ",;/|()،؛，、")


def _serves(pair: Pair, prompt: Prompt) -> bool:
    """A word list's "no" or "stop" may not be the sentence, and a row may have been left untranslated."""
    if "{" in pair.target or "}" in pair.target or not any(map(str.isalpha, pair.target)):
        return False
    if tokens(pair.target) == tokens(pair.source):
        return False
    if prompt.kind == "word":
        return is_one_form(pair.target) and not any(map(str.isdigit, pair.target))
    return pair.kind != "word"


@lru_cache(maxsize=4)
def _unprompted(pack: Pack, syllabus: Syllabus, stamp: tuple[float, ...]) -> Answers:
    return Answers.among((pair for pair in Lessons(pack).pairs() if not pair.prompt), syllabus)
