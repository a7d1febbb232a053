"""A recogniser from a pack's recordings: a CTC head on frozen layers of Whisper, decoded with the pack's text."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.errors import Unavailable
from dragoman.packs import Pack
from dragoman.teach.job import Job, Scores
from dragoman.teach.lessons import Lessons
from dragoman.turn import Samples, Transcript

if TYPE_CHECKING:
    from dragoman.listen.taught import TaughtRecogniser


@dataclass(frozen=True)
class Effort:
    """The most work that is worth doing, however much time there is."""

    copies: int = 6
    """Of each recording: the first as it is, the others perturbed."""
    epochs_per_copy: float = 60


def build(lessons: Lessons, out: Path, job: Job, effort: Effort | None = None) -> Scores:
    """`job.start_from` names the catalogue's Whisper to adapt."""
    from dragoman.teach.recogniser.building import Build

    return Build(lessons, job, effort or Effort()).run(out)


def built(pack: Pack) -> "TaughtRecogniser | None":
    """The pack's recogniser, for drafts and for checking takes. The last one asked for stays loaded."""
    folder = pack.learned("recogniser")
    return _load(folder, pack.tag, pack.version(folder)) if folder else None


def draft(pack: Pack, samples: Samples) -> Transcript:
    """A transcript for a volunteer to correct. Its words' probabilities show where to look first."""
    if not (recogniser := built(pack)):
        raise Unavailable(f"{pack.name} has no recogniser yet; transcribe some recordings, and build one")
    return recogniser.transcribe(samples)


@lru_cache(maxsize=1)
def _load(folder: Path, tag: str, version: object) -> "TaughtRecogniser":
    from dragoman.listen.taught import TaughtRecogniser

    return TaughtRecogniser(folder, tag)
