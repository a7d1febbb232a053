import json

import pytest

from dragoman.cli import main

RIGHT = "Take one tablet.;Prenez un comprimé.\n"
WRONG = "Take one tablet.;Prenez deux comprimés.\n"


@pytest.fixture
def check(tmp_path, capsys):
    def run(rows, *options, header="Source;Translation\n", target="fr"):
        (path := tmp_path / "leaflet.csv").write_text(header + rows, encoding="utf-8")
        return main(["check", str(path), "--from", "en", "--to", target, *options]), capsys.readouterr()

    return run


def test_each_row_gets_its_findings(check):
    status, printed = check(RIGHT + WRONG, "--json")
    right, wrong = map(json.loads, printed.out.splitlines())
    assert status == 3
    assert (right["findings"], right["checked"]) == ([], "facts")
    assert (wrong["line"], wrong["findings"][0]["kind"]) == (3, "number")


def test_people_see_only_the_rows_with_findings(check):
    _, printed = check(RIGHT + WRONG)
    assert printed.out.startswith("line 3: Take one tablet.")
    assert "You said 1 tablet; the translation says 2." in printed.out
    assert "1 of 2 rows" in printed.out


def test_a_table_without_findings_succeeds(check):
    assert check(RIGHT)[0] == 0


def test_a_missing_translation_is_a_finding(check):
    assert "The translation is empty." in check(RIGHT + "Sit down.;\n")[1].out


def test_it_says_when_only_digits_were_compared(check):
    status, printed = check("Take 2 tablets.;Meza vidonge 2.\n", "--json", target="sw")
    assert (status, json.loads(printed.out)["checked"]) == (0, "digits")
    assert "only digits" in printed.err


def test_an_oversized_row_is_named_and_the_rest_are_checked(check):
    status, printed = check("word " * 5_000 + ";mot\n" + WRONG)
    assert status == 2
    assert "line 2" in printed.err
    assert "line 3" in printed.out


def test_a_missing_column_is_named(check):
    status, printed = check(RIGHT, header="source;french\n")
    assert status == 2
    assert "translation" in printed.err
