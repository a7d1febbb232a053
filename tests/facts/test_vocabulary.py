import pytest

from dragoman.errors import InputError
from dragoman.facts import Checker, FactsReader
from dragoman.packs import Pack, Shelf

HAITIAN = """
[number]
"1" = "yon"
"2" = "de"

[unit]
tablet = "grenn"

[negation]
not = "pa"
"""


@pytest.fixture
def pack(tmp_path):
    def make(vocabulary):
        (tmp_path / "pack.toml").write_text('format = 1\ntag = "ht"\nname = "Haitian"')
        (tmp_path / "facts.toml").write_text(vocabulary)
        return Pack.open(tmp_path)

    return make


def test_a_new_language_takes_no_code(pack):
    checker = Checker(Shelf().find("en"), pack(HAITIAN))
    assert checker.scope == "facts"
    assert not checker.compare("Take two tablets.", "Pran de grenn.")
    assert [found.kind for found in checker.compare("Take one tablet.", "Pran de grenn.")] == ["number"]
    assert [found.kind for found in checker.compare("Take two tablets.", "Pa pran de grenn.")] == ["negation"]


def test_kinds_that_a_vocabulary_lacks_are_not_compared(pack):
    checker = Checker(Shelf().find("en"), pack(HAITIAN))
    assert not checker.compare("My left arm.", "Bra goch mwen.")


def test_a_pack_may_say_that_its_negation_comes_last(pack):
    reader = FactsReader(pack("[settings]\nnegation_comes_last = true"))
    assert reader.is_unfinished("pran grenn nan")
    assert not reader.is_unfinished("pran grenn nan.")


@pytest.mark.parametrize(
    ("vocabulary", "cause"),
    [
        ('[sides]\nleft = "goch"', r"\[sides\] is not a table"),
        ('[side]\nleft = ["goch"]', "must be one text"),
        ('[side]\nleft = "goch(e"', "do not pair up"),
        ('[side]\nleft = "{limb} goch"', "neither a table nor a list"),
        ('[number]\ntwo = "de"', "begin with a number"),
        ('[side]\nleft = "' + "(a|b|c)" * 20 + '"', "wordings"),
    ],
)
def test_a_fault_in_a_vocabulary_names_the_file_and_the_cause(pack, vocabulary, cause):
    with pytest.raises(InputError, match=f"facts.toml: .*{cause}"):
        FactsReader(pack(vocabulary))
