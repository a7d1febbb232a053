"""A difference, told in the speaker's language."""

from fractions import Fraction

from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading, figure
from dragoman.facts.reader import FactsReader
from dragoman.turn import Finding


def finding(difference: Difference, source: Reading, translation: Reading, reader: FactsReader) -> Finding:
    """`reader` is the source language's: its vocabulary names what the translation says."""
    said, given = difference.said, difference.given
    words = {}
    if said:
        words["said"] = _clause(said, source) if said.kind == "negation" else source.quote(said.span)
    if given:
        words["given"] = _named(given, reader) or translation.quote(given.span)
    if said and given and said.kind == given.kind == "quantity":
        words["said"] = _amount(said, reader) if not said.certain or said.amount == 1 else words["said"]
        if said.unit == given.unit:
            words["given"] = _number(given.amount, reader)
    if difference.wording:
        wording = difference.wording
    elif said and given:
        wording = "changed" if said.kind in (*NUMERIC, "number") else "changed_words"
    else:
        wording = "lost" if said else "added"
    message = reader.pack.message("findings", wording, **words)
    return Finding(difference.kind, message, said.span if said else None, given.span if given else None)


def _clause(fact: Fact, reading: Reading) -> str:
    ends = [clause[-1].span[1] for clause in reading.content if clause[-1].span[1] >= fact.span[1]]
    return reading.quote((fact.span[0], ends[0] if ends else fact.span[1]))


def _named(fact: Fact, reader: FactsReader) -> str | None:
    label = reader.vocabulary.grammar.label
    if fact.kind == "frequency":
        times = _amount(Fact("quantity", "", fact.span, fact.times, unit="time"), reader)
        interval = label("unit", fact.unit or "") if fact.amount == 1 else _amount(fact, reader)
        return reader.pack.message("findings", "frequency", times=times, interval=interval)
    if fact.kind == "time":
        return fact.value
    if fact.amount is not None:
        return _amount(fact, reader)
    if fact.kind == "month":
        return label("month", fact.value.removeprefix("month "))
    return label(fact.kind, fact.value)


def _amount(fact: Fact, reader: FactsReader) -> str:
    plural = fact.amount is not None and fact.amount > 1
    unit = reader.vocabulary.grammar.label("unit", fact.unit or "", plural=plural) or fact.unit
    return " ".join(filter(None, (_number(fact.amount, reader), unit)))


def _number(amount: Fraction | None, reader: FactsReader) -> str:
    return figure(amount or Fraction(0)).replace(".", reader.vocabulary.numerals.decimal_mark)
