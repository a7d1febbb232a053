"""Trying translations of a sentence, the likeliest first, until one passes the check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from dragoman.errors import InputError
from dragoman.facts import Checker
from dragoman.terms import Occurrence
from dragoman.translate.glossary import Glossary
from dragoman.translate.pivot import translate_text
from dragoman.translate.placeholders import through_placeholders
from dragoman.translate.rewording import as_clause, as_sentence, canonical, from_vocabulary, with_digits
from dragoman.translate.translator import Translator
from dragoman.turn import Finding, Part

FIRST_COUNT, WIDE_COUNT = 2, 5
MAX_ROUNDS = 3
_Attempt = tuple[str, str, str]
"""The source that it is checked against, a translation, and the method."""


@dataclass(frozen=True)
class Candidate:
    source: str
    text: str
    method: str
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Hints:
    """What else is known about a sentence that was spoken."""

    ready: Iterable[tuple[str, str]] = ()
    """Translations to try first, each with its method: the recogniser's own."""
    alternatives: Iterable[str] = ()
    """Other things that the recogniser may have heard, with the same facts."""
    english: str = ""
    """The recogniser's best English, where the way to the target leads through it."""
    after: Part | None = None
    """The start of the same sentence, which has been said already."""


class Repairer:
    def __init__(self, checker: Checker, glossary: Glossary) -> None:
        self.checker, self._glossary = checker, glossary
        self._source, self._target = checker.source_reader.pack, checker.target_reader.pack

    def best(self, sentence: str, routes: Sequence[Translator], hints: Hints | None = None) -> Candidate:
        """The first candidate with no findings, or else the one with fewest."""
        tried: dict[tuple[str, str], Candidate] = {}
        try:
            for source, text, method in self._candidates(sentence, routes, hints or Hints()):
                if (source, text) not in tried:
                    tried[source, text] = Candidate(source, text, method, self._check(source, text))
                    if not tried[source, text].findings:
                        break
            nothing = Finding("untranslated", self._source.message("turns", "no_translation", said=sentence))
        except InputError:  # over the reader's limits
            nothing = Finding("untranslated", self._source.message("findings", "too_long"))
        return min(
            tried.values(), key=lambda c: len(c.findings), default=Candidate(sentence, "", "", (nothing,))
        )

    def _check(self, source: str, text: str) -> tuple[Finding, ...]:
        pair = source, text, self._source.tag, self._target.tag
        return self.checker.compare(source, text, self._glossary.places(*pair)) + self._glossary.missing(
            *pair
        )

    def _candidates(self, sentence: str, routes: Sequence[Translator], hints: Hints) -> Iterator[_Attempt]:
        reader = self.checker.source_reader

        def attempts(source: str, wording: str, count: int) -> Iterator[_Attempt]:
            for route in routes:
                yield from ((source, text, route.name) for text in self._translate(route, count, wording))

        yield from ((sentence, text, method) for text, method in hints.ready)
        if self.checker.scope == "digits":  # then a number can be followed only if it is written in digits
            sentence = with_digits(sentence, reader)
        if (
            len(instructions := reader.instructions(sentence)) > 1
        ):  # else they are run together, or one is lost
            yield from self._in_parts(sentence, map(as_sentence, instructions), routes)
            return
        if hints.after:
            said = hints.after.translation
            for _, text, method in attempts(sentence, f"{hints.after.source} {sentence}", FIRST_COUNT):
                if text.startswith(f"{said} "):
                    yield sentence, text.removeprefix(said).strip(), method
        yield from attempts(sentence, sentence, FIRST_COUNT)
        plainest = as_sentence(canonical(sentence, reader))
        for wording in dict.fromkeys((as_sentence(with_digits(sentence, reader)), plainest)):
            yield from attempts(sentence, wording, WIDE_COUNT)
        if len(clauses := reader.clauses(sentence)) > 1:
            yield from self._in_parts(sentence, clauses, routes)
        for route in routes if self.checker.scope == "facts" else ():
            name = f"{route.name}, with words from the vocabulary"
            yield from ((sentence, text, name) for text in self._with_vocabulary(plainest, route))
        for other in hints.alternatives if routes else ():
            yield from attempts(other, other, FIRST_COUNT)

    def _translate(self, route: Translator, count: int, text: str) -> list[str]:
        translate = partial(translate_text, route, tag=self._source.tag, count=count)
        return self._glossary.translate(text, self._source.tag, self._target.tag, translate)

    def _in_parts(
        self, sentence: str, parts: Iterable[str], routes: Sequence[Translator]
    ) -> Iterator[_Attempt]:
        found = [self.best(part, routes) for part in parts]
        if all(part.text for part in found):
            text = " ".join(as_clause(part.text, part.source) for part in found)
            yield sentence, text, f"{found[0].method}, clause by clause"

    def _with_vocabulary(self, sentence: str, route: Translator) -> Iterator[str]:
        """Each round takes out of the translator's hands the facts that it got wrong in the last."""
        translate = partial(self._translate, route, FIRST_COUNT)
        texts, terms = translate(sentence), list[Occurrence[str]]()
        readers = self.checker.source_reader, self.checker.target_reader
        for _ in range(MAX_ROUNDS):
            count = len(terms)
            for term in from_vocabulary(sentence, self._check(sentence, texts[0]) if texts else (), *readers):
                if all(term.end <= other.start or other.end <= term.start for other in terms):
                    terms.append(term)
            if len(terms) == count:
                return
            texts = through_placeholders(sentence, sorted(terms, key=lambda term: term.start), translate)
            yield from texts


@dataclass(frozen=True)
class Checked:
    """One leg of a pivot, which gives only what passes the check: the two ends may have no facts in common."""

    name: str
    repairer: Callable[[], Repairer]
    """A new one for each sentence: it remembers its last, and a leg is shared by all conversations."""
    routes: Sequence[Translator]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        best = self.repairer().best(sentence, self.routes)
        return [] if best.findings else [best.text]
