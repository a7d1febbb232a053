"""`dragoman phrases`: the phrasebook."""

import argparse
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli.options import Commands, add_command, add_language, add_text, texts
from dragoman.cli.output import DONE, show, tell
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.translate.phrasebook import Entry, Phrasebook


def add_commands(commands: Commands) -> None:
    summary = "prepared translations: list, search, match, import, export and review"
    parser = commands.add_parser("phrases", help=summary, description=summary)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    lister = add_command(actions, "list", list_phrases, "print the phrases and their review state")
    lister.add_argument("--lang", default="en", metavar="L", help="the language (default: en)")
    searcher = add_command(actions, "search", search, "find phrases by their words")
    searcher.add_argument("words", nargs="+", metavar="WORD")
    searcher.add_argument("--lang", default="en", metavar="L", help="the language (default: en)")
    matcher = add_command(actions, "match", match, "find the phrase that a sentence stands for")
    add_text(matcher)
    add_language(matcher)
    importer = add_command(actions, "import", import_, "add a table's rows to the site's book")
    importer.add_argument("table", type=Path, metavar="TABLE", help="a CSV, tab-separated or Excel file")
    exporter = add_command(actions, "export", export, "write the book to a table")
    exporter.add_argument("table", type=Path, metavar="TABLE", help="a name that ends in .csv, .tsv or .xlsx")
    exporter.add_argument(
        "--lang", action="append", default=[], metavar="L", help="only this language; repeat it"
    )
    reviewer = add_command(actions, "review", review, "record who has checked phrases in a language")
    reviewer.add_argument("ids", nargs="*", metavar="ID")
    add_language(reviewer)
    who = reviewer.add_mutually_exclusive_group(required=True)
    who.add_argument("--by", metavar="NAME", help="the person who checked them")
    who.add_argument("--clear", action="store_true", help="take the review back")

    for action in (lister, searcher, matcher, exporter):
        action.add_argument("--book", type=Path, metavar="TABLE", help="use this table alone")
    for action in (lister, exporter, reviewer):
        action.add_argument("--topic", help="the phrases of this topic")


def list_phrases(args: argparse.Namespace) -> int:
    book = _book(args)
    language = _language(book, args.lang)
    return _print(args, book, book.entries(language, topic=_topic(book, args.topic)), language)


def search(args: argparse.Namespace) -> int:
    book = _book(args)
    language = _language(book, args.lang)
    return _print(args, book, book.search(" ".join(args.words), language), language)


def match(args: argparse.Namespace) -> int:
    from dragoman.translate.phrasebook import Match, Matcher

    def record(found: Match) -> dict[str, object]:
        return {
            "heard": found.heard,
            "match": found.outcome,
            "candidates": list(map(asdict, found.candidates)),
        }

    def line(found: Match) -> str:
        return "\t".join((found.outcome, *(f"{c.id}: {c.text}" for c in found.candidates)))

    book = _book(args)
    language, matcher = _language(book, args.lang), Matcher(book)
    for text in texts(args):
        parts = matcher.match_sentences(text, language)
        whole = parts[0] if len(parts) == 1 else matcher.match(text, language)
        parts = parts if len(parts) > 1 else []
        lines = (line(whole), *(f"  {part.heard}\t{line(part)}" for part in parts))
        show(args, record(whole) | {"sentences": list(map(record, parts or [whole]))}, "\n".join(lines))
    return DONE


def import_(args: argparse.Namespace) -> int:
    from dragoman.packs import Shelf
    from dragoman.translate.phrasebook import import_phrases

    done = import_phrases(args.table, Shelf(args.pack))
    show(args, asdict(done), f"Phrases added: {len(done.added)}. Changed: {len(done.changed)}.")
    for note, names in (
        ("no longer reviewed", done.unreviewed),
        ("recording no longer used", done.unrecorded),
        ("columns not imported, as they name no installed language", done.ignored_columns),
    ):
        if names:
            tell(f"{note}: {', '.join(names)}")
    return DONE


def export(args: argparse.Namespace) -> int:
    from dragoman.translate.phrasebook import export_phrases

    book = _book(args)
    languages = dict.fromkeys(book.shelf.find(language).tag for language in args.lang)
    rows = export_phrases(book, args.table, languages, _topic(book, args.topic))
    show(args, {"rows": rows, "file": str(args.table)}, f"Wrote {rows} rows to {args.table}.")
    return DONE


def review(args: argparse.Namespace) -> int:
    from dragoman.translate.phrasebook import review_phrases

    if not args.clear and not args.by.strip():
        raise InputError("--by needs the reviewer's name")
    if not args.ids and not args.topic:
        raise InputError("name the phrases by their ids, or by --topic")
    book = _book(args)
    language = _language(book, args.lang)
    ids = args.ids + [e.id for e in book.entries(language, topic=_topic(book, args.topic)) if args.topic]
    review_phrases(ids, language, args.by or "", book.shelf)
    show(args, {"ids": ids, "reviewer": args.by}, f"Phrases marked: {len(ids)}.")
    if args.by and (
        slots := {s for id in ids if id in book for s in book.slot_names(id) if s in book.choices}
    ):
        example = f"{{{min(slots)}}}={next(iter(book.choices[min(slots)]))}"
        tell(f"a phrase shows as reviewed once the words for its values are too: rows such as {example}")
    return DONE


def _book(args: argparse.Namespace) -> "Phrasebook":
    from dragoman.packs import Shelf
    from dragoman.translate.phrasebook import Phrasebook

    table, shelf = getattr(args, "book", None), Shelf(args.pack)
    return Phrasebook.from_table(table, shelf) if table else Phrasebook.load(shelf)


def _language(book: "Phrasebook", language: str) -> str:
    pack = book.shelf.find(language)
    if pack.tag not in book.languages:
        raise InputError(
            f"the book has no phrases in {pack.name}; it has {', '.join(book.languages) or 'none'}"
        )
    return pack.tag


def _topic(book: "Phrasebook", wanted: str | None) -> str | None:
    topics = {entry.topic.casefold(): entry.topic for entry in book}
    if wanted is not None and wanted.casefold() not in topics:
        raise InputError(f"no topic is called {wanted!r}; choose from {', '.join(filter(None, topics))}")
    return None if wanted is None else topics[wanted.casefold()]


def _print(args: argparse.Namespace, book: "Phrasebook", entries: Iterable["Entry"], language: str) -> int:
    for entry in entries:
        said, text = entry.wordings[language], book.outline(entry.id, language)
        record = {"id": entry.id, "topic": entry.topic, "text": text, "review": said.review}
        show(
            args,
            record | {"recorded": bool(said.recording)},
            f"{entry.id}\t{text or '(recorded)'}\t{said.review}",
        )
    return DONE
