"""Learning how a language's words are said."""

from dragoman.teach.pronunciation.bootstrapping import Question, Standing, next_word, standing, teach_word
from dragoman.teach.pronunciation.building import build

__all__ = ["Question", "Standing", "build", "next_word", "standing", "teach_word"]
