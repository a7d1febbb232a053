"""A recogniser that volunteers have taught: Whisper's lower layers, a CTC head, and the language's own text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from dragoman.audio import RATE_HZ
from dragoman.errors import ModelError
from dragoman.listen.doubts import UNUSABLE_CONFIDENCE
from dragoman.listen.recogniser import Request
from dragoman.listen.search import Interrupted
from dragoman.listen.taught.decoding import Decoder, softmax
from dragoman.listen.taught.features import Encoder, Rows, pieces
from dragoman.listen.taught.picking import Picker, misfit
from dragoman.listen.taught.spelling import spelled, within
from dragoman.listen.voice_activity import frames_of, samples_of, speech_in
from dragoman.models.runtime import open_onnx
from dragoman.turn import Samples, Transcript, Word

ENCODER, HEAD = "encoder.onnx", "head.onnx"
RIVAL, MOST_RIVALS = 0.25, 3  # an alternative is at least this share as likely as the best
MISSED_ROWS = 75  # a shorter sound with no words in it is taken for a cough


class TaughtRecogniser:
    """Unless it has learned enough for `free_speech`, it hears only `phrases`, and declines all else."""

    def __init__(self, folder: Path, tag: str, phrases: Sequence[str] = ()) -> None:
        self.name, self._tag = f"taught-{tag}", tag
        try:
            self._decoder = Decoder.load(folder)
            self.encoder, self._head = Encoder(folder / ENCODER), open_onnx(folder / HEAD, single_thread=True)
            self._picker = Picker(self._decoder, () if self._decoder.free_speech else phrases)
            self._try_out()
        except (
            Exception
        ) as error:  # a pack comes from elsewhere, and the runtime's errors share no base class
            cause = " ".join(str(error.__cause__ or error).split())
            raise ModelError(
                f"the recogniser in {folder} is damaged ({cause}); build it again, or install the pack again"
            ) from error
        self.free_speech = self._decoder.free_speech

    def recognise(self, samples: Samples, request: Request) -> Transcript:
        odds = self._odds(samples)
        if request.interrupted():
            raise Interrupted
        heard = self._read(odds) if self.free_speech or request.for_reading else self._pick(odds)
        if not request.or_another:
            return heard
        own = self._decoder.own_language(self._decoder.doubt(odds, self._decoder.search(odds).texts[0]))
        return replace(heard, language_probability=own if self.free_speech else max(own, heard.confidence))

    def recognise_in_full(self, samples: Samples, request: Request) -> Transcript:
        """There is no slower way."""
        return self.recognise(samples, request)

    def transcribe(self, samples: Samples) -> Transcript:
        """The likeliest words of a whole clip of any length, even if that is too little for `free_speech`.

        The words are timed in the speech without its long silences.
        """
        if not (speech := speech_in(frames_of(samples))):
            return Transcript("", self._tag)
        parts: list[Transcript] = []
        words: list[Word] = []
        start_s = 0.0
        for piece in pieces(samples_of(speech)):
            parts.append(heard := self._read(self._odds(piece)))
            words += (replace(word, time_s=word.time_s + start_s) for word in heard.words)
            start_s += len(piece) / RATE_HZ
        if len(parts) == 1:
            return parts[0]
        text, confidence = (
            "".join(word.text for word in words).strip(),
            min(each.confidence for each in parts),
        )
        return Transcript(text, self._tag, confidence, words=tuple(words), unusable=not text)

    def misfit(self, speech: Samples, text: str) -> float | None:
        """See `picking.misfit`. None if nothing tells how the text is said."""
        letters = within(spelled(text, self._decoder.numbers), self._decoder.alphabet)
        return misfit(self._odds(speech), self._decoder.alphabet, letters) if letters else None

    def _read(self, odds: Rows) -> Transcript:
        decoder = self._decoder
        found = decoder.search(odds)
        ranked = sorted(zip(softmax(found.scores(decoder.weights)).tolist(), found.texts, strict=True))[::-1]
        (best, text), rivals = ranked[0], ranked[1 : 1 + MOST_RIVALS]
        if not text:
            missed = len(odds) >= MISSED_ROWS
            return Transcript("", self._tag, 0.0 if missed else 1.0, unusable=missed)
        written = decoder.model.written(text)
        return Transcript(
            written,
            self._tag,
            decoder.confidence(decoder.doubt(odds, text)),
            tuple(
                decoder.model.written(other) for chance, other in rivals if other and chance > RIVAL * best
            ),
            words=decoder.words(odds, text, written, {other: chance for chance, other in ranked}),
        )

    def _pick(self, odds: Rows) -> Transcript:
        picks = self._picker.rank(odds)
        if not picks or picks[0].chance < UNUSABLE_CONFIDENCE:
            return Transcript("", self._tag, 0.0, unusable=True)
        best, *rivals = picks[: 1 + MOST_RIVALS]
        # A phrase is one answer, with no place inside it where it could be cut.
        word = Word(f" {best.phrase}", 0.0, best.chance)
        others = tuple(rival.phrase for rival in rivals if rival.chance > RIVAL * best.chance)
        return Transcript(best.phrase, self._tag, best.chance, others, words=(word,))

    def _odds(self, samples: Samples) -> Rows:
        return np.asarray(self._head.run(None, {"states": self.encoder.encode(samples)})[0])

    def _try_out(self) -> None:
        """Warms it up, and shows now if its files do not belong together."""
        odds = self._odds(np.zeros(RATE_HZ // 5, np.float32))
        self._read(np.full_like(odds[:3], 1 / odds.shape[1]))
