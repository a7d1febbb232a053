"""`dragoman glossary` and `dragoman pronunciations`: the site's own tables."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from dragoman.cli.options import Commands, add_command
from dragoman.cli.output import DONE, show, tell

Run = Callable[[argparse.Namespace], int]


def add_commands(commands: Commands) -> None:
    glossary = import_glossary, export_glossary, list_glossary
    _add_table(commands, "glossary", "terms and names that must be translated as given", *glossary)
    pronunciations = import_pronunciations, export_pronunciations, list_pronunciations
    _add_table(commands, "pronunciations", "words that must be pronounced as given", *pronunciations)


def _add_table(commands: Commands, name: str, summary: str, import_: Run, export: Run, list_: Run) -> None:
    parser = commands.add_parser(name, help=summary, description=summary)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    importer = add_command(actions, "import", import_, "add a table's rows to the site's")
    importer.add_argument("table", type=Path, metavar="TABLE", help="a CSV, tab-separated or Excel file")
    importer.add_argument("--replace", action="store_true", help="drop the rows that the site has now")
    exporter = add_command(actions, "export", export, "write the site's rows to a table")
    exporter.add_argument("table", type=Path, metavar="TABLE", help="a name that ends in .csv, .tsv or .xlsx")
    add_command(actions, "list", list_, "print the site's rows")


def import_glossary(args: argparse.Namespace) -> int:
    from dragoman.packs import Shelf
    from dragoman.storage import lock
    from dragoman.translate.glossary import Glossary

    new = Glossary.read(args.table, Shelf(args.pack))
    with lock(Glossary.site_path()):
        stored = new if args.replace else Glossary.load().updated(new)
        stored.save()
    if new.unread_columns:
        tell(f"left out, as no installed language has that name: {', '.join(map(repr, new.unread_columns))}")
    if lone := [term for entry in stored.entries if len(entry) == 1 for term in entry.values()]:
        tell(
            f"{len(lone)} of the rows, such as {lone[0]!r}, have one language only, so change no translation"
        )
    return _imported(args, len(new.entries), len(stored.entries))


def export_glossary(args: argparse.Namespace) -> int:
    from dragoman.translate.glossary import Glossary

    glossary = Glossary.load()
    glossary.save(args.table)
    return _exported(args, len(glossary.entries))


def list_glossary(args: argparse.Namespace) -> int:
    from dragoman.translate.glossary import Glossary

    for entry in Glossary.load().entries:
        show(args, entry, "\t".join(f"{tag}: {term}" for tag, term in entry.items()))
    return DONE


def import_pronunciations(args: argparse.Namespace) -> int:
    from dragoman.packs import Shelf
    from dragoman.speak.pronunciations import Pronunciations
    from dragoman.storage import lock

    new = Pronunciations.read(args.table, Shelf(args.pack))
    with lock(Pronunciations.site_path()):
        stored = new if args.replace else Pronunciations.load().updated(new)
        stored.save()
    return _imported(args, len(new), len(stored))


def export_pronunciations(args: argparse.Namespace) -> int:
    from dragoman.speak.pronunciations import Pronunciations

    pronunciations = Pronunciations.load()
    pronunciations.save(args.table)
    return _exported(args, len(pronunciations))


def list_pronunciations(args: argparse.Namespace) -> int:
    from dragoman.speak.pronunciations import Pronunciations

    for entry in Pronunciations.load():
        show(args, asdict(entry), f"{entry.word}\t{entry.pronunciation}\t{entry.language}".rstrip())
    return DONE


def _imported(args: argparse.Namespace, read: int, stored: int) -> int:
    show(args, {"read": read, "stored": stored}, f"Rows read: {read}. The site now has {stored}.")
    return DONE


def _exported(args: argparse.Namespace, rows: int) -> int:
    show(args, {"file": str(args.table), "rows": rows}, f"Rows written to {args.table}: {rows}.")
    return DONE
