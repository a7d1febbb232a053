"""Processor time and memory to import sentence pairs, as their number grows tenfold."""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from dragoman.teach.exchange import import_file
from dragoman.teach.lessons import Lessons
from dragoman.teach.workshop import new_pack


def measure(data: Path, count: int) -> str:
    """Tatoeba's pairs, over and over, each with a number that makes it new."""
    with tempfile.TemporaryDirectory() as scratch:
        header, *lines = (data / "tatoeba/en-fr.train.tsv").read_text("utf-8").splitlines()
        with (table := Path(scratch) / "pairs.tsv").open("w", encoding="utf-8") as file:
            file.write(f"{header}\n")
            file.writelines(f"{n} {line}\n" for n, line in enumerate(islice(cycle(lines), count)))
        lessons, started = Lessons(new_pack(Path(scratch) / "pack", "fr", "en")), time.process_time()
        added = sum(import_file(lessons, table).added.values())
        seconds, peak_mb = (
            time.process_time() - started,
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000,
        )
        return f"| {added:,} | {table.stat().st_size / 1e6:.0f} | {seconds:.1f} | {peak_mb:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    print("| Pairs | File, MB | Processor, s | Peak memory, MB |")
    for count in args.pairs:
        with ProcessPoolExecutor(1) as fresh:
            print(fresh.submit(measure, args.data, count).result(), flush=True)


if __name__ == "__main__":
    main()
