import textwrap
from itertools import pairwise

import docx
import pytest
from docx.oxml import OxmlElement
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.teach.exchange import export_documents, import_documents
from dragoman.teach.exchange.alignment import align
from dragoman.teach.exchange.documents import read_paragraphs
from dragoman.teach.records import Pair

LEAFLET = [
    ("Cholera is an illness that spreads through dirty water.", "Kolera se yon maladi ki gaye nan dlo sal."),
    ("Boil water for 5 minutes.", "Bouyi dlo a pandan 5 minit."),
    (
        "Wash your hands with soap before you eat and after you use the toilet.",
        "Lave men ou ak savon anvan ou manje epi apre ou fin sèvi ak twalèt la.",
    ),
    ("Do you have diarrhoea?", "Èske ou gen dyare?"),
    (
        "Mix 6 spoons of sugar and a little salt into 1 litre of clean water.",
        "Melanje 6 kiyè sik ak yon ti sèl nan 1 lit dlo pwòp.",
    ),
    ("Go to the clinic.", "Ale nan klinik la."),
]


def texts(lessons):
    return [(pair.source, pair.target) for pair in lessons.pairs()]


def test_a_word_file_and_wrapped_text_give_their_sentences(lessons, saved, tmp_path):
    document = docx.Document()
    document.add_paragraph(" ".join(english for english, _ in LEAFLET[:4]))
    document.add_table(1, 1).cell(0, 0).text = " ".join(english for english, _ in LEAFLET[4:])
    document.save(tmp_path / "en.docx")
    wrapped = "\r\n".join(textwrap.wrap(" ".join(creole for _, creole in LEAFLET), 60))
    imported = import_documents(lessons, tmp_path / "en.docx", saved(wrapped, "ht.txt", "utf-16"))
    assert (texts(lessons), imported.unmatched) == (LEAFLET, 0)


def test_paragraphs_need_not_break_in_the_same_places(lessons, saved):
    english, creole = zip(*LEAFLET, strict=True)
    first = saved(f"{' '.join(english[:4])}\n{' '.join(english[4:])}", "en.txt")
    import_documents(lessons, first, saved(f"{' '.join(creole[:3])}\n{' '.join(creole[3:])}", "ht.txt"))
    assert texts(lessons) == LEAFLET


def test_documents_the_wrong_way_round_are_refused(lessons, saved):
    english, creole = map(" ".join, zip(*LEAFLET, strict=True))
    with pytest.raises(InputError, match="is the one in English"):
        import_documents(lessons, saved(creole, "a.txt"), saved(english, "b.txt"))


def test_lines_that_are_all_alike_are_taken_line_for_line(lessons, saved):
    words = {"dog": "chen", "cat": "chat", "cow": "bèf", "pig": "kochon"}
    pairs = [(f"The {a} sees the {b}.", f"{words[a].title()} wè {words[b]}.") for a in words for b in words]
    english, creole = map("\n".join, zip(*pairs, strict=True))
    import_documents(lessons, saved(english, "en.txt"), saved(creole, "ht.txt"))
    assert texts(lessons) == pairs


def test_a_tracked_insertion_is_part_of_the_text(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Do ")
    run, inserted = paragraph.add_run("not ")._r, OxmlElement("w:ins")
    run.addprevious(inserted)
    inserted.append(run)
    paragraph.add_run("drink it.")
    document.save(tmp_path / "en.docx")
    assert read_paragraphs(tmp_path / "en.docx") == ["Do not drink it."]


def test_dropped_and_joined_sentences_and_a_missing_chapter(lessons, saved, parallel):
    source, target = map(list, zip(*parallel, strict=True))
    joined = f"{target[19][:-1]}, {target[20].lower()}"
    target = [*target[:19], joined, *target[21:40], *target[41:70], *target[150:]]
    imported = import_documents(lessons, saved(" ".join(source), "en.txt"), saved(" ".join(target), "ht.txt"))
    assert set(texts(lessons)) - set(parallel) == {(f"{source[19]} {source[20]}", joined)}
    assert len(texts(lessons)) > 110 and 81 <= imported.unmatched < 100


def test_unrelated_documents_are_refused(lessons, saved, parallel):
    source, target = zip(*parallel, strict=True)
    with pytest.raises(InputError, match="no sentence"):
        import_documents(
            lessons, saved("\n".join(source[:100]), "en.txt"), saved("\n".join(target[100:]), "ht.txt")
        )


def test_exported_documents_import_again_equal(new_lessons, tmp_path):
    here, there, paths = new_lessons(), new_lessons(), (tmp_path / "en.txt", tmp_path / "ht.txt")
    here.add_pairs(
        Pair(*pair) for pair in [*LEAFLET, ("Sit down. Breathe.", "Chita. Respire."), ("my arm", "bra m")]
    )
    assert export_documents(here, *paths) == import_documents(there, *paths).added["pairs"] == 8
    assert texts(there) == texts(here)


@pytest.mark.parametrize(
    ("text", "message"), [(" \n", "no text"), ("%PDF-1.7", "save it as"), ("PK\3\4", "damaged")]
)
def test_what_is_no_document_is_named(lessons, saved, text, message):
    with pytest.raises(InputError, match=message):
        import_documents(lessons, saved("Hello.", "en.txt"), saved(text, "ht.docx"))


documents = st.lists(st.text("ab 12?é痛", min_size=1, max_size=30), min_size=1, max_size=25)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(documents, documents, documents)
def test_beads_never_cross_or_share_a_sentence(shared, before, after):
    source, target = before + shared, shared + after
    beads = align(source, target)
    assert all(
        a.source.stop <= b.source.start and a.target.stop <= b.target.start for a, b in pairwise(beads)
    )
    assert all(bead.probability < 1.0001 and all(bead.texts(source, target)) for bead in beads)
