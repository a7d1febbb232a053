"""What a taught recogniser hears. These are here, and not under listen/, because they need a build."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from dragoman.audio import RATE_HZ
from dragoman.errors import ModelError
from dragoman.listen.bilingual import Bilingual
from dragoman.listen.doubts import CLEAR_LANGUAGE, DOUBTFUL_CONFIDENCE, is_unusable
from dragoman.listen.listener import Listener
from dragoman.listen.recogniser import Request
from dragoman.listen.search import Interrupted
from dragoman.listen.taught import TaughtRecogniser
from dragoman.teach.scores import character_errors
from dragoman.teach.takes import check_take

REQUEST = Request(["qaa"])
ENGLISH = "The doctor will see you this afternoon."


def test_the_listener_streams_to_it(taught, say):
    chunks = np.array_split(say(taught.unseen[0], language="es"), 17)
    *_, heard = Listener(chunks, taught.recogniser, REQUEST)
    assert (heard.state, heard.transcript.text) == ("final", taught.unseen[0])
    assert heard.transcript.confidence >= DOUBTFUL_CONFIDENCE


def test_it_spells_a_word_that_nobody_has_written(taught, say):
    new = ["mukali", "sotani", "lipuna", "kamito"]
    assert not set(new) & set(taught.words)
    heard = [
        taught.recogniser.transcribe(say(f"{taught.words[3]} {word}", language="es")).text for word in new
    ]
    assert sum(text.split()[-1] == word for text, word in zip(heard, new, strict=True)) >= 2


def test_a_name_from_the_written_text_keeps_its_capital(taught, say):
    text = f"{taught.words[1]} Lumaki {taught.words[2]}"
    assert taught.recogniser.transcribe(say(text, language="es")).text == text


def test_a_long_recording_is_heard_to_its_end(taught, say):
    sentences = taught.unseen * 2
    samples = np.concatenate([say(each, language="es") for each in sentences])
    heard = taught.recogniser.transcribe(samples)
    assert character_errors([heard.text], [" ".join(sentences)]).value < 15
    assert heard.words[-1].time_s > 28


def test_noise_and_other_languages_are_no_confident_sentence(taught, say):
    hiss = np.random.default_rng(0).normal(0, 0.05, 2 * RATE_HZ).astype(np.float32)
    for samples in (
        0 * hiss,
        hiss,
        hiss[:1],
        say(ENGLISH),
        say("Je voudrais voir le médecin.", language="fr"),
    ):
        heard = taught.recogniser.recognise(samples, REQUEST)
        assert not heard.text or heard.confidence < DOUBTFUL_CONFIDENCE


def test_it_gives_up_when_the_speaker_goes_on(taught, say):
    with pytest.raises(Interrupted):
        taught.recogniser.recognise(say(ENGLISH), Request(["qaa"], interrupted=lambda: True))


def test_with_little_learned_it_picks_a_phrase_or_declines(taught, unsure_folder, say):
    phrases = [f"{each.capitalize()}?" for each in taught.unseen[:6]]
    picker = TaughtRecogniser(unsure_folder, "qaa", [*phrases, f"{taught.unseen[7]} {{days}}"])
    heard = picker.recognise(say(taught.unseen[2], language="es"), REQUEST)
    assert heard.text == phrases[2] and not is_unusable(heard)
    for other in (say(taught.unseen[7], language="es"), say(ENGLISH)):
        assert picker.recognise(other, REQUEST).unusable
    assert picker.recognise(say(taught.unseen[7], language="es"), Request(["qaa"], for_reading=True)).text
    assert TaughtRecogniser(unsure_folder, "qaa").recognise(say(ENGLISH), REQUEST).unusable


def test_a_phrase_with_a_word_added_is_not_taken_for_certain(taught, unsure_folder, say):
    picker = TaughtRecogniser(unsure_folder, "qaa", taught.unseen)
    heard = picker.recognise(say(f"{taught.unseen[2]} ma", language="es"), REQUEST)  # it may mean "not"
    assert heard.confidence < DOUBTFUL_CONFIDENCE


def test_phrases_that_sound_the_same_are_asked_about(taught, unsure_folder, say):
    twins = {f"{taught.unseen[2]}.", f"{taught.unseen[2]}?"}
    heard = TaughtRecogniser(unsure_folder, "qaa", sorted(twins)).recognise(
        say(taught.unseen[2], language="es"), REQUEST
    )
    assert {heard.text, *heard.alternatives} == twins and heard.confidence < DOUBTFUL_CONFIDENCE


def test_hands_free_chooses_between_it_and_whisper(taught, engines, say):
    both = Bilingual({"en": engines.recogniser(engines.shelf.find("en")), "qaa": taught.recogniser})
    for text, voice, language in ((ENGLISH, "en", "en"), (taught.unseen[0], "es", "qaa")):
        heard = both.recognise(say(text, language=voice), Request(["en", "qaa"]))
        assert (heard.text, heard.language) == (text, language)
        assert heard.language_probability >= CLEAR_LANGUAGE
    third = both.recognise(say("Je voudrais voir le médecin.", language="fr"), Request(["en", "qaa"]))
    assert third.language_probability < CLEAR_LANGUAGE


def test_a_take_of_another_sentence_as_long_is_found(taught, say):
    take = say(taught.unseen[0], language="es")
    assert check_take(take, taught.unseen[0], taught.recogniser) == check_take(take, taught.unseen[1]) == []
    assert [found.kind for found in check_take(take, taught.unseen[1], taught.recogniser)] == ["mismatch"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("decoding.json", lambda data: data[:100]),
        ("decoding.json", lambda data: data.replace(b'"alphabet": "_', b'"alphabet": "_z')),
        ("decoding.json", lambda data: data.replace(b'"format": 1', b'"format": 2')),
        ("head.onnx", lambda data: b"nonsense"),
        ("encoder.weights", lambda data: data[:1000]),
    ],
)
def test_a_damaged_file_is_named_as_such(taught, tmp_path, name, damage):
    folder = shutil.copytree(taught.folder, tmp_path / "recogniser")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(ModelError, match=r"is damaged .* build it again"):
        TaughtRecogniser(folder, "qaa")


def test_it_runs_without_pytorch(taught):
    code = (
        "import sys, pathlib; sys.modules['torch'] = None; import dragoman.teach.recogniser, dragoman.teach.takes; "
        "from dragoman.listen.taught import TaughtRecogniser; TaughtRecogniser(pathlib.Path(sys.argv[1]), 'qaa')"
    )
    subprocess.run([sys.executable, "-c", code, taught.folder], check=True)
