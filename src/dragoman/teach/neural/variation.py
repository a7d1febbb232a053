"""Variants of the lessons, for what a conversation brings and a corpus seldom has."""

import random
from collections.abc import Callable

import regex

from dragoman.teach.neural.cleaning import Texts

MOST = 6000  # of each kind
_WORD = regex.compile(r"[\p{L}\p{M}]{3,}|[0-9]+")
_DIGIT = regex.compile("[0-9]")
_PUNCTUATION = regex.compile(r"(?V1)[\p{P}--['’\-%]]+(?=\s|$)|(?<=^|\s)[¿¡«“\"]")
_OTHER_APOSTROPHE = str.maketrans("'’", "’'")


def variants(texts: Texts, count: int) -> Texts:
    """Up to `count` of each kind."""
    chance, count = random.Random(0), min(count, MOST)
    sample = chance.sample(texts, min(len(texts), 6 * count))
    words: list[str] = sorted(
        {word for pair in sample[:count] for word in _WORD.findall(" ".join(pair)) if word.isalpha()}
    )

    def new_word() -> str:
        first, second = chance.choices(words, k=2)
        return first[: chance.randint(2, 6)] + second[-chance.randint(1, 5) :].lower()

    # Numbers matter most, and may be rare, so they are sought in all the lessons.
    numbered = [pair for pair in texts if _DIGIT.search(pair[0])] or sample
    swapped = (
        _swapped(*chance.choice(sample if turn % 8 else numbered), new_word, chance)
        for turn in range(6 * count)
    )
    copied = [pair for pair in swapped if pair][:count]
    heard = [(_as_heard(source, chance), target) for source, target in sample[:count]]
    twos = zip(sample[:count:4], sample[::-1], strict=False)
    joined = [(f"{one[0]} {other[0]}", f"{one[1]} {other[1]}") for one, other in twos]
    return [pair for pair in copied + heard + joined if pair[0]]


def _swapped(
    source: str, target: str, new_word: Callable[[], str], chance: random.Random
) -> tuple[str, str] | None:
    """With other numbers and names where both sides have the same, so that a network learns to copy any."""
    shared = sorted(set(_WORD.findall(source)) & set(_WORD.findall(target)))
    new = {}
    for word in shared:
        if word.isdigit():
            # 0 and 1 take other forms of the words around them.
            new[word] = word if word in ("0", "1") else str(chance.randrange(2, 10 ** min(len(word) + 1, 4)))
        else:
            new[word] = new_word().capitalize() if word[0].isupper() else new_word().lower()
    if not new:
        return None
    source, target = (_WORD.sub(lambda found: new.get(found[0], found[0]), text) for text in (source, target))
    return source, target


def _as_heard(text: str, chance: random.Random) -> str:
    """As a recogniser writes it, or another keyboard."""
    if chance.random() < 0.3 and (typed := text.translate(_OTHER_APOSTROPHE)) != text:
        return typed
    bare = " ".join(_PUNCTUATION.sub("", text).split())
    return bare.lower() if chance.random() < 0.8 else bare
