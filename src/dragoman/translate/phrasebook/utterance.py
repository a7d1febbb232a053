"""A sentence as it was meant to be said: without hesitations, repeats and asides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from dragoman.facts.fact import Fact, figure
from dragoman.facts.words import PAUSES, Word, split_words
from dragoman.translate.phrasebook.lexicon import Lexicon, spelling

FindNumbers = Callable[[str, Sequence[Word]], Sequence[Fact]]
MAX_REPEAT_WORDS = 4
INTERJECTION = "!"
"""Marks the "no" of "No, it hurts", which denies nothing that follows."""


class Token(NamedTuple):
    word: str
    number: str = ""
    """For a numeral, # and its value."""


@dataclass(frozen=True)
class Utterance:
    tokens: tuple[Token, ...]
    question: bool
    topic: frozenset[str]
    """The words set apart at the front, as in "The tablet, swallow it whole"."""
    punctuated: bool
    """Whether it ends in a mark. Without one, a question may look just like a statement."""

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for two sentences with the same words, however their numbers are spelled."""
        return (*(token.number or token.word for token in self.tokens), "?" * self.question)


def tidy(text: str, lexicon: Lexicon, numbers: FindNumbers) -> tuple[Utterance, Utterance]:
    """The sentence without hesitations and repeats; and that without openers, asides and courtesies too."""
    tokens = _tokens(text, numbers)
    runs = [list(run) for pause, run in groupby(tokens, _is_pause) if not pause]
    parts = [kept for run in runs if (kept := _without("hesitations", run, lexicon))]
    if len(parts) > 1 and _words(parts[0]) in lexicon.lists["answers"] and parts[1][0] != parts[0][0]:
        parts[0] = [Token(parts[0][0].word + INTERJECTION)]
    asked = any(token.word in "?¿؟？" for token in tokens)
    ended = bool(tokens) and _is_pause(tokens[-1])
    spoken = _unrepeated([token for part in parts for token in part])
    whole = Utterance(tuple(spoken), asked or _asks(spoken, lexicon), frozenset(), ended)

    bare = [kept for part in parts if (kept := _without("courtesies", part, lexicon))]
    polite = bare != parts
    groping = len(runs) > 1 and _words(runs[-2]) in lexicon.lists["hesitations"]  # "Is the baby, um, okay?"
    last = [bare.pop()] if groping and bare else []
    if len(bare) > 1 and not groping and _words(bare[-1]) in lexicon.lists["tags"] | lexicon.lists["checks"]:
        asked = _words(bare.pop()) in lexicon.lists["tags"] or text.count("?") > 1
    while len(bare + last) > 1 and _is(("starters", "asides"), bare[0], lexicon):
        bare.pop(0)
    bare = [part for part in bare if not _is(("asides",), part, lexicon)] + last
    core = _opened(_unrepeated([token for part in bare for token in part]), lexicon)
    while (size := lexicon.trailing("closers", _words(core))) and size < len(core):
        core = core[:-size]
    if _words(core) in lexicon.lists["openers"] | lexicon.lists["starters"]:  # as in "Now and then"
        return whole, whole
    fronted = [part for part in bare if part[-1] in core]
    topic = frozenset(_words(fronted[0]) if len(fronted) > 1 else ())

    words = _words(core)
    request = max(lexicon.leading("requests", words), polite * lexicon.leading("abilities", words))
    if len(core) > request > 0 and request >= lexicon.leading("questions", words):
        return whole, Utterance(tuple(_opened(core[request:], lexicon)), False, topic, ended)
    return whole, Utterance(tuple(core), asked or _asks(core, lexicon), topic, ended) if core else whole


def _is(lists: tuple[str, ...], part: list[Token], lexicon: Lexicon) -> bool:
    return any({_words(part), _words(_opened(part, lexicon))} & lexicon.lists[name] for name in lists)


def _asks(tokens: list[Token], lexicon: Lexicon) -> bool:
    return bool(lexicon.leading("questions", _words(tokens)))


def _opened(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    while (size := lexicon.leading("openers", _words(tokens))) and size < len(tokens):
        tokens = tokens[size:]
    return tokens


def _tokens(text: str, numbers: FindNumbers) -> list[Token]:
    words = split_words(text)
    starts = {fact.span[0]: fact for fact in numbers(text, words)}
    tokens, done = [], 0
    for _, (start, end) in words:
        if start < done:
            continue
        fact = starts.get(start)
        done = max(end, fact.span[1]) if fact else end
        written = spelling(text[start:done])
        if fact is None or fact.span[1] < end:
            tokens.append(Token(written))
        elif fact.kind == "number" and fact.amount is not None:
            tokens.append(Token(written, "#" + (written if "/" in written else figure(fact.amount))))
        else:
            tokens.append(Token(written, f"#{fact.kind}:{fact.value}"))
    return tokens


def _is_pause(token: Token) -> bool:
    return token.word in PAUSES


def _words(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.word for token in tokens)


def _without(name: str, tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    words, kept, at = _words(tokens), [], 0
    while at < len(tokens):
        if not (size := lexicon.leading(name, words[at:])):
            kept.append(tokens[at])
        at += size or 1
    return kept


def _unrepeated(tokens: list[Token]) -> list[Token]:
    """ "Are you, are you" becomes "are you". A repeated number stays: "two two" may be a dose or a code."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        for size in range(1, min(MAX_REPEAT_WORDS, len(kept) // 2) + 1):
            if kept[-size:] == kept[-2 * size : -size] and not all(t.number for t in kept[-size:]):
                del kept[-size:]
                break
    return kept
