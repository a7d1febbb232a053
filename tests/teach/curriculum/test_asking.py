from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from dragoman.errors import InputError, Unavailable
from dragoman.teach.curriculum import STAGES, answer, coverage, earlier_answers, next_prompts
from dragoman.teach.curriculum.syllabus import syllabus_of
from dragoman.teach.records import Pair, Request


def done(lessons):
    """Of the other phrases, a Haitian pack starts with the page's labels."""
    return {each.stage: each.done for each in coverage(lessons) if each.done and each.stage != "phrases"}


def test_what_gives_most_is_asked_first_and_nothing_twice(lessons, everything):
    lessons.add_requests([Request("en", "Bring the child tomorrow.", "Mennen timoun.", "wrong day")])
    prompts = everything(lessons)
    assert tuple(stage for stage, _ in groupby(prompt.stage for prompt in prompts)) == STAGES
    assert (prompts[0].draft, prompts[1].text) == ("Mennen timoun.", "This is an emergency.")
    left = sum(each.total - each.done for each in coverage(lessons))
    assert len({prompt.id for prompt in prompts}) == len(prompts) == left


def test_a_turn_saved_in_the_taught_language_is_stored_the_right_way_round(lessons):
    lessons.add_requests([Request("ht", "Vant mwen")])
    (prompt,) = next_prompts(lessons, "One", 1)
    assert (prompt.language, prompt.answer_language) == ("ht", "en")
    answer(lessons, prompt.id, "My belly", "One", links=[(0, 4, 3, 8)])
    (pair,) = lessons.pairs()
    assert (pair.source, pair.target, pair.links) == ("My belly", "Vant mwen", ((3, 8, 0, 4),))
    assert done(lessons) == {"field": 1}


def test_volunteers_at_once_get_different_prompts_and_keep_them(lessons):
    with ThreadPoolExecutor() as pool:
        hands = list(pool.map(lambda name: next_prompts(lessons, name, 5), ["One", "Two", "Three"]))
    assert len({prompt.id for hand in hands for prompt in hand}) == 15
    assert next_prompts(lessons, "two", 5) == hands[1]


def test_the_last_prompts_do_not_wait_for_someone_who_has_left(lessons, everything):
    everything(lessons)
    assert len(next_prompts(lessons, "Two", 3)) == 3


def test_a_rejected_answer_is_asked_again_and_a_skipped_prompt_is_not(lessons, teach, review):
    teach({"phrase:tell.emergency": "Se yon ijans."})
    assert next_prompts(lessons, "One", 1, skip=["phrase:instruct.stop"])[0].id == "phrase:instruct.dont-move"
    review("Se yon ijans.", approved=False)
    assert next_prompts(lessons, "One", 1)[0].id == "phrase:tell.emergency"


def test_an_imported_sentence_answers_its_prompt_but_a_word_of_unknown_sense_does_not(lessons):
    assert not done(lessons)
    words = [Pair(en, ht, "word") for en, ht in [("right", "kòrèk"), ("stop", "estasyon"), ("seven", "sèt")]]
    lessons.add_pairs([Pair("don’t move", "pa bouje"), Pair("Stand back.", "Stand back."), *words])
    assert done(lessons) == {"emergency": 1, "numbers": 1}


def test_phrases_that_a_pack_has_already_are_not_asked(start):
    assert next_prompts(start("fr"), "One", 1)[0].stage == "numbers"


def test_a_source_language_with_nothing_to_ask_says_so(start):
    with pytest.raises(Unavailable, match="no phrasebook and no sentences to ask in Arabic"):
        next_prompts(start("ht", "ar"), "One")


def test_a_contrast_that_the_language_does_not_mark_is_asked_less(start):
    def later(language, marked):
        lessons = start(language)
        syllabus = syllabus_of(lessons.pack)
        for item in [item for item in syllabus.corpus.values() if item.contrast == "tense=past"][:4]:
            answer(lessons, item.prompt.differs_from, "li vini", "One")
            answer(lessons, item.prompt.id, "li te vini" if marked else "li vini", "One")
        prompts = next_prompts(lessons, "One", 400, skip=syllabus.prompts.keys() - syllabus.corpus.keys())
        return Counter(syllabus.corpus[prompt.id].contrast for prompt in prompts)["tense=past"]

    assert 2 * later("zza", marked=False) < later("zzb", marked=True)


def test_a_sentence_follows_its_pair_with_that_answer_to_edit(lessons, teach, everything):
    teach({"corpus:1.1": "Mwen gen lafyèv."})
    seen = {"", "corpus:1.1"}
    for prompt in everything(lessons):
        assert prompt.differs_from in seen
        assert prompt.draft == ("Mwen gen lafyèv." if prompt.differs_from == "corpus:1.1" else "")
        seen.add(prompt.id)


def test_the_first_sentences_show_the_main_contrasts(lessons, everything):
    corpus = syllabus_of(lessons.pack).corpus
    first = [corpus[prompt.id] for prompt in everything(lessons) if prompt.stage == "grammar"][:60]
    wanted = {"number", "gender", "person", "tense", "negation", "question", "mood", "possessor", "adjective"}
    assert wanted <= {item.contrast.partition("=")[0] for item in first}


@pytest.mark.parametrize("source", ["en", "es", "fr"])
def test_the_corpus_is_large_and_each_pair_can_be_told_apart(start, source):
    corpus = syllabus_of(start("ht", source).pack).corpus
    prompts = [item.prompt for item in corpus.values()]
    assert len({prompt.text for prompt in prompts if prompt.kind == "sentence"}) >= 800
    for prompt in (prompt for prompt in prompts if prompt.differs_from):
        pair = corpus[prompt.differs_from].prompt
        assert (prompt.text, prompt.hint) != (pair.text, pair.hint)


@pytest.mark.parametrize(
    ("id", "text", "cause"),
    [
        ("phrase:ask.fever", " ? ", "Write the answer"),
        ("phrase:ask.fever", "Ou gen {lafyèv}?", "nothing to fill in"),
        ("phrase:instruct.return-days", "Tounen nan 3 jou.", "needs {days}"),
        ("phrase:instruct.return-days", "Tounen nan {jou} jou.", "{jou} is not in the phrase"),
        ("phrase:instruct.return-days", "Tounen nan {days jou.", "needs its }"),
        ("phrase:instruct.return-days", "{days} {days}", "only once"),
        ("phrase:instruct.return-days", "Tounen [nan {days} jou].", "always said"),
        ("phrase:instruct.return-on", "Tounen {day} a {time}.", "around {time}"),
        ("phrase:announce.meeting", "Reyinyon {day} [{time} {location}]", "its own"),
        ("phrase:{form}=tablet", "grenn / konprime", "only one way"),
        ("number:7", "7", "in words"),
        ("number:7", "Sis", "already the word for 6"),
        ("corpus:1.2", "mwen gen lafyèv", "says the opposite"),
        ("phrase:nothing", "Anyen", "no longer asked"),
    ],
)
def test_an_answer_that_cannot_be_used_is_refused_in_plain_words(lessons, teach, id, text, cause):
    teach({"number:6": "sis", "corpus:1.1": "Mwen gen lafyèv."})
    with pytest.raises(InputError) as refusal:
        teach({id: text})
    assert cause in str(refusal.value)
    assert len(list(lessons.pairs())) == 2


def test_a_volunteer_can_change_her_answer(lessons, teach):
    for text in ("Kanpe!", "Rete!"):
        teach({"phrase:instruct.stop": text})
    assert [(p.text, pair.target) for p, pair in earlier_answers(lessons, "one")] == [("Stop!", "Rete!")]
