"""The sentence encoder for a small device. It is mostly vocabulary, and half of that is in other scripts."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from safetensors.numpy import load_file, save_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from dragoman.models.convert import convert_bert

_PIECES, _WEIGHTS, _TABLE = (
    "sentencepiece.bpe.model",
    "model.safetensors",
    "embeddings.word_embeddings.weight",
)
_KEPT = regex.compile(r"[\p{Latin}\p{Common}\p{Inherited}]+|▁?.")


def convert_bert_latin(source: Path, target: Path) -> None:
    """Text in Latin letters gets the very same vectors. Other scripts are read a letter at a time, and badly."""
    model = ModelProto.FromString((source / _PIECES).read_bytes())
    kept = {number: piece for number, piece in enumerate(model.pieces) if _KEPT.fullmatch(piece.piece)}
    model.ClearField("pieces")
    model.pieces.extend(kept.values())
    weights = load_file(source / _WEIGHTS)
    weights[_TABLE] = weights[_TABLE][
        [0, *(number + 1 for number in kept)]
    ]  # a piece's row is its number plus one
    config = json.loads((source / "config.json").read_bytes()) | {"vocab_size": len(kept) + 1}
    with TemporaryDirectory(dir=target) as folder:
        Path(folder, _PIECES).write_bytes(model.SerializeToString())
        Path(folder, "config.json").write_text(json.dumps(config), "utf-8")
        save_file(weights, Path(folder, _WEIGHTS))
        del weights
        convert_bert(Path(folder), target)
