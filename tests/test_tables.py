import csv
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.tables import read_table, scan_table, write_table
from dragoman.tables.table import Limits

COLUMNS = ["source", "translation"]
ROWS = [{"source": "The child", "translation": "El niño"}, {"source": "Heart", "translation": "¿Corazón?"}]
LANGUAGE = {"en": "en", "english": "en", "fr": "fr", "french": "fr", "id": "id"}.get


@pytest.fixture
def saved(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_separator_encoding_and_line_ends_make_no_difference(saved, separator, encoding, newline):
    lines = [separator.join(cells) for cells in [COLUMNS, *(row.values() for row in ROWS)]]
    assert list(read_table(saved(newline.join(lines), encoding=encoding), COLUMNS)) == ROWS


@pytest.mark.parametrize(("text", "encoding"), [("боль в груди", "cp1251"), ("ألم في الصدر", "cp1256")])
def test_other_windows_code_pages(saved, text, encoding):
    table = read_table(saved(f"source;translation\nchest pain;{text}", encoding=encoding), COLUMNS)
    assert table.rows[0]["translation"] == text


def test_title_empty_rows_and_untidy_headings_are_passed_over_and_lines_are_counted(saved):
    text = 'Leaflet, ward 3\n\n Source ;TRANSLATION;;\n;;;\n"The\nchild"; El niño ;;\nHeart\n'
    table = read_table(saved(text), COLUMNS)
    assert table.columns == ("source", "translation")
    assert [(row.line, *row.values()) for row in table] == [(5, "The\nchild", "El niño"), (7, "Heart", "")]
    assert str(table.rows[1].error("no translation")).endswith("table.csv, line 7: no translation")


def test_header_is_found_by_its_languages(saved):
    path = saved("English\nID,English,FR,Notes\n1,knee,genou,\n")
    table = read_table(path, language=LANGUAGE, min_languages=2)
    assert (table.columns, table.languages) == (("id", "en", "fr", "notes"), ("en", "fr"))


def test_with_no_names_given_a_lone_cell_is_a_title(saved):
    assert read_table(saved("My words\nword,sound\na,b\n")).columns == ("word", "sound")


@pytest.mark.parametrize(
    "lines",
    [
        ['"Stop," she said\t« Stop »'],
        ['"Stop"\t"Alto"'],
        ['"It hurts.\tDuele.', 'A lot."\tMucho.'],
        ['5" of gauze\t5" de gasa'],
    ],
)
def test_in_unquoted_tab_separated_text_a_quotation_mark_is_a_character(saved, lines):
    table = read_table(saved("\n".join(["source\ttranslation", *lines]), "table.tsv"), COLUMNS)
    assert ["\t".join(row.values()) for row in table] == lines


def test_tab_separated_text_as_excel_quotes_it(saved):
    table = read_table(saved('source\ttranslation\r\n"Say ""ah"""\t"Sí, así"\r\n', "table.txt", "utf-16"))
    assert list(table) == [{"source": 'Say "ah"', "translation": "Sí, así"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("source,target\na,b", "names 'source' and 'translation'; it begins with 'source', 'target'"),
        ("source,translation\na,b\n2.5 ml,2,5 ml", "line 3: 3 cells under a header of 2"),
        ('source,translation\n"a,b\nc,d\n', "line 2: a cell opens with a quotation mark"),
        ("source,translation,Source\n", "line 1: two columns are both 'source'"),
        ("RIFF\0\0\0\1\2\3", "not a table"),
        ("PK\3\4 cut off", "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), COLUMNS)


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nsource,translation\nThe child,El niño\nHeart,¿Corazón?\n```\n",
        "| source | translation |\n|---|:---|\n| The child | El niño |\n| Heart | ¿Corazón? |\n",
        "source,translation\nThe child,El niño\nHeart,¿Corazón?\nTotal,\n",
        "source;translation\nThe child;El niño\nHeart;¿Corazón?\n\nGRAND TOTAL:;2\n;\n",
    ],
)
def test_markdown_and_a_totals_row_are_not_data(saved, text):
    assert list(read_table(saved(text), COLUMNS)) == ROWS


def test_the_word_total_with_its_translation_is_data(saved):
    assert len(read_table(saved("source,translation\nSum,\nTotal,Total\n"), COLUMNS)) == 2


def test_a_scan_takes_the_first_layout_that_fits_and_can_go_on_past_a_bad_row(saved):
    path, problems = saved("French\nen,fr\nknee,genou\n2.5,2,5\narm,bras\n"), []
    scan = scan_table(path, [["en", "fr"], ["fr"]], language=LANGUAGE, bad_row=problems.append)
    assert [row["fr"] for row in scan.rows] == ["genou", "bras"]
    assert ["line 4: 3 cells" in str(problem) for problem in problems] == [True]


def test_in_a_lone_column_a_comma_is_a_character(saved):
    assert [row["fr"] for row in read_table(saved('fr\nOui, merci\n"Non; merci"\n'), ["fr"])] == [
        "Oui, merci",
        "Non; merci",
    ]


@pytest.mark.parametrize(
    ("limit", "value"), [("KEPT", Limits(2, 99)), ("KEPT", Limits(99, 2)), ("table.MAX_COLUMNS", 2)]
)
def test_a_table_past_a_limit_is_refused(saved, monkeypatch, limit, value):
    monkeypatch.setattr(f"dragoman.tables.{limit}", value)
    with pytest.raises(InputError, match="over"):
        read_table(saved("a,b,c\n" + "1,2,3\n" * 3))


def test_excel_numbers_and_dates_become_plain_text(tmp_path):
    values = [2.0, 0.1 + 0.2, date(2027, 4, 3), datetime(2027, 4, 3, 8, 30), time(8, 0), "007"]
    path = workbook(tmp_path / "t.xlsx", [["Title"], [], [None, "Value"], *([None, v] for v in values)])
    shown = [row["value"] for row in read_table(path, ["value"])]
    assert shown == ["2", "0.3", "2027-04-03", "2027-04-03 08:30", "08:00", "007"]


def test_the_sheet_with_the_table_is_found_and_two_are_ambiguous(tmp_path):
    sheet = [COLUMNS, *(list(row.values()) for row in ROWS)]
    assert list(read_table(workbook(tmp_path / "t.xlsx", [["Read me"]], sheet), COLUMNS)) == ROWS
    with pytest.raises(InputError, match="save each sheet by itself"):
        read_table(workbook(tmp_path / "t.xlsx", sheet, sheet), COLUMNS)


def test_a_cell_that_excel_turned_into_an_error_is_named(tmp_path):
    with pytest.raises(InputError, match="line 2: cell B2 shows #NAME"):
        read_table(workbook(tmp_path / "t.xlsx", [COLUMNS, ["a", "#NAME?"]]), COLUMNS)


def test_exported_cells_are_never_formulas(tmp_path):
    rows = [{"text": text} for text in ["=1+1", "+33 1", "-2", "@SUM(A1)", " =A1"]]
    write_table(tmp_path / "t.csv", ["text"], rows)
    write_table(tmp_path / "t.xlsx", ["text"], rows)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert [cells[0] for cells in csv.reader(file)][1:] == ["'" + row["text"] for row in rows]
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]} == {"s"}


def test_a_failed_export_leaves_the_old_file(tmp_path):
    write_table(tmp_path / "t.csv", COLUMNS, ROWS)
    with pytest.raises(InputError, match="line 2"):
        write_table(tmp_path / "t.csv", COLUMNS, [{"source": "\0"}])
    assert list(read_table(tmp_path / "t.csv")) == ROWS


cells = st.text("'\"=+-@,;|\t\n 0.aéñ痛", max_size=8).map(str.strip)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(pairs=st.lists(st.tuples(cells, cells).filter(any), max_size=4))
def test_out_and_back_loses_nothing(tmp_path_factory, suffix, pairs):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    rows = [dict(zip(COLUMNS, pair, strict=True)) for pair in pairs]
    write_table(path, COLUMNS, rows)
    assert list(read_table(path, COLUMNS)) == rows
