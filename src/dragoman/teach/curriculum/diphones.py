"""Choosing sentences that cover the pairs of neighbouring sounds: a greedy set cover."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from dragoman.facts.words import is_unspaced
from dragoman.sentences import halve
from dragoman.speak.taught import Pronouncer, words

Diphone = tuple[str, str]
PAUSE = "_"
MIN_WORDS, MAX_WORDS, MAX_LETTERS = 2, 12, 100
_COMMON = 3
"""A word that the pack's text has this often is one that any reader knows."""
_EFFORT = 8
"""The work of one take, whatever its length, in common words. A rare word counts twice."""
_FRAGMENT = 1.5
"""How much harder it is to read half a clause naturally."""
_SENTENCE_END = re.compile(r"(?<=[.!?؟।]\s)|(?<=[。！？])")
_CLAUSE_END = re.compile(r"(?<=[,;:،؛]\s)|(?<=[，；：])")
_UNREADABLE = re.compile(r"[\d{}\[\]()<>@#/\\_=%&*]|\w\.\w")


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    words: tuple[str, ...]
    diphones: frozenset[Diphone]
    """Those across words count, and those at either end."""


class Phonetiser:
    """Remembers what it has cut and pronounced."""

    def __init__(self, pronouncer: Pronouncer) -> None:
        self._pronouncer = pronouncer
        self._sounds: dict[str, tuple[str, ...]] = {}
        self._pairs: dict[Diphone, Diphone] = {}
        self._said: dict[str, Said] = {}
        self._parts: dict[str, list[tuple[str, bool]]] = {}

    def say(self, texts: Collection[str]) -> list[Said]:
        cut = {text: tuple(words(text)) for text in texts if text not in self._said}
        new = list({word[:MAX_LETTERS] for said in cut.values() for word in said} - self._sounds.keys())
        self._sounds |= zip(new, self._pronouncer.pronounce_all(new), strict=True)
        for text, said in cut.items():
            sounds = (PAUSE, *(sound for word in said for sound in self._sounds[word[:MAX_LETTERS]]), PAUSE)
            pairs = frozenset(self._pairs.setdefault(pair, pair) for pair in pairwise(sounds))
            self._said[text] = Said(text, said, pairs)
        return [self._said[text] for text in texts]

    def short_parts(self, texts: Collection[str]) -> dict[str, bool]:
        """The short sentences and the parts of long ones, each with whether it makes sense alone."""
        self._parts |= {text: list(_short_parts(text)) for text in texts if text not in self._parts}
        return dict(part for text in texts for part in self._parts[text])


class Pool:
    """What a speaker could be asked to read from some texts."""

    def __init__(self, texts: Collection[str], phonetiser: Phonetiser) -> None:
        self._phonetiser = phonetiser
        self._whole = phonetiser.short_parts(texts)
        self.sentences = list({said.words: said for said in phonetiser.say(self._whole)}.values())
        counts = Counter(word for said in self.sentences for word in said.words)
        self._rare = frozenset(word for word, count in counts.items() if count < _COMMON)

    def choose(
        self, recorded: Collection[str], is_skipped: Callable[[str], bool], planned: Collection[str] = ()
    ) -> Iterator[str]:
        """Next is the one with most new pairs for its effort. When all are covered, each is covered once more."""
        before = self._phonetiser.say([*recorded, *planned])
        heard, done = Counter(pair for said in before for pair in said.diphones), {s.words for s in before}
        left = [said for said in self.sentences if said.words not in done]
        while every := frozenset[Diphone]().union(*(said.diphones for said in left)):
            fewest = min(heard[pair] for pair in every)
            lacking = {pair for pair in every if heard[pair] == fewest}
            queue = [(-self._worth(said, lacking), said.text, said) for said in left]
            heapq.heapify(queue)
            while (
                queue and queue[0][0] < 0
            ):  # worth only falls, so the best need be found again only if it has
                earlier, text, said = heapq.heappop(queue)
                if (now := -self._worth(said, lacking)) > earlier:
                    heapq.heappush(queue, (now, text, said))
                elif not is_skipped(text):
                    yield text
                    heard.update(said.diphones)
                    lacking -= said.diphones
            left = [said for _, _, said in queue]

    def _worth(self, said: Said, lacking: set[Diphone]) -> float:
        effort = _EFFORT + len(said.words) + len(self._rare.intersection(said.words))
        return len(said.diphones & lacking) / (effort if self._whole[said.text] else effort * _FRAGMENT)


def _short_parts(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a whole sentence or clause."""
    for sentence in _SENTENCE_END.split(text):
        for clause in [sentence] if _is_readable(sentence) else _CLAUSE_END.split(sentence):
            yield from ((part.strip(" ,;:"), part == clause) for part in _breaths(clause))


def _breaths(text: str) -> Iterator[str]:
    if _is_readable(text):
        yield text
    elif len(text) > MAX_LETTERS or len(words(text)) > MAX_WORDS // 2:
        yield from (part for half in halve(text) for part in _breaths(half))


def _is_readable(text: str) -> bool:
    """Short, and read as it is written: no digits, symbols or abbreviations."""
    if len(text) > MAX_LETTERS or _UNREADABLE.search(text):
        return False
    said = words(text)
    return MIN_WORDS <= len(said) <= MAX_WORDS or (len(said) == 1 and is_unspaced(said[0]))
