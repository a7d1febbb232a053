"""Where the clauses of a sentence begin."""

from collections.abc import Iterator, Sequence

from dragoman.facts.fact import Reading
from dragoman.facts.grammar import Chart, Match, covered, longest
from dragoman.facts.words import PAUSES, Word

_MARKS = frozenset(",;:،؛，；：")


def conjunctions(chart: Chart, groups: Sequence[Sequence[Match]]) -> list[Match]:
    """The conjunctions, but not the "and" of "two and a half"."""
    ends = {index: group[0].end for group in groups for index in range(group[0].start + 1, group[0].end)}
    found = (group[0] for group in longest(chart.all("break")))
    return [match for match in found if match.start not in ends and ends.get(match.start + 1, 0) <= match.end]


def numbered(words: Sequence[Word], groups: Sequence[Sequence[Match]], breaks: set[int]) -> list[int]:
    """Each word's clause. A clause ends at a mark or a conjunction that is not part of a fact."""
    inside = covered(group[0] for group in groups)
    clauses, clause = [], 0
    for index, word in enumerate(words):
        clause += index in breaks or (word.key in PAUSES and index not in inside)
        clauses.append(clause)
    return clauses


def run_ons(reading: Reading, chart: Chart) -> Iterator[int]:
    """The offset of each command that follows another in one clause, unless the word before leads up to it."""
    commands = {match.start for match in chart.all("command")}
    leads = {match.end for table in ("dangling", "subject", "break") for match in chart.all(table)}
    openers = {match.end for table in ("break", "filler") for match in chart.all(table)}
    opening, commanded = True, False
    for index, word in enumerate(reading.words):
        if word.key in PAUSES or word.span[0] in reading.conjunctions:
            opening, commanded = True, False
        elif index in commands and commanded and index not in leads:
            yield word.span[0]
        elif index in commands and (opening or index in openers):
            opening, commanded = False, True
        else:
            opening = False


def seams(reading: Reading, chart: Chart) -> Iterator[int]:
    """After a mark, and before a conjunction that joins whole clauses and is beyond the reach of a negation."""
    inside = {offset for fact in reading.facts for offset in range(fact.span[0] + 1, fact.span[1])}
    negations = {fact.span[0] for fact in reading.of("negation") if fact.certain}
    clause_starts = {match.start for table in ("command", "subject") for match in chart.all(table)}
    denied = False
    for index, word in enumerate(reading.words[1:], 1):
        before, start = reading.words[index - 1], word.span[0]
        denied |= before.span[0] in negations
        marked = before.key in _MARKS and word.key not in PAUSES and start not in inside
        joined = start in reading.conjunctions and before.span[0] not in reading.conjunctions
        if marked or (joined and not denied and not clause_starts.isdisjoint((index + 1, index + 2))):
            denied = False
            yield start
