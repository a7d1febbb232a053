"""Commands in processes of their own, with a disk that fills, a kill, or a cap on memory and processor time."""

import subprocess
import sys
import zipfile

import pytest

from dragoman.languages import export_pack
from dragoman.packs import Shelf, installing
from dragoman.teach.building import build
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack

pytest.importorskip("resource")

FULL = "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"
CAPPED = "resource.setrlimit(resource.RLIMIT_DATA, (2**30,) * 2); resource.setrlimit(resource.RLIMIT_CPU, (20, 20))"
KILLED = "sys.addaudithook(lambda event, on: event == 'os.rename' and 'rules' in on[1] and os._exit(9))"


def run(setting, *arguments, typed=""):
    script = f"import os, resource, signal, sys; {setting}; from dragoman.cli import main; sys.exit(main())"
    command = [sys.executable, "-B", "-c", script, *map(str, arguments)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, check=False)


def is_refused(done, cause):
    return done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


@pytest.fixture
def lessons(own_home, tmp_path):
    lessons = Lessons(new_pack(tmp_path / "pack", "qaa", "en"))
    lessons.consent("One", words="given")
    lessons.add_pairs([Pair("the red dog", "wawa ruma"), Pair("the red house", "kasi ruma")])
    return lessons


def test_a_full_disk_refuses_an_answer_and_an_import_and_loses_nothing(lessons, tmp_path):
    (table := tmp_path / "pairs.tsv").write_text(
        "en\tqaa\n" + "".join(f"word {n}\tnem {n}\n" for n in range(3000))
    )
    before, folder = list(lessons.pairs()), lessons.pack.folder
    assert is_refused(run(FULL.format(100_000), "teach", "add", folder, table), "cannot be used")
    assert (
        "cannot be used"
        in run(FULL.format(0), "teach", "ask", folder, "--by", "One", typed="Ayuda!\n").stderr
    )
    assert list(lessons.pairs()) == before


def test_a_full_disk_leaves_the_installed_pack_and_no_half_of_an_export(lessons, tmp_path):
    export_pack(lessons.pack, file := tmp_path / "pack.dragoman")
    installing.install(file, lambda pack: None)
    assert is_refused(run(FULL.format(1000), "languages", "add", file), "File too large")
    assert len(list(Lessons(Shelf().find("qaa")).pairs())) == 2
    assert run(FULL.format(1000), "languages", "export", "qaa", tmp_path / "again.dragoman").returncode == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pack", "pack.dragoman"]


def test_a_killed_build_leaves_the_old_model_and_the_next_clears_up(lessons):
    list(build(lessons.pack))
    lessons.add_pairs([Pair("the big dog", "wawa gando")])
    assert run(KILLED, "teach", "build", lessons.pack.folder).returncode == 9
    assert lessons.pack.scores("rules")["pairs"] == 2
    assert [outcome.scores["pairs"] for outcome in build(lessons.pack)] == [3]
    assert not list(lessons.pack.folder.rglob("*.partial"))


def test_files_past_their_limits_are_refused_within_a_gigabyte_and_twenty_seconds(lessons, tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(3 * 2**30)
    with zipfile.ZipFile(
        bomb := tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for number in range(6):
            archive.writestr(f"xl/worksheets/sheet{number}.xml", bytes(10**8))
    (wide := tmp_path / "wide.csv").write_text(
        "en,qaa," + ",".join(f"c{n}" for n in range(100_000)) + "\na,b\n"
    )
    done = run(CAPPED, "teach", "add", lessons.pack.folder, huge, bomb, wide)
    assert is_refused(done, "over")
    assert [("over" in line) for line in done.stderr.splitlines()] == [True] * 3
    assert is_refused(run(CAPPED, "glossary", "import", huge), "over 100 MB")
    assert is_refused(run(CAPPED, "languages", "add", bomb), "times its size")
