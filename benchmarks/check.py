"""How many dangerous changes the check finds, how many faithful translations it flags, and how fast.

python -m benchmarks.check --errors benchmarks/data/critical-errors.dev.tsv --data DATA
"""

import argparse
import csv
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from dragoman.facts import Checker, FactsReader
from dragoman.models.encoder import SentenceEncoder
from dragoman.packs import Shelf

Checkers = Callable[[str, str], Checker]
HELD_OUT = (  # file, language, rows; the even rows of the last three are for development
    ("tatoeba/en-fr.test.tsv", "fr", slice(None)),
    ("tatoeba/en-es.tsv", "es", slice(1, None, 2)),
    ("tico19/en-fr.tsv", "fr", slice(1, None, 2)),
    ("tico19/en-es.tsv", "es", slice(1, None, 2)),
)
CANDIDATES = 5


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def share(flags: list[bool]) -> str:
    return f"{sum(flags)}/{len(flags)} ({100 * statistics.mean(flags):.1f}%)" if flags else "-"


def detection(path: Path, checkers: Checkers) -> Iterator[str]:
    """Totals only: the rows of a test file are never shown."""
    flags: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in read_rows(path):
        flagged = bool(checkers(row["from"], row["to"]).compare(row["source"], row["translation"]))
        for group in ("all", f"direction {row['from']}-{row['to']}", f"kind {row['kind']}"):
            flags[group][row["label"]].append(flagged)
    yield f"{path.name:28}{'dangerous found':20}faithful flagged"
    for group, by_label in sorted(flags.items()):
        yield f"{group:28}{share(by_label['critical']):20}{share(by_label['ok'])}"


def false_alarms(data: Path, checkers: Checkers) -> Iterator[str]:
    for name, language, held_out in HELD_OUT:
        rows = read_rows(data / name)[held_out]
        for source, target in (("en", language), (language, "en")):
            flags = [bool(checkers(source, target).compare(row[source], row[target])) for row in rows]
            yield f"{name:26}{source}-{target}  flagged {share(flags)}"


def speed(path: Path, checkers: Checkers) -> Iterator[str]:
    """A new source, then further candidates for it, as in a turn that needs repair."""
    firsts_ms, turns_ms = [], []
    for row in read_rows(path):
        checker, elapsed_ms = checkers(row["from"], row["to"]), []
        start = time.perf_counter()
        for _ in range(CANDIDATES):
            checker.compare(row["source"], row["translation"])
            elapsed_ms.append(1000 * (time.perf_counter() - start))
        firsts_ms.append(elapsed_ms[0])
        turns_ms.append(elapsed_ms[-1])
    for name, times_ms in (("1 candidate", firsts_ms), (f"{CANDIDATES} candidates", turns_ms)):
        p95_ms = statistics.quantiles(times_ms, n=20)[-1]
        yield f"{name}: median {statistics.median(times_ms):.1f} ms, 95th percentile {p95_ms:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--errors", type=Path, help="a table of labelled translations")
    parser.add_argument("--data", type=Path, help="the folder that holds tatoeba/ and tico19/")
    parser.add_argument(
        "--speed", action="store_true", help="time the rows of --errors instead of scoring them"
    )
    parser.add_argument("--spoken", action="store_true", help="flag converted units, as a turn does")
    args = parser.parse_args()
    encoder = SentenceEncoder.load()
    reader = cache(lambda tag: FactsReader(Shelf().find(tag)))

    @cache
    def checkers(source: str, target: str) -> Checker:
        return Checker(reader(source), reader(target), encoder, conversions=not args.spoken)

    if args.errors:
        print(*(speed if args.speed else detection)(args.errors, checkers), sep="\n")
    if args.data:
        print(*false_alarms(args.data, checkers), sep="\n")


if __name__ == "__main__":
    main()
