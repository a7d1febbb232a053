import shutil
from dataclasses import dataclass
from itertools import count

import pytest

from dragoman.packs import Pack
from dragoman.storage import replacing
from dragoman.teach import rules
from dragoman.teach.job import Job
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack
from dragoman.translate.rules import RuleModel

# Minimal pairs of a Spanish-like language. "table", "book" and "white" are never seen with an adjective or a
# noun beside them, "white" only in the masculine, and "chair" only in the word list.
MINIMAL_PAIRS = """
the house = la casa | the car = el coche | the shirt = la camisa | the dog = el perro
the table = la mesa | the book = el libro | a house = una casa | a car = un coche | a book = un libro
the red house = la casa roja | the red car = el coche rojo | the red shirt = la camisa roja
the old house = la casa vieja | the old dog = el perro viejo | the old car = el coche viejo
a red dog = un perro rojo | a new shirt = una camisa nueva | a new car = un coche nuevo
the house is red = la casa es roja | the car is red = el coche es rojo | the dog is old = el perro es viejo
the shirt is old = la camisa es vieja | the car is white = el coche es blanco | the car is new = el coche es nuevo
I see the house = veo la casa | I see the car = veo el coche | I see a dog = veo un perro
I want the shirt = quiero la camisa | I want the car = quiero el coche
"""


def pairs_of(text, kind="sentence"):
    cells = [cell.split("=") for line in text.strip().splitlines() for cell in line.split("|")]
    return [Pair(source.strip(), target.strip(), kind) for source, target in cells]


@dataclass
class Taught:
    lessons: Lessons

    @property
    def folder(self):
        return self.lessons.pack.folder / "learned/rules"

    def build(self, **settings):
        with replacing(self.folder) as out:
            out.mkdir()
            self.scores = rules.build(self.lessons, out, Job(out.parent, **settings))
        return self

    def translator(self, back=False):
        return RuleModel(self.folder).direction(*("en", "xx")[:: -1 if back else 1])

    def say(self, sentence, back=False):
        return self.translator(back).translate(sentence)[0]

    def correct(self, sentence, right, fault, back=False):
        self.lessons.consent("Ana", words="given")
        return rules.correct(
            self.lessons,
            source_tag="xx" if back else "en",
            sentence=sentence,
            wrong=self.say(sentence, back),
            right=right,
            fault=fault,
            author="Ana",
        )


@pytest.fixture(scope="session")
def teach(tmp_path_factory):
    """Starts a pack from lines of `source = target | ...`, or from pairs."""
    root, numbers = tmp_path_factory.mktemp("taught"), count()

    def teach(sentences="", words=""):
        lessons = Lessons(new_pack(root / str(next(numbers)), "xx", "en"))
        given = pairs_of(sentences) if isinstance(sentences, str) else sentences
        lessons.add_pairs([*given, *pairs_of(words, "word")])
        return Taught(lessons)

    return teach


@pytest.fixture(scope="session")
def spanish(teach):
    return teach(MINIMAL_PAIRS, "chair = silla | sore throat = dolor de garganta").build()


@pytest.fixture
def changeable(spanish, tmp_path):
    shutil.copytree(spanish.lessons.pack.folder, tmp_path / "pack")
    return Taught(Lessons(Pack.open(tmp_path / "pack")))
