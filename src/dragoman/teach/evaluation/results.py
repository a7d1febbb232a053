"""What came of each row, and the figures over all of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal

from dragoman.packs import Pack
from dragoman.teach import scores
from dragoman.teach.evaluation.cases import Case
from dragoman.turn import Finding, Verdict


@dataclass(frozen=True)
class Outcome:
    case: Case
    heard: str
    translation: str
    verdict: Verdict | Literal["untranslated"]
    findings: tuple[Finding, ...] = ()
    methods: tuple[str, ...] = ()
    delay_s: float | None = None
    """None if this row was not timed."""

    @property
    def held(self) -> bool:
        return self.verdict != "speak"


def only_heard(outcomes: Sequence[Outcome]) -> bool:
    """Nothing was translated, for want of a translator."""
    return any(row.verdict == "untranslated" for row in outcomes) and not any(
        row.translation for row in outcomes
    )


@dataclass(frozen=True)
class Figure:
    """A measurement over some `rows`, with its 95% interval."""

    label: str
    value: float
    low: float
    high: float
    unit: Literal["", "%", " ms"]
    rows: int
    signature: str

    @property
    def shown(self) -> tuple[str, str]:
        """The value, and its interval."""
        value, low, high = (f"{each:,.{self.unit != ' ms':d}f}" for each in (self.value, self.low, self.high))
        return value + self.unit, f"{low} to {high}" if self.rows > 1 else "one row: no interval"


@dataclass(frozen=True)
class Evaluation:
    table: str
    source: Pack
    target: Pack
    outcomes: tuple[Outcome, ...]
    recogniser: str
    """Empty for typed sentences."""
    voice: str
    """Empty where the listener reads."""
    problems: tuple[str, ...] = ()
    """A line for each row that was left out."""
    notes: tuple[str, ...] = ()
    """Reasons why the figures may mislead."""

    @cached_property
    def translated(self) -> list[Outcome]:
        """The rows that chrF and BLEU are over. A held turn counts with its translation, a lost one as empty."""
        return [] if only_heard(self.outcomes) else [row for row in self.outcomes if row.case.reference]

    @cached_property
    def transcribed(self) -> list[Outcome]:
        """The rows that the error rates are over."""
        return [outcome for outcome in self.outcomes if outcome.case.audio and outcome.case.said]

    @cached_property
    def delays_ms(self) -> list[float]:
        return [1000 * outcome.delay_s for outcome in self.outcomes if outcome.delay_s is not None]

    @cached_property
    def scores(self) -> dict[str, scores.Score]:
        found: dict[str, scores.Score] = {}
        if rows := self.translated:
            texts = [row.translation for row in rows], [row.case.reference for row in rows]
            found |= {"chrf": scores.chrf(*texts), "bleu": scores.bleu(*texts)}
            if 0 < sum(row.held for row in rows) < len(rows):
                found["chrf_spoken"] = found["chrf"].among([not row.held for row in rows])
                found["chrf_held"] = found["chrf"].among([row.held for row in rows])
        if rows := self.transcribed:
            texts = [row.heard for row in rows], [row.case.said for row in rows]
            found |= {
                "word_errors": scores.word_errors(*texts),
                "character_errors": scores.character_errors(*texts),
            }
        return found

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Those that this table allows, by their keys in the JSON."""
        labels = {"chrf": "chrF", "bleu": "BLEU", "chrf_spoken": "chrF of turns spoken"}
        labels |= {"chrf_held": "chrF of turns held", "word_errors": "Word errors"}
        labels |= {"character_errors": "Character errors"}
        found = {
            key: Figure(
                labels[key],
                s.value,
                s.low,
                s.high,
                "%" if "errors" in key else "",
                len(s.counts),
                s.signature,
            )
            for key, s in self.scores.items()
        }
        held = [outcome.held for outcome in self.outcomes]
        found["held"] = Figure(
            "Turns held", *scores.share(held), "%", len(held), "not spoken at once|interval:Wilson"
        )
        start = "end of speech, played in real time" if self.recogniser else "entering the text"
        how = f"from:{start}|to:{'first sound' if self.voice else 'text'}|held turns:accepted at once"
        for key, label, fraction in (
            ("delay_ms", "Median delay", 0.5),
            ("delay_p95_ms", "Delay, 95th percentile", 0.95),
        ):
            if delays := self.delays_ms:
                found[key] = Figure(label, *scores.quantile(delays, fraction), " ms", len(delays), how)
        return found

    @property
    def methods(self) -> dict[str, int]:
        """How many turns each translator had a part in."""
        return dict(Counter(method for outcome in self.outcomes for method in outcome.methods).most_common())

    @property
    def reasons(self) -> dict[str, int]:
        """How many turns each kind of finding held."""
        kinds = ({found.kind for found in row.findings} or {row.verdict} for row in self.outcomes if row.held)
        return dict(Counter(kind for each in kinds for kind in sorted(each)).most_common())

    def to_json(self) -> dict[str, Any]:
        """The figures and settings, and none of the table's sentences."""
        figures = {
            key: {name: round(getattr(figure, name), 2) for name in ("value", "low", "high", "rows")}
            | {"signature": figure.signature}
            for key, figure in self.figures.items()
        }
        return {
            "table": self.table,
            "source": self.source.tag,
            "target": self.target.tag,
            "rows": len(self.outcomes),
            **figures,
            "held_for": self.reasons,
            "methods": self.methods,
            "recogniser": self.recogniser or None,
            "voice": self.voice or None,
            "version": version("dragoman"),
            "notes": list(self.notes),
            "problems": list(self.problems),
        }
