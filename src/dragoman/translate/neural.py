"""OPUS-MT, M2M-100 and T5 on CTranslate2. They differ only in how they are told the direction."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from dragoman.models.catalogue import catalogue
from dragoman.models.runtime import open_ctranslate2
from dragoman.sentences import halve

END = "</s>"
MAX_PIECES = 96  # these models learned from single sentences, and drop parts of anything much longer
_NOT_TEXT = re.compile(r"<\d+>|<pad>|<s>|__[a-z]+__|>>\w+<<")  # spare rows and language tokens
_T5_NAMES = {"en": "English", "fr": "French", "de": "German", "ro": "Romanian"}


class NeuralModel:
    """The weights, which all of a model's directions share."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pieces = SentencePieceProcessor(str(folder / "source.spm"))
        self.engine = open_ctranslate2(
            ctranslate2.Translator,
            folder,
            lambda model: model.translate_batch([[END]], max_decoding_length=2),
        )

    def direction(self, family: str, source: str, target: str) -> "NeuralTranslator":
        spoken, wanted = catalogue().language(source), catalogue().language(target)
        if family == "m2m100":
            return NeuralTranslator(self, [f"__{spoken.tag}__"], [f"__{wanted.tag}__"])
        if family == "t5":
            task = f"translate {_T5_NAMES[spoken.tag]} to {_T5_NAMES[wanted.tag]}:"
            return NeuralTranslator(self, self.pieces.encode(task, out_type=str))
        # Only an OPUS-MT model with several target languages or scripts has the token.
        token, vocabulary = wanted.opus_token, self.folder / "shared_vocabulary.json"
        return NeuralTranslator(
            self, [token] if token and token in json.loads(vocabulary.read_bytes()) else []
        )


class NeuralTranslator:
    def __init__(
        self, model: NeuralModel, source_prefix: Sequence[str], target_prefix: Sequence[str] = ()
    ) -> None:
        self.name = model.folder.name
        self._model, self._source_prefix, self._target_prefix = model, source_prefix, list(target_prefix)

    def tokens(self, sentence: str) -> list[str]:
        return [*self._source_prefix, *self._model.pieces.encode(sentence, out_type=str), END]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        tokens = self.tokens(sentence)
        if len(tokens) == len(self._source_prefix) + 1:
            return []  # given nothing, a model still makes up a sentence
        if len(tokens) <= MAX_PIECES:
            return self._search(tokens, count)
        parts = [self.translate(part, count)[:1] for part in halve(sentence)]
        return [" ".join(best for (best,) in parts)] if all(parts) else []

    def _search(self, tokens: list[str], count: int) -> list[str]:
        (result,) = self._model.engine.translate_batch(
            [tokens],
            target_prefix=[self._target_prefix] if self._target_prefix else None,
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=3 * len(tokens) + 12,
            disable_unk=True,
            return_end_token=True,  # the only sign that a hypothesis was not cut at the limit
        )
        whole = (
            pieces[len(self._target_prefix) : -1] for pieces in result.hypotheses if pieces[-1:] == [END]
        )
        worded = (pieces for pieces in whole if not any(map(_NOT_TEXT.fullmatch, pieces)))
        texts = (" ".join("".join(pieces).replace("▁", " ").split()) for pieces in worded)
        return [text for text in dict.fromkeys(texts) if text]
