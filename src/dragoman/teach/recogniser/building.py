"""One build: choosing what to learn from, and sharing out the time."""

import itertools
import shutil
import time
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import regex

from dragoman.audio import read_samples
from dragoman.errors import InputError
from dragoman.listen.taught.ctc import BLANK
from dragoman.listen.taught.decoding import Decoder
from dragoman.listen.taught.features import Encoder
from dragoman.listen.taught.language_model import LanguageModel
from dragoman.listen.taught.recogniser import ENCODER, HEAD
from dragoman.listen.taught.spelling import spelled, within, words
from dragoman.models.catalogue import catalogue
from dragoman.models.choice import Chooser
from dragoman.models.runtime import open_onnx
from dragoman.models.store import Store
from dragoman.storage import replacing
from dragoman.teach.held_out import SHARE, draw
from dragoman.teach.job import Job, Scores, TooLittle, require
from dragoman.teach.lessons import Lessons
from dragoman.teach.recogniser import Effort
from dragoman.teach.recogniser.encoder import write_encoder
from dragoman.teach.recogniser.examples import Example, encode
from dragoman.teach.recogniser.fitting import fit
from dragoman.teach.scores import character_errors, word_errors

WHISPER = "whisper-small"
LEAST_S, LEAST_TEXTS = 60, 10
LONGEST_S = 120  # of a recording; CTC's memory grows with the square of it
FEWEST_HELD, MOST_HELD = 3, 60
MOST_TEXT = 1_000_000  # characters for the language model
BASE_S, S_PER_S = 90, 0.175  # the time taken unless told: 12 minutes for an hour of recordings
CLEAN_SHARE, PERTURBED_SHARE = 0.65, 0.45  # of the time, by when each kind of encoding must have ended
LEAST_TRAINING_SHARE = 0.2
FINISH_S = 8
FREE_ERRORS, FREE_CLIPS = (
    25.0,
    15,
)  # free speech needs no more character errors than this, shown on so many clips
UNSAYABLE = regex.compile(r"\{[^{}]*\}|\p{N}+")  # a slot or a numeral; the words around it still count


class Build:
    def __init__(self, lessons: Lessons, job: Job, effort: Effort) -> None:
        self._started = time.monotonic()
        self._lessons, self._job, self._effort = lessons, job, effort
        self._whisper = catalogue().model(job.start_from or WHISPER)
        if self._whisper.family != "whisper":
            raise InputError(
                f"a recogniser starts from a Whisper model, such as {WHISPER}, not {job.start_from}"
            )
        self._numbers = {
            key: str(word) for key, word in lessons.pack.data("numbers").get("numbers", {}).items()
        }
        transcribed = [each for each in lessons.recordings() if each.text]
        every = (Example(each, spelled(each.text, self._numbers), job.work) for each in transcribed)
        usable = [each for each in every if each.text and each.recording.duration_s <= LONGEST_S]
        self._left_out = len(transcribed) - len(usable)
        if _seconds(usable) < LEAST_S or len({each.text for each in usable}) < LEAST_TEXTS:
            why = f"; {self._left_out} with unlisted numerals or over {LONGEST_S} s long are left out"
            raise TooLittle(
                f"a recogniser needs {LEAST_S} s of transcribed recordings, of {LEAST_TEXTS} different sentences; "
                f"{lessons.pack.name} has {_seconds(usable):.0f} s{why if self._left_out else ''}"
            )
        self._learned, self._held = _split(usable)
        self._seconds = job.seconds or BASE_S + S_PER_S * _seconds(usable)
        self._fraction = 0.0

    def run(self, out: Path) -> Scores:
        require("torch")
        from dragoman.teach.recogniser.training import train

        letters = {letter for each in self._learned for letter in each.text}
        alphabet = BLANK + "".join(sorted(letters | {" "}))
        checkpoint = self._job.work / f"head-{zlib.crc32(alphabet.encode())}.safetensors"
        encoder = self._encoder()
        reading = time.monotonic()
        texts, written = self._texts(alphabet)
        held = {draw(each.text) for each in self._held}
        decoder = Decoder(
            alphabet, LanguageModel.learn(t for t in texts if draw(t) not in held), self._numbers
        )
        finish_s = FINISH_S + time.monotonic() - reading  # the language model is learned again
        if not (resuming := checkpoint.is_file()):
            self._encode(Encoder(encoder, single_thread=True))
        learned, held_out = ([e for e in some if e.file(0).is_file()] for some in (self._learned, self._held))
        if _seconds(learned) < LEAST_S / 2 or not held_out:
            raise InputError(
                f"{self._seconds:.0f} s is too short to build a recogniser; give it more minutes"
            )

        copies = sum(len(each.copies()) for each in learned) / len(learned)
        before = max(self._fraction, PERTURBED_SHARE)
        left_s = self._at(1 - before * resuming) - finish_s - time.monotonic()
        left_s = max(left_s, LEAST_TRAINING_SHARE * self._seconds)

        def report(done: float, loss: float) -> None:
            self._report("training", before + (0.98 - before) * done, loss=loss)

        head = train(learned, alphabet, checkpoint, left_s, copies * self._effort.epochs_per_copy, report)
        head.save(out / HEAD)
        self._report("scoring", 0.98)
        decoder, scores = _scored(decoder, out / HEAD, held_out)
        replace(decoder, model=LanguageModel.learn(texts, written)).save(out)
        for path in encoder.parent.iterdir():
            shutil.copyfile(path, out / path.name)
        for path in out.iterdir():
            path.chmod(0o644)  # ONNX keeps its weights from other users
        self._report("scoring", 1)
        return scores | {
            "minutes": round(_seconds([*learned, *held_out]) / 60, 1),
            "speakers": sorted({each.recording.speaker for each in (*self._learned, *self._held)}),
            "left_out": self._left_out + len(self._learned) - len(learned),
            "copies": round(copies, 1),
            "adapted_from": self._whisper.name,
        }

    def _encoder(self) -> Path:
        if not (folder := self._job.work / "encoder").is_dir():
            self._report("preparing", 0)
            asked, store = time.monotonic(), Store()
            Chooser(store).take([self._whisper], "building a recogniser")
            self._started += time.monotonic() - asked  # a download is not part of the time given
            with replacing(folder) as draft:
                draft.mkdir()
                speech = read_samples(self._learned[0].recording.path)
                write_encoder(store.path(self._whisper), speech, draft / ENCODER)
        return folder / ENCODER

    def _encode(self, encoder: Encoder) -> None:
        def report() -> None:
            self._report("listening", (time.monotonic() - self._started) / self._seconds)

        # In turns, so that there are some of both if the time runs out.
        both = [each for pair in itertools.zip_longest(self._learned, self._held) for each in pair if each]
        encode(both, 0, encoder, self._at(CLEAN_SHARE), report)
        heard = [each for each in self._learned if each.file(0).is_file()]
        for copy in range(1, self._effort.copies):
            encode(heard, copy, encoder, self._at(PERTURBED_SHARE), report)

    def _texts(self, alphabet: str) -> tuple[list[str], list[str]]:
        """All that the pack has in the language, most like speech first; and its words inside sentences."""
        lessons, size = self._lessons, 0
        every = itertools.chain(
            (each.recording.text for each in (*self._learned, *self._held)),
            lessons.pronunciations(),
            self._numbers.values(),
            (pair.target for pair in lessons.pairs()),
            lessons.texts(),
        )
        texts, written = [], []
        for text in every:
            if (size := size + len(text)) > MOST_TEXT:
                break
            for part in UNSAYABLE.split(text):
                if letters := within(spelled(part, self._numbers), alphabet):
                    texts.append(letters)
                    written += words(part)[1:]
        return texts, written

    def _at(self, share: float) -> float:
        return self._started + share * self._seconds

    def _report(self, stage: str, fraction: float, **figures: float) -> None:
        self._fraction = max(self._fraction, min(fraction, 1 if stage == "scoring" else 0.98))
        self._job.report(stage, self._fraction, **figures)


def _split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """To learn from, in no order of speaker; and to score on, with no sentence in both."""
    ranked = sorted(examples, key=lambda each: draw(each.text))
    count = min(MOST_HELD, max(FEWEST_HELD, sum(draw(each.text) < SHARE for each in ranked)))
    last = draw(ranked[count - 1].text)
    return [each for each in ranked if draw(each.text) > last], [e for e in ranked if draw(e.text) <= last]


def _scored(decoder: Decoder, head: Path, examples: Sequence[Example]) -> tuple[Decoder, Scores]:
    session = open_onnx(head, single_thread=True)
    odds = [session.run(None, {"states": np.load(each.file(0)).astype(np.float32)})[0] for each in examples]
    references = [each.text for each in examples]
    decoder, texts = fit(decoder, odds, references)
    characters = character_errors(texts, references).value
    free_speech = characters <= FREE_ERRORS and len(examples) >= FREE_CLIPS
    return replace(decoder, free_speech=free_speech), {
        "character_errors": round(characters, 1),
        "word_errors": round(word_errors(texts, references).value, 1),
        "clips": len(examples),
        "free_speech": free_speech,
    }


def _seconds(examples: Sequence[Example]) -> float:
    return sum(each.recording.duration_s for each in examples)
