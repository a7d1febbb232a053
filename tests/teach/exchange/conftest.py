import itertools
import random

import pytest

from dragoman.teach.lessons import Lessons
from dragoman.teach.workshop import new_pack


@pytest.fixture
def new_lessons(tmp_path):
    numbers = itertools.count()
    return lambda tag="ht", source="en", **details: Lessons(
        new_pack(tmp_path / f"pack-{next(numbers)}", tag, source, **details)
    )


@pytest.fixture
def lessons(new_lessons):
    return new_lessons()


@pytest.fixture
def saved(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def parallel():
    """Sentences in two made-up languages that share no spelling and put their words in opposite orders."""
    chance = random.Random(1)

    def word(letters):
        return "".join(chance.choices(letters, k=chance.randint(3, 8)))

    lexicon = [(word("bcdfgae"), word("klmnpou")) for _ in range(300)]
    weights = [1 / rank for rank in range(3, 303)]
    sentences = (chance.choices(lexicon, weights, k=chance.choice([3, 4, 6, 9, 13, 20])) for _ in range(200))
    return [
        (
            " ".join(a for a, _ in each).capitalize() + ".",
            " ".join(b for _, b in each[::-1]).capitalize() + ".",
        )
        for each in sentences
    ]
