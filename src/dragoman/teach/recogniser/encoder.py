"""The lower layers of Whisper's encoder as an ONNX graph, in int8, made from the copy that is installed.

CTranslate2 gives only the last layer, which has begun to trade sounds for the words of languages that it knows.

The graph runs on a window as short as the utterance. Whisper, trained on 30 s, parks its spare attention on a
few rows of the padding, and overwrites rows of speech for that if it has none. So each layer also attends to
keys and values kept from one padded window: those sinks, and a sample of the other silent rows, each weighted
to stand for the ones left out.

    spectrogram [1, mel bins, 2 * rows] -> states [rows, width]
"""

import json
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragoman.listen.taught.features import Encoder, Rows
from dragoman.listen.whisper import FULL_ROWS, ROW_SAMPLES
from dragoman.models.checkpoint import Weights
from dragoman.models.convert import required
from dragoman.models.runtime import damaged
from dragoman.models.whisper_graph import Graph
from dragoman.turn import Samples

DEPTH, TAPS = 3 / 4, 3  # the share of the layers that is kept, and how many of the last are averaged
SPEECH_ROWS, SILENT_FROM = 150, 180
SINK_SIZE = 4  # a sink's state is at least so many times the usual length
SINKS, OTHER_ROWS = 32, 56
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2")  # by CTranslate2's number for each


def write_encoder(whisper: Path, speech: Samples, path: Path) -> None:
    """Any `speech` will do. It sets the level of the silence after it."""
    try:
        variables = _read_ctranslate2(whisper / "model.bin")
        shape = json.loads((whisper / "whisper.json").read_bytes())
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise damaged(whisper, error) from error

    def weights(name: str) -> NDArray[np.float32]:
        name = "encoder/" + name.replace(".", "/")
        if "layer_norm" in name:
            name = name.replace("weight", "gamma").replace("bias", "beta")
        tensor, scale = variables[name].astype(np.float32), variables.get(f"{name}_scale", np.float32(1))
        return np.ascontiguousarray((tensor.T / scale).T, np.float32)

    layers = round(
        DEPTH * sum(name.startswith("encoder") and "ffn/layer_norm/beta" in name for name in variables)
    )
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        _graph(weights, shape, layers).save(plain := Path(folder) / path.name)
        encoder = Encoder(plain)
        *keys_and_values, states = encoder.session.run(
            None, encoder.window(speech[: SPEECH_ROWS * ROW_SAMPLES], FULL_ROWS)
        )
        del encoder  # its weights are mapped, and Windows deletes no such file
    rows, shares = _silent_rows(states)
    _graph(weights, shape, layers, [each[rows] for each in keys_and_values], shares).save(path)


def _silent_rows(states: Rows) -> tuple[list[int], list[float]]:
    """Some rows, and how many each stands for."""
    sizes = np.linalg.norm(states, axis=1)
    is_sink = sizes[SILENT_FROM:] > SINK_SIZE * np.median(sizes)
    rows: list[int] = []
    shares: list[float] = []
    for kind, most in ((is_sink, SINKS), (~is_sink, OTHER_ROWS)):
        if len(every := SILENT_FROM + np.flatnonzero(kind)):
            some = every[:: -(-len(every) // most)].tolist()
            rows += some
            shares += [len(every) / len(some)] * len(some)
    return rows, shares


def _graph(
    weights: Weights,
    shape: dict[str, int],
    layers: int,
    silence: Sequence[Rows] = (),
    shares: Sequence[float] = (),
) -> Graph:
    """Without `silence`, the graph that makes it: each layer's keys and values, then the last layer's states."""
    width, heads = shape["d_model"], shape["decoder_attention_heads"]
    g = Graph(weights, heads)
    x = g.input("spectrogram", 1, shape["num_mel_bins"], "columns")
    for stride in (1, 2):
        kernel = (required(weights, f"conv{stride}.{part}") for part in ("weight", "bias"))
        x = g.op("Gelu", g.op("Conv", x, *kernel, pads=[1, 1], strides=[stride]))
    x = g.op("Transpose", g.op("Squeeze", x, [0]))
    rows = g.op("Shape", x, end=1)
    x = g.op("Add", x, g.op("Slice", required(weights, "position_encodings.encodings"), [0], rows))
    bias = g.op("Concat", g.op("ConstantOfShape", rows), np.log(shares, dtype=np.float32), axis=0)
    tapped = []
    for layer in range(layers):
        at = f"layer_{layer}.self_attention"
        own = g.linear(g.norm(x, f"{at}.layer_norm"), f"{at}.linear_0")
        query, key, value = g.ops("Split", 3, own, axis=1, num_outputs=3)
        if silence:
            key = g.op("Concat", key, silence[2 * layer], axis=0)
            value = g.op("Concat", value, silence[2 * layer + 1], axis=0)
        else:
            g.output(f"key{layer}", key)
            g.output(f"value{layer}", value)
        mixed, _ = g.attend(query, g.by_head(key, keys=True), g.by_head(value), bias, width // heads)
        x = g.op("Add", x, g.linear(mixed, f"{at}.linear_1"))
        at = f"layer_{layer}.ffn"
        inner = g.op("Gelu", g.linear(g.norm(x, f"{at}.layer_norm"), f"{at}.linear_0"))
        x = g.op("Add", x, g.linear(inner, f"{at}.linear_1"))
        if layer >= layers - TAPS:
            tapped.append(g.op("LayerNormalization", x, np.ones(width, np.float32)))
    g.output("states", g.op("Mean", *tapped) if silence else x)
    return g


def _read_ctranslate2(path: Path) -> dict[str, NDArray[Any]]:
    """The variables of a model.bin, laid out as in `ctranslate2.specs.ModelSpec._serialize`."""
    with path.open("rb") as file:

        def number(kind: str) -> int:
            return int(struct.unpack(f"<{kind}", file.read(struct.calcsize(kind)))[0])

        def text() -> str:
            return file.read(number("H"))[:-1].decode()

        number("I"), text(), number("I")  # the format's version, the model's kind and its revision
        variables = {}
        for _ in range(number("I")):
            name, shape, kind = text(), [number("I") for _ in range(number("B"))], _TYPES[number("B")]
            variables[name] = np.frombuffer(file.read(number("I")), kind).reshape(shape)
        return variables | {text(): variables[text()] for _ in range(number("I"))}
