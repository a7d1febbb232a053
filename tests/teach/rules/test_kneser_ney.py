import math

import pytest

from dragoman.teach.rules.corpus import Text
from dragoman.teach.rules.kneser_ney import kneser_ney
from dragoman.translate.rules.tables import START, UNKNOWN, LanguageModel


@pytest.mark.parametrize("history", ["", "a", "a b", "c a", "b b b", "? a"])
def test_the_next_words_probabilities_add_up_to_one(history):
    text = Text(["a b c", "a b", "b a b c", "c", "a b c"])
    model = LanguageModel(*kneser_ney(text.ids, text.lengths, len(text.words)))
    _, state = model.advance(START, [text.words.index(w) if w != "?" else UNKNOWN for w in history.split()])
    assert sum(math.exp(model.advance(state, [id])[0]) for id in range(len(text.words))) == pytest.approx(1)
