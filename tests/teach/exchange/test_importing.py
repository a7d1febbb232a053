import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.teach.exchange import export_file, import_file
from dragoman.teach.records import Pair

PAIRS = [("Where does it hurt?", "Ki kote ki fè w mal?"), ("I have a fever.", "Mwen gen lafyèv.")]
TMX = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE tmx {doctype}>
<tmx version="1.4"><header srclang="en-US"/><body>
{units}
</body></tmx>"""


def texts(lessons):
    return [(pair.source, pair.target) for pair in lessons.pairs()]


def table(header, rows):
    return "\n".join([header, *("\t".join(row) for row in rows)])


def tmx(*units, encoding="UTF-8", doctype='SYSTEM "tmx14.dtd"'):
    variants = (
        "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items())
        for unit in units
    )
    return TMX.format(encoding=encoding, doctype=doctype, units="\n".join(f"<tu>{v}</tu>" for v in variants))


@pytest.mark.parametrize(
    "header",
    [
        "en\tht",
        "EN_us\tht-HT",
        "eng\that",
        "English\tHaitian Creole\ten_notes",
        "Anglais\tcreole haitien",
        "Haitian Creole\n\nEnglish (US)\tHaitian Creole (ht)",
    ],
)
def test_languages_are_known_by_tag_or_name(lessons, saved, header):
    assert import_file(lessons, saved(table(header, PAIRS), "t.tsv")).added == {"pairs": 2}
    assert texts(lessons) == PAIRS


def test_a_language_that_nobody_lists_goes_by_the_packs_own_name(new_lessons, saved):
    lessons = new_lessons("qab", name="Upper Valley")
    import_file(lessons, saved("No;upper valley;English\n1;Ka mo lu.;It hurts here."))
    assert texts(lessons) == [("It hurts here.", "Ka mo lu.")]


def test_terms_are_words_and_importing_twice_adds_nothing(lessons, saved):
    path = saved(table("en\tht", [("blood pressure", "tansyon"), *PAIRS, ("No.", "Non.")]), "t.tsv")
    assert import_file(lessons, path).summary() == "added 1 word, 3 sentence pairs"
    assert import_file(lessons, path).summary() == "added nothing; 4 there already"


def test_each_bad_row_is_named_and_the_rest_are_imported(lessons, saved):
    rows = ["en,ht", "head,tèt", "arm,", "leg,n/a", "2.5 ml,2,5 ml", f"long,{'a' * 5001}", "-,-", "eye,je"]
    problems = import_file(lessons, saved("\n".join(rows))).problems
    assert sorted(problem.split(", ")[1][:6] for problem in problems) == [f"line {n}" for n in (3, 4, 5, 6)]
    assert texts(lessons) == [("head", "tèt"), ("eye", "je")]


def test_a_file_that_breaks_off_adds_nothing(lessons, saved):
    rows = [f"word {number},mo {number}" for number in range(2100)]
    with pytest.raises(InputError, match="line 2102"):
        import_file(lessons, saved("\n".join(["en,ht", *rows, '"cut'])))
    assert texts(lessons) == []


def test_a_kill_midway_leaves_only_what_was_there(lessons, saved):
    lessons.add_pairs([Pair(*PAIRS[0])])
    path = saved(table("en\tht", ((f"sentence {n} " * 40, f"fraz {n} " * 40) for n in range(6000))), "t.tsv")
    script = """
import os, pathlib, sys
from dragoman.packs import Pack
from dragoman.teach.exchange import import_file, words
from dragoman.teach.lessons import Lessons
words.kind_of = lambda source, target: os._exit(9) if "5999" in source else "sentence"
import_file(Lessons(Pack.open(pathlib.Path(sys.argv[1]))), sys.argv[2])
"""
    assert subprocess.run([sys.executable, "-c", script, lessons.pack.folder, path]).returncode == 9
    assert texts(lessons) == PAIRS[:1]


def test_a_slipped_column_is_paired_again(lessons, saved, parallel):
    source, target = zip(*parallel, strict=True)
    slipped = zip(source, [*target[:60], *target[61:], "Kum."], strict=True)
    imported = import_file(lessons, saved(table("en\tht", slipped), "t.tsv"))
    assert set(texts(lessons)) <= set(parallel) and len(texts(lessons)) > 190
    assert "lines 62 to 201" in imported.summary()


def test_a_sound_table_is_taken_as_it_stands(lessons, saved, parallel):
    assert not import_file(lessons, saved(table("en\tht", parallel), "t.tsv")).notes
    assert texts(lessons) == parallel


def test_the_taught_language_alone_is_untranslated_text(lessons, saved):
    assert import_file(lessons, saved("id,ht\n1,Mwen byen.\n2,Mèsi anpil.")).added == {"texts": 2}
    assert lessons.texts() == ["Mwen byen.", "Mèsi anpil."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fr,ht\ntête,tèt", "taught from 'en'"),
        ("Englsh,ht\nI am well.,Mwen byen.", "has 'englsh' beside 'ht'"),
        ("en,ht\n", "no rows"),
        ("en,so\nhead,madax", "'en' and 'ht', or 'word' and 'pronunciation'"),
    ],
)
def test_a_table_with_nothing_for_this_pack_is_refused(lessons, saved, text, message):
    with pytest.raises(InputError, match=message):
        import_file(lessons, saved(text))


def test_pronunciations(lessons, saved):
    path = saved("Word,Pronunciation\ntèt,/t ɛ t/\nan,ã\nlafyèv,lafjɛv\ntèt,t e t")
    first, second = import_file(lessons, path).problems
    assert "line 4: put a space" in first and "line 5: line 2 gives 'tèt' other sounds" in second
    assert lessons.pronunciations() == {"tèt": ("t", "ɛ", "t"), "an": ("ã",)}
    assert import_file(lessons, path).added == {"pronunciations": 0}


def test_saved_turns_become_requests(lessons, saved):
    assert import_file(lessons, saved("language,heard\nen,Is it itchy?")).added == {"requests": 1}


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252"])
def test_tmx_with_regional_tags_and_inline_markup(lessons, saved, encoding):
    marked = "<bpt>&lt;b&gt;</bpt>I <hi>have</hi><ept>&lt;/b&gt;</ept><ph>&lt;br/&gt;</ph>a<!-- x --> fever."
    units = (
        {"fr-FR": "Où ?", "HT": PAIRS[0][1], "en-US": PAIRS[0][0]},
        {"en-GB": marked, "ht-HT": PAIRS[1][1]},
    )
    imported = import_file(lessons, saved(tmx(*units, {"en": "Alone"}, encoding=encoding), "m.tmx", encoding))
    assert texts(lessons) == PAIRS
    assert ["line 6" in problem for problem in imported.problems] == [True]


def test_tmx_entities_are_not_expanded(lessons, saved):
    doctype = f'[<!ENTITY other SYSTEM "{saved("private", "other.txt").as_uri()}">]'
    imported = import_file(
        lessons,
        saved(tmx({"en": "See &other;", "ht": "Gade"}, {"en": "eye", "ht": "je"}, doctype=doctype), "m.tmx"),
    )
    assert texts(lessons) == [("eye", "je")] and "&other; is an entity" in imported.problems[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "damaged"),
        ("<html/>", "not a TMX"),
        (tmx({"en": "eye", "ht": "je"})[:-9], "damaged"),
        (tmx({"en": "eye", "fr-CA": "œil"}), "it has them in en, fr-CA"),
    ],
)
def test_a_bad_tmx_file_is_named_and_adds_nothing(lessons, saved, text, message):
    with pytest.raises(InputError, match=message):
        import_file(lessons, saved(text, "m.tmx"))
    assert texts(lessons) == []


sentences = st.text("'\"=+-@,;|<&> 0.aéñ痛", max_size=8).map(lambda text: f"{text}x")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".tmx", ".zip"])
@settings(derandomize=True, deadline=None, max_examples=3, suppress_health_check=list(HealthCheck))
@given(
    rows=st.lists(
        st.tuples(sentences, sentences, st.sampled_from(["sentence", "word", "correction"])), min_size=4
    )
)
def test_an_export_imports_again_equal(new_lessons, tmp_path, suffix, rows):
    here, there = new_lessons(), new_lessons()
    here.add_pairs([Pair("=1+1", "=2"), Pair("@one", "-yon", "word")])
    here.add_pairs(Pair(f"{a} {n}", b, kind) for n, (a, b, kind) in enumerate(rows))
    here.add_texts(a for a, _, _ in rows)
    here.add_pronunciations((a, ["=", "k"]) for a, _, _ in rows)
    for what in ("pairs", "words") if suffix == ".tmx" else ("pairs", "words", "texts", "pronunciations"):
        count = export_file(here, tmp_path / f"out{suffix}", what)
        assert import_file(there, tmp_path / f"out{suffix}").added == {what: count}
        assert import_file(here, tmp_path / f"out{suffix}").known == count
    assert {(p.source, p.target, p.kind) for p in there.pairs()} == {
        (p.source, p.target, p.kind) for p in here.pairs()
    }
    assert suffix == ".tmx" or (there.texts(), there.pronunciations()) == (
        here.texts(),
        here.pronunciations(),
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".tmx", ".zip"])
def test_a_damaged_file_is_imported_or_refused_and_never_half_kept(new_lessons, tmp_path, suffix):
    here, there, path = new_lessons(), new_lessons(), tmp_path / f"out{suffix}"
    here.add_pairs(Pair(*pair) for pair in PAIRS)
    export_file(here, path)
    whole = path.read_bytes()

    @settings(derandomize=True, deadline=None, max_examples=15)
    @given(st.integers(0, len(whole) - 1), st.binary(max_size=3), st.integers(0, 3))
    def damage(at, put, cut):
        path.write_bytes(whole[:at] + put + whole[at + cut :])
        before = texts(there)
        try:
            import_file(there, path)
        except InputError as error:
            assert path.name in str(error) and texts(there) == before

    damage()
