import re
import tomllib

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.facts import FactsReader
from dragoman.packs import Pack, Shelf
from dragoman.teach.curriculum import answer, publish
from dragoman.teach.records import Pair
from dragoman.translate.phrasebook import Matcher, Phrasebook, medication


def book(lessons):
    publish(lessons)
    return Phrasebook.load(Shelf([lessons.pack.folder]))


def files(lessons):
    paths = (path for path in lessons.pack.folder.iterdir() if path.suffix in (".tsv", ".toml"))
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def edit(lessons, name, old, new):
    path = lessons.pack.folder / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def record(lessons, prompt, text, seed=0):
    lessons.add_recording(
        np.random.default_rng(seed).normal(0, 0.1, 1600).astype("f4"), "One", text, prompt=prompt
    )


@pytest.mark.parametrize("source", ["en", "es", "fr"])
def test_every_phrase_can_be_answered_in_its_simple_form(start, everything, source):
    lessons = start("zz", source)
    prompts = [prompt for prompt in everything(lessons) if prompt.id.startswith("phrase:")]
    assert not [prompt.text for prompt in prompts if re.search(r"\{[^}]*[:#.=]", prompt.text)]
    with lessons.together():
        for prompt in (prompt for prompt in prompts if prompt.kind != "sentence"):
            answer(lessons, prompt.id, prompt.text, "One")
    taught = book(lessons)
    assert {e.id for e in taught.entries("zz")} == {e.id for e in taught if taught.slot_names(e.id)}


def test_a_dose_is_said_with_its_plural_and_without_what_was_left_out(start):
    lessons = start("mdw")
    for id, text in {
        "tell.medicine-name": "Dawa ni {drug}.",
        "instruct.dose-daily": "[Siku { Days }] tumia {form} {amount} {route} mara {times} [{food}].",
        "{form}=tablet": "kidonge",
        "{form}=tablet#other": "vidonge",
        "{route}=mouth": "mdomoni",
    }.items():
        answer(lessons, f"phrase:{id}", text, "One")
    taught, dose = book(lessons), {"drug": "X", "form": "tablet", "route": "mouth", "times": 3}
    assert medication(taught, "mdw", dose | {"amount": 1})[1].text == "tumia kidonge 1 mdomoni mara 3."
    full = medication(taught, "mdw", dose | {"amount": 2, "days": 5})[1].text
    assert full == "Siku 5 tumia vidonge 2 mdomoni mara 3."


def test_an_approved_answer_beats_a_later_one_and_a_rejected_one_goes(lessons, teach, review):
    lessons.add_pairs([Pair("stop", "sispann"), Pair("Can you breathe?", "Ou ka respire?")])
    teach({"phrase:instruct.stop": "Kanpe!", "phrase:instruct.dont-move": "Bouje."})
    review("Kanpe!", approved=True)
    teach({"phrase:instruct.stop": "Rete!"}, "Two")
    assert len(book(lessons).entries("ht")) == 3
    review("Bouje.", approved=False)
    said = {entry.id: entry.wordings["ht"] for entry in book(lessons).entries("ht")}
    assert {id: (each.text, each.reviewer) for id, each in said.items()} == {
        "instruct.stop": ("Kanpe!", "Three"),
        "ask.breathe": ("Ou ka respire?", ""),
    }


def test_the_pack_still_loads_when_its_only_answer_goes(lessons, teach, review):
    teach({"phrase:instruct.stop": "Kanpe!", "number:7": "sèt"})
    publish(lessons)
    review("Kanpe!", approved=False)
    review("sèt", approved=False)
    assert not book(lessons).entries("ht")
    pack = Pack.open(lessons.pack.folder)
    assert not pack.data("numbers")
    assert not FactsReader(pack).read("sèt")


def test_a_recording_is_played_only_while_it_says_the_phrase(lessons, teach, review):
    teach({"phrase:instruct.stop": "Kanpe!", "phrase:ask.breathe": "Ou ka respire?"})
    record(lessons, "phrase:instruct.stop", "kanpe")
    record(lessons, "phrase:ask.breathe", "Ou ka respire?", 1)
    review("Kanpe!", approved=True)
    said = book(lessons).render("instruct.stop", "ht")
    assert (said.recording, said.reviewer) == (lessons.recordings()[0].path.resolve(), "Three")
    lessons.delete_recordings([lessons.recordings()[0].id])
    edit(lessons, "phrases.tsv", "Ou ka respire?", "Èske ou ka respire?")
    assert [entry.wordings["ht"].recording for entry in book(lessons).entries("ht")] == [None, None]


def test_publishing_again_changes_nothing_and_keeps_a_linguists_edits(lessons, teach, review):
    teach({"phrase:instruct.stop": "Kanpe!", "number:7": "set", "number:8": "wit", "number:point": "pwen"})
    review("Kanpe!", approved=True)
    publish(lessons)
    before = files(lessons)
    publish(lessons)
    assert files(lessons) == before
    edit(lessons, "phrases.tsv", "Kanpe!", "Kanpe la!")
    for name in ("numbers.toml", "facts.toml"):
        edit(lessons, name, '"set"', '"sèt"')
    teach({"phrase:instruct.stop": "Rete!", "number:7": "sette", "number:8": "uit"})
    said = book(lessons).render("instruct.stop", "ht")
    assert (said.text, said.reviewer) == ("Kanpe la!", "")
    pack = Pack.open(lessons.pack.folder)
    assert pack.data("numbers") == {"numbers": {"7": "sèt", "8": "uit", "point": "pwen"}}
    assert pack.data("facts")["number"] == {"7": "sèt", "8": "uit"}


def test_what_was_copied_from_a_built_in_language_stays(start):
    lessons = start("fr")
    before = files(lessons)
    lessons.add_pairs([Pair("Stop!", "Halte !")])
    publish(lessons)
    assert files(lessons) == before


def test_a_file_that_someone_has_broken_is_named_and_left(lessons, teach):
    teach({"number:7": "sèt"})
    (lessons.pack.folder / "numbers.toml").write_text("[numbers")
    with pytest.raises(InputError, match=r"numbers\.toml cannot be read"):
        publish(lessons)
    assert (lessons.pack.folder / "numbers.toml").read_text() == "[numbers"


def test_indonesian_is_not_taken_for_the_column_of_ids(start):
    lessons = start("id")
    answer(lessons, "phrase:instruct.stop", "Berhenti!", "One")
    assert [entry.wordings["id"].text for entry in book(lessons).entries("id")] == ["Berhenti!"]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*"{}[]<>*?\"'\\=-+#;:.é左2 ", "ka", "ka", "{days}"]), min_size=1, max_size=5)
)
def test_whatever_is_accepted_is_published_as_it_was_typed(lessons, typed):
    text, stored = "".join(typed), {}
    for id in ("phrase:instruct.stop", "phrase:instruct.return-days", "phrase:{side}=left", "number:7"):
        try:
            stored[id] = answer(lessons, id, text, "One").target
        except InputError:
            continue
    publish(lessons)
    FactsReader(Pack.open(lessons.pack.folder))
    before = files(lessons)
    publish(lessons)
    assert files(lessons) == before
    if "number:7" in stored:
        numbers = tomllib.loads(before["numbers.toml"][0].decode())
        assert numbers["numbers"]["7"] == stored["number:7"].strip(".")


def test_a_number_said_in_taught_words_fills_its_slot(lessons, teach):
    teach({"phrase:answer.for-days": "Depi {days} jou.", "number:2": "de", "number:100": "san"})
    matcher = Matcher(book(lessons))
    found = matcher.lookup("depi de jou", "ht")
    assert (found.id, found.values) == ("answer.for-days", {"days": "2"})
    assert not matcher.lookup("depi de san jou", "ht")


def test_a_taught_language_is_matched_by_spelling_with_no_encoder(lessons, teach):
    teach({"phrase:ask.fever": "Èske ou gen lafyèv?", "phrase:instruct.turn": "Vire a {side} kounye a."})
    teach({"phrase:{side}=left": "goch", "phrase:{side}=right": "dwat"})
    matcher = Matcher(book(lessons), encoder=pytest.fail)
    matcher.prepare("ht")
    misheard = matcher.match("eske ougen lafyef", "ht")
    assert (misheard.outcome, misheard.candidates[0].id) == ("offer", "ask.fever")
    assert misheard.chance >= 0.7 > 0.5 > matcher.match("Èske ou gen lajan?", "ht").chance
    assert matcher.match("Mwen gen tèt fè mal", "ht").outcome == "none"
    assert [c.values for c in matcher.match("vire a dwat kounyee a", "ht").candidates] == [{"side": "right"}]


def test_a_table_that_a_spreadsheet_has_saved_again_is_still_kept_up_to_date(lessons, teach):
    teach({"phrase:instruct.stop": "Kanpe!", "phrase:instruct.stand-back": "Fè bak."})
    publish(lessons)
    path = lessons.pack.folder / "phrases.tsv"
    saved = path.read_text("utf-8").replace("id\tht", "ID\tHaitian Creole").replace("\t", ";")
    path.write_text(f"Our phrases;;\n\n{saved}", "cp1252", newline="\r\n")
    teach({"phrase:instruct.stop": "Rete!"})
    assert [entry.wordings["ht"].text for entry in book(lessons).entries("ht")] == ["Rete!", "Fè bak."]


def test_the_patient_reads_the_page_in_the_taught_language(start, everything):
    lessons = start("zz")
    asked = {prompt.id for prompt in everything(lessons)}
    answers = {"screen:labels.talk": "Kenbe, epi pale", "screen:turns.dose": "Konfime: {Said}."}
    assert answers.keys() <= asked
    for id, text in answers.items():
        answer(lessons, id, text, "One")
    publish(lessons)
    pack = Pack.open(lessons.pack.folder)
    assert pack.data("labels") == {"talk": "Kenbe, epi pale"}
    assert pack.message("turns", "dose", said="2 mg") == "Konfime: 2 mg."
