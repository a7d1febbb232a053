import pytest

from dragoman.translate.glossary import Glossary
from dragoman.translate.pivot import Pivot
from dragoman.translate.repair import Checked, Hints, Repairer
from dragoman.translate.rewording import canonical, from_vocabulary
from dragoman.turn import Finding, Part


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
    english = repairer.checker.source_reader.pack
    first = Table({"Prenda una compressa.": [TAKE]}, "one")
    pivot = Pivot(first, Checked("two", lambda: repairer, [Table({TAKE: [WRONG, RIGHT]})]), english)
    assert (pivot.name, pivot.translate("Prenda una compressa.")) == (
        "one, then two (through English)",
        [RIGHT],
    )
    assert (
        Pivot(first, Checked("two", lambda: repairer, [Table({TAKE: [WRONG]})]), english).translate(
            "Prenda una compressa."
        )
        == []
    )


@pytest.mark.parametrize(
    ("said", "reworded"),
    [
        ("Take one and a half tablets every other day.", "Take 1 1/2 tablets every 2 days."),
        ("Give 1,000 mg twice daily as needed.", "Give 1000 mg 2 times per day if necessary."),
        ("Take four tablets a day.", "Take 4 tablets every day."),
        ("Take two tablets an hour before the flight.", "Take 2 tablets an hour before the flight."),
        ("Come on 03/04/2027.", "Come on March 4, 2027."),
        ("Give another after three minutes.", "Give another after 3 minutes."),
        ("Don't give another dose.", "Don't give another dose."),
        ("Put it on both feet.", "Put it on both feet."),
        ("Take it at seven.", "Take it at seven."),
        ("Take it at seven pm.", "Take it at 19:00."),
        ("Don't skip the dose.", "Don't skip the dose."),
        ("Do not rub your eyes.", "Do not rub your eyes."),
        ("Check that the mask fits.", "Check that the mask fits."),
    ],
)
def test_rewording_changes_the_form_and_no_fact(repairer, said, reworded):
    assert canonical(said, repairer.checker.source_reader) == reworded


def test_a_fact_that_the_translator_cannot_say_is_taken_from_the_vocabulary(repairer):
    known = {
        "Give 2 teaspoons now.": ["Donnez 2 cuillères maintenant."],
        "Give Zorvik now.": ["Donnez Zorvik maintenant."],
    }
    best = repairer.best("Give 2 teaspoons now.", [Table(known)])
    assert (best.text, best.findings) == ("Donnez 2 cuillères à café maintenant.", ())


def test_a_sentence_over_the_readers_limits_is_held(repairer):
    endless = "1 " * 400
    (finding,) = repairer.best(endless.strip(), [Table({endless.strip(): ["2 " * 400]})]).findings
    assert "too long" in finding.message


@pytest.mark.parametrize(
    ("said", "given", "kinds"),
    [
        ("Take 2 puffs.", "Prenez 2 pschitts.", []),
        ("Take 2 puffs.", "Prenez 3 pschitts.", ["number"]),
        ("Take 2 puffs and 1 tablet.", "Prenez 1 pschitts et 2 comprimés.", ["number", "number"]),
        ("Take paracetamol.", "Prenez du blanblan.", []),
        ("Does your belly hurt?", "Avez-vous mal au bouda ?", []),
        ("Bring the drawing.", "Apportez le drawing.", []),
    ],
)
def test_a_sites_term_means_what_it_stands_for(repairer, said, given, kinds):
    terms = {"puffs": "pschitts", "paracetamol": "blanblan", "belly": "bouda", "drawing": "drawing"}
    site = Repairer(repairer.checker, Glossary({"en": en, "fr": fr} for en, fr in terms.items()))
    assert [finding.kind for finding in site.best(said, [Table({said: [given]})]).findings] == kinds


def test_within_is_not_after(repairer):
    said = "Take the pill within three days."
    assert repairer.checker.compare(said, "Prenez la pilule après trois jours.")
    assert not repairer.checker.compare(said, "Prenez la pilule dans les trois jours.")


@pytest.mark.parametrize(
    ("source", "target", "said", "words"),
    [
        ("en", "fr", "Give 2 level teaspoons.", "2 cuillères à café rases"),
        ("en", "es", "Give 3 heaped tablespoons.", "3 cucharadas colmadas"),
        ("en", "es", "Give 1 level scoop.", "1 medida rasa"),
        ("fr", "en", "Lavez les cuillères à café.", "teaspoons"),
    ],
)
def test_a_spoon_from_the_vocabulary_agrees_throughout(engines, source, target, said, words):
    readers = [engines.reader(engines.shelf.find(tag)) for tag in (source, target)]
    found = from_vocabulary(said, [Finding("unit", "", (0, len(said)))], *readers)
    assert [term.value for term in found] == [words]
