"""General sentences, which a model goes on practising while it learns a site's, and is tried on afterwards."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.packs import Pack
from dragoman.tables import read_table
from dragoman.teach import held_out
from dragoman.teach.curriculum.syllabus import CORPUS_TABLE
from dragoman.teach.held_out import Trial
from dragoman.teach.job import Scores
from dragoman.teach.lessons import FILE, Lessons
from dragoman.teach.neural.cleaning import Texts, clean
from dragoman.teach.neural.scoring import score, timely, turned
from dragoman.translate.neural import TaughtModel, Way

MOST_PAIRS = 100_000
MOST_LOSS_CHRF, FAIR_CHRF = 1.5, 25
MOST_DRIFT_CHRF, GOOD_CHRF = 20, 35
"""Where a base's own translations are the only references."""
LESSONS, CURRICULUM, OWN_OUTPUT = (
    "the base's held-out lessons",
    "the curriculum",
    "the base's own translations",
)


@dataclass(frozen=True)
class General:
    practice: Texts
    before: list[Trial]
    """What the base made of other general sentences."""
    references: str
    trial_s: float

    def is_worth_keeping(self, on_site: Sequence[Trial]) -> bool:
        """A base that hardly knows the language must be free to change."""
        if self.references == OWN_OUTPUT:
            return not on_site or score(on_site).value >= GOOD_CHRF
        return score(self.before).value >= FAIR_CHRF

    def has_suffered(self, after: Sequence[Trial]) -> bool:
        most = MOST_DRIFT_CHRF if self.references == OWN_OUTPUT else MOST_LOSS_CHRF
        return score(self.before).value - score(after).value > most

    def figures(self, after: Sequence[Trial]) -> Scores:
        values = {"before": round(score(self.before).value, 2), "after": round(score(after).value, 2)}
        return values | {"sentences": len(after), "references": self.references}


def gather(
    base: Pack | None, lessons: Lessons, model: TaughtModel, ways: list[Way], site: Texts, allowed_s: float
) -> dict[Way, General]:
    """From the `base` pack's lessons if it has them, else from its model. None is one of the `site`'s sentences."""
    avoided, found = {text for pair in site for text in pair}, {}
    learned, held = _lessons_of(base, avoided)
    for way in ways:
        if base and held:
            is_forward = _language(way.source) == _language(base.source)
            practice, trial = (learned, held) if is_forward else (turned(learned), turned(held))
            references = LESSONS
        else:
            texts = lessons.texts() if way.source == lessons.pack.tag else []
            practice, trial, references = _generated(model, way, texts, avoided, allowed_s)
        started = time.monotonic()
        if before := timely(model, way, trial, allowed_s):
            found[way] = General(practice, before, references, time.monotonic() - started)
    return found


def _lessons_of(pack: Pack | None, avoided: set[str]) -> tuple[Texts, Texts]:
    if not pack or not (pack.folder / FILE).is_file():
        return [], []
    learned, held = held_out.split(Lessons(pack).pairs())
    practice = clean(learned[:: len(learned) // MOST_PAIRS + 1])[0]
    trial = [(pair.source, pair.target) for pair in held]
    return list(filter(avoided.isdisjoint, practice)), list(filter(avoided.isdisjoint, trial))


def _generated(
    model: TaughtModel, way: Way, texts: list[str], avoided: set[str], allowed_s: float
) -> tuple[Texts, Texts, str]:
    """The base's translations of the curriculum's sentences, or else of `texts`, as many as there is time for."""
    source, target = _language(way.source), _language(way.target)
    rows = [(row.get(source, ""), row.get(target, "")) for row in read_table(CORPUS_TABLE, ["id"])]
    known = {sentence: reference for sentence, reference in rows if sentence} or dict.fromkeys(texts, "")
    sentences = [(sentence, "") for sentence in sorted(known.keys() - avoided, key=held_out.draw)]
    trials = timely(model, way, sentences, allowed_s)
    made = [(trial.source, trial.translations[0]) for trial in trials if trial.translations]
    count = min(len(made) // 3, held_out.MOST)
    if all(known[sentence] for sentence, _ in made[:count]):
        return made[count:], [(sentence, known[sentence]) for sentence, _ in made[:count]], CURRICULUM
    return made[count:], made[:count], OWN_OUTPUT


def _language(tag: str) -> str:
    return tag.partition("-")[0]
