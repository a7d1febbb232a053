"""M2M-100 and T5, trained through Transformers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, logging

from dragoman.teach.neural.examples import NOTHING, Group
from dragoman.teach.neural.network import with_rows

MOST_TRAINED = 200_000_000
"""A larger model learns only in its cross-attention and embeddings, which does nearly as well in half the memory
(Gheini and others, 2021)."""
_IGNORED = -100


class Borrowed(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, dtype=torch.float32
        )
        if self.model.num_parameters() > MOST_TRAINED:
            for name, parameter in self.model.named_parameters():
                parameter.requires_grad_(any(part in name for part in ("encoder_attn", "EncDec", "shared")))

    def forward(self, batch: Sequence[Group]) -> Tensor:
        """The mean loss of a target token."""
        total, count = torch.zeros((), device=self.model.device), 0
        for group in batch:
            sources, targets = (torch.from_numpy(ids).to(self.model.device) for ids in group)
            loss = self.model(
                input_ids=sources.masked_fill(sources == NOTHING, self.model.config.pad_token_id),
                attention_mask=sources != NOTHING,
                labels=targets.masked_fill(targets == NOTHING, _IGNORED),
                use_cache=False,
            ).loss
            tokens = int((group[1] != NOTHING).sum())
            total, count = total + loss * tokens, count + tokens
        return total / count

    def tensors(self) -> dict[str, Tensor]:
        return dict(self.model.named_parameters())

    def add_tokens(self, at: int, like: Sequence[Sequence[int]]) -> None:
        table = with_rows(self.model.get_input_embeddings().weight, at, like)
        self.model.resize_token_embeddings(len(table), mean_resizing=False).weight.data.copy_(table)
