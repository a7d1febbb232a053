"""The taught rule-and-phrase translator beside Thot: lower-cased chrF, and the time to build and to answer."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from dragoman.teach import rules
from dragoman.teach.exchange import import_file
from dragoman.teach.job import Job
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.scores import chrf
from dragoman.teach.workshop import new_pack
from dragoman.translate.rules import RuleModel

TASKS = {
    "haitian": ("haitian/train.tsv", "haitian/test.tsv"),
    "somali": ("tico19/en-so.tsv", "tico19/en-so.test.tsv"),
    "aymara": ("aymara/train.tsv", "aymara/test.tsv"),
    "french": ("tatoeba/en-fr.train.tsv", "tatoeba/en-fr.test.tsv"),
}
Rows = Sequence[Sequence[str]]


def table(path: Path) -> tuple[list[str], Rows]:
    header, *rows = (line.split("\t")[:2] for line in path.read_text("utf-8").rstrip("\n").split("\n"))
    return header, [row for row in rows if all(map(str.strip, row))]


def imported(path: Path, tags: list[str]) -> Rows:
    """As `teach add` reads it, which pairs a slipped column again. Both systems learn from these."""
    with tempfile.TemporaryDirectory() as folder:
        lessons = Lessons(new_pack(Path(folder) / "pack", tags[1], tags[0]))
        import_file(lessons, path)
        return [(pair.source, pair.target) for pair in lessons.pairs()]


def thot(train: Rows, folder: Path) -> Callable[[str], str]:
    """With HMM alignment, lower-cased, and its other settings at their defaults. One direction."""
    from machine.corpora import DictionaryTextCorpus, MemoryText, TextRow
    from machine.tokenization import LatinWordDetokenizer, LatinWordTokenizer
    from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

    source, target = (
        DictionaryTextCorpus(MemoryText("t", [TextRow("t", n, [row[side]]) for n, row in enumerate(train)]))
        for side in (0, 1)
    )
    parameters = ThotSmtParameters(str(folder / "tm/src_trg"), str(folder / "lm/trg.lm"))
    settings = {
        "source_tokenizer": LatinWordTokenizer(),
        "target_tokenizer": LatinWordTokenizer(),
        "lowercase_source": True,
        "lowercase_target": True,
    }
    with ThotSmtModelTrainer("hmm", source.align_rows(target), parameters, **settings) as trainer:
        trainer.train()
        trainer.save()
        parameters = trainer.parameters
    model = ThotSmtModel("hmm", parameters, target_detokenizer=LatinWordDetokenizer(), **settings)
    return lambda sentence: model.translate(sentence).translation


def measured(name: str, translate: Callable[[str], str], test: Rows):
    said, times_ms = [], []
    for sentence, _ in test:
        started = time.perf_counter()
        said.append(translate(sentence))
        times_ms.append(1000 * (time.perf_counter() - started))
    wanted = [reference for _, reference in test]
    score = chrf(said, wanted, lowercase=True)
    length = len("".join("".join(said).split())) / len("".join("".join(wanted).split()))
    print(
        f"  {name}: chrF {score.value:.1f} ({score.low:.1f} to {score.high:.1f}), length {length:.2f} of the "
        f"references', median {statistics.median(times_ms):.0f} ms, "
        f"95% within {statistics.quantiles(times_ms, n=20)[-1]:.0f} ms",
    )
    return score


def run(tags: list[str], train: Rows, test: Rows, folder: Path, args: argparse.Namespace) -> None:
    lessons = Lessons(new_pack(folder / "pack", tags[1], tags[0]))
    lessons.add_pairs(Pair(*row) for row in train)
    out = lessons.pack.folder / "learned/rules"
    (folder / "out").mkdir()
    started = time.perf_counter()
    rules.build(lessons, folder / "out", Job(folder))
    print(f"  built both directions in {time.perf_counter() - started:.1f} s")
    out.parent.mkdir()
    (folder / "out").rename(out)
    started = time.perf_counter()
    model = RuleModel(out)
    forward, backward = model.direction(*tags), model.direction(*tags[::-1])
    forward.translate(test[0][0])
    print(f"  loaded and first answer in {time.perf_counter() - started:.2f} s")
    ours = measured(">".join(tags), lambda text: "".join(forward.translate(text, 1)), test)
    measured(">".join(tags[::-1]), lambda text: "".join(backward.translate(text, 1)), [r[::-1] for r in test])

    sentence, right = test[0]
    lessons.consent("benchmark", words="given")
    wrong, started = forward.translate(sentence)[0], time.perf_counter()
    rules.correct(
        lessons,
        source_tag=tags[0],
        sentence=sentence,
        wrong=wrong,
        right=right,
        fault="word",
        author="benchmark",
    )
    assert forward.is_corrected(sentence)
    print(f"  a correction in effect in {time.perf_counter() - started:.2f} s")

    if args.thot:
        started = time.perf_counter()
        translate = thot(train, folder)
        print(f"  Thot built one direction in {time.perf_counter() - started:.1f} s")
        gap, low, high = ours.gap(measured(f"Thot {'>'.join(tags)}", translate, test))
        print(f"  ahead of Thot by {gap:.1f} ({low:.1f} to {high:.1f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds haitian/, tico19/, aymara/, tatoeba/")
    parser.add_argument("tasks", nargs="+", choices=TASKS)
    parser.add_argument("--pairs", type=int, nargs="+", default=[0], help="learn from even samples; 0 is all")
    parser.add_argument("--thot", action="store_true", help="also build and score Thot")
    parser.add_argument("--as-written", action="store_true", help="take the training rows without importing")
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for task in args.tasks:
        (tags, train), (_, test) = (table(args.data / name) for name in TASKS[task])
        if not args.as_written:
            train = imported(args.data / TASKS[task][0], tags)
        for size in args.pairs:
            size = min(size or len(train), len(train))
            print(f"{task}, {size} pairs, {len(test)} test sentences")
            with tempfile.TemporaryDirectory() as folder:
                run(tags, [train[n * len(train) // size] for n in range(size)], test, Path(folder), args)


if __name__ == "__main__":
    main()
