"""Leaving out the pairs that would teach a network something wrong."""

import math
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Sequence

from dragoman.teach.records import Pair

Texts = list[tuple[str, str]]
"""Sentences, each with its translation."""

MOST_RATIO = 2.5  # against the usual ratio of the two languages' lengths
SLACK_CHARACTERS = 15  # short sentences differ more
CORRECTION_COPIES = 3
_NUMBER = re.compile(r"\d+")


def clean(pairs: Sequence[Pair]) -> tuple[Texts, dict[str, int]]:
    """What is left, and how many were left out for each reason. A correction overrules other translations."""
    corrected = {pair.source: pair.target for pair in pairs if pair.kind == "correction"}
    usual = statistics.median(math.log(len(pair.target) / len(pair.source)) for pair in pairs) if pairs else 0
    kept: dict[tuple[str, str], None] = {}
    dropped: Counter[str] = Counter()
    for pair in pairs:
        if pair.source in corrected:
            fault = "" if corrected[pair.source] == pair.target else "corrected since"
        else:
            fault = _fault(pair.source, pair.target, math.exp(usual))
        if fault or (pair.source, pair.target) in kept:
            dropped[fault or "repeated"] += 1
        else:
            kept[pair.source, pair.target] = None
    return [*kept, *list(corrected.items()) * (CORRECTION_COPIES - 1)], dict(dropped)


def _fault(source: str, target: str, usual_ratio: float) -> str:
    if source.count(" ") >= 2 and source.casefold() == target.casefold():
        return "not translated"
    ratio = (len(target) / usual_ratio + SLACK_CHARACTERS) / (len(source) + SLACK_CHARACTERS)
    if not 1 / MOST_RATIO < ratio < MOST_RATIO:
        return "lengths differ"
    # One side may spell a number out, or add one ("3 pm", "15 h 00"), but the two should not contradict each other.
    if (said := _digits(source)) and (given := _digits(target)) and said - given and given - said:
        return "numbers differ"
    return ""


def _digits(text: str) -> Counter[int]:
    return Counter(unicodedata.digit(digit) for number in _NUMBER.findall(text) for digit in number)
