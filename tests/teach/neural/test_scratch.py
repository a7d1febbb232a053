import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from dragoman.errors import ModelError, Unavailable
from dragoman.teach import held_out
from dragoman.teach.job import TooLittle
from dragoman.translate.neural import open_taught
from tests.teach.neural import toy


def test_one_model_learns_both_directions(taught):
    assert taught.scores["directions"]["en>qaa"]["chrf"] > 90
    assert taught.scores["directions"]["qaa>en"]["chrf"] > 80
    assert taught.scores["loss_curve"][-1][1] < taught.scores["loss_curve"][0][1] / 2
    assert open_taught(taught.folder).direction("en", "fr") is None


def test_the_scored_sentences_were_kept_from_training(taught):
    trials = held_out.read_trials(taught.folder)["en>qaa"]
    assert len(trials) + taught.scores["pairs"] == len(toy.sentences())
    assert max(len(trial.translations) for trial in trials) == 5


def test_an_interrupted_build_goes_on_where_it_stopped(taught):
    before, after = ([told for told in run if "loss" in told[2]] for run in (taught.stopped, taught.resumed))
    assert before[-1][1] < after[0][1] < before[-1][1] + 0.02
    assert after[3][2]["loss"] < before[0][2]["loss"] * 0.8
    assert len(before) + len(after) == taught.scores["training"]["steps"]


def test_training_ends_when_the_time_does(tmp_path, monkeypatch):
    training = pytest.importorskip("dragoman.teach.neural.training")
    started, steps = training.time.monotonic(), []
    monkeypatch.setattr(training, "time", SimpleNamespace(monotonic=lambda: started + 100 * len(steps)))
    monkeypatch.setattr(training, "SAVE_EVERY_S", 10_000)
    lessons = toy.lessons_of(tmp_path / "pack", toy.sentences()[:250])
    toy.build(lessons, 1050, report=lambda stage, fraction, **figures: steps.extend(figures))
    assert 9 <= len(steps) <= 11


def test_transformers_reads_the_model_and_translates_alike(taught):
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(taught.folder)
    model, loading = transformers.MarianMTModel.from_pretrained(taught.folder, output_loading_info=True)
    assert not loading["missing_keys"] and not loading["unexpected_keys"]
    source, target = toy.sentences()[0]
    said = model.generate(**tokenizer([source, f">>en<< {target}"], return_tensors="pt", padding=True))
    assert tokenizer.batch_decode(said, skip_special_tokens=True) == [target, source]


def test_the_model_runs_without_pytorch(taught):
    source, target = toy.sentences()[0]
    program = (
        "import sys, pathlib; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "import dragoman.teach.neural; from dragoman.translate.neural import open_taught\n"
        "found = open_taught(pathlib.Path(sys.argv[1])).direction('en', 'qaa').translate(sys.argv[2])\n"
        "assert found[0] == sys.argv[3], found"
    )
    subprocess.run([sys.executable, "-c", program, taught.folder, source, target], check=True)


@pytest.mark.parametrize("name", ["taught.json", "converted/model.bin", "converted/source.spm"])
def test_a_damaged_model_says_so(taught, tmp_path, name):
    folder = shutil.copytree(taught.folder, tmp_path / "neural")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match="damaged; build it again"):
        open_taught(folder)


def test_too_few_pairs_say_how_many_are_needed(tmp_path):
    with pytest.raises(TooLittle, match=r"needs 200 .* there are 50"):
        toy.build(toy.lessons_of(tmp_path / "pack", toy.sentences()[:50]))


def test_training_without_pytorch_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(Unavailable, match=r"\[teach\]"):
        toy.build(toy.lessons_of(tmp_path / "pack", toy.sentences()))
