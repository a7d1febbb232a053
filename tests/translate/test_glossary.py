import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.models.catalogue import catalogue
from dragoman.models.store import Store
from dragoman.packs import Shelf
from dragoman.translate.glossary import Glossary
from dragoman.translate.neural import NeuralModel

GLOSSARY = Glossary(
    [
        {"en": "inhaler", "es": "bombita", "fr": "pompe"},
        {"en": "inhaler", "es": "inhalador"},
        {"en": "Green Valley Clinic", "es": "Green Valley Clinic", "fr": "Green Valley Clinic"},
        {"en": "clinic", "es": "consultorio"},
        {"en": "Ward 3", "es": "Sala 3"},
        {"en": "Dolores", "es": "Dolores"},
    ]
)


def copying(text):
    return [text]


def replying(*replies):
    """A translator with one list of candidates for each call that it expects."""
    remaining = list(replies)
    return lambda text: remaining.pop(0)


def test_text_with_no_term_is_left_to_the_translator():
    assert GLOSSARY.translate("Hello", "en", "es", replying(["Hola", "Buenas"])) == ["Hola", "Buenas"]


def test_a_plain_translation_that_has_the_term_or_a_synonym_comes_first():
    translator = replying(["Use su aerosol.", "Use su inhalador."])
    assert GLOSSARY.translate("Use your inhaler.", "en", "es", translator)[0] == "Use su inhalador."


def test_a_name_is_spelled_as_given():
    translator = replying(["Vaya a green valley clinic."])
    assert GLOSSARY.translate("Go to Green Valley Clinic.", "en", "es", translator) == [
        "Vaya a Green Valley Clinic."
    ]


def test_a_term_alone_needs_no_translator():
    assert GLOSSARY.translate("Inhaler?", "en", "es", replying()) == ["Bombita?"]


def test_terms_are_whole_words_in_any_case_longest_first_in_both_directions():
    text = "The CLINIC, not green valley clinic, has inhalers."
    assert GLOSSARY.translate(text, "en", "es", copying)[0] == (
        "The consultorio, not Green Valley Clinic, has inhalers."
    )
    assert GLOSSARY.translate("su inhalador, su bombita", "es", "en", copying)[0] == "su inhaler, su inhaler"


@pytest.mark.parametrize("spoiled", ["Use su.", "Use su Zorvik Zorvik."])
def test_a_lost_or_doubled_placeholder_is_tried_once_more_and_then_held(spoiled):
    text = "Use your inhaler."
    translator = replying(["Use su aerosol."], [spoiled], ["Use su ZXA."])
    assert GLOSSARY.translate(text, "en", "es", translator)[0] == "Use su bombita."
    [only] = GLOSSARY.translate(text, "en", "es", replying(["Use su aerosol."], [spoiled], [spoiled]))
    [finding] = GLOSSARY.missing(text, only, "en", "es")
    assert (finding.kind, text[slice(*finding.source_span)]) == ("glossary", "inhaler")


def test_a_finding_is_in_the_speakers_language():
    [finding] = GLOSSARY.missing("Me llamo Dolores.", "My name is Pains.", "es", "en")
    assert finding.message.startswith("Usted dijo «Dolores»")
    assert GLOSSARY.missing("Me llamo Dolores.", "My name is Dolores.", "es", "en") == ()


def test_a_row_counts_only_between_the_languages_it_has():
    assert GLOSSARY.missing("the clinic", "le centre", "en", "fr") == ()
    assert GLOSSARY.terms("fr") == ("pompe", "Green Valley Clinic")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["inhaler", "2", "0.5 mg", "Zorvik", "ZXA", "ward 3", "and"]), max_size=40))
def test_placeholders_leave_numbers_and_other_words_alone(words):
    expected = [{"inhaler": "bombita", "ward 3": "Sala 3"}.get(word, word) for word in words]
    translation = GLOSSARY.translate(", ".join(["x", *words]), "en", "es", copying)[0]
    assert translation == ", ".join(["x", *expected])


@pytest.mark.skipif(not shutil.which("apertium"), reason="Apertium is not installed")
def test_terms_survive_apertium():
    def apertium(text):
        return [subprocess.check_output(["apertium", "-u", "eng-spa"], input=text, text=True).strip()]

    best = GLOSSARY.translate("Bring 2 bottles to Green Valley Clinic.", "en", "es", apertium)[0]
    assert " 2 " in best
    assert best.endswith(" a Green Valley Clinic.")


def test_terms_survive_a_small_neural_model():
    store, model = Store(), catalogue().model("t5-small")
    if not store.obtain(model):
        pytest.skip("t5-small cannot be had")
    t5 = NeuralModel(store.path(model)).direction("t5", "en", "fr").translate
    best = GLOSSARY.translate("Bring your inhaler to Green Valley Clinic in 14 days.", "en", "fr", t5)[0]
    assert all(part in best for part in ("pompe", "Green Valley Clinic", "14 jours"))


def test_a_newer_row_corrects_an_older_one_and_keeps_its_other_languages():
    updated = GLOSSARY.updated(Glossary([{"en": "Inhaler", "es": "aerosol"}]))
    assert updated.entries[0] == {"en": "Inhaler", "es": "aerosol", "fr": "pompe"}
    assert "bombita" not in updated.terms("es")


def test_a_table_with_one_language_is_refused(tmp_path):
    (tmp_path / "terms.csv").write_text("English,Notes\nward,\n")
    with pytest.raises(InputError, match="2 or more languages"):
        Glossary.read(tmp_path / "terms.csv", Shelf())


def test_a_name_does_not_capture_the_common_word():
    assert GLOSSARY.translate("Tengo dolores.", "es", "en", replying(["I have pains."])) == ["I have pains."]
    assert GLOSSARY.missing("Tengo dolores.", "I have pains.", "es", "en") == ()
