"""Prepared translations: a book of meanings with each language's wordings, and a matcher that finds them."""

from dragoman.translate.phrasebook.book import Phrasebook
from dragoman.translate.phrasebook.entry import Address, Choice, Entry, Phrase, Slot, Wording
from dragoman.translate.phrasebook.matcher import Candidate, Match, Matcher
from dragoman.translate.phrasebook.medication import medication, medication_slots
from dragoman.translate.phrasebook.site import export_phrases, import_phrases, review_phrases

__all__ = [
    "Address",
    "Candidate",
    "Choice",
    "Entry",
    "Match",
    "Matcher",
    "Phrase",
    "Phrasebook",
    "Slot",
    "Wording",
    "export_phrases",
    "import_phrases",
    "medication",
    "medication_slots",
    "review_phrases",
]
