"""`dragoman languages`: list, add, remove, export, restore."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli import options
from dragoman.cli.output import BAD_INPUT, DONE, show, tell
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.languages import Survey
    from dragoman.models.choice import Standing


def add_commands(commands: options.Commands) -> None:
    family = commands.add_parser("languages", help="list, add, remove and export languages")
    verbs = family.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parser = options.add_command(verbs, "list", list_languages, "what each language can do here")
    parser.add_argument("languages", nargs="*", metavar="L")
    options.add_models(parser)
    parser = options.add_command(verbs, "add", add, "fetch what languages need, or install packs")
    parser.add_argument("languages", nargs="+", metavar="L-or-PACK")
    parser.add_argument(
        "--models", type=Path, metavar="FOLDER", help="take models from here, not the internet"
    )
    options.add_models(parser)
    parser = options.add_command(verbs, "remove", remove, "delete what only these languages use")
    parser.add_argument("languages", nargs="+", metavar="L")
    options.add_models(parser)
    parser = options.add_command(verbs, "export", export, "write a language's pack as one file")
    parser.add_argument("language", metavar="L-or-DIR")
    parser.add_argument(
        "path",
        type=Path,
        metavar="FILE.dragoman",
        help="for a pack that is not taught, any other name gives a folder",
    )
    parser = options.add_command(verbs, "restore", restore, "go back to a pack's previous version")
    parser.add_argument("language", metavar="L")


def list_languages(args: argparse.Namespace) -> int:
    from dragoman.languages import survey

    engines = options.engines(args)
    for pack in [engines.shelf.find(language) for language in args.languages] or engines.shelf:
        _show(args, survey(engines, pack))
    return DONE


def add(args: argparse.Namespace) -> int:
    from dragoman.languages import install, install_pack, survey
    from dragoman.models.store import Store
    from dragoman.packs import Shelf
    from dragoman.packs.pack import MANIFEST

    if args.models and not args.models.is_dir():
        raise InputError(f"{args.models} is not a folder")
    shelf = Shelf(args.pack)
    # A file's name such as so-2027.dragoman would pass for a tag of Somali.
    folders = [
        path
        for path in map(Path, args.languages)
        if path.is_file() or path.suffix or (path / MANIFEST).is_file()
    ]
    tags = [shelf.find(name).tag for name in args.languages if Path(name) not in folders]
    tags += [install_pack(folder).tag for folder in folders]
    engines = options.engines(args, Store(args.models, retry=True))
    packs = [engines.shelf.find(tag) for tag in tags]
    lacking = install(engines, packs)
    for pack in packs:
        _show(args, survey(engines, pack))
    for problem in lacking:
        tell(problem)
    return BAD_INPUT if lacking else DONE


def remove(args: argparse.Namespace) -> int:
    from dragoman import languages

    engines = options.engines(args)
    for pack in [engines.shelf.find(language) for language in args.languages]:
        gone = languages.remove(engines, pack)
        show(args, {"tag": pack.tag, "removed": gone}, f"{pack.name}: removed {', '.join(gone) or 'nothing'}")
    return DONE


def export(args: argparse.Namespace) -> int:
    from dragoman.packs import Pack, Shelf
    from dragoman.packs.installing import export as export_pack

    shelf, folder = Shelf(args.pack), Path(args.language)
    pack = (
        Pack.open(folder) if folder.is_dir() and not shelf.get(args.language) else shelf.find(args.language)
    )
    export_pack(pack, args.path)
    kind = "folder" if args.path.is_dir() else "file"
    show(args, {"tag": pack.tag, kind: str(args.path)}, f"{pack.name} is in {args.path}")
    return DONE


def restore(args: argparse.Namespace) -> int:
    from dragoman.languages import restore_pack
    from dragoman.packs import Shelf

    pack = restore_pack(Shelf().find(args.language).tag)
    show(args, {"tag": pack.tag}, f"{pack.name} is as it was before; run this again to undo that")
    return DONE


def _show(args: argparse.Namespace, found: "Survey") -> None:
    errors = f", {found.word_error_percent:g}% word errors" if found.word_error_percent else ""
    hearing = f"{found.hearing_quality}{errors}"
    other = found.source if found.taught and found.source != "en" else "English"
    rows = {
        "hears": f"{hearing}: {_standing(found.hearing, '')}" if found.hearing.state != "none" else hearing,
        f"to {other}": _standing(found.to_english, ""),
        f"from {other}": _standing(found.from_english, ""),
        "speaks": _standing(found.voice, "no voice"),
        "checks": "facts" if found.checked == "facts" else "digits only",
        "phrases only": ", ".join(found.phrasebook_only),
        "note": found.note,
    }
    state = f"{found.download_mb} MB to fetch" if found.download_mb else "nothing to fetch"
    lines = [f"{found.tag}  {found.name} ({found.own_name}), {state}"]
    show(
        args,
        asdict(found),
        "\n".join(lines + [f"    {name:13}{text}" for name, text in rows.items() if text]),
    )


def _standing(standing: "Standing", nothing: str) -> str:
    if standing.state == "none":
        return nothing
    model = {"whisper": "the recogniser's own translation, for speech only", None: "nothing"}.get(
        standing.model, standing.model
    )
    missed = f"; could not get {', '.join(standing.unavailable)}" * bool(standing.unavailable)
    missed += f"; `dragoman languages add` may now get {', '.join(standing.retry)}" * bool(standing.retry)
    return f"{model}{' (not installed)' * (standing.state == 'not installed')}{missed}"
