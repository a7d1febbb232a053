"""From a sentence to the sounds of its words. What cannot be said is an error, never left out."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.speak.spoken.listed import NUMBER, ListedNumbers
from dragoman.speak.taught.phonetics import Sounds, bare, is_vowel, split_sounds
from dragoman.speak.taught.pronouncer import Pronouncer
from dragoman.speak.taught.spelling import WORD, fold, phonetic, spell, words
from dragoman.speak.voice import ANY_LANGUAGE, scripts

PAUSE, QUESTION = ",", "?"
_TOKEN = regex.compile(
    rf"(?P<sounds>\[\[[^\]]*\]\])|(?P<number>{NUMBER}|\p{{N}})|(?P<word>['’]?{WORD}['’]?)"
    r"|(?P<question>[?？؟፧])|(?P<pause>[\p{Terminal_Punctuation}()\[\]…—–]|\s-\s)|(?P<sign>[\p{S}%‰٪&@#/\\*])",
    regex.V1,
)


class Word(NamedTuple):
    sounds: Sounds
    mark: str = ""
    """`PAUSE` or `QUESTION`, if one follows."""


def tokens(sentence: str) -> list[str]:
    """Folded words, numbers, signs and [[sounds]], with `PAUSE` and `QUESTION` for the punctuation between."""
    found: list[str] = []
    for token in _TOKEN.finditer(unicodedata.normalize("NFC", sentence)):
        if token["word"]:
            found += words(token[0])
        elif not (token["question"] or token["pause"]):
            if token["number"] and found and found[-1][-1].isnumeric():
                found.append(PAUSE)  # "20 5" must not be heard as twenty-five
            found.append(token[0])
        elif found:
            earlier = found.pop() if found[-1] in (PAUSE, QUESTION) else ""
            found.append(QUESTION if token["question"] or earlier == QUESTION else PAUSE)
    return found[:-1] if found[-1:] == [PAUSE] else found


class Transcriber:
    def __init__(self, pack: Pack, pronouncer: Pronouncer) -> None:
        self._pronouncer, self._language = pronouncer, pack.name
        self._numbers = ListedNumbers(pack)
        self._number_ends = {word for said in self._numbers.words.values() for word in words(said)[-1:]}
        self._units = {fold(short) for unit in pack.wordings("spoken")["units"] for short in unit["written"]}
        self._scripts = {*pronouncer.scripts, *scripts(pack.own_name), *ANY_LANGUAGE}

    def transcribe(self, sentence: str) -> list[Word]:
        [said] = self.transcribe_all([sentence])
        if isinstance(said, InputError):
            raise said
        return said

    def transcribe_all(self, sentences: Sequence[str]) -> list[list[Word] | InputError]:
        """Each sentence's words, or why it cannot be said. Pronouncing many together is far quicker."""
        checked: list[list[str] | InputError] = []
        for sentence in sentences:
            try:
                checked.append(self._checked(tokens(self._numbers.written_out(sentence))))
            except InputError as error:
                checked.append(error)
        plain = {
            token for each in checked if isinstance(each, list) for token in each if token[0] not in "[,?"
        }
        sounds = dict(zip(plain, self._pronouncer.pronounce_all(plain), strict=True))
        return [self._words(each, sounds) if isinstance(each, list) else each for each in checked]

    def _checked(self, found: list[str]) -> list[str]:
        for before, token in zip(["", *found], found, strict=False):
            if token[0] == "[" or token in (PAUSE, QUESTION) or self._pronouncer.knows(token):
                continue
            if any(map(str.isnumeric, token)) and not token.isalpha():
                raise InputError(
                    f"{self._language} has not been taught how to say {token}; write it in words"
                )
            if self._pronouncer.scripts and (foreign := scripts(token) - self._scripts):
                raise InputError(
                    f"the {self._language} voice has no sounds for {min(foreign).title()} letters"
                )
            hints = [sound for letter in spell(token) for sound in letter.hint]
            unit = token in self._units and (len(token) > 1 or before in self._number_ends)
            if not words(token) or (unit and not any(map(is_vowel, hints))):
                raise InputError(f"{self._language} has not been taught how to say {token}; write it in full")
        return found

    def _words(self, found: list[str], known: dict[str, Sounds]) -> list[Word] | InputError:
        said: list[Word] = []
        for token in found:
            if token in (PAUSE, QUESTION):
                said[-1] = said[-1]._replace(mark=token)
                continue
            sounds = speakable(known[token] if token in known else split_sounds(token))
            if not sounds:
                return InputError(
                    f"the {self._language} voice has no sounds for {token!r}; teach it that word"
                )
            said.append(Word(sounds, {"?": QUESTION, ",": PAUSE}.get(token[-3:-2], "") * (token[0] == "[")))
        return said or InputError("there are no words to say")


def speakable(sounds: Sequence[str]) -> Sounds:
    """In the phonetic alphabet, and without marks of tone or stress that were given as sounds of their own."""
    return tuple(each for sound in sounds for each in phonetic(sound) if bare(each))
