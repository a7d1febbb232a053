"""The packs within reach, found by tag or name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.errors import InputError
from dragoman.packs.pack import BUILT_IN, MANIFEST, Pack
from dragoman.storage import home


class Shelf:
    """Built-in packs, then installed ones, then the `extra` folders; a later one replaces an earlier."""

    def __init__(self, extra: Iterable[Path | str] = ()) -> None:
        kept = [m.parent for root in (BUILT_IN, home() / "packs") for m in sorted(root.glob(f"*/{MANIFEST}"))]
        packs = (Pack.open(Path(folder)) for folder in (*kept, *extra))
        self._packs = {pack.tag.casefold(): pack for pack in packs}

    def __iter__(self) -> Iterator[Pack]:
        return iter(self._packs.values())

    def get(self, language: str) -> Pack | None:
        """The pack for a tag (`fr`, `FR`, `fr-CA`, `fr_CA`) or a name (`French`, `Français`)."""
        wanted = language.strip().casefold()
        tag = wanted.replace("_", "-")
        while tag:  # the lookup of RFC 4647
            if tag in self._packs:
                return self._packs[tag]
            tag = tag.rpartition("-")[0]
        return next(
            (pack for pack in self if wanted in (pack.name.casefold(), pack.own_name.casefold())), None
        )

    def find(self, language: str) -> Pack:
        """Like `get`, but an unknown language is an error."""
        if pack := self.get(language):
            return pack
        raise InputError(f"unknown language {language!r}; choose from {', '.join(pack.tag for pack in self)}")
