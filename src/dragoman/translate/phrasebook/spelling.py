"""Offers in a taught language, whose meanings no encoder knows: the phrases that are spelled nearly the same."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from dragoman.facts import Fact
from dragoman.facts.words import fold
from dragoman.translate.phrasebook import closeness
from dragoman.translate.phrasebook.index import Index, Listed, Sentence

_LEAST_PERCENT, _EVEN_PERCENT, _CHANCE_PER_PERCENT = 70, 80, 0.02
"""The chance is a rule of thumb: even where four letters in five agree, and 0.7 where nine in ten do."""
_MOST = 8


def spelled_alike(said: Sentence, near: Iterable[Listed], index: Index) -> list[tuple[float, Listed]]:
    """Each with the chance that it was meant. None has another number, side, drug or negation."""
    wordings = list(dict.fromkeys((*near, *(each for listed in index.wordings.values() for each in listed))))
    letters = [_letters(listed.sentence) for listed in wordings]
    found = process.extract(
        _letters(said), letters, scorer=fuzz.ratio, score_cutoff=_LEAST_PERCENT, limit=_MOST
    )
    facts = index.reader.read(said.text)
    return [
        (0.5 + (percent - _EVEN_PERCENT) * _CHANCE_PER_PERCENT, wordings[place])
        for _, percent, place in found
        for theirs in [index.reader.read(wordings[place].sentence.text)]
        if not closeness.contradicts((facts, theirs)) and _denies(facts) == _denies(theirs)
    ]


def _letters(sentence: Sentence) -> str:
    """Without spaces and accents, which a recogniser and a typist get wrong first."""
    return fold("".join(token.number or token.word for token in sentence.whole.tokens))


def _denies(facts: Sequence[Fact]) -> bool:
    return any(fact.kind == "negation" and fact.certain for fact in facts)
