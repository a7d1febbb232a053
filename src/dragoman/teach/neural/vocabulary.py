"""Subword pieces: learning them, adding characters to a model's own, and turning text into their numbers."""

import io
import string
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import regex
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from dragoman.translate.neural import END

UNKNOWN, PAD = "<unk>", "<pad>"
SPACE = "▁"
MOST_SENTENCES = 400_000  # more would not change the pieces
# Names, drugs and doses may bring these, whatever the lessons held.
_ALWAYS = string.ascii_letters + string.digits + ".,:;?!%/()-'’\"°µ"
# Apostrophes and hyphens may join a piece ("don't", "qu'", "-vous"), which makes sentences shorter.
_MARK = regex.compile(r"(?V1)[[\p{P}\p{S}]--['’\-▁]]")


@dataclass(frozen=True)
class Vocabulary:
    tokens: Sequence[str]
    """In the order of the embeddings' rows."""
    source: bytes
    """The SentencePiece model that cuts what is translated."""
    target: bytes

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @cached_property
    def pieces(self) -> list[str]:
        """Of the source's SentencePiece model."""
        return pieces_of(self.source)

    def encode(self, texts: Sequence[str], *, target: bool = False) -> list[list[int]]:
        cutter, rows = self._cutters[target]
        return [[rows[piece] for piece in pieces] for pieces in cutter.encode(list(texts))]

    @cached_property
    def _cutters(self) -> list[tuple[SentencePieceProcessor, list[int]]]:
        unknown = self.ids[UNKNOWN]
        return [
            (SentencePieceProcessor(model_proto=model), [self.ids.get(p, unknown) for p in pieces_of(model)])
            for model in (self.source, self.target)
        ]


def pieces_of(model: bytes) -> list[str]:
    cutter = SentencePieceProcessor(model_proto=model)
    return list(cutter.id_to_piece(list(range(len(cutter)))))


def learn_vocabulary(texts: Sequence[str], size: int, labels: Sequence[str]) -> Vocabulary:
    """Byte-pair pieces for both languages, then the `labels`, then the padding, as OPUS-MT orders them.

    Text is not normalised, so that a translation is spelled as its teachers spell, "m²" and "½" included.
    """
    words = Counter(chain.from_iterable(map(str.split, texts[:: len(texts) // MOST_SENTENCES + 1])))
    characters = sorted(_characters(texts) | set(_ALWAYS))
    marks = [mark for mark in characters if _MARK.match(mark)]
    opening = {word[0] for word in words}
    marks += [SPACE + mark for mark in marks if mark in opening]
    words.update(characters)
    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        counts = Path(scratch) / "words.tsv"
        counts.write_text("".join(f"{word}\t{count}\n" for word, count in words.items()), "utf-8")
        SentencePieceTrainer.train(
            input=[str(counts)],
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=size + len(characters) + len(marks),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_by_unicode_script=False,
            split_digits=True,
            user_defined_symbols=marks,
            eos_id=0,
            eos_piece=END,
            unk_id=1,
            bos_id=-1,
            minloglevel=2,
        )
    return Vocabulary([*pieces_of(model.getvalue()), *labels, PAD], model.getvalue(), model.getvalue())


def with_characters(model: bytes, texts: Sequence[str]) -> bytes:
    """The SentencePiece model, with a piece for each character of `texts` that it would read as unknown."""
    cutter = SentencePieceProcessor(model_proto=model)
    normalised = _characters(map(cutter.normalize, texts))
    proto = ModelProto.FromString(model)
    lowest = min(piece.score for piece in proto.pieces)
    for character in sorted(normalised - set(pieces_of(model))):
        proto.pieces.add(piece=character, score=lowest)
    return bytes(proto.SerializeToString())


def cut(model: bytes, text: str) -> list[str]:
    return list(SentencePieceProcessor(model_proto=model).encode(text, out_type=str))


def pieces_in(model: bytes, texts: Sequence[str]) -> set[str]:
    cutter = SentencePieceProcessor(model_proto=model)
    return {piece for text in texts for piece in cutter.encode(text, out_type=str)}


def _characters(texts: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for text in texts:
        found.update(text)
    return found - {" ", SPACE}
