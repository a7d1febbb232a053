"""Building a pack's voices from its recordings: every take as a phrase, and one speaker's takes as units."""

import json
import math
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dragoman.audio import pcm16, read_samples
from dragoman.errors import InputError
from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.recorded import PHRASES
from dragoman.speak.taught.transcription import QUESTION, Transcriber, Word
from dragoman.speak.taught.units import SOUNDS, UNITS
from dragoman.speak.taught.waveform import SOUND
from dragoman.teach.job import Job, Scores, TooLittle
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Recording
from dragoman.teach.voice.acoustics import HOP, cepstra, log_pitch, prepared
from dragoman.teach.voice.forced_alignment import Utterance, force_align
from dragoman.teach.voice.inventory import Source, cut_units, misfits
from dragoman.turn import Samples

LEAST_MINUTES, MOST_MINUTES = 3, 120  # of one speaker, for a voice that says anything
LONGEST_TAKE_S = 40  # to cut units from; aligning takes the square of it
FRAMES_PER_MINUTE = 6000
READING = 0.5  # its share of the work


def build(lessons: Lessons, out: Path, job: Job) -> Scores:
    """`job.start_from` names the speaker; else it is the one of the last build, or who has recorded most."""
    started = time.monotonic()

    def spent() -> float:
        return (time.monotonic() - started) / (job.seconds or math.inf)

    recordings = transcribed(lessons)
    earlier = lessons.pack.scores("voice").get("asked_for")
    asked = job.start_from or (earlier if any(each.speaker == earlier for each in recordings) else None)
    speaker = chosen_speaker(lessons, recordings, asked)
    pronouncer = Pronouncer.of(lessons.pack)
    own = [each for each in recordings if each.speaker == speaker and each.duration_s <= LONGEST_TAKE_S]
    job.report("pronouncing", 0.0)
    said = Transcriber(lessons.pack, pronouncer).transcribe_all([each.text for each in own])
    words = {each.id: found for each, found in zip(own, said, strict=True) if isinstance(found, list)}

    phrases: list[tuple[str, str, int, int]] = []
    sources: list[Source] = []
    offset, minutes = 0, 0.0
    with (out / SOUND).open("wb") as sound:
        for done, recording in enumerate(recordings):
            job.report("reading", READING * done / len(recordings))
            if not (take := prepared(read_samples(recording.path))):
                continue
            if recording.id in words and minutes < (MOST_MINUTES if spent() < READING else 2 * LEAST_MINUTES):
                source = _source(take.samples, words[recording.id], offset)
                if source.utterance.fits:
                    sources.append(source)
                    minutes += len(take.samples) / HOP / FRAMES_PER_MINUTE
            phrases.append((recording.speaker, recording.text, offset + take.start, offset + take.end))
            offset += len(take.samples)
            sound.write(pcm16(take.samples))
    if not phrases:
        raise TooLittle("every recording is silent; record some phrases again")
    (out / PHRASES).write_text(json.dumps(phrases, ensure_ascii=False), "utf-8")
    scores = {"speakers": sorted({each[0] for each in phrases}), "phrases": len(phrases)}
    if minutes < LEAST_MINUTES:
        lack = f"a voice of its own needs {LEAST_MINUTES} minutes of one speaker; {speaker} has {minutes:.1f}"
        return scores | {"note": lack}

    def go_on(fraction: float) -> bool:
        job.report("aligning", READING + 0.9 * (1 - READING) * fraction)
        return spent() < 0.85

    alignments = force_align([source.utterance for source in sources], go_on)
    unfit = misfits(alignments)
    aligned = zip(sources, alignments, strict=True)
    names, units = cut_units([each for at, each in enumerate(aligned) if at not in unfit])
    np.savez(out / UNITS, **vars(units))
    (out / SOUNDS).write_text(json.dumps(names, ensure_ascii=False), "utf-8")
    pronouncer.save(out)
    return scores | {
        "speaker": speaker,
        "asked_for": speaker if asked else None,
        "minutes": round(minutes, 1),
        "sounds": len(names) - 1,
        "units": len(units.spans),
        "left_out": sum(each.speaker == speaker for each in recordings) - len(sources) + len(unfit),
    }


def transcribed(lessons: Lessons) -> list[Recording]:
    recordings = [each for each in lessons.recordings() if each.text and each.duration_s]
    if not recordings:
        raise TooLittle("a voice needs at least one recording with its text; record a phrase")
    return recordings


def chosen_speaker(lessons: Lessons, recordings: Sequence[Recording], name: str | None) -> str:
    seconds: Counter[str] = Counter()
    for recording in recordings:
        seconds[recording.speaker] += math.ceil(recording.duration_s)
    speaker = lessons.person(name).name if name else seconds.most_common(1)[0][0]
    if speaker not in seconds:
        raise InputError(
            f"{speaker} has no recording with its text; choose from {', '.join(sorted(seconds))}"
        )
    return speaker


def _source(samples: Samples, words: Sequence[Word], offset: int) -> Source:
    utterance = Utterance([word.sounds for word in words], cepstra(samples))
    return Source(utterance, log_pitch(samples), words[-1].mark == QUESTION, offset)
