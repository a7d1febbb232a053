import pytest


@pytest.mark.parametrize(
    ("tag", "said", "meant"),
    [
        ("en", "Take ten, sorry, five tablets", "Take five tablets"),
        ("en", "take ten sorry five tablets", "take five tablets"),
        ("en", "Take two tablets in the morning, I mean three.", "Take three tablets in the morning."),
        ("en", "Take two tablets, sorry, one.", "Take one tablet."),
        ("en", "Take ten tablets. Sorry. Five tablets.", "Take five tablets."),
        ("en", "Lift your left arm, no, your right arm.", "Lift your right arm."),
        ("en", "Give aspirin, no, sorry, ibuprofen.", "Give ibuprofen."),
        ("es", "Me duele el brazo, perdón, la pierna.", "Me duele la pierna."),
        ("fr", "Levez le bras gauche, pardon, le bras droit.", "Levez le bras droit."),
    ],
)
def test_a_correction_replaces_a_fact_of_its_kind(reader, tag, said, meant):
    assert reader(tag).resolve_corrections(said) == meant


@pytest.mark.parametrize(
    ("tag", "said"),
    [
        ("en", "Take two, no more than four."),
        ("en", "Take two tablets, sorry, I have a question."),
        ("en", "Take two tablets, sorry, not three."),
        ("en", "Take two in the morning, sorry, three at night."),
        ("es", "Tome dos, no tres pastillas."),
        ("es", "Tome una pastilla, o sea, 500 mg."),
    ],
)
def test_what_may_be_no_correction_is_left_alone(reader, tag, said):
    assert reader(tag).resolve_corrections(said) == said


@pytest.mark.parametrize(
    ("tag", "unfinished", "finished"),
    [
        ("en", "Take two.", "Take two tablets"),
        ("en", "Take ten tablets, sorry", "I am sorry."),
        ("en", "I am allergic to", "What are you allergic to?"),
        ("es", "Tome la", "No."),
        ("fr", "Je ne prends", "Je ne prends rien"),
    ],
)
def test_unfinished_clauses(reader, tag, unfinished, finished):
    assert reader(tag).is_unfinished(unfinished)
    assert not reader(tag).is_unfinished(finished)


def test_a_clause_may_open_with_a_correction(reader):
    english = reader("en")
    assert english.opens_with_correction("Sorry, five tablets.", earlier="Take ten tablets.")
    assert not english.opens_with_correction("Sorry, my arm hurts.", earlier="Take ten tablets.")
    assert not english.opens_with_correction("No more than five.")
