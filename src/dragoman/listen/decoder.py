"""Whisper's decoder over a tree of token sequences.

Every sequence that has been evaluated is a node, with one row in a cache that only grows. A node attends to
its ancestors alone, so one pass can extend any number of branches by any number of tokens. A pass costs
little more for a dozen tokens than for one, because its time goes into reading the weights.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dragoman.models.runtime import open_onnx

Tokens = tuple[int, ...]
ROWS_PER_S = 50
_HIDDEN = -1e4


@dataclass(frozen=True)
class Step:
    """What the decoder makes of one sequence."""

    choices: list[tuple[int, float]]
    """The likeliest next tokens, with their log-probabilities."""
    special: NDArray[np.float32]
    """The logits of the tokens after the end token: languages, tasks, no speech."""
    row: int
    """The encoder row that it listened to most."""


class Decoder:
    def __init__(self, folder: Path) -> None:
        shape = json.loads((folder / "whisper.json").read_bytes())
        self.width: int = shape["d_model"]
        self.mel_bins: int = shape["num_mel_bins"]
        self.token_vectors = np.load(folder / "tokens.npy", mmap_mode="r")
        self.position_vectors = np.load(folder / "positions.npy")
        self.memory = open_onnx(folder / "memory.onnx")
        self.session = open_onnx(folder / "decoder.onnx")
        self.memory_names = [output.name for output in self.memory.get_outputs()]
        self.no_past = {
            given.name: np.zeros([0 if size == "past" else size for size in given.shape], np.float32)
            for given in self.session.get_inputs()
            if given.name.startswith("past_")
        }


class Tree:
    """The sequences evaluated so far against one encoding, whose first `speech_rows` rows hold the speech."""

    def __init__(
        self, decoder: Decoder, states: NDArray[np.float32], row_bias: NDArray[np.float32], speech_rows: int
    ) -> None:
        self._decoder, self._speech_rows = decoder, speech_rows
        memory = decoder.memory.run(None, {"states": states})
        self._memory = dict(zip(decoder.memory_names, memory, strict=True), row_bias=row_bias)
        self._past = decoder.no_past
        self._paths: dict[Tokens, list[int]] = {(): []}  # the cache rows of a node's ancestors and itself
        self.steps: dict[Tokens, Step] = {}

    def along(self, prompt: Tokens, tokens: Tokens) -> list[Step]:
        """The steps that chose these tokens."""
        return [self.steps[prompt + tokens[:at]] for at in range(len(tokens))]

    def evaluate(self, sequences: Iterable[Tokens]) -> None:
        """Add the sequences and all their beginnings to `steps`, in one pass."""
        new: list[Tokens] = []
        for sequence in sequences:
            known = len(sequence)
            while sequence[:known] not in self._paths:
                known -= 1
            for length in range(known + 1, len(sequence) + 1):
                node = sequence[:length]
                self._paths[node] = [*self._paths[node[:-1]], len(self._paths) - 1]
                new.append(node)
        if not new:
            return
        mask = np.full((len(new), len(self._paths) - 1), _HIDDEN, np.float32)
        for row, node in zip(mask, new, strict=True):
            row[self._paths[node]] = 0
        embedded = self._decoder.token_vectors[[node[-1] for node in new]].astype(np.float32)
        embedded += self._decoder.position_vectors[[len(node) - 1 for node in new]]
        inputs = {"embedded": embedded, "mask": mask, **self._memory, **self._past}
        tokens, log_probabilities, special, alignment, *present = self._decoder.session.run(None, inputs)
        self._past = dict(zip(self._past, present, strict=True))
        rows = alignment[:, : self._speech_rows].argmax(axis=1).tolist()
        for at, node in enumerate(new):
            choices = list(zip(tokens[at].tolist(), log_probabilities[at].tolist(), strict=True))
            self.steps[node] = Step(choices, special[at], rows[at])
