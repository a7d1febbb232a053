from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.facts import FactsReader
from dragoman.packs import Shelf
from dragoman.translate.phrasebook import Address, Phrasebook, medication

LANGUAGES = ("en", "es", "fr")
DOSE = {"drug": "Amoxicillin", "amount": "2.50", "form": "ml", "route": "mouth", "times": 3, "days": 1}


def test_the_starter_book_is_whole_in_three_languages_and_not_reviewed(book):
    assert len(book.entries(*LANGUAGES)) == len(book) >= 400
    assert all(set(row.wordings) >= set(LANGUAGES) for row in book.rows.values())
    assert all(id in book for entry in book for id in entry.next)
    assert {said.review for entry in book for said in entry.wordings.values()} == {"not reviewed"}
    assert book.topics("es")[0].label == "Emergencia"


@pytest.mark.parametrize(
    ("language", "amount", "said"),
    [
        ("en", "1.5", "Take 1.5 tablets at bedtime."),
        ("en", "1/2", "Take 1/2 tablet at bedtime."),
        ("es", "1", "Tome 1 comprimido al acostarse."),
        ("fr", "1.5", "Prenez 1,5 comprimé au coucher."),
        ("fr", "1000", "Prenez 1000 comprimés au coucher."),
    ],
)
def test_plurals_and_the_decimal_sign_follow_the_language(book, language, amount, said):
    values = {"amount": amount, "form": "tablet", "daypart": "bedtime"}
    assert book.render("instruct.take-at", language, values).text == said


def test_gender_and_politeness(book):
    assert book.render("ask.injured", "es").text == "¿Está herido?"
    assert (
        book.render("ask.injured", "fr", address=Address(listener="female", familiar=True)).text
        == "Es-tu blessée ?"
    )
    assert book.render("answer.tired", "es", address=Address("female", "male")).text == "Estoy cansada."


def test_a_medication_form_says_every_field(book):
    assert [phrase.text for phrase in medication(book, "es", DOSE | {"maximum": 10, "food": "with"})] == [
        "Este medicamento es Amoxicillin.",
        "Tome 2,50 mililitros por la boca 3 veces al día durante 1 día, con comida.",
        "No use más de 10 mililitros en 24 horas.",
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"amount": "1,000"},
        {"amount": 0},
        {"amount": "-1"},
        {"hours": 8},
        {"times": None},
        {"form": "pint"},
        {"days": 0},
        {"x": 1},
    ],
)
def test_a_doubtful_medication_form_is_refused(book, change):
    with pytest.raises(InputError):
        medication(book, "en", DOSE | change)


def test_free_text_stays_text(book):
    values = {"day": "monday", "time": "14:30", "location": "<b>{day}</b>"}
    assert (
        book.render("announce.meeting", "fr", values).text
        == "Il y aura une réunion lundi à 14:30. Lieu : <b>{day}</b>."
    )


def test_search_forgives_accents_and_slips(book):
    assert book.search("diarhee enfant", "fr")[0].id == "ask.child-diarrhea"
    assert "ask.pain-in" in [entry.id for entry in book.search("chest pain", "en")]
    assert book.search("zzzz", "en") == book.search("", "en") == []


def test_suggestions_depend_on_who_speaks_next(book):
    assert book.suggest("ask.fever", "patient")[0].id == "answer.yes"
    assert book.suggest("ask.fever", "clinician")[0].id == "ask.fever-duration"
    assert book.suggest("ask.pain-score", "patient")[0].id == "answer.pain-score"


def test_a_new_language_needs_one_column_and_cannot_change_another(tmp_path):
    (tmp_path / "pack.toml").write_text('format = 1\ntag = "sw"\nname = "Swahili"\n')
    rows = (
        "id\ten\tsw\nask.fever\tWrong?\tUna homa?\nask.pain-in\t\t{place} kinauma?\n{place}=chest\t\tKifua\n"
    )
    (tmp_path / "phrases.tsv").write_text(rows)
    book = Phrasebook.load(Shelf([tmp_path]))
    assert [book.render("ask.fever", tag).text for tag in ("sw", "en")] == [
        "Una homa?",
        "Do you have a fever?",
    ]
    assert book.render("ask.pain-in", "sw", {"place": "chest"}).text == "Kifua kinauma?"
    assert not book.can_render("ask.pain-in", "sw", {"place": "back"})


def value_of(slot):
    if slot.kind == "choice":
        return st.sampled_from([choice.value for choice in slot.choices])
    if slot.kind == "count":
        return st.integers(slot.minimum, min(slot.maximum, 999)).map(str)
    if slot.kind == "time":
        return st.times().map(lambda time: f"{time:%H:%M}")
    if slot.kind == "amount":
        return st.integers(1, 1500).map(str) | st.sampled_from(["0.25", "0.5", "1.5", "2.5", "7.5", "1/2"])
    return st.just("Zeta")


@pytest.fixture(scope="module")
def readers(book):
    return {tag: FactsReader(book.shelf.find(tag)) for tag in LANGUAGES}


@settings(max_examples=6, phases=[Phase.generate])
@given(st.data())
def test_every_template_reads_back_with_its_facts_in_every_language(book, matcher, readers, data):
    for entry in (entry for entry in book if book.slot_names(entry.id)):
        slots = [s for s in book.slots(entry.id, "en") if not s.optional or data.draw(st.booleans())]
        values = {slot.name: data.draw(value_of(slot)) for slot in slots}
        sides = [side for side in ("left", "right") if any(side in v.split("-") for v in values.values())]
        for tag, reader in readers.items():
            text = book.render(entry.id, tag, values).text
            facts = [reading for fact in reader.read(text) for reading in fact.readings]
            for slot in slots:
                if slot.kind in ("amount", "count"):
                    assert any(Fraction(values[slot.name]) in (f.amount, f.times) for f in facts), text
                if slot.kind == "time":
                    assert values[slot.name] in [fact.value for fact in facts], text
            assert set(sides) <= {fact.value for fact in facts if fact.kind == "side"}, text
            if all(slot.kind not in ("text", "time") for slot in slots):
                found = matcher.lookup(text, tag)
                assert found, text
                assert (found.id, found.values) == (entry.id, values) or found.text == text, text


def test_a_phrase_may_choose_its_words_by_the_hour(book):
    said = book.render("announce.clinic-open", "es", {"day": "today", "time": "01:30", "end_time": "13:00"})
    assert said.text == "La clínica estará abierta hoy desde la 1:30 hasta las 13:00."
