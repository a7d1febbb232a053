"""What a build keeps. The learners are stood in for by ones whose held-out translations are set here."""

import errno
import json

import numpy as np
import pytest

from dragoman import Engines
from dragoman.errors import InputError
from dragoman.packs import installing
from dragoman.teach.building import build, scores
from dragoman.teach.held_out import Trial, write_trials
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.withdrawal import withdraw
from dragoman.teach.workshop import new_pack
from dragoman.translate.taught import consensus

RIGHT, NEAR, WRONG = "mi mira wawa ruma", "mi mira kasi ruma", "tomo"


@pytest.fixture
def lessons(own_home, tmp_path):
    lessons = Lessons(new_pack(tmp_path / "pack", "qaa", "en"))
    lessons.add_pairs([Pair("I see the red dog", RIGHT)])
    return lessons


@pytest.fixture
def built(lessons, monkeypatch):
    monkeypatch.setattr("dragoman.teach.rules.remember", lambda lessons: None)

    def built(part, translation, *, sentences=40, then=lambda job: None, **options):
        def learn(lessons, out, job):
            write_trials(out, {"en>qaa": [Trial(f"s{n}", RIGHT, [translation]) for n in range(sentences)]})
            then(job)
            return {"said": translation}

        monkeypatch.setattr(f"dragoman.teach.{part}.build", learn)
        (outcome,) = build(lessons.pack, part, **options)
        return outcome

    return built


def chosen(lessons):
    found = scores(lessons.pack)["translation"]["en>qaa"]
    return found["use"], found["weak"]


def test_the_neural_model_is_used_only_where_it_beats_the_rules(lessons, built):
    built("rules", NEAR)
    for translation, use in ((WRONG, "rules"), (NEAR, "rules"), (RIGHT, "neural")):
        built("neural", translation)
        assert chosen(lessons) == (use, False)


def test_together_they_take_what_both_would_allow():
    assert consensus([WRONG, RIGHT, NEAR], [NEAR, RIGHT])[-1] == WRONG


@pytest.mark.parametrize(("translation", "sentences"), [(WRONG, 40), (RIGHT, 5), (RIGHT, 0)])
def test_a_low_score_or_one_from_few_sentences_is_weak(lessons, built, translation, sentences):
    built("rules", translation, sentences=sentences)
    assert chosen(lessons) == ("rules", True)


def test_a_worse_build_replaces_nothing_unless_forced(built):
    built("rules", RIGHT)
    kept = built("rules", NEAR)
    assert (kept.state, kept.scores["said"], "worse" in kept.reason) == ("kept", RIGHT, True)
    assert built("rules", NEAR, force=True).scores["said"] == NEAR


def test_a_full_disk_keeps_the_old_part_and_the_next_build_goes_on_from_its_work(lessons, built):
    def fill(job):
        (job.work / "checkpoint").write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    found = []
    built("neural", NEAR)
    for added in ([], [Pair("water", "nem")]):
        with pytest.raises(OSError, match="No space"):
            built("neural", RIGHT, then=fill)
        assert lessons.pack.scores("neural")["said"] == NEAR
        lessons.add_pairs(added)
        built("neural", NEAR, then=lambda job: found.append((job.work / "checkpoint").exists()))
    assert found == [True, False]


def test_one_build_at_a_time(lessons, built):
    with pytest.raises(InputError, match="being built already"):
        built("rules", RIGHT, then=lambda job: list(build(lessons.pack)))


def test_a_speaker_who_withdraws_is_gone_from_every_copy_here(lessons):
    for seed, name in enumerate(("One", "Two")):
        lessons.consent(name, voice="given")
        lessons.add_recording(
            np.random.default_rng(seed).normal(0, 0.1, 8000).astype(np.float32), name, "nem"
        )
    for part, speakers in (("recogniser", ["One", "Two"]), ("voice", ["Two"])):
        (folder := lessons.pack.folder / "learned" / part).mkdir(parents=True)
        (folder / "scores.json").write_text(json.dumps({"speakers": speakers}))
    for _ in range(2):
        installing.install(lessons.pack.folder, lambda pack: None)
    assert withdraw(lessons.pack, "one") == ["recogniser"]
    for folder in (lessons.pack.folder, installing.installed("qaa"), installing.previous("qaa")):
        assert [path.name for path in (folder / "learned").iterdir()] == ["voice"]
        assert len(list((folder / "recordings").iterdir())) == 1
    with pytest.raises(InputError, match="has not agreed"):
        lessons.add_recording(np.zeros(800, np.float32), "One", "nem")


def test_languages_taught_from_each_other_lead_nowhere_else_and_say_so(own_home, tmp_path):
    for tag, source in (("qaa", "qab"), ("qab", "qaa")):
        (tmp_path / tag / "learned").mkdir(parents=True)
        (tmp_path / tag / "pack.toml").write_text(
            f'format = 1\ntag = "{tag}"\nname = "{tag}"\nsource = "{source}"'
        )
        choice = {"use": "rules", "weak": True, "chrf": None, "sentences": 0}
        (tmp_path / tag / "learned/choices.json").write_text(json.dumps({f"{tag}>{source}": choice}))
    engines = Engines(tmp_path.iterdir())
    assert "no model translates" in engines.routes(*map(engines.shelf.find, ("qaa", "en"))).problem
