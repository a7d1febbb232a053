"""Translating through a language that both sides have a model for."""

from dragoman.sentences import split_sentences
from dragoman.translate.translator import Translator


def pivot_name(first: str, second: str) -> str:
    return f"{first}, then {second} (through English)"


class Pivot:
    def __init__(self, into_english: Translator, from_english: Translator) -> None:
        self.name = pivot_name(into_english.name, from_english.name)
        self._into_english, self._from_english = into_english, from_english

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        english = self._into_english.translate(sentence, count)[: max(1, count // 2)]
        return [text for each in english for text in translate_text(self._from_english, each, "en", count)][
            :count
        ]


def translate_text(translator: Translator, text: str, tag: str, count: int = 2) -> list[str]:
    """Translate any number of sentences, each alone. Only a single one gets more than its best translation."""
    found = [translator.translate(sentence, count) for sentence in split_sentences(text, tag)]
    if len(found) == 1:
        return found[0]
    return [" ".join(best for best, *_ in found)] if found and all(found) else []
