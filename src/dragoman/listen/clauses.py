"""When a clause is settled enough to say, and when a turn is over."""

import regex
from rapidfuzz.distance import Prefix

from dragoman.facts import FactsReader
from dragoman.turn import Transcript

MIN_WORDS = 4  # before a comma; a shorter clause translates badly alone
PATIENCE_WORDS = 16  # of a clause with no mark in it, before any pause will do
SENTENCE_PAUSE_S = 0.3
TURN_PAUSE_S = 0.8
WAITING_PAUSE_S = 2.0  # after a dose, or where more must follow

_SENTENCE_END = regex.compile(r"(?<!\.\.)[.!?。！？؟।][\"”»]?$")
_CLAUSE_END = regex.compile(r"[,;:،؛，；：]$")


def settled_words(now: Transcript, before: Transcript | None, reader: FactsReader) -> int:
    """How many of the first words make a clause that is safe to say while the speaker goes on; often 0.

    `before` is the previous hypothesis, which must agree. Without one, the words after the clause vouch for it.
    """
    agreed = Prefix.similarity(_keys(now), _keys(before)) if before else len(now.words) - 3
    texts = [word.text for word in now.words]
    for count in range(1, min(agreed, len(texts) - 2) + 1):
        clause, rest = "".join(texts[:count]).strip(), "".join(texts[count:]).strip()
        ends = _SENTENCE_END.search(clause) or (count >= MIN_WORDS and _CLAUSE_END.search(clause))
        if ends and not (_waits(clause, reader) or reader.opens_with_correction(rest)):
            return count
    return 0


def pause_needed_s(heard: Transcript, reader: FactsReader, *, simultaneous: bool) -> float:
    """How long a silence after these words must last before they are taken as all that is coming."""
    if _waits(heard.text, reader):
        return WAITING_PAUSE_S
    whole = _SENTENCE_END.search(heard.text) and len(heard.words) > 1
    return (
        SENTENCE_PAUSE_S if simultaneous and (whole or len(heard.words) >= PATIENCE_WORDS) else TURN_PAUSE_S
    )


def _waits(clause: str, reader: FactsReader) -> bool:
    """Doses and allergies are never interpreted piecemeal."""
    return bool(reader.is_unfinished(clause) or reader.doses(clause) or reader.mentions_allergy(clause))


def _keys(transcript: Transcript) -> list[str]:
    return [regex.sub(r"\W", "", word.text.casefold()) for word in transcript.words]
