"""Keeping every pair as a stored example, which takes no learning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.packs import Pack
from dragoman.storage import lock, replacing
from dragoman.teach.held_out import direction
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.translate.rules.examples import Examples, example_key
from dragoman.translate.rules.model import EXAMPLES, write_examples
from dragoman.translate.rules.rule_file import CORRECTIONS, lines
from dragoman.translate.rules.words import folded

PART = "rules"
MAX_EXAMPLES = 150_000
MARK = "correction"
"""In the file of corrections, a comment of this word and a pair's id starts the repairs made for that pair."""


def remember(lessons: Lessons) -> None:
    """Make the built model's examples the pairs that stand now, and undo the repairs of retired corrections."""
    if folder := lessons.pack.learned(PART):
        with lock(folder):
            pairs = [pair for pair in lessons.pairs() if pair.kind != "template"]
            with replacing(folder / EXAMPLES) as draft:
                write_examples(draft, examples(most_valued(pairs, MAX_EXAMPLES), tags(lessons.pack)))
            repairs = standing_repairs(folder, lessons.pack, pairs)
            with replacing(folder / CORRECTIONS) as draft:
                draft.write_text(repairs, "utf-8")


def tags(pack: Pack) -> tuple[str, str]:
    return pack.source, pack.tag


def directions(pack: Pack) -> list[str]:
    return [direction(*tags(pack)), direction(*tags(pack)[::-1])]


def most_valued(pairs: Sequence[Pair], count: int) -> list[Pair]:
    """In their order: what volunteers gave themselves, and an even sample of the rest."""
    if len(pairs) <= count:
        return list(pairs)
    own = [bool(pair.author or pair.links or pair.kind != "sentence") for pair in pairs]
    scattered = sorted(range(len(pairs)), key=lambda n: (not own[n], n * 0.618033988749895 % 1))
    return [pairs[n] for n in sorted(scattered[:count])]


def examples(pairs: Sequence[Pair], tags: tuple[str, str]) -> dict[str, Examples]:
    """Of several translations: the latest correction, else a reviewed one, else the commonest, else the latest."""
    times = Counter((pair.source, pair.target) for pair in pairs)
    forward, backward = Examples(), Examples()
    for pair in sorted(pairs, key=lambda pair: (bool(pair.reviewer), times[pair.source, pair.target])):
        for stored, text, translation in (
            (forward, pair.source, pair.target),
            (backward, pair.target, pair.source),
        ):
            stored.sentences[example_key(text)] = translation
            if pair.kind == "word":
                stored.words[" ".join(folded(text))] = translation
    for pair in pairs:
        if pair.kind == "correction":
            add_correction(pair, forward, backward)
    return {direction(*tags): forward, direction(*tags[::-1]): backward}


def add_correction(pair: Pair, forward: Examples, backward: Examples) -> None:
    forward.corrections[example_key(pair.source)] = pair.target
    backward.corrections[example_key(pair.target)] = pair.source


def standing_repairs(folder: Path | None, pack: Pack, pairs: Iterable[Pair]) -> str:
    """The text of a model's file of corrections, without the repairs of those that no longer stand."""
    standing = {f"{MARK} {pair.id}" for pair in pairs if pair.kind == "correction"}
    kept, way, stands = (
        ["# Repairs made by speakers' corrections. A later line overrides an earlier one."],
        "",
        True,
    )
    for line in (
        lines(folder / CORRECTIONS, directions(pack)) if folder and (folder / CORRECTIONS).is_file() else ()
    ):
        mark = line.comment.partition(":")[0]
        if not line.text and mark.removeprefix(f"{MARK} ").isdigit():
            stands, way = mark in standing, ""
        if stands:
            kept += ["", f"[{line.direction}]"] * (line.direction != way) + [str(line)]
            way = line.direction
    return "\n".join([*kept, ""])
