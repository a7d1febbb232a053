"""Cutting a Piper voice in two, so that its sound can be made a piece at a time."""

import json
import shutil
from pathlib import Path

import onnx
import onnxruntime
from onnx.utils import Extractor
from piper import PiperConfig

_FIRST_VOCODER_WEIGHT = "dec.conv_pre.weight"


def convert_piper(source: Path, target: Path) -> None:
    """Write `voice.onnx`, from phonemes to frames and durations, and `vocoder.onnx`, from frames to sound.

    A voice with another layout, or one whose vocoder is told the speaker, stays whole in `voice.onnx`.
    """
    PiperConfig.from_dict(json.loads(Path(f"{source}.json").read_bytes()))  # damage must show now
    shutil.copyfile(f"{source}.json", target / "voice.json")
    model = onnx.load(source, load_external_data=False)
    inputs = [given.name for given in model.graph.input]
    # How many frames each phoneme lasts is rounded up once, and nothing else is.
    rounded = [node.output[0] for node in model.graph.node if node.op_type == "Ceil"]
    durations = rounded if len(rounded) == 1 else []
    del model.graph.output[1:]
    model.graph.output.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 1, "phonemes"])
        for name in durations
    )
    frames = [node.input[0] for node in model.graph.node if _FIRST_VOCODER_WEIGHT in node.input]
    if len(frames) != 1 or "sid" in inputs:
        _save_optimised(model, target / "voice.onnx")
        return
    model.graph.value_info.append(
        onnx.helper.make_tensor_value_info(frames[0], onnx.TensorProto.FLOAT, [1, "c", "t"])
    )
    extractor = Extractor(model)
    _save_optimised(extractor.extract_model(inputs, frames + durations), target / "voice.onnx")
    onnx.save(extractor.extract_model(frames, [model.graph.output[0].name]), target / "vocoder.onnx")


def _save_optimised(model: onnx.ModelProto, path: Path) -> None:
    """Most of a voice's loading time goes into simplifying its graph, so that is done once, here."""
    options = onnxruntime.SessionOptions()
    # The next level lays weights out for one processor, and the folder may be copied to another.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    options.log_severity_level = 4
    onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
