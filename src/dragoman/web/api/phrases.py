"""The phrasebook and the medication form. Words that users type travel in bodies, never in addresses."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from dragoman.translate.phrasebook import Choice, Phrasebook, Slot, medication, medication_slots
from dragoman.web.clinic import STAFF_ONLY, Clinic, TheClinic
from dragoman.web.messages import Languages, Name, Strict, Text, Values

router = APIRouter(tags=["phrases"], dependencies=STAFF_ONLY)


@dataclass(frozen=True)
class Listed:
    id: str
    topic: str
    speaker: str
    manner: str
    picture: str
    text: str
    translation: str
    """Like `text`, with each slot's name in square brackets."""
    has_slots: bool
    reviewer: str


@dataclass(frozen=True)
class Book:
    topics: list[Choice]
    phrases: list[Listed]
    medication: list[Slot]
    """The medication form's fields; none if one of the languages lacks its phrases."""


@dataclass(frozen=True)
class Line:
    id: str
    text: str
    translation: str
    reviewer: str


class Search(Strict):
    language: Name
    query: Text


class Prescription(Languages):
    values: Values


@router.get("/phrases")
def phrasebook(languages: Annotated[Languages, Query()], clinic: TheClinic) -> Book:
    """The phrases that both languages have."""
    book, (own, other) = _book(clinic), _tags(clinic, languages)
    phrases = [
        Listed(
            entry.id,
            entry.topic,
            entry.speaker,
            entry.manner,
            entry.picture,
            book.outline(entry.id, own) or entry.id,
            book.outline(entry.id, other),
            bool(book.slot_names(entry.id)),
            entry.wordings[other].reviewer,
        )
        for entry in book.entries(own, other)
    ]
    used = {phrase.topic for phrase in phrases}
    doses = any(phrase.id == "instruct.dose-daily" for phrase in phrases)
    topics = [topic for topic in book.topics(own) if topic.value in used]
    return Book(topics, phrases, medication_slots(book, own) if doses else [])


@router.get("/phrases/slots")
def slots(id: str, language: str, clinic: TheClinic) -> list[Slot]:
    """The fields of one phrase."""
    return _book(clinic).slots(id, clinic.installer.engines.shelf.find(language).tag)


@router.post("/phrases/search")
def search(search: Search, clinic: TheClinic) -> list[str]:
    """The ids of the phrases that match, best first."""
    tag = clinic.installer.engines.shelf.find(search.language).tag
    return [entry.id for entry in _book(clinic).search(search.query, tag, limit=40)]


@router.post("/medication")
def medication_lines(prescription: Prescription, clinic: TheClinic) -> list[Line]:
    """A medication form in both languages, sentence by sentence."""
    own, other = (medication(_book(clinic), tag, prescription.values) for tag in _tags(clinic, prescription))
    return [Line(a.id, a.text, b.text, b.reviewer) for a, b in zip(own, other, strict=True)]


def _book(clinic: Clinic) -> Phrasebook:
    return clinic.installer.engines.phrasebook()


def _tags(clinic: Clinic, languages: Languages) -> list[str]:
    return [clinic.installer.engines.shelf.find(tag).tag for tag in (languages.clinician, languages.patient)]
