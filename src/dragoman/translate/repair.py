"""Trying translations of a sentence, the likeliest first, until one passes the check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from dragoman.facts import Checker
from dragoman.sentences import split_clauses
from dragoman.translate.glossary import Glossary
from dragoman.translate.pivot import translate_text
from dragoman.translate.translator import Translator
from dragoman.turn import Finding, Part

FIRST_COUNT, WIDE_COUNT = 2, 5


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
    after: Part | None = None
    """The start of the same sentence, which has been said already."""


class Repairer:
    def __init__(self, checker: Checker, glossary: Glossary) -> None:
        self.checker, self._glossary = checker, glossary
        self._source, self._target = checker.source_reader.pack, checker.target_reader.pack

    def best(self, sentence: str, routes: Sequence[Translator], hints: Hints | None = None) -> Candidate:
        """The first candidate with no findings, or else the one with fewest."""
        tried: dict[tuple[str, str], Candidate] = {}
        for source, text, method in self._candidates(sentence, routes, hints or Hints()):
            if (source, text) not in tried:
                findings = self.checker.compare(source, text)
                findings += self._glossary.missing(source, text, self._source.tag, self._target.tag)
                tried[source, text] = Candidate(source, text, method, findings)
                if not findings:
                    break
        nothing = Finding("untranslated", self._source.message("turns", "no_translation", said=sentence))
        return min(
            tried.values(), key=lambda c: len(c.findings), default=Candidate(sentence, "", "", (nothing,))
        )

    def _candidates(
        self, sentence: str, routes: Sequence[Translator], hints: Hints
    ) -> Iterator[tuple[str, str, str]]:
        """Each as the source that it is checked against, the translation, and the method."""

        def attempts(source: str, wording: str, count: int) -> Iterator[tuple[str, str, str]]:
            for route in routes:
                translate = partial(translate_text, route, tag=self._source.tag, count=count)
                for text in self._glossary.translate(wording, self._source.tag, self._target.tag, translate):
                    yield source, text, route.name

        yield from ((sentence, text, method) for text, method in hints.ready)
        if self.checker.scope == "digits":  # then a number can be followed only if it is written in digits
            sentence = self._in_digits(sentence)
        if hints.after:
            said = hints.after.translation
            for _, text, method in attempts(sentence, f"{hints.after.source} {sentence}", FIRST_COUNT):
                if text.startswith(f"{said} "):
                    yield sentence, text.removeprefix(said).strip(), method
        yield from attempts(sentence, sentence, FIRST_COUNT)
        # As translators learned to expect it: a capital, a full stop, and digits, which they copy.
        plain = self._in_digits(sentence)
        plain = plain[:1].upper() + plain[1:] + "." * plain[-1:].isalnum()
        yield from attempts(sentence, plain, WIDE_COUNT)
        if routes and len(clauses := split_clauses(plain)) > 1:
            found = [self.best(clause, routes) for clause in clauses]
            if all(clause.text for clause in found):
                yield (
                    sentence,
                    " ".join(clause.text for clause in found),
                    f"{found[0].method}, clause by clause",
                )
        for other in hints.alternatives if routes else ():
            yield from attempts(other, other, FIRST_COUNT)

    def _in_digits(self, sentence: str) -> str:
        reading = self.checker.source_reader.parse(sentence)
        counts = [fact.span for fact in reading.of("quantity", "duration") if fact.certain]
        for number in reversed(reading.numerals):
            start, end = number.span
            whole = number.kind == "number" and number.amount is not None and number.amount.denominator == 1
            if whole and sentence[start].isalpha() and any(first <= start < last for first, last in counts):
                sentence = f"{sentence[:start]}{number.amount}{sentence[end:]}"
        return sentence


@dataclass(frozen=True)
class Checked:
    """One leg of a pivot, which gives only what passes the check: the two ends may have no facts in common."""

    name: str
    repairer: Repairer
    routes: Sequence[Translator]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        best = self.repairer.best(sentence, self.routes)
        return [] if best.findings else [best.text]
