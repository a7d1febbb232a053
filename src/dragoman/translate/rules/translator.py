"""One decoder over stored examples, phrases and rules."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from dragoman.errors import InputError
from dragoman.translate.rules.arcs import Arc, Kind
from dragoman.translate.rules.examples import Examples, example_key
from dragoman.translate.rules.options import Options
from dragoman.translate.rules.ranking import ranked
from dragoman.translate.rules.search import Derivation, Lattice
from dragoman.translate.rules.tables import Array
from dragoman.translate.rules.transfer import Chart
from dragoman.translate.rules.words import fold, is_word, tokenise

MAX_CHARACTERS = 5000


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    """As a line of the rule file says it."""
    source: str
    target: str


@dataclass(frozen=True)
class Explanation:
    translation: str
    steps: tuple[Step, ...]
    """In the order of the source. A rule comes before what filled its variables."""
    unknown: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decoder:
    """One direction of a model as it stands. It never changes, so threads can share it."""

    options: Options
    weights: Array
    examples: Examples

    def explanations(self, sentence: str) -> Iterator[Explanation]:
        """Best first."""
        if len(sentence) > MAX_CHARACTERS:
            raise InputError(
                f"a sentence of over {MAX_CHARACTERS:,} characters cannot be translated; split it"
            )
        key = example_key(sentence)
        stored = self.examples.corrections.get(key) or self.examples.sentences.get(key)
        if stored:
            kind: Kind = "correction" if key in self.examples.corrections else "example"
            yield Explanation(stored, (Step(kind, f"{sentence} => {stored}", sentence, stored),))
        if tokens := self.tokens(sentence):
            for derivation in ranked(
                self.lattice(tokens), self.weights, self.options.expected_letters(tokens)
            ):
                explanation = self._explained(tokens, derivation)
                said = any(map(is_word, derivation.words)) or not any(map(is_word, tokens))
                if said and not (stored and example_key(explanation.translation) == example_key(stored)):
                    yield explanation

    def tokens(self, sentence: str) -> list[str]:
        """An unknown compound is taken apart if each of its parts is known."""
        tokens, known = [], self.options.source.ids
        for token in tokenise(unicodedata.normalize("NFC", sentence)):
            word, parts = fold(token), token.split("-")
            listed = (
                word in known or word in self.options.word_list or (word,) in self.options.grammar.entries
            )
            tokens += parts if not listed and all(fold(part) in known for part in parts) else [token]
        return tokens

    def lattice(self, tokens: Sequence[str]) -> Lattice:
        chart = Chart(self.options, self.weights, [fold(token) for token in tokens])
        return Lattice(chart.extend(self.options.find(tokens)), len(tokens), self.options.target)

    def _explained(self, tokens: Sequence[str], derivation: Derivation) -> Explanation:
        steps, unknown = [], []
        waiting = list(reversed(derivation.arcs))
        while waiting:
            arc = waiting.pop()
            waiting += reversed(arc.parts)
            steps.append(self._step(tokens, arc))
            unknown += [tokens[arc.start]] * arc.unknown
        first = next(filter(is_word, tokens), " ")
        capital = first[0].isupper() and first != self.options.source.spelling.usual.get(fold(first))
        text = self.options.target.spelling.write(derivation.words, capital=capital)
        return Explanation(text, tuple(steps), tuple(dict.fromkeys(unknown)))

    def _step(self, tokens: Sequence[str], arc: Arc) -> Step:
        source, target = " ".join(tokens[arc.start : arc.end]), " ".join(arc.words)
        return Step(arc.kind, str(arc.reason) or f"{source} => {target or '∅'}", source, target)


class RuleTranslator:
    name = "taught rules"

    def __init__(self, current: Callable[[], Decoder]) -> None:
        self._current = current

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        return [each.translation for each in islice(self._current().explanations(sentence), count)]

    def explain(self, sentence: str) -> Explanation:
        """The best translation, and the steps that made it."""
        return next(self._current().explanations(sentence), Explanation("", ()))

    def unknown(self, sentence: str) -> list[str]:
        """The words that the best translation copied or guessed at. Numbers are not among them."""
        decoder = self._current()
        if all(decoder.options.knows(fold(token)) for token in decoder.tokens(sentence)):
            return []
        return list(next(decoder.explanations(sentence), Explanation("", ())).unknown)

    def is_corrected(self, sentence: str) -> bool:
        """Whether a speaker has corrected the translation of this very sentence."""
        return example_key(sentence) in self._current().examples.corrections
