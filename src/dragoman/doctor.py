"""A check-up of this computer: its models, sound, disk, memory and speed. It opens no connection."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import psutil
from rapidfuzz import fuzz, utils

from dragoman.audio import resample
from dragoman.engines import Engines
from dragoman.errors import DragomanError, Unavailable
from dragoman.interpreter import Interpreter
from dragoman.languages import models_in_use, survey
from dragoman.models import checksums
from dragoman.models.catalogue import PIVOT, Model
from dragoman.packs import Pack
from dragoman.storage import home
from dragoman.turn import Speech, Turn

MB = 2**20
FULL_MB, ROOMY_MB = 50, 3000  # to save a table; to add a language
SPARE_MB = 300  # of memory, for the browser
SLOW_S = 3.0
HEARD_LIKENESS = 70  # out of 100
SENTENCE = "My brother works in the garden."  # no prepared phrase, so it takes the translator too

Status = Literal["ok", "advice", "fault"]


@dataclass(frozen=True)
class Check:
    check: str
    status: Status
    """A `fault` keeps something from working. With `advice` it works, and could work better."""
    found: str
    remedy: str = ""


def examine(engines: Engines, packs: Sequence[Pack] = ()) -> Iterator[Check]:
    """Of these languages, or else the installed ones. `engines` should have an offline store."""
    english = engines.shelf.find(PIVOT)
    packs = packs or [pack for pack in engines.shelf if pack != english and _is_in_use(engines, pack)]
    packs = list({pack.tag: pack for pack in (english, *packs)}.values())
    yield _disk()
    yield from _sound_devices()
    for pack in packs:
        yield from _language(engines, pack)
    if len(packs) == 1:
        yield Check(
            "languages", "advice", "English alone; no turn can be tried", "name or add another language"
        )
    if not engines.store.has(engines.encoder_model):
        yield Check("the check", "fault", f"{engines.encoder_model.name} is not installed", _add(english))
    files = [_files(engines, model) for model in models_in_use(engines, packs) if model.repo]
    yield from files
    # A damaged file is not handed to the runtimes, and a missing one would only be reported twice.
    if engines.store.has(engines.encoder_model) and all(check.status == "ok" for check in files):
        ready = [pack for pack in packs if not survey(engines, pack).download_mb]
        for pack in ready[1:] if english in ready else ():
            yield _turn(engines, english, pack)
    yield _memory()


def _is_in_use(engines: Engines, pack: Pack) -> bool:
    return bool(pack.source) or not survey(engines, pack).download_mb


def _add(pack: Pack) -> str:
    return f"run `dragoman languages add {pack.tag}` with internet, or install a bundle"


def _language(engines: Engines, pack: Pack) -> Iterator[Check]:
    found = survey(engines, pack)
    jobs = {
        "hearing": found.hearing,
        "translating from it": found.to_english,
        "translating into it": found.from_english,
        "speaking": found.voice,
    }
    for job, standing in jobs.items():
        name = f"{pack.name}, {job}"
        if standing.state == "not installed":
            yield Check(name, "fault", f"{standing.model} is not installed", _add(pack))
        elif standing.state == "unavailable":
            reasons = "; ".join(f"{model}: {why}" for model, why in standing.unavailable.items())
            yield Check(name, "fault", f"no model could be had ({reasons})", _add(pack))
        elif standing.retry:
            better = f"{standing.retry[0]} is better ({standing.unavailable[standing.retry[0]]})"
            yield Check(name, "advice", f"uses {standing.model}; {better}", _add(pack))
        elif standing.model == "whisper":
            yield Check(
                name, "advice", "speech only, by the recogniser; typed text has no translator", _add(pack)
            )
        elif standing.model:
            yield Check(name, "ok", standing.model)


def _files(engines: Engines, model: Model) -> Check:
    folder = engines.store.path(model)
    if not checksums.is_sealed(folder):
        return Check(model.name, "ok", "present; it has no checksums")
    if damaged := checksums.damaged(folder):
        remedy = f"delete {folder}, and add the language again"
        return Check(model.name, "fault", f"{', '.join(damaged)} is damaged", remedy)
    return Check(model.name, "ok", "intact")


def _turn(engines: Engines, english: Pack, other: Pack) -> Check:
    """Loads the models of both directions, and times one spoken turn from its end to the first sound."""
    name, interpreter = f"a turn into {other.name}", Interpreter(english.tag, other.tag, engines)
    turn, anew = None, f"delete {engines.store.folder}, and add the languages again"
    try:
        interpreter.prepare()
        said = list(engines.speaker(english).speak(SENTENCE))
        samples = resample(np.concatenate([speech.samples for speech in said]), said[0].rate)
        began_s = time.monotonic()
        for event in interpreter.interpret([samples], english.tag):
            turn = event if isinstance(event, Turn) else turn
            if isinstance(event, Speech):
                break
        took_s = time.monotonic() - began_s
    except Unavailable as error:
        return Check(name, "advice", f"could not be tried: {error}")
    except DragomanError as error:
        return Check(name, "fault", str(error))
    except Exception as error:  # each loader fails in its own way, and the other checks must still be made
        return Check(name, "fault", f"failed ({error!r})", anew)
    heard = turn.heard if turn else ""
    if not turn or fuzz.ratio(heard, SENTENCE, processor=utils.default_process) < HEARD_LIKENESS:
        return Check(name, "fault", f"{SENTENCE!r} was heard as {heard!r}", anew)
    found = f"{took_s:.1f} s for {turn.translation!r}{'' if turn.verdict == 'speak' else ', which was held'}"
    if took_s > SLOW_S:
        return Check(name, "advice", found, "plug the computer in, close other programs, or use --small")
    return Check(name, "ok", found)


def _disk() -> Check:
    folder = next(path for path in (home(), *home().resolve().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "set DRAGOMAN_HOME to another folder"
        return Check("disk", "fault", f"{home()} cannot be written ({error.strerror})", remedy)
    free_mb = shutil.disk_usage(folder).free // MB
    found = f"{free_mb:,} MB free in {home()}"
    if free_mb < ROOMY_MB:
        remedy = f"make room; adding a language can take {ROOMY_MB:,} MB"
        return Check("disk", "fault" if free_mb < FULL_MB else "advice", found, remedy)
    return Check("disk", "ok", found)


def _memory() -> Check:
    used_mb, free_mb = psutil.Process().memory_info().rss // MB, psutil.virtual_memory().available // MB
    found = f"{used_mb:,} MB in use, {free_mb:,} MB more available"
    if free_mb < SPARE_MB:
        return Check("memory", "advice", found, "close other programs, or use --small")
    return Check("memory", "ok", found)


def _sound_devices() -> Iterator[Check]:
    """None is opened. Having none is no fault, since phones and tablets bring their own."""
    import miniaudio

    try:
        devices = miniaudio.Devices([each for each in miniaudio.Backend if each != miniaudio.Backend.NULL])
        found = devices.get_captures(), devices.get_playbacks()
    except miniaudio.MiniaudioError:
        found = [], []
    for kind, listed in zip(("microphone", "loudspeaker"), found, strict=True):
        # ALSA offers a device that does nothing even where there is no sound card.
        if names := [device["name"] for device in listed if not device["name"].startswith("Discard all")]:
            yield Check(kind, "ok", ", ".join(names[:3]))
        else:
            yield Check(
                kind, "advice", "none found", "connect one, or use a phone's with `dragoman serve --lan`"
            )
