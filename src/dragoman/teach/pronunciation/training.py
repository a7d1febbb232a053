"""Training one network of the rules: Adam, with dropout. It is small enough for NumPy to do in under a second."""

import numpy as np

from dragoman.speak.taught.rules import UNKNOWN, Floats, Ids, Network

WIDTH, UNITS = 24, 96
BATCH, EPOCHS = 128, 15
LEAST_STEPS, MOST_STEPS = 120, 5000
RATE, DECAY = 0.025, 0.2
HIDDEN_SYMBOLS, DROPOUT = 0.15, 0.25


def train(inputs: Ids, targets: Ids, barred: Floats, symbols: Floats, labels: Floats, seed: int) -> Network:
    """`inputs` are [letters, slots]. `symbols` and `labels` are [each, traits]: weights belong to the traits."""
    random = np.random.default_rng(seed)
    slots = inputs.shape[1]
    shapes = [(symbols.shape[1], WIDTH), (slots * WIDTH, UNITS), (UNITS,), (UNITS, labels.shape[1])]
    shapes.append((labels.shape[1],))
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    weights, gradient, mean, square = np.zeros((4, ends[-1]), np.float32)

    def parts(flat: Floats) -> list[Floats]:
        return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]

    embedding, hidden, hidden_bias, output, output_bias = parts(weights)
    d_embedding, d_hidden, d_hidden_bias, d_output, d_output_bias = parts(gradient)
    for part, spread in ((embedding, 0.3), (hidden, 0.03), (output, 0.1)):
        part[:] = random.normal(0, spread, part.shape)

    steps = int(np.clip(EPOCHS * len(inputs) // BATCH, LEAST_STEPS, MOST_STEPS))
    passes = -(-steps * BATCH // len(inputs))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(passes)])
    rows, columns = np.arange(BATCH), np.arange(WIDTH)
    for step, batch in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        ids = inputs[batch]
        ids[:, 1:][random.random((BATCH, slots - 1), np.float32) < HIDDEN_SYMBOLS] = UNKNOWN
        seen = (symbols @ embedding).take(ids, 0).reshape(BATCH, -1)
        units = seen @ hidden + hidden_bias
        kept = ((units > 0) & (random.random(units.shape, np.float32) > DROPOUT)) / np.float32(1 - DROPOUT)
        units *= kept
        by_label = output @ labels.T
        scores = units @ by_label + labels @ output_bias + barred[ids[:, 0]]
        error = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -30))  # subnormal numbers are slow
        error /= error.sum(1, keepdims=True)
        error[rows, targets[batch]] -= 1

        d_output[:], d_output_bias[:] = units.T @ error @ labels, error.sum(0) @ labels
        d_units = error @ by_label.T * kept
        d_hidden[:], d_hidden_bias[:] = seen.T @ d_units, d_units.sum(0)
        cells = (ids[..., None] * WIDTH + columns).ravel()
        by_symbol = np.bincount(cells, (d_units @ hidden.T).ravel(), len(symbols) * WIDTH)
        d_embedding[:] = symbols.T @ by_symbol.reshape(-1, WIDTH).astype(np.float32)

        rate = RATE * min(step / 20, 1 - (step - 1) / steps)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient + 1e-12 - square)
        weights *= 1 - rate * DECAY
        weights -= rate * (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-3)
    return Network(
        symbols @ embedding, hidden.copy(), hidden_bias.copy(), output @ labels.T, labels @ output_bias
    )
