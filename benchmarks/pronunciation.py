"""Letter-to-sound rules: word errors from 800 words, and choosing words against taking them at random.

FOLDER holds LANGUAGE.train.tsv and LANGUAGE.test.tsv, with the columns `word` and `pronunciation`.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from dragoman.packs import Pack
from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.spelling import fold
from dragoman.tables import read_table
from dragoman.teach.building import build
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.pronunciation import teach_word
from dragoman.teach.pronunciation.building import errors
from dragoman.teach.pronunciation.choice import most_useful
from dragoman.teach.pronunciation.learning import learn
from dragoman.teach.workshop import new_pack

Words = dict[str, tuple[str, ...]]
SIZES = (25, 50, 100, 200)


def read(path: Path) -> Words:
    rows = read_table(path, ["word", "pronunciation"])
    return {tidy(row["word"]): tuple(tidy(row["pronunciation"]).split()) for row in rows}


def accuracy(languages: dict[str, tuple[Words, Words]], timing: bool) -> None:
    found = []
    for name, (train, test) in languages.items():
        with tempfile.TemporaryDirectory() as scratch:
            lessons = Lessons(new_pack(Path(scratch, "pack"), "qaa", "en"))
            lessons.add_pronunciations(train.items())
            started = time.perf_counter()
            list(build(lessons.pack, "pronunciation"))
            built = time.perf_counter()
            if timing:
                teach_word(lessons, *next(iter(train.items())))
                print(f"{name}: built and scored in {built - started:.1f} s, ", end="")
                print(f"learned again after a word in {time.perf_counter() - built:.1f} s")
                continue
            scores = errors(Pronouncer.of(Pack.open(lessons.pack.folder)), test)
        found.append(
            (scores["word_errors"], scores["sound_errors"], errors(Pronouncer(), test)["word_errors"])
        )
        print(
            "{}: {:.0f}% word errors, {:.1f}% sound errors; {:.0f}% by spelling alone".format(
                name, *found[-1]
            )
        )
    if found:
        print(
            "Mean: {:.1f}% word errors, {:.1f}% sound errors; {:.1f}% by spelling".format(*np.mean(found, 0))
        )


def choice(languages: dict[str, tuple[Words, Words]]) -> None:
    """Words are asked for from three quarters of the training file, and the other quarter is scored, by quick rules."""
    found: dict[tuple[int, str], list[tuple[float, int]]] = {}
    for seed, (train, _) in enumerate(languages.values()):
        shuffled = random.Random(seed).sample(
            [(fold(word), said) for word, said in train.items()], len(train)
        )
        held, pool = dict(shuffled[: len(train) // 4]), dict(shuffled[len(train) // 4 :])
        chosen: list[str] = []
        while len(chosen) < max(SIZES) and (word := most_useful(dict.fromkeys(pool, 1), chosen)):
            chosen.append(word)
        for size in SIZES:
            letters = sum(map(len, chosen[:size]))
            as_long = int(np.searchsorted(np.cumsum(list(map(len, pool))), letters)) + 1
            ways = {
                "chosen": chosen[:size],
                "random": list(pool)[:size],
                "as many letters": list(pool)[:as_long],
            }
            for way, words in ways.items():
                wrong = errors(learn({word: pool[word] for word in words}, quick=True), held)["word_errors"]
                found.setdefault((size, way), []).append((wrong, len(words)))
    for (size, way), each in found.items():
        behind = sum(own[0] > best[0] for own, best in zip(each, found[size, "chosen"], strict=True))
        wrong, words = np.mean(each, 0)
        print(f"{words:.0f} words, {way}: {wrong:.1f}% word errors; worse than chosen in {behind} languages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("what", choices=["accuracy", "time", "choice"])
    parser.add_argument("--languages", nargs="*")
    args = parser.parse_args()
    names = args.languages or sorted(path.name.partition(".")[0] for path in args.folder.glob("*.train.tsv"))
    languages = {
        n: (read(args.folder / f"{n}.train.tsv"), read(args.folder / f"{n}.test.tsv")) for n in names
    }
    if args.what == "choice":
        choice(languages)
    else:
        accuracy(languages, args.what == "time")


if __name__ == "__main__":
    main()
