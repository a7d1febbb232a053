"""From the head's output to the likeliest words, and how far to trust them."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from dragoman.listen.decoder import ROWS_PER_S
from dragoman.listen.taught import ctc
from dragoman.listen.taught.features import Rows
from dragoman.listen.taught.language_model import LanguageModel
from dragoman.turn import Word

FORMAT, FILE = 1, "decoding.json"
SEARCH_POWER, SEARCH_BONUS, SEARCH_NEW_WORD = 0.8, 3.0, 0.4  # of a character's probability, and factors
WEIGHTS = (0.35, 0.6, 1.0, -1.0, -0.4)  # of the language model's `MEASURES`, before any are fitted to a pack
SAMPLES = 24
LEAST_SURPRISE = 1.0  # in nats for each character: a well-known sentence can be misheard too
FOREIGN_DOUBT = 2.4  # at so many times the usual doubt, another language is as likely as this one
STEEPNESS = 4  # confidence is 0.6 where 13% of the characters are expected to be wrong, and 0.3 at 30%


class Hypotheses(NamedTuple):
    texts: list[str]
    acoustic: NDArray[np.float64]
    """Log-likelihoods."""
    measures: NDArray[np.float64]
    """[texts, the language model's `MEASURES`]"""

    def scores(self, weights: Sequence[float]) -> NDArray[np.float64]:
        return np.asarray(self.acoustic + self.measures @ np.array(weights))


@dataclass(frozen=True)
class Decoder:
    """All that a taught recogniser has learned, but for its two networks."""

    alphabet: str
    model: LanguageModel
    numbers: dict[str, str]
    """The word for each numeral."""
    weights: Sequence[float] = WEIGHTS
    errors_per_doubt: float = 0.6
    """Fitted on held-out clips, to turn `doubt` into the share of characters expected to be wrong."""
    usual_doubt: float = 0.3
    free_speech: bool = True

    @classmethod
    def load(cls, folder: Path) -> Self:
        fields = json.loads((folder / FILE).read_bytes())
        if fields.pop("format") != FORMAT:
            raise ValueError("it is from another version of Dragoman")
        return cls(**fields | {"model": LanguageModel.from_json(fields["model"])})

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps({"format": FORMAT} | asdict(self), ensure_ascii=False), "utf-8")

    def search(self, odds: Rows) -> Hypotheses:
        """A first pass with the running text and the word list. Its results are ranked by all the measures."""
        texts = ctc.prefix_search(odds, self.alphabet, self._gain)
        measures = np.array(self.model.measures(texts), np.float64)
        return Hypotheses(texts, ctc.log_likelihoods(odds, self.alphabet, texts), measures)

    def doubt(self, odds: Rows, text: str) -> float:
        """How far a text is from the readings that the sound alone allows, times how odd it is in the language.

        The first grows both where the sound is unclear and where the language model has overruled it.
        """
        readings = ctc.sampled(odds, self.alphabet, SAMPLES)
        spread = sum(Levenshtein.distance(text, each) for each in readings) / SAMPLES / max(1, len(text))
        return spread * max(LEAST_SURPRISE, -self.model.text.log_probability(text) / (len(text) + 1))

    def confidence(self, doubt: float) -> float:
        return math.exp(-STEEPNESS * self.errors_per_doubt * doubt)

    def own_language(self, doubt: float) -> float:
        """The chance that speech which leaves so much doubt is in this language at all."""
        return 1 / (1 + (doubt / self.usual_doubt / FOREIGN_DOUBT) ** 4)

    def words(self, odds: Rows, text: str, written: str, chances: dict[str, float]) -> tuple[Word, ...]:
        """Timed at their middles. A word's probability is the sum of the `chances` of the texts that have it."""
        heard = ctc.read_path(odds.argmax(axis=1), self.alphabet)
        blocks = Levenshtein.editops(text, heard.text).as_matching_blocks()
        anchors = [(a + at, heard.rows[b + at]) for a, b, size in blocks for at in range(size)]
        places, rows = zip((-1, 0), *anchors, (len(text), len(odds)), strict=True)
        words, start = [], 0
        for word, shown in zip(text.split(), written.split(), strict=True):
            time_s = float(np.interp(start + len(word) / 2, places, rows)) / ROWS_PER_S
            probability = sum(chance for other, chance in chances.items() if word in other.split())
            words.append(Word(f" {shown}", time_s, min(1.0, probability)))
            start += len(word) + 1
        return tuple(words)

    def _gain(self, before: str, character: str) -> float:
        gain = SEARCH_BONUS * math.pow(self.model.text.probability(before, character), SEARCH_POWER)
        new = character == " " and before[before.rfind(" ") + 1 :] not in self.model.words
        return gain * SEARCH_NEW_WORD if new else gain


def softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))
