"""Loading a pack's facts.toml."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

from dragoman.errors import InputError
from dragoman.facts.compose import ARITHMETIC, parse_key
from dragoman.facts.drugs import DrugNames
from dragoman.facts.fact import NUMERIC, within
from dragoman.facts.grammar import BUILT_IN_SLOTS, Grammar, expand, phrases
from dragoman.facts.numerals import Numerals
from dragoman.facts.senses import Senses
from dragoman.facts.words import fold
from dragoman.packs import Pack

FACT_TABLES = (
    *(kind for kind in NUMERIC if kind != "duration"),
    *("unit", "negation", "side", "body", "drug", "route", "order", "comparison", "contrast"),
    *("person", "pronoun", "day", "daypart", "month", "topic", "name", "invention"),
)
_PART_TABLES = (*ARITHMETIC, "decimal", "range", "minutes", "simpler")
_WORD_LISTS = ("ignore", "break", "filler", "correction", "dangling", "command", "subject")
_COMMON = Path(__file__).with_name("common.toml")


def is_complete(pack: Pack) -> bool:
    """Whether the pack's vocabulary is one by which a word that is not read can be taken to be absent."""
    data = pack.data("facts")
    settings = data.get("settings")
    return bool(data) and not (isinstance(settings, dict) and settings.get("partial") is True)


class Vocabulary:
    """A language's patterns and settings, on top of the symbols that all languages share."""

    def __init__(self, pack: Pack) -> None:
        data = pack.data("facts")
        self.present = is_complete(pack)
        self.partial = bool(data) and not self.present
        self.tables = frozenset(data)
        self._keys: dict[str, set[str]] = {}
        with self._blaming(pack.folder / "facts.toml"):
            self._read_settings(pack, data.get("settings", {}))
            self.wordings = {key: str(text) for key, text in data.get("wording", {}).items()}
            for source in (data, tomllib.loads(_COMMON.read_text(encoding="utf-8"))):
                self._read_tables(source)
        with self._blaming(pack.folder / "senses.toml"):
            self.senses = Senses(pack.data("senses").get("word", []), self.grammar)
        with self._blaming(pack.folder / "drugs.toml"):
            self.drugs = DrugNames(pack)

    def lists(self, table: str, value: str) -> bool:
        """Whether a word for the value would be read. A drug's name is read in any language."""
        return self.present or table == "drug" or any(within(value, key) for key in self._keys.get(table, ()))

    @contextmanager
    def _blaming(self, path: Path) -> Iterator[None]:
        """Whatever is wrong with what is read in this block is an error that names the file."""
        try:
            yield
            known = {*self.grammar.tries, *BUILT_IN_SLOTS, *FACT_TABLES, *_PART_TABLES, *_WORD_LISTS}
            if unknown := sorted(self.grammar.slots - known):
                raise InputError(f"{{{unknown[0]}}} is neither a table nor a list in [words]")
        except KeyError as error:
            raise InputError(f"{path}: an entry lacks {error}; see docs/facts.md") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{path}: {error}") from error

    def _read_settings(self, pack: Pack, settings: Mapping[str, Any]) -> None:
        distinct = frozenset(phrases(settings.get("distinct", "")))

        def listed(name: str) -> list[str]:
            return [fold(w, distinct) for item in phrases(settings.get(name, "")) for w in expand(item)]

        self.grammar = Grammar(distinct)
        self.function_words = frozenset(listed("function_words"))
        self.loanwords = frozenset(listed("loanwords"))
        self.foreign_spellings = [
            glob for item in phrases(settings.get("foreign_spellings", "")) for glob in expand(item)
        ]
        self.plural_endings = tuple(listed("plural_endings"))
        self.relative_length = max(0.1, float(settings.get("relative_length", 1)))
        self.negation_comes_last = settings.get("negation_comes_last") is True
        self.unit_stands = settings.get("unit_stands")
        """ "before" or "after" its number, if that is known. Only a partial vocabulary needs it."""
        spellings = {
            fold(word, distinct): str(to) for word, to in settings.get("number_spellings", {}).items()
        }
        self.numerals = Numerals(pack.tag, listed("decimal_words"), spellings)

    def _read_tables(self, data: Mapping[str, Any]) -> None:
        for table, entries in data.items():
            if table in ("settings", "wording"):
                continue
            if table not in (*FACT_TABLES, *_PART_TABLES, "words") or not isinstance(entries, dict):
                raise InputError(f"[{table}] is not a table of the vocabulary; see docs/facts.md")
            for key, listed in entries.items():
                if not isinstance(listed, str):
                    raise InputError(f"{key} in [{table}] must be one text, with commas between its phrases")
                _check_key(table, key)
                self._keys.setdefault(table, set()).update([key] * bool(phrases(listed)))
                self.grammar.add(key if table == "words" else table, key, listed)


def _check_key(table: str, key: str) -> None:
    times, fixed, interval = key.partition(" per ")
    try:
        if table in ARITHMETIC:
            parse_key(key)
        elif table == "frequency" and fixed:
            Fraction(times), parse_key(interval)
    except (ValueError, ZeroDivisionError):
        raise InputError(f'{key!r} in [{table}] must be "plain" or begin with a number') from None
