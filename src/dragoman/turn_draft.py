"""A turn being put together, a sentence at a time."""

from collections.abc import Iterable
from dataclasses import replace

from dragoman.turn import Choice, Finding, Part, Span

MAX_CHOICES = 8

Note = Finding | Choice


class TurnDraft:
    """Notes come with spans in their own sentence, and are kept with spans in the whole."""

    def __init__(self) -> None:
        self.heard = self.translation = ""
        self.parts: list[Part] = []
        self.findings: list[Finding] = []
        self._choices: list[tuple[Choice, Span]] = []  # each with the span that its text would replace

    @property
    def next_start(self) -> int:
        return len(self.heard) + bool(self.heard)

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(
            replace(choice, text=self.heard[:start] + choice.text + self.heard[end:])
            for choice, (start, end) in self._choices[:MAX_CHOICES]
        )

    def add(self, heard: str, part: Part, notes: Iterable[Note]) -> None:
        start, at = self.next_start, len(self.translation) + bool(self.translation)
        self.heard = f"{self.heard} {heard}".strip()
        self.translation = f"{self.translation} {part.translation}".strip()
        self.parts.append(part)
        self.note(notes, start, at)

    def note(self, notes: Iterable[Note], start: int, at: int = 0) -> None:
        """Keep notes on `heard` from `start` to its end, and on the translation from `at`."""
        for note in notes:
            if isinstance(note, Choice):
                self._choices.append((note, (start, len(self.heard))))
            else:
                spans = _moved(note.source_span, start), _moved(note.translation_span, at)
                self.findings.append(Finding(note.kind, note.message, *spans))


def _moved(span: Span | None, by: int) -> Span | None:
    return (span[0] + by, span[1] + by) if span else None


def unplaced(note: Note) -> Note:
    """For a note on other words than the ones shown as heard."""
    return replace(note, source_span=None) if isinstance(note, Finding) else note
