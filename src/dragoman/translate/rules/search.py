"""Beam search from left to right through a lattice of arcs, with a language model."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from dragoman.translate.rules.arcs import FEATURE, Arc
from dragoman.translate.rules.tables import END, START, UNKNOWN, Array, Language
from dragoman.translate.rules.words import fold

BEAM, MARGIN, ARCS_PER_SPAN, MAX_PATHS = 6, 5.0, 8, 200


@dataclass(frozen=True)
class Derivation:
    arcs: tuple[Arc, ...]
    log_probability: float

    @cached_property
    def words(self) -> list[str]:
        return [word for arc in self.arcs for word in arc.words]

    @property
    def features(self) -> Array:
        total: Array = np.array([arc.features for arc in self.arcs]).sum(axis=0)
        total[FEATURE["language_model"]] = self.log_probability
        return total


@dataclass(slots=True)
class _Node:
    """All the hypotheses that have read as far, and that the language model cannot tell apart."""

    best: float
    ways_in: list[tuple[float, "_Node", Arc, float]] = field(default_factory=list)


_Tail = tuple[Arc, "_Tail"] | None
"""The arcs from a node to the end, linked so that paths share them."""


class Lattice:
    def __init__(self, arcs: Sequence[Arc], length: int, target: Language) -> None:
        self._arcs, self._length, self._model = arcs, length, target.language_model
        self._features = np.array([arc.features for arc in arcs])
        known = target.ids
        self._ids = [
            [known.get(word) or known.get(fold(word), UNKNOWN) for word in arc.words] for arc in arcs
        ]
        self._alone = np.array([self._model.advance(UNKNOWN, ids)[0] for ids in self._ids])

    def derivations(self, weights: Array) -> Iterator[Derivation]:
        """Best first, each with different words."""
        order, seen = count(), set()
        waiting: list[tuple[float, int, _Node, _Tail, float]] = []
        weight = float(weights[FEATURE["language_model"]])
        for state, node in self._search(weights).items():
            ending = self._model.advance(state, (END,))[0]
            heapq.heappush(waiting, (-node.best - weight * ending, next(order), node, None, ending))
        for _ in range(MAX_PATHS):
            if not waiting:
                return
            cost, _, node, tail, log_probability = heapq.heappop(waiting)
            while node.ways_in:
                ways = heapq.nlargest(4, node.ways_in, key=lambda way: way[0])
                for score, before, arc, more in ways[1:]:
                    detour = cost + node.best - score
                    heapq.heappush(
                        waiting, (detour, next(order), before, (arc, tail), log_probability + more)
                    )
                _, node, arc, more = ways[0]
                tail, log_probability = (arc, tail), log_probability + more
            arcs = []
            while tail:
                arc, tail = tail
                arcs.append(arc)
            derivation = Derivation(tuple(arcs), log_probability)
            if (words := tuple(derivation.words)) not in seen:
                seen.add(words)
                yield derivation

    def _search(self, weights: Array) -> dict[int, _Node]:
        weight, advance = float(weights[FEATURE["language_model"]]), self._model.advance
        scores = self._features @ weights
        promises = scores + weight * self._alone
        spans: list[dict[int, list[tuple[Arc, list[int], float]]]] = [
            defaultdict(list) for _ in range(self._length)
        ]
        for place in np.argsort(-promises, kind="stable").tolist():
            arc = self._arcs[place]
            if len(rivals := spans[arc.start][arc.end]) < ARCS_PER_SPAN:
                rivals.append((arc, self._ids[place], scores.item(place)))
        stacks: list[dict[int, _Node]] = [{} for _ in range(self._length + 1)]
        stacks[0][START] = _Node(0.0)
        for start in range(self._length):
            beam = heapq.nlargest(BEAM, stacks[start].items(), key=lambda each: each[1].best)
            for state, node in beam:
                if node.best < beam[0][1].best - MARGIN:
                    break
                for end, rivals in spans[start].items():
                    stack = stacks[end]
                    for arc, ids, score in rivals:
                        log_probability, after = advance(state, ids)
                        total = node.best + score + weight * log_probability
                        reached = stack.get(after)
                        if reached is None:
                            reached = stack[after] = _Node(total)
                        elif total > reached.best:
                            reached.best = total
                        reached.ways_in.append((total, node, arc, log_probability))
        return stacks[-1]
