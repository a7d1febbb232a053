"""Tables in which one column has slipped against the other, as it does when a cell is deleted or two are joined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from dragoman.teach.exchange.alignment import align
from dragoman.teach.exchange.lattice import Bead, Floats

FURTHEST = 10
RUN = 25
"""Rows that must agree on a slip before it is believed."""


@dataclass(frozen=True)
class Slip:
    rows: range
    beads: Sequence[Bead]
    """The pairs that these rows really hold."""


def slips(source: Sequence[str], target: Sequence[str]) -> Iterator[Slip]:
    """In order. Aligning is slow, so it is done only if the lengths give cause."""
    if len(source) < RUN + FURTHEST or not _lengths_slip(source, target):
        return
    runs = [list(run) for _, run in groupby(align(source, target), lambda bead: bead.source == bead.target)]
    for at, run in enumerate(runs):
        if run[0].source != run[0].target and len(run) >= RUN:
            start = runs[at - 1][-1].source.stop if at else 0
            stop = runs[at + 1][0].source.start if at + 1 < len(runs) else len(source)
            yield Slip(range(start, stop), run)


def _lengths_slip(source: Sequence[str], target: Sequence[str]) -> bool:
    """Whether some run of sentences is far nearer in length to other rows' translations than to its own."""
    ours, theirs = (np.log([len(text) for text in side]) for side in (source, target))
    theirs -= theirs.mean() - ours.mean()

    def misfit(offset: int) -> Floats:
        return np.convolve(np.minimum(abs(np.roll(theirs, offset) - ours), 1), np.ones(RUN) / RUN, "valid")

    own = misfit(0)
    best = np.min([misfit(offset) for offset in range(-FURTHEST, FURTHEST + 1)], axis=0)
    return bool(np.any((best < 0.45 * own) & (own - best > 0.25)))
