import pytest

# Subject, object, verb; no articles; suffixes for "my", "in" and the plural.
SUFFIXING = """
the dog = allqu | the house = wasi | the field = chakra | the child = wawa | the river = mayu | the cat = misi
the bread = tanta | my dog = allquy | my house = wasiy | my field = chakray
in the house = wasipi | in the river = mayupi | in the bread = tantapi
the dogs = allqukuna | the houses = wasikuna | the fields = chakrakuna
the dog sees the cat = allqu misi rikun | the cat sees the dog = misi allqu rikun
the child sees the house = wawa wasi rikun | the dog eats the bread = allqu tanta mikhun
the child eats the bread = wawa tanta mikhun | the cat wants the bread = misi tanta munan
the child wants the dog = wawa allqu munan | the dog eats = allqu mikhun | the child sees = wawa rikun
"""
# Noun classes, marked at the start of the adjective.
PREFIXING = """
small book = kitabu kidogo | small child = mtoto mdogo | small chair = kiti kidogo | small tree = mti mdogo
good book = kitabu kizuri | good child = mtoto mzuri | good knife = kisu kizuri | good guest = mgeni mzuri
long knife = kisu kirefu | long tree = mti mrefu | bad child = mtoto mbaya
"""


@pytest.fixture(scope="module")
def suffixing(teach):
    return teach(SUFFIXING).build()


@pytest.mark.parametrize(
    ("sentence", "translation"),
    [
        ("the red book", "el libro rojo"),
        ("the old table", "la mesa vieja"),
        ("a white dog", "un perro blanco"),
        ("the white table", "la mesa blanca"),
        ("a new chair", "una silla nueva"),
        ("the table is white", "la mesa es blanca"),
        ("I want a red table", "quiero una mesa roja"),
        ("the old table is white", "la mesa vieja es blanca"),
    ],
)
def test_order_and_agreement_carry_over_to_words_never_seen_in_the_construction(
    spanish, sentence, translation
):
    assert spanish.say(sentence) == translation


def test_the_other_direction_reorders_too(spanish):
    assert spanish.say("la mesa vieja", back=True) == "the old table"
    assert spanish.say("veo un libro blanco", back=True) == "I see a white book"


def test_the_explanation_shows_the_rule_as_the_file_has_it(spanish):
    explanation = spanish.translator().explain("the white table")
    (swap,) = (step for step in explanation.steps if step.source == "white table")
    assert (swap.kind, swap.target) == ("rule", "mesa blanca")
    assert "=> [2] [1] ; 1 agrees with 2" in swap.text
    assert swap.text in (spanish.folder / "rules.txt").read_text("utf-8").splitlines()


def test_agreement_by_prefix(teach):
    taught = teach(PREFIXING).build()
    assert taught.say("small knife") == "kisu kidogo"
    assert taught.say("long guest") == "mgeni mrefu"
    assert taught.say("bad chair") == "kiti kibaya"


@pytest.mark.parametrize(
    ("sentence", "translation"),
    [
        ("my cat", "misiy"),
        ("in the field", "chakrapi"),
        ("the rivers", "mayukuna"),
        ("the cat eats the field", "misi chakra mikhun"),
        ("the child wants my cats", "wawa misikunay munan"),
    ],
)
def test_words_are_built_from_their_parts(suffixing, sentence, translation):
    assert suffixing.say(sentence) == translation


def test_words_are_taken_apart(suffixing):
    assert suffixing.say("misiy", back=True) == "my cat"
    assert suffixing.say("wawapi", back=True) == "in the child"
    assert suffixing.translator(back=True).unknown("misiy") == []
