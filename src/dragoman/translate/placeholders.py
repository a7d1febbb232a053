"""Carrying words through a translator as invented names, which even weak models copy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, product

import regex

from dragoman.terms import Occurrence, TermIndex, spliced, term_key

Translate = Callable[[str], list[str]]
SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?]\s)[\s¿¡«“\"(]{0,4})")
_WORD = regex.compile(r"\w")


def through_placeholders(text: str, terms: Sequence[Occurrence[str]], translator: Translate) -> list[str]:
    """Translations that have each term's value in its place. Two kinds of name are tried."""
    if nothing_but(text, terms):
        return [with_terms(text, terms)]
    return _through(text, terms, _invented_names(), translator) or _through(
        text, terms, _initials(), translator
    )


def nothing_but(text: str, terms: Iterable[Occurrence[str]]) -> bool:
    return not _WORD.search(spliced(text, (replace(term, value="") for term in terms)))


def _through(
    text: str, terms: Sequence[Occurrence[str]], names: Iterator[str], translator: Translate
) -> list[str]:
    """Only candidates with each placeholder exactly once: a lost or doubled one is a changed meaning."""
    taken = set(term_key(text))
    unused = list(islice((name for name in names if name.casefold() not in taken), len(terms)))
    places = TermIndex((name, place) for place, name in enumerate(unused))
    masked = spliced(
        text, (Occurrence(term.start, term.end, name) for term, name in zip(terms, unused, strict=True))
    )
    restored = []
    for said in translator(masked):
        found = places.find(said)
        if sorted(name.value for name in found) == list(range(len(terms))):
            filled = [Occurrence(name.start, name.end, terms[name.value].value) for name in found]
            restored.append(with_terms(said, filled))
    return restored


def with_terms(text: str, terms: Iterable[Occurrence[str]]) -> str:
    """Each term spelled as given, but with a capital where one opened the sentence ("pH" has its own)."""

    def cased(term: Occurrence[str]) -> Occurrence[str]:
        opens = text[term.start].isupper() and SENTENCE_START.match(text, term.start)
        plain = term.value.split()[0].islower()
        return replace(term, value=term.value[0].upper() + term.value[1:]) if opens and plain else term

    return spliced(text, map(cased, terms))


# Placeholders hold no digit and no Roman numeral, so a model cannot mix them up with the sentence's numbers.
def _invented_names() -> Iterator[str]:
    yield from ("Zorvik", "Tandor", "Kobo", "Zamtex")
    for syllables in count(1):
        yield from (
            f"Zor{''.join(middle)}k" for middle in product(("ba", "do", "nu", "te"), repeat=syllables)
        )


def _initials() -> Iterator[str]:
    for letters in count(1):
        yield from (f"ZX{''.join(ending)}" for ending in product("ABFGKPRT", repeat=letters))
