"""A multilingual encoder: vectors in which a sentence or word lies near its translations."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import ctranslate2
import numpy as np
import regex
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from dragoman.errors import ModelError
from dragoman.models.catalogue import catalogue
from dragoman.models.runtime import open_ctranslate2, to_numpy
from dragoman.models.store import Store
from dragoman.turn import Span

Vectors = NDArray[np.float32]
MODEL, SMALL_MODEL = "minilm", "minilm-latin"
WIDTH = 384
MAX_PIECES = 254  # it was trained on 128; a longer text is read in parts
BATCH_PIECES = 1024
_START, _END, _UNKNOWN = 0, 2, 3
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self._pieces = SentencePieceProcessor(str(folder / "source.spm"))
        self._model = open_ctranslate2(
            ctranslate2.Encoder, folder, lambda m: m.forward_batch([[_START, _END]])
        )

    @classmethod
    def load(cls, store: Store | None = None, name: str = MODEL) -> Self:
        store, model = store or Store(), catalogue().model(name)
        if not store.obtain(model, insist=True):
            raise ModelError(
                f"{model.repo}, which checks translations, cannot be had ({store.refusal(model)}); "
                "connect to the internet, or run `dragoman languages add en --models FOLDER`"
            )
        return cls(store.path(model))

    def sentences(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text: [texts, WIDTH]."""
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for number, states in self._states([self._pieces.encode(text) for text in texts]):
            vectors[number] += states.sum(axis=0)
        return _unit(vectors)

    def words(self, texts: Sequence[str]) -> list[tuple[list[Span], Vectors]]:
        """For each text, the spans of its words and a unit vector for each word in its context."""
        spans = [[word.span() for word in _WORD.finditer(text)] for text in texts]
        pieces, owners = [], []
        for text, words in zip(texts, spans, strict=True):
            owner = np.full(len(text) + 1, len(words))  # punctuation goes to a spare row
            for number, (start, end) in enumerate(words):
                owner[start:end] = number
            encoded = self._pieces.encode(text, out_type="offset_mapping")
            pieces.append(encoded["ids"])
            owners.append([owner[max(start, end - 1)] for start, end in encoded["offsets"]])
        parts: list[list[Vectors]] = [[] for _ in texts]
        for number, states in self._states(pieces):
            parts[number].append(states[1:-1])
        results = []
        for words, owned, found in zip(spans, owners, parts, strict=True):
            vectors = np.zeros((len(words) + 1, WIDTH), np.float32)
            np.add.at(vectors, np.array(owned, int), np.concatenate(found))
            results.append((words, _unit(vectors[:-1])))
        return results

    def _states(self, texts: Sequence[list[int]]) -> Iterator[tuple[int, Vectors]]:
        """Each text's number with the states [start + pieces + end, WIDTH] of each of its parts, in order."""
        # XLM-R's ids are SentencePiece's plus one, with the unknown piece moved.
        parts = [
            (number, [_START, *(i + 1 if i else _UNKNOWN for i in ids[at : at + MAX_PIECES]), _END])
            for number, ids in enumerate(texts)
            for at in range(0, len(ids) or 1, MAX_PIECES)
        ]
        parts.sort(key=lambda part: -len(part[1]))
        done = 0
        while done < len(parts):
            batch = parts[done : done + BATCH_PIECES // len(parts[done][1])]
            states = to_numpy(self._model.forward_batch([ids for _, ids in batch]).last_hidden_state)
            yield from ((number, row[: len(ids)]) for (number, ids), row in zip(batch, states, strict=True))
            done += len(batch)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32)
