"""Which of a site's terms a transcript may have garbled."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from dragoman.turn import Word

UNSURE = 0.8  # a word less probable than this may be a term that the recogniser does not know
LIKENESS = 65  # of spelling, out of 100
MAX_WORDS = 3  # "a maxi cillin"
MAX_TERMS = 3


def garbled_terms(words: Sequence[Word], terms: Sequence[str]) -> list[str]:
    """The terms spelled nearly, but not quite, like a run of words with an unsure one in it."""
    runs = (words[at : at + size] for size in range(1, MAX_WORDS + 1) for at in range(len(words) - size + 1))
    unsure = [
        _letters("".join(w.text for w in run)) for run in runs if min(w.probability for w in run) < UNSURE
    ]
    if not (unsure and terms):
        return []
    likeness = process.cdist(unsure, list(map(_letters, terms)), scorer=fuzz.ratio).max(axis=0)
    heard = utils.default_process("".join(word.text for word in words))
    near = (terms[at] for at in likeness.argsort()[::-1][:MAX_TERMS] if likeness[at] >= LIKENESS)
    return [term for term in near if utils.default_process(term) not in heard]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
