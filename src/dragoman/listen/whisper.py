"""Whisper, on a window as short as the utterance.

The encoder's cost follows its window, which Whisper pads to 30 s. On a shorter one the decoder misses the
silence that tells it to stop, and loops. So it also gets some rows from the silent end of a full window, each
weighted to stand for those left out. A result that still looks wrong is made again on the full window.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dragoman.audio import RATE_HZ
from dragoman.listen.decoder import ROWS_PER_S, Decoder, Tokens, Tree
from dragoman.listen.recogniser import Request, audible
from dragoman.listen.search import Beam, Draft, Hypothesis, repeated_tail, search
from dragoman.listen.terms import garbled_terms
from dragoman.listen.words import read_words
from dragoman.models.runtime import open_ctranslate2, to_numpy
from dragoman.storage import replacing
from dragoman.turn import Samples, Transcript

ROW_SAMPLES = RATE_HZ // ROWS_PER_S
FULL_ROWS = 30 * ROWS_PER_S
PADDING_ROWS = 20
MIN_ROWS = 4 * ROWS_PER_S  # on less, a lone word is often heard twice
SILENCE_STRIDE = 20
SILENCE_WEIGHT = 0.2
WIDEST_TRIED = 768  # Whisper small. Larger models are for a GPU, and keep their full window.
MAX_TOKENS = 400
TOKENS_PER_S = 30  # Hindi, the hungriest script here, takes about 20
CONTEXT_TOKENS = 24
TRANSCRIPT_BEAM = Beam(width=3, margin=1.5)
NARROW_BEAM = Beam(width=2, margin=1.0)
SUSPECT_CONFIDENCE = 0.5
NO_SPEECH = 0.6
CLEAR_ODDS, FIT_WEIGHT = 0.95, 4
NOT_THIS_LANGUAGE = 0.002
REPEAT_TOKENS = 10
SKIP_S = 2.8


class Whisper:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self._decoder = Decoder(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._decoder.mel_bins)
        nothing = np.zeros(0, np.float32)
        self._encoder = open_ctranslate2(
            ctranslate2.models.Whisper, folder, lambda model: model.encode(self._spectrogram(nothing, 10))
        )
        self._end = self._token("endoftext")
        self._no_speech = "nospeech" if self._tokenizer.token_to_id("<|nospeech|>") else "nocaptions"
        # Of a full window of silence. It is kept because it takes longer to make than the model takes to load.
        if not (kept := folder / "silence.npy").is_file():
            with replacing(kept) as draft:
                np.save(draft, self._encode(nothing, FULL_ROWS))
        self._silence: NDArray[np.float32] = np.load(kept)

    def recognise(self, samples: Samples, request: Request) -> Transcript:
        """Transcribe up to 30 s. A `provisional` result looks wrong, and `recognise_in_full` may do better."""
        rows = min(FULL_ROWS, max(MIN_ROWS, len(samples) // ROW_SAMPLES + PADDING_ROWS))
        return self._recognise(samples, rows if self._decoder.width <= WIDEST_TRIED else FULL_ROWS, request)

    def recognise_in_full(self, samples: Samples, request: Request) -> Transcript:
        """On the window that Whisper was trained on, which takes several times as long."""
        return self._recognise(samples, FULL_ROWS, replace(request, draft=Draft()))

    def _recognise(self, samples: Samples, rows: int, request: Request) -> Transcript:
        samples = audible(samples)
        tree = self._tree(samples, rows)
        limit = min(MAX_TOKENS, 12 + TOKENS_PER_S * len(samples) // RATE_HZ)
        language, language_probability = self._language(tree, limit, request)
        if language_probability < NOT_THIS_LANGUAGE:  # a search would be long, and its words invented
            return Transcript("", language, 0.0, unusable=True, language_probability=language_probability)
        beams = {(prompt := self._prompt(request.context, language, "transcribe")): TRANSCRIPT_BEAM}
        if language in request.into_english:
            beams[self._prompt("", language, "translate")] = NARROW_BEAM
        heard, *english = search(tree, beams, self._end, limit, request.draft, request.interrupted)
        steps = tree.along(prompt, heard[0].tokens)
        words, confidence = read_words(self._tokenizer, heard[0].tokens, steps)

        if terms := garbled_terms(words, request.terms.get(language, ())):
            # Listen again, reminded of them. The first hearing stays as a rival, so a changed drug is asked about.
            prompt = self._prompt(", ".join(terms), language, "transcribe")
            draft = Draft({prompt: [heard[0].tokens]}, {prompt: heard[0].tokens})
            [[again, *_]] = search(
                tree, {prompt: TRANSCRIPT_BEAM}, self._end, limit, draft, request.interrupted
            )
            if again.ended and any(term.casefold() in self._texts([again])[0].casefold() for term in terms):
                heard, steps = [again, heard[0]], tree.along(prompt, again.tokens)
                words, confidence = read_words(self._tokenizer, again.tokens, steps)

        best = heard[0]
        unsure = confidence < SUSPECT_CONFIDENCE
        if (
            rows == FULL_ROWS
            and unsure
            and self._odds(tree, [self._no_speech, _code(language)])[0] > NO_SPEECH
        ):
            return Transcript("", language)
        usable = best.ended and confidence > 0
        skipped_s = _skipped_s([step.row for step in steps], len(samples) // ROW_SAMPLES)
        keys = [word.text.strip(" .,!?¿¡").casefold() for word in words]
        doubled = repeated_tail(keys, copies=2) == len(keys) > 0
        suspect = (
            unsure
            or doubled
            or skipped_s is not None
            or any(_repeats(found[0]) for found in (heard, *english))
        )
        return Transcript(
            self._texts([best])[0] if usable else "",
            language,
            confidence,
            alternatives=self._texts([h for h in heard[1:] if h.ended]),
            english=self._texts([h for found in english for h in found if h.ended]),
            english_confidence=math.exp(english[0][0].mean_log_probability) if english else 1.0,
            words=words if usable else (),
            unusable=not usable,
            language_probability=language_probability,
            skipped_s=skipped_s,
            provisional=suspect and rows < FULL_ROWS,
        )

    def _language(self, tree: Tree, limit: int, request: Request) -> tuple[str, float]:
        """The likeliest of the request's languages, and its probability among them."""
        languages = request.languages
        if request.or_another:
            odds = self._odds(tree, [*map(_code, languages), *self._others(languages)])[: len(languages)]
            return languages[int(odds.argmax())], float(odds.max())
        odds = self._odds(tree, list(map(_code, languages))) if len(languages) > 1 else np.ones(1)
        if odds.max() < CLEAR_ODDS:  # then the language in which the words make more sense is the likelier
            beams = {self._prompt("", language, "transcribe"): NARROW_BEAM for language in languages}
            found = search(tree, beams, self._end, limit, Draft(), request.interrupted)
            odds = odds * np.exp([FIT_WEIGHT * best.mean_log_probability for best, *_ in found])
        return languages[int(odds.argmax())], float(odds.max() / odds.sum())

    def _others(self, languages: Sequence[str]) -> list[str]:
        """The codes of all the other languages that Whisper knows."""
        ids = range(self._token("startoftranscript") + 1, self._token("translate"))
        codes = (str(self._tokenizer.id_to_token(id)).strip("<|>") for id in ids)
        return [code for code in codes if code not in map(_code, languages)]

    def _odds(self, tree: Tree, names: Sequence[str]) -> NDArray[np.float64]:
        """The probabilities of these tokens right after the start, if no other could come."""
        start = self._token("startoftranscript")
        tree.evaluate([(start,)])
        logits = tree.steps[start,].special[[self._token(name) - start for name in names]]
        return np.asarray(np.exp(logits - np.logaddexp.reduce(logits)), np.float64)

    def _prompt(self, context: str, language: str, task: str) -> Tokens:
        prompt = tuple(map(self._token, ("startoftranscript", _code(language), task, "notimestamps")))
        if not context:
            return prompt
        earlier = [
            t for t in self._tokenizer.encode(f" {context}", add_special_tokens=False).ids if t < self._end
        ]
        return (self._token("startofprev"), *earlier[-CONTEXT_TOKENS:], *prompt)

    def _tree(self, samples: Samples, rows: int) -> Tree:
        silence = self._silence[: rows - 1 : -SILENCE_STRIDE]
        bias = np.zeros(rows + len(silence), np.float32)
        bias[rows:] = math.log(SILENCE_STRIDE * SILENCE_WEIGHT)
        states = np.concatenate([self._encode(samples, rows), silence])
        return Tree(self._decoder, states, bias, len(samples) // ROW_SAMPLES + 1)

    def _encode(self, samples: Samples, rows: int) -> NDArray[np.float32]:
        return np.asarray(to_numpy(self._encoder.encode(self._spectrogram(samples, rows)))[0])

    def _spectrogram(self, samples: Samples, rows: int) -> object:
        padded = np.pad(samples, (0, rows * ROW_SAMPLES - len(samples)))
        return ctranslate2.StorageView.from_array(
            np.ascontiguousarray(self._features(padded, padding=0)[None])
        )

    def _token(self, name: str) -> int:
        return self._tokenizer.encode(f"<|{name}|>", add_special_tokens=False).ids[0]

    def _texts(self, hypotheses: Sequence[Hypothesis]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(" ".join(self._tokenizer.decode(list(h.tokens)).split()) for h in hypotheses)
        )


def _code(tag: str) -> str:
    return tag.partition("-")[0]


def _repeats(hypothesis: Hypothesis) -> bool:
    """A short window's usual failure is to say the sentence twice."""
    return not hypothesis.ended or repeated_tail(hypothesis.tokens, copies=2) >= REPEAT_TOKENS


def _skipped_s(rows: Sequence[int], speech_rows: int) -> float | None:
    """The middle of the longest run of speech that no token listened to, if it is too long for one word."""
    marks = np.array([0, *sorted(rows), speech_rows])
    widest = int(np.diff(marks).argmax())
    start, end = marks[widest : widest + 2] / ROWS_PER_S
    return float(start + end) / 2 if end - start > SKIP_S else None
