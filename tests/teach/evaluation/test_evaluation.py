import zipfile

import lxml.html
import pytest

from dragoman import Engines, Interpreter, Speech, write_wav
from dragoman.audio import RATE_HZ
from dragoman.errors import InputError, Unavailable
from dragoman.teach.evaluation import evaluate, page
from dragoman.teach.evaluation.cases import cautions, read_cases
from dragoman.teach.exchange.tally import Tally
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.scores import chrf
from dragoman.teach.workshop import new_pack

ROWS = [
    ("Where does it hurt?", "Où avez-vous mal ?"),
    ("The bus is red.", "Le car est <script>alert(1)</script> rouge."),
    ("Hold the metformin.", "Suspendez la metformine."),
]


def saved(path, header, rows):
    path.write_text("\n".join("\t".join(row) for row in [header, *rows]), "utf-8")
    return path


@pytest.fixture(scope="module")
def scored(engines, tmp_path_factory):
    table = saved(tmp_path_factory.mktemp("site") / "t.tsv", ("English", "FR"), [*ROWS, ("Alone.", "")])
    progress = []
    return evaluate(
        Interpreter("en", "fr", engines), table, "en", report=lambda *at: progress.append(at)
    ), progress


def test_sentences_are_scored_as_the_interpreter_gives_them(scored, interpreter):
    evaluation, progress = scored
    turns = [interpreter.translate(text, "en") for text, _ in ROWS]
    assert [turn.verdict for turn in turns] == ["speak", "speak", "confirm"]
    figures = evaluation.to_json()
    expected = chrf([turn.translation for turn in turns], [reference for _, reference in ROWS])
    assert figures["chrf"] == expected.to_json() | {"rows": 3}
    assert (figures["held"]["value"], figures["chrf_held"]["rows"]) == (33.33, 1)
    assert figures["delay_ms"]["low"] > 0 and "word_errors" not in figures
    assert figures["methods"]["prepared phrases"] >= 1
    assert ["line 5" in problem for problem in evaluation.problems] == [True]
    assert progress == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_the_page_stands_alone_and_shows_users_text_as_text(scored):
    tree = lxml.html.fromstring(page(scored[0]))
    assert "<script>alert(1)</script>" in tree.xpath("//article")[0].text_content()
    assert not tree.xpath("//script | //@src | //@href")
    assert len(tree.xpath("//svg")) == 3


def test_recordings_in_a_zip_are_scored_for_hearing_too(interpreter, say, tmp_path):
    write_wav(tmp_path / "a.wav", [Speech(say("Where does it hurt?"), RATE_HZ)])
    with zipfile.ZipFile(tmp_path / "day.zip", "w") as archive:
        archive.write(tmp_path / "a.wav", "a.wav")
        archive.writestr("t.csv", "audio,en,fr\na.wav,where does it itch,Où avez-vous mal ?\nt.csv,No.,Non.")
    evaluation = evaluate(interpreter, tmp_path / "day.zip", "en")
    assert evaluation.figures["word_errors"].value == 25 and evaluation.figures["chrf"].value > 50
    assert "real time" in evaluation.figures["delay_ms"].signature
    assert ["day.zip" in problem and "line 3" in problem for problem in evaluation.problems] == [True]
    assert "The worst heard" in page(evaluation)


def test_rows_that_the_pack_was_taught_are_pointed_out(engines, tmp_path):
    pack, english = new_pack(tmp_path / "pack", "ht", "en"), engines.shelf.find("en")
    Lessons(pack).add_pairs([Pair("I am well.", "Mwen byen.")])
    table = saved(tmp_path / "t.tsv", ("en", "ht"), [("I am well", "Mwen byen"), ("Thanks.", "Mèsi.")])
    (note,) = cautions(read_cases(table, pack, english, None, Tally()), pack, english)
    assert note.startswith("1 of the 2 rows")


def test_a_direction_with_no_translator_has_no_score(tmp_path):
    interpreter = Interpreter(
        "qab", "qac", Engines(new_pack(tmp_path / t, t, "en").folder for t in ("qab", "qac"))
    )
    with pytest.raises(Unavailable):
        evaluate(interpreter, saved(tmp_path / "t.tsv", ("qab", "qac"), [("Ka mo.", "Lu ti.")]), "qab")


@pytest.mark.parametrize(
    ("header", "message"), [(("en", "es"), "'en' and 'fr'"), (("en", "fr"), "has no rows")]
)
def test_a_table_with_nothing_to_score_is_refused(interpreter, tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        evaluate(interpreter, saved(tmp_path / "t.tsv", header, []), "en")
