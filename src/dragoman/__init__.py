"""An offline, two-way speech interpreter for clinics and aid work."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dragoman.audio import read_audio as read_audio
    from dragoman.audio import write_wav as write_wav
    from dragoman.engines import Engines as Engines
    from dragoman.errors import DragomanError as DragomanError
    from dragoman.errors import InputError as InputError
    from dragoman.errors import ModelError as ModelError
    from dragoman.interpreter import Interpreter as Interpreter
    from dragoman.interpreter import transcribe as transcribe
    from dragoman.turn import Caption as Caption
    from dragoman.turn import Choice as Choice
    from dragoman.turn import Finding as Finding
    from dragoman.turn import Speech as Speech
    from dragoman.turn import Stop as Stop
    from dragoman.turn import Turn as Turn

# Each name is imported when first used, so that `dragoman --help` does not wait for the runtimes.
_MODULES = {
    "audio": ("read_audio", "write_wav"),
    "engines": ("Engines",),
    "errors": ("DragomanError", "InputError", "ModelError"),
    "interpreter": ("Interpreter", "transcribe"),
    "turn": ("Caption", "Choice", "Finding", "Speech", "Stop", "Turn"),
}
__all__ = sorted(name for names in _MODULES.values() for name in names)


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"dragoman.{module}"), name)
    raise AttributeError(f"module 'dragoman' has no attribute {name!r}")
