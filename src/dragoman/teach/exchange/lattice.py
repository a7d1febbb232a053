"""The probability of every bead in a band, by the forward-backward algorithm.

A point (i, j) has i source and j target sentences behind it. A path goes from one corner to the other in beads and
gaps. A gap is dear to open and cheap to go on with (Gotoh 1982), so a missing chapter does not drag its neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

SHAPES = {(1, 1): 0.86, (2, 1): 0.04, (1, 2): 0.04, (2, 2): 0.004, (3, 1): 0.004, (1, 3): 0.004}
"""How many sentences a bead has on each side, and how often, after Gale and Church (1993)."""
OPEN_GAP, SKIP = np.log(0.1), np.log(0.25)
NEVER = -1e9


@dataclass(frozen=True)
class Bead:
    """Sentences that translate each other, by their places in the two documents."""

    source: range
    target: range
    probability: float

    def texts(self, source: Sequence[str], target: Sequence[str]) -> tuple[str, str]:
        return " ".join(source[at] for at in self.source), " ".join(target[at] for at in self.target)


@dataclass(frozen=True)
class Band:
    """For each i, the points from j = `first[i]` on."""

    first: Ints
    width: int
    targets: int

    @classmethod
    def around(cls, centres: Floats, reach: int, targets: int) -> Self:
        width = min(2 * reach + 1, targets + 1)
        return cls(np.clip(centres.round().astype(np.int64) - reach, 0, targets + 1 - width), width, targets)

    def columns(self) -> Ints:
        """Each point's j: [sources + 1, width]."""
        return self.first[:, None] + np.arange(self.width)

    def moved(self, values: Floats, down: int, right: int) -> Floats:
        """At each point (i, j), the value that is at (i - down, j - right)."""
        rows = np.arange(len(self.first)) - down
        inside = rows.clip(0, len(rows) - 1)
        places = self.columns() - right - self.first[inside, None]
        found = values[inside[:, None], places.clip(0, self.width - 1)]
        return np.where((rows == inside)[:, None] & (places >= 0) & (places < self.width), found, NEVER)

    def reversed(self) -> "Band":
        return Band(self.targets + 1 - self.width - self.first[::-1], self.width, self.targets)


def likely_beads(band: Band, evidence: dict[tuple[int, int], Floats]) -> list[Bead]:
    """The beads that are likelier than not, in order; no two of them can overlap or cross.

    `evidence` has, for each shape, the log likelihood ratio of the bead that ends at each point.
    """
    scores = {shape: ratios + np.log(SHAPES[shape]) for shape, ratios in evidence.items()}
    before = _forward(band, scores)
    flipped = {(a, b): band.moved(each, -a, -b)[::-1, ::-1] for (a, b), each in scores.items()}
    after = _forward(band.reversed(), flipped)[::-1, ::-1]
    beads = []
    if before[-1, -1] > NEVER / 2:
        for (a, b), each in scores.items():
            logs = band.moved(before, a, b) + each + after - before[-1, -1]
            for i, place in np.argwhere(logs > np.log(0.5)).tolist():
                j = int(band.first[i]) + place
                beads.append(Bead(range(i - a, i), range(j - b, j), float(np.exp(logs[i, place]))))
    return sorted(beads, key=lambda bead: bead.source.start)


def _forward(band: Band, scores: dict[tuple[int, int], Floats]) -> Floats:
    """The log of the weight of all the paths to each point."""
    first, width = band.first.tolist(), band.width
    total = np.full((len(first), width), NEVER)
    margin, skips = np.full(width + 3, NEVER), SKIP * np.arange(width)

    def shifted(row: Floats, by: int) -> Floats:
        start = 3 + min(by, width)
        return np.concatenate([margin[:3], row, margin])[start : start + width]

    may_skip = margin[:width]
    for i, start in enumerate(first):
        beads = np.full(width, NEVER)
        if not i:
            beads[0] = 0
        for (a, b), each in scores.items():
            if a <= i:
                beads = np.logaddexp(beads, shifted(total[i - a], start - first[i - a] - b) + each[i])
        from_above = shifted(may_skip, start - first[max(i - 1, 0)]) + SKIP
        may_skip = np.logaddexp.accumulate(np.logaddexp(beads + OPEN_GAP, from_above) - skips) + skips
        total[i] = np.logaddexp(beads, np.logaddexp(from_above, shifted(may_skip, -1) + SKIP))
    return total
