"""The facts reader was written apart from the spoken form, so it is a fair judge of what that says."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.facts import FactsReader
from dragoman.facts.fact import NUMERIC
from dragoman.packs import Pack
from dragoman.packs.pack import BUILT_IN
from dragoman.speak.spoken import SpokenForm

UNITS = ["mg", "mcg", "g", "kg", "ml", "%", "°C", "mmol"]
SENTENCES = {
    "en": [
        "Take {amount} {unit} every {hours} h.",
        "Take {count} drops for {hours} days.",
        "Take {part} tablet.",
    ],
    "es": [
        "Tome {amount} {unit} cada {hours} h.",
        "Tome {count} gotas por {hours} días.",
        "Tome {part} tableta.",
    ],
    "fr": [
        "Prenez {amount} {unit} toutes les {hours} h.",
        "Prenez {count} gouttes pendant {hours} jours.",
        "Prenez {part} comprimé.",
    ],
}
SENTENCES["en"] += ["Come at {clock}.", "Come on {month:02}/{day:02}.", "Give {count} IU."]
SENTENCES["es"] += ["Venga a las {clock}.", "Venga el {day:02}/{month:02}/2027.", "Dé {count} UI."]
SENTENCES["fr"] += ["Venez à {clock}.", "Venez le {day:02}/{month:02}/2027.", "Donnez {count} UI."]
PACKS = {tag: Pack.open(BUILT_IN / tag) for tag in SENTENCES}
FORMS = {tag: SpokenForm(pack) for tag, pack in PACKS.items()}
READERS = {tag: FactsReader(pack) for tag, pack in PACKS.items()}

values = st.fixed_dictionaries(
    {
        "amount": st.from_regex(r"(0[.,][0-9]{0,2}[1-9]|[1-9][0-9]{0,2}([.,][0-9]{1,3})?)", fullmatch=True),
        "unit": st.sampled_from(UNITS),
        "count": st.integers(2, 999_999),
        "hours": st.integers(2, 72),
        "part": st.sampled_from(["1/2", "½", "1/4", "3/4", "1 1/2", "2½"]),
        "clock": st.builds("{}:{:02}".format, st.integers(1, 12), st.sampled_from([0, 10, 15, 30, 45, 59])),
        "day": st.integers(1, 28),
        "month": st.integers(1, 9),
    }
)


@pytest.mark.parametrize(("tag", "sentence"), [(tag, s) for tag in SENTENCES for s in SENTENCES[tag]])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(values=values)
def test_the_spoken_form_reads_back_as_the_same_facts(tag, sentence, values):
    text = sentence.format(**values)
    written, spoken = (
        [fact for fact in READERS[tag].read(form) if fact.kind in NUMERIC]
        for form in (text, FORMS[tag].say(text))
    )
    assert written
    assert all(any(fact.agrees_with(said) for said in spoken) for fact in written)
    assert all(any(said.agrees_with(fact) for fact in written) for said in spoken if said.certain)
