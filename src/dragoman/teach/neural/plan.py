"""The size of network and the settings that suit so much data and so much time."""

import math
from dataclasses import dataclass

from dragoman.teach.neural.network import Shape

SHAPES = (
    Shape(64, 2, 2, 192),
    Shape(96, 2, 2, 288),
    Shape(128, 3, 2, 384),
    Shape(160, 3, 2, 480),
    Shape(192, 3, 2, 576),
    Shape(256, 4, 2, 768),
    Shape(320, 5, 3, 1280, 8),
    Shape(512, 6, 3, 2048, 8),
)
MOST_EPOCHS = 100  # of the two directions together
TOKENS_A_WEIGHT = 3.2  # with fewer, a smaller network that sees more does better
WEIGHTS_A_TOKEN = 6  # of the corpus; a larger network only learns it by heart


@dataclass(frozen=True)
class Plan:
    steps: int
    """Training ends here, if the time has not run out before."""
    batch_tokens: int
    rate: float
    embedding_rate: float
    dropout: float
    decay: float = 0.2
    reverse_share: float = 0.5


def vocabulary_size(words: int) -> int:
    """Large for the data: a sampled softmax makes pieces cheap, and whole words start with their translations."""
    return min(max(round(3.5 * words**0.6), 300), 24_000)


def flops_a_token(shape: Shape) -> float:
    """A token passes through about half of the layers. The softmax and small operations grow with the width."""
    return 6 * (shape.weights / 2 + 2800 * shape.width)


def choose_shape(corpus_tokens: int, flops: float) -> Shape:
    fitting = [
        shape
        for shape in SHAPES
        if flops / flops_a_token(shape) >= TOKENS_A_WEIGHT * shape.weights
        and shape.weights <= WEIGHTS_A_TOKEN * corpus_tokens
    ]
    return fitting[-1] if fitting else SHAPES[0]


def choose_plan(shape: Shape, corpus_tokens: int, flops: float) -> Plan:
    tokens = min(flops / flops_a_token(shape), MOST_EPOCHS * corpus_tokens)
    epochs = max(tokens / corpus_tokens, 0.01)
    batch = round(min(max(1.1 * tokens**0.5, 2000), 16_000, max(corpus_tokens / 8, 400)))
    slower = (max(tokens / batch, 250) / 250) ** -0.3
    # While time is short, what one direction gets the other loses, and the taught language comes first. Once the
    # corpus is used up, the reverse direction is the best regulariser to be had.
    reverse_share = min(max(epochs / 50, 0.1), 0.5)
    return Plan(
        steps=MOST_EPOCHS * corpus_tokens // batch,
        batch_tokens=batch,
        rate=7e-3 * (96 / shape.width) ** 0.5 * slower,
        embedding_rate=3e-3 * (96 / shape.width) ** 0.5 * slower,
        dropout=min(max(0.07 * math.log2(epochs / 3), 0), 0.3),
        reverse_share=reverse_share,
    )


def choose_adapting_plan(kind: str, width: int, epoch_tokens: float, *, known: bool, is_small: bool) -> Plan:
    """A small model has much to learn, and Muon trained it. A large one needs only a nudge, from AdamW."""
    batch = round(min(max(epoch_tokens / 10, 300), 2000 if is_small else 700))
    rate = (7e-4 * 192 / width if is_small else {"t5": 5e-4}.get(kind, 1e-4)) * (1 if known else 2)
    epochs = (12 if is_small else 5) * (1 if known else 4)
    return Plan(math.ceil(epochs * epoch_tokens / batch), batch, rate, rate / 2, dropout=0.1, decay=0)
