"""Words with two dangerous senses, from a pack's senses.toml."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dragoman.facts.grammar import Chart, Grammar, longest
from dragoman.turn import Span


@dataclass(frozen=True)
class Sense:
    """One choice for the speaker: its `label`, and the whole `sentence` reworded to mean only that."""

    label: str
    sentence: str


@dataclass(frozen=True)
class Ambiguity:
    word: str
    span: Span
    senses: tuple[Sense, ...]


class Senses:
    """Adds its patterns to the language's grammar, so that they can use its slots."""

    def __init__(self, entries: Sequence[Mapping[str, Any]], grammar: Grammar) -> None:
        self._choices = [[(str(s["label"]), str(s["say"])) for s in entry["senses"]] for entry in entries]
        for number, entry in enumerate(entries):
            grammar.add("ambiguous", str(number), entry["said"])
            grammar.add("settled", str(number), entry.get("settled_by", ""))

    def find(self, text: str, chart: Chart) -> Iterator[Ambiguity]:
        """A word is settled only by what stands in its own sentence."""
        settling = chart.all("settled")
        for match, *_ in longest(chart.all("ambiguous")):
            start, end = match.fact.span
            cues = (cue.fact.span for cue in settling if cue.fact.value == match.fact.value)
            if any(set(".!?").isdisjoint(text[min(end, cue[1]) : max(start, cue[0])]) for cue in cues):
                continue
            senses = (
                Sense(
                    label,
                    text[:start] + (say[0].upper() + say[1:] if text[start].isupper() else say) + text[end:],
                )
                for label, say in self._choices[int(match.fact.value)]
            )
            yield Ambiguity(text[start:end], (start, end), tuple(senses))
