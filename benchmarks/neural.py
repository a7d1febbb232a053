"""The taught neural translator: its score in a given time, a plain loop's, adapting, extra data, and memory."""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from dragoman.packs import Pack
from dragoman.teach import building
from dragoman.teach.exchange import import_file
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.scores import bleu, chrf
from dragoman.teach.workshop import new_pack
from dragoman.translate.neural import open_taught

TRAIN, TEST, HEALTH = "tatoeba/en-fr.train.tsv", "tatoeba/en-fr.test.tsv", "tico19/en-fr.tsv"


def read_pairs(path: Path) -> list[tuple[str, str]]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()[1:])
    return [(row[0], row[1]) for row in rows]


def pack_of(folder: Path, table: Path) -> Pack:
    if not folder.exists():
        import_file(Lessons(new_pack(folder, "fr", "en")), table)
    return Pack.open(folder)


def build(pack: Pack, minutes: float, start_from: str = "scratch") -> None:
    (outcome,) = building.build(pack, "neural", minutes=minutes, start_from=start_from, force=True)
    print(json.dumps({key: value for key, value in outcome.scores.items() if key != "loss_curve"}))


def show(name: str, found: list[str], pairs: list[tuple[str, str]]) -> None:
    references = [reference for _, reference in pairs]
    print(f"{name}: chrF {chrf(found, references)}, BLEU {bleu(found, references)}")


def test(pack: Pack, pairs: list[tuple[str, str]]) -> None:
    model = open_taught(pack.learned("neural"))
    for way, some in ((("en", "fr"), pairs), (("fr", "en"), [pair[::-1] for pair in pairs])):
        if translator := model.direction(*way):
            started = time.process_time()
            found = [next(iter(translator.translate(source)), "") for source, _ in some]
            each_ms = 1000 * (time.process_time() - started) / len(some)
            show(f"{pack.folder.name}, {'→'.join(way)}, {each_ms:.0f} ms of CPU a sentence", found, some)


def extra_data(folder: Path, pairs: list[tuple[str, str]], minutes: float) -> None:
    """2,000 pairs: alone, and with the rules' lexicon. Scored on 1,000 other pairs."""
    from dragoman.teach.rules import lexicon

    for name in ("alone", "lexicon"):
        lessons = Lessons(pack := new_pack(folder / name, "fr", "en"))
        lessons.add_pairs(Pair(*pair) for pair in pairs[:2000])
        if name == "lexicon":
            list(building.build(pack, "rules", minutes=minutes / 4))
            lessons.add_pairs(
                Pair(word, other, "word") for word, other, trust in lexicon(pack) if trust >= 0.5
            )
        build(pack, minutes)
        test(pack, pairs[2000:3000])


def synthetic(count: int) -> Iterator[Pair]:
    """Of 5 to 25 words, from 100,000 with Zipf's frequencies."""
    import numpy as np

    chance, draws = random.Random(0), np.random.default_rng(0)
    words = [
        "".join(chance.choices("aaeeiioubcdfgklmnprstvé", k=chance.randint(2, 8))) for _ in range(100_000)
    ]
    translations = [word[::-1] + "a" for word in words]
    for _ in range(count):
        ids = (len(words) ** draws.random(chance.randint(5, 25)) - 1).astype(int).tolist()
        yield Pair(" ".join([words[n] for n in ids]), " ".join([translations[n] for n in ids]))


def memory(folder: Path, count: int, minutes: float) -> None:
    """Stops after three steps of a build of so many minutes, whose network and batches it therefore has."""
    Lessons(pack := new_pack(folder, "qaa", "en")).add_pairs(synthetic(count))
    steps = []

    def report(progress: building.Progress) -> None:
        steps.extend(progress.figures)
        if len(steps) == 3:
            raise KeyboardInterrupt

    started = time.process_time()
    try:
        list(building.build(pack, "neural", minutes=minutes, report=report))
    except KeyboardInterrupt:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(
            f"{count:,} pairs: {peak / 1e9:.2f} GB at the peak, {time.process_time() - started:.0f} s of CPU"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tatoeba/ and tico19/")
    parser.add_argument("task", choices=["train", "test", "plain", "adapt", "extra", "memory"])
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument(
        "--pack", type=Path, help="the Tatoeba pack: `train` makes it, `test` and `adapt` use it"
    )
    parser.add_argument("--cpu-time", action="store_true", help="count minutes of CPU, on a busy machine")
    parser.add_argument("--pairs", type=int, default=1_000_000, help="for `memory`")
    args = parser.parse_args()
    if args.cpu_time:
        time.monotonic = time.perf_counter = time.process_time
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.pack or Path(scratch) / "tatoeba"
        if args.task == "train":
            build(pack_of(folder, args.data / TRAIN), args.minutes)
        elif args.task == "test":
            test(Pack.open(folder), read_pairs(args.data / TEST))
        elif args.task == "plain":
            from benchmarks.plain_loop import train_and_translate

            pairs = read_pairs(args.data / TEST)
            sources = [source for source, _ in pairs]
            show(
                "plain", train_and_translate(read_pairs(args.data / TRAIN), 60 * args.minutes, sources), pairs
            )
        elif args.task == "adapt":
            build(site := pack_of(Path(scratch) / "health", args.data / HEALTH), args.minutes, str(folder))
            test(site, read_pairs(args.data / TEST))
        elif args.task == "extra":
            extra_data(folder, read_pairs(args.data / TRAIN), args.minutes)
        else:
            memory(folder, args.pairs, args.minutes)


if __name__ == "__main__":
    main()
