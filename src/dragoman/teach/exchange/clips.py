"""A table's `audio` column: finding each file, and importing it."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dragoman.audio import RATE_HZ, read_audio
from dragoman.errors import InputError
from dragoman.tables import Row
from dragoman.teach.exchange.tally import Tally
from dragoman.teach.exchange.words import add_pairs, any_words_in, words_in
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.records import Pair
from dragoman.turn import Samples

AUDIO, SPEAKER, PROMPT = "audio", "speaker", "prompt"
SHORTEST_S, LONGEST_S = 0.1, 60
MAX_CLIPS = 50_000
SILENCE = 1e-4  # 80 dB under full scale
UNNAMED = "unnamed speaker"


class Clips:
    """The sound files that a table names, relative to its `folder`. With `within`, none outside that is read."""

    def __init__(self, folder: Path, within: Path | None = None) -> None:
        self._folder, self._within = folder, within
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, name: str) -> Path:
        """The name may be as another system writes it: with backslashes, or in another letter case."""
        if not name:
            raise InputError(f"it names no file under {AUDIO!r}")
        given, path = Path(name.replace("\\", "/")), self._folder
        try:
            for part in given.parts:
                path = path / part if (path / part).exists() else self._alike(path, part)
            if self._within and not path.resolve().is_relative_to(self._within.resolve()):
                raise InputError(f"{name} did not come with the table; zip the table with its recordings")
            if path.is_file():
                return path
        except OSError as error:
            raise InputError(f"{name} cannot be opened: {error.strerror}") from error
        remedy = (
            "zip the table with its recordings" if self._within else "give its path from the table's folder"
        )
        raise InputError(f"there is no file {name}; {remedy}")

    def _alike(self, folder: Path, name: str) -> Path:
        if folder not in self._listings:
            self._listings[folder] = {_folded(each.name): each for each in sorted(folder.glob("*"))}
        return self._listings[folder].get(_folded(name), folder / name)


def read_clip(path: Path, longest_s: float = LONGEST_S) -> Samples:
    """It stops decoding as soon as the file is too long."""
    chunks, length = [], 0
    try:
        for chunk in read_audio(path):
            chunks.append(chunk)
            if (length := length + len(chunk)) > longest_s * RATE_HZ:
                raise InputError(f"{path} is over {longest_s} seconds long; cut it into sentences")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}") from error
    return np.concatenate(chunks)


def add_recordings(lessons: Lessons, rows: Iterable[Row], clips: Clips, author: str, tally: Tally) -> None:
    """All the rows are checked before any sound is decoded, so a table past the limit is refused at once."""
    tag, source = lessons.pack.tag, lessons.pack.source
    found: dict[Path, Row] = {}
    for row in rows:
        if len(found) == MAX_CLIPS:
            raise InputError(f"{row.path} has over {MAX_CLIPS:,} recordings; split it")
        with tally.trying(row):
            if not row[tag]:
                raise InputError(f"{row[AUDIO] or 'it'} has no transcript under {tag!r}")
            first = found.setdefault(clips.find(row[AUDIO]), row)
            if first[tag] != row[tag]:
                raise InputError(
                    f"line {first.line} gives {row[AUDIO]} another transcript; keep one of the two"
                )
            tally.known += first is not row

    stored, pairs = {recording.path.name for recording in lessons.recordings()}, []
    for path, row in found.items():
        with tally.trying(row):
            text, translation = words_in(row, tag), any_words_in(row, source)
            speaker = lessons.person(row.get(SPEAKER) or UNNAMED)
            if speaker.voice == "withdrawn":
                raise InputError(f"{speaker.name} has withdrawn consent, so this recording is not kept")
            if path.name in stored:  # this pack's own export: a stored file is named for its sound
                tally.known += 1
                continue
            samples, prompt = read_clip(path), tidy(row.get(PROMPT, ""))
            if len(samples) < SHORTEST_S * RATE_HZ or not np.abs(samples).max() > SILENCE:
                raise InputError(
                    f"{row[AUDIO]} is silent or under {SHORTEST_S} seconds long; record it again"
                )
            if speaker.voice == "none":
                lessons.consent(speaker.name, voice="imported")
            new = lessons.add_recording(samples, speaker.name, text, translation=translation, prompt=prompt)
            tally.count("recordings", new, 1)
            if translation:
                pairs.append(Pair(translation, text, author=author))
    translations = Tally()
    add_pairs(lessons, pairs, translations)
    tally.added.update(translations.added)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
