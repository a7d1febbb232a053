import pytest

from dragoman.translate.pivot import Pivot
from dragoman.translate.repair import Checked, Hints
from dragoman.turn import Part


class Table:
    """A translator that knows only the sentences it is given."""

    def __init__(self, known, name="table"):
        self.known, self.name = known, name

    def translate(self, sentence, count=2):
        return self.known.get(sentence, [])[:count]


@pytest.fixture
def repairer(engines):
    return engines.repairer(engines.shelf.find("en"), engines.shelf.find("fr"))


TAKE, WRONG, RIGHT = "Take one tablet.", "Prenez deux comprimés.", "Prenez un comprimé."


@pytest.mark.parametrize(
    "routes",
    [
        [Table({TAKE: [WRONG, RIGHT]})],
        [Table({TAKE: [WRONG]}), Table({TAKE: [RIGHT]})],
        [Table({TAKE: [WRONG], "Take 1 tablet.": [WRONG, WRONG, RIGHT]})],
    ],
)
def test_the_best_candidate_that_passes_is_taken(repairer, routes):
    best = repairer.best(TAKE, routes)
    assert (best.text, best.findings) == (RIGHT, ())


def test_with_none_that_passes_the_difference_is_named(repairer):
    (finding,) = repairer.best(TAKE, [Table({TAKE: [WRONG]})]).findings
    assert finding.message.startswith("You said 1 tablet; the translation says 2")


@pytest.mark.parametrize("given", [[TAKE], ["Prenez un un un un un un un un comprimé."], []])
def test_the_input_handed_back_a_loop_and_nothing_are_held(repairer, given):
    assert repairer.best(TAKE, [Table({TAKE: given})]).findings


def test_a_sentence_that_loses_a_clause_is_done_in_clauses(repairer):
    known = {
        "Wait 2 hours, then eat.": ["Puis mangez."],
        "Wait 2 hours,": ["Attendez 2 heures,"],
        "then eat.": ["puis mangez."],
    }
    assert repairer.best("Wait 2 hours, then eat.", [Table(known)]).text == "Attendez 2 heures, puis mangez."


def test_a_clause_is_translated_as_the_rest_of_its_sentence(repairer):
    table = Table(
        {
            "If the wound opens, clean it.": ["Si la plaie s'ouvre, nettoyez-la."],
            "clean it.": ["nettoyez-le."],
        }
    )
    after = Part("If the wound opens,", "Si la plaie s'ouvre,", "table")
    assert repairer.best("clean it.", [table], Hints(after=after)).text == "nettoyez-la."


def test_a_pivot_says_so_and_its_checked_leg_lets_no_wrong_number_through(repairer):
    first = Table({"Prenda una compressa.": [TAKE]}, "one")
    pivot = Pivot(first, Checked("two", repairer, [Table({TAKE: [WRONG, RIGHT]})]))
    assert (pivot.name, pivot.translate("Prenda una compressa.")) == (
        "one, then two (through English)",
        [RIGHT],
    )
    assert (
        Pivot(first, Checked("two", repairer, [Table({TAKE: [WRONG]})])).translate("Prenda una compressa.")
        == []
    )
