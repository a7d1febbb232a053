import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError, ModelError
from dragoman.teach import held_out, rules
from dragoman.teach.job import TooLittle
from dragoman.teach.records import Pair
from dragoman.terms import Occurrence
from dragoman.translate.placeholders import through_placeholders
from dragoman.translate.rules import RuleModel

DOSES = """
Take 2 tablets. = Pran 2 grenn. | Take 3 drops. = Pran 3 gout. | Give two tablets. = Bay de grenn.
Give 2 drops. = Bay de gout. | Take the tablets today. = Pran grenn yo jodi. | Take water. = Pran dlo.
Is Marie here? = Eske Mari la? | Marie is here, today. = Mari la, jodi. | Give Marie water. = Bay Mari dlo.
"""


@pytest.fixture(scope="module")
def doses(teach):
    return teach(DOSES).build().translator()


def invented_pairs(count):
    """A word-for-word language that puts the second of four words first."""
    draw = random.Random(0)
    columns = [
        [("".join(draw.choices("bdgaeo", k=5)), "".join(draw.choices("ptkiuy", k=5))) for _ in range(40)]
        for _ in range(4)
    ]
    sentences = [[draw.choice(column) for column in columns] for _ in range(count)]
    return [Pair(" ".join(w for w, _ in s), " ".join(s[n][1] for n in (1, 0, 2, 3))) for s in sentences]


def test_a_build_scores_itself_on_sentences_that_it_had_not_seen(teach):
    taught = teach(invented_pairs(600)).build()
    _, held = held_out.split(taught.lessons.pairs())
    trials = held_out.read_trials(taught.folder)
    assert [trial.source for trial in trials["en>xx"]] == [pair.source for pair in held]
    assert [trial.source for trial in trials["xx>en"]] == [pair.target for pair in held]
    assert taught.scores["pairs"] == 600
    for scores in taught.scores["directions"].values():
        assert 90 < scores["low"] <= scores["chrf"] <= scores["high"]
        assert scores["sentences"] == len(held)
        assert scores["curve"][0][1] < scores["curve"][-1][1] == scores["chrf"]


def test_the_trials_cannot_know_what_only_held_out_sentences_teach(teach):
    pairs = [Pair(pair.source.replace(" ", ""), pair.target.replace(" ", "")) for pair in invented_pairs(100)]
    taught = teach(pairs).build()
    trials = held_out.read_trials(taught.folder)["en>xx"]
    assert trials
    for trial in trials:
        assert trial.reference not in trial.translations
        assert taught.say(trial.source) == trial.reference


def test_one_pair_builds_with_no_score_and_none_is_too_little(teach):
    taught = teach("hello = bonjou").build()
    assert taught.scores["directions"]["en>xx"] == {
        "chrf": None,
        "low": None,
        "high": None,
        "sentences": 0,
        "curve": [],
    }
    assert taught.say("hello hello") == "bonjou bonjou"
    with pytest.raises(TooLittle):
        teach([Pair("Take {n}", "Pran {n}", "template")]).build()


def test_with_no_time_it_builds_and_leaves_out_the_scoring(teach):
    taught = teach(pairs := invented_pairs(100)).build(seconds=0.001)
    assert taught.scores["directions"]["en>xx"]["chrf"] is None
    assert taught.say(pairs[0].source) == pairs[0].target


@pytest.mark.parametrize("number", ["2", "7", "0.25", "2,5", "1/2", ".5", "1 000", "5mg", "8:30", "½", "٣"])
def test_numbers_pass_through_unchanged(doses, number):
    assert doses.translate(f"Give {number} tablets.")[0] == f"Bay {number} grenn."
    assert doses.unknown(f"Give {number} tablets.") == []


def test_capitals_and_marks_follow_the_speakers(doses):
    assert doses.translate("today, give marie drops.")[0] == "Jodi, bay Mari gout."
    assert doses.translate("Is water here?")[0] == "Eske dlo la?"


def test_unknown_words_are_copied_or_guessed_and_reported(doses):
    assert doses.translate("Give Amina ibuprofen.")[0] == "Bay Amina ibuprofen."
    assert doses.unknown("Give Amina ibuprofen.") == ["Amina", "ibuprofen"]
    assert doses.translate("Give 1 tablet.")[0] == "Bay 1 grenn."
    assert doses.unknown("Give 1 tablet.") == ["tablet"]


def test_a_negation_is_reported_rather_than_dropped(teach):
    pairs = [
        Pair(f"{verb} {word}", said, links=((0, len(verb), 0, len(said)),))
        for verb, said in (("eat", "manje"), ("drink", "bwe"), ("walk", "mache"))
        for word in ("not", "please")
    ]
    translator = teach(pairs, "sleep = domi").build().translator()
    assert translator.translate("sleep please")[0] == "domi"
    assert translator.unknown("sleep not") == ["not"]


def test_a_glossary_term_is_carried_through(doses):
    assert through_placeholders("Take aspirin today.", [Occurrence(5, 12, "aspirin")], doses.translate)[
        0
    ] == ("Pran aspirin jodi.")


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["take", "2", "3.5", "drops", ",", "Marie", "'", "-"]) | st.text(max_size=4),
        max_size=12,
    )
)
def test_any_text_keeps_its_digits(doses, words):
    sentence = " ".join(words)
    for translation in doses.translate(sentence, 5):
        if doses.explain(sentence).steps[0].kind != "example":
            assert sorted(filter(str.isdecimal, translation)) == sorted(filter(str.isdecimal, sentence))


def test_a_script_without_spaces(teach):
    taught = teach(
        "I drink water = 我喝水 | I drink tea = 我喝茶 | you want water = 你要水 | "
        "I want rice = 我要饭 | you eat rice = 你吃饭 | you drink = 你喝"
    ).build()
    assert taught.say("you want tea") == "你要茶"
    assert taught.say("我吃饭", back=True) == "I eat rice"


def test_a_listed_phrase_is_used_inside_a_sentence(spanish):
    assert spanish.say("I want a sore throat").endswith("dolor de garganta")


def test_untranslated_text_settles_a_choice(teach):
    for chosen in ("gwo", "gran"):
        taught = teach("big = gwo | big = gran | pain = doule | very = tre")
        taught.lessons.add_texts([f"yon {chosen} doule", f"tre {chosen} doule", f"{chosen} doule anpil"])
        assert taught.build().say("big pain") == f"{chosen} doule"


def test_a_volunteers_links_overrule_the_order_of_the_words(teach):
    crossed = ((0, 4, 4, 7), (5, 9, 0, 3))
    assert teach([Pair("left hand", "men gos", links=crossed)]).build().say("hand") == "men"
    assert teach([Pair("left hand", "men gos")]).build().say("hand") == "gos"


def test_links_are_proposed_before_any_build(teach):
    source, target = "Today, take the drops.", "Pran gout yo jodi."
    links = rules.propose_links(teach(DOSES).lessons.pack, source, target)
    assert {(source[a:b], target[c:d]) for a, b, c, d in links} >= {("take", "Pran"), ("drops", "gout")}
    assert rules.propose_links(teach().lessons.pack, "", "dlo") == []


def test_the_lexicon_lists_words_with_probabilities(spanish, teach):
    lexicon = {
        (source, target): probability for source, target, probability in rules.lexicon(spanish.lessons.pack)
    }
    assert lexicon["car", "coche"] > lexicon["red", "roja"] > 0
    assert rules.lexicon(teach().lessons.pack) == []


def test_threads_share_a_translator(spanish):
    sentences = ["the white table", "a red book", "I see a new chair"] * 5
    translator = spanish.translator()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(translator.translate, sentences)) == [translator.translate(s) for s in sentences]


def edit(taught, old, new):
    path = taught.folder / "rules.txt"
    text = path.read_text("utf-8-sig")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8-sig", newline="\r\n")


def test_a_linguists_lines_take_effect_and_outlive_builds(changeable):
    translator = changeable.translator()
    edit(changeable, "word dog => perro", "word dog => gato  # asked on Monday\n# was: perro")
    edit(
        changeable,
        "# Rules",
        "Rule [1:house] 's [2:house]  ->  [2] de [1]\nrule very [1:red] => [1 -o]+ísimo",
    )
    for _ in range(3):
        assert translator.translate("I want a red dog")[0] == "quiero un gato rojo"
        assert translator.translate("the book is very red")[0] == "el libro es rojísimo"
        assert "asked on Monday" in (changeable.folder / "rules.txt").read_text("utf-8")
        changeable.build()


def test_a_deleted_rule_stays_deleted(changeable):
    swap = next(
        step.text for step in changeable.translator().explain("white book").steps if step.kind == "rule"
    )
    edit(changeable, swap, "")
    assert changeable.say("white book") == "blanco libro"
    changeable.lessons.add_pairs([Pair("the old shirt", "la camisa vieja")])
    assert changeable.build().say("white book") == "blanco libro"


def test_a_bad_line_is_named_and_stops_a_build_from_losing_it(changeable):
    edit(changeable, "# Rules", "rule [1] [2] => [2]")
    number = (changeable.folder / "rules.txt").read_text("utf-8").splitlines().index(
        "rule [1] [2] => [2]"
    ) + 1
    for action in (changeable.translator, changeable.build):
        with pytest.raises(InputError, match=rf"rules.txt, line {number} .*once on each side"):
            action()


@pytest.mark.parametrize("name", ["model.json", "tables.safetensors", "examples.json"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"[]"])
def test_a_damaged_file_gives_a_clear_error(changeable, name, damage):
    path = changeable.folder / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match="damaged"):
        RuleModel(changeable.folder)
