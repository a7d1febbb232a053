"""Bootstrapping (Davel and Barnard, 2004): guess a word, have it corrected, and learn again at once."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dragoman.errors import InputError
from dragoman.packs.pack import LEARNED, SCORES
from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.phonetics import Sounds
from dragoman.speak.taught.spelling import fold, spell
from dragoman.speak.taught.transcription import speakable
from dragoman.storage import lock, replacing
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.pronunciation.building import relearn
from dragoman.teach.pronunciation.choice import most_useful, word_counts

RECENT = 30
PLATEAU_GUESSES = 200  # with fewer, chance hides the trend
PLATEAU_GAIN = 0.02


@dataclass(frozen=True)
class Question:
    word: str
    guess: Sounds
    count: int
    """How often the pack's text has it."""


@dataclass(frozen=True)
class Standing:
    words: int
    recent: int
    """How many of the latest guesses `right` counts among. Each was made before its answer was known."""
    right: int
    helping: bool
    """Whether more words are still making the guesses better."""


def next_word(lessons: Lessons, skip: Collection[str] = ()) -> Question | None:
    counts = word_counts(lessons)
    word = most_useful(counts, lessons.pronunciations(), set(map(fold, skip)))
    return Question(word, Pronouncer.of(lessons.pack).pronounce(word), counts[word]) if word else None


def teach_word(lessons: Lessons, word: str, sounds: Sequence[str]) -> Standing:
    word, said = tidy(word), tuple(tidy(" ".join(sounds)).split())
    if not spell(word) or not speakable(said):
        raise InputError("give a word and its sounds, with a space between one sound and the next")
    folder = lessons.pack.folder / LEARNED / "pronunciation"
    with lock(folder):
        before, guesses = Pronouncer.of(lessons.pack), _guesses(lessons)
        if fold(word) not in map(fold, lessons.pronunciations()):
            guesses += "01"[before.pronounce(word) == said]
        lessons.add_pronunciations([(word, said)])
        with replacing(folder) as draft:
            draft.mkdir()
            scores = relearn(lessons, draft, before.related) | {"guesses": guesses}
            (draft / SCORES).write_text(json.dumps(scores), "utf-8")
    return standing(lessons)


def standing(lessons: Lessons) -> Standing:
    right = [guess == "1" for guess in _guesses(lessons)]
    return Standing(len(lessons.pronunciations()), len(right[-RECENT:]), sum(right[-RECENT:]), helping(right))


def helping(right: Sequence[bool]) -> bool:
    """Not once nearly every guess is right, nor once doubling the words has brought next to nothing."""
    if sum(right[-RECENT:]) >= RECENT - 1:
        return False
    if len(right) < PLATEAU_GUESSES:
        return True
    earlier, later = right[len(right) // 4 : len(right) // 2], right[len(right) // 2 :]
    return sum(later) / len(later) - sum(earlier) / len(earlier) >= PLATEAU_GAIN


def _guesses(lessons: Lessons) -> str:
    """A 1 for each guess that was right and a 0 for each that was not, oldest first."""
    return str(lessons.pack.scores("pronunciation").get("guesses", ""))
