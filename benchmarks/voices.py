"""A taught language's voices: their speed, and how well a recogniser understands them beside the real speaker.

FOLDER holds train.tsv and test.tsv, with the columns `audio`, `speaker` and the language. RECOGNISER is the
`learned/recogniser` folder of a pack that was built without this speaker. Without one, only speed is measured.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from dragoman import Engines
from dragoman.audio import RATE_HZ, read_samples, resample
from dragoman.listen.taught import TaughtRecogniser
from dragoman.packs import Pack
from dragoman.tables import read_table
from dragoman.teach.building import build
from dragoman.teach.lessons import Lessons
from dragoman.teach.scores import character_errors, normalised
from dragoman.teach.workshop import new_pack
from dragoman.turn import Samples

MARGIN = RATE_HZ // 4


def clips(table: Path, language: str, speaker: str) -> list[tuple[Path, str]]:
    rows = read_table(table, ["audio", "speaker", language])
    return [(table.parent / row["audio"], row[language]) for row in rows if row["speaker"] == speaker]


def teach(pack: Pack, speaker: str, recordings: list[tuple[Path, str]], minutes: float) -> None:
    lessons = Lessons(pack)
    lessons.consent(speaker, voice="imported")
    with lessons.together():
        for path, text in recordings:
            if minutes > 0:
                lessons.add_recording(samples := read_samples(path), speaker, text)
                minutes -= len(samples) / RATE_HZ / 60
    [outcome] = build(pack, "voice")
    print({key: value for key, value in outcome.scores.items() if key != "learned_from"})


def spoken(pack: Pack, voice: str, texts: list[str]) -> list[Samples]:
    engines = Engines([pack.folder])
    speaker = engines.speaker(engines.shelf.find(pack.tag), voice)
    started = time.perf_counter()
    made = [np.concatenate([part.samples for part in list(speaker.speak(text))[:-1]]) for text in texts]
    faster = sum(map(len, made)) / speaker.voice.rate_hz / (time.perf_counter() - started)
    print(f"{voice}: {faster:.0f} times faster than real time")
    return [np.pad(resample(samples, speaker.voice.rate_hz), MARGIN) for samples in made]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("recogniser", type=Path, nargs="?")
    parser.add_argument("--language", default="mdw")
    parser.add_argument("--speaker", default="abiayi")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="of recordings to build from")
    parser.add_argument("--sentences", type=int)
    parser.add_argument("--voices", nargs="+", default=["built", "borrowed"])
    args = parser.parse_args()
    train, test = (
        clips(args.folder / f"{part}.tsv", args.language, args.speaker) for part in ("train", "test")
    )
    seen = {normalised(row[args.language]) for row in read_table(args.folder / "train.tsv", [args.language])}
    test = [(path, text) for path, text in test if normalised(text) not in seen][: args.sentences]
    texts = [text for _, text in test]
    with tempfile.TemporaryDirectory() as scratch:
        pack = new_pack(Path(scratch, "pack"), args.language, "en")
        teach(pack, args.speaker, train, args.minutes)
        sounds = {"the speaker": [read_samples(path) for path, _ in test]}
        sounds |= {voice: spoken(pack, voice, texts) for voice in args.voices}
    if args.recogniser:
        recogniser, scores = TaughtRecogniser(args.recogniser, args.language), {}
        for name, each in sounds.items():
            scores[name] = character_errors([recogniser.transcribe(sound).text for sound in each], texts)
            ratio = scores[name].value / scores["the speaker"].value
            print(f"{name}, {len(texts)} sentences: character errors {scores[name]}, {ratio:.2f} times")


if __name__ == "__main__":
    main()
