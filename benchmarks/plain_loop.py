"""The usual way to train a small Marian model, to compare with: Transformers, AdamW, one direction."""

import io
import random
import time

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers import MarianConfig, MarianMTModel

from dragoman.teach.neural.hardware import prepare_hardware

PIECES, WIDTH, SENTENCES, RATE = 4000, 192, 64, 7e-4
END, PAD = 0, PIECES


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler)


def train_and_translate(pairs: list[tuple[str, str]], seconds: float, sentences: list[str]) -> list[str]:
    """`seconds` are for the loop alone. It has the product's threads and precision, and batches of like length."""
    hardware, pieces = prepare_hardware(), io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(text for pair in pairs for text in pair),
        model_writer=pieces,
        vocab_size=PIECES,
        model_type="bpe",
        eos_id=END,
        unk_id=1,
        bos_id=-1,
        minloglevel=2,
    )
    cutter = SentencePieceProcessor(model_proto=pieces.getvalue(), add_eos=True)
    rows = list(zip(*(cutter.encode(list(side)) for side in zip(*pairs, strict=True)), strict=True))
    sizes = {"attention_heads": 4, "ffn_dim": 4 * WIDTH}
    torch.manual_seed(0)
    random.seed(0)
    config = MarianConfig(
        vocab_size=PIECES + 1,
        d_model=WIDTH,
        encoder_layers=3,
        decoder_layers=2,
        scale_embedding=True,
        dropout=0.0,
        pad_token_id=PAD,
        decoder_start_token_id=PAD,
        eos_token_id=END,
        forced_eos_token_id=END,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    model = MarianMTModel(config)
    optimiser = torch.optim.AdamW(model.parameters(), RATE, betas=(0.9, 0.98), fused=True)
    started, batches = time.monotonic(), []
    while (done := (time.monotonic() - started) / seconds) < 1:
        if not batches:
            rows.sort(key=lambda row: (len(row[1]), len(row[0]), random.random()))
            batches = [rows[at : at + SENTENCES] for at in range(0, len(rows), SENTENCES)]
            random.shuffle(batches)
        sources, targets = zip(*batches.pop(), strict=True)
        ids = padded(sources, PAD)
        optimiser.param_groups[0]["lr"] = RATE * min(done / 0.15, (1 - done) / 0.85)
        with torch.autocast("cpu", torch.bfloat16, hardware.bfloat16):
            loss = model(input_ids=ids, attention_mask=ids != PAD, labels=padded(targets, -100)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    found = []
    for at in range(0, len(sentences), 50):
        ids = padded(cutter.encode(sentences[at : at + 50]), PAD)
        said = model.eval().generate(
            ids, attention_mask=ids != PAD, num_beams=4, max_length=2 * ids.shape[1] + 4
        )
        found += [cutter.decode([piece for piece in row if piece != PAD]) for row in said.tolist()]
    return found
