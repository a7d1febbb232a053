"""Running a recogniser that `teach.recogniser` has built."""

from dragoman.listen.taught.recogniser import TaughtRecogniser

__all__ = ["TaughtRecogniser"]
