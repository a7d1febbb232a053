"""General sentences, which a model goes on practising while it learns a site's, and is tried on afterwards."""

import time
from dataclasses import dataclass

from dragoman.packs import Pack
from dragoman.tables import read_table
from dragoman.teach import held_out
from dragoman.teach.curriculum.syllabus import CORPUS_TABLE
from dragoman.teach.lessons import FILE, Lessons
from dragoman.teach.neural.cleaning import Texts, clean
from dragoman.teach.neural.scoring import try_out, turned
from dragoman.translate.neural import TaughtModel, Way

MOST_PAIRS = 100_000
LESSONS, CURRICULUM, OWN_OUTPUT = (
    "the base's held-out lessons",
    "the curriculum",
    "the base's own translations",
)


@dataclass(frozen=True)
class General:
    practice: Texts
    trial: Texts
    references: str
    """Where the trial's translations come from."""


def from_lessons(pack: Pack | None, ways: list[Way], avoided: set[str]) -> dict[Way, General]:
    """What another pack's model learned from, if that pack still has it. No source is one of `avoided`."""
    if not pack or not (pack.folder / FILE).is_file():
        return {}
    learned, held = held_out.split(Lessons(pack).pairs())
    practice = [
        pair for pair in clean(learned[:: len(learned) // MOST_PAIRS + 1])[0] if avoided.isdisjoint(pair)
    ]
    trial = [(pair.source, pair.target) for pair in held if avoided.isdisjoint((pair.source, pair.target))]
    general = General(practice, trial, LESSONS)
    reverse = General(turned(practice), turned(trial), LESSONS)
    forward = pack.source.partition("-")[0]
    return (
        {way: general if way.source.partition("-")[0] == forward else reverse for way in ways}
        if trial
        else {}
    )


def generated(
    model: TaughtModel, way: Way, texts: list[str], avoided: set[str], end: float
) -> General | None:
    """The base's translations of the curriculum's sentences, or else of `texts`, as many as there is time for."""
    source, target = (tag.partition("-")[0] for tag in (way.source, way.target))
    rows = [(row.get(source, ""), row.get(target, "")) for row in read_table(CORPUS_TABLE, ["id"])]
    known = {sentence: reference for sentence, reference in rows if sentence} or dict.fromkeys(texts, "")
    sentences = sorted(known.keys() - avoided, key=held_out.draw)
    made = Texts()
    for start in range(0, len(sentences), 32):
        if made and time.monotonic() > end:
            break
        trials = try_out(model, way, [(sentence, "") for sentence in sentences[start : start + 32]], 1)
        made += [(trial.source, trial.translations[0]) for trial in trials if trial.translations]
    if not (count := min(len(made) // 4, held_out.MOST // 2)):
        return None
    if all(known[sentence] for sentence, _ in made[:count]):
        return General(
            made[count:], [(sentence, known[sentence]) for sentence, _ in made[:count]], CURRICULUM
        )
    return General(made[count:], made[:count], OWN_OUTPUT)
