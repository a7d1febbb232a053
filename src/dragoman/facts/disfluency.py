"""Speech as it comes: clauses that are not over yet, and speakers who correct themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dragoman.facts.fact import NUMERIC, Fact, Reading
from dragoman.facts.grammar import Chart
from dragoman.facts.vocabulary import Vocabulary
from dragoman.facts.words import PAUSES, Word
from dragoman.turn import Span

_CORRECTABLE = (
    *NUMERIC,
    "unit",
    "side",
    "body",
    "drug",
    "route",
    "order",
    "day",
    "daypart",
    "month",
    "person",
)
_CAPITALISED = ("drug", "day", "month")
_MAX_LEAD_WORDS = 4
_MAX_TAIL_WORDS = 6


class Marker(NamedTuple):
    """A run such as ", no, sorry,". It is `sure` unless it could be an ordinary "no" or "that is"."""

    span: Span
    sure: bool


def markers(reading: Reading, chart: Chart) -> Iterator[Marker]:
    words, index = reading.words, 0
    while index < len(words):
        end, sure = index, False
        while matches := chart.at("correction", end):
            match = max(matches, key=lambda match: match.end)
            end, sure = match.end, sure or match.fact.certain
            while end < len(words) and words[end].key in PAUSES:
                end += 1
        if end > index and (sure or end == len(words) or words[end - 1].key in PAUSES):
            yield Marker((words[index].span[0], words[end - 1].span[1]), sure)
        index = max(end, index + 1)


def is_unfinished(reading: Reading, chart: Chart, *, negation_comes_last: bool) -> bool:
    """A full stop proves little: a recogniser puts one wherever the sound ends."""
    spoken = [index for index, word in enumerate(reading.words) if word.key not in PAUSES]
    if not spoken or reading.words[-1].key == "?":
        return False
    end = reading.words[spoken[-1]].span[1]
    if negation_comes_last and reading.words[-1].key not in ".!。！？":
        return True
    last = [fact for fact in reading.facts if fact.span[1] == end]
    if any(fact.kind == "quantity" and fact.unit is None for fact in last):
        return True
    if any(m.span[1] >= end and _follows_fact_or_pause(m, reading) for m in markers(reading, chart)):
        return True
    ends_a_phrase = any(fact.span[0] < reading.words[spoken[-1]].span[0] and fact.unit for fact in last)
    return not ends_a_phrase and any(match.end == spoken[-1] + 1 for match in chart.all("dangling"))


def _follows_fact_or_pause(marker: Marker, reading: Reading) -> bool:
    before = [word for word in reading.words if word.span[1] <= marker.span[0]]
    return bool(before) and (
        before[-1].key in PAUSES or any(f.span[1] == before[-1].span[1] for f in reading.of(*_CORRECTABLE))
    )


def opens_with_correction(reading: Reading, chart: Chart, earlier: Sequence[Fact] | None) -> bool:
    first = next(markers(reading, chart), None)
    if first is None or _between(reading, 0, first.span[0]):
        return False
    return any(
        earlier is None or any(_replaces(new, old, first) and new.value != old.value for old in earlier)
        for new in _candidates(reading, first)
    )


def corrected(reading: Reading, chart: Chart, vocabulary: Vocabulary) -> str | None:
    """The text with its first self-correction carried out, if it has one that leaves no doubt."""
    for marker in markers(reading, chart):
        for new in _candidates(reading, marker):
            earlier = [f for f in reading.facts if f.span[1] <= marker.span[0] and _replaces(new, f, marker)]
            differs = earlier and earlier[-1].value != new.value
            if differs and (text := _splice(reading, earlier[-1], marker, new, vocabulary)):
                return text
    return None


def _candidates(reading: Reading, marker: Marker) -> Iterator[Fact]:
    for fact in reading.of(*_CORRECTABLE):
        if fact.span[0] >= marker.span[1]:
            if len(_between(reading, marker.span[1], fact.span[0])) > _MAX_LEAD_WORDS:
                return
            if not _is_article(fact, reading):
                yield fact


def _is_article(fact: Fact, reading: Reading) -> bool:
    """A doubtful 1 that a word follows, as in "a rash"."""
    following = next((word for word in reading.words if word.span[0] >= fact.span[1]), None)
    doubtful = fact.kind == "quantity" and not fact.certain and not fact.unit
    return doubtful and following is not None and following.key not in PAUSES


def _replaces(new: Fact, old: Fact, marker: Marker) -> bool:
    """ "One tablet, that is, 500 mg" says the same thing twice; "ten, sorry, five days" does not."""
    if new.kind not in NUMERIC or old.kind not in NUMERIC:
        return new.kind == old.kind
    if any(fact.kind == "quantity" and not fact.unit for fact in (new, old)):
        return True
    return new.kind == old.kind and (marker.sure or new.unit == old.unit or new.amount == old.amount)


def _splice(reading: Reading, old: Fact, marker: Marker, new: Fact, vocabulary: Vocabulary) -> str | None:
    """The speaker may go back a few words (the lead) and may say the words after the slip (the tail) again."""
    text = reading.text
    before = _between(reading, 0, old.span[0])
    lead = _between(reading, marker.span[1], new.span[0])
    tail = _between(reading, old.span[1], marker.span[0])
    rest = _between(reading, new.span[1], len(text))
    redone = before[len(before) - len(lead) :] if len(lead) <= len(before) else []
    articles = len(redone) == len(lead) and all(
        word.key in vocabulary.function_words for word in (*lead, *redone)
    )
    denies = any(marker.span[1] <= f.span[0] < new.span[0] for f in reading.of("negation"))
    if len(tail) > _MAX_TAIL_WORDS or not (_keys(redone) == _keys(lead) or (articles and not denies)):
        return None
    if any(
        word.key in PAUSES
        for word in reading.words
        if tail and old.span[1] <= word.span[0] < tail[-1].span[0]
    ):
        return None
    head = text[: redone[0].span[0] if redone else old.span[0]]
    repair = text[lead[0].span[0] if lead else new.span[0] : new.span[1]]
    if not head.strip() and text[len(head)].isupper():
        repair = repair[0].upper() + repair[1:]
    elif not text[len(head)].isupper() and (lead or new.kind not in _CAPITALISED):
        repair = repair[0].lower() + repair[1:]  # the recogniser began a sentence after "Sorry."
    kept = text[old.span[1] : tail[-1].span[1]] if tail else ""
    if (
        new.kind == "quantity" and not new.unit and (old.unit or old.kind == "time")
    ):  # only the number changes
        numbers = [number for number in reading.numerals if old.span[0] <= number.span[0] < old.span[1]]
        if len(numbers) != 1:
            return None
        unit = text[numbers[0].span[1] : old.span[1]]
        if old.kind != "frequency" and (name := unit.rpartition(" ")[2]):
            plural = (new.upper or new.amount or 0) > 1
            unit = unit.removesuffix(name) + vocabulary.grammar.inflected(name, plural=plural)
        head, kept = text[: numbers[0].span[0]], unit + kept
        repair = reading.quote(new.span).lower() if head.strip() else repair
    elif tail and _keys(rest[: len(tail)]) == _keys(tail):
        kept = ""
    goes_on = rest and not PAUSES.intersection(text[new.span[1] : rest[0].span[0]])
    if tail and kept and goes_on:  # nothing tells whether the new words replace the tail or add to it
        return None
    return head + repair + kept + text[new.span[1] :]


def _between(reading: Reading, start: int, end: int) -> list[Word]:
    return [word for word in reading.words if start <= word.span[0] < end and word.key not in PAUSES]


def _keys(words: Sequence[Word]) -> list[str]:
    return [word.key for word in words]
