"""Cutting text into sentences, and long sentences into parts. The parts, joined, hold every word."""

import regex
import sentencex

_CLAUSE_END = regex.compile(r"(?<=[,;:،؛]\s)|(?<=[，；：])")


def split_sentences(text: str, tag: str) -> list[str]:
    sentences: list[str] = []
    for line in text.splitlines():
        for part in sentencex.segment(tag.partition("-")[0], line):
            if sentences and _goes_on(sentences[-1], part):
                sentences[-1] += part
            else:
                sentences.append(part)
    return [" ".join(sentence.split()) for sentence in sentences if sentence.strip()]


def _goes_on(before: str, part: str) -> bool:
    """A stray quote mark or dot, or what follows a shortened unit: "5 mg. twice a day"."""
    after_unit = part[:1].islower() and regex.search(r"\d ?\p{L}{1,4}\.\s*$", before[-12:])
    return bool(after_unit) or not regex.search(r"[\p{L}\p{N}]", part)


def halve(text: str) -> tuple[str, str]:
    """Cut near the middle: between clauses, else between words but not after a number, else anywhere."""
    middle = len(text) // 2
    for boundary in (_CLAUSE_END, regex.compile(r"(?<=\D\s)")):
        cuts = [m.start() for m in boundary.finditer(text) if abs(m.start() - middle) <= middle // 2]
        if cuts:
            middle = min(cuts, key=lambda cut: abs(cut - len(text) // 2))
            break
    return text[:middle].strip(), text[middle:].strip()


def in_breaths(sentence: str, characters: int) -> list[str]:
    """The sentence, halved until no part is longer than `characters`."""
    if len(sentence) <= characters:
        return [sentence]
    return [part for half in halve(sentence) for part in in_breaths(half, characters)]
