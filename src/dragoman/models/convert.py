"""From checkpoints in Hugging Face's layout to CTranslate2's, in int8, without PyTorch."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from dragoman.errors import ModelError
from dragoman.models.checkpoint import Weights, read_weights

Config = dict[str, Any]
_ACTIVATIONS = {
    "relu": specs.Activation.RELU,
    "gelu": specs.Activation.GELU,
    "swish": specs.Activation.SWISH,
    "silu": specs.Activation.SWISH,
}
# M2M-100's language tokens follow its vocabulary in this order, and some of its checkpoints name them nowhere.
M2M100_LANGUAGES = (  # noqa: SIM905
    "af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi hr ht "
    "hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns oc or pa pl "
    "ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu"
).split()


def read_json(path: Path) -> Config:
    return dict(json.loads(path.read_bytes()))


def marian_tokens(source: Path, config: Config) -> list[str]:
    return _by_id(read_json(source / "vocab.json"), config["vocab_size"])


def m2m100_tokens(source: Path, config: Config) -> list[str]:
    ids = read_json(source / "vocab.json")
    ids |= {f"__{tag}__": number for number, tag in enumerate(M2M100_LANGUAGES, len(ids))}
    return _by_id(ids, config["vocab_size"])


def t5_tokens(source: Path, config: Config) -> list[str]:
    return _padded(_pieces(source / "spiece.model"), config["vocab_size"])


def convert_marian(source: Path, target: Path) -> None:
    config, weights = read_json(source / "config.json"), read_weights(source)
    if not config.get("share_encoder_decoder_embeddings", True):
        raise ModelError("its two languages have separate vocabularies, which Dragoman does not read")
    vocabulary = marian_tokens(source, config)
    # Transformers adds a <pad> row only to start decoding from a zero embedding, which CTranslate2 can do itself.
    size = len(vocabulary) - (vocabulary[-1] == "<pad>")
    width = config["d_model"]
    positions = sinusoids(np.arange(config["max_position_embeddings"]), width, width // 2)
    spec = _bart_like(config, weights, size, positions, pre_norm=False)
    spec.decoder.start_from_zero_embedding = True
    if (bias := weights("final_logits_bias")) is not None and bias.any():
        spec.decoder.projection.bias = bias[0, :size]
    _save_translator(spec, vocabulary[:size], "</s>", target)
    _copy_pieces(source / "source.spm", target)


def convert_m2m100(source: Path, target: Path) -> None:
    config, weights = read_json(source / "config.json"), read_weights(source)
    size, width = config["vocab_size"], config["d_model"]
    first = config["pad_token_id"] + 1  # fairseq counts positions from after the padding index
    positions = sinusoids(np.arange(config["max_position_embeddings"]) + first, width, width // 2 - 1)
    spec = _bart_like(config, weights, size, positions, pre_norm=True)
    _save_translator(spec, m2m100_tokens(source, config), "</s>", target)
    _copy_pieces(source / "sentencepiece.bpe.model", target)


def convert_t5(source: Path, target: Path) -> None:
    config, weights = read_json(source / "config.json"), read_weights(source)
    layers = config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]
    spec = specs.TransformerSpec.from_config(
        layers, config["num_heads"], pre_norm=True, relative_attention_bias=True, rms_norm=True
    )
    shared = weights("shared.weight")
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = (
        shared
    )
    spec.decoder.scale_outputs = config["d_model"] ** -0.5
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        _norm(stack.layer_norm, weights, f"{side}.final_layer_norm")
        bias = weights(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        for number, layer in enumerate(stack.layer):
            block = f"{side}.block.{number}.layer"
            attentions = [(layer.self_attention, "SelfAttention")]
            attentions += [(layer.attention, "EncDecAttention")] if side == "decoder" else []
            for place, (attention, name) in enumerate(attentions):
                parts = [f"{block}.{place}.{name}.{part}" for part in "qkvo"]
                _attention(attention, weights, parts, f"{block}.{place}.layer_norm")
                attention.queries_scale = 1.0
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            last = f"{block}.{len(attentions)}"
            _ffn(
                layer.ffn,
                weights,
                f"{last}.DenseReluDense.wi",
                f"{last}.DenseReluDense.wo",
                f"{last}.layer_norm",
            )
    spec.config.bos_token = "<pad>"
    _save_translator(spec, t5_tokens(source, config), "<pad>", target)
    _copy_pieces(source / "spiece.model", target)


def convert_bert(source: Path, target: Path) -> None:
    """A BERT encoder over XLM-R's pieces, as the multilingual MiniLM is."""
    config, weights = read_json(source / "config.json"), read_weights(source)
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights("embeddings.word_embeddings.weight")
    encoder.embeddings[1].weight = weights("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = weights("embeddings.position_embeddings.weight")
    _norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        parts = [
            f"{at}.attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense")
        ]
        _attention(layer.self_attention, weights, parts, f"{at}.attention.output.LayerNorm")
        _ffn(layer.ffn, weights, f"{at}.intermediate.dense", f"{at}.output.dense", f"{at}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.register_vocabulary(_padded([], config["vocab_size"]))  # it is only ever called with ids
    _save(spec, target)
    _copy_pieces(source / "sentencepiece.bpe.model", target)


def convert_whisper_encoder(source: Path, target: Path) -> None:
    config, weights = read_json(source / "config.json"), read_weights(source)
    spec = specs.WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], 1, 1)
    _linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    _linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.encoder.position_encodings.encodings = weights("model.encoder.embed_positions.weight")
    _bart_layers(spec.encoder, weights, "model.encoder", pre_norm=True)

    # CTranslate2 will not load Whisper without a decoder. Ours is in whisper_graph.py, so give it a token one.
    def blank(name: str) -> NDArray[np.float32]:
        return np.ones(8 if "norm" in name or name.endswith("bias") else (8, 8), np.float32)

    decoder = spec.decoder
    decoder.embeddings.weight = decoder.projection.weight = blank("")
    decoder.position_encodings.encodings = blank("")
    _bart_layers(decoder, blank, "", pre_norm=True)
    spec.register_vocabulary(_padded([], 8))
    _save(spec, target)


def _bart_like(
    config: Config, weights: Weights, size: int, positions: NDArray[np.float32], pre_norm: bool
) -> Any:
    spec = specs.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=pre_norm,
        activation=_ACTIVATIONS[config["activation_function"]],
    )
    shared = tied_embeddings(weights)[:size]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = (
        shared
    )
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0
        stack.position_encodings.encodings = positions
        _bart_layers(stack, weights, f"model.{side}", pre_norm)
    return spec


def tied_embeddings(weights: Weights) -> NDArray[np.float32]:
    # Tied tensors may be saved once, under any of their names. Some tc-big checkpoints also hold an lm_head that
    # differs from the embeddings and gives nonsense, so that name comes last.
    for name in ("model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head"):
        if (found := weights(f"{name}.weight")) is not None:
            return found
    raise ValueError("it has no embeddings")


def _bart_layers(stack: Any, weights: Weights, prefix: str, pre_norm: bool) -> None:
    if pre_norm:
        _norm(stack.layer_norm, weights, f"{prefix}.layer_norm")
    for number, layer in enumerate(stack.layer):
        at = f"{prefix}.layers.{number}"
        for role, name in (("self_attention", "self_attn"), ("attention", "encoder_attn")):
            if hasattr(layer, role):
                parts = [f"{at}.{name}.{part}_proj" for part in ("q", "k", "v", "out")]
                _attention(getattr(layer, role), weights, parts, f"{at}.{name}_layer_norm")
        _ffn(layer.ffn, weights, f"{at}.fc1", f"{at}.fc2", f"{at}.final_layer_norm")


def _attention(spec: Any, weights: Weights, parts: Sequence[str], norm: str) -> None:
    query, key, value, out = parts
    is_self = len(spec.linear) == 2
    groups = [[query, key, value], [out]] if is_self else [[query], [key, value], [out]]
    for linear, names in zip(spec.linear, groups, strict=True):
        _linear(linear, weights, *names)
    _norm(spec.layer_norm, weights, norm)


def _ffn(spec: Any, weights: Weights, inner: str, outer: str, norm: str) -> None:
    _linear(spec.linear_0, weights, inner)
    _linear(spec.linear_1, weights, outer)
    _norm(spec.layer_norm, weights, norm)


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight, bias = fused(weights, names)
    if bias.any():
        spec.bias = bias


def fused(weights: Weights, names: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The weight and bias of one linear layer that does the work of several with the same input."""
    matrices = [required(weights, f"{name}.weight") for name in names]
    biases = [
        bias if (bias := weights(f"{name}.bias")) is not None else np.zeros(len(matrix), np.float32)
        for name, matrix in zip(names, matrices, strict=True)
    ]
    return np.concatenate(matrices), np.concatenate(biases)


def required(weights: Weights, name: str) -> NDArray[np.float32]:
    if (tensor := weights(name)) is None:
        raise ValueError(f"it has no tensor named {name}")
    return tensor


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = required(weights, f"{name}.weight")
    if hasattr(spec, "beta"):
        spec.beta = required(weights, f"{name}.bias")


def sinusoids(positions: NDArray[Any], width: int, steps: int) -> NDArray[np.float32]:
    """Sines, then cosines, of frequencies that fall to 1/10,000 in `steps` steps."""
    angles = positions[:, None] / 10_000 ** (np.arange(width // 2) / steps)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def _by_id(ids: dict[str, int], size: int) -> list[str]:
    """An id that no token has keeps its place, or every later token would get its neighbour's row."""
    tokens = _padded([], size)
    for token, number in ids.items():
        tokens[number] = token
    return tokens


def _copy_pieces(path: Path, target: Path) -> None:
    _pieces(path)  # damage must show now, while the model can still be fetched again
    shutil.copyfile(path, target / "source.spm")


def _pieces(path: Path) -> list[str]:
    model = SentencePieceProcessor(str(path))
    return list(model.id_to_piece(list(range(len(model)))))


def _padded(tokens: list[str], size: int) -> list[str]:
    return tokens + [f"<{number}>" for number in range(len(tokens), size)]


def _save_translator(spec: Any, vocabulary: list[str], start_token: str, target: Path) -> None:
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.decoder_start_token = start_token
    _save(spec, target)


def _save(spec: Any, target: Path) -> None:
    spec.validate()
    spec.optimize("int8")
    target.mkdir(exist_ok=True)
    spec.save(str(target))
