"""A taught model's folder: what is in it, loading it, and noticing when people have changed it."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save_file

from dragoman.errors import InputError, ModelError
from dragoman.translate.rules.arcs import PRIORS, vector
from dragoman.translate.rules.examples import Examples
from dragoman.translate.rules.grammar import Grammar
from dragoman.translate.rules.options import Options
from dragoman.translate.rules.rule_file import CORRECTIONS, RULES, Section, read_corrections, read_rules
from dragoman.translate.rules.statements import Entry
from dragoman.translate.rules.tables import PHRASE_FEATURES, UNKNOWN, Array, Language, PhraseTable
from dragoman.translate.rules.translator import Decoder, RuleTranslator
from dragoman.translate.rules.words import Spelling, fold

FORMAT = 1
DESCRIPTION, ARRAYS, EXAMPLES = "model.json", "tables.safetensors", "examples.json"
_LANGUAGE_ARRAYS = ("counts", "letters_given", "ngrams", "log_probabilities", "log_backoffs")
_TABLE_ARRAYS = tuple(field.name for field in fields(PhraseTable))


@dataclass(frozen=True)
class Statistics:
    """The part of a model that only a build changes. Directions are written `source>target`."""

    languages: Mapping[str, Language]
    tables: Mapping[str, PhraseTable]
    weights: Mapping[str, Array]

    def decoder(self, direction: str, grammar: Grammar, examples: Examples) -> Decoder:
        source, target = (self.languages[tag] for tag in direction.split(">"))
        options = Options(source, target, self.tables[direction], grammar, examples.words)
        return Decoder(options, self.weights[direction], examples)

    def save(self, folder: Path) -> None:
        description = {
            "format": FORMAT,
            "languages": {
                tag: {"words": each.words, "spelling": asdict(each.spelling), "stem_last": each.stem_last}
                for tag, each in self.languages.items()
            },
            "weights": {
                way: dict(zip(PRIORS, each.tolist(), strict=True)) for way, each in self.weights.items()
            },
        }
        (folder / DESCRIPTION).write_text(json.dumps(description, ensure_ascii=False), "utf-8")
        arrays = {
            f"{t}/{n}": getattr(each, n) for t, each in self.languages.items() for n in _LANGUAGE_ARRAYS
        }
        arrays |= {f"{w}/{n}": getattr(each, n) for w, each in self.tables.items() for n in _TABLE_ARRAYS}
        save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / ARRAYS)

    @classmethod
    def load(cls, folder: Path) -> "Statistics":
        with _reading(folder):
            description, arrays = (
                json.loads((folder / DESCRIPTION).read_bytes()),
                load((folder / ARRAYS).read_bytes()),
            )
            if description["format"] != FORMAT:
                raise ModelError(f"{folder} is from another version of Dragoman; build it again")
            languages = {
                tag: Language(
                    each["words"],
                    Spelling(**each["spelling"]),
                    each["stem_last"],
                    *(arrays[f"{tag}/{name}"] for name in _LANGUAGE_ARRAYS),
                )
                for tag, each in description["languages"].items()
            }
            weights = {way: vector(each) for way, each in description["weights"].items()}
            tables = {
                way: PhraseTable(*(arrays[f"{way}/{name}"] for name in _TABLE_ARRAYS)) for way in weights
            }
            for way, table in tables.items():
                _, target = (languages[tag] for tag in way.split(">"))
                _check(table, target)
            return cls(languages, tables, weights)


class RuleModel:
    """Both directions. Each translation uses the files as they are then, so a correction needs no reloading."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._stamps: dict[str, object] = {}
        self._decoders: dict[str, Decoder] = {}
        self._refresh()

    def direction(self, source: str, target: str) -> RuleTranslator:
        self.decoder(source, target)
        return RuleTranslator(lambda: self.decoder(source, target))

    def decoder(self, source: str, target: str) -> Decoder:
        with self._lock:
            self._refresh()
            if f"{source}>{target}" not in self._decoders:
                raise InputError(f"{self._folder} does not translate from {source} to {target}")
            return self._decoders[f"{source}>{target}"]

    def _refresh(self) -> None:
        folder = self._folder
        stamps = {name: _stamp(folder / name) for name in (ARRAYS, RULES, CORRECTIONS, EXAMPLES)}
        if self._decoders and (
            stamps == self._stamps or stamps[ARRAYS] is None
        ):  # None while a build is swapped in
            return
        changed = {
            name for name, stamp in stamps.items() if name not in self._stamps or stamp != self._stamps[name]
        }
        if ARRAYS in changed:
            self._statistics = Statistics.load(folder)
        directions = list(self._statistics.tables)
        if changed & {ARRAYS, RULES}:
            self._sections: dict[str, Section] = read_rules(folder, directions)
        if changed & {ARRAYS, EXAMPLES}:
            self._examples = read_examples(folder, directions)
        corrections = read_corrections(folder, directions)
        decoders = {}
        for way, other in zip(directions, reversed(directions), strict=True):
            said, examples = self._sections[way], self._examples[way]
            # A word laid down in one direction serves in the other, until something is learned of it there.
            words = {
                " ".join(map(fold, each.target)): " ".join(each.source)
                for each in (*self._sections[other].edited, *corrections[other])
                if isinstance(each, Entry)
            }
            grammar = Grammar(said.learned, said.edited, corrections[way])
            decoders[way] = self._statistics.decoder(
                way, grammar, replace(examples, words=words | examples.words)
            )
        self._decoders = decoders
        self._stamps = stamps


def read_examples(folder: Path, directions: list[str]) -> dict[str, Examples]:
    with _reading(folder):
        stored = json.loads((folder / EXAMPLES).read_bytes())
        for way in directions:
            if not all(isinstance(text, str) for kind in stored[way].values() for text in kind.values()):
                raise ValueError("an example is not text")
        return {way: Examples(**stored[way]) for way in directions}


def write_examples(path: Path, examples: Mapping[str, Examples]) -> None:
    path.write_text(
        json.dumps({way: vars(each) for way, each in examples.items()}, ensure_ascii=False), "utf-8"
    )


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _check(table: PhraseTable, target: Language) -> None:
    rows, size = len(table.keys), len(target.words)
    if not (
        table.features.shape == (rows, len(PHRASE_FEATURES))
        and table.starts.shape == table.lengths.shape == (rows,)
        and np.isfinite(table.features).all()
        and np.isin(table.text, np.arange(size)).all()
        and target.ngrams.shape == target.log_probabilities.shape == target.log_backoffs.shape
        and np.array_equal(target.ngrams[:size], np.arange(size))
        and target.counts.shape == (size,)
        and np.isfinite(target.letters_given[UNKNOWN] + target.letters_given.sum())
        and all(isinstance(word, str) and word for word in target.words)
    ):
        raise ValueError("its tables do not fit together")


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        SafetensorError,
    ) as error:
        raise ModelError(f"the model in {folder} is damaged ({error}); build it again") from error
