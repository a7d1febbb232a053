"""The catalogue: which models serve each language, best first. The facts are in catalogue.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from dragoman.errors import InputError

PIVOT = "en"
# A mark before three digits may group thousands (or, as in 1,00,000, lakhs), unless it follows a lone 0.
_DECIMAL_MARK = r"(?<=\d)[.,](?=\d)(?!(\d\d,)*\d{3}(?!\d))|(?<=(?<![\d.,])0)[.,](?=\d)"


@dataclass(frozen=True)
class Model:
    name: str
    family: str
    licence: str
    size_mb: int = 0
    """Of the download."""
    repo: str = ""
    """On Hugging Face; empty if there is nothing to download."""
    files: tuple[str, ...] = ()
    code: str = ""
    """What the engine calls this voice or direction."""
    needs: str = ""
    """Another model, whose files this one shares."""
    remedy: str = ""
    """How to get one that is not downloaded."""


@dataclass(frozen=True)
class Language:
    """Models' names, best first, and what is known of their quality."""

    tag: str
    recognisers: tuple[str, ...] = ()
    word_error_percent: float | None = None
    from_english: tuple[str, ...] = ()
    to_english: tuple[str, ...] = ()
    voices: tuple[str, ...] = ()
    opus_token: str = ""
    note: str = ""


class Catalogue:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def model(self, name: str) -> Model:
        for family, shared in self._data["families"].items():
            if (own := shared["models"].get(name)) is not None:
                fields = {key: value for key, value in (shared | own).items() if key != "models"}
                code = fields.get("code", "")
                fields["repo"] = fields.get("repo", "").format(name=name)
                fields["files"] = tuple(file.format(name=name, code=code) for file in fields.get("files", ()))
                return Model(name, family, **fields)
        raise InputError(f"unknown model {name!r}; `dragoman languages list --json` names them")

    def models(self) -> list[Model]:
        return [self.model(name) for family in self._data["families"].values() for name in family["models"]]

    def language(self, tag: str) -> Language:
        """A language that the catalogue does not know has no models."""
        base = tag.partition("-")[0]
        entry = self._data["languages"].get(base, {})
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
        return Language(base, **fields)

    def respellings(self, espeak_voice: str) -> dict[str, str]:
        """Patterns that eSpeak NG misreads in this voice's language, and what it reads rightly in their place."""
        marks = [mark for mark, voices in self._data["decimal_marks"].items() if espeak_voice in voices]
        return ({_DECIMAL_MARK: marks[0]} if marks else {}) | dict(
            self._data["respellings"].get(espeak_voice, {})
        )

    def translators(self, source: str, target: str) -> tuple[str, ...]:
        """The models that translate directly, without a pivot."""
        spoken, wanted = self.language(source), self.language(target)
        if spoken.tag == PIVOT:
            return wanted.from_english
        if wanted.tag == PIVOT:
            return spoken.to_english
        return tuple(self._data["direct"].get(f"{spoken.tag}-{wanted.tag}", ()))


@cache
def catalogue() -> Catalogue:
    return Catalogue(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")))
