"""Aligned sentences one by one, for the learners that look at constructions."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dragoman.teach.rules.corpus import Bitext


@dataclass(frozen=True)
class Sentence:
    source: list[str]
    target: list[str]
    links: list[list[int]]
    """For each source word, the target words that it is linked to, in order."""

    def translation(self, place: int) -> str:
        """The longest word linked to a source word, if any."""
        return max((self.target[link] for link in self.links[place]), key=len, default="")


def shortest_sentences(aligned: Bitext, words: int) -> list[Sentence]:
    """Up to so many source words in all. Short sentences show a construction most clearly."""
    source, target = aligned.source, aligned.target
    order = np.argsort(source.lengths, kind="stable")
    order = order[source.lengths[order] > 1]
    chosen = order[np.cumsum(source.lengths[order]) <= words]
    sentences = {
        number: Sentence(
            source.sentence_words(number), target.sentence_words(number), [[] for _ in range(length)]
        )
        for number, length in zip(chosen.tolist(), source.lengths[chosen].tolist(), strict=True)
    }
    links = aligned.links[np.isin(source.sentence[aligned.links[:, 0]], chosen)]
    numbers = source.sentence[links[:, 0]]
    local = np.stack(
        (numbers, links[:, 0] - source.starts[numbers], links[:, 1] - target.starts[numbers]), axis=1
    )
    for number, i, j in sorted(local.tolist()):
        sentences[number].links[i].append(j)
    return list(sentences.values())


def base_forms(aligned: Bitext) -> dict[str, str]:
    """Each source word's plainest translation: the one that most of its others contain."""
    source, target = aligned.source, aligned.target
    pairs = zip(
        source.ids[aligned.links[:, 0]].tolist(), target.ids[aligned.links[:, 1]].tolist(), strict=True
    )
    translations: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for (i, j), count in Counter(pairs).most_common():
        translations[source.words[i]].append((target.words[j], count))
    return {word: _plainest(found[:12]) for word, found in translations.items()}


def _plainest(found: Iterable[tuple[str, int]]) -> str:
    counts = dict(found)
    return max(
        counts,
        key=lambda base: sum(
            n for form, n in counts.items() if form == base or (base in form and len(base) > 2)
        ),
    )
