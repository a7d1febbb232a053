"""A pack's patterns, kept in one trie for each table, and a chart parser that finds them in a text."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.facts.compose import compose
from dragoman.facts.fact import Fact
from dragoman.facts.words import PAUSES, Word, split_words

MAX_WORDINGS = 5_000
MAX_GAP_WORDS = 4
BUILT_IN_SLOTS = frozenset({"start", "end", "question", "pause", "any", "gap"})
_PIECE = re.compile(r"\{\w+\}|[<>]|[^\s<>{}]+")


class Match(NamedTuple):
    """Words `start` to `end` say the fact; `context` counts the words and edges around them that it took."""

    fact: Fact
    start: int
    end: int
    context: int


class _Entry(NamedTuple):
    key: str
    certain: bool
    before: int
    after: int


@dataclass(slots=True)
class _Node:
    edges: dict[str, "_Node"] = field(default_factory=dict)
    slots: tuple[tuple[str, "_Node"], ...] = ()
    stem_lengths: tuple[int, ...] = ()
    ending_lengths: tuple[int, ...] = ()
    insides: tuple[str, ...] = ()
    entries: tuple[_Entry, ...] = ()


def phrases(listed: str) -> list[str]:
    """The items of a list that is parted by commas or lines."""
    return [item for part in re.split(r"[,\n]", listed) if (item := part.strip())]


def expand(pattern: str) -> list[str]:
    """Every wording of a pattern: "(s)" is optional, "(a|b)" is a choice."""
    groups = [[[""]]]  # for each open bracket its choices so far, and for each choice its wordings
    for piece in re.split(r"([()|])", pattern):
        if piece == "(":
            groups.append([[""]])
        elif piece == "|":
            groups[-1].append([""])
        else:
            tails = [piece]
            if piece == ")":
                choices = groups.pop()
                tails = [""] * (len(choices) == 1) + [wording for choice in choices for wording in choice]
            if not groups:
                break
            if len(groups[-1][-1]) * len(tails) > MAX_WORDINGS:
                raise InputError(f"{pattern!r} has over {MAX_WORDINGS} wordings; use a list from [words]")
            groups[-1][-1] = [head + tail for head in groups[-1][-1] for tail in tails]
    if len(groups) != 1:
        raise InputError(f"the brackets of {pattern!r} do not pair up")
    return [wording for choice in groups[0] for wording in choice]


def _singular_and_plural(pattern: str, wordings: Sequence[str]) -> list[str]:
    """Endings agree: the plural of "cuillère(s) rase(s)" has both."""
    plural = wordings[:2] if "|" in pattern else [wordings[0], wordings[-1]][: len(wordings)]
    return [" ".join(text.split()) for text in plural]


class Grammar:
    """Patterns by table and key. docs/facts.md describes their notation."""

    def __init__(self, distinct: Container[str] = ()) -> None:
        self.distinct = distinct
        self.tries: dict[str, _Node] = {}
        self.slots: set[str] = set()
        self._labels: dict[tuple[str, str], list[str]] = {}
        self._unit_forms: dict[str, list[str]] = {}
        self._steps: dict[str, list[str]] = {}

    def add(self, table: str, key: str, listed: str) -> None:
        root = self.tries.setdefault(table, _Node())
        for pattern in phrases(listed):
            wordings = expand(pattern.removeprefix("?"))
            if not re.search(r"[{<*]", pattern):
                forms = _singular_and_plural(pattern.removeprefix("?"), wordings)
                self._labels.setdefault((table, key), forms)
                if table == "unit" and len(wordings) == 2:
                    self._unit_forms |= dict.fromkeys(forms, forms)
            for wording in wordings:
                self._insert(root, wording, key, certain=not pattern.startswith("?"))

    def label(self, table: str, key: str, *, plural: bool = False) -> str | None:
        """The first wording listed for a value, or for `plural` its second form."""
        forms = self._labels.get((table, key))
        return forms[-1 if plural else 0] if forms else None

    def inflected(self, unit: str, *, plural: bool) -> str:
        """ "Pill" for "pills" or the reverse, if they are listed as one pattern."""
        return self._unit_forms.get(unit, [unit])[-1 if plural else 0]

    def _insert(self, node: _Node, wording: str, key: str, *, certain: bool) -> None:
        length = before = 0
        core_end = None
        for piece in _PIECE.findall(wording):
            if piece == "<":
                core_end = length or None
            elif piece == ">":
                before = length if core_end is None else before
            else:
                for step in self._split(piece):
                    node = self._child(node, step)
                    length += 1
        core_end = length if core_end is None else core_end
        if core_end > before:
            node.entries += (_Entry(key, certain, before, length - core_end),)

    def _split(self, piece: str) -> list[str]:
        if piece not in self._steps:
            steps = (
                [piece]
                if piece[0] == "{" or piece == "-"
                else [word.key for word in split_words(piece, self.distinct)]
            )
            if steps and piece.endswith("*"):
                steps[-1] += "*"
            if steps and piece.startswith("*"):
                steps[0] = "*" + steps[0]
            self._steps[piece] = steps
        return self._steps[piece]

    def _child(self, node: _Node, step: str) -> _Node:
        if step not in node.edges:
            node.edges[step] = _Node()
            if step[0] == "{":
                node.slots += ((step[1:-1], node.edges[step]),)
                self.slots.add(step[1:-1])
            elif step[0] == step[-1] == "*":
                node.insides += (step[1:-1],)
            elif step[0] == "*" and len(step) - 1 not in node.ending_lengths:
                node.ending_lengths += (len(step) - 1,)
            elif step[-1] == "*" and len(step) - 1 not in node.stem_lengths:
                node.stem_lengths += (len(step) - 1,)
        return node.edges[step]


class Chart:
    """The matches in one text, each found once.

    `given` are facts found by other means, such as numerals, which a pattern for the same words overrules.
    `taught` are what a site's terms mean, which none does.
    """

    def __init__(
        self, grammar: Grammar, words: Sequence[Word], given: Iterable[Fact] = (), taught: Iterable[Fact] = ()
    ) -> None:
        self._tries: Mapping[str, _Node] = grammar.tries
        self._words = words
        self._found: dict[tuple[str, int], list[Match]] = {}
        self._given: dict[tuple[str, int], list[Match]] = {}
        self._taught: dict[tuple[str, int], list[Match]] = {}
        self._inside_given: set[int] = set()
        starts = {word.span[0]: index for index, word in enumerate(words)}
        ends = {word.span[1]: index + 1 for index, word in enumerate(words)}
        for facts, matches in ((given, self._given), (taught, self._taught)):
            for fact in facts:
                start, end = starts.get(fact.span[0]), ends.get(fact.span[1])
                if start is not None and end is not None:
                    matches.setdefault((fact.kind, start), []).append(Match(fact, start, end, 0))
                    self._inside_given.update(range(start + 1, end))

    def all(self, table: str) -> list[Match]:
        return [match for index in range(len(self._words)) for match in self.at(table, index)]

    def at(self, table: str, index: int) -> list[Match]:
        if (table, index) not in self._found:
            self._found[table, index] = []  # a table that refers to itself must not recurse for ever
            matches: list[Match] = []
            if table in self._tries and index < len(self._words):
                self._walk(table, self._tries[table], (index,), (), matches)
            ends = {match.end for match in matches}
            given = [match for match in self._given.get((table, index), ()) if match.end not in ends]
            self._found[table, index] = self._taught.get((table, index), []) + matches + given
        return self._found[table, index]

    def _walk(
        self, table: str, node: _Node, path: tuple[int, ...], parts: tuple[Match, ...], found: list[Match]
    ) -> None:
        index = path[-1]
        for entry in node.entries:
            start, end = path[entry.before], path[-1 - entry.after]
            if start < end and start not in self._inside_given and end not in self._inside_given:
                span = self._words[start].span[0], self._words[end - 1].span[1]
                inside = [part.fact for part in parts if start <= part.start < end]
                if fact := compose(Fact(table, entry.key, span, certain=entry.certain), inside):
                    edges = len(path) - len(set(path))
                    found.append(Match(fact, start, end, start - path[0] + index - end + edges))
        if index < len(self._words):
            key = self._words[index].key
            steps = [key, *(f"{key[:n]}*" for n in node.stem_lengths if n <= len(key))]
            if node.ending_lengths or node.insides:
                steps += (f"*{key[-n:]}" for n in node.ending_lengths if n <= len(key))
                steps += (f"*{inside}*" for inside in node.insides if inside in key)
            for step in steps:
                if child := node.edges.get(step):
                    self._walk(table, child, (*path, index + 1), parts, found)
        for slot, child in node.slots:
            if slot in BUILT_IN_SLOTS:
                for end in self._built_in(slot, index):
                    self._walk(table, child, (*path, end), parts, found)
            else:
                for match in self.at(slot, index):
                    self._walk(table, child, (*path, match.end), (*parts, match), found)

    def _built_in(self, slot: str, index: int) -> Iterator[int]:
        if slot == "gap":
            yield index
            for end in range(index, index + MAX_GAP_WORDS):
                if self._is_edge(end):
                    break
                yield end + 1
        elif slot in ("any", "pause"):
            if index < len(self._words) and self._is_edge(index) == (slot == "pause"):
                yield index + 1
        elif slot == "question":
            if index < len(self._words) and self._words[index].key == "?":
                yield index
        elif self._is_edge(index - 1 if slot == "start" else index):
            yield index

    def _is_edge(self, index: int) -> bool:
        return not 0 <= index < len(self._words) or self._words[index].key in PAUSES


def longest(matches: Iterable[Match]) -> list[list[Match]]:
    """The matches that stand, in groups over the same words: the most words win, then the most context."""
    groups: dict[tuple[int, int, int], list[Match]] = {}
    for match in matches:
        rank = match.start - match.end, -match.context, match.start
        groups.setdefault(rank, []).append(match)
    taken: set[int] = set()
    kept = []
    for _, group in sorted(groups.items()):
        covered = range(group[0].start, group[0].end)
        if taken.isdisjoint(covered):
            taken.update(covered)
            kept.append(group)
    return sorted(kept, key=lambda group: group[0].start)


def covered(matches: Iterable[Match]) -> set[int]:
    return {index for match in matches for index in range(match.start, match.end)}
