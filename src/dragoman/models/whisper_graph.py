"""Whisper's decoder as two ONNX graphs, in int8.

CTranslate2 decodes one token a call and hides its state. These graphs take any number of tokens with a mask
that says which earlier ones each may see, so one pass checks a whole draft, or advances every hypothesis of
several searches at once (see listen/decoder.py).

    memory.onnx   states [rows, width] -> the cross-attention keys and values of each layer
    decoder.onnx  embedded [new, width], mask [new, past + new], memory, row_bias [rows], past keys and values
                  -> the likeliest next tokens, the special tokens' logits, where each token listened, present
"""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from dragoman.models.checkpoint import Weights, read_weights
from dragoman.models.convert import convert_whisper_encoder, fused, read_json, required

TOP_TOKENS = 5
_NEVER = -1e4
_NEEDED_FOR_MEASURES = ("/", ":")  # Whisper suppresses these by default, and then cannot write 120/80 or 8:30


def convert_whisper(source: Path, target: Path) -> None:
    convert_whisper_encoder(source, target)
    config, weights = read_json(source / "config.json"), read_weights(source)
    generation = read_json(source / "generation_config.json")
    vocabulary = read_json(source / "tokenizer.json")["model"]["vocab"]
    suppressed = set(generation["suppress_tokens"]) - {vocabulary[mark] for mark in _NEEDED_FOR_MEASURES}
    _write_memory(config, weights, target / "memory.onnx")
    _write_decoder(config, generation, sorted(suppressed), weights, target / "decoder.onnx")
    for name in ("tokens", "positions"):
        np.save(
            target / f"{name}.npy", required(weights, f"model.decoder.embed_{name}.weight").astype(np.float16)
        )
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    shape = {
        key: config[key] for key in ("d_model", "decoder_layers", "decoder_attention_heads", "num_mel_bins")
    }
    (target / "whisper.json").write_text(json.dumps(shape))


class Graph:
    """Builds a graph a node at a time; values are known by their names."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self.weights, self.heads = weights, heads
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, *shape: int | str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def output(self, name: str, value: str, kind: int = TensorProto.FLOAT) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, kind, None))

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"v{len(self.nodes)}_{number}" for number in range(count)]
        self.nodes.append(helper.make_node(kind, names, results, **attributes))
        return results

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list) else None)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, x: str, name: str) -> str:
        return self.op(
            "LayerNormalization", x, *(required(self.weights, f"{name}.{p}") for p in ("weight", "bias"))
        )

    def linear(self, x: str, *names: str) -> str:
        return self.product(self.quantised(x), *fused(self.weights, names))

    def quantised(self, x: str) -> tuple[str, str]:
        """Each row gets its own scale, so a token's result does not depend on what shares its pass."""
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), [-1]), np.float32(1e-6))
        return self.op("QuantizeLinear", self.op("Div", x, peak), np.float32(1 / 127), np.uint8(128)), peak

    def product(self, x: tuple[str, str], weight: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
        scale = np.maximum(np.abs(weight).max(axis=1), np.float32(1e-12)) / np.float32(127)
        # Unsigned on both sides: signed weights overflow the 16-bit sums of processors without VNNI.
        matrix = np.ascontiguousarray((np.rint(weight / scale[:, None]) + 128).astype(np.uint8).T)
        arguments = (x[0], matrix, np.float32(1 / 127), scale, np.uint8(128), np.uint8(128))
        product = self.op("MatMulIntegerToFloat", *arguments, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, x[1]), bias)

    def by_head(self, x: str, *, keys: bool = False) -> str:
        """[n, width] -> [heads, n, size], or [heads, size, n] for keys."""
        return self.op(
            "Transpose", self.op("Reshape", x, [0, self.heads, -1]), perm=[1, 2, 0] if keys else [1, 0, 2]
        )

    def attend(self, query: str, keys: str, values: str, bias: str, size: int) -> tuple[str, str]:
        """The result [n, width] and the attention weights [heads, n, keys]."""
        scores = self.op("MatMul", self.by_head(self.op("Mul", query, np.float32(size**-0.5))), keys)
        attention = self.op("Softmax", self.op("Add", scores, bias))
        mixed = self.op("Transpose", self.op("MatMul", attention, values), perm=[1, 0, 2])
        return self.op("Reshape", mixed, [0, -1]), attention

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self.nodes, path.stem, self.inputs, self.outputs, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        # Weights in a file of their own are mapped, not copied, while the runtime packs them.
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _write_memory(config: dict[str, Any], weights: Weights, path: Path) -> None:
    g = Graph(weights, config["decoder_attention_heads"])
    states = g.quantised(g.input("states", "rows", config["d_model"]))
    for layer in range(config["decoder_layers"]):
        for part in "kv":
            projected = g.product(
                states, *fused(weights, [f"model.decoder.layers.{layer}.encoder_attn.{part}_proj"])
            )
            g.output(f"memory_{part}{layer}", g.by_head(projected, keys=part == "k"))
    g.save(path)


def _write_decoder(
    config: dict[str, Any],
    generation: dict[str, Any],
    suppressed: Sequence[int],
    weights: Weights,
    path: Path,
) -> None:
    width, heads = config["d_model"], config["decoder_attention_heads"]
    size = width // heads
    g = Graph(weights, heads)
    x, mask, row_bias = (
        g.input("embedded", "new", width),
        g.input("mask", "new", "all"),
        g.input("row_bias", "rows"),
    )
    aligning: list[str] = []
    present: dict[str, str] = {}
    for layer in range(config["decoder_layers"]):
        at = f"model.decoder.layers.{layer}"
        own = g.linear(g.norm(x, f"{at}.self_attn_layer_norm"), *(f"{at}.self_attn.{p}_proj" for p in "qkv"))
        query, key, value = g.ops("Split", 3, own, axis=1, num_outputs=3)
        keys = g.op(
            "Concat", g.input(f"past_k{layer}", heads, size, "past"), g.by_head(key, keys=True), axis=2
        )
        values = g.op("Concat", g.input(f"past_v{layer}", heads, "past", size), g.by_head(value), axis=1)
        present |= {f"present_k{layer}": keys, f"present_v{layer}": values}
        x = g.op("Add", x, g.linear(g.attend(query, keys, values, mask, size)[0], f"{at}.self_attn.out_proj"))

        query = g.linear(g.norm(x, f"{at}.encoder_attn_layer_norm"), f"{at}.encoder_attn.q_proj")
        keys = g.input(f"memory_k{layer}", heads, size, "rows")
        values = g.input(f"memory_v{layer}", heads, "rows", size)
        heard, attention = g.attend(query, keys, values, row_bias, size)
        x = g.op("Add", x, g.linear(heard, f"{at}.encoder_attn.out_proj"))
        if chosen := [head for place, head in generation["alignment_heads"] if place == layer]:
            aligning.append(g.op("Gather", attention, chosen))

        inner = g.op("Gelu", g.linear(g.norm(x, f"{at}.final_layer_norm"), f"{at}.fc1"))
        x = g.op("Add", x, g.linear(inner, f"{at}.fc2"))

    # Text tokens come first, then the end token, the other special ones, and timestamps, which are not used.
    end, special_end = generation["eos_token_id"], generation["no_timestamps_token_id"]
    table = required(weights, "model.decoder.embed_tokens.weight")[:special_end]
    bias = np.zeros(special_end, np.float32)
    bias[[token for token in suppressed if token < end]] = _NEVER
    logits = g.product(g.quantised(g.norm(x, "model.decoder.layer_norm")), table, bias)
    text, special = g.ops("Split", 2, logits, [end + 1, special_end - end - 1], axis=1)
    top_log_probabilities, top_tokens = g.ops("TopK", 2, g.op("LogSoftmax", text), [TOP_TOKENS])
    g.output("tokens", top_tokens, TensorProto.INT64)
    g.output("log_probabilities", top_log_probabilities)
    g.output("special", special)
    g.output("alignment", g.op("ReduceMean", g.op("Concat", *aligning, axis=0), [0], keepdims=0))
    for name, value in present.items():
        g.output(name, value)
    g.save(path)
