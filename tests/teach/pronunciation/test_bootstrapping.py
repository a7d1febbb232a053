import random
import re

import pytest

from dragoman import InputError, ModelError
from dragoman.speak.taught import Pronouncer
from dragoman.teach.building import build
from dragoman.teach.lessons import Lessons
from dragoman.teach.pronunciation import next_word, standing, teach_word
from dragoman.teach.pronunciation.bootstrapping import helping
from dragoman.teach.pronunciation.building import errors
from dragoman.teach.pronunciation.choice import most_useful
from dragoman.teach.workshop import new_pack

RULES = [("c(?=[ei])", "s"), ("c", "k"), ("x", "ks"), ("e$", ""), ("h", ""), ("(?<=[aiu])t(?=[aiu])", "ð")]


def invented(count, seed):
    """Words with soft and hard c, silent letters, and one letter for two sounds."""
    draw, found = random.Random(seed), {}
    while len(found) < count:
        word = said = "".join(
            draw.choice("ccxhtmlp") + draw.choice("aeiu") for _ in range(draw.randint(2, 4))
        )
        for pattern, sounds in RULES:
            said = re.sub(pattern, sounds, said)
        found[word] = tuple(said)
    return found


@pytest.fixture
def lessons(tmp_path):
    return Lessons(new_pack(tmp_path / "pack", "qaa", "en"))


def test_rules_learned_from_words_pronounce_other_words(lessons):
    given = invented(150, 0) | {"Cecil": ("w", "ɔ̃ː", "˥")}
    lessons.add_pronunciations(given.items())
    [outcome] = build(lessons.pack, "pronunciation")
    pronouncer, unseen = Pronouncer.of(lessons.pack), invented(100, 1)
    assert errors(pronouncer, unseen)["word_errors"] <= 8 < 60 < errors(Pronouncer(), unseen)["word_errors"]
    assert outcome.scores["held_out"] >= 5 and outcome.scores["word_errors"] <= 20
    assert pronouncer.pronounce("CECIL") == given["Cecil"]
    assert pronouncer.pronounce("cebo") == tuple("sebo")  # letters that nobody has taught keep their spelling


def test_a_correction_changes_the_very_next_guess(lessons):
    lessons.add_texts(["xala xala xala", "lax"])
    question = next_word(lessons)
    assert (question.word, question.guess, question.count) == ("xala", tuple("xala"), 3)
    assert next_word(lessons, skip=["Xala"]).word == "lax"
    teach_word(lessons, "xala", ["ʃ", "a", "l", "a"])
    question = next_word(lessons)
    assert question.guess == tuple("laʃ")
    now = teach_word(lessons, question.word, question.guess)
    assert (now.words, now.recent, now.right, now.helping) == (2, 2, 1, True)
    assert next_word(lessons) is None
    list(build(lessons.pack, "pronunciation"))
    assert standing(lessons) == now


def test_a_related_language_is_the_start_and_corrections_overrule_it(lessons):
    list(build(lessons.pack, "pronunciation", start_from="fr"))
    teach_word(lessons, "rou", ["r", "u"])
    assert Pronouncer.of(lessons.pack).pronounce("chourou") == tuple("ʃuru")
    list(build(lessons.pack, "pronunciation", start_from="spelling"))
    assert Pronouncer.of(lessons.pack).pronounce("ch") == ("t͡ʃ",)


def test_the_word_asked_for_shows_something_new():
    assert most_useful(dict.fromkeys(["mama", "mamam", "tiku", "kuti"], 1), ["mama"]) in ("tiku", "kuti")


def test_words_have_stopped_helping_when_guesses_are_right_or_no_longer_improve():
    assert helping([False, True] * 20)
    assert not helping([False] * 10 + [True] * 30)
    assert helping([False, True] * 60 + [False, True, True] * 40)
    assert not helping([False, True] * 120)


@pytest.mark.parametrize(("word", "sounds"), [("", ["a"]), ("a", []), ("a", ["?"]), ("a" * 300, ["a"])])
def test_an_answer_with_nothing_to_learn_is_refused_and_not_stored(lessons, word, sounds):
    with pytest.raises(InputError):
        teach_word(lessons, word, sounds)
    assert not lessons.pronunciations()


@pytest.mark.parametrize("name", ["pronouncer.json", "rules.npz"])
def test_damaged_rules_are_named_and_can_be_built_again(lessons, name):
    teach_word(lessons, "xa", ["ʃ", "a"])
    path = lessons.pack.learned("pronunciation") / name
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(ModelError, match="damaged"):
        Pronouncer.of(lessons.pack)
    list(build(lessons.pack, "pronunciation"))
    assert Pronouncer.of(lessons.pack).pronounce("ax") == ("a", "ʃ")
