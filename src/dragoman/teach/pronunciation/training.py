"""Training one network of the rules: Adam, with dropout. It is small enough for NumPy."""

import numpy as np

from dragoman.speak.taught.rules import UNKNOWN, Floats, Ids, Network

WIDTH, UNITS = 16, 96
BATCH, EPOCHS = 160, 15
LEAST_STEPS, MOST_STEPS = 100, 4000
RATE, DECAY = 0.025, 0.2
DROPOUT = 0.25
# How often each input after the letter itself is hidden. Those that seldom matter are hidden most, or they would
# serve to tell the few words apart, and no rule would be learned.
HIDDEN_SYMBOLS = (
    *(0.65, 0.5, 0.25, 0.05),  # the letters before
    *(0.03, 0.2, 0.45, 0.6),  # and after
    *(0.1, 0.3, 0.2, 0.45),  # the hint, the vowel before, and the two after
    *(0.15, 0.1, 0.1),  # syllables before and after, and whether the letter is doubled
    *(0.65, 0.55, 0.4),  # the first letter and the last two
    *(0.1, 0.3, 0.25, 0.15),  # what was said
)


def train(
    inputs: Ids, targets: Ids, barred: Floats, symbols: Floats, labels: Floats, seed: int, effort: float
) -> Network:
    """`inputs` are [letters, slots]. `symbols` and `labels` are [each, traits]: weights belong to the traits."""
    random = np.random.default_rng(seed)
    slots = inputs.shape[1]
    shapes = [(symbols.shape[1], WIDTH), (slots * WIDTH, UNITS), (UNITS,), (UNITS, labels.shape[1])]
    shapes.append((labels.shape[1],))
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    weights, gradient, mean, square, change = np.zeros((5, ends[-1]), np.float32)

    def parts(flat: Floats) -> list[Floats]:
        return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]

    embedding, hidden, hidden_bias, output, output_bias = parts(weights)
    d_embedding, d_hidden, d_hidden_bias, d_output, d_output_bias = parts(gradient)
    for part, spread in ((embedding, 0.3), (hidden, 0.03), (output, 0.1)):
        part[:] = random.normal(0, spread, part.shape)

    steps = int(np.clip(effort * EPOCHS * len(inputs) // BATCH, LEAST_STEPS, effort * MOST_STEPS))
    passes = -(-steps * BATCH // len(inputs))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(passes)])
    rows, columns = np.arange(BATCH), np.arange(WIDTH)
    hiding = np.array(HIDDEN_SYMBOLS, np.float32)
    for step, batch in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        ids = inputs[batch]
        ids[:, 1:][random.random((BATCH, slots - 1), np.float32) < hiding] = UNKNOWN
        seen = (symbols @ embedding).take(ids, 0).reshape(BATCH, -1)
        units = seen @ hidden + hidden_bias
        kept = ((units > 0) & (random.random(units.shape, np.float32) > DROPOUT)) / np.float32(1 - DROPOUT)
        units *= kept
        scores = (units @ output + output_bias) @ labels.T + barred[ids[:, 0]]
        error = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -30))  # subnormal numbers are slow
        error /= error.sum(1, keepdims=True)
        error[rows, targets[batch]] -= 1

        error = error @ labels
        d_output[:], d_output_bias[:] = units.T @ error, error.sum(0)
        d_units = error @ output.T * kept
        d_hidden[:], d_hidden_bias[:] = seen.T @ d_units, d_units.sum(0)
        cells = (ids[..., None] * WIDTH + columns).ravel()
        by_symbol = np.bincount(cells, (d_units @ hidden.T).ravel(), len(symbols) * WIDTH)
        d_embedding[:] = symbols.T @ by_symbol.reshape(-1, WIDTH).astype(np.float32)

        rate = RATE * min(step / 20, 1 - (step - 1) / steps)
        # In place, since making arrays of this size would take as long as all the products above.
        mean *= 0.9
        mean += gradient
        square *= 0.99
        square += np.square(gradient, out=change)
        np.sqrt(square, out=change)
        change += 0.01
        np.divide(mean, change, out=change)
        change *= rate * (1 - 0.99**step) ** 0.5
        weights *= 1 - rate * DECAY
        weights -= change
    return Network(
        symbols @ embedding, hidden.copy(), hidden_bias.copy(), output @ labels.T, labels @ output_bias
    )
