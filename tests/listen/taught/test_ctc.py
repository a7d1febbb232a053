"""Against the definition: a text's probability is the sum over every path that reads as it."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.listen.taught import ctc

ALPHABET = "_ ab"


def random_odds(seed, rows):
    return (0.02 + 0.92 * np.random.default_rng(seed).dirichlet([0.4] * len(ALPHABET), rows)).astype(
        np.float32
    )


def every_text(odds):
    texts = Counter()
    for path in map(np.array, itertools.product(range(len(ALPHABET)), repeat=len(odds))):
        texts[ctc.read_path(path, ALPHABET).text] += odds[np.arange(len(odds)), path].prod()
    return texts


@given(st.integers(0, 1000), st.integers(1, 4))
def test_likelihoods_sum_over_all_alignments(seed, rows):
    texts = every_text(odds := random_odds(seed, rows))
    assert np.exp(ctc.log_likelihoods(odds, ALPHABET, list(texts))) == pytest.approx(
        list(texts.values()), 1e-4
    )


@given(st.integers(0, 1000), st.integers(1, 3))
def test_the_search_finds_the_likeliest_words(seed, rows):
    tidied = Counter()
    for text, probability in every_text(odds := random_odds(seed, rows)).items():
        tidied[" ".join(text.split())] += probability
    assert ctc.prefix_search(odds, ALPHABET, lambda *_: 1)[0] == tidied.most_common(1)[0][0]


def test_a_text_too_long_for_its_sound_is_impossible():
    assert ctc.log_likelihoods(random_odds(0, 2), ALPHABET, ["aa"]).tolist() == [-np.inf]


def test_the_language_model_settles_a_close_call():
    odds = np.array([[0, 0, 0.55, 0.45]], np.float32)
    assert ctc.prefix_search(odds, ALPHABET, lambda _, character: 2 if character == "b" else 1) == ["b", "a"]
