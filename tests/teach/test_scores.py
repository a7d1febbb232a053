import unicodedata

import jiwer
import pytest
import sacrebleu

from dragoman.errors import InputError
from dragoman.teach.scores import bleu, character_errors, chrf, normalised, quantile, share, word_errors

REFERENCES = ["Where does it hurt the most?", "Take two tablets every day.", "I have a fever.", "No."] * 5
RESULTS = ["Where does it hurt most?", "take two pills every day.", "", "No."] * 5


@pytest.mark.parametrize("lowercase", [False, True])
def test_chrf_and_bleu_are_sacrebleus(lowercase):
    for ours, theirs in ((chrf, sacrebleu.CHRF), (bleu, sacrebleu.BLEU)):
        expected = theirs(lowercase=lowercase).corpus_score(RESULTS, [REFERENCES]).score
        score = ours(RESULTS, REFERENCES, lowercase=lowercase)
        assert score.value == pytest.approx(expected)
        assert score.low < score.value < score.high
        assert ("case:lc" in score.signature) == lowercase


def test_error_rates_are_jiwers():
    for ours, theirs in ((word_errors, jiwer.wer), (character_errors, jiwer.cer)):
        assert ours(RESULTS, REFERENCES, normalise=False).value == pytest.approx(
            100 * theirs(REFERENCES, RESULTS)
        )


def test_each_sentence_has_its_own_score():
    assert word_errors(RESULTS, REFERENCES).sentences[:4] == pytest.approx([100 / 6, 20, 100, 0])
    assert chrf(RESULTS, REFERENCES).sentences[2:4] == [0, 100]


def test_an_interval_is_the_same_each_time_and_narrows_with_more_sentences():
    few, again, many = (
        chrf(RESULTS, REFERENCES),
        chrf(RESULTS, REFERENCES),
        chrf(RESULTS * 16, REFERENCES * 16),
    )
    assert few.to_json() == again.to_json()
    assert 3 < (few.high - few.low) / (many.high - many.low) < 5


def test_a_small_steady_gain_shows_in_a_paired_gap_though_the_intervals_overlap():
    worse, better = (
        word_errors([f"{each} um" for each in RESULTS], REFERENCES),
        word_errors(RESULTS, REFERENCES),
    )
    _, low, _ = worse.gap(better)
    assert low > 0 and worse.low < better.high


def test_case_punctuation_and_unicode_form_are_no_errors_but_a_lost_tone_mark_is():
    assert normalised("Ibhώω, JAN’I adií: 0.5!") == "ibhώω jan'i adií 0.5"
    assert word_errors([unicodedata.normalize("NFD", "Adií, otiá.")], ["adií otiá"]).value == 0
    assert word_errors(["adii otiá"], ["adií otiá"]).value == 50


def test_words_heard_in_silence_are_errors():
    assert word_errors(["thank you", "a b c d"], ["", "a b c d"]).value == 50


def test_bleu_counts_characters_in_a_script_without_spaces():
    assert bleu(["每天吃两片药。"], ["每天吃两片药丸。"]).value > 50


def test_a_share_of_none_is_still_uncertain():
    assert share([False] * 20) == pytest.approx((0, 0, 16.1), abs=0.05)
    middle, low, high = quantile(range(101), 0.5)
    assert 35 < low < middle == 50 < high < 65


@pytest.mark.parametrize(("results", "references"), [([], []), (["a"], ["a", "b"])])
def test_results_and_references_must_pair_up(results, references):
    with pytest.raises(InputError, match="one for each"):
        chrf(results, references)
