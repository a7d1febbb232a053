import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.translate.neural import END, MAX_PIECES, NeuralModel
from tests.models import checkpoints
from tests.models.hub import hub, install  # noqa: F401


@pytest.fixture(scope="module")
def t5(shared_home):
    return NeuralModel(install("t5-small"))


def scripted(model, answer):
    """English to French on the model's own tokeniser, with hypotheses that a test chooses."""
    engine = SimpleNamespace(
        translate_batch=lambda batch, **_: [SimpleNamespace(hypotheses=answer(tokens)) for tokens in batch]
    )
    double = SimpleNamespace(folder=model.folder, pieces=model.pieces, engine=engine)
    return NeuralModel.direction(double, "t5", "en", "fr")


@pytest.mark.parametrize(("target", "word"), [("fr", "eau"), ("de", "Wasser"), ("ro", "apă")])
def test_one_model_serves_several_directions(t5, target, word):
    assert word in t5.direction("t5", "en", target).translate("Drink a glass of water.")[0]


@pytest.mark.parametrize("nothing", ["", "  ", "\u200b"])
def test_nothing_is_made_up_from_nothing(t5, nothing):
    assert t5.direction("t5", "en", "fr").translate(nothing) == []


def test_a_hypothesis_that_was_cut_off_or_holds_a_special_token_is_dropped(t5):
    found = [["▁Non", ",", "▁non"], ["▁Non", "<32099>", END], ["__de__", "▁Nein", END], ["▁Non", ".", END]]
    assert scripted(t5, lambda _: found).translate("No.") == ["Non."]


@given(
    st.lists(
        st.sampled_from(["take", "2", "tablets,", "water", "not", "25", "mg;"]), min_size=1, max_size=400
    )
)
def test_every_word_of_a_long_sentence_reaches_the_model_in_short_parts(t5, words):
    def echo(tokens):
        assert len(tokens) <= MAX_PIECES
        return [tokens[tokens.index(":") + 1 :]]

    assert scripted(t5, echo).translate(" ".join(words)) == [" ".join(words)]


def test_a_long_sentence_with_an_untranslated_part_has_no_translation(t5):
    translator = scripted(t5, lambda tokens: [] if "▁never" in tokens else [["▁oui", END]])
    assert translator.translate("yes, " * 100 + "never") == []


@pytest.mark.parametrize(("tokens", "prefix"), [([">>arz<<", ">>ara<<"], [">>ara<<"]), ([], [])])
def test_opus_mt_gets_a_target_token_only_if_it_knows_it(hub, tokens, prefix):  # noqa: F811
    checkpoints.marian(hub.folder("opus-mt-en-ar"), tokens=tokens)
    model = NeuralModel(install("opus-mt-en-ar"))
    assert model.direction("marian", "en", "ar-EG").tokens("") == [*prefix, END]


def test_opus_mt_keeps_each_token_on_its_own_row_past_an_unused_id(hub):  # noqa: F811
    source = checkpoints.marian(hub.folder("opus-mt-en-fr"), gap=True)
    ids = json.loads((source / "vocab.json").read_text())
    rows = json.loads((install("opus-mt-en-fr") / "shared_vocabulary.json").read_bytes())
    assert len(rows) == ids.pop("<pad>")
    assert {token: rows.index(token) for token in ids} == ids


def test_m2m100_is_told_both_languages_and_its_answer_names_neither(hub):  # noqa: F811
    checkpoints.m2m100(hub.folder("m2m100"))
    model, calls = NeuralModel(install("m2m100")), []

    def translate_batch(batch, target_prefix, **_):
        calls.append((batch[0][0], target_prefix))
        return [SimpleNamespace(hypotheses=[[*target_prefix[0], "▁Ma", "ya", ".", END]])]

    model.engine = SimpleNamespace(translate_batch=translate_batch)
    assert model.direction("m2m100", "en", "so").translate("No.") == ["Maya."]
    assert calls == [("__en__", [["__so__"]])]
