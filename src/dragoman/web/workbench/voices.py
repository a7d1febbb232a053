"""Pronunciations, and the listening test."""

import heapq
import io
import wave
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from dragoman.audio import pcm16
from dragoman.engines import Engines
from dragoman.errors import InputError
from dragoman.speak.piper import Piper
from dragoman.speak.speaker import Speaker
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.taught import open_voice, say_sounds
from dragoman.speak.taught.phonetics import chart, distance, is_vowel, table
from dragoman.teach import listening, pronunciation
from dragoman.teach.lessons import Lessons
from dragoman.turn import Speech
from dragoman.web.clinic import TheClinic
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.records import Record
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import Named, Skipped, TheEngines, TheLessons

router = APIRouter(tags=["pronunciations and voices"])

SENTENCES_TRIED, NEAR = 50, 12


class Sounds(Strict):
    sounds: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=12)]], Field(min_length=1, max_length=100)
    ]


class Pronounced(Sounds):
    word: Name


class Sample(Named):
    sentence: Text
    sample: int


class Rated(Named):
    sentence: Text
    scores: list[int]


@router.post("/words/next")
def next_word(skipped: Skipped, lessons: TheLessons) -> Record:
    """The most useful unknown word with the guess at it, and whether more words still help."""
    return {
        "question": pronunciation.next_word(lessons, skipped.skip),
        "standing": pronunciation.standing(lessons),
    }


@router.post("/words", status_code=204)
def teach_word(taught: Pronounced, lessons: TheLessons, clinic: TheClinic) -> None:
    pronunciation.teach_word(lessons, taught.word, taught.sounds)
    desk.changed(clinic, lessons.pack)


@router.get("/sounds")
def palette(lessons: TheLessons) -> dict[str, list[str]]:
    """The sounds `known` in this language, commonest first, and the phonetic alphabet's others."""
    known = Counter(sound for sounds in lessons.pronunciations().values() for sound in sounds)
    others = [sound for sound in _alphabet() if sound not in known]
    return {
        "known": [sound for sound, _ in known.most_common()],
        "vowels": [letter for letter in others if is_vowel(letter)],
        "consonants": [letter for letter in others if not is_vowel(letter)],
    }


@router.get("/sounds/near")
def near(sound: Name, lessons: TheLessons) -> list[str]:
    """What a sound is most easily taken for. Those that the language is known to have count as nearer."""
    known = {each for sounds in lessons.pronunciations().values() for each in sounds}
    others = sorted({*known, *_alphabet()} - {sound})
    return heapq.nsmallest(NEAR, others, key=lambda other: distance(sound, other) / (1 + (other in known)))


@router.post("/sounds", response_class=Response)
def say(guess: Sounds, lessons: TheLessons, engines: TheEngines) -> Response:
    return wav([say_sounds(tuple(guess.sounds), _lender(engines))])


@router.post("/listening/next")
def next_test(listener: Named, lessons: TheLessons, engines: TheEngines) -> Record:
    """A `test`, if there is a sentence that every voice can say, and the `ratings` so far."""
    speakers = {
        name: _speaker(engines, lessons, name) for name in listening.voices(lessons, "", listener.name)
    }
    tried = islice(listening.sentences(lessons), SENTENCES_TRIED if speakers else 0)
    sentence = next((text for text in tried if all(_says(each, text) for each in speakers.values())), None)
    test = sentence and {"sentence": sentence, "samples": len(speakers)}
    return {"test": test, "ratings": lessons.ratings()}


@router.post("/listening/sound", response_class=Response)
def sample(wanted: Sample, lessons: TheLessons, engines: TheEngines) -> Response:
    voices = dict(enumerate(listening.voices(lessons, wanted.sentence, wanted.name)))
    if wanted.sample not in voices:
        raise InputError("the voices have changed during this test; go on to the next sentence")
    return wav(_speaker(engines, lessons, voices[wanted.sample]).speak(wanted.sentence))


@router.post("/listening/scores", status_code=204)
def rate(rated: Rated, lessons: TheLessons) -> None:
    listening.rate(lessons, rated.sentence, rated.name, rated.scores)


def wav(speech: Iterable[Speech]) -> Response:
    pieces = list(speech)
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, pieces[0].rate, 0, "NONE", ""))
        file.writeframes(b"".join(pcm16(piece.samples) for piece in pieces))
    return Response(buffer.getvalue(), media_type="audio/wav")


def _alphabet() -> list[str]:
    return list(dict.fromkeys([*chart(), *table()["spelling"].values()]))


def _lender(engines: Engines) -> Piper:
    if engines.chooser.standing(engines.lenders()).state == "not installed":  # no download starts unseen
        raise InputError(
            "the guesses are said by an English voice; install English on the conversation page first"
        )
    return engines.lender()


def _speaker(engines: Engines, lessons: Lessons, name: str) -> Speaker:
    pack = lessons.pack
    return Speaker(pack, open_voice(pack, name, lambda: _lender(engines)), SpokenForm(pack))


def _says(speaker: Speaker, text: str) -> bool:
    try:
        speaker.check(text)
    except InputError:
        return False
    return True
