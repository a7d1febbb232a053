"""Translating through a language that both sides have a model for."""

from dragoman.packs import Pack
from dragoman.sentences import split_sentences
from dragoman.translate.translator import Translator


def pivot_name(first: str, second: str, through: str) -> str:
    return f"{first}, then {second} (through {through})"


class Pivot:
    def __init__(self, first: Translator, second: Translator, middle: Pack) -> None:
        self.name = pivot_name(first.name, second.name, middle.name)
        self._first, self._second, self._tag = first, second, middle.tag

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        between = self._first.translate(sentence, count)[: max(1, count // 2)]
        return [text for each in between for text in translate_text(self._second, each, self._tag, count)][
            :count
        ]


def translate_text(translator: Translator, text: str, tag: str, count: int = 2) -> list[str]:
    """Translate any number of sentences, each alone. Only a single one gets more than its best translation."""
    found = [translator.translate(sentence, count) for sentence in split_sentences(text, tag)]
    if len(found) == 1:
        return found[0]
    return [" ".join(best for best, *_ in found)] if found and all(found) else []
