"""Medication instructions, typed, through the real translators: what the check repairs, holds and lets through.

"Failed at first" is the check's own verdict on the translator's first choice. It cannot count what it misses, so
`--spoken FILE` writes every translation that was let through, for someone else to read.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np

from dragoman import Engines
from dragoman.sentences import split_sentences
from dragoman.tables import write_table

INSTRUCTIONS = Path(__file__).parent / "data" / "medication-instructions.txt"
COLUMNS = ("to", "outcome", "source", "translation", "failed_first_choice")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spoken", type=Path, metavar="FILE")
    parser.add_argument("--instructions", type=Path, default=INSTRUCTIONS, metavar="FILE")
    args = parser.parse_args()
    engines, lines, spoken = Engines(), args.instructions.read_text(encoding="utf-8").splitlines(), []
    english = engines.shelf.find("en")
    for target in map(engines.shelf.find, ("fr", "es")):
        routes, repairer = engines.routes(english, target).text, engines.repairer(english, target)
        counts: Counter[str] = Counter()
        check_ms = []
        for line in lines:
            sentences = split_sentences(line, "en")
            firsts = [next(iter(routes[0].translate(sentence)), "") for sentence in sentences]
            started = time.perf_counter()
            failed = any([repairer.checker.compare(*pair) for pair in zip(sentences, firsts, strict=True)])  # noqa: C419
            check_ms.append(1000 * (time.perf_counter() - started))
            runs_on = any(len(engines.reader(english).instructions(each)) > 1 for each in sentences)
            best = [repairer.best(sentence, routes) for sentence in sentences] if failed or runs_on else []
            first, translation = " ".join(firsts), " ".join([each.text for each in best] or firsts)
            held = any(each.findings for each in best)
            outcome = "held" if held else "passed" if translation == first else "repaired"
            counts.update([outcome, *["failed"] * failed])
            if not held:
                cells = target.tag, outcome, line, translation, first if failed else ""
                spoken.append(dict(zip(COLUMNS, cells, strict=True)))
        print(
            f"{routes[0].name}: {len(lines)} instructions, {counts['failed']} failed at first, "
            f"{counts['repaired']} repaired, {counts['held']} held; the check took {np.median(check_ms):.0f} ms "
            f"(95th percentile {np.percentile(check_ms, 95):.0f})",
            flush=True,
        )
    if args.spoken:
        write_table(args.spoken, COLUMNS, spoken)


if __name__ == "__main__":
    main()
