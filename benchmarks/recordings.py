"""The recorded speech that the benchmarks use, in a development half and a test half."""

import gzip
import re
import unicodedata
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import av
import numpy as np
from num2words import num2words

from dragoman.audio import RATE_HZ, read_audio
from dragoman.tables import read_table
from dragoman.teach import scores
from dragoman.turn import Samples

PROMPTS = Path("/usr/share/asterisk/sounds")
PROMPT_LANGUAGES = ("en", "es", "fr", "it", "ru")
G722_BYTES_PER_S = 8000


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    language: str
    text: str
    samples: Samples

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ


def half_of(name: str) -> str:
    """Settings are chosen on `dev`. A prompt is in the same half in every language."""
    return ("dev", "test")[zlib.crc32(name.encode()) % 2]


def prompt_texts(language: str) -> dict[str, str]:
    path = Path(f"/usr/share/doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz")
    lines = gzip.decompress(path.read_bytes()).decode("utf-8-sig", "replace").splitlines()
    pairs = (line.split(":", 1) for line in lines if ":" in line and not line.startswith(";"))
    return {
        name.strip(): text.strip()
        for name, text in pairs
        if text.strip() and not re.search(r"[\[(<]|\w-\w+: ", text)
    }


def prompts(language: str, half: str, count: int, shortest_s: float = 2, longest_s: float = 8) -> list[Clip]:
    """Debian's telephone prompts (asterisk-core-sounds), in a fixed order that is not alphabetical."""
    clips = []
    for name, text in sorted(
        prompt_texts(language).items(), key=lambda item: zlib.crc32(item[0][::-1].encode())
    ):
        path = PROMPTS / language / f"{name}.g722"
        fits = path.is_file() and shortest_s <= path.stat().st_size / G722_BYTES_PER_S <= longest_s
        if fits and half in (half_of(name), "all") and len(clips) < count:
            with av.open(str(path), format="g722") as file:
                pcm = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
            clips.append(Clip(name, language, text, pcm.astype(np.float32) / 32768))
    return clips


def accented(data: Path, half: str) -> list[Clip]:
    """English read by Mandarin speakers; no speaker is in both halves."""
    folder = data / "accented-english"
    return [
        Clip(row["audio"], "en", row["en"], load(folder / row["audio"]))
        for row in read_table(folder / "clips.tsv", columns=["audio", "speaker", "en"]).rows
        if half_of(row["speaker"]) == half
    ]


def noisy(clips: list[Clip], data: Path, ratio_db: float) -> list[Clip]:
    """Each clip in the next of the noises, at a signal-to-noise ratio."""
    noises = [load(path) for path in sorted((data / "noise").glob("*.ogg"))]
    random, mixed = np.random.default_rng(0), []
    for number, clip in enumerate(clips):
        noise = noises[number % len(noises)]
        noise = np.resize(np.roll(noise, -random.integers(len(noise))), len(clip.samples))
        gain = clip.samples.std() / noise.std() / 10 ** (ratio_db / 20)
        mixed.append(replace(clip, samples=(clip.samples + gain * noise).astype(np.float32)))
    return mixed


def load(path: Path) -> Samples:
    return np.concatenate(list(read_audio(path)))


def plain(text: str, language: str) -> str:
    """Without case, accents or punctuation, and with numbers in words: the references are loose in these."""
    text = re.sub(r"\d+", lambda number: f" {num2words(int(number[0][:12]), lang=language)} ", text)
    letters = (c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", "".join(letters)))


def word_errors(clips: list[Clip], heard: list[str]) -> scores.Score:
    texts = [plain(text, clip.language) for clip, text in zip(clips, heard, strict=True)]
    return scores.word_errors(texts, [plain(clip.text, clip.language) for clip in clips], normalise=False)
