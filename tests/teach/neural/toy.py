"""A language with a word for each English word, and its adjectives after their nouns."""

import itertools
import random

from dragoman.teach import neural
from dragoman.teach.job import Job
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack

PEOPLE = {"mother": "ama", "father": "tata", "nurse": "yatiri", "doctor": "qulliri", "child": "wawa"}
VERBS = {"sees": "uñji", "wants": "muni", "takes": "apaki", "brings": "puriyi", "has": "utji"}
COLOURS = {"red": "wila", "white": "janqu", "black": "chiyara", "green": "chuxña"}
THINGS = {"water": "uma", "bread": "tanta", "salt": "jayu", "soap": "saqta", "rice": "arusa"}
MEDICINES = {"syrup": "miskʼi", "cream": "llusiña"}


def sentences(things=THINGS):
    pairs = [
        (
            f"The {who} {does} {colour} {thing}.",
            f"{PEOPLE[who]} {things[thing]} {COLOURS[colour]} {VERBS[does]}.",
        )
        for who, does, colour, thing in itertools.product(PEOPLE, VERBS, COLOURS, things)
    ]
    random.Random(0).shuffle(pairs)
    return pairs


def lessons_of(folder, pairs, language="qaa"):
    lessons = Lessons(new_pack(folder, language, "en"))
    lessons.add_pairs(Pair(*pair) for pair in pairs)
    return lessons


def build(lessons, seconds=3600, **job):
    """The lessons are so few that training ends long before the hour does."""
    out = lessons.pack.folder / "learned/neural"
    out.mkdir(parents=True, exist_ok=True)
    return neural.build(lessons, out, Job(lessons.pack.folder / ".work", seconds, **job))
