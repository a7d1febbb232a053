"""When a clause is settled enough to say, and when a turn is over."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import Prefix

from dragoman.facts import FactsReader
from dragoman.facts.words import split_words
from dragoman.turn import Transcript

MIN_WORDS = 4  # before a comma; a shorter clause translates badly alone
UNMARKED_WORDS = 6  # before a breath with no mark at it
FOLLOWING_WORDS, VOUCHING_WORDS = 2, 4
PATIENCE_WORDS = 16  # of a clause with no mark in it, before any pause will do
SENTENCE_PAUSE_S = 0.3
TURN_PAUSE_S = 0.8
WAITING_PAUSE_S = 2.0  # after a dose, or where more must follow

_SENTENCE_END = regex.compile(r"(?<!\.\.)[.!?。！？؟।][\"”»]?$")
_CLAUSE_END = regex.compile(r"[,;:،؛，；：]$")


def clause_ends(now: Transcript, before: Transcript | None, reader: FactsReader) -> Iterator[int]:
    """Each number of first words that is safe to say while the speaker goes on, the greatest first.

    The previous hypothesis must agree on those words, or else enough must follow them to vouch for them.
    """
    texts = [word.text for word in now.words]
    agreed = max(Prefix.similarity(_keys(now), _keys(before)) if before else 0, len(texts) - VOUCHING_WORDS)
    for count in range(min(agreed, len(texts) - FOLLOWING_WORDS), 0, -1):
        clause, rest = "".join(texts[:count]).strip(), "".join(texts[count:]).strip()
        marked = ends_sentence(clause) or (count >= MIN_WORDS and _CLAUSE_END.search(clause))
        next_words = split_words(texts[count])
        new_phrase = bool(next_words) and next_words[0].key in reader.vocabulary.function_words
        if not (marked or (count >= UNMARKED_WORDS and new_phrase)):
            continue
        # Whisper may put a full stop into a pause, so look for a fact that runs on as if it had not.
        bare = clause[:-1].rstrip() if marked else clause
        facts = reader.read(f"{bare} {rest}")
        runs_on = any(start < len(bare) < end for start, end in (fact.span for fact in facts))
        counted = any(fact.amount is not None and fact.span[1] == len(bare) for fact in facts)
        unfinished = reader.is_unfinished(clause) and not counted  # what follows has brought no unit
        if not (runs_on or unfinished or _is_vital(clause, reader) or reader.opens_with_correction(rest)):
            yield count


def pause_needed_s(heard: Transcript, reader: FactsReader, *, simultaneous: bool) -> float:
    """How long a silence after these words must last before they are taken as all that is coming."""
    if reader.is_unfinished(heard.text) or _is_vital(heard.text, reader):
        return WAITING_PAUSE_S
    whole = ends_sentence(heard.text) and len(heard.words) > 1
    return (
        SENTENCE_PAUSE_S if simultaneous and (whole or len(heard.words) >= PATIENCE_WORDS) else TURN_PAUSE_S
    )


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def _is_vital(clause: str, reader: FactsReader) -> bool:
    """Doses and allergies are never interpreted piecemeal."""
    return bool(reader.doses(clause) or reader.mentions_allergy(clause))


def _keys(transcript: Transcript) -> list[str]:
    return [regex.sub(r"\W", "", word.text.casefold()) for word in transcript.words]
