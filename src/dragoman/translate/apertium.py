"""Apertium's rule-based translators, where the system has them."""

import os
import re
import select
import subprocess
import threading
import weakref
from pathlib import Path

from dragoman.errors import ModelError
from dragoman.sentences import halve

TIMEOUT_S = 20
MAX_CHARACTERS = 2000  # well within a pipe's buffer, so that writing never waits for reading
_RESERVED = re.compile(r"[\\\[\]{}^$/@<>]")
_SENTENCE_END = ".[]"  # what Apertium's own text filter appends


class Apertium:
    """Keeps the pipeline running: starting it takes twenty times as long as a sentence does.

    The `apertium` script is not used, because it may put the text in a temporary file.
    """

    def __init__(self, name: str, mode_file: Path) -> None:
        self.name, self._mode_file = name, mode_file
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self.translate("a")

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        if len(sentence) > MAX_CHARACTERS:
            parts = [self.translate(part) for part in halve(sentence)]
            return [" ".join(best for (best,) in parts)] if all(parts) else []
        escaped = _RESERVED.sub(r"\\\g<0>", " ".join(sentence.replace("\0", " ").split()))
        with self._lock:
            answer = self._exchange(f"{escaped}{_SENTENCE_END}\0".encode()).decode()
        text = " ".join(re.sub(r"\\(.)|\.?\[\]", lambda found: found[1] or "", answer).split())
        return [text] if text else []

    def _exchange(self, request: bytes) -> bytes:
        if not self._process or self._process.poll() is not None:
            self._process = self._start()
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(request)
        answer = b""
        while not answer.endswith(b"\0"):
            ready, _, _ = select.select([self._process.stdout], [], [], TIMEOUT_S)
            if not (more := os.read(self._process.stdout.fileno(), 1 << 16) if ready else b""):
                _stop(self._process)
                raise ModelError(f"{self.name} stopped answering; try again, or install it again")
            answer += more
        return answer.strip(b"\0")

    def _start(self) -> subprocess.Popen[bytes]:
        pipeline = subprocess.check_output(["apertium-wblank-mode", "-z", self._mode_file], text=True)
        process = subprocess.Popen(
            ["bash", "-c", pipeline, "apertium", "-n"],  # -n: no marks on unknown words
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # its warnings quote the text
            bufsize=0,
        )
        weakref.finalize(self, _stop, process)
        return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:  # closing the pipes ends every stage
        process.kill()
