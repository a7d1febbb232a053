"""Which sentences are kept back for scoring. The choice follows the words, so every part and build agree on it."""

import hashlib
import heapq
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from dragoman.teach.records import Pair
from dragoman.translate.taught import direction as direction

SHARE, MOST = 0.1, 200
FILE = "held-out.json"


@dataclass(frozen=True)
class Trial:
    """A held-out sentence, and what a model that had never seen it made of it, best first."""

    source: str
    reference: str
    translations: Sequence[str]


def draw(text: str) -> float:
    """A number from 0 to 1, the same for texts that differ only in case, spacing or punctuation."""
    letters = "".join(filter(str.isalnum, text.casefold()))
    return int.from_bytes(hashlib.sha256(letters.encode()).digest()[:6]) / 2**48


def split(pairs: Iterable[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and those to score on. Words and corrections are always learned from."""
    drawn = [(draw(pair.source), pair) for pair in pairs if pair.kind != "template"]
    few = {number for number, pair in drawn if number < SHARE and pair.kind == "sentence"}
    kept = set(heapq.nsmallest(MOST, few - {number for number, pair in drawn if pair.kind != "sentence"}))
    held = {number: pair for number, pair in drawn if number in kept}
    return [pair for number, pair in drawn if number not in kept], [held[number] for number in sorted(held)]


def write_trials(folder: Path, trials: Mapping[str, Sequence[Trial]]) -> None:
    """`trials` are by `direction`."""
    records = {way: [asdict(trial) for trial in each] for way, each in trials.items()}
    (folder / FILE).write_text(json.dumps(records, ensure_ascii=False), "utf-8")


def read_trials(folder: Path) -> dict[str, list[Trial]]:
    records = json.loads((folder / FILE).read_bytes())
    return {way: [Trial(**trial) for trial in each] for way, each in records.items()}
