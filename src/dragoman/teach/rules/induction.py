"""Transfer rules, learned bottom-up from aligned sentences.

Each round counts what happens to every short run of words and constituents, with the words generalised to their
classes. The reliable rules then reduce the sentences, and the next round learns rules over what they made. Only
rules that this parse uses, with more than one filler, are kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from statistics import fmean
from typing import NamedTuple

from dragoman.teach.rules.agreement import Agreement
from dragoman.teach.rules.sentences import Sentence
from dragoman.translate.rules.inflection import PLAIN, Inflection, inflection_between
from dragoman.translate.rules.statements import Rule, Variable, writable
from dragoman.translate.rules.words import is_word

ROUNDS, MAX_WINDOW, MAX_LITERALS, COMMON_WORDS = 4, 3, 2, 120
MIN_TRUST, MIN_LITERAL_TRUST, MIN_CHUNK_TRUST = 0.55, 0.35, 0.7

Pattern = tuple[str | tuple[str], ...]
"""A source side: words, and classes in tuples."""
Outcome = tuple[str | tuple[int, Inflection], ...]
"""A target side: words, and each variable's place in the pattern with its inflection."""
Shape = tuple[Pattern, Outcome]


class _Node(NamedTuple):
    """A source word, or a constituent that a rule has made."""

    word: str
    """Its head."""
    name: str
    links: tuple[int, ...]
    made: bool = False


@dataclass
class _Parse:
    sentence: Sentence
    nodes: list[_Node]
    windows: list[tuple[int, Pattern, Outcome | None]]


class _Learner:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        classes: Mapping[str, str],
        bases: Mapping[str, str],
        agreement: Agreement,
    ) -> None:
        self._bases, self._agreement = bases, agreement
        counts = Counter(word for sentence in sentences for word in sentence.source)
        common = (word for word, count in counts.most_common(COMMON_WORDS) if count > 1)
        self._literals = {word for word in common if writable(word) and is_word(word)} - agreement.dependents
        self._sizes = Counter(classes.values())
        self._parses = [
            _Parse(
                s,
                [_Node(w, classes.get(w, ""), tuple(at)) for w, at in zip(s.source, s.links, strict=True)],
                [],
            )
            for s in sentences
        ]
        self._neighbours = {
            (left, right)
            for each in self._parses
            for left, right in pairwise(["", *(n.name for n in each.nodes), ""])
        }
        self._trusts: dict[Shape, float] = {}
        self._heads: dict[Shape, int] = {}
        self._fillers: dict[Shape, set[tuple[str, ...]]] = defaultdict(set)
        self._rounds: dict[Shape, list[int]] = defaultdict(list)

    def rules(self) -> list[Rule]:
        changed = self._parses
        for turn in range(ROUNDS):
            for parse in changed:
                parse.windows = list(self._windows(parse))
            self._count()
            changed = [parse for parse in self._parses if self._reduce(parse, turn)]
        inner_first = sorted(
            self._rounds, key=lambda shape: (fmean(self._rounds[shape]), self._precedence(shape))
        )
        return [self._rule(shape) for shape in inner_first if len(self._fillers[shape]) > 1]

    def _windows(self, parse: _Parse) -> Iterator[tuple[int, Pattern, Outcome | None]]:
        """Each way to read each short run of nodes, with its translation if that is in one piece."""
        nodes, target = parse.nodes, parse.sentence.target
        owners = Counter(link for node in nodes for link in node.links)
        readings = [
            [(node.name,)] * bool(node.name) + [node.word] * (not node.made and node.word in self._literals)
            for node in nodes
        ]
        for start in range(len(nodes) - 1):
            for end in range(start + 2, min(start + MAX_WINDOW, len(nodes)) + 1):
                if not (readings[start] and readings[end - 1] and readings[start + 1]):
                    break
                window = nodes[start:end]
                links = [link for node in window for link in node.links]
                span = range(min(links), max(links) + 1) if links else range(0)
                whole = bool(links) and sum(owners[link] for link in span) == len(links)
                for pattern in product(*readings[start:end]):
                    if not all(isinstance(symbol, str) for symbol in pattern):
                        yield start, pattern, self._outcome(window, pattern, target, span) if whole else None

    def _outcome(
        self, window: Sequence[_Node], pattern: Pattern, target: list[str], span: range
    ) -> Outcome | None:
        slots: dict[int, tuple[int, Inflection] | None] = {}
        literal = [node for node, symbol in zip(window, pattern, strict=True) if isinstance(symbol, str)]
        taken = {link for node in literal for link in node.links}
        for place, (node, symbol) in enumerate(zip(window, pattern, strict=True)):
            if isinstance(symbol, str):
                continue
            if not node.links:
                return None
            inflection: Inflection | None = PLAIN
            inside = range(node.links[0], node.links[-1] + 1)
            # A word with no translation of its own may have become an affix of this one.
            absorbed = any(set(each.links) <= set(node.links) for each in literal)
            if (
                absorbed
                and not node.made
                and len(inside) == 1
                and node.word not in self._agreement.dependents
            ):
                inflection = _affixes(self._bases[node.word], target[inside[0]])
            if inflection is None or any(at in slots or (at in taken and not inflection) for at in inside):
                return None
            slots |= dict.fromkeys(inside) | {inside[0]: (place, inflection)}
        words = [target[at] for at in span if at not in slots]
        if len(words) > MAX_LITERALS or not all(writable(word) and is_word(word) for word in words):
            return None
        return tuple(filter(None, (slots.get(at, target[at]) for at in span)))

    def _count(self) -> None:
        seen = Counter(pattern for parse in self._parses for _, pattern, _ in parse.windows)
        shapes = Counter(
            (pattern, outcome) for parse in self._parses for _, pattern, outcome in parse.windows
        )
        for (pattern, outcome), count in shapes.items():
            if outcome and count > 1 and (pattern, outcome) not in self._fillers:
                trust = count / (seen[pattern] + 1)
                if trust >= self._least_trust((pattern, outcome)):
                    self._trusts[pattern, outcome] = trust

    def _least_trust(self, shape: Shape) -> float:
        literal = any(isinstance(symbol, str) for symbol in shape[0])
        if not self._is_active(shape):
            return MIN_CHUNK_TRUST if len(shape[0]) == 2 and not literal else 1
        return MIN_LITERAL_TRUST if literal else MIN_TRUST

    def _is_active(self, shape: Shape) -> bool:
        """Whether it does more than translate word by word."""
        return _moves(shape) or bool(self._agreements(shape[0]))

    def _agreements(self, pattern: Pattern) -> list[tuple[int, int]]:
        names = [(place, symbol[0]) for place, symbol in enumerate(pattern) if isinstance(symbol, tuple)]
        relations = self._agreement.relations
        return [
            (a, b) for a, one in names for b, other in names if (one, other, b > a) in relations and a != b
        ]

    def _reduce(self, parse: _Parse, turn: int) -> bool:
        """Apply the best rules that fit without overlapping. Plain chunks are a last step towards a reordering."""
        nodes = parse.nodes
        fitting = [(start, (pattern, outcome)) for start, pattern, outcome in parse.windows if outcome]
        fitting = [(start, shape) for start, shape in fitting if shape in self._trusts]
        active = [(start, shape) for start, shape in fitting if self._is_active(shape)]
        order = [node.links[0] for node in nodes if node.links]
        chosen = active or (fitting if order != sorted(order) else [])
        shortest = min((len(shape[0]) for _, shape in chosen), default=0)
        used: dict[int, _Node | None] = {}
        for start, shape in sorted(chosen, key=lambda each: self._precedence(each[1])):
            places = range(start, start + len(shape[0]))
            if len(places) == shortest and not any(place in used for place in places):
                window = nodes[start : places.stop]
                if shape not in self._heads:
                    self._heads[shape] = self._head(shape[0], nodes, places)
                head = window[self._heads[shape]]
                links = tuple(sorted(link for node in window for link in node.links))
                used |= dict.fromkeys(places) | {start: _Node(head.word, head.name, links, True)}
                self._fillers[shape].add(tuple(node.word for node in window))
                self._rounds[shape].append(turn)
        parse.nodes = [kept for place, node in enumerate(nodes) if (kept := used.get(place, node))]
        return bool(used)

    def _precedence(self, shape: Shape) -> tuple[bool, bool, bool, bool, float]:
        """Words that agree belong together most surely, then a word and the particle that merges into it."""
        reads, writes = (any(isinstance(symbol, str) for symbol in side) for side in shape)
        return (
            not self._agreements(shape[0]),
            not reads or writes,
            reads,
            not _moves(shape),
            -self._trusts[shape],
        )

    def _head(self, pattern: Pattern, nodes: Sequence[_Node], places: range) -> int:
        """The controller, else the variable that could stand where the whole does, else the most open one."""
        names = ["", *(node.name for node in nodes), ""]
        before, after = names[places.start], names[places.stop + 1]
        controllers = {controller for _, controller in self._agreements(pattern)}

        def claim(place: int) -> tuple[bool, bool, int, int]:
            name = pattern[place][0]
            fits = ((before, name) in self._neighbours) + ((name, after) in self._neighbours)
            again = pattern in (
                ((before,), (name,)),
                ((name,), (after,)),
            )  # as a verb would pass a second noun
            return place in controllers, not again, fits, self._sizes[name]

        return max((place for place, symbol in enumerate(pattern) if isinstance(symbol, tuple)), key=claim)

    def _rule(self, shape: Shape) -> Rule:
        pattern, outcome = shape
        places = [place for place, symbol in enumerate(pattern) if isinstance(symbol, tuple)]
        numbers = {place: number for number, place in enumerate(places, 1)}
        return Rule(
            tuple(
                s if isinstance(s, str) else Variable(numbers[place], s[0]) for place, s in enumerate(pattern)
            ),
            tuple(s if isinstance(s, str) else Variable(numbers[s[0]], "", s[1]) for s in outcome),
            numbers[self._heads[shape]],
            tuple((numbers[a], numbers[b]) for a, b in self._agreements(pattern)),
            round(min(self._trusts[shape], 0.99), 2),
        )


def transfer_rules(
    sentences: Sequence[Sentence], classes: Mapping[str, str], bases: Mapping[str, str], agreement: Agreement
) -> list[Rule]:
    return _Learner(sentences, classes, bases, agreement).rules()


def _moves(shape: Shape) -> bool:
    """Whether it reorders, inflects, adds or leaves out anything."""
    pattern, outcome = shape
    said = [each if isinstance(each, tuple) else None for each in outcome]
    return said != [(at, PLAIN) if isinstance(symbol, tuple) else None for at, symbol in enumerate(pattern)]


def _affixes(base: str, form: str) -> Inflection | None:
    """A plain inflection where the form is some other word altogether."""
    inflection = inflection_between(base, form) or PLAIN
    parts = (inflection.cut_start, inflection.cut_end, inflection.prefix, inflection.suffix)
    return inflection if all(map(writable, parts)) else None
