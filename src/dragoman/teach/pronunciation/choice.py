"""Which word to ask about next: one that is often used, and whose spelling shows most that is still unknown."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from dragoman.speak.taught import words
from dragoman.speak.taught.spelling import MAX_LETTERS, fold
from dragoman.teach.lessons import Lessons

POOL = 5000  # the commonest words
LONGEST_RUN = 3  # of letters
FADING = 0.4  # what a run of letters is still worth each time that it has been seen


def word_counts(lessons: Lessons) -> Counter[str]:
    """Over all of the pack's text in the taught language."""
    texts = {pair.target for pair in lessons.pairs() if "{" not in pair.target and pair.kind != "template"}
    texts.update(lessons.texts(), (recording.text for recording in lessons.recordings()))
    return Counter(word for text in sorted(texts) for word in words(text) if len(word) <= MAX_LETTERS)


def most_useful(counts: Mapping[str, int], known: Iterable[str], skip: Collection[str] = ()) -> str | None:
    known = set(map(fold, known))
    pool = [word for word, _ in Counter(counts).most_common(POOL + len(known))]
    spread = Counter(run for word in pool for run in _runs(word))
    seen = Counter(run for word in known for run in _runs(word))
    worth = {run: math.sqrt(count) * FADING ** seen[run] for run, count in spread.items()}

    def use(word: str) -> float:
        """A long word shows more, but takes longer to check."""
        return (1 + sum(map(worth.__getitem__, _runs(word)))) * math.sqrt(counts[word] / len(word))

    return max((word for word in pool if word not in known and word not in skip), key=use, default=None)


@lru_cache(maxsize=4 * POOL)
def _runs(word: str) -> tuple[str, ...]:
    edged = f" {word} "
    sizes = range(1, LONGEST_RUN + 1)
    return tuple(sorted({edged[at : at + n] for n in sizes for at in range(len(edged) - n + 1)} - {" "}))
