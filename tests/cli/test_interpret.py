import io
import json
import subprocess
import sys
import wave

import numpy as np
import pytest

from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ
from dragoman.cli import main
from tests.test_audio import encode

SENTENCE = "My brother works in the garden."
EN_FR = ["--from", "en", "--to", "fr"]


@pytest.fixture
def run(capsys, engines, monkeypatch):
    """The status, the lines of JSON and the complaints, with the models loaded once for all the tests."""
    monkeypatch.setattr("dragoman.cli.options.engines", lambda args: engines)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        status = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        complaints = [
            line for line in err.splitlines() if line.startswith("dragoman") and ": using " not in line
        ]
        return status, [json.loads(line) for line in out.splitlines()], complaints

    return run


@pytest.fixture
def recording(tmp_path, say):
    def record(*parts, name="visit.wav"):
        write_wav(tmp_path / name, [Speech(say(*parts), RATE_HZ)])
        return tmp_path / name

    return record


def test_a_recording_becomes_a_turn_and_a_sound_file(run, recording, tmp_path):
    status, [turn], _ = run("interpret", path := recording(SENTENCE), *EN_FR, "--out", tmp_path / "out")
    assert (status, turn["file"], turn["heard"], turn["verdict"]) == (0, str(path), SENTENCE, "speak")
    assert {"source", "target", "translation", "method", "back_translation", "findings"} <= turn.keys()
    with wave.open(str(tmp_path / "out" / "visit.fr.wav")) as sound:
        assert sound.getnframes() > sound.getframerate()


def test_in_a_batch_each_bad_file_is_named_and_the_good_are_done(run, recording, tmp_path, say):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.mp3").write_text("not sound")
    bad = [tmp_path / name for name in ("empty.wav", "notes.mp3", "missing.ogg")]
    good = [encode(tmp_path / "a.wav", "pcm_mulaw", 8000, samples=say(SENTENCE)), recording(1.0)]
    status, lines, complaints = run("transcribe", *bad, *good, "--lang", "en")
    assert (status, [line["text"] for line in lines]) == (2, [SENTENCE, ""])
    assert [path.name in line for path, line in zip(bad, complaints, strict=True)] == [True] * 3


def test_a_held_turn_has_no_sound_until_it_is_accepted(run, recording, tmp_path):
    command = ["interpret", recording("Take three tablets."), *EN_FR, "--out", out := tmp_path / "out"]
    assert (run(*command)[0], list(out.iterdir())) == (3, [])
    assert (run(*command, "--ask", typed="y\n")[0], len(list(out.iterdir()))) == (0, 1)


def test_two_recordings_of_one_name_keep_both_results(run, recording, tmp_path):
    run(
        "interpret",
        recording(SENTENCE),
        recording(SENTENCE, name="b/visit.wav"),
        *EN_FR,
        "--out",
        tmp_path / "out",
    )
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_a_talk_gets_subtitles_and_sound_at_its_own_times(run, recording, tmp_path):
    path = recording(SENTENCE, 4.0, "The bus was late this morning.")
    status, turns, _ = run("interpret", path, *EN_FR, "--subtitles", "vtt", "--out", tmp_path)
    assert (status, len(turns)) == (0, 2)
    assert (tmp_path / "visit.fr.vtt").read_text(encoding="utf-8").count(" --> ") == 2
    with wave.open(str(tmp_path / "visit.fr.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() > turns[1]["span_s"][0] + 1


def test_the_microphone_is_interpreted_aloud(run, say, monkeypatch):
    played = []

    class Loudspeaker:
        play, close = played.append, played.reverse

    monkeypatch.setattr("dragoman.devices.microphone", lambda: np.array_split(say(SENTENCE, 1.0), 50))
    monkeypatch.setattr("dragoman.devices.Loudspeaker", Loudspeaker)
    status, [turn], _ = run("interpret", "--mic", "--from", "fr", "--to", "en")
    assert (status, turn["source"], bool(played)) == (0, "en", True)


def test_each_line_of_input_gets_its_own_turn(run):
    status, turns, _ = run("translate", *EN_FR, typed="\ufeffThe bus is late.\r\n\r\nHold the metformin.\n")
    assert (status, [turn["verdict"] for turn in turns]) == (3, ["speak", "repeat", "confirm"])


def test_speak_gives_the_words_as_they_are_pronounced(run, tmp_path):
    status, [line], _ = run("speak", "0.5 mg", "--lang", "en", "--out", tmp_path / "dose.wav")
    assert (status, line["spoken"]) == (0, "zero point five milligrams")
    assert (tmp_path / "dose.wav").stat().st_size > 20_000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["translate", "Hello", "--from", "en", "--to", "xx"], "unknown language"),
        (["translate", "Hello", "--from", "en", "--to", "English"], "two different"),
        (["translate", " ", *EN_FR], "empty"),
        (["interpret", *EN_FR], "--mic"),
        (["speak", "你好", "--lang", "en", "--out", "never.wav"], "no sounds"),
        (["speak", "Nabad", "--lang", "so", "--out", "never.wav"], "no voice"),
        (["speak", "Hello", "--lang", "en", "--out", f"{__file__}/a.wav"], __file__),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, arguments, cause):
    status, lines, [complaint] = run(*arguments)
    assert (status, lines, cause in complaint) == (2, [], True)


def test_with_its_models_present_it_tries_no_connection(recording, interpreter):
    interpreter.prepare()
    program = (
        "import os, sys; from dragoman.cli import main;"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(99));"
        "sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "interpret", recording(SENTENCE), *EN_FR], capture_output=True
    )
    assert done.returncode == 0
    assert "frère" in done.stdout.decode()


def test_help_loads_no_runtime():
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from dragoman.cli import main; main()"
    modules = subprocess.run(
        [sys.executable, "-c", program, "--help"], capture_output=True, text=True
    ).stdout.split()
    assert "argparse" in modules
    assert not {"numpy", "onnxruntime", "ctranslate2", "fastapi"} & set(modules)
