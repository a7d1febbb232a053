"""eSpeak NG, the voice for languages that have no neural one. It is robotic, clear and instant."""

import atexit
import ctypes
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import espeakng_loader
import numpy as np

from dragoman.errors import InputError, ModelError
from dragoman.models.catalogue import catalogue
from dragoman.turn import Samples

WORDS_PER_MINUTE = 155  # its default of 175 is hard to follow
MAX_PATH_BYTES = 130  # its buffer for the data folder holds as few as 160, and it adds a name
# From speak_lib.h.
_SYNCHRONOUS, _DO_NOT_EXIT, _RATE, _BY_CHARACTER, _UTF8, _END_PAUSE = 2, 0x8000, 1, 1, 1, 0x1000
_Receiver = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
_lock = threading.Lock()  # the library has one voice and one receiver for the whole process


@cache
def within_reach(data: Path) -> Path:
    """The data folder, or a passing copy if its path is too long. Piper's eSpeak NG would end the process."""
    if len(os.fsencode(data)) <= MAX_PATH_BYTES:
        return data
    scratch = Path(tempfile.mkdtemp(prefix="dragoman-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    if len(os.fsencode(scratch / data.name)) > MAX_PATH_BYTES:
        raise ModelError("eSpeak NG cannot start; install Dragoman again, in a folder with a shorter path")
    return Path(shutil.copytree(data, scratch / data.name))


def readable(text: str, espeak_voice: str) -> str:
    """The text as eSpeak NG must be given it to read it rightly."""
    for pattern, respelling in catalogue().respellings(espeak_voice).items():
        text = re.sub(pattern, respelling, text)
    return re.sub(r"[\x00-\x1f]", " ", text)  # a control character starts a command or ends the text


@cache
def _library() -> tuple[Any, int]:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    data = within_reach(Path(espeakng_loader.get_data_path()))
    rate_hz = library.espeak_Initialize(_SYNCHRONOUS, 0, os.fsencode(data), _DO_NOT_EXIT)
    if rate_hz <= 0:
        raise ModelError("eSpeak NG did not start; install Dragoman again")
    return library, rate_hz


class Espeak:
    takes_sounds = False

    def __init__(self, name: str, code: str) -> None:
        self.name, self._code = name, code
        with _lock:
            self._library, self.rate_hz = _library()

    def check(self, sentence: str) -> None:
        if not any(character.isalnum() for character in sentence):
            raise InputError(f"the voice {self.name} finds nothing to say in this text")

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        sound = bytearray()

        def receive(samples: int | None, count: int, _events: int | None) -> int:
            sound.extend(ctypes.string_at(samples, 2 * count) if samples else b"")
            return 0

        receiver = _Receiver(receive)
        text = readable(sentence, self._code).encode()
        with _lock:
            if self._library.espeak_SetVoiceByName(self._code.encode()):
                raise ModelError(f"eSpeak NG has no voice named {self._code}")
            self._library.espeak_SetSynthCallback(receiver)
            self._library.espeak_SetParameter(_RATE, round(WORDS_PER_MINUTE * speed), 0)
            size = ctypes.c_size_t(len(text) + 1)
            self._library.espeak_Synth(text, size, 0, _BY_CHARACTER, 0, _UTF8 | _END_PAUSE, None, None)
        if not any(sound):
            raise InputError(f"the voice {self.name} has no sounds for this text")
        yield (np.frombuffer(sound, np.int16) / 32768).astype(np.float32)
