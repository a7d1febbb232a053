"""`dragoman check`: screen a table of anyone's translations."""

import argparse
from dataclasses import asdict
from pathlib import Path

from dragoman.cli.options import Commands, add_command, add_direction
from dragoman.cli.output import BAD_INPUT, DONE, HELD, show, tell
from dragoman.errors import InputError


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "check", run, "find dangerous differences in a table of translations")
    parser.add_argument("table", type=Path, metavar="TABLE", help="with the columns source and translation")
    add_direction(parser)


def run(args: argparse.Namespace) -> int:
    from dragoman.facts import Checker, FactsReader
    from dragoman.models.encoder import SentenceEncoder
    from dragoman.packs import Shelf
    from dragoman.tables import read_table

    shelf = Shelf(args.pack)
    readers = [FactsReader(shelf.find(language)) for language in (args.source, args.target)]
    table = read_table(args.table, ["source", "translation"])
    unread = [reader.pack.name for reader in readers if not reader.has_vocabulary]
    checker = Checker(readers[0], readers[1], None if unread else SentenceEncoder.load(), conversions=True)
    if unread:
        tell(f"{unread[0]} has no full vocabulary, so only digits and any words that it lists are compared")

    flagged = refused = 0
    for row in table:
        source, translation = row["source"], row["translation"]
        try:
            findings = checker.compare(source, translation)
        except InputError as error:
            tell(f"{args.table}, line {row.line}: {error}")
            refused += 1
            continue
        flagged += bool(findings)
        if args.json or findings:
            record = {
                "line": row.line,
                "source": source,
                "translation": translation,
                "checked": checker.scope,
            }
            lines = [f"line {row.line}: {source}", translation, *(f"{f.kind}: {f.message}" for f in findings)]
            text = "\n  ".join(" ".join(line.split()) for line in lines)
            show(args, record | {"findings": [asdict(found) for found in findings]}, text)
    if not args.json:
        print(
            f"{flagged} of {len(table) - refused} rows have findings. A row without any may still be wrong."
        )
    return BAD_INPUT if refused else HELD if flagged else DONE
