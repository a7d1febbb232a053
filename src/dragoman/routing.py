"""Which translators lead from one language into another: taught ones, the catalogue's, or two through a third."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dragoman.errors import Unavailable
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import GPU_RECOGNISER, Chooser
from dragoman.models.residents import Residents
from dragoman.packs import Pack, Shelf
from dragoman.translate import taught
from dragoman.translate.apertium import Apertium
from dragoman.translate.neural import NeuralModel, open_taught
from dragoman.translate.pivot import Pivot
from dragoman.translate.repair import Checked, Repairer
from dragoman.translate.translator import Translator

if TYPE_CHECKING:
    from dragoman.translate.rules import RuleTranslator

Engine = TypeVar("Engine")


@dataclass(frozen=True)
class Routes:
    """The ways from one language into another."""

    text: Sequence[Translator]
    """Best first."""
    from_speech: bool = False
    """For speech, the recogniser's own English is better than any of `text`, or the only way."""
    onward: Translator | None = None
    """What takes that English on, if the target is another language."""
    problem: str = ""
    """What to install, if there is no `text` route."""
    weak: bool = False
    """It leads through a taught translator that scored too low to be spoken unconfirmed."""
    unknown: Callable[[str, str], list[str]] | None = None
    """The words that a taught translator on the way lacks, given a sentence and the recogniser's English, if any."""


class Router:
    def __init__(
        self, shelf: Shelf, chooser: Chooser, residents: Residents, repairer: Callable[[Pack, Pack], Repairer]
    ) -> None:
        self._shelf, self._chooser, self._residents, self._repairer = shelf, chooser, residents, repairer

    def routes(self, source: Pack, target: Pack) -> Routes:
        for pack in (source, target):
            if chosen := taught.choices(pack).get(taught.direction(source.tag, target.tag)):
                return self._taught(pack, chosen, source.tag, target.tag)
        has_english = PIVOT in (catalogue().language(pack.tag).tag for pack in (source, target))
        bridge = self._bridge(source, leaving=True) or self._bridge(target, leaving=False)
        if bridge and (has_english or not self._chooser.translators(source.tag, target.tag)):
            return self._through(bridge, source, target)
        direct = self._direct(source, target)
        return (
            direct if direct.text or has_english else self._through(self._shelf.find(PIVOT), source, target)
        )

    def _bridge(self, pack: Pack, *, leaving: bool) -> Pack | None:
        """The language that `pack` has learned to translate into, or from."""
        way = (pack.tag, pack.source) if leaving else (pack.source, pack.tag)
        if taught.direction(*way) not in taught.choices(pack):
            return None
        chain: list[Pack | None] = [pack]
        while (last := chain[-1]) and last.source:
            if last in chain[:-1] or catalogue().language(last.tag).tag == PIVOT:
                return None  # every way through it would come round again
            chain.append(self._shelf.get(last.source))
        return chain[1] if len(chain) > 1 else None

    def _through(self, middle: Pack, source: Pack, target: Pack) -> Routes:
        first, second = self.routes(source, middle), self.routes(middle, target)
        if not second.text:
            return Routes((), problem=second.problem)
        ends_checked = self._repairer(source, target).checker.scope == "facts"

        def leg(routes: Routes, start: Pack, end: Pack) -> Translator:
            repairer, best = partial(self._repairer, start, end), routes.text[0]
            unchecked = ends_checked or routes.unknown or repairer().checker.scope == "digits"
            return best if unchecked else Checked(best.name, repairer, routes.text)

        def unknown(sentence: str, english: str) -> list[str]:
            words = first.unknown(sentence, english) if first.unknown else []
            if second.unknown:
                way = first.onward if english else next(iter(first.text), None)
                between = way.translate(english or sentence, 1) if way else [english]
                words += [word for text in between for word in second.unknown(text, "")]
            return words

        last = leg(second, middle, target)
        return Routes(
            [Pivot(leg(first, source, middle), last, middle)] if first.text else [],
            first.from_speech,
            Pivot(first.onward, last, middle) if first.onward else last if middle.tag == PIVOT else None,
            first.problem,
            first.weak or second.weak,
            unknown if first.unknown or second.unknown else None,
        )

    def _direct(self, source: Pack, target: Pack) -> Routes:
        job, chooser = f"{source.name} to {target.name}", self._chooser
        ranked = chooser.translators(source.tag, target.tag)
        hearing = chooser.standing(chooser.recognisers(source.tag)).model
        if hearing in (None, GPU_RECOGNISER) or source.learned("recogniser"):
            ranked = [model for model in ranked if model.family != "speech"]
        if not ranked:
            return Routes((), problem=f"{job}: no model translates this; use prepared phrases")
        try:
            # A pair that can go through English has a way already, so it is no reason to try the network again.
            models = chooser.take(ranked, job, insist=PIVOT in (source.tag, target.tag))
        except Unavailable as error:
            return Routes((), problem=str(error))
        text = [
            _Lazy(model.name, partial(self._translator, model, source.tag, target.tag))
            for model in models
            if model.family != "speech"
        ]
        problem = "" if text else chooser.lack(f"typed {job}", [m for m in ranked if m.family != "speech"])
        return Routes(text, models[0].family == "speech", problem=problem)

    def _translator(self, model: Model, source: str, target: str) -> Translator:
        path = self._chooser.store.path(model)
        if model.family == "apertium":
            return self._residents.get(model, path, lambda: Apertium(model.name, path))
        directions = self._residents.get(model, path, lambda: cache(NeuralModel(path).direction))
        return directions(model.family, source, target)

    def _taught(self, pack: Pack, chosen: taught.Chosen, source: str, target: str) -> Routes:
        def learned(part: str, load: Callable[[Path], Callable[[str, str], Engine]]) -> Engine | None:
            if not (folder := pack.learned(part)):
                return None
            directions = self._residents.get(
                folder, folder, lambda: cache(load(folder)), pack.version(folder)
            )
            return directions(source, target)

        def rules() -> "RuleTranslator | None":
            from dragoman.translate.rules import RuleModel

            return learned("rules", lambda folder: RuleModel(folder).direction)

        def neural() -> Translator | None:
            return learned("neural", lambda folder: open_taught(folder).direction)

        translator = taught.Taught(chosen.use, rules, neural)
        return Routes(
            [translator], weak=chosen.weak, unknown=lambda sentence, _: translator.unknown(sentence)
        )


@dataclass(frozen=True)
class _Lazy:
    """A lesser route takes no memory until a repair calls on it, and an idle one can be unloaded."""

    name: str
    load: Callable[[], Translator]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        return self.load().translate(sentence, count)
