"""What a sentence says that must not change, and the comparison of two sentences."""

from dragoman.facts.checker import Checker
from dragoman.facts.fact import Fact, Reading
from dragoman.facts.reader import FactsReader
from dragoman.facts.senses import Ambiguity, Sense
from dragoman.facts.vocabulary import is_complete

__all__ = ["Ambiguity", "Checker", "Fact", "FactsReader", "Reading", "Sense", "is_complete"]
