"""The pack's facts.toml: a partial vocabulary, from the words that volunteers gave and the sentences that use them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from dragoman.facts import FactsReader, is_complete
from dragoman.facts.words import fold, is_unspaced, split_words
from dragoman.packs import Pack
from dragoman.teach.curriculum import marks
from dragoman.teach.curriculum.answers import Answers
from dragoman.teach.curriculum.evidence import Evidence, Sentences
from dragoman.teach.curriculum.negation import Negation, learn_negation
from dragoman.teach.curriculum.syllabus import Syllabus
from dragoman.teach.records import Pair

_MIN_STEM_LETTERS = 4
_MIN_SENTENCES = 3
_CERTAIN, _DOUBTFUL = 0.6, 0.3
"""The least share of a word's sentences whose source has its fact."""
_WELL_READ = 0.8
Words = tuple[str, ...]


def write_facts(
    pack: Pack, syllabus: Syllabus, answers: Answers, pairs: Sequence[Pair]
) -> tuple[int, tuple[str, ...]]:
    """Returns how many values have words, and what to tell the user. A complete vocabulary is left alone."""
    path = pack.folder / "facts.toml"
    if (
        is_complete(Pack.open(pack.folder))
        or not is_complete(syllabus.source)
        or not (pairs or path.is_file())
    ):
        return 0, ()
    given = {
        value: {
            words: None for id in ids for pair in answers.given.get(id, ()) if (words := _words(pair.target))
        }
        for value, ids in syllabus.facts.items()
        if value != "number.point"
    }
    distinct = _told_apart_by_accents(word for forms in given.values() for words in forms for word in words)
    evidence = Evidence(pairs, syllabus.source, distinct)
    seeds = {
        value: list(dict.fromkeys(tuple(fold(word, distinct) for word in words) for words in forms))
        for value, forms in given.items()
    }
    negation = learn_negation(evidence, [word for words in seeds["negation.no"] for word in words])
    listed = {value: list(_patterns(value, seeds, evidence)) for value in seeds}
    listed |= {"negation.not": negation.markers, "words.ignore": negation.idioms}
    count = sum(map(bool, listed.values()))
    listed |= {
        "settings.distinct": sorted(distinct),
        "settings.decimal_words": list(_words(answers.text("number:point"))[:1]),
        "settings.unit_stands": _unit_stands(answers),
    }
    tables: dict[str, dict[str, str]] = {}
    for value, patterns in listed.items():
        table, _, key = value.partition(".")
        if patterns:
            tables.setdefault(table, {})[key] = ", ".join(patterns)
    document = marks.read_toml(path)
    document.setdefault("settings", {}).setdefault("partial", True)
    marks.merge(document, tables)
    FactsReader(replace(pack, _files={"facts": document.unwrap()}))  # what would not load is not written
    marks.write_toml(path, document)
    return count, _notes(negation, pack)


def _words(text: str) -> Words:
    """Without punctuation, some of which is the notation of patterns."""
    written = (text[slice(*word.span)] for word in split_words(text) if word.key[0].isalnum())
    return tuple(unicodedata.normalize("NFC", word.casefold()) for word in written if word[-1] not in "/*?")


def _told_apart_by_accents(words: Iterable[str]) -> frozenset[str]:
    """Accents are ignored in reading, but may mark the tone that tells two of these words apart."""
    words = set(words)
    spellings = Counter(map(fold, words))
    return frozenset(word for word in words if spellings[fold(word)] > 1 and word != fold(word))


def _patterns(value: str, seeds: dict[str, list[Words]], evidence: Evidence) -> Iterator[str]:
    """Each word, and words that have it inside. A pattern is doubtful where it often means something else."""
    table, true = value.partition(".")[0], evidence.values.get(value, 0)
    others = {words for other, forms in seeds.items() if other != value for words in forms}

    def share(sentences: Sentences) -> float | None:
        enough = sentences.bit_count() >= _MIN_SENTENCES
        return (sentences & true).bit_count() / sentences.bit_count() if enough else None

    for words in seeds[value]:
        text, exact = " ".join(words), evidence.having(words)
        if table == "words":
            yield text
            continue
        if value == "negation.no":
            yield f"?{text}, <{{start}}> {text} <{{end}}>"
            continue
        alone = exact & ~_within(words, others, evidence)
        precision = share(alone)
        certain = words not in others if precision is None else precision >= _CERTAIN
        yield "?" * (not certain) + text
        unspaced = is_unspaced(text)
        if len(words) > 1 and table not in ("number", "frequency"):  # an apostrophe parts words too
            yield f"?{text}*"
        if len(words) > 1 or (len(text) < _MIN_STEM_LETTERS and not unspaced):
            continue
        for glob, fits in ((f"*{text}*", lambda word, stem: stem in word), (f"{text}*", str.startswith)):
            if any(fits(word, text) for rival in _rivals(value, seeds) for word in rival if word != text):
                continue
            longer = (each for word, each in evidence.words.items() if word != text and fits(word, text))
            precision = share(reduce(or_, longer, 0) & ~exact)
            if precision is not None and precision >= _CERTAIN and certain:
                yield glob
                break
            if table != "number" and (precision is None or precision >= _DOUBTFUL):
                yield f"?{glob}"
                break


def _rivals(value: str, seeds: dict[str, list[Words]]) -> Iterator[Words]:
    table = value.partition(".")[0]
    return (
        words
        for other, forms in seeds.items()
        if other != value and other.startswith(table)
        for words in forms
    )


def _within(words: Words, others: Iterable[Words], evidence: Evidence) -> Sentences:
    """The sentences in which the words are part of a longer entry, which is then read instead."""
    run = f" {' '.join(words)} "
    longer = (other for other in others if other != words and run in f" {' '.join(other)} ")
    return reduce(or_, map(evidence.having, longer), 0)


def _unit_stands(answers: Answers) -> list[str]:
    """On which side of the amount the volunteers put what it counts, if they agree."""
    texts = (answers.text(id).lower() for id in answers.given)
    both = (text for text in texts if "{amount}" in text and "{form}" in text)
    sides = {"before" if text.index("{form}") < text.index("{amount}") else "after" for text in both}
    return list(sides) if len(sides) == 1 else []


def _notes(negation: Negation, pack: Pack) -> tuple[str, ...]:
    if negation.markers and negation.found >= _WELL_READ * negation.negatives:
        return ()
    return (
        f"Negation in {pack.name} is recognised in {negation.found} of {negation.negatives} negative sentences. "
        "A free translation whose negation is not recognised is held; more answers will help.",
    )
