"""Learning letter-to-sound rules from words with their sounds."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from dragoman.speak.taught.alignment import align, unlikeness
from dragoman.speak.taught.phonetics import Sounds, bare, chart, is_vowel
from dragoman.speak.taught.pronouncer import Pronouncer
from dragoman.speak.taught.rules import FIRST_SYMBOL, Floats, Network, Rules, Symbols
from dragoman.speak.taught.spelling import Letter, spell
from dragoman.teach.pronunciation.training import train

Aligned = list[tuple[list[Letter], list[Sounds]]]

ALIGNMENTS, NETWORKS = 2, 4
# Alignments must agree from word to word. So a vowel goes to a vowel's letter if there is one, and else to the
# consonant before it.
MIXED = 2.5
PRODUCTIVE = 7  # letters
PRIOR_WORDS = 2.0  # what a letter's hint weighs against the words that it was seen in
WELL_KNOWN = 12  # after this many sightings of a letter, the rules overrule even a hint that is new to them
MOST_WORDS = 20_000  # the latest; the others are still looked up
MOST_SYMBOLS = 60  # in a word that is learned from; aligning takes the square of it


def learn(given: Mapping[str, Sounds], related: str = "", *, quick: bool = False) -> Pronouncer:
    """`quick` trains half of the networks for half as long."""
    latest = list(given.items())[-MOST_WORDS:]
    spelled = [
        (spell(w, related), sounds) for w, sounds in latest if max(len(w), len(sounds)) <= MOST_SYMBOLS
    ]
    aligned = align_all([(word, sounds) for word, sounds in spelled if word and sounds])
    if not aligned:
        return Pronouncer(given, related)
    symbols = _symbols(aligned)
    hints = defaultdict(list)
    for letter in (letter for word, _ in aligned for letter in word):
        hints[letter.written].append(letter.hint)
    heard = {letter: sorted(set(each)) if len(each) < WELL_KNOWN else None for letter, each in hints.items()}
    seeds, effort = (range(NETWORKS // 2), 0.5) if quick else (range(NETWORKS), 1.0)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool:  # the products are too small to share
        rules = Rules(symbols, list(pool.map(lambda seed: _network(symbols, aligned, seed, effort), seeds)))
    return Pronouncer(given, related, rules, heard)


def align_all(words: Sequence[tuple[list[Letter], Sounds]]) -> Aligned:
    """Viterbi training. It starts from how like each letter's hint the sounds are, so one word is enough."""
    aligned: Aligned = []
    for _ in range(ALIGNMENTS):
        cost = cache(_Costs(aligned))
        aligned = [(word, align(word, sounds, cost)) for word, sounds in words]
    return aligned


class _Costs:
    def __init__(self, aligned: Aligned) -> None:
        pairs = [pair for word, labels in aligned for pair in zip(word, labels, strict=True)]
        self._pairs = Counter((letter.written, label) for letter, label in pairs)

    def __call__(self, letter: Letter, label: Sounds) -> float:
        prior = PRIOR_WORDS * math.exp(-2 * min(unlikeness(letter.hint, label), 300))
        others = max(self._pairs[letter.written, label] - 1, 0)  # no word vouches for itself
        kinds = list(map(is_vowel, label))
        mixed = len(set(kinds)) > 1
        backward = mixed and kinds[0] and not any(map(is_vowel, letter.hint))
        return MIXED * (mixed + backward) - math.log(others + prior)


def _symbols(aligned: Aligned) -> Symbols:
    had = defaultdict(list)
    for word, labels in aligned:
        for letter, label in zip(word, labels, strict=True):
            had[letter.written].append(label)
    allowed = _extended(had)
    labels = sorted(set().union(*allowed.values()))
    ids = {label: id for id, label in enumerate(labels)}
    symbols = Symbols(
        {letter: sorted(ids[label] for label in each) for letter, each in allowed.items()},
        [letter for letter, each in had.items() if 2 * sum(is_vowel(s[0]) for s in each if s) > len(each)],
        sorted({letter.hint for word, _ in aligned for letter in word}),
        labels,
        [],
    )
    for word, said in aligned:
        letters = np.array([symbols.ids[letter.written] for letter in word])
        symbols.examples.append(symbols.pairs(letters, np.array([ids[label] for label in said])).tolist())
    return symbols


def _extended(had: Mapping[str, Sequence[Sounds]]) -> dict[str, set[Sounds]]:
    """Sounds that many consonants bring with them, as an unwritten vowel is, may follow any consonant."""
    pairs = {(letter, label[1:]) for letter, each in had.items() for label in each if label[1:]}
    tails = [tail for tail, letters in Counter(tail for _, tail in pairs).items() if letters >= PRODUCTIVE]
    allowed = {letter: set(each) for letter, each in had.items()}
    for letter, each in had.items():
        for head, count in Counter(label[0] for label in each if label).items():
            if count > len(each) / 10 and not is_vowel(head):
                allowed[letter].update((head, *tail) for tail in [(), *tails])
    return allowed


def _network(symbols: Symbols, aligned: Aligned, seed: int, effort: float) -> Network:
    step = -1 if seed % 2 else 1
    ids = {label: id for id, label in enumerate(symbols.labels)}
    by_length = defaultdict(list)
    for word, labels in aligned:
        by_length[len(word)].append((symbols.surroundings(word[::step]), [ids[x] for x in labels[::step]]))
    inputs, targets = [], []
    for examples in by_length.values():
        seen, said = map(np.array, zip(*examples, strict=True))
        inputs += list(np.concatenate([seen, symbols.memories(said)], -1))
        targets += list(said)
    traits = [[str(id)] for id in range(FIRST_SYMBOL)]
    pairs = Counter(pair for example in symbols.examples for pair in example)
    for letter, had in symbols.letters.items():
        counts = [
            pairs[pair] for pair in symbols.pairs(np.array(symbols.ids[letter]), np.array(had)).tolist()
        ]
        usual = symbols.labels[had[np.argmax(counts)]][:1]
        traits.append(
            [f"letter {part}" for part in (letter, *letter, letter in symbols.vowels)] + _traits(usual)
        )
    traits += map(_traits, [*symbols.hints, *symbols.labels])
    return train(
        np.concatenate(inputs),
        np.concatenate(targets),
        symbols.barred,
        _shares(traits),
        _shares(traits[symbols.first_label :]),
        seed=seed,
        effort=effort,
    )


def _traits(label: Sounds) -> list[str]:
    """What a label shares with others, so that a rule learned of one long vowel or voiced stop serves all."""
    traits = [
        f"head {label[:1]}",
        f"tail {label[1:]}",
        *unicodedata.normalize("NFD", "".join(label)),
    ]
    for made in (chart()[letter] for sound in label for letter in bare(sound)):
        kind = "vowel" if made.manner == "vowel" else "consonant"
        traits += made.manner, f"{kind} {made.marked}", f"{kind} at {made.place}", f"height {made.height}"
    return traits


def _shares(traits: Sequence[Sequence[str]]) -> Floats:
    """[symbols, traits], each row of unit length."""
    ids = {trait: id for id, trait in enumerate(sorted({trait for each in traits for trait in each}))}
    shares = np.zeros((len(traits), len(ids)), np.float32)
    for row, each in zip(shares, traits, strict=True):
        row[[ids[trait] for trait in each]] = len(set(each)) ** -0.5
    return shares
