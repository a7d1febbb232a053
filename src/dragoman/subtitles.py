"""SRT and WebVTT subtitles for the turns of a recording."""

import html
import textwrap
from collections.abc import Iterable, Iterator
from typing import Literal

from dragoman.turn import Turn

LINE_CHARACTERS = 42
LINGER_S = 0.8  # after the words end, if the next have not begun


def subtitles(turns: Iterable[Turn], form: Literal["srt", "vtt"]) -> str:
    """A held turn shows the speaker's own words in brackets, since its translation may be wrong."""
    cues = [cue for turn in turns for cue in _cues(turn)]
    blocks = ["WEBVTT\n"] if form == "vtt" else []
    for number, (start_s, end_s, text) in enumerate(cues, 1):
        end_s = min(end_s + LINGER_S, cues[number][0]) if number < len(cues) else end_s + LINGER_S
        times = " --> ".join(_time(at_s, "." if form == "vtt" else ",") for at_s in (start_s, end_s))
        # SRT has no escapes, so what would be markup there is written with look-alikes.
        text = (
            html.escape(text, quote=False) if form == "vtt" else text.translate(str.maketrans("<>{}", "‹›()"))
        )
        blocks.append(f"{number}\n{times}\n{text}\n")
    return "\n".join(blocks)


def _cues(turn: Turn) -> Iterator[tuple[float, float, str]]:
    """Two lines at a time, each pair with its share of the turn's time."""
    if not turn.span_s:
        return
    text = turn.translation if turn.verdict == "speak" else f"[? {turn.heard}]"
    lines = textwrap.wrap(text, LINE_CHARACTERS)
    start_s, end_s = turn.span_s
    character_s = (end_s - start_s) / sum(map(len, lines))
    for pair in (lines[at : at + 2] for at in range(0, len(lines), 2)):
        end_s = start_s + character_s * sum(map(len, pair))
        yield start_s, end_s, "\n".join(pair)
        start_s = end_s


def _time(at_s: float, separator: str) -> str:
    seconds, milliseconds = divmod(round(at_s * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{milliseconds:03}"
