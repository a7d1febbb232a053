"""A voice built from one speaker's recordings, by unit selection (Hunt and Black, 1996).

A unit is half of a sound. A linear model says what each unit of a new sentence should be like; the recorded units
that come closest, in like surroundings, and that join smoothly, are played one after another.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dragoman.audio import RATE_HZ
from dragoman.packs import Pack
from dragoman.speak.taught.files import reading
from dragoman.speak.taught.phonetics import distance, is_vowel, nearest
from dragoman.speak.taught.pronouncer import Pronouncer
from dragoman.speak.taught.rules import Floats, Ids
from dragoman.speak.taught.transcription import QUESTION, Transcriber, Word
from dragoman.speak.taught.waveform import Sound, paced
from dragoman.speak.voice import TaughtVoice
from dragoman.turn import Samples

UNITS, SOUNDS = "units.npz", "sounds.json"
SILENCE = 0  # the number of the first sound, which is written ""
PLACES = 8  # syllables are counted up to this from the ends of a phrase
# The columns of a context. The near neighbour is the one that this half of the sound touches.
SOUND, HALF, NEAR, FAR, BEYOND, VOWEL_BEFORE, VOWEL_AFTER, WORD_EDGE, FROM_START, TO_END, ASKING = range(11)
CANDIDATES = 60
CAREFUL = 0.25  # added to the length expected, since the shortest units are the most slurred
PAUSE_S = 0.2
DYING_AWAY = RATE_HZ // 20  # kept after a last unit that a pause followed
# Weights of the costs.
OTHER_SOUND, OTHER_NEAR, OTHER_FAR, OTHER_EDGE = 8.0, 1.0, 0.25, 0.1
TARGET, DOUBT, JOIN, ANY_JOIN = 1.0, 1.0, 1.0, 0.2


@dataclass(frozen=True)
class Units:
    contexts: Ids  # [units, 11]
    spans: Ids  # [units, 2], in samples
    qualities: Floats  # [units, n]: spectrum, loudness, pitch and length, scaled by how much each matters
    edges: Floats  # [units, 2, m]: the like at each end
    doubts: Floats  # [units]: how unlike its label the unit sounds
    model: Floats  # [features, n]: the qualities to expect in a context

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / UNITS) as arrays:
            return cls(*(arrays[each.name] for each in fields(cls)))


def contexts(phrase: Sequence[Sequence[int]], vowels: Sequence[bool], asking: bool) -> Ids:
    """Two rows for each sound of words that are said between two pauses."""
    sounds = [sound for word in phrase for sound in word]
    edges = [(at == 0, at == len(word) - 1) for word in phrase for at in range(len(word))]
    padded = [SILENCE, SILENCE, *sounds, SILENCE, SILENCE]
    syllables = [SILENCE, *(sound for sound in sounds if vowels[sound]), SILENCE]
    rows, passed = [], 0
    for at, sound in enumerate(sounds):
        following = passed + 1 + vowels[sound]
        place = min(passed, PLACES - 1), min(len(syllables) - 1 - following, PLACES - 1), asking
        for half, side in enumerate((-1, 1)):
            around = (padded[at + 2 + step] for step in (side, -side, 2 * side))
            rows.append(
                [sound, half, *around, syllables[passed], syllables[following], edges[at][half], *place]
            )
        passed += vowels[sound]
    return np.array(rows)


def features(rows: Ids, vowels: Sequence[bool]) -> tuple[Ids, int]:
    """For the linear model: the features that hold of each unit, and how many features there are."""
    half, count = rows[:, HALF], len(vowels)
    kind = 2 * np.array(vowels)[rows[:, SOUND]] + half
    columns = [(2 * rows[:, SOUND] + half, 2 * count)]
    columns += ((4 * rows[:, c] + kind, 4 * count) for c in (NEAR, FAR, BEYOND, VOWEL_BEFORE, VOWEL_AFTER))
    columns += ((4 * rows[:, c] + kind, 4 * PLACES) for c in (WORD_EDGE, FROM_START, TO_END))
    columns.append((rows[:, ASKING] * (1 + rows[:, TO_END]), PLACES + 1))
    starts = np.cumsum([0, *(size for _, size in columns)])
    return np.stack([values for values, _ in columns], 1) + starts[:-1], int(starts[-1])


class BuiltVoice(TaughtVoice):
    """It reads by the pronunciations that it was built with, since its units are labelled by those."""

    name = "built"
    rate_hz = RATE_HZ

    def __init__(self, pack: Pack, folder: Path) -> None:
        self._transcriber = Transcriber(pack, Pronouncer.load(folder))
        with reading(folder):
            self._sound, self._units = Sound(folder), Units.load(folder)
            names = json.loads((folder / SOUNDS).read_bytes())
            self._ids = {name: id for id, name in enumerate(names) if id != SILENCE}
            self._vowels = list(map(is_vowel, names))
            self._distances = np.array(
                [[distance(one, other) for other in names] for one in names], np.float32
            )
            self._pools = {(id, half): self._pool(id, half) for id in self._ids.values() for half in (0, 1)}
            if not 0 <= self._units.spans.min() <= self._units.spans.max() <= len(self._sound):
                raise ValueError("its sound is cut off")
            self._say([Word(tuple(self._ids)[:2])])  # shapes that do not fit must show now

    def check(self, sentence: str) -> None:
        self._transcriber.transcribe(sentence)

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        said, start = self._transcriber.transcribe(sentence), 0
        for end, word in enumerate(said, 1):
            if word.mark or end == len(said):
                pause = round(PAUSE_S * RATE_HZ) if end < len(said) else 0
                yield paced(np.pad(self._say(said[start:end]), (0, pause)), speed)
                start = end

    def _pool(self, sound: int, half: int) -> Ids:
        """The units of a sound; for a rare one, also those of the sounds most like it."""
        rows = self._units.contexts
        same_half = np.flatnonzero(rows[:, HALF] == half)
        distances = self._distances[sound, rows[same_half, SOUND]]
        enough = min(CANDIDATES, len(distances)) - 1
        return np.asarray(same_half[distances <= np.partition(distances, enough)[enough]])

    def _say(self, phrase: Sequence[Word]) -> Samples:
        ids = [
            [self._ids[near] for each in word.sounds for near in nearest(each, self._ids)] for word in phrase
        ]
        spans: list[tuple[int, int]] = []
        chosen = self._select(contexts(ids, self._vowels, phrase[-1].mark == QUESTION))
        for start, end in self._units.spans[chosen]:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
        if self._units.contexts[chosen[-1], NEAR] == SILENCE:
            spans[-1] = spans[-1][0], spans[-1][1] + DYING_AWAY
        return np.clip(self._sound.joined(spans), -1, 1)

    def _select(self, wanted: Ids) -> list[int]:
        """The run of units with the least target and join costs (Viterbi)."""
        units = self._units
        expected = units.model[features(wanted, self._vowels)[0]].sum(1)
        expected[:, -1] += CAREFUL
        stages: list[Ids] = []
        origins = []
        totals = np.zeros(0, np.float32)
        for row, qualities in zip(wanted, expected, strict=True):
            pool = self._pools[row[SOUND], row[HALF]]
            costs = self._target_costs(pool, row, qualities)
            kept = np.argsort(costs)[:CANDIDATES]
            if stages:  # what follows a good unit in its recording always gets a hearing
                kept = np.union1d(
                    kept, np.flatnonzero(np.isin(pool, stages[-1][np.argsort(totals)[:20]] + 1))
                )
                paths = totals[:, None] + self._join_costs(stages[-1], pool[kept])
                origins.append(paths.argmin(0))
            totals = costs[kept] + (paths.min(0) if stages else 0)
            stages.append(pool[kept])
        path = [int(totals.argmin())]
        for origin in reversed(origins):
            path.append(origin[path[-1]])
        return [stage[at] for stage, at in zip(stages, reversed(path), strict=True)]

    def _target_costs(self, pool: Ids, row: Ids, qualities: Floats) -> NDArray[np.floating]:
        units, rows = self._units, self._units.contexts[pool]
        costs = TARGET * ((units.qualities[pool] - qualities) ** 2).sum(1) + DOUBT * units.doubts[pool]
        for column, weight in ((SOUND, OTHER_SOUND), (NEAR, OTHER_NEAR), (FAR, OTHER_FAR)):
            costs += weight * np.sqrt(self._distances[row[column]])[rows[:, column]]
        return np.asarray(costs + OTHER_EDGE * (rows[:, WORD_EDGE] != row[WORD_EDGE]))

    def _join_costs(self, before: Ids, after: Ids) -> NDArray[np.floating]:
        units = self._units
        gaps = np.linalg.norm(units.edges[before, 1][:, None] - units.edges[after, 0], axis=-1)
        return np.where(units.spans[before, 1][:, None] == units.spans[after, 0], 0, ANY_JOIN + JOIN * gaps)
