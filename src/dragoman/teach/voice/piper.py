"""To and from Piper's own training, which needs a GPU and so happens elsewhere."""

import csv
import json
from pathlib import Path

import numpy as np

from dragoman.audio import RATE_HZ, read_samples, write_wav
from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.packs.pack import LEARNED
from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.neural import for_piper
from dragoman.speak.taught.transcription import Transcriber
from dragoman.storage import lock, replacing
from dragoman.teach.job import TooLittle
from dragoman.teach.lessons import Lessons
from dragoman.teach.voice.acoustics import prepared
from dragoman.teach.voice.building import chosen_speaker, transcribed
from dragoman.turn import Speech

MAX_VOICE_MB, MAX_SETTINGS_MB = 500, 5
_INSTRUCTIONS = Path(__file__).with_name("piper.txt")


def export_for_piper(lessons: Lessons, speaker: str | None, folder: Path) -> int:
    """Write one speaker's recordings into a new folder; by default, who has recorded most. Returns how many."""
    from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already and is not empty; give a new folder")
    recordings = transcribed(lessons)
    speaker = chosen_speaker(lessons, recordings, speaker)
    own = [each for each in recordings if each.speaker == speaker]
    said = Transcriber(lessons.pack, Pronouncer.of(lessons.pack)).transcribe_all([each.text for each in own])
    rows, left_out = [], []
    with replacing(folder) as draft:
        for recording, words in zip(own, said, strict=True):
            take, name = prepared(read_samples(recording.path)), f"{recording.id:05}.wav"
            if not take or not isinstance(words, list):
                left_out.append(f"{recording.text}: {words if take else 'it is silent'}\n")
                continue
            write_wav(draft / "wav" / name, [Speech(take.samples, RATE_HZ)])
            rows.append((name, recording.text, for_piper(words)))
        if not rows:
            raise TooLittle(f"none of {speaker}'s recordings can be used ({left_out[0].strip()})")
        for table, column in (("metadata.csv", 2), ("text.csv", 1)):
            with (draft / table).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter="|", lineterminator="\n").writerows(
                    (r[0], r[column]) for r in rows
                )
        # Piper's own numbers, so that one of its checkpoints can be tuned, and new ones for marks such as tones.
        ids = dict(DEFAULT_PHONEME_ID_MAP)
        for symbol in sorted({symbol for row in rows for symbol in row[2]} - ids.keys()):
            ids[symbol] = [max(map(max, ids.values())) + 1]
        (draft / "phonemes.json").write_text(json.dumps(ids, ensure_ascii=False), "utf-8")
        instructions = _INSTRUCTIONS.read_text("utf-8").format(tag=lessons.pack.tag)
        (draft / "README.txt").write_text(instructions, "utf-8")
        if left_out:
            (draft / "left-out.txt").write_text("".join(left_out), "utf-8")
    return len(rows)


def import_piper(pack: Pack, onnx_path: Path) -> None:
    """Take in NAME.onnx, with NAME.onnx.json beside it. It is tried out before it replaces an earlier one."""
    from dragoman.models.piper_graph import convert_piper
    from dragoman.speak.piper import Piper

    Lessons(pack)  # only a taught pack takes one
    settings = Path(f"{onnx_path}.json")
    for path, most_mb in ((onnx_path, MAX_VOICE_MB), (settings, MAX_SETTINGS_MB)):
        if not path.is_file():
            raise InputError(f"{path} is missing; a Piper voice is NAME.onnx, with NAME.onnx.json beside it")
        if path.stat().st_size > most_mb * 1e6:
            raise InputError(f"{path} is over the limit of {most_mb} MB; it is not a Piper voice")
    folder = pack.folder / LEARNED / "piper"
    with lock(folder), replacing(folder) as draft:
        draft.mkdir()
        try:
            convert_piper(onnx_path, draft)
            sound = np.concatenate(list(Piper(draft).synthesise("ma na ma", 1)))
            if not (np.isfinite(sound).all() and sound.any()):
                raise ValueError("it makes no sound")
        except OSError:
            raise
        except Exception as error:  # ONNX, its runtime and Piper each fail in their own ways
            raise InputError(
                f"{onnx_path} with its .json is not a working Piper voice; export it again ({error})"
            ) from error
