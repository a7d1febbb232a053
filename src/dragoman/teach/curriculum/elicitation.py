"""The order of the corpus: greedily, whatever would tell the learner most that it does not know yet."""

import heapq
from collections import Counter
from collections.abc import Container, Iterator
from math import log

from dragoman.teach.curriculum.answers import Answers
from dragoman.teach.curriculum.syllabus import Item, Syllabus, tokens

_CONTRAST, _FEATURE, _WORD = 4.0, 0.5, 0.25
_LOOK_AHEAD = 0.3
"""The share of a pair's worth that its first half has."""
_WORD_ALONE = 0.8
"""A word alone shows which part of the sentences it is, and costs little."""
_PRIOR_PAIRS = 0.5


class Elicitation:
    def __init__(self, syllabus: Syllabus, answers: Answers) -> None:
        self._corpus, self._answers = syllabus.corpus, answers
        self._known = set(answers.words)
        self._uses = Counter(word for item in self._corpus.values() for word in item.words)
        self._kinds = Counter(item.contrast for item in self._corpus.values())
        self._variants: dict[str, list[Item]] = {}
        self._features: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()
        self._alike: Counter[str] = Counter()
        self._unlike: Counter[str] = Counter()
        for id, item in self._corpus.items():
            first = item.prompt.differs_from
            self._variants.setdefault(first, []).append(item)
            if id in answers:
                self._learn(item)
                if first in answers:
                    same = tokens(answers.text(id)) == tokens(answers.text(first))
                    (self._alike if same else self._unlike)[item.contrast] += 1

    def order(self, skipped: Container[str], taken: Container[str]) -> Iterator[Item]:
        """The unanswered. A sentence follows its pair, and waits while someone else has `taken` that."""
        queue: list[tuple[float, int, str]] = []
        place = {id: number for number, id in enumerate(self._corpus)}

        def open_after(first: str) -> None:
            for item in self._variants.get(first, ()):
                id = item.prompt.id
                if id in self._answers or id in skipped:
                    open_after(id)
                elif id not in taken:
                    heapq.heappush(queue, (-self._worth(item), place[id], id))

        open_after("")
        while queue:  # worth only falls, so the best need be found again only if it has
            before, number, id = heapq.heappop(queue)
            if (now := -self._worth(self._corpus[id])) > before:
                heapq.heappush(queue, (now, number, id))
                continue
            yield self._corpus[id]
            self._learn(self._corpus[id])
            open_after(id)

    def _learn(self, item: Item) -> None:
        self._known |= item.words
        self._features.update(item.features)
        self._pairs[item.contrast] += 1

    def _worth(self, item: Item) -> float:
        words = _WORD * sum(log(1 + self._uses[word]) for word in item.words - self._known)
        if item.prompt.kind == "word":
            return _WORD_ALONE + words
        features = _FEATURE * sum(not self._features[label] for label in item.features)
        later = (v for v in self._variants.get(item.prompt.id, ()) if v.prompt.id not in self._answers)
        ahead = _LOOK_AHEAD * max(map(self._contrast, later), default=0)
        return self._marked(item.contrast) * (words + features + ahead) + self._contrast(item)

    def _contrast(self, item: Item) -> float:
        """Each pair of a kind adds less. The kinds that the corpus has most of are those that matter most."""
        if not item.contrast:
            return 0
        weight = _CONTRAST * log(1 + self._kinds[item.contrast], 10)
        return weight * self._marked(item.contrast) / (1 + self._pairs[item.contrast] / 2)

    def _marked(self, contrast: str) -> float:
        """The chance that the two halves of such a pair will get different answers."""
        unlike = self._unlike[contrast] + _PRIOR_PAIRS
        return unlike / (unlike + self._alike[contrast])
