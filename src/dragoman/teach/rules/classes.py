"""Word classes: words that can stand in the same places, found by clustering their contexts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from dragoman.teach.rules.sentences import Sentence
from dragoman.translate.rules.tables import Array
from dragoman.translate.rules.words import NUMBER, is_word

CLUSTERED, MAX_FRAME = 600, 12
DISTANCES = (0.7, 0.5)
"""The cosine distance within a class, first with words as contexts, then with the first round's classes too."""
NEAREST = 0.35


def word_classes(sentences: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each word's class, named after its commonest word. A word that fits none well is left out."""
    counts = Counter(word for sentence in sentences for word in sentence)
    words = [word for word, _ in counts.most_common() if is_word(word) and word != NUMBER]
    classes: dict[str, str] = {}
    for distance in DISTANCES if len(words) > 1 else ():
        classes = _clustered(words, _likeness(words, sentences, classes), distance)
    return classes | {NUMBER: NUMBER}


def borrowed_classes(sentences: Sequence[Sentence], lender: Mapping[str, str]) -> dict[str, str]:
    """Each word takes the class that its translations mostly have. One with no translation has its own."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for place, word in enumerate(sentence.source):
            votes[word][lender.get(sentence.translation(place), "")] += 1
    names: dict[str, str] = {}
    classes = {}
    for word, seen in sorted(votes.items(), key=lambda each: -each[1].total()):
        name = max(seen, key=lambda name: seen[name] * (1 if name else 0.3))
        if is_word(word) and NUMBER not in (word, name) and (name or seen.total() > 2):
            classes[word] = names.setdefault(name, word) if name else word
    return classes | {NUMBER: NUMBER}


def frames(sentence: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The sentence with each word in turn left out. Two sentences with a frame in common are a minimal pair."""
    for place in range(len(sentence) if 1 < len(sentence) <= MAX_FRAME else 0):
        yield place, (*sentence[:place], "", *sentence[place + 1 :])


def _likeness(words: Sequence[str], sentences: Sequence[Sequence[str]], classes: Mapping[str, str]) -> Array:
    """Words are alike only if both what comes before them and what comes after them is."""
    contexts: dict[tuple[Hashable, ...], list[str]] = defaultdict(list)
    for sentence in sentences:
        bare = [word for word in sentence if is_word(word)]
        padded = [word if is_word(word) else "" for word in ("", *sentence, "")]
        around = [classes.get(word, word) for word in padded]
        for place, word in enumerate(sentence):
            contexts["left", around[place]].append(word)
            contexts["right", around[place + 2]].append(word)
            contexts["both", around[place], around[place + 2]].append(word)
            if classes:
                contexts["left word", padded[place]].append(word)
        for place, frame in frames([classes.get(word, word) for word in bare]):
            contexts["frame", frame].append(bare[place])
    left = _cosines(words, [found for key, found in contexts.items() if key[0] != "right"])
    right = _cosines(words, [found for key, found in contexts.items() if key[0] not in ("left", "left word")])
    likeness: Array = np.sqrt(left * right)
    return likeness


def _cosines(words: Sequence[str], contexts: Sequence[list[str]]) -> Array:
    from scipy.sparse import coo_array

    rows = {word: row for row, word in enumerate(words)}
    shared = [found for found in contexts if found.count(found[0]) < len(found)]
    row = np.array([rows.get(word, len(words)) for found in shared for word in found], int)
    column = np.repeat(np.arange(len(shared)), np.array([len(found) for found in shared], int))
    vectors = coo_array((np.ones(len(row)), (row, column)), (len(words) + 1, len(shared) + 1)).tocsr()[:-1]
    vectors.data = np.log1p(vectors.data)
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    likeness: Array = (vectors @ vectors[:CLUSTERED].T).astype(np.float32).toarray()
    return likeness


def _clustered(words: Sequence[str], likeness: Array, distance: float) -> dict[str, str]:
    """`likeness` is of every word to each of the commonest, which are clustered. The rest join the nearest."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    size = likeness.shape[1]
    tree = linkage(squareform(np.clip(1 - likeness[:size], 0, 1), checks=False), "average")
    labels = fcluster(tree, distance, "distance") - 1
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    fits = likeness[size:] @ (members / members.sum(0))
    several = members.sum(0) > 1
    fits[:, ~several] = 0
    labels = np.concatenate((labels, np.where(fits.max(1) > NEAREST, fits.argmax(1), -1)))
    names: dict[int, str] = {}
    return {
        word: names.setdefault(label, word)
        for word, label in zip(words, labels.tolist(), strict=True)
        if label >= 0
    }
