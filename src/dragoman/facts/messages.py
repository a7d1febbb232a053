"""A difference, told in the speaker's language."""

from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading
from dragoman.facts.reader import FactsReader
from dragoman.facts.wording import in_digits, worded
from dragoman.turn import Finding


def finding(difference: Difference, source: Reading, translation: Reading, reader: FactsReader) -> Finding:
    """`reader` is the source language's: its vocabulary names what the translation says."""
    said, given, vocabulary = difference.said, difference.given, reader.vocabulary
    words = {}
    if said:
        words["said"] = _clause(said, source) if said.kind == "negation" else source.quote(said.span)
    if given:
        words["given"] = worded(given, vocabulary) or translation.quote(given.span)
    if said and given and said.kind == given.kind == "quantity":
        if not said.certain or said.amount == 1:
            words["said"] = worded(said, vocabulary) or words["said"]
        if said.unit == given.unit:
            words["given"] = in_digits(given, vocabulary)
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
