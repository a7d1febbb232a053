"""The phrase matcher: its accuracy, its coverage of consultations, its speed, and the weights of its offers."""

import argparse
import time
from collections import Counter
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np

from dragoman.models.encoder import SentenceEncoder
from dragoman.packs import Shelf
from dragoman.tables import read_table
from dragoman.translate.phrasebook import Entry, Matcher, Phrasebook, Wording

DATA = Path(__file__).parent / "data"
STEMS = {"en": "paraphrases", "es": "paraphrases-es", "fr": "paraphrases-fr"}
LARGE_BOOK = 10_000
OCCASIONS = [
    f"{when} {where}".strip()
    for when in ("", "today", "at night", "this week", "after meals")
    for where in ("", "at home", "at work", "at school", "in the camp")
]
encoder = cache(SentenceEncoder.load)


def paraphrases(split, more=()):
    """Each table's name and language, its rows, and a matcher that knows only the canonical sentences."""
    tables = [(DATA / f"{stem}.{split}.tsv", tag) for tag, stem in STEMS.items()] + [(p, "en") for p in more]
    for path, tag in tables:
        rows = read_table(path, ["canonical", "utterance", "label"]).rows
        entries = [Entry(row["canonical"], wordings={tag: Wording(row["canonical"])}) for row in rows]
        yield path.name, tag, rows, Matcher(Phrasebook(entries, Shelf()), encoder)


def accuracy(args):
    for name, tag, rows, matcher in paraphrases(args.split, args.tables):
        count = Counter()
        for row in rows:
            match = matcher.match(row["utterance"], tag)
            first = bool(match.candidates) and match.candidates[0].id == row["canonical"]
            if row["label"] == "same":
                count.update(paraphrases=1, first=first, no_tap=first and match.outcome == "same")
                count.update(wrong_phrase_same=not first and match.outcome == "same")
            else:
                count.update(near_misses=1, same=match.outcome == "same", offered=match.outcome == "offer")
        print(name, {key: int(value) for key, value in count.items()})


def fit(args):
    """Ridge logistic regression by Newton's method. A row's own phrase counts more than the others."""
    examples = [
        (signs, id == row["canonical"] and row["label"] == "same", 1 if id == row["canonical"] else 0.3)
        for _, tag, rows, matcher in paraphrases("dev", args.tables)
        for row in rows
        if matcher.match(row["utterance"], tag).outcome != "same"
        for id, signs in matcher.evidence(row["utterance"], tag)
    ]
    names = sorted({name for signs, *_ in examples for name in signs})
    x = np.array([[signs.get(name, 0) for name in names] for signs, *_ in examples])
    y, care = np.array([example[1:] for example in examples], float).T
    weights = np.zeros(len(names))
    for _ in range(20):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (care * p * (1 - p))) @ x + np.eye(len(names))
        weights -= np.linalg.solve(curvature, x.T @ (care * (p - y)) + weights)
    print({name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)})


def coverage(args):
    """Day 1 was read while the book was written, so it is left out."""
    matcher, counts = Matcher(Phrasebook.load(site=False), encoder), {}
    for row in read_table(args.consultations, ["consultation", "role", "text"]):
        for match in matcher.match_sentences(row["text"], "en") if "day1" not in row["consultation"] else ():
            kind = "up to 2 words" if len(match.heard.split()) < 3 else "longer"
            kind = "question" if kind == "longer" and match.heard.endswith("?") else kind
            counts.setdefault((row["role"], kind), Counter())[match.outcome] += 1
    for group, count in sorted(counts.items()):
        print(*group, count.total(), {outcome: f"{count[outcome] / count.total():.0%}" for outcome in count})


def speed(_):
    """The starter book, grown with variants of its own sentences, so that each has many close rivals."""
    start = time.perf_counter()
    book = Phrasebook.load(site=False)
    print(f"starter book of {len(book)} loaded in {time.perf_counter() - start:.2f} s")
    plain = [text for entry in book if "{" not in (text := entry.wordings["en"].text)]
    grown = (f"{text[:-1]} {occasion}{text[-1]}" for occasion, text in product(OCCASIONS[1:], plain))
    extra = [
        Entry(f"x{n}", wordings={"en": Wording(t)})
        for n, t in enumerate(islice(grown, LARGE_BOOK - len(book)))
    ]
    texts = [row["utterance"] for row in read_table(DATA / "paraphrases.dev.tsv", ["utterance"])]
    encoder()
    for each in (book, Phrasebook([*book.rows.values(), *extra], book.shelf)):
        matcher, start = Matcher(each, encoder), time.perf_counter()
        matcher.prepare("en")
        print(f"{len(each)} entries: ready in {time.perf_counter() - start:.2f} s")
        for name, call in (("match", matcher.match), ("lookup", matcher.lookup)):
            times_ms = []
            for text in texts:
                start = time.perf_counter()
                call(text, "en")
                times_ms.append(1000 * (time.perf_counter() - start))
            print(
                f"  {name} ms, median, 95th percentile, most:",
                np.percentile(times_ms, [50, 95, 100]).round(1),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    made = {run: parts.add_parser(run.__name__) for run in (accuracy, fit, coverage, speed)}
    for run, part in made.items():
        part.set_defaults(run=run)
    made[accuracy].add_argument("--split", choices=("dev", "test"), default="dev")
    for run in (accuracy, fit):
        made[run].add_argument("tables", nargs="*", type=Path, help="further English tables")
    made[coverage].add_argument("consultations", type=Path)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
