"""Speaking a taught language, from what its pack has learned."""

from dragoman.speak.taught.neural import say_sounds
from dragoman.speak.taught.pronouncer import Pronouncer
from dragoman.speak.taught.spelling import words
from dragoman.speak.taught.voices import open_voice, voice_names

__all__ = ["Pronouncer", "open_voice", "say_sounds", "voice_names", "words"]
