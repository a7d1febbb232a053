"""Each feature through the library, the command line and the page's server, on an input and on ten times as much.

The library and the server have their models loaded; the command starts afresh. Speech is in `benchmarks.page`.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import clients
from benchmarks.resources import COMMAND
from dragoman import Engines, Interpreter
from dragoman.languages import export_pack, install_pack
from dragoman.speak.taught import Pronouncer
from dragoman.storage import home
from dragoman.tables import read_table, write_table
from dragoman.teach.exchange import import_file
from dragoman.teach.lessons import Lessons
from dragoman.teach.workshop import new_pack
from dragoman.translate.glossary import Glossary
from dragoman.translate.phrasebook import import_phrases
from dragoman.web.addresses import Addresses
from dragoman.web.guard import WORKBENCH

Way = Callable[[], object] | None
Feature = tuple[str, int, Way, Way, Way]
"""Its name, the size of its input, and how the library, the command and the server do it."""


def command(*arguments: object, lines: list[str] | None = None) -> Way:
    def run() -> None:
        done = subprocess.run(
            [COMMAND, *map(str, arguments)], input="\n".join(lines or ()).encode(), capture_output=True
        )
        assert done.returncode in (0, 3), done.stderr

    return run


def features(
    pairs: list[dict], scale: int, folder: Path, interpreter: Interpreter, host: clients.Device
) -> Iterator[Feature]:
    engines, (english, french) = interpreter.engines, interpreter.languages
    direction = "--from", "en", "--to", "fr"

    def table(name: str, rows: list[dict]) -> Path:
        write_table(path := folder / f"{name}.csv", list(rows[0]), rows)
        return path

    def served(method: str, path: str, body: object = None) -> None:
        kind = {"Content-Type": "application/octet-stream"} if isinstance(body, bytes) else {}
        reply = host.request(method, WORKBENCH + path, body, **kind)
        assert reply.status < 300, reply.body

    lines = [pair["en"] for pair in pairs[: 4 * scale]]

    def typed() -> None:
        with host.join(host.open_room()) as room:
            room.send("settings", settings={"silent": True})
            for line in lines:
                room.send("say", role="clinician", text=line)
                room.until("done")

    def translate() -> None:
        for line in lines:
            interpreter.translate(line, "en")

    yield "Translate lines", len(lines), translate, command("translate", *direction, lines=lines), typed
    text = " ".join(lines[: 2 * scale])
    speak = command("speak", text, "--lang", "en", "--out", folder / "said.wav")
    yield "Speak sentences", 2 * scale, lambda: list(engines.speaker(english).speak(text)), speak, None

    few, checker = pairs[: 20 * scale], engines.repairer(english, french).checker
    path = table("check", [{"source": pair["en"], "translation": pair["fr"]} for pair in few])
    check = command("check", path, *direction)
    yield (
        "Check rows",
        len(few),
        lambda: [checker.compare(pair["en"], pair["fr"]) for pair in few],
        check,
        None,
    )
    match = command("phrases", "match", "--lang", "en", lines=[pair["en"] for pair in few])
    yield (
        "Match phrases",
        len(few),
        lambda: [engines.matcher().match(pair["en"], "en") for pair in few],
        match,
        None,
    )

    book = table("book", [{"id": f"row{n}", **pair} for n, pair in enumerate(pairs[: 200 * scale])])
    yield (
        "Import phrases",
        200 * scale,
        lambda: import_phrases(book, engines.shelf),
        command("phrases", "import", book),
        None,
    )
    terms = table("terms", [{"en": f"term {n}", "fr": f"terme {n}"} for n in range(1000 * scale)])
    keep = command("glossary", "import", terms)
    yield "Import a glossary", 1000 * scale, lambda: Glossary.read(terms, engines.shelf).save(), keep, None
    for stored in (home() / "site").glob("*.tsv"):
        stored.unlink()

    tags = [f"q{'ab'[scale > 1]}{letter}" for letter in "abc"]
    pack, other = (new_pack(folder / tag, tag, "en") for tag in tags[:2])
    many = [
        table(tag, [{"en": pair["en"], tag: pair["fr"]} for pair in pairs[: 8000 * scale]]) for tag in tags
    ]
    served("POST", "packs", {"tag": tags[2], "source": "en", "name": "Example"})
    yield (
        "Import sentence pairs",
        8000 * scale,
        lambda: import_file(Lessons(pack), many[0]),
        command("teach", "add", other.folder, many[1]),
        lambda: served("PUT", f"packs/{tags[2]}/import?name=pairs.csv", many[2].read_bytes()),
    )
    yield (
        "Export that pack",
        8000 * scale,
        lambda: export_pack(pack, folder / "one.dragoman"),
        command("languages", "export", other.folder, folder / "other.dragoman"),
        lambda: served("GET", f"packs/{tags[2]}/pack"),
    )
    yield (
        "Install it",
        8000 * scale,
        lambda: install_pack(folder / "one.dragoman"),
        command("languages", "add", folder / "other.dragoman"),
        lambda: served("POST", f"packs/{tags[2]}/install"),
    )
    words = list(dict.fromkeys(word for pair in pairs for word in pair["fr"].split() if word.isalpha()))[
        : 500 * scale
    ]
    pronounce = command("teach", "pronounce", pack.folder, lines=words)
    yield "Pronounce words", len(words), lambda: Pronouncer.of(pack).pronounce_all(words), pronounce, None


def seconds(way: Way) -> float | None:
    started = time.perf_counter()
    return (way(), time.perf_counter() - started)[1] if way else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with tatoeba/")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    args = parser.parse_args()
    pairs = list(map(dict, read_table(args.data / "tatoeba/en-fr.train.tsv", ["en", "fr"])))
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "models").symlink_to(home() / "models")
        os.environ["DRAGOMAN_HOME"] = scratch
        interpreter, rows = Interpreter("en", "fr", Engines()), {}
        interpreter.prepare()
        with clients.serving(stderr=subprocess.DEVNULL) as server:
            host = clients.Device(Addresses(server.port))
            with host.join(host.open_room()):
                pass
            for scale in args.scales:
                (folder := Path(scratch, f"times-{scale}")).mkdir()
                for name, size, *ways in features(pairs, scale, folder, interpreter, host):
                    rows.setdefault(name, []).append((size, *map(seconds, ways)))
    print("| Feature | Sizes | Library, s | Command, s | Server, s |")
    for name, runs in rows.items():
        sizes, *times = zip(*runs, strict=True)
        cells = [" / ".join(f"{each:.2f}" for each in column if each is not None) for column in times]
        print(f"| {name} | {' / '.join(f'{size:,}' for size in sizes)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
