"""What to ask next, and how much has been answered."""

import threading
import time
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from dragoman.errors import Unavailable
from dragoman.teach.curriculum.answers import Answers, field_prompts
from dragoman.teach.curriculum.elicitation import Elicitation
from dragoman.teach.curriculum.phrase_table import held_phrases
from dragoman.teach.curriculum.prompt import PHRASE, PLURAL, STAGES, Coverage, Prompt
from dragoman.teach.curriculum.screen import held_screen
from dragoman.teach.curriculum.syllabus import Syllabus, syllabus_of
from dragoman.teach.lessons import Lessons

RESERVED_S = 15 * 60
_reserved: dict[Path, dict[str, tuple[float, frozenset[str]]]] = {}
"""For each pack and volunteer, until when the prompts that she was last given are hers."""
_reserving = threading.Lock()


def next_prompts(lessons: Lessons, author: str, count: int = 10, skip: Iterable[str] = ()) -> list[Prompt]:
    """The most useful prompts that have no answer. Those that others have in hand are given only as the last."""
    author, skipped, count = lessons.person(author).name.casefold(), frozenset(skip), max(count, 0)
    syllabus = syllabus_of(lessons.pack)
    answers = Answers.of(lessons, syllabus)
    prompts, done = _standing(lessons, syllabus, answers)
    waiting = [p for p in prompts if p.stage != "grammar" and p.id not in done and p.id not in skipped]

    def choose(taken: Container[str]) -> Iterator[Prompt]:
        yield from (prompt for prompt in waiting if prompt.id not in taken)
        yield from (item.prompt for item in Elicitation(syllabus, answers).order(skipped, taken))

    with _reserving:
        now, hands = time.monotonic(), _reserved.setdefault(lessons.pack.folder.resolve(), {})
        for name in [name for name, (until, _) in hands.items() if name == author or until < now]:
            del hands[name]
        taken = frozenset[str]().union(*(ids for _, ids in hands.values()))
        chosen = list(islice(choose(taken), count)) or list(islice(choose(()), count))
        hands[author] = now + RESERVED_S, frozenset(prompt.id for prompt in chosen)
    if count and not chosen and not syllabus.corpus:
        lacks = "no sentences to ask" if syllabus.prompts else "no phrasebook and no sentences to ask"
        raise Unavailable(
            f"Dragoman has {lacks} in {syllabus.source.name}; import pairs of your own, or start a pack that "
            "is taught from English, Spanish or French"
        )
    return [addressed(prompt, lessons, answers) for prompt in chosen]


def coverage(lessons: Lessons) -> list[Coverage]:
    """For each stage, in the order in which they are asked."""
    syllabus = syllabus_of(lessons.pack)
    prompts, done = _standing(lessons, syllabus, Answers.of(lessons, syllabus))
    total = Counter(prompt.stage for prompt in prompts)
    answered = Counter(prompt.stage for prompt in prompts if prompt.id in done)
    return [Coverage(stage, answered[stage], total[stage]) for stage in STAGES]


def addressed(prompt: Prompt, lessons: Lessons, answers: Answers) -> Prompt:
    """A prompt of the syllabus as it is put for one pack."""
    if prompt.stage == "field":
        return prompt
    return replace(prompt, answer_language=lessons.pack.tag, draft=answers.text(prompt.differs_from))


def _standing(lessons: Lessons, syllabus: Syllabus, answers: Answers) -> tuple[list[Prompt], set[str]]:
    """All prompts, and the ids of those that are done. So is a phrase that the pack had from elsewhere."""
    held = (PHRASE + id + form for id in held_phrases(lessons.pack) for form in ("", PLURAL))
    return [*field_prompts(lessons, syllabus), *syllabus.prompts.values()], {
        *answers.given,
        *held,
        *held_screen(lessons.pack),
    }
