"""Reasons to ask the speaker whether she was heard right. No comparison of texts can find these."""

from collections.abc import Iterator

from dragoman.facts import FactsReader
from dragoman.facts.fact import NUMERIC
from dragoman.turn import Choice, Finding, Transcript

UNUSABLE_CONFIDENCE = 0.3
DOUBTFUL_CONFIDENCE = 0.6
CLEAR_LANGUAGE = 0.85
_MUST_BE_SURE = (*NUMERIC, "negation", "side", "drug")


def is_unusable(heard: Transcript) -> bool:
    return heard.unusable or (bool(heard.text) and heard.confidence < UNUSABLE_CONFIDENCE)


def doubts(heard: Transcript, reader: FactsReader) -> Iterator[Finding | Choice]:
    """What to tell the speaker, and what she may have said instead."""
    pack = reader.pack
    if is_unusable(heard) or heard.skipped_s is not None:
        yield Finding("unheard", pack.message("turns", "part_lost"))
    elif heard.confidence < DOUBTFUL_CONFIDENCE:
        yield Finding("doubt", pack.message("turns", "doubt", said=heard.text))
    if heard.language_probability < CLEAR_LANGUAGE:
        yield Finding("language", pack.message("turns", "language", language=pack.own_name))
    if rival := next(
        (other for other in heard.alternatives if not same_facts(heard.text, other, reader)), None
    ):
        yield Finding("doubt", pack.message("turns", "either", said=heard.text, other=rival))
        yield Choice("heard", rival, rival)


def read_back(text: str, reader: FactsReader, *, allergies: bool) -> Iterator[Finding]:
    """What is confirmed however sure the recogniser is: "fifteen" may have been heard as "fifty"."""
    if doses := reader.doses(text):
        said = ", ".join(text[start:end] for start, end in doses)
        yield Finding("dose", reader.pack.message("turns", "dose", said=said), doses[0])
    if allergies and reader.mentions_allergy(text):
        yield Finding("allergy", reader.pack.message("turns", "allergy"))


def same_facts(one: str, other: str, reader: FactsReader) -> bool:
    """Whether each vital fact that one text is certain of is at least a possible reading of the other."""
    both = [[fact for fact in reader.read(text) if fact.kind in _MUST_BE_SURE] for text in (one, other)]
    return all(
        any(twin.kind == "negation" if fact.kind == "negation" else fact.agrees_with(twin) for twin in others)
        for facts, others in (both, both[::-1])
        for fact in facts
        if fact.certain
    )
