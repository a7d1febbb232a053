import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dragoman.audio import read_samples
from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.teach.held_out import split
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack


@pytest.fixture
def store(tmp_path):
    store = Lessons(new_pack(tmp_path / "pack", "qaa", "en", name="Examplish"))
    for name in ("One", "Two"):
        store.consent(name, words="given")
    return store


def targets(store):
    return [pair.target for pair in store.pairs()]


def test_a_new_pack_takes_what_is_known_of_its_language(tmp_path):
    somali = new_pack(tmp_path / "so", "Somali", "EN", dialect="Maay", licence="CC0")
    assert (somali.tag, somali.source, somali.data("pack")["dialect"]) == ("so", "en", "Maay")
    assert somali.data("labels")
    assert new_pack(tmp_path / "ckb", "CKB", "fr").right_to_left


@pytest.mark.parametrize(("language", "source"), [("../x", "en"), ("en", "English"), ("qaa", "Klingon")])
def test_a_pack_needs_a_tag_and_another_known_language(tmp_path, language, source):
    with pytest.raises(InputError):
        new_pack(tmp_path / "pack", language, source)
    assert not list(tmp_path.iterdir())


def test_a_folder_in_use_is_not_taken_for_a_new_pack(store):
    with pytest.raises(InputError, match="exists already"):
        new_pack(store.pack.folder, "qab", "en")


def test_nothing_is_kept_without_consent_and_a_bad_batch_keeps_nothing(store):
    with pytest.raises(InputError, match="has not agreed"):
        store.add_pairs([Pair("water", "nem", author="One"), Pair("fire", "tas", author="Three")])
    with pytest.raises(InputError, match="has not agreed"):
        store.add_recording(np.zeros(16000, np.float32), "One", "nem")
    assert not targets(store)


def test_a_changed_answer_replaces_only_its_authors_own(store):
    for author, text in (("One", "nem"), ("Two", "neem"), ("one", "nemo")):
        store.add_pairs([Pair("water", text, prompt="water", author=author)])
    assert targets(store) == ["neem", "nemo"]
    store.add_pairs([Pair("water", "nem", prompt="water", author="One")])
    assert targets(store) == ["neem", "nem"]


def test_an_answer_that_two_gave_stands_when_one_changes_hers(store):
    for author, text in (("One", "nem"), ("Two", "nem"), ("One", "nemo")):
        store.add_pairs([Pair("water", text, prompt="water", author=author)])
    assert targets(store) == ["nem", "nemo"]
    store.add_pairs([Pair("water", "nemo", prompt="water", author="Two")])
    assert targets(store) == ["nemo"]


def test_a_review_is_blind_and_never_of_ones_own_work(store):
    store.add_pairs([Pair("water", "nem", author="One")])
    assert store.to_review("ONE") is None
    id, shown = store.to_review("Two")
    assert shown == "nem"
    with pytest.raises(InputError, match="own work"):
        store.read_blind(id, "one", "water")
    with pytest.raises(InputError, match="before judging"):
        store.judge(id, "Two", approved=True)
    assert store.read_blind(id, "Two", "rain") == "water"
    store.judge(id, "Two", approved=False)
    assert not targets(store)


def test_a_recording_comes_back_as_it_was_and_is_kept_once(store):
    store.consent("One", voice="given")
    sound = np.sin(np.arange(8000, dtype=np.float32)) / 2
    assert [store.add_recording(sound, "One", "nem") for _ in range(2)] == [True, False]
    assert np.allclose(read_samples(store.recordings()[0].path), sound, atol=1e-4)


def test_volunteers_write_at_once(store):
    def answer(number):
        return Lessons(store.pack).add_pairs([Pair(f"a{number}", f"b{number}", author="One")])

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(answer, range(30))) == len(targets(store)) == 30


def test_a_kill_keeps_every_saved_answer_and_none_of_the_unfinished_import(store):
    script = f"""
import os
from pathlib import Path
from dragoman.packs import Pack
from dragoman.teach.lessons import Lessons, Pair
store = Lessons(Pack.open(Path({str(store.pack.folder)!r})))
store.add_pairs([Pair("water", "nem", author="One")])
def rows():
    yield from (Pair(str(n) * 300, "x" * 900) for n in range(3000))  # more than SQLite holds back in memory
    os._exit(9)
store.add_pairs(rows())
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert targets(Lessons(Pack.open(store.pack.folder))) == ["nem"]


def test_a_store_from_a_later_release_or_a_damaged_one_is_refused(store):
    sqlite3.connect(path := store.pack.folder / "lessons.sqlite").execute(
        "PRAGMA user_version = 2"
    ).connection.close()
    with pytest.raises(InputError, match="later Dragoman"):
        Lessons(store.pack)
    path.write_bytes(b"no database" * 100)
    with pytest.raises(InputError, match="cannot be used"):
        Lessons(store.pack)


def test_a_held_out_sentence_is_learned_in_no_spelling_and_stays_held_out_as_lessons_grow():
    pairs = [Pair(text, "x") for n in range(400) for text in (f"take {n} now", f"Take {n}, now!")]
    learned, held = split(pairs)
    assert 20 < len(held) < 60
    assert len(learned) == len(pairs) - 2 * len(held)
    assert set(split(pairs[:400])[1]) <= set(held)
