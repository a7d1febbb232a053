"""Which voices a taught pack has."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from dragoman.errors import InputError, Unavailable
from dragoman.packs import Pack
from dragoman.speak.taught.files import reading
from dragoman.speak.taught.neural import BorrowedVoice, ImportedVoice
from dragoman.speak.taught.pronouncer import Pronouncer
from dragoman.speak.taught.recorded import PHRASES, RecordedVoice
from dragoman.speak.taught.transcription import Transcriber
from dragoman.speak.taught.units import UNITS, BuiltVoice
from dragoman.speak.voice import Voice

if TYPE_CHECKING:
    from dragoman.speak.piper import Piper


def voice_names(pack: Pack) -> list[str]:
    """Best first. Nothing is loaded."""
    folder = pack.learned("voice")
    present = {
        RecordedVoice.name: folder and (folder / PHRASES).is_file(),
        ImportedVoice.name: pack.learned("piper"),
        BuiltVoice.name: folder and (folder / UNITS).is_file(),
        BorrowedVoice.name: pack.source,
    }
    return [name for name, there in present.items() if there]


def open_voice(
    pack: Pack, name: str, lender: Callable[[], "Piper"], otherwise: Callable[[], Voice] | None = None
) -> Voice:
    """`lender` gives an English voice. What nobody has recorded is said by `otherwise`, or the next voice."""
    names, folder = voice_names(pack), pack.learned("voice")
    if name not in names:
        raise InputError(f"{pack.name} has no voice {name!r}; choose from {', '.join(names)}")
    if folder and name == RecordedVoice.name:
        second = None
        with suppress(Unavailable):
            second = otherwise() if otherwise else open_voice(pack, names[1], lender)
        return RecordedVoice(pack, folder, second)
    if folder and name == BuiltVoice.name:
        return BuiltVoice(pack, folder)
    transcriber = Transcriber(pack, Pronouncer.of(pack))
    if name == ImportedVoice.name and (imported := pack.learned("piper")):
        from dragoman.speak.piper import Piper

        with reading(imported):
            return ImportedVoice(transcriber, Piper(imported))
    return BorrowedVoice(transcriber, lender())
