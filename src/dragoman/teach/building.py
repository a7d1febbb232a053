"""Building what a pack's lessons support, one part at a time. A part takes the old one's place whole, or not at all."""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Literal

from filelock import Timeout

from dragoman.errors import InputError, Unavailable
from dragoman.packs import Pack
from dragoman.packs.pack import LEARNED, SCORES
from dragoman.storage import delete, lock, replacing, sweep
from dragoman.teach import selection
from dragoman.teach.curriculum import publish
from dragoman.teach.job import Job, Progress, Scores, TooLittle
from dragoman.teach.lessons import Lessons
from dragoman.translate.taught import choices

log = logging.getLogger(__name__)

WORK = ".work"
WORSE_CHRF = 0.05  # less is rounding
OTHER_CLIPS_PERCENT = 5  # how far character errors may differ just because other clips were held out


@dataclass(frozen=True)
class Part:
    learns_from: tuple[str, ...]
    """An interrupted build goes on as long as the first of these is unchanged."""
    share: float
    """Of the minutes given, beside the parts still to come."""


PARTS = {
    "pronunciation": Part(("pronunciations",), 0.5),
    "rules": Part(("pairs", "texts"), 4),
    "neural": Part(("pairs",), 10),
    "voice": Part(("recordings", "pronunciations", "pairs"), 3),
    "recogniser": Part(("recordings", "pairs", "texts"), 12),
}


@dataclass(frozen=True)
class Outcome:
    part: str
    state: Literal["built", "kept", "unchanged", "skipped"]
    """`kept`: the new one scored worse, so the old one stays. `scores` are always of the one in use."""
    scores: Scores = field(default_factory=dict)
    reason: str = ""


class _Worse(Exception):
    pass


def build(
    pack: Pack,
    only: str | None = None,
    *,
    minutes: float | None = None,
    start_from: str | None = None,
    force: bool = False,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Iterator[Outcome]:
    """Build `only` that part, or else each that has enough new to learn from.

    `start_from` is a translator to adapt; with `only`, a language whose sounds to start from, or the speaker whose
    voice to build. With `force`, a part is built even if nothing has changed, and is used even if it is worse.
    """
    if only is not None and only not in PARTS:
        raise InputError(f"there is no part {only!r}; choose from {', '.join(PARTS)}")
    if minutes is not None and not 0 < minutes < float("inf"):
        raise InputError("the minutes must be a number over 0")
    end = time.monotonic() + 60 * minutes if minutes else None
    lessons = Lessons(pack)
    with _alone(pack):
        for note in publish(lessons).notes:
            log.warning("%s", note)
        waiting = (
            [only]
            if only
            else _supported(lessons, adapting=bool(start_from or pack.scores("neural").get("adapted_from")))
        )
        while waiting:
            share = PARTS[waiting[0]].share / sum(PARTS[part].share for part in waiting)
            seconds = max(1.0, end - time.monotonic()) * share if end else None
            part = waiting.pop(0)
            origin = start_from if only or part == "neural" else None
            job = Job(pack.folder / WORK / part, seconds, _reporter(part, report), origin)
            try:
                outcome = _build(
                    lessons, part, job, again=bool(force or only or origin or minutes), force=force
                )
            except (TooLittle, Unavailable) as error:
                if only:
                    raise
                outcome = Outcome(part, "skipped", reason=str(error))
            if part in selection.TRANSLATORS and outcome.state != "skipped":
                selection.choose(pack)
            yield outcome


def scores(pack: Pack) -> dict[str, Scores]:
    """Of each part that is built, and under "translation" what is used in each direction."""
    found = {part: pack.scores(part) for part in PARTS if pack.learned(part)}
    chosen = {way: asdict(each) for way, each in choices(pack).items()}
    return found | {"translation": chosen} if chosen else found


def _supported(lessons: Lessons, *, adapting: bool) -> list[str]:
    from dragoman.teach.neural import WORTHWHILE_PAIRS

    pairs, recorded = sum(1 for _ in lessons.pairs()), bool(lessons.recordings())
    enough = {
        "pronunciation": bool(lessons.pronunciations()),
        "rules": pairs > 0,
        "neural": adapting or pairs >= WORTHWHILE_PAIRS,
        "voice": recorded,
        "recogniser": recorded,
    }
    if not any(enough.values()):
        raise TooLittle(
            f"{lessons.pack.name} has no lessons yet; add sentences, pronunciations or recordings"
        )
    return [part for part in PARTS if enough[part]]


def _build(lessons: Lessons, part: str, job: Job, *, again: bool, force: bool) -> Outcome:
    pack, started = lessons.pack, time.monotonic()
    target = pack.folder / LEARNED / part
    learned_from = {what: lessons.fingerprint(what) for what in PARTS[part].learns_from}
    if not again and pack.scores(part).get("learned_from") == learned_from:
        return Outcome(
            part,
            "unchanged",
            pack.scores(part),
            "it has nothing new to learn from; name the part to build it anyway",
        )
    _prepare(job.work, json.dumps([learned_from[PARTS[part].learns_from[0]], job.start_from]))
    module = import_module(f"dragoman.teach.{part}")
    with lock(target):
        sweep(target)
    try:
        with ExitStack() as until_swapped, replacing(target) as out:
            out.mkdir()
            new = module.build(lessons, out, job)
            new |= {"learned_from": learned_from, "seconds": round(time.monotonic() - started, 1)}
            (out / SCORES).write_text(json.dumps(new, ensure_ascii=False), "utf-8")
            until_swapped.enter_context(lock(target))  # against a volunteer's correction
            _require_consent(lessons, new, job)
            if not force:
                _require_no_worse(pack, part, out, new)
        outcome = Outcome(part, "built", new)
    except _Worse as worse:
        outcome = Outcome(part, "kept", pack.scores(part), str(worse))
    delete(job.work)
    if part == "rules" and (outcome.state == "kept" or lessons.fingerprint("pairs") != learned_from["pairs"]):
        module.remember(lessons)  # the latest answers hold at least as examples
    return outcome


def _require_consent(lessons: Lessons, new: Scores, job: Job) -> None:
    if any(lessons.person(name).voice == "withdrawn" for name in new.get("speakers", ())):
        delete(job.work)
        raise InputError("a speaker withdrew during the build, so its result is deleted; build again")


def _require_no_worse(pack: Pack, part: str, out: Path, new: Scores) -> None:
    if (
        part in selection.TRANSLATORS
        and (old := pack.learned(part))
        and (lost := selection.loss(out, old)) > WORSE_CHRF
    ):
        raise _Worse(f"the new one was {lost:.1f} chrF worse on the same held-out sentences")
    now, before = new.get("character_errors"), pack.scores(part).get("character_errors")
    same_clips = pack.scores(part).get("learned_from", {}).get("recordings") == new["learned_from"].get(
        "recordings"
    )
    if part == "recogniser" and now and before and now > before + (0 if same_clips else OTHER_CLIPS_PERCENT):
        raise _Worse(f"the new one made {now:.1f}% character errors, and the old one {before:.1f}%")


def _prepare(work: Path, purpose: str) -> None:
    """Keep an interrupted build's work only if it was for the same purpose."""
    note = work / ".purpose"
    if not note.is_file() or note.read_text("utf-8") != purpose:
        delete(work)
        with replacing(note) as draft:
            draft.write_text(purpose, "utf-8")


def _reporter(part: str, report: Callable[[Progress], None]) -> Callable[..., None]:
    first: list[tuple[float, float]] = []  # a build that goes on does not start from 0

    def tell(stage: str, fraction: float, **figures: float) -> None:
        now = time.monotonic()
        first[:] = first or [(now, fraction)]
        spent_s, done = now - first[0][0], fraction - first[0][1]
        report(
            Progress(part, stage, fraction, spent_s * (1 - fraction) / done if done > 0.02 else None, figures)
        )

    return tell


@contextmanager
def _alone(pack: Pack) -> Iterator[None]:
    try:
        held = lock(pack.folder / "build").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{pack.name} is being built already; wait for that, or stop it") from error
    with held:
        yield
