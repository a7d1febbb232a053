"""The records and events that pass between the stages."""

from dataclasses import dataclass

Span = tuple[int, int]
"""Character offsets: start, and one past the end."""


@dataclass(frozen=True)
class Finding:
    """A reason not to trust a translation. `message` is in the speaker's language."""

    kind: str
    message: str
    source_span: Span | None = None
    translation_span: Span | None = None
