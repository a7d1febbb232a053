"""Other ways to put a sentence to a weak translator. What comes back is checked against the original."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz

from dragoman.facts import Fact, FactsReader
from dragoman.facts.fact import overlap
from dragoman.facts.units import is_dose
from dragoman.facts.wording import in_digits, worded
from dragoman.terms import Occurrence, spliced
from dragoman.turn import Finding

_WORDED_WHOLE = ("frequency", "date", "time")
_ARTICLE_LETTERS = 3
_SAME_DRUG = 60  # likeness of spelling, out of 100
_NOUNS = ("unit", "drug", "body", "daypart", "day", "month")


def as_sentence(text: str) -> str:
    """As translators learned to expect it, with a capital and a full stop."""
    return text[:1].upper() + text[1:] + "." * text[-1:].isalnum()


def as_clause(translation: str, clause: str) -> str:
    """Without the capital and full stop that would part it from the rest of its sentence."""
    if clause[:1].islower() and not translation[1:2].isupper():
        translation = translation[:1].lower() + translation[1:]
    return translation if clause.endswith(".") else translation.removesuffix(".")


def with_digits(sentence: str, reader: FactsReader) -> str:
    """Translators copy digits, and garble "one and a half" or "1,000"."""
    if reader.vocabulary.partial:  # it may read only a part of a number: the "hundred" of "two hundred"
        return sentence
    reading, edits = reader.parse(sentence), []
    for fact in reading.of("quantity", "duration"):
        inside = [n for n in reading.numerals if n.kind == "number" and overlap(n.span, fact.span)]
        if amount := _amount(fact):
            edits.append(Occurrence(*amount.span, in_digits(fact, reader.vocabulary)))
        elif fact.certain:
            edits += [Occurrence(*number.span, in_digits(number, reader.vocabulary)) for number in inside]
    return spliced(sentence, edits)


def canonical(sentence: str, reader: FactsReader) -> str:
    """In the pack's plainest words, with one form for each frequency, date and time."""
    sentence = reader.simplified(sentence)
    facts = filter(_is_clear, reader.parse(sentence).of(*_WORDED_WHOLE))
    edits = (Occurrence(*f.span, words) for f in facts if (words := worded(f, reader.vocabulary)))
    return with_digits(spliced(sentence, edits), reader)


def from_vocabulary(
    sentence: str, findings: Iterable[Finding], source: FactsReader, target: FactsReader
) -> Iterator[Occurrence[str]]:
    """The target's own words for the facts that the findings blame, where it has them."""
    facts = source.read(sentence)
    for finding in findings:
        for fact in facts:
            if not _blames(finding, fact):
                continue
            copied = finding.kind == "untranslated" and fact.kind == "topic"
            written = sentence[slice(*fact.span)].split()  # "cuillères à café", "level teaspoons"
            plural = any(
                word.endswith(source.vocabulary.plural_endings) for word in (written[0], written[-1])
            )
            if fact.kind in ("quantity", "duration"):
                whole = _amount(fact) and all(
                    p.kind in ("amount", "range", "decimal", "unit") for p in fact.parts
                )
                pieces = [fact] if whole else [part for part in fact.parts if part.kind == "unit"]
                plural = (fact.upper or fact.amount or 0) > 1
            else:
                pieces = (
                    [fact] if copied or (_is_clear(fact) and fact.kind in (*_WORDED_WHOLE, *_NOUNS)) else []
                )
            for piece in filter(_has_one_name, pieces):
                words = worded(piece, target.vocabulary, plural=plural)
                said = sentence[slice(*piece.span)].casefold()
                # A drug's own name is spelled alike in each language; "the morning-after pill" has only a class's.
                if words and (piece.kind != "drug" or fuzz.ratio(said, words.casefold()) >= _SAME_DRUG):
                    yield Occurrence(*piece.span, words)


def _blames(finding: Finding, fact: Fact) -> bool:
    """A number that only the translation has is often what is left of a garbled "1 time per day"."""
    if finding.source_span:
        return overlap(fact.span, finding.source_span)
    return finding.kind == "number" and fact.kind == "frequency"


def _has_one_name(fact: Fact) -> bool:
    """A "pump" is not always a puff, and "long-acting insulin" does not say which."""
    units = (part for part in (fact, *fact.parts) if part.kind == "unit")
    return all(unit.certain for unit in units) and not (fact.kind == "drug" and "/" in fact.value)


def _is_clear(fact: Fact) -> bool:
    """Words with two readings are never reworded, as that would choose: "at seven" is not always 7:00."""
    return fact.certain and not fact.others


def _amount(fact: Fact) -> Fact | None:
    """The words that give all of a measured amount, as those before the unit in "a tablet and a half" do not."""
    whole = (part for part in fact.parts if (part.amount, part.upper) == (fact.amount, fact.upper))
    amount = next(whole, None) if fact.unit else None
    if not amount:
        return None
    article = fact.amount == 1 and amount.span[1] - amount.span[0] <= _ARTICLE_LETTERS
    if amount.certain or (article and is_dose(fact)):  # "a tablet", but not "another dose" or "both feet"
        return amount
    return None
