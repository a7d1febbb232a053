"""Letter-to-sound rules: small networks that give each letter its sounds, half of them reading backward.

Each sees the letters around, the nearest vowels, the place in the word and what it has said so far. Two propose
a few pronunciations by beam search, and the one that they together like best is taken, with a joint-sequence
model as a further judge: it remembers the rare spellings that the networks smooth over.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from dragoman.speak.taught.joint import JointSequences
from dragoman.speak.taught.phonetics import Sounds, bare, is_vowel
from dragoman.speak.taught.spelling import Letter

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

WINDOW = 4  # letters to each side
COUNTS = 5  # syllables are counted up to this
EDGE, UNKNOWN, FIRST_COUNT = 0, 1, 2
FIRST_SYMBOL = FIRST_COUNT + COUNTS
SEEN, MEMORY = 2 * WINDOW + 11, 4  # how many symbols describe a letter's place, and what was said before it
BEAM = 4
JOINT_WEIGHT = 0.35
HOPELESS = 20  # in log probability behind the best proposal
BATCH_LETTERS = 2000
BARRED = -1e4


@dataclass(frozen=True)
class Symbols:
    """What the networks know of. A label is the sounds of one letter."""

    letters: dict[str, list[int]]
    """Each with the labels that it has had."""
    vowels: list[str]
    hints: list[Sounds]
    labels: list[Sounds]
    examples: list[list[int]]
    """The words learned from, as `pairs`."""

    @cached_property
    def ids(self) -> dict[str | Sounds, int]:
        known: list[str | Sounds] = [*self.letters, *self.hints]
        return {symbol: id for id, symbol in enumerate(known, FIRST_SYMBOL)}

    @property
    def first_label(self) -> int:
        return FIRST_SYMBOL + len(self.letters) + len(self.hints)

    @cached_property
    def barred(self) -> Floats:
        """[letter's id, label]: added to the scores, so that a letter gets only labels that it has had."""
        barred = np.zeros((self.first_label, len(self.labels)), np.float32)
        for letter, labels in self.letters.items():
            barred[self.ids[letter]] = BARRED
            barred[self.ids[letter], labels] = 0
        return barred

    def pairs(self, letters: Ids, labels: Ids) -> Ids:
        """One number for each letter with its label."""
        return letters * len(self.labels) + labels

    def surroundings(self, word: Sequence[Letter]) -> Ids:
        """[letters, SEEN]. The first column is the letter itself."""
        ids = [self.ids.get(letter.written, UNKNOWN) for letter in word]
        padded = [EDGE] * WINDOW + ids + [EDGE] * WINDOW
        vowels = [at for at, letter in enumerate(word) if letter.written in self.vowels]
        rows = []
        for at, letter in enumerate(word):
            before, after = [v for v in vowels if v < at], [v for v in vowels if v > at]
            syllables = (sum(v + 1 not in vowels for v in before), sum(v - 1 not in vowels for v in after))
            rows.append(
                [
                    ids[at],
                    *padded[at : at + WINDOW],
                    *padded[at + WINDOW + 1 : at + 2 * WINDOW + 1],
                    self.ids.get(letter.hint, UNKNOWN),
                    ids[before[-1]] if before else EDGE,
                    *[*(ids[v] for v in after[:2]), EDGE, EDGE][:2],
                    *(FIRST_COUNT + min(count, COUNTS - 1) for count in syllables),
                    FIRST_COUNT + sum(1 << i for i in (0, 1) if padded[at + WINDOW - 1 + 2 * i] == ids[at]),
                    ids[0],
                    *padded[-WINDOW - 2 : -WINDOW],
                ]
            )
        return np.array(rows)

    def remember(self, memory: Ids, labels: Ids) -> Ids:
        """[..., MEMORY]: the last two labels, the last with a vowel, and the last with a long or accented one."""
        said = labels + self.first_label
        kept = np.where(self._memorable[labels], said[..., None], memory[..., 2:])
        return np.concatenate([said[..., None], memory[..., :1], kept], -1)

    def memories(self, labels: Ids) -> Ids:
        """[..., letters] to [..., letters, MEMORY]: what had been said before each."""
        steps = [np.full((*labels.shape[:-1], MEMORY), EDGE)]
        for at in range(labels.shape[-1] - 1):
            steps.append(self.remember(steps[-1], labels[..., at]))
        return np.stack(steps, -2)

    @cached_property
    def _memorable(self) -> NDArray[np.bool_]:
        vowels = [list(filter(is_vowel, label)) for label in self.labels]
        return np.array([(bool(each), any(vowel != bare(vowel) for vowel in each)) for each in vowels])


@dataclass(frozen=True)
class Network:
    embedding: Floats  # [symbols, width]
    hidden: Floats  # [(SEEN + MEMORY) * width, units]
    hidden_bias: Floats
    output: Floats  # [units, labels]
    output_bias: Floats

    def look(self, surroundings: Ids) -> Floats:
        """The share of the hidden layer's input that does not depend on what was said."""
        seen = self.embedding[surroundings].reshape(*surroundings.shape[:-1], -1)
        return seen @ self.hidden[: seen.shape[-1]] + self.hidden_bias

    def log_probabilities(self, looked: Floats, memory: Ids, barred: Floats) -> Floats:
        said = self.embedding[memory].reshape(*memory.shape[:-1], -1)
        units = np.maximum(looked + said @ self.hidden[-said.shape[-1] :], 0)
        scores = units @ self.output + self.output_bias + barred
        scores -= scores.max(-1, keepdims=True)
        return np.asarray(scores - np.log(np.exp(scores).sum(-1, keepdims=True)))


@dataclass(frozen=True)
class Rules:
    symbols: Symbols
    networks: Sequence[Network]
    """Every second one reads backward."""

    def apply(self, words: Sequence[Sequence[Letter]]) -> list[tuple[list[Sounds], float]]:
        """For each word, the sounds of each letter, and their probability."""
        by_length = defaultdict(list)
        for at, word in enumerate(words):
            by_length[len(word)].append(at)
        found: dict[int, tuple[list[Sounds], float]] = {}
        for length, places in by_length.items():
            size = max(1, BATCH_LETTERS // length)
            for batch in (places[start : start + size] for start in range(0, len(places), size)):
                found.update(zip(batch, self._best([words[at] for at in batch]), strict=True))
        return [found[at] for at in range(len(words))]

    def _best(self, words: Sequence[Sequence[Letter]]) -> list[tuple[list[Sounds], float]]:
        readers = []
        for network, step in zip(self.networks, cycle((1, -1))):
            seen = np.stack([self.symbols.surroundings(word[::step]) for word in words])[:, None]
            readers.append((network, network.look(seen), self.symbols.barred[seen[..., 0]], step))
        proposed = np.concatenate([self._search(*reader[:3])[..., :: reader[3]] for reader in readers[:2]], 1)
        scores = np.zeros(proposed.shape[:2])  # [words, proposals]
        for network, looked, barred, step in readers:
            labels = proposed[..., ::step]
            each = network.log_probabilities(looked, self.symbols.memories(labels), barred)
            scores += np.take_along_axis(each, labels[..., None], -1).sum((2, 3)) / len(readers)
        letters = np.array([[self.symbols.ids.get(each.written, UNKNOWN) for each in word] for word in words])
        found = []
        for options, pairs, own in zip(
            proposed, self.symbols.pairs(letters[:, None], proposed), scores, strict=True
        ):
            rivals = {tuple(pairs[at].tolist()): at for at in np.flatnonzero(own > own.max() - HOPELESS)}
            totals = {
                at: own[at] + JOINT_WEIGHT * self._joint.log_probability(way) for way, at in rivals.items()
            }
            best = max(totals, key=totals.__getitem__)
            found.append(([self.symbols.labels[label] for label in options[best]], float(np.exp(own[best]))))
        return found

    @cached_property
    def _joint(self) -> JointSequences:
        return JointSequences(self.symbols.examples)

    def _search(self, network: Network, looked: Floats, barred: Floats) -> Ids:
        """[words, beam, letters]."""
        count, _, length, _ = looked.shape
        rows = np.arange(count)[:, None]
        paths, scores = np.zeros((count, 1, 0), np.int64), np.zeros((count, 1))
        memory = np.full((count, 1, MEMORY), EDGE)
        for at in range(length):
            each = network.log_probabilities(looked[:, :, at], memory, barred[:, :, at])
            totals = (scores[..., None] + each).reshape(count, -1)
            best = np.argsort(-totals)[:, :BEAM]
            parents, labels = np.divmod(best, each.shape[-1])
            paths = np.concatenate([paths[rows, parents], labels[..., None]], -1)
            scores, memory = totals[rows, best], self.symbols.remember(memory[rows, parents], labels)
        return paths
