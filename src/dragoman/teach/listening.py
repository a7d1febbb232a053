"""The listening test: speakers score each of a pack's voices on one sentence, not knowing which is which."""

import random
from collections.abc import Iterator, Sequence

from dragoman.errors import InputError
from dragoman.speak.taught import voice_names
from dragoman.teach.held_out import draw
from dragoman.teach.lessons import Lessons

WORDS = range(2, 16)
REPLAYED = "recorded"  # that voice plays takes back, and has nothing to say of a new sentence


def sentences(lessons: Lessons) -> Iterator[str]:
    """Short ones in random order. None was recorded, so no voice has an easier task than in use."""
    recorded = {draw(take.text) for take in lessons.recordings()}
    known = {pair.target for pair in lessons.pairs() if pair.kind != "template"} | set(lessons.texts())
    short = [text for text in known if len(text.split()) in WORDS]
    return (text for text in random.sample(short, len(short)) if draw(text) not in recorded)


def voices(lessons: Lessons, sentence: str, listener: str) -> list[str]:
    """In an order that is fixed for this sentence and listener, and tells nothing."""
    names = (name for name in voice_names(lessons.pack) if name != REPLAYED)
    return sorted(names, key=lambda name: draw(f"{listener} {sentence} {name}"))


def rate(lessons: Lessons, sentence: str, listener: str, scores: Sequence[int]) -> None:
    """`scores` are in the order of `voices`."""
    names = voices(lessons, sentence, listener)
    if len(names) != len(scores):
        raise InputError("the voices have changed during this test; go on to the next sentence")
    with lessons.together():
        for name, score in zip(names, scores, strict=True):
            lessons.rate(name, sentence, listener, score)
