"""Cutting a Piper voice in two, so that its sound can be made a piece at a time."""

import shutil
from pathlib import Path

import onnx
from onnx.utils import Extractor

_FIRST_VOCODER_WEIGHT = "dec.conv_pre.weight"


def convert_piper(source: Path, target: Path) -> None:
    """Write `voice.onnx`, from phonemes to frames, and `vocoder.onnx`, from frames to sound.

    A voice with another layout, or one whose vocoder is told the speaker, stays whole in `voice.onnx`.
    """
    shutil.copyfile(f"{source}.json", target / "voice.json")
    model = onnx.load(source, load_external_data=False)
    inputs = [given.name for given in model.graph.input]
    frames = [node.input[0] for node in model.graph.node if _FIRST_VOCODER_WEIGHT in node.input]
    if len(frames) != 1 or "sid" in inputs:
        shutil.copyfile(source, target / "voice.onnx")
        return
    model.graph.value_info.append(
        onnx.helper.make_tensor_value_info(frames[0], onnx.TensorProto.FLOAT, [1, "c", "t"])
    )
    extractor = Extractor(model)
    onnx.save(extractor.extract_model(inputs, frames), target / "voice.onnx")
    onnx.save(extractor.extract_model(frames, [model.graph.output[0].name]), target / "vocoder.onnx")
