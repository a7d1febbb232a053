"""Sound in and out of files. Inside Dragoman, what is heard is mono float32 at 16 kHz."""

import itertools
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from dragoman.errors import InputError
from dragoman.storage import replacing
from dragoman.turn import Samples, Speech

RATE_HZ = 16_000
CHUNK_SAMPLES = RATE_HZ // 2
# A container that states its length may be off by its codec's priming and padding, but not by more.
_MISSING_S = 0.25
_MISSING_SHARE = 0.02


def read_audio(path: Path | str) -> Iterator[Samples]:
    """Decode the first sound track of any usual file, a chunk at a time."""
    path = Path(path)
    try:
        with path.open("rb") as file, _container(file) as container:
            if not container.streams.audio:
                raise InputError(f"{path} has no sound track")
            stream = container.streams.audio[0]
            stated_s = float((stream.duration or 0) * (stream.time_base or 0))
            if not stated_s and len(container.streams) == 1:
                stated_s = (container.duration or 0) / av.time_base
            decoded_s = 0.0
            for chunk in _resampled(container.decode(stream), RATE_HZ):
                decoded_s += len(chunk) / RATE_HZ
                yield chunk
            if container.format.name == "wav":
                stated_s = _stated_wav_s(file) or stated_s
            elif container.format.name == "ogg" and _ends_inside_a_page(file):
                raise InputError(f"{path} is cut off after {decoded_s:.1f} seconds")
            elif container.format.name in ("aac", "amr") or _is_estimate(container, file):
                stated_s = 0
    except av.FFmpegError as error:
        raise InputError(f"{path} is empty, damaged or not audio ({error.strerror})") from error
    if not decoded_s:
        raise InputError(f"{path} is empty: it holds no sound")
    if stated_s - decoded_s > max(_MISSING_S, _MISSING_SHARE * stated_s):
        raise InputError(f"{path} is cut off: it holds {decoded_s:.1f} of its {stated_s:.1f} seconds")


def duration_s(path: Path) -> float | None:
    """The length that a file states, if it does."""
    try:
        with path.open("rb") as file, _container(file) as container:
            return container.duration / av.time_base if container.duration else None
    except av.FFmpegError:
        return None


def _container(file: BinaryIO) -> "av.container.InputContainer":
    """Of a file object, with no protocols allowed, so that neither a name nor a playlist opens a connection."""
    return av.open(file, "r", options={"protocol_whitelist": "none"})


def _stated_wav_s(file: BinaryIO) -> float:
    """FFmpeg trims a WAV file's stated length to what is there, which would hide a cut."""
    file.seek(0)
    header = file.read(4096)
    form, data = header.find(b"fmt "), header.find(b"data")
    bytes_per_s = int.from_bytes(header[form + 16 : form + 20], "little")
    size = int.from_bytes(header[data + 4 : data + 8], "little")
    streamed = size >= 0x7FFF0000  # a recorder that could not go back to write the size
    return 0 if min(form, data) < 0 or streamed or not bytes_per_s else size / bytes_per_s


def _ends_inside_a_page(file: BinaryIO) -> bool:
    """An Ogg file states no length, but each of its pages does (RFC 3533)."""
    file.seek(max(0, file.seek(0, 2) - (1 << 16)))
    page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])


def _is_estimate(container: "av.container.InputContainer", file: BinaryIO) -> bool:
    """An MP3 file with no frame count has its length guessed from its first frame's bit rate."""
    file.seek(0)
    start = file.read(1 << 16)
    return container.format.name == "mp3" and b"Xing" not in start and b"Info" not in start


def _resampled(frames: Iterable[av.AudioFrame], rate_hz: int) -> Iterator[Samples]:
    # A resampler takes one format, and a stream may change its format part of the way through.
    for _, run in itertools.groupby(frames, lambda f: (f.format.name, f.layout.name, f.rate)):
        resampler = av.AudioResampler("flt", "mono", rate_hz, frame_size=CHUNK_SAMPLES)
        for frame in itertools.chain(run, [None]):
            for resampled in resampler.resample(frame):
                yield np.asarray(resampled.to_ndarray()[0], dtype=np.float32)


def resample(samples: Samples, from_hz: int, to_hz: int = RATE_HZ) -> Samples:
    if from_hz == to_hz or not len(samples):
        return samples
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples)[None], format="flt", layout="mono")
    frame.rate = from_hz
    return np.concatenate([samples[:0], *_resampled([frame], to_hz)])


def pcm16(samples: Samples) -> bytes:
    return np.clip(np.round(samples * 32768), -32768, 32767).astype("<i2").tobytes()


def write_wav(path: Path | str, speech: Iterable[Speech]) -> bool:
    """Write speech as it comes, at the rate of its first part. With none, write nothing and return False."""
    parts = iter(speech)
    if (first := next(parts, None)) is None:
        return False
    with replacing(Path(path)) as draft, wave.open(str(draft), "wb") as file:
        file.setparams((1, 2, first.rate, 0, "NONE", ""))
        for part in itertools.chain([first], parts):
            file.writeframes(pcm16(resample(part.samples, part.rate, first.rate)))
    return True


def write_flac(path: Path, samples: Samples, rate_hz: int = RATE_HZ) -> None:
    frame = av.AudioFrame.from_ndarray(
        np.frombuffer(pcm16(samples), "<i2")[None], format="s16", layout="mono"
    )
    frame.rate = rate_hz
    with replacing(path) as draft, av.open(str(draft), "w", "flac") as container:
        stream = container.add_stream("flac", rate_hz, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])


def read_samples(path: Path | str) -> Samples:
    """All of a short file."""
    return np.concatenate(list(read_audio(path)))
