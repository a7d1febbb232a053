"""Asking for translations, linking their words, and reviewing them blind."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Path

from dragoman.teach import curriculum, rules
from dragoman.teach.curriculum.prompt import FIELD
from dragoman.teach.lessons import tidy
from dragoman.teach.records import Link
from dragoman.teach.workshop import which_language
from dragoman.web.clinic import HOST_ONLY
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.records import Record
from dragoman.web.workbench.desk import Named, Skipped, TheLessons

router = APIRouter(tags=["translating and reviewing"])

LISTED = 8
Id = Annotated[int, Path(ge=0, lt=2**63)]


class Asking(Skipped):
    author: Name


class Search(Strict):
    author: Name
    text: Text = ""


class Answer(Strict):
    prompt: Text
    author: Name
    text: Text
    links: tuple[Link, ...] = ()


class Draft(Strict):
    language: Name
    text: Text
    translation: Text


class Reading(Named):
    meaning: Text


class Verdict(Named):
    approved: bool


@router.post("/prompts")
def next_prompt(asking: Asking, lessons: TheLessons) -> Record:
    """The `prompt` that is needed most, which others are not given meanwhile, and each stage's `coverage`."""
    prompts = curriculum.next_prompts(lessons, asking.author, 1, asking.skip)
    return {"prompt": next(iter(prompts), None), "coverage": curriculum.coverage(lessons)}


@router.delete("/prompts/{id}", status_code=204, dependencies=HOST_ONLY)
def drop_request(id: str, lessons: TheLessons) -> None:
    """Delete a saved turn unanswered."""
    for request in lessons.requests():
        if id == f"{FIELD}{request.id}":
            lessons.delete_request(request.id)


@router.post("/answers", status_code=204)
def answer(given: Answer, lessons: TheLessons) -> None:
    """It takes the place of the author's earlier answer to this prompt."""
    curriculum.answer(lessons, given.prompt, given.text, given.author, given.links)


@router.post("/answers/search")
def earlier_answers(search: Search, lessons: TheLessons) -> list[Record]:
    """An author's latest answers that hold `text` in either language."""
    wanted = tidy(search.text).casefold()
    found = (
        (prompt, pair)
        for prompt, pair in curriculum.earlier_answers(lessons, search.author)
        if wanted in f"{pair.source}\n{pair.target}".casefold()
    )
    return [
        {"prompt": prompt, "review": pair.reviewer}
        | (
            {"text": pair.target, "links": pair.links}
            if prompt.language == lessons.pack.source
            else {"text": pair.source, "links": _turned(pair.links)}
        )
        for prompt, pair in islice(found, LISTED)
    ]


@router.post("/links")
def propose_links(draft: Draft, lessons: TheLessons) -> Record:
    """The two texts as they would be stored, the spans of their words, and likely links between these."""
    text, translation = tidy(draft.text), tidy(draft.translation)
    if which_language(lessons.pack, draft.language) == lessons.pack.source:
        links = rules.propose_links(lessons.pack, text, translation)
    else:
        links = _turned(rules.propose_links(lessons.pack, translation, text))
    return {
        "text": text,
        "translation": translation,
        "words": rules.word_spans(text),
        "translation_words": rules.word_spans(translation),
        "links": links,
    }


@router.post("/reviews/next")
def next_review(reviewer: Named, lessons: TheLessons) -> Record | None:
    """Someone else's answer, without its source."""
    found = lessons.to_review(reviewer.name)
    return {"id": found[0], "text": found[1]} if found else None


@router.post("/reviews/{id}/meaning")
def read_blind(id: Id, reading: Reading, lessons: TheLessons) -> str:
    """Keep what the reviewer takes it to mean, and give its source."""
    return lessons.read_blind(id, reading.name, reading.meaning)


@router.post("/reviews/{id}/verdict", status_code=204)
def judge(id: Id, verdict: Verdict, lessons: TheLessons) -> None:
    lessons.judge(id, verdict.name, approved=verdict.approved)


def _turned(links: Iterable[Link]) -> list[Link]:
    return [(c, d, a, b) for a, b, c, d in links]
