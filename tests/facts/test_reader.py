from fractions import Fraction

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from dragoman.errors import InputError

LANGUAGES = st.sampled_from(["en", "es", "fr"])


def certain(reader, text, *kinds):
    return [fact.value for fact in reader.read(text) if fact.certain and fact.kind in kinds]


@pytest.mark.parametrize(
    ("kind", "value", "english", "spanish", "french"),
    [
        ("quantity", "92 mg", "ninety-two milligrams", "noventa y dos mg", "quatre-vingt-douze mg"),
        ("quantity", "0.25 mg", "point two five mg", "cero coma veinticinco mg", "0,25mg"),
        ("quantity", "1000 mg", "1,000 mg", "1.000 mg", "1 000 mg"),
        ("quantity", "2.5 ml", "two and a half ml", "2.5 ml", "2,5 ml"),
        ("quantity", "0.5 tablet", "half a tablet", "media pastilla", "½ comprimé"),
        ("quantity", "1.5 tablet", "1 1/2 tablets", "pastilla y media", "un comprimé et demi"),
        ("quantity", "2-3 drop", "2-3 drops", "entre dos y tres gotas", "deux ou trois gouttes"),
        ("quantity", "22 kg", "22kg", "VEINTIDOS KILOS", "vingt deux kilos"),
        ("frequency", "2 per 1 day", "twice daily", "dos veces al dia", "2 fois/jour"),
        ("frequency", "1 per 2 day", "every other day", "un día sí y un día no", "un jour sur deux"),
        ("frequency", "1 per 4-6 hour", "every 4 to 6 hours", "cada 4-6 horas", "toutes les 4 à 6 heures"),
        ("duration", "2 week", "a fortnight", "dos semanas", "quinze jours"),
        ("time", "15:30", "half past three pm", "a las tres y media de la tarde", "15h30"),
        ("date", "2027-03-04", "03/04/2027", "04/03/2027", "le 4 mars 2027"),
        ("side", "left", "my left knee", "la rodilla izquierda", "le genou gauche"),
        ("body", "digit/toe", "my toe", "el dedo del pie", "mon orteil"),
        ("drug", "amoxicillin", "amoxicillin", "amoxicilina", "Amoxicilline"),
        ("drug", "paracetamol", "Tylenol", "acetaminofén", "Doliprane"),
        ("route", "sublingual", "under your tongue", "bajo la lengua", "par voie sublinguale"),
        ("negation", "not", "i dont smoke", "no fumo nunca", "je ne fume plus"),
    ],
)
def test_each_language_gives_the_same_value(reader, kind, value, english, spanish, french):
    for tag, text in (("en", english), ("es", spanish), ("fr", french)):
        assert certain(reader(tag), text, kind) == [value], text


def test_a_quantity_has_its_exact_amount_unit_and_place(reader):
    (fact,) = [fact for fact in reader("en").read("Give 0.1 ml now") if fact.kind == "quantity"]
    assert (fact.amount, fact.unit, fact.span) == (Fraction(1, 10), "ml", (5, 11))


def test_two_numbers_side_by_side_stay_two(reader):
    assert certain(reader("en"), "two 500 mg tablets", "quantity") == ["2", "500 mg"]
    assert certain(reader("en"), "120/80", "quantity") == ["120", "80"]


@pytest.mark.parametrize("text", ["He left right away", "That's right", "Is it the right dose?"])
def test_left_and_right_are_not_always_sides(reader, text):
    assert certain(reader("en"), text, "side") == []


def test_a_negation_covers_the_rest_of_its_clause(reader):
    facts = reader("en").read("I have no fever but I cough")
    assert {fact.value: fact.negated for fact in facts if fact.kind == "topic"} == {
        "fever": True,
        "cough": False,
    }


def test_digits_of_any_script_need_no_vocabulary(reader):
    assert certain(reader("ar"), "خذ ٢٫٥ ml", "quantity") == ["2.5 ml"]


@pytest.mark.parametrize(
    ("text", "doses"),
    [
        ("Take two tablets twice a day for a week", ["two tablets"]),
        ("take fifteen at bedtime", ["fifteen"]),
        ("Take a tablet", ["a tablet"]),
        ("She weighs 20 kilos and is 6", []),
    ],
)
def test_doses(reader, text, doses):
    assert [text[slice(*span)] for span in reader("en").doses(text)] == doses


def test_an_allergy_counts_even_when_denied(reader):
    assert reader("es").mentions_allergy("no soy alergica a nada")
    assert not reader("es").mentions_allergy("me duele la cabeza")


def test_an_endless_text_is_refused(reader):
    with pytest.raises(InputError, match="split it"):
        reader("en").read("word " * 5_000)


@given(LANGUAGES, st.integers(2, 9_999))
def test_any_number_in_words_is_read_back(reader, tag, number):
    assert certain(reader(tag), f"{num2words(number, lang=tag).replace(',', '')} mg", "quantity") == [
        f"{number} mg"
    ]


@given(LANGUAGES, st.decimals(0, 10**7, places=3))
def test_any_number_in_the_local_format_is_read_back(reader, tag, number):
    facts = reader(tag).read(f"{format_decimal(number, locale=tag)} ml")
    assert [(fact.amount, fact.unit) for fact in facts] == [(Fraction(number), "ml")]


@given(LANGUAGES, st.text() | st.text("0123456789٣.,/:-½² hmg%°"))
def test_any_text_gives_facts_that_lie_within_it(reader, tag, text):
    assert all(0 <= fact.span[0] < fact.span[1] <= len(text) for fact in reader(tag).read(text))


@pytest.mark.parametrize(
    ("tag", "text", "values"),
    [
        ("fr", "8h-12h", ["8 hour", "12 hour"]),
        ("en", "at 8.30", ["08:30"]),
        ("en", "at 8.3", ["8.3"]),
        ("en", "eight oh five p.m.", ["20:05"]),
        ("en", "8-10 am", ["08:00-10:00"]),
        ("en", "q4-6h", ["1 per 4-6 hour"]),
        ("es", "c/8 h", ["1 per 8 hour"]),
        ("en", "5 mg bid", ["5 mg", "2 per 1 day"]),
        ("en", "two tablets an hour before", ["2 tablet", "1 hour"]),
        ("en", "two litres of water a day", ["2 l", "1 per 1 day"]),
        ("en", "born in nineteen eighty-four", ["1984"]),
        ("en", "twenty fifty milligram tablets", ["20", "50 mg"]),
        ("en", "March fourth, twenty twenty-seven", ["2027-03-04"]),
        ("en", "on Mar. 4", ["--03-04"]),
        ("en", "call nine one one", ["911"]),
        ("en", "SpO2 92%", ["92 percent"]),
        ("es", "un millón de unidades", ["1000000 unit"]),
        ("es", "1.200.000 U", ["1200000 unit"]),
    ],
)
def test_numbers_as_clinics_and_recognisers_write_them(reader, tag, text, values):
    assert certain(reader(tag), text, "quantity", "duration", "frequency", "time", "date") == values


def test_without_a_vocabulary_numbers_near_a_drug_or_a_unit_are_doses(reader):
    text = "Paracetamol, meza 2 vidonge."
    assert [text[slice(*span)] for span in reader("sw").doses(text)] == ["2 vidonge"]
    assert reader("sw").doses("Nina watoto 2.") == ()


@pytest.mark.parametrize(
    "parts",
    [
        ["wash your hands", "drink some water", "come back tomorrow"],
        ["take 2 tablets", "don't drive"],
        ["take it and drink some water"],
        ["use the nose spray for a week"],
        ["tell him to take the tablets"],
        ["keep it dry if you take a shower"],
    ],
)
def test_commands_that_run_on_are_parted(reader, parts):
    assert reader("en").instructions(" ".join(parts)) == parts


def test_a_clause_is_not_parted_from_its_negation(reader):
    assert reader("en").clauses("Rest and drink some water") == ["Rest", "and drink some water"]
    assert len(reader("en").clauses("Do not drive and drink the syrup")) == 1
