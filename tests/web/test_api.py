import io
import re
import wave

import pytest

from dragoman import Interpreter
from dragoman.packs import Shelf
from dragoman.web import prepared
from dragoman.web.app import STATIC

DOSE = {"drug": "Amoxicillin", "amount": "2,5", "form": "ml", "route": "mouth", "times": 3, "days": 7}
RATION = {
    "id": "announce.ration",
    "values": {"recipient": "family", "amount": 12, "measure": "kg", "goods": "rice"},
}
PACKS = list(Shelf())


def medication(host, **changes):
    return host.post("/api/medication", {"clinician": "en", "patient": "fr", "values": DOSE | changes})


def test_a_medication_form_keeps_its_numbers_in_each_languages_spelling(host):
    line = medication(host).json[1]
    assert re.findall(r"[\d.,]*\d", line["text"]) == ["2.5", "3", "7"]
    assert re.findall(r"[\d.,]*\d", line["translation"]) == ["2,5", "3", "7"]


@pytest.mark.parametrize(("changes", "cause"), [({"amount": "1,000"}, "thousands"), ({"hours": 8}, "one of")])
def test_an_ambiguous_medication_form_is_refused(host, changes, cause):
    reply = medication(host, **changes)
    assert reply.status == 400 and cause in reply.json["detail"]


def test_an_announcement_is_said_in_each_language(host):
    def seconds(languages):
        body = host.post(
            "/api/announcements/audio", {"source": "en", "languages": languages, "phrases": [RATION]}
        ).body
        with wave.open(io.BytesIO(body)) as file:
            return file.getnframes() / file.getframerate()

    assert seconds(["en", "fr"]) > seconds(["fr"]) + 2 > 4


def test_an_announcement_that_one_language_lacks_names_it_and_has_no_sound(host):
    announcement = {"source": "en", "languages": ["fr", "qaa"], "phrases": [RATION]}
    french, local = host.post("/api/announcements/text", announcement).json
    assert "12" in french["text"] and not french["problem"] and "qaa" in local["problem"]
    assert host.post("/api/announcements/audio", announcement).status == 400


def test_an_unknown_language_is_one_clear_line(host):
    reply = host.post("/api/rooms", {"clinician": "en", "patient": "Klingon"})
    assert reply.status == 400 and "unknown language" in reply.json["detail"]


@pytest.mark.parametrize("pack", PACKS, ids=lambda pack: pack.tag)
def test_every_built_in_language_has_what_the_patient_sees(pack):
    own, english = pack.data("labels"), Shelf().find("en").data("labels")
    patients = list(english)[: list(english).index("ended") + 1]
    assert {*patients, "sayings", "places"} <= own.keys() <= english.keys()
    if pack.data("facts"):
        assert own.keys() == english.keys()
    for table, other in (
        (own, english),
        (own["sayings"], english["sayings"]),
        (own["places"], english["places"]),
    ):
        assert table is own or table.keys() == other.keys()
        for key in table.keys() - {"sayings", "places"}:
            assert sorted(re.findall(r"\{\w+\}", table[key])) == sorted(re.findall(r"\{\w+\}", other[key])), (
                key
            )


def test_every_label_that_the_page_names_exists():
    scripts = (path for path in STATIC.rglob("*.js") if path.parent.name != "teach")
    sources = "".join(path.read_text(encoding="utf-8") for path in [STATIC / "index.html", *scripts])
    named = set(re.findall(r'(?:\b(?:t|p|own)\(|data-(?:label|name|title)=)"(\w+)"', sources))
    assert len(named) > 50 and named <= Shelf().find("en").data("labels").keys()


def test_every_picture_of_the_phrasebook_is_there(engines):
    named = {row.picture for row in engines.phrasebook().rows.values() if row.picture}
    assert named <= {path.stem for path in (STATIC / "pictures").glob("*.svg")}


def test_a_language_with_no_phrases_answers_by_picture_from_its_labels(server):
    interpreter = Interpreter("en", "qaa", server.app.state.clinic.installer.engines)
    turn = prepared.tapped(interpreter, "answer.pain-in", "qaa", {"place": "chest"})
    assert (turn.heard, turn.translation) == ("الألم هنا: الصدر.", "It hurts here: chest.")
    assert "not reviewed" in turn.method
