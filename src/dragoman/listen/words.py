"""From Whisper's tokens to words, with their times and how sure it was of them."""

import math
from collections.abc import Sequence

import regex
from tokenizers import Tokenizer

from dragoman.listen.decoder import ROWS_PER_S, Step, Tokens
from dragoman.turn import Word

_WORD_BREAK = regex.compile(
    r"[，。！？；：].$|. $", regex.DOTALL
)  # over a word's last character and the next


def read_words(tokenizer: Tokenizer, tokens: Tokens, steps: Sequence[Step]) -> tuple[tuple[Word, ...], float]:
    """The words, and their confidence, which is 0 if there are none. `steps` chose the tokens."""

    def letters(token: int) -> str:
        return regex.sub(r"[^\w\ufffd]", "", tokenizer.decode([token]).casefold())

    words: list[Word] = []
    log_probabilities = []
    first = 0  # of the tokens that do not yet make whole characters
    for at, (token, step) in enumerate(zip(tokens, steps, strict=True)):
        probability = 1.0
        if own := letters(
            token
        ):  # doubt about a comma, a capital or where a token ends is not doubt about words
            probability = min(
                1.0, sum(math.exp(gain) for other, gain in step.choices if _alike(letters(other), own))
            )
            log_probabilities.append(math.log(max(probability, 1e-9)))
        text = tokenizer.decode(list(tokens[first : at + 1]))
        if text.endswith("\ufffd"):
            continue
        first = at + 1
        word = Word(text, step.row / ROWS_PER_S, probability)
        # French sets a space before "?", which is no word of its own.
        if words and not (own and _WORD_BREAK.match(words[-1].text[-1:] + text[:1])):
            last = words.pop()
            word = Word(last.text + text, last.time_s, min(last.probability, probability))
        words.append(word)
    return tuple(words), math.exp(
        sum(log_probabilities) / len(log_probabilities)
    ) if log_probabilities else 0.0


def _alike(one: str, other: str) -> bool:
    """The same letters, or a capital's shorter token: " minutos" is one token, and " Minutos" begins with " Min"."""
    return one == other or (
        min(len(one), len(other)) >= 2 and (one.startswith(other) or other.startswith(one))
    )
