"""A made-up language, spoken by a Spanish voice, and a recogniser built from five minutes of it."""

import random
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from dragoman.listen.taught import TaughtRecogniser
from dragoman.listen.taught.decoding import Decoder
from dragoman.teach.job import Job
from dragoman.teach.lessons import Lessons
from dragoman.teach.recogniser import Effort, build
from dragoman.teach.workshop import new_pack

SYLLABLES = [consonant + vowel for consonant in "mnlstkp" for vowel in "aiuo"]


class Stopped(Exception):
    pass


@pytest.fixture(scope="session")
def taught(tmp_path_factory, say):
    """Its build is stopped part of the way through training, and started again."""
    pytest.importorskip("torch")
    draw, folder = random.Random(0), tmp_path_factory.mktemp("taught")
    words = ["".join(draw.sample(SYLLABLES, draw.choice((2, 3)))) for _ in range(90)]
    sentences = [" ".join(draw.sample(words, 3)) for _ in range(190)]
    lessons = Lessons(new_pack(folder / "pack", "qaa", "en", name="Made-up"))
    (folder / "pack/numbers.toml").write_text(f'[numbers]\n"7" = "{words[0]}"\n')
    with lessons.together():
        lessons.consent("Ana", voice="given")
        for sentence in sentences[:180]:
            lessons.add_recording(say(sentence, language="es"), "Ana", f"{sentence.capitalize()}.")
        lessons.add_recording(say("treinta", language="es"), "Ana", "30")
        lessons.add_recording(say("todavía no", language="es"), "Ana", "")
        lessons.add_texts([f"{words[1]} Lumaki {words[2]}"])
    out, work = folder / "pack/learned/recogniser", folder / "work"
    out.mkdir(parents=True)
    work.mkdir()
    first, second = [], []

    def stop(stage, fraction, **figures):
        first.append((stage, fraction, figures.get("loss")))
        if sum(stage == "training" for stage, *_ in first) == 80:
            raise Stopped

    def note(stage, fraction, **figures):
        second.append((stage, fraction, figures.get("loss")))

    job, effort = Job(work, 1e4, stop, "whisper-tiny"), Effort(copies=1, epochs_per_copy=22)
    with pytest.raises(Stopped):
        build(lessons, out, job, effort)
    scores = build(lessons, out, replace(job, report=note), effort)
    return SimpleNamespace(
        pack=lessons.pack,
        folder=out,
        work=work,
        scores=scores,
        reports=(first, second),
        words=words,
        unseen=sentences[180:],
        recogniser=TaughtRecogniser(out, "qaa"),
    )


@pytest.fixture(scope="session")
def unsure_folder(taught, tmp_path_factory):
    """The same recogniser, as if its scores had been too poor for free speech."""
    folder = shutil.copytree(taught.folder, tmp_path_factory.mktemp("unsure") / "recogniser")
    replace(Decoder.load(folder), free_speech=False).save(folder)
    return folder
