"""One message in several languages, as text and as sound."""

import io
import wave
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from dragoman.audio import pcm16, resample
from dragoman.engines import Engines
from dragoman.errors import DragomanError, InputError
from dragoman.interpreter import Interpreter
from dragoman.turn import Turn
from dragoman.web.clinic import STAFF_ONLY, TheClinic
from dragoman.web.installer import require_installed
from dragoman.web.messages import Name, Strict, Text, Values
from dragoman.web.prepared import words

router = APIRouter(tags=["announcements"], dependencies=STAFF_ONLY)

RATE_HZ = 22_050
GAP_S = 1.0


class Filled(Strict):
    id: Name
    values: Values = Field(default_factory=dict)


class Announcement(Strict):
    """Prepared `phrases` and then free `text`, both given in `source`, to be said in each of `languages`."""

    source: Name
    languages: Annotated[list[Name], Field(min_length=1, max_length=8)]
    phrases: list[Filled] = Field(default_factory=list, max_length=10)
    text: Text = ""


@dataclass(frozen=True)
class Version:
    language: str
    text: str
    method: str
    problem: str
    """Why it cannot be said in this language. There is nobody to confirm a held turn, so none is said."""


@router.post("/announcements/text")
async def announcement_text(announcement: Announcement, clinic: TheClinic) -> list[Version]:
    """The message in each language, to be read before it is played."""

    def version(language: str) -> Version:
        try:
            turns = _turns(clinic.installer.engines, announcement, language)[1]
        except DragomanError as error:
            return Version(language, "", "", str(error))
        return Version(
            language, " ".join(t.translation for t in turns), "; ".join(t.method for t in turns), ""
        )

    async with clinic.queue.turn(lambda place: None):
        return await run_in_threadpool(lambda: [version(language) for language in announcement.languages])


@router.post("/announcements/audio", response_class=Response, responses={200: {"content": {"audio/wav": {}}}})
async def announcement_audio(announcement: Announcement, clinic: TheClinic) -> Response:
    """The message in each language in turn, as a WAV file. If one language fails, there is no file."""
    async with clinic.queue.turn(lambda place: None):
        return Response(
            await run_in_threadpool(_wav, clinic.installer.engines, announcement), media_type="audio/wav"
        )


def _wav(engines: Engines, announcement: Announcement) -> bytes:
    with wave.open(buffer := io.BytesIO(), "wb") as file:  # in memory, since no words may reach the disk
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        for language in announcement.languages:
            interpreter, turns = _turns(engines, announcement, language)
            if not all(part.recording for turn in turns for part in turn.parts):
                engines.speaker(engines.shelf.find(language))  # raises where there is no voice
            for speech in (speech for turn in turns for speech in interpreter.speak(turn)):
                file.writeframes(pcm16(resample(speech.samples, speech.rate, RATE_HZ)))
            file.writeframes(pcm16(np.zeros(round(GAP_S * RATE_HZ), np.float32)))
    return buffer.getvalue()


def _turns(engines: Engines, announcement: Announcement, language: str) -> tuple[Interpreter, list[Turn]]:
    source, target = engines.shelf.find(announcement.source), engines.shelf.find(language)
    phrases, text = [(each.id, each.values) for each in announcement.phrases], announcement.text.strip()
    if not text and not phrases:
        raise InputError("the announcement is empty")
    require_installed(engines, [source, target])
    if source == target:  # an interpreter has two languages, though only its voice for this one is used
        other = next(pack for pack in engines.shelf if pack != source)
        texts = [*(engines.phrasebook().render(id, source.tag, values).text for id, values in phrases), text]
        return Interpreter(other.tag, source.tag, engines), [words(" ".join(texts).strip(), source.tag)]
    interpreter = Interpreter(source.tag, target.tag, engines)
    turns = [interpreter.phrases(phrases, source.tag)] if phrases else []
    turns += [interpreter.translate(text, source.tag)] if text else []
    if findings := [finding.message for turn in turns for finding in turn.findings]:
        raise InputError(" ".join(findings))
    return interpreter, turns
