"""chrF, BLEU, and word and character errors: each in percent, with its settings and a 95% interval.

Each metric is a formula over counts that add up across sentences. So the sentences are compared once, and the
bootstrap (Koehn 2004) only sums rows of counts again.
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from dragoman.errors import InputError

RESAMPLES, SEED = 1000, 12345
_BOOTSTRAP = f"bs:{RESAMPLES}|seed:{SEED}"
# An apostrophe inside a word is a letter in many spellings, and "0.5" is not "0 5".
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:(?:'|(?<=\d)[.,:/](?=\d))[\p{L}\p{M}\p{N}]+)*")

Formula = Callable[[list[int]], float]


@dataclass(frozen=True, eq=False)
class Score:
    """The interval is worked out when first asked for, so `value` alone is cheap enough to tune on."""

    signature: str
    counts: NDArray[np.int64] = field(repr=False)
    """[sentences, statistics]"""
    formula: Formula = field(repr=False)
    """From one sentence's counts, or a sum of them, to the score."""

    @cached_property
    def value(self) -> float:
        return self.formula(self.counts.sum(axis=0).tolist())

    @property
    def low(self) -> float:
        return self._interval[0]

    @property
    def high(self) -> float:
        return self._interval[1]

    @cached_property
    def sentences(self) -> list[float]:
        """Each sentence's own score."""
        return [self.formula(counts) for counts in self.counts.tolist()]

    def among(self, chosen: Sequence[bool]) -> "Score":
        """The score of some of the sentences."""
        return Score(self.signature, self.counts[np.array(chosen)], self.formula)

    def gap(self, other: "Score") -> tuple[float, float, float]:
        """This score less another on the same sentences, and the two ends of that gap's paired interval."""
        if len(self.counts) != len(other.counts):
            raise InputError("only scores on the same sentences can be compared")
        return self.value - other.value, *_ends(self._resampled - other._resampled)

    def to_json(self) -> dict[str, Any]:
        figures = {"value": self.value, "low": self.low, "high": self.high}
        return {name: round(figure, 2) for name, figure in figures.items()} | {"signature": self.signature}

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f} to {self.high:.1f})"

    @cached_property
    def _interval(self) -> tuple[float, float]:
        return _ends(self._resampled)

    @cached_property
    def _resampled(self) -> NDArray[np.float64]:
        counts = self.counts.astype(np.float64)  # exact at these sizes, and quicker to multiply
        sums = (np.bincount(draw, minlength=len(counts)) @ counts for draw in _draws(len(counts)))
        return np.array([self.formula(each.astype(np.int64).tolist()) for each in sums])


def chrf(hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool = False) -> Score:
    from sacrebleu.metrics.chrf import CHRF

    return _sacrebleu("chrF2", CHRF(lowercase=lowercase), hypotheses, references)


def bleu(hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool = False) -> Score:
    """By characters where the references are written without spaces between words."""
    from sacrebleu.metrics.bleu import BLEU

    text = "".join(references)
    unspaced = 2 * len(regex.findall(r"[\p{Ideographic}\p{Hiragana}\p{Katakana}\p{lb=SA}]", text)) > len(text)
    metric = BLEU(lowercase=lowercase, force=True, tokenize="char" if unspaced else "13a")
    return _sacrebleu("BLEU", metric, hypotheses, references)


def word_errors(hypotheses: Sequence[str], references: Sequence[str], *, normalise: bool = True) -> Score:
    """Substitutions, deletions and insertions for every 100 words of the references."""
    import jiwer

    return _error_rate("WER", jiwer.process_words, hypotheses, references, normalise)


def character_errors(
    hypotheses: Sequence[str], references: Sequence[str], *, normalise: bool = True
) -> Score:
    """The same for characters. The space between two words is one, and so is a letter with a composed accent."""
    import jiwer

    return _error_rate("CER", jiwer.process_characters, hypotheses, references, normalise)


def quantile(values: Sequence[float], fraction: float) -> tuple[float, float, float]:
    """Such as the median, at 0.5, and the two ends of its interval."""
    array = np.asarray(values, dtype=np.float64)
    resampled = np.array([np.quantile(array[draw], fraction) for draw in _draws(len(array))])
    return float(np.quantile(array, fraction)), *_ends(resampled)


def share(flags: Sequence[bool]) -> tuple[float, float, float]:
    """The percentage that are true, and the ends of Wilson's interval, which stays wide at none and at all."""
    total, true, z = len(flags), sum(flags), 1.96
    centre, half = true + z * z / 2, z * (true * (total - true) / total + z * z / 4) ** 0.5
    low, high = (100 * end / (total + z * z) for end in (centre - half, centre + half))
    return 100 * true / total, max(low, 0), min(high, 100)


def normalised(text: str) -> str:
    """In lower case and without punctuation. Accents and tone marks stay: they tell words apart."""
    text = regex.sub(r"\p{Cf}", "", regex.sub("[’ʼ]", "'", text))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", text.lower())))


def _sacrebleu(name: str, metric: Any, hypotheses: Sequence[str], references: Sequence[str]) -> Score:
    # These two methods are the ones that sacreBLEU's own significance tests are built on.
    counts = [
        metric._extract_corpus_statistics([hypothesis], [[reference]])[0]
        for hypothesis, reference in _paired(
            hypotheses, references, lambda s: unicodedata.normalize("NFC", s)
        )
    ]
    return Score(
        f"{name}|{_BOOTSTRAP}|{metric.get_signature()}",
        np.array(counts, dtype=np.int64),
        lambda sums: float(metric._compute_score_from_stats(sums).score),
    )


def _error_rate(
    name: str,
    align: Callable[..., Any],
    hypotheses: Sequence[str],
    references: Sequence[str],
    normalise: bool,
) -> Score:
    counts = []
    for hypothesis, reference in _paired(hypotheses, references, normalised if normalise else str):
        found = align(reference, hypothesis)
        missed = found.substitutions + found.deletions
        counts.append((missed + found.insertions, missed + found.hits))
    settings = "case:lc|punctuation:no|diacritics:yes" if normalise else "text:as-given"
    return Score(
        f"{name}|{_BOOTSTRAP}|{settings}|jiwer:{version('jiwer')}",
        np.array(counts, dtype=np.int64),
        lambda sums: 100 * sums[0] / max(sums[1], 1),
    )


def _paired(
    hypotheses: Sequence[str], references: Sequence[str], form: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    if not references or len(hypotheses) != len(references):
        raise InputError(
            f"{len(hypotheses)} results cannot be scored on {len(references)} references; give one for each"
        )
    return zip(map(form, hypotheses), map(form, references), strict=True)


def _draws(size: int) -> Iterator[NDArray[np.int64]]:
    """The same for every score of this many sentences, which is what pairs two of them."""
    random = np.random.default_rng(SEED)
    return (random.integers(size, size=size) for _ in range(RESAMPLES))


def _ends(resampled: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)
