"""The loaded models and the site's tables. Each is loaded when first needed, and shared by all conversations."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from dragoman.errors import InputError, Unavailable
from dragoman.facts import Checker, FactsReader
from dragoman.listen.voice_activity import silero
from dragoman.listen.whisper import Whisper
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import GPU_RECOGNISER, Chooser
from dragoman.models.encoder import SentenceEncoder
from dragoman.models.store import Store
from dragoman.packs import Pack, Shelf
from dragoman.speak.espeak import Espeak
from dragoman.speak.kokoro import Kokoro, KokoroModel
from dragoman.speak.piper import Piper
from dragoman.speak.pronunciations import Pronunciations
from dragoman.speak.speaker import Speaker
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.voice import Voice
from dragoman.translate.apertium import Apertium
from dragoman.translate.glossary import Glossary
from dragoman.translate.neural import NeuralModel
from dragoman.translate.phrasebook import Matcher, Phrasebook
from dragoman.translate.pivot import Pivot
from dragoman.translate.repair import Checked, Repairer
from dragoman.translate.translator import Translator

Loaded = TypeVar("Loaded")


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


class Engines:
    """`packs` are folders to use without installing them; `models` are names to prefer to the catalogue's choice."""

    def __init__(
        self, packs: Iterable[Path | str] = (), models: Sequence[str] = (), store: Store | None = None
    ) -> None:
        self.shelf = Shelf(packs)
        self.store = store or Store()
        self.chooser = Chooser(self.store, models)
        self._loaded: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def reader(self, pack: Pack) -> FactsReader:
        return self._once(("reader", pack.tag), lambda: FactsReader(pack))

    def encoder(self) -> SentenceEncoder:
        return self._once("encoder", lambda: SentenceEncoder.load(self.store))

    def glossary(self) -> Glossary:
        return self._once("glossary", lambda: Glossary.load(self.shelf))

    def repairer(self, source: Pack, target: Pack) -> Repairer:
        """A new one each time, since its checker remembers the last sentence."""
        readers = self.reader(source), self.reader(target)
        encoder = self.encoder() if all(reader.has_vocabulary for reader in readers) else None
        return Repairer(Checker(*readers, encoder), self.glossary())

    def phrasebook(self) -> Phrasebook:
        return self._once("phrasebook", lambda: Phrasebook.load(self.shelf))

    def matcher(self) -> Matcher:
        def reader(tag: str) -> FactsReader:
            return self.reader(self.shelf.find(tag))

        return self._once("matcher", lambda: Matcher(self.phrasebook(), self.encoder, reader))

    def recogniser(self, pack: Pack) -> Whisper:
        def load() -> Whisper:
            model = self.chooser.take(self._recognisers(pack), f"hearing {pack.name}")[0]
            silero()
            return self._once(model, lambda: Whisper(self.store.path(model)))

        return self._once(("recogniser", pack.tag), load)

    def routes(self, source: Pack, target: Pack) -> Routes:
        return self._once(("routes", source.tag, target.tag), lambda: self._routes(source, target))

    def spoken_form(self, pack: Pack) -> SpokenForm:
        return self._once(("form", pack.tag), lambda: SpokenForm(pack, Pronunciations.load().of(pack.tag)))

    def speaker(self, pack: Pack, voice: str | None = None) -> Speaker:
        """With the best voice that can be had, or the one named."""

        def load() -> Speaker:
            ranked = self.chooser.voices(pack.tag)
            if not ranked:
                raise Unavailable(f"there is no voice for {pack.name}; its translations are shown as text")
            named = [model for model in ranked if voice in (None, model.name)]
            if not named:
                raise InputError(
                    f"{pack.name} has no voice {voice!r}; choose from {', '.join(m.name for m in ranked)}"
                )
            model = self.chooser.take(named, f"speaking {pack.name}")[0]
            return Speaker(
                pack, self._once(model, lambda: self._voice(model, ranked)), self.spoken_form(pack)
            )

        return self._once(("speaker", pack.tag, voice), load)

    def _recognisers(self, pack: Pack) -> list[Model]:
        if ranked := self.chooser.recognisers(pack.tag):
            return ranked
        percent = catalogue().language(pack.tag).word_error_percent
        why = f" (Whisper's word error rate in it is {percent:.0f}%)" if percent else ""
        raise Unavailable(
            f"there is no usable recogniser for {pack.name}{why}; type, or use prepared phrases"
        )

    def _routes(self, source: Pack, target: Pack) -> Routes:
        direct = self._direct(source, target)
        if direct.text or PIVOT in (catalogue().language(pack.tag).tag for pack in (source, target)):
            return direct
        english = self.shelf.find(PIVOT)
        first, second = self.routes(source, english), self.routes(english, target)
        if not second.text:
            return Routes((), problem=second.problem)
        ends_checked = self.reader(source).has_vocabulary and self.reader(target).has_vocabulary

        def leg(routes: Routes, start: Pack, end: Pack) -> Translator:
            repairer, best = self.repairer(start, end), routes.text[0]
            unchecked = ends_checked or repairer.checker.scope == "digits"
            return best if unchecked else Checked(best.name, repairer, routes.text)

        onward = leg(second, english, target)
        pivots = [Pivot(leg(first, source, english), onward)] if first.text else []
        return Routes(pivots, first.from_speech, onward, first.problem)

    def _direct(self, source: Pack, target: Pack) -> Routes:
        job = f"{source.name} to {target.name}"
        ranked = self.chooser.translators(source.tag, target.tag)
        if not ranked:
            return Routes((), problem=f"{job}: no model translates this; use prepared phrases")
        if self.chooser.standing(self.chooser.recognisers(source.tag)).model in (None, GPU_RECOGNISER):
            ranked = [model for model in ranked if model.family != "speech"]
        try:
            # A pair that can go through English has a way already, so it is no reason to try the network again.
            models = self.chooser.take(ranked, job, insist=PIVOT in (source.tag, target.tag))
        except Unavailable as error:
            return Routes((), problem=str(error))
        text = [self._translator(model, source, target) for model in models if model.family != "speech"]
        problem = (
            "" if text else self.chooser.lack(f"typed {job}", [m for m in ranked if m.family != "speech"])
        )
        return Routes(text, models[0].family == "speech", problem=problem)

    def _translator(self, model: Model, source: Pack, target: Pack) -> Translator:
        path = self.store.path(model)

        def load() -> Translator:
            if model.family == "apertium":
                return Apertium(model.name, path)
            return self._once(model, lambda: NeuralModel(path)).direction(
                model.family, source.tag, target.tag
            )

        return _Lazy(model.name, lambda: self._once((model, source.tag, target.tag), load))

    def _voice(self, model: Model, ranked: Sequence[Model]) -> Voice:
        if model.family == "piper":
            return Piper(self.store.path(model))
        if model.family == "espeak":
            return Espeak(model.name, model.code)
        weights = catalogue().model(model.needs)
        phonemiser = next(other.code for other in ranked if other.family == "espeak")
        shared = self._once(weights, lambda: KokoroModel(self.store.path(weights)))
        return Kokoro(shared, self.store.path(model), phonemiser)

    def _once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._loaded:
                self._loaded[key] = load()
        loaded: Loaded = self._loaded[key]
        return loaded


@dataclass(frozen=True)
class _Lazy:
    """A lesser route takes no memory until a repair calls on it."""

    name: str
    load: Callable[[], Translator]

    def translate(self, sentence: str, count: int = 2) -> list[str]:
        return self.load().translate(sentence, count)
