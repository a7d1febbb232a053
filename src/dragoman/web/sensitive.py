"""Noticing the matters for which a human interpreter should be offered."""

from dragoman.interpreter import Interpreter
from dragoman.terms import TermIndex
from dragoman.turn import Turn


class SensitiveMatters:
    """A prepared phrase names its own. Free speech is searched for the cues in each pack's sensitive.toml."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._engines = interpreter.engines
        self._cues = {
            pack.tag: TermIndex(
                (cue, matter) for matter, cues in pack.data("sensitive").items() for cue in cues
            )
            for pack in interpreter.languages
        }

    def of(self, turn: Turn) -> str | None:
        for part in turn.parts:
            if part.phrase:
                found = [self._engines.phrasebook()[part.phrase].sensitive]
            else:
                texts = (turn.source, part.source), (turn.target, part.translation)
                found = [cue.value for tag, text in texts for cue in self._cues[tag].find(text)]
            if any(found):
                return found[0]
        return None
