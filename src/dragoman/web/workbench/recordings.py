"""Recording prompts, takes and their check, and transcripts."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse

from dragoman.audio import RATE_HZ, read_audio, read_samples
from dragoman.engines import Engines
from dragoman.errors import InputError
from dragoman.listen.taught import TaughtRecogniser
from dragoman.packs import Pack
from dragoman.teach.curriculum import RecordingPrompt, recording_prompts
from dragoman.teach.records import Recording
from dragoman.teach.takes import check_take
from dragoman.turn import Finding, Samples
from dragoman.web import limits
from dragoman.web.clinic import HOST_ONLY
from dragoman.web.limits import Refused
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.records import Record
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import Skipped, TheEngines, TheLessons
from dragoman.web.workbench.transfer import TheUpload

router = APIRouter(tags=["recordings"])

LISTED = 20


class Speaking(Skipped):
    speaker: Name


class Transcribed(Strict):
    text: Text


async def _take(request: Request) -> Samples:
    """The body is mono 16-bit little-endian samples at 16 kHz. A take that is not kept never reaches the disk."""
    size = int(request.headers.get("content-length", 0))
    if size > 2 * RATE_HZ * limits.TAKE_S:
        raise Refused(413, f"a take is limited to {limits.TAKE_S} seconds")
    if not size or size % 2:
        raise InputError("a take is one or more 16-bit samples")
    return np.frombuffer(await request.body(), "<i2").astype(np.float32) / np.float32(32768)


def _recording(id: int, lessons: TheLessons) -> Recording:
    if found := next((each for each in lessons.recordings() if each.id == id), None):
        return found
    raise Refused(404, "this recording has been deleted")


TheTake = Annotated[Samples, Depends(_take)]
TheRecording = Annotated[Recording, Depends(_recording)]


@router.post("/recordings/prompts")
def next_prompt(speaking: Speaking, lessons: TheLessons) -> RecordingPrompt | None:
    return next(iter(recording_prompts(lessons, speaking.speaker, 1, speaking.skip)), None)


@router.put("/takes/check")
def check(take: TheTake, lessons: TheLessons, engines: TheEngines, text: Text = "") -> list[Finding]:
    """What is wrong with a take of `text`. Nothing is stored."""
    return check_take(take, text, _recogniser(engines, lessons.pack) if text else None)


@router.put("/takes", status_code=204)
def keep(
    take: TheTake,
    lessons: TheLessons,
    speaker: Name,
    text: Text = "",
    translation: Text = "",
    prompt: Text = "",
) -> None:
    """Keep a take, unless it is silent."""
    _require_speech(take)
    lessons.add_recording(take, speaker, text, translation=translation, prompt=prompt)


@router.put("/recordings", status_code=204)
def add_file(upload: TheUpload, lessons: TheLessons, speaker: Name) -> None:
    """Add a sound file, to be transcribed."""
    chunks, count = [], 0
    for chunk in read_audio(upload.path):
        chunks.append(chunk)
        if (count := count + len(chunk)) > limits.TAKE_S * RATE_HZ:
            raise InputError(f"{upload.path} is over {limits.TAKE_S} seconds long; cut it into sentences")
    _require_speech(samples := np.concatenate(chunks), f"{upload.path}: ")
    lessons.add_recording(samples, speaker, "")


@router.post("/recordings/list")
def listing(speaking: Speaking, lessons: TheLessons) -> Record:
    """A speaker's `latest` recordings, and the ids of everyone's that are `waiting` for a transcript, hers first."""
    name, recordings = lessons.person(speaking.speaker).name, lessons.recordings()
    own = [each for each in recordings if each.speaker == name]
    return {
        "latest": [{"id": each.id, "text": each.text} for each in own[::-1][:LISTED]],
        "count": len(own),
        "seconds": sum(each.duration_s for each in own),
        "waiting": list(dict.fromkeys(each.id for each in (*own, *recordings) if not each.text))[:LISTED],
    }


@router.get("/recordings/{id}/sound")
def sound(recording: TheRecording) -> FileResponse:
    return FileResponse(recording.path, media_type="audio/flac")


@router.get("/recordings/{id}/draft")
def draft(recording: TheRecording, lessons: TheLessons, engines: TheEngines) -> str:
    """What the pack's recogniser makes of it; empty if none is built."""
    recogniser = _recogniser(engines, lessons.pack)
    return recogniser.transcribe(read_samples(recording.path)).text if recogniser else ""


@router.post("/recordings/{id}/text", status_code=204)
def transcribe(transcribed: Transcribed, recording: TheRecording, lessons: TheLessons) -> None:
    lessons.transcribe(recording.id, transcribed.text)


@router.delete("/recordings/{id}", status_code=204, dependencies=HOST_ONLY)
def delete(recording: TheRecording, lessons: TheLessons) -> None:
    lessons.delete_recordings([recording.id])


def _recogniser(engines: Engines, pack: Pack) -> TaughtRecogniser | None:
    return desk.resident(engines, pack, "recogniser", lambda folder: TaughtRecogniser(folder, pack.tag))


def _require_speech(samples: Samples, where: str = "") -> None:
    if silent := next((found for found in check_take(samples, "") if found.kind == "silence"), None):
        raise InputError(where + silent.message)
