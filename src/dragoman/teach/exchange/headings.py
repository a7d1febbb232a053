"""Which language a column's heading, or a TMX segment's tag, stands for."""

import re
import unicodedata
from collections.abc import Iterable

from babel import Locale, localedata
from babel.core import get_global

from dragoman.packs import Pack, Shelf


class Headings:
    """Knows some languages by tag, regional tag, three-letter code, or name in any language on the shelf."""

    def __init__(self, tags: Iterable[str], packs: Iterable[Pack] = ()) -> None:
        tags, known = list(tags), {pack.tag: pack for pack in (*Shelf(), *packs)}
        self._english = Locale("en")
        self._locales = [
            Locale.parse(tag) for tag in {"en", *map(_primary, [*tags, *known])} if localedata.exists(tag)
        ]
        self._tags: dict[str, str] = {}
        for tag in sorted(tags, key=len, reverse=True):  # so that "French" is fr before it is fr-SN
            names = [_primary(tag), *(locale.languages.get(_primary(tag), "") for locale in self._locales)]
            names += [
                code for code, short in get_global("language_aliases").items() if short == _primary(tag)
            ]
            names += [known[tag].name, known[tag].own_name] if tag in known else []
            self._tags |= {_plain(name): tag for name in names if name}
        self._tags |= {_plain(tag): tag for tag in tags}

    def __call__(self, heading: str) -> str | None:
        """The tag for "fr", "FR_ca", "fra", "Français" or "French (Canada)", but not for "fr_notes"."""
        plain = _plain(heading)
        if plain in self._tags:
            return self._tags[plain]
        if bracketed := re.fullmatch(r"([^()\[\]]+?) ?[(\[]([^()\[\]]+)[)\]]", plain):
            outer, inner = self._tags.get(bracketed[1]), self._tags.get(bracketed[2])
            return (inner or outer) if outer else None
        start, dash, last = plain.rpartition("-")
        regional = last.upper() in self._english.territories or last.title() in self._english.scripts
        return self(start) if dash and regional and len(plain) < 36 else None

    def names_a_language(self, heading: str) -> bool:
        """Any language at all. `id` and `no` head a row's number far more often than Indonesian or Norwegian."""
        plain = _plain(heading)
        code = plain.partition("-")[0]
        return (len(code) == 2 and code not in ("id", "no") and code in self._english.languages) or any(
            plain == _plain(name) for locale in self._locales for name in locale.languages.values()
        )


def _primary(tag: str) -> str:
    return tag.partition("-")[0].lower()


def _plain(heading: str) -> str:
    letters = unicodedata.normalize("NFKD", heading.casefold().replace("_", "-"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip(" :*")
