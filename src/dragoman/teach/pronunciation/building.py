"""Learning a pack's pronunciations, and scoring them on words that were kept back."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.phonetics import Sounds
from dragoman.speak.taught.spelling import MAX_LETTERS, read_as
from dragoman.speak.voice import scripts
from dragoman.teach.held_out import MOST, SHARE, draw
from dragoman.teach.job import Job, Scores
from dragoman.teach.lessons import Lessons
from dragoman.teach.pronunciation.choice import word_counts
from dragoman.teach.pronunciation.learning import learn

LEAST_HELD_OUT = 5
SPELLING = "spelling"


def build(lessons: Lessons, out: Path, job: Job) -> Scores:
    """`job.start_from` is eSpeak NG's name for a related language, or "spelling". It holds until it is changed."""
    earlier = lessons.pack.scores("pronunciation")
    related = (job.start_from or str(earlier.get("related", ""))).strip().lower()
    related = "" if related == SPELLING else related
    if related:
        read_as("a", related)  # an unknown name must show now
    given = lessons.pronunciations()
    drawn = sorted((draw(word), word) for word in given if len(word) <= MAX_LETTERS)
    held = {word: given[word] for number, word in drawn[:MOST] if number < SHARE and given[word]}
    scores: Scores = {"guesses": earlier["guesses"]} if "guesses" in earlier else {}
    if LEAST_HELD_OUT <= len(held) < len(given):
        job.report("scoring", 0.0)
        rest = {word: sounds for word, sounds in given.items() if word not in held}
        scores |= errors(learn(rest, related, quick=True), held)  # so the score errs a little on the bad side
    job.report("learning", 0.5)
    return relearn(lessons, out, related) | scores


def relearn(lessons: Lessons, out: Path, related: str) -> Scores:
    given = lessons.pronunciations()
    written_in = sorted(scripts("".join([*word_counts(lessons), *given])))
    replace(learn(given, related), scripts=written_in).save(out)
    return {"words": len(given), "related": related}


def errors(pronouncer: Pronouncer, right: Mapping[str, Sounds]) -> Scores:
    """In percent."""
    wrong = list(map(Levenshtein.distance, pronouncer.pronounce_all(right), right.values()))
    return {
        "held_out": len(right),
        "word_errors": round(100 * sum(map(bool, wrong)) / len(right), 1),
        "sound_errors": round(100 * sum(wrong) / sum(map(len, right.values())), 1),
    }
