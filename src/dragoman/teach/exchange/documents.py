"""Two translations of one document, as plain text or Word files."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import regex

from dragoman.errors import InputError
from dragoman.packs import Pack, Shelf
from dragoman.sentences import split_sentences
from dragoman.storage import replacing
from dragoman.tables.table import KEPT
from dragoman.tables.text import decode
from dragoman.teach.exchange.alignment import align
from dragoman.teach.exchange.exporting import pairs_of
from dragoman.teach.exchange.tally import Imported, Tally
from dragoman.teach.exchange.words import add_pairs
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.records import Pair
from dragoman.teach.scores import normalised

MAX_CHARACTERS, MAX_SENTENCES = 10_000_000, 40_000
SAMPLE_CHARACTERS = 20_000
LIKE_LENGTHS = 0.25  # the median gap in log length between a sentence and its translation is less
WRAPPED_AT = range(55, 131)
_UNSEEN = regex.compile(r"[\p{Cc}\u00ad\ufeff]")
_ENDED = regex.compile(r"\p{Sentence_Terminal}\W{0,3}$")


def import_documents(
    lessons: Lessons, source_path: Path | str, target_path: Path | str, *, author: str = ""
) -> Imported:
    """Add the sentences that surely translate each other. The first file is in the language taught from."""
    paths, tally = (Path(source_path), Path(target_path)), Tally()
    source, target = map(read_paragraphs, paths)
    if source == target:
        raise InputError(f"{paths[0]} and {paths[1]} say the same; give a document and its translation")
    _check_order(lessons.pack, paths, source, target)
    tags = lessons.pack.source, lessons.pack.tag
    if all(map(_is_listed, (source, target), tags)) and _line_for_line(source, target):
        texts = list(zip(source, target, strict=True))
    else:
        source, target = map(_sentences, paths, (source, target), tags)
        beads = align(source, target)
        texts = [bead.texts(source, target) for bead in beads]
        tally.unmatched = (
            len(source) + len(target) - sum(len(bead.source) + len(bead.target) for bead in beads)
        )
    if not texts:
        raise InputError(
            f"no sentence of {paths[0]} surely matches one of {paths[1]}; if they do translate each other, "
            "put their sentences side by side in a table"
        )
    pairs = []
    for one, other in texts:
        try:
            pairs.append(Pair(tidy(one), tidy(other), author=author))
        except InputError as error:
            tally.refuse(f"{paths[0]}, at {one[:40]!r}: {error}")
    with lessons.together():
        add_pairs(lessons, pairs, tally)
    return tally.result()


def export_documents(lessons: Lessons, source_path: Path | str, target_path: Path | str) -> int:
    """Write the sentence pairs as two text files that match line for line, and return how many there were."""
    paths, pairs = (Path(source_path), Path(target_path)), list(pairs_of(lessons, "pairs"))
    if paths[0].resolve() == paths[1].resolve():
        raise InputError("give a different name for each of the two documents")
    for path in paths:
        if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".tmx", ".zip", ".docx"):
            raise InputError(f"{path}: a document is written as plain text; end its name in .txt")
    with replacing(paths[0]) as source, replacing(paths[1]) as target:
        source.write_text("".join(f"{pair.source}\n" for pair in pairs), "utf-8")
        target.write_text("".join(f"{pair.target}\n" for pair in pairs), "utf-8")
    return len(pairs)


def read_paragraphs(path: Path) -> list[str]:
    KEPT.check_size(path, path.stat().st_size)
    data = path.read_bytes()
    is_word = data.startswith(b"PK\x03\x04")
    text = _word_text(path, data) if is_word else decode(data) if data else ""
    if text is None or data.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"{path} is not a document that can be read; save it as .docx or as UTF-8 text")
    lines = [
        " ".join(_UNSEEN.sub(lambda c: " " * c[0].isspace(), line).split()) for line in text.splitlines()
    ]
    paragraphs = [line for line in (lines if is_word else _unwrapped(lines)) if line]
    if not paragraphs:
        raise InputError(f"{path} has no text")
    if len(text) > MAX_CHARACTERS or len(paragraphs) > MAX_SENTENCES:
        raise _too_long(path)
    return paragraphs


def _word_text(path: Path, data: bytes) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            KEPT.check_size(path, sum(member.file_size for member in archive.infolist()))
        return "\n".join(_word_paragraphs(docx.Document(io.BytesIO(data)).element.body))
    except InputError:
        raise
    except Exception as error:  # python-docx lets every kind of error out of a damaged file
        raise InputError(f"{path} is damaged or not a Word document; save it as .docx or as text") from error


def _word_paragraphs(body: Any) -> Iterator[str]:
    """In tables too, and with tracked changes accepted: `Paragraph.text` would lose an inserted "not"."""
    for paragraph in body.xpath(".//w:p[not(ancestor::w:txbxContent)]"):
        runs = paragraph.xpath(
            ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
        )
        yield "".join(run.text for run in runs).replace("\n", " ")


def _unwrapped(lines: list[str]) -> list[str]:
    """Text that was broken at a margin has mostly full lines, which mostly end in the middle of a sentence."""
    lengths = sorted(len(line) for line in lines if line) or [0]
    margin = lengths[-1 - len(lengths) // 50]
    full = [4 * len(line) >= 3 * margin for line in lines]
    broken = sum(is_full and not _ENDED.search(line) for line, is_full in zip(lines, full, strict=True))
    if margin not in WRAPPED_AT or 5 * broken < 2 * len(lengths):
        return lines
    ends = (" " if is_full else "\n" for is_full in full)
    return [line.strip() for line in "".join(map(str.__add__, lines, ends)).splitlines()]


def _check_order(pack: Pack, paths: tuple[Path, Path], *documents: list[str]) -> None:
    """Documents given the wrong way round align just as well. The source language's own phrases tell which is which."""
    bridge = Shelf().get(pack.source)
    if bridge and (phrases := bridge.folder / "phrases.tsv").is_file():
        known = set(normalised(phrases.read_text("utf-8", "replace")).split())
        samples = (normalised(" ".join(lines)[:SAMPLE_CHARACTERS]).split() for lines in documents)
        first, second = (sum(word in known for word in words) / (len(words) + 5) for words in samples)
        if second > max(0.35, 1.7 * first):
            raise InputError(
                f"{paths[1]} is the one in {bridge.name}; give it first, and {paths[0].name} second"
            )


def _is_listed(lines: list[str], tag: str) -> bool:
    """Its lines are mostly single sentences, not paragraphs."""
    sample = lines[:: 1 + len(lines) // 200]
    return 4 * sum(len(split_sentences(line, tag)) > 1 for line in sample) <= len(sample)


def _line_for_line(source: list[str], target: list[str]) -> bool:
    """Two lists of one length are taken as they are, unless their lines are seen to slip."""
    if len(source) != len(target):
        return False
    beads = align(source, target)
    # Among lines that are all alike no bead is sure, but their lengths still agree line by line.
    ratios = np.log([len(other) / len(one) for one, other in zip(source, target, strict=True)])
    agree = 2 * len(beads) >= len(source) or bool(np.median(abs(ratios - np.median(ratios))) < LIKE_LENGTHS)
    return agree and all(bead.source == bead.target for bead in beads)


def _sentences(path: Path, paragraphs: list[str], tag: str) -> list[str]:
    sentences = [sentence for paragraph in paragraphs for sentence in split_sentences(paragraph, tag)]
    if len(sentences) > MAX_SENTENCES:
        raise _too_long(path)
    return sentences


def _too_long(path: Path) -> InputError:
    return InputError(
        f"{path} has over {MAX_SENTENCES:,} sentences or {MAX_CHARACTERS:,} characters; split both documents"
    )
