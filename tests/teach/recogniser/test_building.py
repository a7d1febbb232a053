import numpy as np
import pytest

from dragoman.audio import RATE_HZ
from dragoman.errors import InputError, Unavailable
from dragoman.listen.taught.features import Encoder
from dragoman.listen.whisper import FULL_ROWS
from dragoman.teach.job import Job, TooLittle
from dragoman.teach.lessons import Lessons
from dragoman.teach.recogniser import build, draft
from dragoman.teach.recogniser.examples import Example, encode, perturbed
from dragoman.teach.workshop import new_pack


def test_it_scores_itself_on_clips_that_it_did_not_learn_from(taught):
    scores = taught.scores
    assert scores["character_errors"] < 15 and scores["clips"] >= 15 and scores["free_speech"]
    assert scores["speakers"] == ["Ana"]
    assert scores["left_out"] == 1  # nothing tells how "30" is said


def test_an_interrupted_build_goes_on_where_it_stopped(taught):
    first, second = taught.reports
    assert [fraction for _, fraction, _ in first] == sorted(fraction for _, fraction, _ in first)
    assert {stage for stage, *_ in second} == {"training", "scoring"}
    assert second[0][1] == pytest.approx(first[-1][1], abs=0.03)
    assert second[0][2] < first[-1][2]  # the loss
    assert second[-1][1] == 1


def test_a_short_window_is_encoded_as_a_full_one_is(taught, say):
    encoder, speech = Encoder(taught.folder / "encoder.onnx"), say(taught.unseen[0], language="es")
    short = encoder.encode(speech)
    [full] = encoder.session.run(None, encoder.window(speech, FULL_ROWS))
    assert np.square(short - full[: len(short)]).mean() < 0.05 * short.var(axis=0).mean()


def test_perturbed_copies_are_made_only_while_there_is_time(taught, tmp_path):
    examples = [Example(each, "", tmp_path) for each in Lessons(taught.pack).recordings()[:2]]
    encoder = Encoder(taught.folder / "encoder.onnx")
    for copy, until in enumerate((np.inf, np.inf, np.inf, 0)):
        encode(examples, copy, encoder, until, lambda: None)
    plain, *others = (len(np.load(path)) for path in examples[0].copies())
    assert len(others) == 2 and min(others) < plain < max(others)


@pytest.mark.parametrize("seed", range(8))
def test_even_silence_can_be_perturbed(seed):
    assert not perturbed(np.zeros(RATE_HZ, np.float32), np.random.default_rng(seed), faster=True).any()


def test_it_drafts_a_transcript_with_timed_words(taught, say):
    heard = draft(taught.pack, say(taught.unseen[1], language="es"))
    assert heard.text == "".join(word.text for word in heard.words).strip() == taught.unseen[1]
    assert 0.2 < heard.words[0].time_s < heard.words[1].time_s < heard.words[2].time_s < 2.5


def test_too_little_says_how_much_is_needed(tmp_path, say):
    lessons = Lessons(new_pack(tmp_path / "pack", "qab", "en"))
    lessons.consent("Ana", voice="given")
    lessons.add_recording(say("hola", language="es"), "Ana", "ola")
    with pytest.raises(TooLittle, match="needs 60 s"):
        build(lessons, tmp_path, Job(tmp_path))
    with pytest.raises(InputError, match="starts from a Whisper model"):
        build(lessons, tmp_path, Job(tmp_path, start_from="t5-small"))
    with pytest.raises(Unavailable, match="no recogniser yet"):
        draft(lessons.pack, say("hola", language="es"))


def test_too_little_time_is_an_error_and_not_a_useless_recogniser(taught, tmp_path):
    (tmp_path / "encoder").symlink_to(taught.work / "encoder")
    with pytest.raises(InputError, match="give it more minutes"):
        build(Lessons(taught.pack), tmp_path, Job(tmp_path, 0.001, start_from="whisper-tiny"))
