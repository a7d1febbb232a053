"""Applying transfer rules bottom-up, so that what one rule makes can fill another's variable."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from dragoman.translate.rules.arcs import FEATURE, Arc, vector
from dragoman.translate.rules.grammar import CORRECTED, LEARNED, Placed, Trie
from dragoman.translate.rules.options import RARE, Options
from dragoman.translate.rules.statements import Rule, variables
from dragoman.translate.rules.tables import UNKNOWN, Array
from dragoman.translate.rules.words import NUMBER, fold, is_word

MAX_SPAN, MAX_AFFIXES, KEPT, MAX_MATCHES = 12, 3, 3, 40
OUT_OF_ORDER = 0.2
SURE = 0.75
"""An unseen word that only a less trusted rule accounts for is reported as guessed."""
_BONUSES = [FEATURE[name] for name in ("rules", "trust", "agreement")]

Filler = tuple[str, list[Arc]]
"""A class, and the best arcs of that class over one span."""


class Chart:
    def __init__(self, options: Options, weights: Array, words: Sequence[str]) -> None:
        self._options, self._grammar, self._weights, self._words = options, options.grammar, weights, words
        self._cells: list[dict[int, dict[str, list[Arc]]]] = [
            defaultdict(dict) for _ in range(len(words) + 1)
        ]

    def extend(self, arcs: list[Arc]) -> list[Arc]:
        """The arcs, scored, with those that the rules make of them."""
        made: list[Arc] = []
        for arc in arcs:
            arc.score = float(arc.features @ self._weights)
            if arc.words and (arc.end - arc.start == 1 or arc.features[FEATURE["decreed"]]):
                head = max(self._words[arc.start : arc.end], key=len)
                if is_word(head):
                    self._keep(self._grammar.class_of(head), arc)
        for start in reversed(range(len(self._words))):
            analysed = self._from_parts(start)
            if not all(arc.unknown for arc in analysed):
                arcs = [arc for arc in arcs if not (arc.unknown and arc.start == start)]
            made += analysed
            made += self._from(start)
        worded = [
            arc for arc in made if isinstance(arc.reason, Rule) and len(arc.reason.source) > len(arc.parts)
        ]
        _share_bonuses(arcs + worded, made, self._weights)
        return arcs + made

    def _keep(self, name: str, arc: Arc) -> None:
        cell = self._cells[arc.start][arc.end].setdefault(name, [])
        best = {each.words: each for each in sorted([*cell, arc], key=lambda each: each.score)}
        cell[:] = sorted(best.values(), key=lambda each: -each.score)[:KEPT]

    def _from_parts(self, place: int) -> list[Arc]:
        word, source = self._words[place], self._options.source
        seen = source.counts[source.ids.get(word, UNKNOWN)]
        if seen > RARE or word == NUMBER or (not seen and self._options.knows(word)):
            return []
        made = sorted(self._analysed(word, MAX_AFFIXES), key=lambda each: -each[1].score)[:KEPT]
        if not seen and any(_is_sure(arc) for _, arc in made):
            self._cells[place].pop(place + 1, None)  # copies and guesses
        for stem, arc in made:
            for part in _within(arc):
                part.start, part.end = place, place + 1
            arc.unknown = not seen and not _is_sure(arc)
            self._keep(self._grammar.class_of(word) or self._grammar.class_of(stem), arc)
        return [arc for _, arc in made]

    def _analysed(self, word: str, affixes: int) -> Iterator[tuple[str, Arc]]:
        """Translations of a word as a known stem with affixes, each with that stem."""
        for placed, base in self._grammar.analyses(word):
            inner = [(base, arc) for arc in self._options.of_word(base)[:KEPT]] if self._known(base) else []
            if not inner and affixes > 1 and len(base) < len(word):
                inner = list(self._analysed(base, affixes - 1))[:KEPT]
            if inner:
                for arc in self._applied(placed, 0, 1, [[arc for _, arc in inner]]):
                    yield inner[0][0], arc

    def _known(self, word: str) -> bool:
        options = self._options
        return word in options.source.ids or word in options.word_list or (word,) in self._grammar.entries

    def _from(self, start: int) -> list[Arc]:
        """Every later start is done. Shorter spans come first, as a longer one may begin with them."""
        made: list[Arc] = []
        root = self._grammar.trie
        if node := root.words.get(self._words[start]):
            made += self._completed(start, node, start + 1, ())
        for end in range(start + 1, min(start + MAX_SPAN, len(self._words))):
            for node, filler in self._steps(root, start, end):
                made += self._completed(start, node, end, (filler,))
        return made

    def _steps(self, node: Trie, start: int, end: int) -> Iterator[tuple[Trie, Filler]]:
        for name, arcs in list(self._cells[start].get(end, {}).items()):
            if end - start == 1 and (exact := node.classes.get(f"={self._words[start]}")):
                yield exact, (name, arcs)
            # A word of no known class, such as one from a word list, may be of any that has several words.
            names = [name] if name else [each for each in node.classes if each in self._grammar.open_classes]
            for each in (*names, ""):
                if each in node.classes:
                    yield node.classes[each], (each or name, arcs)

    def _completed(self, start: int, node: Trie, end: int, fillers: tuple[Filler, ...]) -> list[Arc]:
        made: list[Arc] = []
        waiting, matches = [(node, end, fillers)], 0
        while waiting and matches < MAX_MATCHES:
            node, end, fillers = waiting.pop()
            matches += 1
            for placed in node.rules:
                rule = placed.rule
                name = fillers[[each.number for each in variables(rule.source)].index(rule.head)][0]
                for arc in self._applied(placed, start, end, [arcs for _, arcs in fillers]):
                    self._keep(name, arc)
                    made += [arc] * (placed.origin != LEARNED or changes_something(rule))
            if end < len(self._words) and self._words[end] in node.words:
                waiting.append((node.words[self._words[end]], end + 1, fillers))
            for further in self._cells[end] if node.classes else ():
                if further - start <= MAX_SPAN:
                    waiting += [
                        (on, further, (*fillers, filler)) for on, filler in self._steps(node, end, further)
                    ]
        return made

    def _applied(self, placed: Placed, start: int, end: int, fillers: list[list[Arc]]) -> list[Arc]:
        rule, origin = placed.rule, placed.origin
        numbers = [each.number for each in variables(rule.source)]
        literals = [symbol for symbol in rule.target if isinstance(symbol, str)]
        letters = sum(map(len, literals))
        own = vector({"words": len(literals), "letters": letters, "consensus": rule.trust * letters})
        if origin != LEARNED:
            general = sum(not each.like.startswith("=") for each in variables(rule.source))
            own[FEATURE["decreed"]] = rule.trust * (1 + len(rule.source) - general)
        elif changes_something(rule):
            own[FEATURE["rules"]], own[FEATURE["trust"]] = 1, rule.trust**3
            own[FEATURE["forward"]] = math.log(rule.trust)
        affixed = {each.number for each in variables(rule.source + rule.target) if each.inflection}
        choices = [
            (_bare(arcs) if literals or number in affixed else arcs)[: 1 if len(fillers) > 3 else 2]
            for number, arcs in zip(numbers, fillers, strict=True)
        ]
        made = []
        for parts in product(*choices):
            arc = Arc(start, end, (), own.copy(), "correction" if origin == CORRECTED else "rule")
            if self._fill(arc, rule, dict(zip(numbers, parts, strict=True))):
                for part in parts:
                    arc.features += part.features
                if origin == LEARNED and len(rule.source) > 1:
                    arc.rank = placed.rank
                    arc.features[FEATURE["trust"]] -= OUT_OF_ORDER * any(p.rank > arc.rank for p in parts)
                arc.reason, arc.parts, arc.score = rule, parts, float(arc.features @ self._weights)
                made.append(arc)
        return sorted(made, key=lambda arc: -arc.score)[:KEPT]

    def _fill(self, arc: Arc, rule: Rule, parts: dict[int, Arc]) -> bool:
        """Give the arc its words, unless an affix does not fit. A copied word is never changed."""
        heads = {number: part.words[part.head_place] for number, part in parts.items()}
        fixed = {number for number, part in parts.items() if _is_copy(part) or fold(heads[number]) == NUMBER}
        for dependent, controller in rule.agreements:
            form = self._grammar.form(heads[dependent], self._grammar.group_of(fold(heads[controller])))
            if form and dependent not in fixed:
                heads[dependent] = form
                arc.features[FEATURE["agreement"]] += 1
        words: list[str] = []
        for symbol in rule.target:
            if isinstance(symbol, str):
                words.append(symbol)
                continue
            part, form = parts[symbol.number], heads[symbol.number]
            if symbol.inflection:
                form = None if symbol.number in fixed else symbol.inflection.apply(form)
            if not form:
                return False
            place = len(words) + part.head_place
            words += part.words
            arc.features[FEATURE["letters"]] += len(form) - len(words[place])
            words[place] = form
            if symbol.number == rule.head:
                arc.head = place
        arc.words = tuple(words)
        return True


def changes_something(rule: Rule) -> bool:
    """Any other rule only makes a constituent, for further rules to move."""
    plain = tuple(each if isinstance(each, str) else replace(each, like="") for each in rule.source)
    return bool(rule.agreements) or plain != rule.target


def _is_sure(arc: Arc) -> bool:
    return all(part.reason.trust >= SURE for part in _within(arc) if isinstance(part.reason, Rule))


def _is_copy(arc: Arc) -> bool:
    word = arc.words[arc.head_place]
    return any(part.kind == "copied" and part.words == (word,) for part in _within(arc))


def _within(arc: Arc) -> Iterator[Arc]:
    yield arc
    for part in arc.parts:
        yield from _within(part)


def _bare(arcs: list[Arc]) -> list[Arc]:
    """Without those that already have an affix or a particle, as another of them shows."""
    texts = [" ".join(arc.words) for arc in arcs]
    return [
        arc
        for arc, text in zip(arcs, texts, strict=True)
        if arc.parts or not any(other in text and other != text and len(other) > 2 for other in texts)
    ]


def _share_bonuses(phrases: list[Arc], made: list[Arc], weights: Array) -> None:
    """A phrase, or a rule with words of its own, already shows what the rules inside it do, so it earns as much."""
    bonuses: dict[tuple[int, int], tuple[float, Array]] = {}
    for arc in made:
        earned = arc.features[_BONUSES]
        worth = float(earned @ weights[_BONUSES])
        if worth > bonuses.get((arc.start, arc.end), (0.0,))[0]:
            bonuses[arc.start, arc.end] = worth, earned
    for arc in phrases if bonuses else ():
        inside = [bonus for (start, end), bonus in bonuses.items() if arc.start <= start and end <= arc.end]
        if inside and arc.kind != "copied" and not arc.unknown:
            worth, arc.features[_BONUSES] = max(inside, key=lambda bonus: bonus[0])
            arc.score += worth
