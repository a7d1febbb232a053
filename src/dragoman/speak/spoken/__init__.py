"""Text normalisation for speech: the words as a nurse would read them."""

from dragoman.speak.spoken.form import SpokenForm

__all__ = ["SpokenForm"]
