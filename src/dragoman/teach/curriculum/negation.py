"""Finding how a language says "not", be it a word or a part of one, from sentences and their translations.

No volunteer can be asked for an affix. So markers are chosen one by one, each as the most telling among the
sentences that the earlier ones leave, by Dunning's log-likelihood ratio.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import log

from dragoman.facts.words import is_unspaced
from dragoman.teach.curriculum.evidence import DENIED, HEDGED, Evidence, Sentences, members

MAX_MARKERS = 12
_MIN_SENTENCES, _MIN_SHARE = 3, 0.03
"""Of the negative ones, that a marker must add."""
_MAX_AFFIX_LETTERS = 6
_MIN_PRECISION = 0.35
_MAX_STRAYS = 0.05 / 8
"""For each word of the affirmative sentences, how many may have a marker: one in twenty, if they are of eight words.
Such a sentence is held for nothing, and in such a one a lost negation would pass."""
_MARGIN = 5
"""By which the ratio must exceed what the best of so many candidates reaches by chance."""


@dataclass(frozen=True)
class Negation:
    markers: list[str]
    """Patterns of the facts vocabulary."""
    idioms: list[str]
    """Patterns for where a marker denies nothing, as the "pa" of Haitian "fwa pa jou", times a day."""
    found: int
    negatives: int


def learn_negation(evidence: Evidence, answers: Collection[str] = ()) -> Negation:
    """`answers` are the words for "no", which often opens a negative sentence without being its negation."""
    negative = evidence.values.get(DENIED, 0)
    affirmative = evidence.all & ~evidence.values.get(HEDGED, 0)
    candidates = _candidates(evidence, negative)
    rivals = Counter("*" in pattern for pattern in candidates)
    least = max(_MIN_SENTENCES, _MIN_SHARE * negative.bit_count())
    strays = max(2, _MAX_STRAYS * sum(len(evidence.targets[number]) for number in members(affirmative)))
    plain = affirmative & ~evidence.values.get("frequency", 0)  # there a marker is taken for an idiom
    markers, covered = list[str](), 0
    while len(markers) < MAX_MARKERS:
        yes, no, ranked = negative & ~covered, plain & ~covered, []
        room = strays - (plain & covered).bit_count()
        for pattern, sentences in candidates.items():
            hits, misses = (sentences & yes).bit_count(), (sentences & no).bit_count()
            if hits >= max(least, _MIN_PRECISION * (hits + misses)) and misses <= room:
                chance = 2 * log(rivals["*" in pattern]) + _MARGIN + 2 * pattern.count("*")
                ratio = _ratio(hits, misses, yes.bit_count() - hits, no.bit_count() - misses)
                ranked.append((ratio - chance, len(pattern), pattern))
        telling = (pattern for margin, _, pattern in sorted(ranked, reverse=True) if margin > 0)
        if not (best := next((p for p in telling if not _one_topic(candidates[p] & yes, evidence)), None)):
            break
        markers.append(best)
        covered |= candidates[best]
        for part in (part for word in answers for part in _parts(word)):
            candidates.pop(part, None)
    idioms = sorted(set(_idioms(markers, evidence, negative, affirmative)))
    return Negation(markers, idioms, (negative & covered).bit_count(), negative.bit_count())


def _candidates(evidence: Evidence, negative: Sentences) -> dict[str, Sentences]:
    words = {word: sentences for word, sentences in evidence.words.items() if word[0].isalpha()}
    found = dict.fromkeys((part for word in words if words[word] & negative for part in _parts(word)), 0)
    for word, sentences in words.items():
        for part in found.keys() & _parts(word):
            found[part] |= sentences
    return {part: each for part, each in found.items() if (each & negative).bit_count() >= _MIN_SENTENCES}


def _parts(word: str) -> set[str]:
    parts, shortest = {word}, 1 if is_unspaced(word) else 2
    for size in range(shortest, min(len(word), _MAX_AFFIX_LETTERS) + 1):
        pieces = [word[start : start + size] for start in range(len(word) - size + 1)]
        parts.add(f"{pieces[0]}*")
        parts.update(f"*{piece}*" for piece in pieces if piece[0].isalpha())
        parts.update([f"*{pieces[-1]}"] * pieces[-1][0].isalpha())
    return parts


def _ratio(hits: int, misses: int, unfound: int, rest: int) -> float:
    """G² of a two-by-two table; 0 if the pattern is no commoner in negative sentences."""

    def spread(*counts: int) -> float:
        return -sum(count * log(count / sum(counts)) for count in counts if count)

    if hits * rest <= misses * unfound:
        return 0
    return 2 * (spread(hits + unfound, misses + rest) - spread(hits, misses) - spread(unfound, rest))


def _one_topic(sentences: Sentences, evidence: Evidence) -> bool:
    """If they are all "don't know", the pattern may be the word for "know"."""
    return any(sentences & having == sentences for having in evidence.content.values())


def _idioms(
    markers: list[str], evidence: Evidence, negative: Sentences, affirmative: Sentences
) -> Iterator[str]:
    """A marker between two words is an idiom if that recurs, or tells a frequency, and is never a negation.

    The word after it is enough if the two always tell a frequency.
    """
    frequencies = evidence.values.get("frequency", 0)
    for marker in markers:
        around = {
            (before, word, after)
            for number in members(evidence.words.get(marker, 0) & affirmative)
            for keys in [evidence.targets[number]]
            for before, word, after in zip(keys, keys[1:], keys[2:], strict=False)
            if word == marker and before[0].isalpha() and after[0].isalpha()
        }
        for run in around:
            sentences, shorter = evidence.having(run), evidence.having(run[1:])
            if shorter.bit_count() > 1 and not shorter & ~(frequencies & affirmative):
                yield "{} <{}>".format(*run[1:])
            elif not sentences & negative and (sentences.bit_count() > 1 or sentences & frequencies):
                yield "<{}> {} <{}>".format(*run)
