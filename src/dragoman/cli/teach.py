"""`dragoman teach`: a pack's material in, and its models out. What a volunteer does is in `cli.volunteer`."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dragoman.cli import options, volunteer
from dragoman.cli.output import BAD_INPUT, DONE, complain, show, tell
from dragoman.cli.volunteer import add_verb, open_lessons
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.teach.exchange import Imported

PARTS = ("rules", "neural", "pronunciation", "recogniser", "voice")
EXPORTS = ("pairs", "words", "texts", "pronunciations", "recordings", "piper")


def add_commands(commands: options.Commands) -> None:
    family = commands.add_parser("teach", help="teach a language from sentences and recordings")
    verbs = family.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parser = add_verb(verbs, "new", new, "start a language in a new folder")
    parser.add_argument("--lang", required=True, metavar="L", help="its tag, such as ay or mdw")
    parser.add_argument(
        "--from", dest="source", required=True, metavar="L", help="the volunteers' other language"
    )
    for detail in ("name", "own-name", "dialect", "licence"):
        parser.add_argument(f"--{detail}", default="")
    parser = add_verb(verbs, "add", add, "import sentences, words, pronunciations, recordings or saved turns")
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="TABLE", help="also TMX, or a Piper voice's .onnx"
    )
    parser.add_argument(
        "--documents", action="store_true", help="align two documents: the source, then its translation"
    )
    parser = add_verb(verbs, "build", build, "learn what the material supports, and score it")
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--minutes", type=options.positive, metavar="N", help="the time to take")
    parser.add_argument(
        "--start-from",
        metavar="NAME",
        help="a translator to adapt; with --only, also a related language or a speaker",
    )
    parser.add_argument("--force", action="store_true", help="use the result even if it scores worse")
    add_verb(verbs, "status", status, "what has been taught, by whom, and how well")
    add_verb(verbs, "pronounce", pronounce, "the sounds of each word on standard input").set_defaults(
        text=None
    )
    parser = add_verb(
        verbs, "export", export, "write the material to a table, TMX, or Piper's training layout"
    )
    parser.add_argument("path", type=Path, metavar="FILE")
    parser.add_argument("--what", choices=EXPORTS, default="pairs")
    parser.add_argument("--speaker", help="whose recordings, for Piper")
    volunteer.add_verbs(verbs)


def new(args: argparse.Namespace) -> int:
    from dragoman.packs import Shelf
    from dragoman.teach.workshop import new_pack

    details = {key: getattr(args, key) for key in ("name", "own_name", "dialect", "licence")}
    pack = new_pack(args.folder, args.lang, args.source, Shelf(args.pack), **details)
    record = {"tag": pack.tag, "name": pack.name, "source": pack.source, "folder": str(pack.folder)}
    show(args, record, f"{pack.name} is begun in {pack.folder}; go on with `teach ask` or `teach add`")
    return DONE


def add(args: argparse.Namespace) -> int:
    from dragoman.teach.exchange import import_documents, import_file

    lessons = open_lessons(args)
    if args.documents:
        if len(args.files) != 2:
            raise InputError("--documents takes two files: the source, then its translation")
        return _imported(args, args.files[1], import_documents(lessons, *args.files))
    status = DONE
    for path in args.files:
        try:
            if path.suffix.lower() == ".onnx":
                from dragoman.teach.voice import import_piper

                import_piper(lessons.pack, path)
                show(args, {"file": str(path), "added": {"voice": 1}}, f"{path}: a voice")
            else:
                status = max(status, _imported(args, path, import_file(lessons, path)))
        except (InputError, OSError) as error:
            complain(error)
            status = BAD_INPUT
    return status


def build(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from dragoman.teach import building
    from dragoman.teach.job import Progress

    pack, states = open_lessons(args).pack, {}
    # In a log, a line every half minute.
    with tqdm(
        total=100,
        bar_format="{percentage:3.0f}% {desc}",
        leave=False,
        delay=2,
        miniters=0,
        mininterval=0.5 if sys.stderr.isatty() else 30,
    ) as bar:

        def report(now: Progress) -> None:
            left = [f"{tqdm.format_interval(now.left_s)} left"] if now.left_s else []
            figures = [f"{name} {value:.2f}" for name, value in now.figures.items()]
            bar.set_description_str(", ".join([f"{now.part}: {now.stage}", *figures, *left]), refresh=False)
            bar.update(100 * now.fraction - bar.n)

        for done in building.build(
            pack, args.only, minutes=args.minutes, start_from=args.start_from, force=args.force, report=report
        ):
            bar.clear()
            states[done.part] = done.state
            text = (
                f"{done.part}: {done.state}{f' ({done.reason})' * bool(done.reason)}{_figures(done.scores)}"
            )
            show(args, {"part": done.part, "state": done.state, "reason": done.reason, **done.scores}, text)
    if states.keys() & {"rules", "neural"} and not args.json:
        print(*_in_use(building.scores(pack)), sep="\n")
    return BAD_INPUT if set(states.values()) == {"skipped"} else DONE


def status(args: argparse.Namespace) -> int:
    from collections import Counter

    from dragoman.teach.building import scores

    lessons = open_lessons(args)
    pack, recordings, people = lessons.pack, lessons.recordings(), lessons.people()
    counts = {
        **{f"{kind}s": count for kind, count in Counter(pair.kind for pair in lessons.pairs()).items()},
        "pronunciations": len(lessons.pronunciations()),
        "recordings": len(recordings),
        "minutes": round(sum(each.duration_s for each in recordings) / 60),
    }
    built = scores(pack)
    lines = [
        f"{pack.name}, from {pack.source}: {', '.join(f'{count:,} {what}' for what, count in counts.items())}",
        *(f"{one.name}: consent to words {one.words}, to voice {one.voice}" for one in people),
        *(f"{part}{_figures(found)}" for part, found in built.items() if part != "translation"),
        *_in_use(built),
    ]
    record = {**pack.data("pack"), **counts, "people": list(map(asdict, people)), "scores": built}
    show(args, record, "\n".join(lines))
    return DONE


def pronounce(args: argparse.Namespace) -> int:
    from dragoman.packs import Pack
    from dragoman.speak.taught import Pronouncer

    pronouncer = Pronouncer.of(Pack.open(args.folder))
    for word in filter(None, map(str.strip, options.texts(args))):
        sounds = " ".join(pronouncer.pronounce(word))
        show(args, {"word": word, "pronunciation": sounds}, f"{word}\t{sounds}")
    return DONE


def export(args: argparse.Namespace) -> int:
    from dragoman.teach.exchange import export_file
    from dragoman.teach.voice import export_for_piper

    lessons = open_lessons(args)
    if args.what == "piper":
        count = export_for_piper(lessons, args.speaker, args.path)
    else:
        count = export_file(lessons, args.path, args.what)
    show(args, {"file": str(args.path), "rows": count}, f"{args.path}: {count:,} rows")
    return DONE


def _imported(args: argparse.Namespace, path: Path, imported: "Imported") -> int:
    record = {"file": str(path), **asdict(imported)}
    show(args, record, f"{path}: {imported.summary()}")
    for problem in imported.problems:
        tell(problem)
    return BAD_INPUT if imported.problems else DONE


def _figures(scores: dict[str, Any]) -> str:
    lines = [
        f"{way} chrF {found['chrf']:.1f} on {found['sentences']} held-out sentences"
        for way, found in scores.get("directions", {}).items()
        if found.get("chrf") is not None
    ]
    plain = [
        f"{key.replace('_', ' ')} {value:g}" for key, value in scores.items() if type(value) in (int, float)
    ]
    return "".join(f"\n    {line}" for line in (*lines, ", ".join(plain)) if line)


def _in_use(built: dict[str, Any]) -> list[str]:
    return [
        f"{way} uses {chosen['use']}"
        + ", for phrasebook use only: free translations are held" * chosen["weak"]
        for way, chosen in built.get("translation", {}).items()
    ]
