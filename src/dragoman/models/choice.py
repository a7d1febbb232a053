"""Taking the best model that can be had for each job, and saying what could not be had."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dragoman.errors import Unavailable
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.runtime import has_gpu
from dragoman.models.store import Store

log = logging.getLogger(__name__)

GPU_RECOGNISER = "whisper-large-v3-turbo"


@dataclass(frozen=True)
class Standing:
    """How one job stands on this machine, found without any connection."""

    state: Literal["ready", "not installed", "unavailable", "none"]
    model: str | None
    """The one in use, or the one that would be fetched."""
    unavailable: dict[str, str]
    """Better ones that could not be had, and why."""
    retry: tuple[str, ...] = ()
    """Those of them that nobody refused, so that `dragoman languages add` may now get them."""


class Chooser:
    """Models named in `prefer` go first wherever they can do the job."""

    def __init__(self, store: Store, prefer: Sequence[str] = ()) -> None:
        self.store = store
        self._prefer = [catalogue().model(name) for name in prefer]
        self._told: set[str] = set()

    def recognisers(self, tag: str) -> list[Model]:
        names = catalogue().language(tag).recognisers
        if not names:
            return []
        asked = [model.name for model in self._prefer if model.family == "whisper"]
        # The large model cannot translate, so it is the default only where text can be.
        large = has_gpu() and (tag == PIVOT or any(map(self.store.has, self.text_translators(tag, PIVOT))))
        return self._ranked([*asked, *[GPU_RECOGNISER] * large, *names])

    def translators(self, source: str, target: str) -> list[Model]:
        """Direct ones, among them the recogniser's own translation."""
        return self._ranked(catalogue().translators(source, target))

    def text_translators(self, source: str, target: str) -> list[Model]:
        return [model for model in self.translators(source, target) if model.family != "speech"]

    def voices(self, tag: str) -> list[Model]:
        return self._ranked(catalogue().language(tag).voices)

    def take(self, ranked: Sequence[Model], job: str, *, insist: bool = True) -> list[Model]:
        """The best model that can be had, fetched if need be, and then the lesser ones that are here too.

        Where there would be none, those that were refused before are tried again, if we `insist`.
        """
        for again in (False, insist):
            best = next((model for model in ranked if self.store.obtain(model, insist=again)), None)
            if best:
                if (better := ranked[: ranked.index(best)]) and job not in self._told:
                    self._told.add(job)
                    hint = "; `dragoman languages add` tries again" * any(map(self.store.was_missed, better))
                    missed = _listed(self._reasons(better))
                    log.warning("%s: using %s; could not get %s%s", job, best.name, missed, hint)
                return [model for model in ranked if self.store.has(model)]
        raise Unavailable(self.lack(job, ranked))

    def lack(self, job: str, ranked: Sequence[Model]) -> str:
        return (
            f"{job}: could not get {_listed(self._reasons(ranked))}. Run `dragoman languages add` for these "
            "languages where huggingface.co can be reached, or with `--models FOLDER`"
        )

    def standing(self, ranked: Sequence[Model]) -> Standing:
        for place, model in enumerate(ranked):
            if self.store.has(model) or (model.repo and not self.store.refusal(model)):
                state: Literal["ready", "not installed"] = (
                    "ready" if self.store.has(model) else "not installed"
                )
                return Standing(
                    state, model.name, self._reasons(ranked[:place]), self._missed(ranked[:place])
                )
        return Standing(
            "unavailable" if ranked else "none", None, self._reasons(ranked), self._missed(ranked)
        )

    def _missed(self, models: Sequence[Model]) -> tuple[str, ...]:
        return tuple(model.name for model in models if self.store.was_missed(model))

    def _ranked(self, names: Sequence[str]) -> list[Model]:
        return sorted(
            map(catalogue().model, dict.fromkeys(names)), key=lambda model: model not in self._prefer
        )

    def _reasons(self, models: Sequence[Model]) -> dict[str, str]:
        return {model.name: self.store.refusal(model) or model.remedy for model in models}


def _listed(reasons: dict[str, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        by_reason.setdefault(reason, []).append(name)
    return " or ".join(f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
