"""Writing a model in Hugging Face's layout, with the converted copy that Dragoman runs."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy
from torch import Tensor

from dragoman.models import convert
from dragoman.teach.neural.examples import MAX_PIECES, Examples
from dragoman.teach.neural.network import Shape
from dragoman.teach.neural.vocabulary import PAD, Vocabulary
from dragoman.translate.neural import CONVERTED, END, TAUGHT, Search, Way

BEAM = 8


@dataclass(frozen=True)
class Family:
    converter: Callable[[Path, Path], None]
    tokens: Callable[[Path, convert.Config], list[str]]
    source_pieces: str
    target_pieces: str


FAMILIES = {
    "marian": Family(convert.convert_marian, convert.marian_tokens, "source.spm", "target.spm"),
    "m2m_100": Family(
        convert.convert_m2m100, convert.m2m100_tokens, "sentencepiece.bpe.model", "sentencepiece.bpe.model"
    ),
    "t5": Family(convert.convert_t5, convert.t5_tokens, "spiece.model", "spiece.model"),
}
"""By the `model_type` of their config.json."""


@dataclass(frozen=True)
class Description:
    """All of a model but its weights."""

    config: convert.Config
    vocabulary: Vocabulary
    directions: Mapping[Way, Search]


def marian_config(shape: Shape) -> convert.Config:
    sizes = {"attention_heads": shape.heads, "ffn_dim": shape.inner}
    return {
        "model_type": "marian",
        "architectures": ["MarianMTModel"],
        "d_model": shape.width,
        "encoder_layers": shape.encoder_layers,
        "decoder_layers": shape.decoder_layers,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
        "activation_function": shape.activation,
        "scale_embedding": shape.scale_embedding,
        "max_position_embeddings": 1024,
        "share_encoder_decoder_embeddings": True,
    }


def marian_shape(config: convert.Config) -> Shape:
    return Shape(
        config["d_model"],
        config["encoder_layers"],
        config["decoder_layers"],
        config["encoder_ffn_dim"],
        config["encoder_attention_heads"],
        config["activation_function"],
        bool(config.get("scale_embedding")),
    )


def search_for(examples: Examples) -> Search:
    """A network goes astray on sentences longer than nearly all that it has seen."""
    sources, targets = examples.sources.lengths[examples.rows], examples.targets.lengths[examples.rows]
    longest = min(max(int(np.quantile(sources, 0.995)), 24), MAX_PIECES)
    return Search(BEAM, longest, round(2.5 * max(1, float(targets.sum() / sources.sum())), 1))


def export(description: Description, tensors: Mapping[str, Tensor], out: Path) -> None:
    vocabulary, kind = description.vocabulary, description.config["model_type"]
    arrays = {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}
    config = description.config | {"vocab_size": len(vocabulary.tokens), "dtype": "float32"}
    if kind == "marian":
        pad, end, first = vocabulary.ids[PAD], vocabulary.ids[END], next(iter(description.directions))
        arrays["model.shared.weight"][pad], arrays["final_logits_bias"][0, pad] = 0, -100
        ids = {
            "pad_token_id": pad,
            "decoder_start_token_id": pad,
            "eos_token_id": end,
            "forced_eos_token_id": end,
        }
        config = {
            key: value
            for key, value in config.items()
            if key not in ("bad_words_ids", "extra_pos_embeddings")
        }
        config |= ids | {"decoder_vocab_size": len(vocabulary.tokens)}
        _write_json(out / "generation_config.json", ids | {"num_beams": 4, "max_length": 512})
        languages = {"source_lang": first.source, "target_lang": first.target}
        _write_json(out / "tokenizer_config.json", languages | {"tokenizer_class": "MarianTokenizer"})
    if kind != "t5":
        listed = vocabulary.tokens[: first_unlisted(vocabulary.tokens, kind)]
        _write_json(out / "vocab.json", {token: number for number, token in enumerate(listed)})
    _write_json(out / "config.json", config)
    (out / FAMILIES[kind].target_pieces).write_bytes(vocabulary.target)
    (out / FAMILIES[kind].source_pieces).write_bytes(vocabulary.source)
    safetensors.numpy.save_file(arrays, out / "model.safetensors", {"format": "pt"})
    FAMILIES[kind].converter(out, out / CONVERTED)
    directions = [asdict(way) | asdict(search) for way, search in description.directions.items()]
    _write_json(out / TAUGHT, {"directions": directions})


def first_unlisted(tokens: Sequence[str], kind: str) -> int:
    """M2M-100's language tokens follow those of vocab.json."""
    return tokens.index(f"__{convert.M2M100_LANGUAGES[0]}__") if kind == "m2m_100" else len(tokens)


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1), "utf-8")
