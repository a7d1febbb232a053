"""Learning a lexicon, phrases and transfer rules from sentence pairs, and repairing them from corrections."""

from dragoman.teach.rules.building import build
from dragoman.teach.rules.corrections import FAULTS, correct
from dragoman.teach.rules.links import lexicon, propose_links
from dragoman.teach.rules.memory import remember
from dragoman.translate.rules.words import word_spans

__all__ = ["FAULTS", "build", "correct", "lexicon", "propose_links", "remember", "word_spans"]
