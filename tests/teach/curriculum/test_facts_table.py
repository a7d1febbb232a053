import pytest

from dragoman.facts import Checker, is_complete
from dragoman.packs import Pack, Shelf
from dragoman.teach.curriculum import publish
from dragoman.teach.records import Pair

VERBS = {"drink": "lumo", "eat": "keri", "sleep": "dasu", "walk": "pelo", "push": "nogi", "sit": "baru"}
HAITIAN = {
    "phrase:instruct.dont-move": "Pa bouje.",
    "phrase:instruct.dont-touch": "Pa manyen sa.",
    "phrase:instruct.nothing-by-mouth": "Pa manje ni bwè anyen.",
    "phrase:instruct.dont-move-head": "Pa bouje tèt ou.",
    "phrase:ask.breathe": "Ou ka respire?",
    "phrase:instruct.open-eyes": "Louvri je ou.",
    "phrase:tell.emergency": "Se yon ijans.",
    "phrase:instruct.stand-back": "Fè bak.",
    "phrase:instruct.breathe-slowly": "Respire dousman.",
    "phrase:instruct.take-at": "Pran {amount} {form} {daypart}.",
    "phrase:{side}=left": "goch",
    "phrase:{side}=right": "dwat",
    "phrase:{place}=arm": "bra",
    "phrase:{place}=leg": "janm",
    "phrase:{form}=tablet": "grenn",
    "word:unit.day": "jou",
    "word:unit.week": "semèn",
    "word:unit.time": "fwa",
    "word:frequency.2 per 1 day": "de fwa pa jou",
    "number:1": "yon",
    "number:2": "de",
    "number:3": "twa",
    "number:100": "san",
    "number:1/2": "edmi",
}


def checkers(lessons):
    publish(lessons)
    english, taught = Shelf().find("en"), Pack.open(lessons.pack.folder)
    return Checker(english, taught), Checker(taught, english)


def kinds(checker, *sentences):
    return [finding.kind for finding in checker.compare(*sentences)]


def test_the_check_reads_what_was_taught_and_claims_no_more(lessons, teach):
    with lessons.together():
        teach(HAITIAN)
    forth, back = checkers(lessons)
    assert forth.scope == "digits"
    assert not is_complete(Pack.open(lessons.pack.folder))
    for english, haitian, found in [
        ("Take two tablets three times a day.", "Pran de grenn twa fwa pa jou.", None),
        ("Take 2 tablets.", "Pran de grenn.", None),
        ("Take one and a half tablets.", "Pran yon grenn edmi.", None),
        ("Take two hundred mg.", "Pran de san mg.", None),
        ("Your liver is swollen, and you need eight injections.", "Ou bezwen uit piki.", None),
        ("Do not drink it.", "Pa bwè li.", None),
        ("Take one tablet.", "Pran de grenn.", "number"),
        ("Take three hundred mg.", "Pran de san mg.", "number"),
        ("Take 5 tablets.", "Pran de twa grenn.", "number"),
        ("Take two tablets three times a day.", "Pran twa grenn de fwa pa jou.", "number"),
        ("Take 5 mg.", "Pran 5 ml.", "unit"),
        ("Come back in three days.", "Tounen nan twa semèn.", "unit"),
        ("Do not drink it.", "Bwè li.", "negation"),
        ("Drink it.", "Pa bwè li.", "negation"),
        ("My left arm hurts.", "Bra dwat mwen fè mal.", "side"),
        ("My left arm hurts.", "Bra mwen fè mal.", "side"),
        ("My arm hurts.", "Janm mwen fè mal.", "body-part"),
    ]:
        for each in (kinds(forth, english, haitian), kinds(back, haitian, english)):
            assert set(each) == {found} - {None}, haitian


@pytest.mark.parametrize("denied", ["{}mek", "zu{}", "{}mekta", "不{}"])
def test_negation_is_found_inside_a_word_never_seen(start, denied):
    lessons = start("zz")
    plain = denied.replace("mek", "").replace("zu", "").replace("不", "").format
    for verb, stem in VERBS.items():
        for when, word in (("now", "oli"), ("here", "ena")):
            lessons.add_pairs([Pair(f"{verb} {when}", f"{word} {plain(stem)}")])
            lessons.add_pairs([Pair(f"do not {verb} {when}", f"{word} {denied.format(stem)}")])
    forth, back = checkers(lessons)
    assert not forth.compare("Do not cough.", denied.format("tosi"))
    assert not forth.compare("Cough.", plain("tosi"))
    assert kinds(forth, "Do not cough.", plain("tosi")) == ["negation"]
    assert kinds(back, denied.format("tosi"), "Cough.") == ["negation"]


def test_until_negation_can_be_read_only_negative_sentences_are_held(lessons, teach):
    teach({"number:2": "de"})
    assert "held" in publish(lessons).notes[0]
    forth, _ = checkers(lessons)
    assert not forth.compare("Drink the water.", "Bwè dlo a.")
    (finding,) = forth.compare("Do not drink the water.", "Bwè dlo a.")
    assert finding.message == "Dragoman cannot yet tell whether the negation was kept."


def test_a_word_with_another_common_meaning_raises_no_alarm(lessons, teach):
    teach({"number:2": "de"})
    assert kinds(checkers(lessons)[0], "Come by car.", "Vini de machin.") == ["number"]
    lessons.add_pairs(Pair(f"Come by {way}.", f"Vini de {way}la.") for way in ("bus", "boat", "bike"))
    forth, _ = checkers(lessons)
    assert not forth.compare("Come by car.", "Vini de machin.")
    assert not forth.compare("Take two.", "Pran de.")
    assert kinds(forth, "Take two.", "Pran.") == ["number"]


def test_endings_tones_and_units_before_their_numbers(lessons, teach):
    teach({"phrase:{side}=left": "kúpi", "phrase:{side}=right": "kùpi", "phrase:{form}=tablet": "vidonge"})
    teach({"word:unit.time": "mara", "word:topic.allergy": "mzio"})
    teach({"phrase:instruct.take-at": "Meza {form} {amount} {daypart}."})
    forth, _ = checkers(lessons)
    assert not forth.compare("She has an allergy.", "Ana mzioni.")
    assert kinds(forth, "Turn left.", "Geuka kùpi.") == ["side"]
    assert not forth.compare("Take 2 tablets 3 times.", "Meza vidonge 2 mara 3.")
    assert kinds(forth, "Take 2 tablets 3 times.", "Meza vidonge 3 mara 2.") == ["number"]
