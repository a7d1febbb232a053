"""Small seeded checkpoints with the architectures and file layouts of the models that users download."""

import io
import json

import numpy as np
import onnx
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

SENTENCES = [
    "Take two tablets with water.",
    "Where does it hurt?",
    "Do not drive after this medicine.",
    "Prenez deux comprimés à jeun.",
    "Come back in 3 days, before noon.",
    "Is the child allergic to anything?",
]
WIDTH, HEADS, LAYERS = 64, 4, 2


def write_pieces(path):
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES), model_writer=model, vocab_size=60, model_type="bpe", minloglevel=2
    )
    path.write_bytes(model.getvalue())
    pieces = SentencePieceProcessor(str(path))
    return sorted(pieces.id_to_piece(number) for number in range(3, len(pieces)))  # not SentencePiece's order


def layers(random, final_norms=False):
    """The layers of Marian, M2M-100 and Whisper, which share their names."""
    tensors = {}

    def linear(name, rows, columns):
        tensors[f"{name}.weight"] = random.normal(0, columns**-0.5, (rows, columns))
        tensors[f"{name}.bias"] = random.normal(0, 0.1, rows)

    def norm(name):
        tensors[f"{name}.weight"] = random.normal(1, 0.1, WIDTH)
        tensors[f"{name}.bias"] = random.normal(0, 0.1, WIDTH)

    for side, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        for at in (f"model.{side}.layers.{number}" for number in range(LAYERS)):
            for attention in attentions:
                for part in ("q", "k", "v", "out"):
                    linear(f"{at}.{attention}.{part}_proj", WIDTH, WIDTH)
                norm(f"{at}.{attention}_layer_norm")
            linear(f"{at}.fc1", 2 * WIDTH, WIDTH)
            linear(f"{at}.fc2", WIDTH, 2 * WIDTH)
            norm(f"{at}.final_layer_norm")
        if final_norms:
            norm(f"model.{side}.layer_norm")
    return tensors


def write_checkpoint(folder, config, tensors, layout="safetensors", dtype=np.float32):
    shape = {"layers": LAYERS, "attention_heads": HEADS, "ffn_dim": 2 * WIDTH}
    config |= {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in shape.items()}
    (folder / "config.json").write_text(json.dumps(config | {"d_model": WIDTH}))
    stored = {id(tensor): tensor.astype(dtype) for tensor in tensors.values()}
    if layout == "safetensors":
        arrays = {name: stored[id(tensor)] for name, tensor in tensors.items()}
        safetensors.numpy.save_file(arrays, folder / "model.safetensors", {"format": "pt"})
        return
    import torch

    tied = {key: torch.from_numpy(array) for key, array in stored.items()}
    state = torch.nn.Module().state_dict()  # an OrderedDict with metadata, as real ones are
    state.update({name: tied[id(tensor)] for name, tensor in tensors.items()})
    torch.save(state, folder / "pytorch_model.bin", _use_new_zipfile_serialization=layout == "zip")


def marian(folder, layout="safetensors", tokens=(), tied=("model.shared",), bias=True, big=False, gap=False):
    """`big` is the tc-big kind: ReLU, float16, special tokens in the middle, and an lm_head that is wrong."""
    folder.mkdir(parents=True)
    pieces = write_pieces(folder / "source.spm")
    write_pieces(folder / "target.spm")
    special = ["</s>", "<unk>", *tokens]
    vocabulary = [*pieces[:20], *special, *pieces[20:], "<pad>"] if big else [*special, *pieces, "<pad>"]
    ids = {token: number + (gap and number > 5) for number, token in enumerate(vocabulary)}
    (folder / "vocab.json").write_text(json.dumps(ids))
    pad, random = ids["<pad>"], np.random.default_rng(0)
    shared = random.normal(0, 0.06, (pad + 1, WIDTH))
    shared[pad] = 0
    tensors = layers(random) | {f"{name}.weight": shared for name in tied}
    tensors["final_logits_bias"] = random.normal(0, 0.5 * bias, (1, pad + 1))
    config = {
        "model_type": "marian",
        "activation_function": "relu" if big else "swish",
        "max_position_embeddings": 512,
        "scale_embedding": True,
        "vocab_size": pad + 1,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "eos_token_id": ids["</s>"],
        "forced_eos_token_id": ids["</s>"],
    }
    if big:
        tensors["lm_head.weight"] = random.normal(0, 0.06, shared.shape)
        config |= {"decoder_vocab_size": pad + 1, "share_encoder_decoder_embeddings": True}
    write_checkpoint(folder, config, tensors, layout, np.float16 if big else np.float32)
    return folder


def m2m100(folder, layout="safetensors"):
    folder.mkdir(parents=True)
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *write_pieces(folder / "sentencepiece.bpe.model")]
    (folder / "vocab.json").write_text(json.dumps({token: at for at, token in enumerate(vocabulary)}))
    size, random = len(vocabulary) + 100 + 8, np.random.default_rng(0)  # languages, then unused rows
    shared = random.normal(0, 0.06, (size, WIDTH))
    tied = ("model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head")
    config = {
        "model_type": "m2m_100",
        "activation_function": "relu",
        "max_position_embeddings": 1024,
        "scale_embedding": True,
        "vocab_size": size,
        "pad_token_id": 1,
        "eos_token_id": 2,
        "decoder_start_token_id": 2,
    }
    tensors = layers(random, final_norms=True) | {f"{name}.weight": shared for name in tied}
    write_checkpoint(folder, config, tensors, layout)
    return folder


def whisper_turbo(folder):
    """Like large-v3-turbo: float16, 128 mel bins, and one language more before its other special tokens."""
    folder.mkdir(parents=True)
    random, size = np.random.default_rng(0), 51866
    tensors = {name: t for name, t in layers(random, final_norms=True).items() if "k_proj.bias" not in name}
    shapes = {
        "encoder.conv1.weight": (WIDTH, 128, 3),
        "encoder.conv1.bias": WIDTH,
        "encoder.conv2.weight": (WIDTH, WIDTH, 3),
        "encoder.conv2.bias": WIDTH,
        "encoder.embed_positions.weight": (1500, WIDTH),
        "decoder.embed_positions.weight": (448, WIDTH),
        "decoder.embed_tokens.weight": (size, WIDTH),
    }
    tensors |= {f"model.{name}": random.normal(0, 0.1, shape) for name, shape in shapes.items()}
    config = {"model_type": "whisper", "num_mel_bins": 128, "vocab_size": size}
    write_checkpoint(folder, config, tensors, dtype=np.float16)
    generation = {
        "suppress_tokens": [1, 14, 25, 50258, 50363],
        "alignment_heads": [[1, 0], [1, 3]],
        "eos_token_id": 50257,
        "no_timestamps_token_id": 50364,
    }
    (folder / "generation_config.json").write_text(json.dumps(generation))
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {"/": 14, ":": 25}}}))
    return folder


def piper(path, language, without="", speakers=1):
    """A voice with Piper's inputs and names. Each phoneme id lasts four frames."""
    path.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    weights = {
        "table": random.normal(0, 1, (256, 4, 8)).astype(np.float32),
        "shape": np.array([1, -1, 8]),
        "dec.conv_pre.weight": random.normal(0, 0.1, (8, 8, 7)).astype(np.float32),
        "dec.ups.weight": random.normal(0, 0.1, (8, 1, 256)).astype(np.float32),
        "axis": np.array([1]),
        "lengths": np.full(256, 3.5, np.float32),
    }
    nodes = [
        helper.make_node("Gather", ["table", "input"], ["embedded"]),
        helper.make_node("Unsqueeze", ["input", "axis"], ["ids"]),
        helper.make_node("Gather", ["lengths", "ids"], ["predicted"]),
        helper.make_node("Ceil", ["predicted"], ["durations"]),
        helper.make_node("Reshape", ["embedded", "shape"], ["flat"]),
        helper.make_node("Transpose", ["flat"], ["frames"], perm=[0, 2, 1]),
        helper.make_node("Conv", ["frames", "dec.conv_pre.weight"], ["mixed"], pads=[3, 3]),
        helper.make_node("ConvTranspose", ["mixed", "dec.ups.weight"], ["sound"], strides=[256]),
        helper.make_node("Unsqueeze", ["sound", "axis"], ["output"]),
    ]
    inputs = [
        helper.make_tensor_value_info("input", TensorProto.INT64, [1, "phonemes"]),
        helper.make_tensor_value_info("input_lengths", TensorProto.INT64, [1]),
        helper.make_tensor_value_info("scales", TensorProto.FLOAT, [3]),
        *[helper.make_tensor_value_info("sid", TensorProto.INT64, [1])] * (speakers > 1),
    ]
    output = helper.make_tensor_value_info("output", TensorProto.FLOAT, [1, 1, 1, "samples"])
    constants = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "voice", inputs, [output], constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 15)], ir_version=8), path)
    config = {
        "audio": {"sample_rate": 22050},
        "espeak": {"voice": language},
        "num_symbols": 256,
        "num_speakers": speakers,
        "phoneme_id_map": {
            key: ids for key, ids in DEFAULT_PHONEME_ID_MAP.items() if key not in set(without)
        },
    }
    path.with_suffix(".onnx.json").write_text(json.dumps(config))
