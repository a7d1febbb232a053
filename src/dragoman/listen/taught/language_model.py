"""What the language's text makes likely: its running characters, its words, and how its words are spelled.

In a small corpus one word in four has not been written yet, so no model here rules any word out.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

TEXT_ORDER, SPELLING_ORDER = 7, 5
DISCOUNTS = (0.8, 1.2, 1.5)  # from a count of one, of two, and of more
WORD_DISCOUNT = 0.75
MOST_GRAMS = 150_000  # beyond this the rarest contexts go, to keep loading quick and small
START = "^"
ANY_CHARACTER = 0.02
MEASURES = ("text", "words", "character_count", "word_count", "new_word_count")


@dataclass(frozen=True)
class NGrams:
    """Of characters, with interpolated Kneser-Ney smoothing (Chen and Goodman, 1998). A space follows each word."""

    order: int
    own: dict[str, float]
    """For each n-gram, what its discounted count adds to the probability of its last character."""
    backoff: dict[str, float]
    """For each context, the weight of the next shorter one."""

    @classmethod
    def learn(cls, texts: Iterable[str], order: int) -> Self:
        lines = (f"{START} {text} " for text in texts)
        counts = Counter(line[max(0, at - order) : at] for line in lines for at in range(3, len(line) + 1))
        for size in range(order, 1, -1):
            counts.update([gram[1:] for gram in counts if len(gram) == size])
        totals: Counter[str] = Counter()
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        kept = sorted(counts, key=lambda gram: (len(gram) > 2, -totals[gram[:-1]]))[:MOST_GRAMS]
        own = {
            gram: (counts[gram] - DISCOUNTS[min(counts[gram], 3) - 1]) / totals[gram[:-1]] for gram in kept
        }
        backoff: dict[str, float] = {}
        for gram, share in own.items():
            backoff[gram[:-1]] = backoff.get(gram[:-1], 1) - share
        return cls(order, _rounded(own), _rounded(backoff))

    def probability(self, before: str, character: str) -> float:
        """`before` begins with a space."""
        before = (START + before[-self.order :])[1 - self.order :]
        probability = ANY_CHARACTER
        for at in range(len(before), -1, -1):
            context = before[at:]
            probability = self.own.get(context + character, 0) + self.backoff.get(context, 1) * probability
        return probability

    def log_probability(self, text: str) -> float:
        line = f" {text} "
        return sum(math.log(self.probability(line[:at], line[at])) for at in range(1, len(line)))


@dataclass(frozen=True)
class LanguageModel:
    """Texts are as `spelling.spelled` gives them."""

    text: NGrams
    spelling: NGrams
    """Learned from each word once, since a new word is like the rare ones."""
    words: dict[str, float]
    """The word list, with each one's discounted share of the text."""
    new_share: float
    capitals: dict[str, str]
    """How a word is written, if that is not in lower case."""

    @classmethod
    def learn(cls, texts: Iterable[str], written: Iterable[str] = ()) -> Self:
        """`written` are words as they stood inside sentences."""
        distinct = list(dict.fromkeys(texts))  # a phrase that ten people recorded is no likelier for that
        counts = Counter(word for text in distinct for word in text.split())
        total = counts.total()
        usual = {word.lower(): word for word, _ in reversed(Counter(written).most_common())}
        return cls(
            NGrams.learn(distinct, TEXT_ORDER),
            NGrams.learn(counts, SPELLING_ORDER),
            _rounded({word: (count - WORD_DISCOUNT) / total for word, count in counts.items()}),
            WORD_DISCOUNT * len(counts) / total,
            {word: shown for word, shown in usual.items() if word != shown},
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        models: dict[str, Any] = {name: NGrams(**fields[name]) for name in ("text", "spelling")}
        return cls(**fields | models)

    def measures(self, texts: Sequence[str]) -> list[list[float]]:
        """The `MEASURES` of each. The first two are log-probabilities."""
        known = {word: self._word(word) for word in {word for text in texts for word in text.split()}}
        return [
            [
                self.text.log_probability(text) if text else 0,
                sum(known[word] for word in text.split()),
                len(text),
                len(text.split()),
                sum(word not in self.words for word in text.split()),
            ]
            for text in texts
        ]

    def written(self, text: str) -> str:
        return " ".join(self.capitals.get(word, word) for word in text.split())

    def _word(self, word: str) -> float:
        spelled = math.log(self.new_share) + self.spelling.log_probability(word)
        return math.log(self.words[word] + math.exp(spelled)) if word in self.words else spelled


def _rounded(table: dict[str, float]) -> dict[str, float]:
    return {key: float(f"{value:.4g}") for key, value in table.items()}
