"""Sentence alignment: first by lengths, cognates and numbers, then again with a lexicon learned from that."""

from collections.abc import Sequence

import numpy as np

from dragoman.teach.exchange.evidence import Text, weigh
from dragoman.teach.exchange.lattice import Band, Bead, likely_beads

SURE, TO_LEARN_FROM = 0.95, 0.7
PASSES = 3
COMPANY, BEYOND_LUCK = 12, 50  # beads
REACH = 15
"""Sentences each side of the path that are searched, besides those of its longest gap."""
MAX_POINTS = 2_000_000


def align(source: Sequence[str], target: Sequence[str]) -> list[Bead]:
    """The beads that are sure, in order. Time and memory grow with the length of the documents, not its square."""
    texts = Text(source), Text(target)
    reach = 3 * REACH
    while True:  # widen the band until it has not lost the path, as Moore (2002) does
        band = _band(texts, [], reach)
        beads = likely_beads(band, weigh(*texts, band, []))
        reach *= 4
        if _longest_gap(texts, beads) <= REACH or _band(texts, [], reach).width == band.width:
            break
    for _ in range(PASSES - 1):
        known = [bead for bead in beads if bead.probability > TO_LEARN_FROM]
        band = _band(texts, known, REACH + _longest_gap(texts, known))
        beads = likely_beads(band, weigh(*texts, band, known))
    shorter = min(map(len, texts))
    sure = [bead for bead in _in_company(beads, shorter) if bead.probability > SURE]
    return sure if len(sure) >= min(shorter / 5, BEYOND_LUCK) else []


def _in_company(beads: list[Bead], sentences: int) -> list[Bead]:
    """Unrelated texts match here and there by luck. A true bead is one of many that lie close together."""
    company = min(COMPANY, -(-sentences // 3))
    kept: set[int] = set()
    for at, (first, last) in enumerate(zip(beads, beads[company - 1 :], strict=False)):
        if max(last.source.start - first.source.start, last.target.start - first.target.start) < 2 * company:
            kept.update(range(at, at + company))
    return [beads[at] for at in sorted(kept)]


def _band(texts: tuple[Text, Text], beads: Sequence[Bead], reach: int) -> Band:
    sources, targets = map(len, texts)
    centres = np.interp(np.arange(sources + 1), *_corners(texts, beads))
    centres[-1] = targets
    reach = min(reach + targets // sources, max(REACH, MAX_POINTS // (2 * sources)))
    return Band.around(centres, reach, targets)


def _longest_gap(texts: tuple[Text, Text], beads: Sequence[Bead]) -> int:
    return int(np.diff(_corners(texts, beads)).max())


def _corners(texts: tuple[Text, Text], beads: Sequence[Bead]) -> tuple[list[int], list[int]]:
    """The path's points, as each i and each j."""
    return (
        [0, *(bead.source.stop for bead in beads), len(texts[0])],
        [0, *(bead.target.stop for bead in beads), len(texts[1])],
    )
