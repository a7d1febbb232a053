"""What every engine that translates text looks like from outside."""

from typing import Protocol


class Translator(Protocol):
    """One model, in one direction."""

    @property
    def name(self) -> str: ...

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        """Up to `count` whole translations, best first. None, rather than one that is cut short."""
        ...
