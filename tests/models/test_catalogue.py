import pytest

from dragoman.errors import InputError
from dragoman.models.catalogue import catalogue
from dragoman.models.convert import M2M100_LANGUAGES

TAGS = "en es fr pt it de ro ru uk ar fa zh vi hi tr tl sw ht so ps".split()  # noqa: SIM905


@pytest.mark.parametrize("tag", TAGS)
def test_each_language_names_known_models_of_the_right_kind(tag):
    language, model = catalogue().language(tag), catalogue().model
    assert all(model(name).family == "whisper" for name in language.recognisers)
    assert all(model(name).family in ("piper", "kokoro", "espeak") for name in language.voices)
    assert bool(language.recognisers) == ((language.word_error_percent or 100) < 40)
    assert tag in M2M100_LANGUAGES
    for other in TAGS:
        for name in catalogue().translators(tag, other):
            if model(name).family == "marian":
                spoken, wanted = name.split("-")[-2:]
                assert wanted == other and spoken in (tag, "ROMANCE", "swc")


@pytest.mark.parametrize("tag", TAGS)
def test_a_non_commercial_voice_is_never_the_default(tag):
    voices = [catalogue().model(name) for name in catalogue().language(tag).voices]
    families = [voice.family for voice in voices]
    for voice in voices[: families.index("espeak")] if voices else []:
        assert "-NC" not in voice.licence and "non-commercial" not in voice.licence


def test_a_piper_voice_lies_in_the_folder_that_its_name_gives():
    for model in catalogue().models():
        if model.family == "piper":
            folder = f"{model.name[:2]}/{model.name.replace('-', '/')}"
            assert model.files == (f"{folder}/{model.name}.onnx.json", f"{folder}/{model.name}.onnx")


def test_a_region_takes_its_language_s_models_and_an_unknown_language_has_none():
    assert catalogue().translators("en-GB", "pt-BR") == catalogue().translators("en", "pt") != ()
    assert catalogue().translators("en", "rhg") == ()


def test_an_unknown_model_is_an_error():
    with pytest.raises(InputError, match="unknown model 'wisper'"):
        catalogue().model("wisper")
