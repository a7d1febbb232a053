"""What is wrong with a take, told while its speaker can still make another."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import regex

from dragoman.audio import RATE_HZ
from dragoman.listen.voice_activity import FRAME_S, Frame, frames_of, samples_of, speech_in
from dragoman.turn import Finding, Samples

if TYPE_CHECKING:
    from dragoman.listen.taught import TaughtRecogniser

FAINT_DB = -48  # of the speech, below full scale
CLIPPED_SHARE, FLAT_TOP = 0.002, 0.985  # of the speech's samples, and of its peak
NOISE_DB = 18  # the least by which speech should be louder than what is behind it
SLOWEST, FASTEST = 4.0, 28.0  # letters a second of speech, in an alphabet
SLACK_S, SLACK_LETTERS = 0.8, 4  # for a single word, which may be drawled or clipped
WORST_MISFIT = 4.2  # a take's own text is seldom over 3, and another sentence seldom under 6
LONGEST_JUDGED_S = 120
# A sign that writes a syllable takes about as long as two or three letters, and a digit as long as a word.
_SYLLABLE = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Ethiopic}\p{Canadian_Aboriginal}\p{Cherokee}\p{Vai}\p{Yi}]"
)
_LETTERS = (
    (regex.compile(r"[\p{L}\p{Mc}]"), 1.0),
    (regex.compile(_SYLLABLE), 1.5),
    (regex.compile(r"\p{N}"), 5.0),
)


def check_take(samples: Samples, text: str, recogniser: "TaughtRecogniser | None" = None) -> list[Finding]:
    """Findings of the kinds silence, clipping, noise and mismatch. With no `text`, only the sound is checked."""
    frames = frames_of(samples)
    if not (speech := speech_in(frames)):
        return [Finding("silence", "No speech can be heard. Check the microphone, and record it again.")]
    return [*_of_sound(frames), *_of_text(speech, text, recogniser)]


def _of_sound(frames: list[Frame]) -> Iterator[Finding]:
    voiced = [frame for frame in frames if frame.voiced]
    speech_db = float(np.quantile(_levels_db(voiced), 0.8))
    if speech_db < FAINT_DB:
        yield Finding(
            "silence", "The voice is very faint. Move closer to the microphone, and record it again."
        )
    # Against the take's own peak, since a browser or an editor may have turned it down after it clipped.
    size = np.abs(samples_of(voiced))
    if np.mean(size >= FLAT_TOP * min(1.0, size.max())) > CLIPPED_SHARE:
        yield Finding(
            "clipping", "The voice is too loud, and distorts. Move back a little, and record it again."
        )
    # A recorder may begin with exact zeros, which say nothing of the room. With no pause, it is not heard at all.
    live = [frame for frame in frames if frame.samples.any()]
    behind = [frame for frame in live if not frame.voiced]
    noise_db = np.median(_levels_db(behind)) if len(behind) * FRAME_S > 0.3 else min(_levels_db(live))
    if speech_db - noise_db < NOISE_DB:
        yield Finding(
            "noise", "There is much noise behind the voice. Find a quieter place, and record it again."
        )


def _of_text(speech: list[Frame], text: str, recogniser: "TaughtRecogniser | None") -> Iterator[Finding]:
    letters = sum(weight * len(pattern.findall(text)) for pattern, weight in _LETTERS)
    spoken_s, samples = FRAME_S * sum(frame.voiced for frame in speech), samples_of(speech)
    if not letters:
        return
    if letters > FASTEST * spoken_s + SLACK_LETTERS:
        yield Finding("mismatch", "This is too short for its text. Was part of it left out, or cut off?")
    elif spoken_s > letters / SLOWEST + SLACK_S:
        yield Finding("mismatch", "This is too long for its text. Was more said, or was it said twice?")
    elif recogniser and len(samples) <= LONGEST_JUDGED_S * RATE_HZ:
        misfit = recogniser.misfit(samples, text)
        if misfit is not None and misfit > WORST_MISFIT:
            yield Finding(
                "mismatch", "This does not sound like its text. Listen to it, and correct one or the other."
            )


def _levels_db(frames: list[Frame]) -> list[float]:
    return [float(20 * np.log10(frame.samples.std() + 1e-9)) for frame in frames]
