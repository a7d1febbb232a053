"""Precision and recall of sentence alignment, on parallel text with sentences dropped and merged."""

import argparse
import random
from pathlib import Path

from dragoman.tables import read_table
from dragoman.teach.exchange.alignment import align

CORPORA = {
    "dev": ["tico19/en-es.tsv", "haitian/train.tsv", "aymara/train.tsv"],
    "test": ["tico19/en-so.test.tsv", "haitian/test.tsv", "aymara/test.tsv", "tatoeba/en-fr.test.tsv"],
}
DROPPED = MERGED = 0.05
"""Of the sentences on each side."""


def roughen(pairs, chance):
    """Two documents, each sentence with the rows that it came from."""
    sides = [], []
    for number, pair in enumerate(pairs):
        for side, text in zip(sides, pair, strict=True):
            luck = chance.random()
            if luck < MERGED and side:
                side[-1] = f"{side[-1][0]} {text}", side[-1][1] | {number}
            elif luck > MERGED + DROPPED or not side:
                side.append((text, {number}))
    return sides


def measure(pairs, size, chance):
    """Precision (and that of beads whose sides share any row) / recall of the rows left on both sides.

    A bead is right only if its two sides come from exactly the same rows.
    """
    right = touching = found = recalled = there = 0
    for start in range(0, len(pairs), size):
        source, target = roughen(pairs[start : start + size], chance)
        there += len(rows_of(source, range(len(source))) & rows_of(target, range(len(target))))
        for bead in align([text for text, _ in source], [text for text, _ in target]):
            rows = rows_of(source, bead.source)
            found, touching = found + 1, touching + bool(rows & rows_of(target, bead.target))
            if rows == rows_of(target, bead.target):
                right, recalled = right + 1, recalled + len(rows)
    return f"{100 * right / max(found, 1):.1f} ({100 * touching / max(found, 1):.1f}) / {100 * recalled / there:.1f}"


def rows_of(side, span):
    return set().union(*(side[at][1] for at in span))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", default="test", choices=list(CORPORA))
    args = parser.parse_args()
    print("| Text | Rows | One document | Documents of 40 sentences | Unrelated halves: false pairs |")
    for name in CORPORA[args.half]:
        pairs = [tuple(row.values())[:2] for row in read_table(args.data / name)][:1000]
        cells = [measure(pairs, size, random.Random(0)) for size in (len(pairs), 40)]
        half = min(len(pairs) // 2, 200)
        false = align([pair[0] for pair in pairs[:half]], [pair[1] for pair in pairs[-half:]])
        print(f"| {name} | {len(pairs)} | {' | '.join(cells)} | {len(false)} of {half} |", flush=True)


if __name__ == "__main__":
    main()
