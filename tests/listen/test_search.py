import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.listen.decoder import Step
from dragoman.listen.search import Beam, Draft, Interrupted, search

END, PROMPT = 0, (99,)
BEAMS = {PROMPT: Beam(3, 1.5)}


class Tree:
    """A decoder whose choices are a function of the tokens so far."""

    def __init__(self, choices):
        self.choices, self.steps, self.passes = choices, {}, 0

    def evaluate(self, sequences):
        self.passes += 1
        for sequence in sequences:
            for length in range(1, len(sequence) + 1):
                self.steps[sequence[:length]] = Step(self.choices(sequence[1:length]), None, 0)


def saying(*tokens):
    return Tree(lambda said: [([*tokens, END][min(len(said), len(tokens))], -0.01)])


def random_tree(seed):
    def choices(said):
        dice = random.Random(hash((seed, said)))
        return [(token, math.log(dice.random() ** 3 + 1e-9)) for token in range(4)]

    return Tree(choices)


@given(st.integers(0, 999), st.integers(0, 999))
def test_a_draft_of_anything_leaves_the_result_as_it_is(seed, other):
    search(random_tree(other), BEAMS, END, 12, draft := Draft())
    assert search(random_tree(seed), BEAMS, END, 12, draft) == search(
        random_tree(seed), BEAMS, END, 12, Draft()
    )


def test_a_good_draft_saves_the_passes_it_got_right():
    search(saying(*range(1, 19)), BEAMS, END, 99, draft := Draft())
    search(tree := saying(*range(1, 21)), BEAMS, END, 99, draft)
    assert tree.passes == 3


def test_a_loop_is_cut_short_and_marked_but_a_speakers_repetition_is_not():
    [[loop]] = search(saying(*[1, 2] * 200), BEAMS, END, 400, Draft())
    [[no_no_no]] = search(saying(*[1, 2] * 4), BEAMS, END, 400, Draft())
    assert (loop.ended, no_no_no.ended) == (False, True)
    assert len(loop.tokens) < 30


def test_a_search_can_be_given_up():
    with pytest.raises(Interrupted):
        search(saying(1, 2, 3), BEAMS, END, 99, Draft(), lambda: True)
