"""Proposing links between the words of a new pair, and listing the lexicon."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from dragoman.packs import Pack
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Link, Pair
from dragoman.teach.rules.alignment import align
from dragoman.teach.rules.corpus import bitext
from dragoman.teach.rules.memory import PART, directions
from dragoman.teach.rules.writing import entries
from dragoman.translate.rules.model import Statistics
from dragoman.translate.rules.words import folded, is_word, token_spans

SEARCHED, PER_WORD, LATEST = 20_000, 25, 60


def propose_links(pack: Pack, source: str, target: str) -> list[Link]:
    """Between whole words, by the lessons as they stand. No build is needed."""
    taught = deque((pair for pair in Lessons(pack).pairs() if pair.kind != "template"), SEARCHED)
    spans = token_spans(source), token_spans(target)
    links = [(*spans[0][i], *spans[1][j]) for i, j in linked(source, target, taught)]
    return [(a, b, c, d) for a, b, c, d in links if is_word(source[a:b]) and is_word(target[c:d])]


def linked(source: str, target: str, taught: Sequence[Pair]) -> list[tuple[int, int]]:
    """Links between tokens, from aligning a pair together with the taught ones that bear on it."""
    pairs = [Pair(source, target), *_related(source, target, taught)]
    aligned = align(bitext(pairs))
    return sorted((i, j) for i, j in aligned.links.tolist() if i < aligned.source.lengths[0])


def _related(source: str, target: str, taught: Sequence[Pair]) -> list[Pair]:
    """The shortest few with each of its words' stems, and the latest few."""
    chosen = set(range(max(0, len(taught) - LATEST), len(taught)))
    order = sorted(range(len(taught)), key=lambda n: len(taught[n].source))
    for text, side in ((source, "source"), (target, "target")):
        texts = [f" {getattr(taught[n], side).lower()}" for n in order]
        for stem in {f" {word[:5]}" if len(word) > 2 else f" {word} " for word in folded(text)}:
            chosen.update(
                islice((n for n, other in zip(order, texts, strict=True) if stem in other), PER_WORD)
            )
    return [taught[n] for n in sorted(chosen)]


def lexicon(pack: Pack) -> list[tuple[str, str, float]]:
    """Source words, their translations and their probabilities, as of the last build."""
    folder = pack.learned(PART)
    found = entries(Statistics.load(folder), directions(pack)[0]) if folder else ()
    return [(" ".join(entry.source), " ".join(entry.target), entry.trust) for entry in found]
