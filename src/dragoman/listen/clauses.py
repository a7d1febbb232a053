"""When a clause is settled enough to say, and when a turn is over."""

from collections.abc import Iterator
from dataclasses import replace

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from dragoman.facts import FactsReader
from dragoman.facts.words import split_words
from dragoman.listen.voice_activity import FRAME_S, Frame, quietest
from dragoman.turn import Transcript

MIN_WORDS = 4  # before a comma; a shorter clause translates badly alone
UNMARKED_WORDS = 6  # before a breath with no mark at it
FOLLOWING_WORDS, VOUCHING_WORDS = 2, 4
PATIENCE_WORDS = 16  # of a clause with no mark in it, before any pause will do
SAME_WORD = 80  # likeness of spelling, out of 100
SENTENCE_PAUSE_S = 0.3
TURN_PAUSE_S = 0.8
WAITING_PAUSE_S = 2.0  # after a dose, or where more must follow

_SENTENCE_END = regex.compile(r"(?<!\.\.)[.!?。！？؟।][\"”»]?$")
_CLAUSE_END = regex.compile(r"[,;:،؛，；：]$")


def clause_ends(now: Transcript, before: Transcript | None, reader: FactsReader) -> Iterator[int]:
    """Each number of first words that is safe to say while the speaker goes on: sentences, then lesser breaks.

    The previous hypothesis must agree on those words, or else enough must follow them to vouch for them.
    """
    texts = [word.text for word in now.words]
    agreed = max(Prefix.similarity(_keys(now), _keys(before)) if before else 0, len(texts) - VOUCHING_WORDS)
    counts = range(min(agreed, len(texts) - FOLLOWING_WORDS), 0, -1)
    sentences = [count for count in counts if ends_sentence(texts[count - 1])]
    clauses = [count for count in counts if count >= MIN_WORDS and _CLAUSE_END.search(texts[count - 1])]
    phrases = [count for count in counts if count >= UNMARKED_WORDS and _opens_phrase(texts[count], reader)]
    for count in dict.fromkeys((*sentences, *clauses, *phrases)):
        if _may_stand_alone("".join(texts[:count]).strip(), "".join(texts[count:]).strip(), reader):
            yield count


def _opens_phrase(word: str, reader: FactsReader) -> bool:
    return any(first.key in reader.vocabulary.function_words for first in split_words(word)[:1])


def _may_stand_alone(clause: str, rest: str, reader: FactsReader) -> bool:
    # Whisper may put a full stop into a pause, so look for a fact that runs on as if it had not.
    bare = regex.sub(r"[\s\p{P}]+$", "", clause)
    facts = reader.read(f"{bare} {rest}")
    runs_on = any(start < len(bare) < end for start, end in (fact.span for fact in facts))
    counted = any(fact.amount is not None and fact.span[1] == len(bare) for fact in facts)
    unfinished = reader.is_unfinished(clause) and not counted  # what follows has brought no unit
    return not (runs_on or unfinished or _is_vital(clause, reader) or reader.opens_with_correction(rest))


def without_false_stops(text: str, reader: FactsReader) -> str:
    """Whisper ends a sentence at a long pause, even between an amount and its unit: "Take two. Tablets." """
    for stop in reversed(list(regex.finditer(r"(?<=\w)(?:\.+|…) (\p{L})", text))):
        before, at = text[: stop.start()], stop.start()
        joined = f"{before} {stop[1].lower()}{text[stop.end() :]}"
        if reader.is_unfinished(before):
            dosed = any(end == at for _, end in reader.doses(before))
            ends = [end for start, end in (fact.span for fact in reader.read(joined)) if start < at < end]
            # "Go to room four. Tablets are there." stays as it is.
            if ends and (dosed or joined[ends[0] :][:1] in ".,"):
                text = joined
    return text


def going_on(heard: Transcript) -> Transcript:
    """Whisper ends whatever it is given with a full stop, even the first half of a sentence."""
    text, *english = (
        regex.sub(r"(?<=\w)[.,]*$", ",", each, count=1) for each in (heard.text, *heard.english)
    )
    return replace(heard, text=text, english=tuple(english))


def gap_after(frames: list[Frame], heard: Transcript, count: int) -> int | None:
    """The frame to cut at after `count` words, if the sound has a gap there that no word runs across."""
    start, end = (round(word.time_s / FRAME_S) for word in heard.words[count - 1 : count + 1])
    if not 0 < start + 3 < end < len(frames):
        return None
    cut = quietest(frames, start + 3, end)
    loudness = [frame.samples.std() for frame in frames]
    quiet = max(loudness[cut - 1 : cut + 2]) < 0.2 * sum(loudness) / len(loudness)
    return cut if quiet or not frames[cut].voiced else None


def ends_alike(clause: Transcript, whole: Transcript, count: int) -> bool:
    """Whether the sound up to a cut, heard alone, ends on the word that the cut was meant to follow."""
    last, meant = "".join(_keys(clause)[-1:]), _keys(whole)[count - 1]
    return fuzz.ratio(last, meant) >= SAME_WORD or (bool(last) and last.isdigit() != meant.isdigit())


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
