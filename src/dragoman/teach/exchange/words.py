"""Rows of text into the lessons: sentence pairs, word lists, pronunciations and untranslated sentences."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Literal

import regex

from dragoman.errors import InputError
from dragoman.tables import Row
from dragoman.teach.exchange.slips import slips
from dragoman.teach.exchange.tally import Tally
from dragoman.teach.exchange.tmx import KIND
from dragoman.teach.lessons import MAX_CHARACTERS, Lessons, tidy
from dragoman.teach.records import Pair

Kind = Literal["sentence", "word", "correction"]
KINDS: dict[str, Kind] = {"sentence": "sentence", "word": "word", "correction": "correction"}
TERM_WORDS = 2
BLOCK_ROWS = 2000
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}")
_FILLER = regex.compile(r"[\W_]*|(?i:#?n/a)|NULL|NaN")


def words_in(row: Row, column: str) -> str:
    """A cell as it is stored. It must say something: a dash or "n/a" is how people write that it does not."""
    text = tidy(row.cells[column])
    if _FILLER.fullmatch(text):
        raise InputError(f"it has no words under {column!r}")
    if "\ufffd" in text:
        raise InputError(f"a letter under {column!r} was lost when the file was saved; save it as UTF-8")
    return text


def any_words_in(row: Row, column: str) -> str:
    """Like `words_in`, for a column that may be empty or missing."""
    return "" if _FILLER.fullmatch(row.get(column, "")) else words_in(row, column)


def is_spacer(row: Row, columns: Iterable[str]) -> bool:
    """Dashes or the like in every column are as good as an empty row."""
    return all(_FILLER.fullmatch(row.cells[column]) for column in columns)


def kind_of(source: str, target: str) -> Kind:
    """A row is judged by itself, so a list may mix terms with sentences and its order makes no difference."""
    short = source.count(" ") < TERM_WORDS and target.count(" ") < 2 * TERM_WORDS
    return "word" if short and not _SENTENCE_END.search(source) else "sentence"


def pairs_in(rows: Iterator[Row], source: str, target: str, author: str, tally: Tally) -> Iterator[Pair]:
    while block := list(islice(rows, BLOCK_ROWS)):
        good, pairs = [], []
        for row in (row for row in block if not is_spacer(row, (source, target))):
            with tally.trying(row):
                texts = words_in(row, source), words_in(row, target)
                pairs.append(
                    Pair(*texts, KINDS.get(row.cells.get(KIND, "")) or kind_of(*texts), author=author)
                )
                good.append(row)
        yield from _mended(good, pairs, tally)


def _mended(rows: list[Row], pairs: list[Pair], tally: Tally) -> Iterator[Pair]:
    """Kept as they stand, slipped rows would be taught, and later spoken, as translations of each other."""
    source, target, done = [pair.source for pair in pairs], [pair.target for pair in pairs], 0
    for slip in slips(source, target):
        yield from pairs[done : slip.rows.start]
        done = slip.rows.stop
        tally.unmatched += 2 * len(slip.rows)
        tally.notes.append(
            f"in lines {rows[slip.rows[0]].line} to {rows[slip.rows[-1]].line} of {rows[0].path.name} one column "
            "has slipped against the other, so each sentence was paired with its own translation"
        )
        for bead in slip.beads:
            if max(map(len, texts := bead.texts(source, target))) <= MAX_CHARACTERS:
                tally.unmatched -= len(bead.source) + len(bead.target)
                yield Pair(*texts, kind_of(*texts), author=pairs[0].author)
    yield from pairs[done:]


def add_pairs(lessons: Lessons, pairs: Iterable[Pair], tally: Tally) -> None:
    """One that stands already is passed over, even if it came as the answer to a prompt."""
    standing = {hash((pair.source, pair.target)) for pair in lessons.pairs()}

    def unknown(run: Iterable[Pair]) -> Iterator[Pair]:
        for pair in run:
            tally.known += 1
            if hash((pair.source, pair.target)) not in standing:
                yield pair

    for kind, run in groupby(pairs, lambda pair: "words" if pair.kind == "word" else "pairs"):
        tally.count(kind, lessons.add_pairs(unknown(run)), 0)  # the new ones come off `known` again


def add_texts(lessons: Lessons, rows: Iterable[Row], tally: Tally) -> None:
    for row in rows:
        with tally.trying(row):
            text = words_in(row, lessons.pack.tag)
            tally.count("texts", lessons.add_texts([text]), 1)


def add_pronunciations(lessons: Lessons, rows: Iterable[Row], tally: Tally) -> None:
    """A word that the pack has takes the table's sounds."""
    given: dict[str, tuple[int, tuple[str, ...]]] = {}
    for row in rows:
        with tally.trying(row):
            word, sounds = words_in(row, "word"), tuple(words_in(row, "pronunciation").strip("/[]").split())
            if len(sounds) == 1 and min(map(_letters, (word, *sounds))) > 3:
                raise InputError(f"put a space between each two sounds of {sounds[0]!r}")
            line, earlier = given.setdefault(word, (row.line, sounds))
            if earlier != sounds:
                raise InputError(f"line {line} gives {word!r} other sounds; keep one of the two")
    known = lessons.pronunciations()
    new = [(word, sounds) for word, (_, sounds) in given.items() if known.get(word) != sounds]
    lessons.add_pronunciations(new)
    tally.count("pronunciations", len(new), len(given))


def _letters(text: str) -> int:
    return len(regex.findall(r"[\p{L}--\p{Lm}]", text, regex.V1))
