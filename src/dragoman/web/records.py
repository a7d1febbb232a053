"""The library's records, as the page and other programs get them."""

import contextlib
import struct
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter, ValidationError

from dragoman.audio import pcm16
from dragoman.conversation import Entry, Sound
from dragoman.errors import InputError, Unavailable
from dragoman.interpreter import Interpreter
from dragoman.languages import survey
from dragoman.packs import Pack
from dragoman.turn import BackTranslation, Turn
from dragoman.web.messages import EarlierEntry

Record = dict[str, Any]
_TURN, _BACK = TypeAdapter(Turn), TypeAdapter(BackTranslation)


def entry_record(entry: Entry, sensitive: str | None) -> Record:
    turn = entry.turn.to_json(back_translation=False)
    for part in turn["parts"]:
        part["recording"] = bool(part["recording"])  # its path is this computer's business
    if entry.back:
        turn["back_translation"] = entry.back.text
        turn["back_differences"] = [asdict(found) for found in entry.back.differences]
    return {
        "type": "entry",
        "number": entry.number,
        "state": entry.state,
        "at": entry.at.isoformat(timespec="seconds"),
        "corrects": entry.corrects,
        "sensitive": sensitive,
        "turn": turn,
    }


def entry_from(record: EarlierEntry) -> Entry:
    """The reverse of `entry_record`. A client never names a file, so a recording gives way to the voice."""
    fields = record.turn
    try:
        parts = [dict(part, recording=None) for part in fields.get("parts", ())]
        turn, back = _TURN.validate_python(fields | {"parts": parts}), None
        if text := fields.get("back_translation"):
            back = _BACK.validate_python({"text": text, "differences": fields.get("back_differences", ())})
    except (ValidationError, TypeError, ValueError):
        raise InputError(f"entry {record.number} is not as it was sent") from None
    return Entry(record.number, turn, record.state, corrects=record.corrects, back=back, at=record.at)


def sound_frame(sound: Sound) -> bytes:
    return struct.pack("<II", sound.number, sound.speech.rate) + pcm16(sound.speech.samples)


def language_record(pack: Pack) -> Record:
    return {
        "tag": pack.tag,
        "name": pack.name,
        "own_name": pack.own_name,
        "right_to_left": pack.right_to_left,
    }


def abilities(interpreter: Interpreter, pack: Pack) -> Record:
    """What one who speaks `pack` can do, with the models that `Interpreter.prepare` has loaded."""
    engines, routes = interpreter.engines, interpreter.direction(pack.tag).routes
    recogniser, voice, problem = None, None, routes.problem
    try:
        recogniser = engines.recogniser(pack).name
    except Unavailable as error:
        problem = str(error)
    with contextlib.suppress(Unavailable):
        voice = engines.speaker(pack).voice.name
    phrases = engines.phrasebook().entries(*(each.tag for each in interpreter.languages))
    return {
        "talk": bool(recogniser and (routes.text or routes.from_speech or phrases)),
        "type": bool(routes.text),
        "problem": problem,
        "recogniser": recogniser,
        "translator": routes.text[0].name if routes.text else recogniser if routes.from_speech else None,
        "voice": voice,
        "voices": survey(engines, pack).voices,
    }
