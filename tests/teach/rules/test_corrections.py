import pytest

from dragoman.errors import InputError
from dragoman.teach import rules
from dragoman.teach.records import Pair

PLAIN = """
the house = kay la | the dog = chen an | the bed = kabann la | I see the dog = mwen we chen an
I see the house = mwen we kay la | I want water = mwen vle dlo | you want water = ou vle dlo
you see the bed = ou we kabann la | hot = cho | cold = fret | milk = let | I want milk = mwen vle let
the water is hot = dlo la cho | the milk is cold = let la fret | the water is cold = dlo la fret
"""


def test_a_wrong_word_is_put_right_in_other_sentences_by_a_model_already_loaded(changeable):
    translator = changeable.translator()
    assert translator.translate("I want a red car")[0] == "quiero un coche rojo"
    account = changeable.correct("I see the car", "veo el carro", "word")
    assert "word car => carro" in account
    assert translator.translate("I want a red car")[0] == "quiero un carro rojo"
    assert translator.translate("the car is old")[0] == "el carro es viejo"
    assert translator.is_corrected("i see the car.")
    assert not translator.is_corrected("I want a red car")
    assert "correction" in {step.kind for step in translator.explain("I want a red car").steps}


def test_a_correction_teaches_an_unknown_word(changeable):
    assert changeable.translator().unknown("a new bed") == ["bed"]
    changeable.correct("I see the bed", "veo el lecho", "word")
    assert changeable.say("a new bed") == "un lecho nuevo"
    assert changeable.translator().unknown("a new bed") == []
    assert changeable.say("un lecho", back=True) == "a bed"


def test_a_wrong_form_moves_the_noun_to_its_group(changeable):
    changeable.lessons.add_pairs([Pair("hand", "mano", "word")])
    assert changeable.build().say("the red hand") == "el mano rojo"
    changeable.correct("the red hand", "la mano roja", "form")
    assert changeable.say("a white hand") == "una mano blanca"
    assert changeable.say("a white book") == "un libro blanco"


def test_a_wrong_order_becomes_a_rule_for_the_same_classes(teach):
    taught = teach(PLAIN).build()
    assert taught.say("I want cold milk") == "mwen vle fret let"
    taught.correct("I want hot water", "mwen vle dlo cho", "order")
    assert taught.say("you want cold milk") == "ou vle let fret"


def test_an_exception_to_a_rule_leaves_the_rule_for_other_words(changeable):
    changeable.correct("the new table", "la nueva mesa", "order")
    assert changeable.say("a new house") == "una nueva casa"
    assert changeable.say("a new book") == "un nuevo libro"
    assert changeable.say("a red book") == "un libro rojo"


def test_earlier_corrections_stay_right_after_later_ones_and_after_a_new_build(changeable):
    changeable.correct("I see the car", "veo el carro", "word")
    changeable.correct("I want the old car", "quiero el auto viejo", "word")
    changeable.correct("the new table", "la nueva mesa", "order")
    changeable.correct("veo la mesa", "I see the desk", "word", back=True)
    for _ in range(2):
        assert changeable.say("I see the car") == "veo el carro"
        assert changeable.say("I want the old car") == "quiero el auto viejo"
        assert changeable.say("I want a red car") == "quiero un carro rojo"
        assert changeable.say("I see an old car").endswith("auto viejo")
        assert changeable.say("a new book") == "un nuevo libro"
        assert changeable.say("una mesa roja", back=True) == "a red desk"
        changeable.build()


def test_retiring_a_correction_undoes_its_repair(changeable):
    changeable.correct("I see the car", "veo el carro", "word")
    changeable.correct("the new table", "la nueva mesa", "order")
    changeable.lessons.retire(next(p.id for p in changeable.lessons.pairs() if p.kind == "correction"))
    rules.remember(changeable.lessons)
    assert changeable.say("I see the car") == "veo el coche"
    assert changeable.say("I want a red car") == "quiero un coche rojo"
    assert changeable.say("a new book") == "un nuevo libro"


def test_new_pairs_are_remembered_without_a_build(changeable):
    changeable.lessons.add_pairs([Pair("Where is it?", "¿Dónde está?"), Pair("door", "puerta", "word")])
    rules.remember(changeable.lessons)
    assert changeable.say("where is it ?") == "¿Dónde está?"
    assert changeable.say("the red door") == "la puerta roja"


def test_a_correction_before_any_build_is_kept(teach):
    taught = teach(PLAIN)
    taught.lessons.consent("Ana", words="given")
    given = {"source_tag": "en", "sentence": "hot", "wrong": "", "right": "cho anpil", "author": "Ana"}
    assert "once the rules are built" in rules.correct(taught.lessons, fault="word", **given)
    assert taught.build().say("hot") == "cho anpil"
    with pytest.raises(InputError, match="word, form, order"):
        rules.correct(taught.lessons, fault="tone", **given)


@pytest.mark.parametrize("fault", rules.FAULTS)
@pytest.mark.parametrize("right", ["veo # el [carro] ; 2 => *", "…", "carro el veo 5 mg", "水"])
def test_no_correction_can_break_the_files(changeable, fault, right):
    changeable.correct("I see the car", right, fault)
    assert changeable.say("I see the car") == right
    assert not any(map(str.isdigit, changeable.say("I want a red car")))
