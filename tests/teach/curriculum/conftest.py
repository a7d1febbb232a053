import pytest

from dragoman.teach.curriculum import answer, next_prompts
from dragoman.teach.lessons import Lessons
from dragoman.teach.workshop import new_pack


@pytest.fixture
def start(tmp_path):
    def make(language="ht", source="en"):
        lessons = Lessons(new_pack(tmp_path / f"{language}-from-{source}", language, source))
        for name in ("One", "Two", "Three"):
            lessons.consent(name, words="given", voice="given")
        return lessons

    return make


@pytest.fixture
def lessons(start):
    return start()


@pytest.fixture
def teach(lessons):
    """Answer prompts by id, as One unless told."""

    def give(answers, author="One"):
        for id, text in answers.items():
            answer(lessons, id, text, author)

    return give


@pytest.fixture
def review(lessons):
    def judge(text, *, approved):
        (pair,) = (pair for pair in lessons.pairs() if pair.target == text)
        lessons.read_blind(pair.id, "Three", "something")
        lessons.judge(pair.id, "Three", approved=approved)

    return judge


@pytest.fixture
def everything():
    return lambda lessons: next_prompts(lessons, "One", 10_000)
