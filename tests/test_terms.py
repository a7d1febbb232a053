import pytest

from dragoman.terms import TermIndex


def found(terms, text):
    return [text[term.start : term.end] for term in TermIndex((term, term) for term in terms).find(text)]


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["ward"], "WARD, toward, wards", ["WARD"]),
        (["high blood", "blood pressure cuff"], "high blood pressure cuff", ["blood pressure cuff"]),
        (["blood", "blood pressure"], "blood pressure and blood", ["blood pressure", "blood"]),
        (["x-ray", "l'aine"], "X ray de l’aine", ["X ray", "l’aine"]),
        (["5 mg", "ward 1"], "2.5 mg, 1/5 mg, 4-5 mg, ward 1.5", []),
        (["blood test"], "Some blood. Test it.", []),
        (["médico"], "me\u0301dico, medico", ["me\u0301dico"]),
        (["药房"], "请去药房取药", ["药房"]),
    ],
)
def test_whole_words_in_any_case_longest_first(terms, text, expected):
    assert found(terms, text) == expected
