import re

import pytest

from dragoman import InputError
from dragoman.packs import Pack, Shelf


@pytest.mark.parametrize("name", ["fr", "FR", "fr-CA", "fr_CA", " French ", "français"])
def test_a_language_is_found_as_people_write_it(name):
    assert Shelf().find(name).tag == "fr"


def test_an_unknown_language_lists_the_known():
    with pytest.raises(InputError, match=r"'klingon'.*fr, "):
        Shelf().find("klingon")


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('format = 2\ntag = "x"', "format"),
        ('format = 1\ntag = "../x"\nname = "X"', "tag"),
        ("format = ", "read"),
    ],
)
def test_a_faulty_manifest_names_its_fault(tmp_path, manifest, cause):
    (tmp_path / "pack.toml").write_text(manifest)
    with pytest.raises(InputError, match=cause):
        Pack.open(tmp_path)


def test_a_speakers_words_are_not_read_as_placeholders():
    assert "{other}" in Shelf().find("fr").message("turns", "either", said="{other}", other="b")


def test_every_translated_message_has_the_placeholders_of_the_english():
    english = Shelf().find("en").data("turns")
    for pack in Shelf():
        for key, wording in pack.data("turns").items():
            assert set(re.findall(r"\{\w+\}", wording)) == set(re.findall(r"\{\w+\}", english[key])), pack.tag
