"""OPUS-MT, M2M-100 and T5 on CTranslate2. They differ only in how they are told the direction."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from dragoman.errors import ModelError
from dragoman.models.catalogue import catalogue
from dragoman.models.runtime import open_ctranslate2
from dragoman.sentences import halve

END = "</s>"
MAX_PIECES = 96  # these models learned from single sentences, and drop parts of anything much longer
TAUGHT, CONVERTED = "taught.json", "converted"  # in a taught model's folder, beside Hugging Face's files
_BATCH = 16
_NOT_TEXT = re.compile(r"<\d+>|<pad>|<s>|__[\w-]+__|>>[\w-]+<<")  # spare rows and language tokens
T5_NAMES = {"en": "English", "fr": "French", "de": "German", "ro": "Romanian"}


@dataclass(frozen=True)
class Way:
    """A direction, and the tokens that ask a model for it."""

    source: str
    target: str
    source_prefix: tuple[str, ...] = ()
    target_prefix: tuple[str, ...] = ()


@dataclass(frozen=True)
class Search:
    beam: int = 1
    """Over 1, at least so many hypotheses are found, and ranked `by_agreement`."""
    longest: int = MAX_PIECES
    """A sentence of more pieces is translated in parts."""
    growth: float = 3
    """A translation may have this many pieces for each of its source's, and a dozen more."""


class NeuralModel:
    """The weights, which all of a model's directions share."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pieces = SentencePieceProcessor(str(folder / "source.spm"))
        self.engine = open_ctranslate2(
            ctranslate2.Translator,
            folder,
            lambda model: model.translate_batch([[END]], max_decoding_length=2),
        )

    def direction(self, family: str, source: str, target: str) -> "NeuralTranslator":
        spoken, wanted = catalogue().language(source), catalogue().language(target)
        if family == "m2m100":
            return NeuralTranslator(self, [f"__{spoken.tag}__"], [f"__{wanted.tag}__"])
        if family == "t5":
            task = f"translate {T5_NAMES[spoken.tag]} to {T5_NAMES[wanted.tag]}:"
            return NeuralTranslator(self, self.pieces.encode(task, out_type=str))
        # Only an OPUS-MT model with several target languages or scripts has the token.
        token, vocabulary = wanted.opus_token, self.folder / "shared_vocabulary.json"
        return NeuralTranslator(
            self, [token] if token and token in json.loads(vocabulary.read_bytes()) else []
        )


class NeuralTranslator:
    def __init__(
        self,
        model: NeuralModel,
        source_prefix: Sequence[str],
        target_prefix: Sequence[str] = (),
        search: Search | None = None,
        name: str = "",
    ) -> None:
        self.name, self.search = name or model.folder.name, search or Search()
        self._model, self._source_prefix, self._target_prefix = model, source_prefix, list(target_prefix)

    def tokens(self, sentence: str) -> list[str]:
        return [*self._source_prefix, *self._model.pieces.encode(sentence, out_type=str), END]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        return self.translate_all([sentence], count)[0]

    def translate_all(self, sentences: Sequence[str], count: int = 2) -> list[list[str]]:
        """Several times faster than one by one."""
        found: list[list[str]] = [[] for _ in sentences]
        whole = []
        for number, sentence in enumerate(sentences):
            tokens = self.tokens(sentence)
            if len(tokens) > self.search.longest and len(sentence) > 1:
                parts = self.translate_all(halve(sentence), count)
                found[number] = [" ".join(part[0] for part in parts)] if all(parts) else []
            elif len(tokens) > len(self._source_prefix) + 1:  # given nothing, a model makes up a sentence
                whole.append((number, tokens))
        whole.sort(key=lambda each: len(each[1]))
        for start in range(0, len(whole), _BATCH):
            numbers, batch = zip(*whole[start : start + _BATCH], strict=True)
            for number, texts in zip(numbers, self._search(batch, max(count, self.search.beam)), strict=True):
                found[number] = (by_agreement(texts) if self.search.beam > 1 else texts)[:count]
        return found

    def _search(self, batch: Sequence[list[str]], beam: int) -> list[list[str]]:
        results = self._model.engine.translate_batch(
            list(batch),
            target_prefix=[self._target_prefix] * len(batch) if self._target_prefix else None,
            beam_size=beam,
            num_hypotheses=beam,
            max_decoding_length=round(self.search.growth * max(map(len, batch))) + 12,
            disable_unk=True,
            return_end_token=True,  # the only sign that a hypothesis was not cut at the limit
        )
        return [self._texts(result.hypotheses) for result in results]

    def _texts(self, hypotheses: Sequence[list[str]]) -> list[str]:
        whole = (pieces[len(self._target_prefix) : -1] for pieces in hypotheses if pieces[-1:] == [END])
        worded = (pieces for pieces in whole if not any(map(_NOT_TEXT.fullmatch, pieces)))
        texts = (" ".join("".join(pieces).replace("▁", " ").split()) for pieces in worded)
        return [text for text in dict.fromkeys(texts) if text]


def by_agreement(ranked: Sequence[str]) -> list[str]:
    """Minimum Bayes risk: first what shares most with the other likely texts. A small model's favourite is often
    a short one that leaves something out, so covering the others counts for more than adding to them, as in chrF.
    """
    joined = ("".join(text.split()) for text in ranked)
    grams = [
        {""} | {text[at : at + n] for n in (2, 4, 6) for at in range(len(text) - n + 1)} for text in joined
    ]
    support = [
        sum(len(own & other) / (4 * len(other) + len(own)) / rank**0.7 for rank, other in enumerate(grams, 1))
        for own in grams
    ]
    return [ranked[number] for number in sorted(range(len(ranked)), key=lambda number: -support[number])]


class TaughtModel:
    """A pack's own model, which names its directions and how each is asked for."""

    def __init__(self, folder: Path) -> None:
        directions = read_directions(folder)
        try:
            model = NeuralModel(folder / CONVERTED)
        except (ModelError, OSError, RuntimeError) as error:
            raise _damaged(folder) from error
        self._directions = {
            (way.source, way.target): NeuralTranslator(
                model, way.source_prefix, way.target_prefix, search, "taught neural model"
            )
            for way, search in directions.items()
        }

    def direction(self, source: str, target: str) -> NeuralTranslator | None:
        return self._directions.get((source, target))


def read_directions(folder: Path) -> dict[Way, Search]:
    """A pack comes from elsewhere, so its settings are kept within what a conversation can wait for."""
    found = {}
    try:
        for each in json.loads((folder / TAUGHT).read_bytes())["directions"]:
            before, after = (tuple(map(str, each[key])) for key in ("source_prefix", "target_prefix"))
            search = Search(int(each["beam"]), int(each["longest"]), float(each["growth"]))
            if not (
                1 <= search.beam <= 16
                and len(before) + 8 <= search.longest <= 256
                and 1 <= search.growth <= 64
            ):
                raise _damaged(folder)
            found[Way(str(each["source"]), str(each["target"]), before, after)] = search
    except (OSError, ValueError, LookupError, TypeError, OverflowError) as error:
        raise _damaged(folder) from error
    if not found:
        raise _damaged(folder)
    return found


def _damaged(folder: Path) -> ModelError:
    return ModelError(f"the neural model in {folder} is damaged; build it again, or copy the pack again")


def open_taught(folder: Path) -> TaughtModel:
    return TaughtModel(folder)
