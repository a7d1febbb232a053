import json

import pytest

from dragoman.cli import main


@pytest.fixture
def evaluate(tmp_path, capsys, engines, monkeypatch):
    monkeypatch.setattr("dragoman.cli.options.engines", lambda args: engines)  # loaded once for all tests

    def run(*options, rows="Where does it hurt?;Où avez-vous mal ?\n"):
        (tmp_path / "site.csv").write_text(f"en;fr\n{rows}", "utf-8")
        status = main(["evaluate", str(tmp_path / "site.csv"), "--from", "en", "--to", "fr", *options])
        return status, capsys.readouterr(), sorted(path.name for path in tmp_path.iterdir())

    return run


def test_unasked_it_writes_nothing_and_prints_no_sentence(evaluate):
    status, printed, files = evaluate("--json")
    assert (status, files) == (0, ["site.csv"])
    assert json.loads(printed.out)["chrf"]["value"] > 50 and "hurt" not in printed.out + printed.err


def test_the_page_is_written_and_a_bad_row_is_named(evaluate, tmp_path):
    status, printed, files = evaluate("--out", str(tmp_path / "page.html"), rows="Yes.;Oui.\nNo.;\n")
    assert (status, files) == (2, ["page.html", "site.csv"])
    assert "Turns held" in printed.out and "line 3" in printed.err


def test_the_page_cannot_take_the_tables_place(evaluate, tmp_path):
    status, printed, _ = evaluate("--out", str(tmp_path / "site.csv"))
    assert status == 2 and ".html" in printed.err
