"""What a pack's sentence pairs show of its words: which sentences have a word, and whose source has a fact."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from zlib import crc32

from dragoman.facts import FactsReader
from dragoman.facts.fact import overlap
from dragoman.facts.words import split_words
from dragoman.packs import Pack
from dragoman.teach.records import Pair

MAX_CHARACTERS = 100_000
"""Of all the sources that are read: about two seconds' work."""
_USUAL_CHARACTERS = 60
Sentences = int
"""A set of them, one bit each."""
DENIED, HEDGED = "denied", "hedged"
"""Stand among the values for a "not" that is certain, and for whatever else may be put as one: "lack", "stop"."""


@dataclass(frozen=True)
class _Source:
    values: frozenset[str]
    """Such as "side.left", from any reading however doubtful."""
    content: frozenset[str]


class Evidence:
    def __init__(self, pairs: Sequence[Pair], source: Pack, distinct: Container[str]) -> None:
        texts = _quick_to_read(pairs)
        self.all: Sentences = (1 << len(texts)) - 1
        self.targets = [[word.key for word in split_words(target, distinct)] for _, target in texts]
        self.words = _index(self.targets)
        sources = [_read(source, text) for text, _ in texts]
        self.values = _index(each.values for each in sources)
        self.content = _index(each.content for each in sources)

    def having(self, keys: Sequence[str]) -> Sentences:
        """Those with these words in a row."""
        found = self.all
        for key in keys:
            found &= self.words.get(key, 0)
        if len(keys) == 1:
            return found
        run = f" {' '.join(keys)} "
        return sum(1 << n for n in members(found) if run in f" {' '.join(self.targets[n])} ")


def _quick_to_read(pairs: Iterable[Pair]) -> list[tuple[str, str]]:
    """Answers first, then a fixed sample of the shorter sentences. A word alone shows nothing of its use."""
    used = (pair for pair in pairs if pair.kind != "word" or (pair.prompt and " " in pair.source))
    ranked = sorted(
        used, key=lambda p: (not p.prompt, len(p.source) // _USUAL_CHARACTERS, crc32(p.source.encode()))
    )
    totals = accumulate(len(pair.source) for pair in ranked)
    kept = (pair for pair, total in zip(ranked, totals, strict=True) if total <= MAX_CHARACTERS)
    return list(dict.fromkeys((pair.source, pair.target) for pair in kept))


def members(sentences: Sentences) -> list[int]:
    return [number for number, bit in enumerate(reversed(f"{sentences:b}")) if bit == "1"]


def _index(sentences: Iterable[Iterable[str]]) -> dict[str, Sentences]:
    index: dict[str, Sentences] = {}
    for number, items in enumerate(sentences):
        for item in items:
            index[item] = index.get(item, 0) | 1 << number
    return index


@lru_cache(maxsize=8192)
def _read(pack: Pack, text: str) -> _Source:
    reading, values = _reader(pack).parse(text), set[str]()
    for fact in (each for found in reading.facts for each in found.readings):
        values |= {HEDGED} if fact.kind == "negation" and fact.value != "no" else set()
        values |= {fact.kind, f"{fact.kind}.{fact.value}", f"{fact.kind}.{fact.value.partition('/')[0]}"}
        values |= {f"unit.{fact.unit}", *(["unit.time"] if fact.times else ())}
        values |= {
            f"number.{n}" for n in (fact.amount, fact.upper, fact.times, (fact.amount or 1) % 1 or None)
        }
        values |= {DENIED} if (fact.kind, fact.value, fact.certain) == ("negation", "not", True) else set()
    values |= {f"number.{numeral.amount}" for numeral in reading.numerals}
    denials = [fact.span for fact in reading.of("negation")]
    words = (word for clause in reading.content for word in clause)
    content = (word.key for word in words if not any(overlap(word.span, span) for span in denials))
    return _Source(frozenset(values), frozenset(content))


@lru_cache(maxsize=2)
def _reader(pack: Pack) -> FactsReader:
    return FactsReader(pack)
