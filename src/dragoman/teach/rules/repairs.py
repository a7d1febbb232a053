"""Finding the line of the grammar that would have avoided a mistake, and no more than that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from dragoman.translate.rules.grammar import CORRECTED, Grammar
from dragoman.translate.rules.statements import (
    MAX_VARIABLES,
    Entry,
    Group,
    Never,
    Rule,
    Statement,
    Variable,
    variables,
    writable,
)
from dragoman.translate.rules.words import fold, folded, is_word, tokenise

Links = list[tuple[int, int]]
MAX_WORDS = 6


class Repairer:
    def __init__(
        self, grammar: Grammar, sentence: str, wrong: str, right: str, links: Callable[[str], Links]
    ) -> None:
        self._grammar, self._source = grammar, folded(sentence)
        self._wrong, self._right, self._written = folded(wrong), folded(right), tokenise(right)
        self._wrong_links = links(wrong) if wrong else []
        self._edits = [
            (range(a, b), range(c, d))
            for kind, a, b, c, d in SequenceMatcher(
                None, self._wrong, self._right, autojunk=False
            ).get_opcodes()
            if kind != "equal"
        ]
        self._links = self._carried_over(links(right))

    def repairs(self, fault: str) -> list[Statement]:
        found: Iterable[Statement] = self._order() if fault == "order" else self._words(fault)
        return list(dict.fromkeys(found))

    def _carried_over(self, fresh: Links) -> Links:
        """The model made the wrong translation, so knows its links best. A word that replaces one takes its links."""
        places: dict[int, list[int]] = {}
        left = list(range(len(self._right)))
        changed = {at for old, _ in self._edits for at in old}
        for at in sorted(range(len(self._wrong)), key=lambda at: at in changed):
            same = [other for other in left if self._right[other] == self._wrong[at]]
            if same:
                places[at] = [min(same, key=lambda other: abs(other - at))]
                left.remove(places[at][0])
        for old, new in self._edits:
            gone, come = [at for at in old if at not in places], [at for at in new if at in left]
            if len(gone) == 1:
                places[gone[0]] = come
            elif len(gone) == len(come):
                places |= {at: [other] for at, other in zip(gone, come, strict=True)}
        links = {(i, other) for i, at in self._wrong_links for other in places.get(at, ())}
        taken = {j for _, j in links}
        return sorted(links | {(i, j) for i, j in fresh if j not in taken})

    def _words(self, fault: str) -> Iterator[Statement]:
        for place, word in enumerate(self._source):
            was = [self._wrong[j] for i, j in self._wrong_links if i == place]
            now = [self._right[j] for i, j in self._links if i == place]
            if was == now or not now or not is_word(word):
                continue
            if fault == "form" and (regrouped := self._regrouped(place, was, now)):
                yield regrouped
                continue
            # A form suits its context. So does a word that an earlier correction wanted otherwise.
            earlier = any(origin == CORRECTED for _, origin in self._grammar.entries.get((word,), ()))
            span = self._with_neighbour(place) if fault == "form" or earlier else range(place, place + 1)
            if entry := self._entry(span):
                if len(entry.source) == 1 and was and not set(was) & set(now) and all(map(writable, was)):
                    yield Never(Entry(entry.source, tuple(was)))
                yield entry

    def _regrouped(self, place: int, was: Sequence[str], now: Sequence[str]) -> Group | None:
        """If the two are forms of one word, its controller was put in the wrong group."""
        if len(was) != 1 or len(now) != 1 or not (groups := self._grammar.groups_calling_for(now[0], was[0])):
            return None
        controlling = self._grammar.controlling_classes
        for other in sorted(range(len(self._source)), key=lambda at: (abs(at - place), at < place))[1:]:
            words = [self._right[j] for i, j in self._links if i == other]
            if words and self._grammar.class_of(self._source[other]) in ("", *controlling):
                controller = max(words, key=len)
                known = self._grammar.group_of(controller) in groups
                if writable(controller) and is_word(controller):
                    return None if known else Group((groups[0], controller))
        return None

    def _with_neighbour(self, place: int) -> range:
        """With the longer word beside it, which is the likelier to have caused its form."""
        near = [
            at for at in (place + 1, place - 1) if 0 <= at < len(self._source) and is_word(self._source[at])
        ]
        other = max(near, key=lambda at: len(self._source[at]), default=place)
        return range(min(place, other), max(place, other) + 1)

    def _closed(self, span: range) -> tuple[range, range]:
        """The smallest stretch around it whose translation is in one piece, and that translation."""
        while True:
            targets = [j for i, j in self._links if i in span]
            target = range(min(targets, default=0), max(targets, default=-1) + 1)
            sources = [*span, *(i for i, j in self._links if j in target)]
            if (wider := range(min(sources), max(sources) + 1)) == span:
                return span, target
            span = wider

    def _entry(self, span: range) -> Entry | None:
        span, target = self._closed(span)
        source = tuple(self._source[at] for at in span)
        # The capital of a first word belongs to the sentence; any other is the word's own.
        first = next((at for at, word in enumerate(self._right) if is_word(word)), 0)
        words = tuple(fold(self._written[at]) if at == first else self._written[at] for at in target)
        usable = words and len(source) <= MAX_WORDS and len(words) <= 2 * MAX_WORDS
        return Entry(source, words) if usable and all(map(writable, source + words)) else None

    def _order(self) -> Iterator[Statement]:
        before, after = (dict(sorted(links, reverse=True)) for links in (self._wrong_links, self._links))
        moved = [
            range(a, b + 1)
            for a in before.keys() & after.keys()
            for b in before.keys() & after.keys()
            if a < b and (before[a] < before[b]) != (after[a] < after[b])
        ]
        spans = [self._closed(span)[0] for span in moved]
        for span in sorted(set(spans), key=lambda span: span.start):
            if not any(
                other != span and other.start <= span.start and span.stop <= other.stop for other in spans
            ):
                repair = self._rule(*self._closed(span)) or self._entry(span)
                yield from [repair] if repair else ()

    def _rule(self, span: range, target: range) -> Rule | None:
        """The new order, for all words of the same classes. An exception to a rule holds for its own word only."""
        owners = {j: [i for i, other in self._links if other == j] for j in target}
        open_places = [
            place
            for place in span
            if (own := [j for j in target if place in owners[j]])
            and all(owners[j] == [place] for j in range(own[0], own[-1] + 1))
            and is_word(self._source[place])
        ]
        numbers = {place: number for number, place in enumerate(open_places[:MAX_VARIABLES], 1)}
        sizes = {number: self._grammar.class_size(self._source[at]) for at, number in numbers.items()}
        rules = self._grammar.rules_for(self._source[span.start : span.stop])
        usual = next((rule for rule in rules if len(variables(rule.source)) == len(numbers)), None)
        head = usual.head if usual else max(reversed(sizes), key=sizes.__getitem__, default=0)
        excepted = next((number for number in sizes if number != head or len(sizes) == 1), 0) if rules else 0
        source = tuple(
            Variable(numbers[at], "=" * (numbers[at] == excepted) + word) if at in numbers else word
            for at, word in zip(span, self._source[span.start : span.stop], strict=True)
        )
        said: list[str | Variable] = []
        for j in target:
            number = numbers.get(owners[j][0]) if owners[j] else None
            if not number or Variable(number) not in said:
                said.append(Variable(number) if number else self._right[j])
        words = [symbol for symbol in (*source, *said) if isinstance(symbol, str)]
        if (
            not numbers
            or not 1 < len(span) <= MAX_WORDS
            or len(said) > 2 * MAX_WORDS
            or not all(map(writable, words))
        ):
            return None
        return Rule(source, tuple(said), head, usual.agreements if usual else ())
