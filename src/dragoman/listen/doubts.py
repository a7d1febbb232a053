"""Reasons to ask the speaker whether she was heard right. No comparison of texts can find these."""

from collections import Counter
from collections.abc import Iterator

from dragoman.facts import Fact, FactsReader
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


def same_facts(one: str, other: str, reader: FactsReader) -> bool:
    def vital(facts: tuple[Fact, ...]) -> Counter[tuple[str, str]]:
        sure = (fact for fact in facts if fact.certain and fact.kind in _MUST_BE_SURE)
        return Counter((fact.kind, "" if fact.kind == "negation" else fact.value) for fact in sure)

    return vital(reader.read(one)) == vital(reader.read(other))
