"""The loaded models and the site's tables. Each is loaded when first needed, and shared by all conversations."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from dragoman.errors import InputError, Unavailable
from dragoman.facts import Checker, FactsReader
from dragoman.listen.voice_activity import silero
from dragoman.listen.whisper import Whisper
from dragoman.models import encoder
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import Chooser
from dragoman.models.encoder import SentenceEncoder
from dragoman.models.residents import Residents
from dragoman.models.runtime import fit_small_device
from dragoman.models.store import Store
from dragoman.packs import Pack, Shelf
from dragoman.packs.pack import LEARNED
from dragoman.routing import Router, Routes
from dragoman.speak.espeak import Espeak
from dragoman.speak.kokoro import Kokoro, KokoroModel
from dragoman.speak.piper import Piper
from dragoman.speak.pronunciations import Pronunciations
from dragoman.speak.speaker import Speaker
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.voice import Voice
from dragoman.translate.glossary import Glossary
from dragoman.translate.phrasebook import Matcher, Phrasebook
from dragoman.translate.repair import Repairer

if TYPE_CHECKING:
    from dragoman.listen.recogniser import Recogniser

Loaded = TypeVar("Loaded")
SMALL_RECOGNISER, SMALL_MB = "whisper-base", 600


class Engines:
    """`packs` are folders to use without installing them; `models` are names to prefer to the catalogue's.

    Idle models are unloaded to keep the process within `memory_mb`, by default half of the machine's memory.
    `small` is for a small device: smaller models, a budget of 600 MB, and one core for the whole process.
    """

    def __init__(
        self,
        packs: Iterable[Path | str] = (),
        models: Sequence[str] = (),
        store: Store | None = None,
        *,
        small: bool = False,
        memory_mb: float | None = None,
    ) -> None:
        if small:
            fit_small_device()
            models, memory_mb = [*models, SMALL_RECOGNISER], memory_mb or SMALL_MB
        self.store = store or Store()
        self.chooser = Chooser(self.store, models)
        self.encoder_model = catalogue().model(encoder.SMALL_MODEL if small else encoder.MODEL)
        self.residents = Residents(memory_mb)
        self._packs = list(packs)
        self._locks: dict[Hashable, threading.Lock] = {}
        self._reloads = 0
        self.reload()

    def reload(self) -> None:
        """Take up packs and tables that have changed on the disk. Models stay loaded."""
        self.shelf = Shelf(self._packs)
        self._reloads += 1
        self._loaded: dict[Hashable, Any] = {}

    def reader(self, pack: Pack) -> FactsReader:
        return self._once(("reader", pack.tag), lambda: FactsReader(pack))

    def encoder(self) -> SentenceEncoder:
        return self._resident(
            self.encoder_model, lambda _: SentenceEncoder.load(self.store, self.encoder_model.name)
        )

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

    def recogniser(self, pack: Pack) -> "Recogniser":
        silero()
        if folder := pack.learned("recogniser"):
            from dragoman.listen.taught import TaughtRecogniser

            phrases = self._once(("answers", pack.tag), lambda: self._answers(pack))
            load = partial(TaughtRecogniser, folder, pack.tag, phrases)
            return self.residents.get(folder, folder, load, (pack.version(folder), phrases))
        return self._resident(self._once(("recogniser", pack.tag), lambda: self._whisper(pack)), Whisper)

    def routes(self, source: Pack, target: Pack) -> Routes:
        router = Router(self.shelf, self.chooser, self.residents, self.repairer)
        return self._once(("routes", source.tag, target.tag), lambda: router.routes(source, target))

    def spoken_form(self, pack: Pack) -> SpokenForm:
        return self._once(("form", pack.tag), lambda: SpokenForm(pack, Pronunciations.load().of(pack.tag)))

    def speaker(self, pack: Pack, voice: str | None = None) -> Speaker:
        """With the best voice that can be had, or the one named."""
        own = self._once(("own voices", pack.tag), lambda: self.own_voices(pack))
        if not own or voice not in (None, *own):
            return Speaker(pack, self._catalogued_voice(pack, voice, own), self.spoken_form(pack))
        from dragoman.speak.taught import open_voice

        name = voice or own[0]
        folder = pack.learned("piper" if name == "imported" else "voice") or pack.folder / LEARNED
        otherwise = partial(self._catalogued_voice, pack, None, own) if len(own) == 1 else None
        load = partial(open_voice, pack, name, self.lender, otherwise)
        return Speaker(
            pack, self.residents.get((pack.folder, name), folder, load, self._reloads), self.spoken_form(pack)
        )

    def own_voices(self, pack: Pack) -> list[str]:
        """A taught language's, best first. It borrows none if the catalogue has a voice for it."""
        if not pack.source:
            return []
        from dragoman.speak.taught import voice_names

        return [name for name in voice_names(pack) if name != "borrowed" or not self.chooser.voices(pack.tag)]

    def lenders(self) -> list[Model]:
        """The voices that a taught language may borrow."""
        return [model for model in self.chooser.voices(PIVOT) if model.family == "piper"]

    def lender(self) -> Piper:
        return self._resident(self.chooser.take(self.lenders(), "speaking a taught language")[0], Piper)

    def _answers(self, pack: Pack) -> list[str]:
        """What a recogniser that has heard only minutes of speech picks among."""
        book = self.phrasebook()
        said = (
            book.outline(entry.id, pack.tag)
            for entry in book.entries(pack.tag)
            if not book.slot_names(entry.id)
        )
        return [text for text in said if text]

    def _whisper(self, pack: Pack) -> Model:
        if ranked := self.chooser.recognisers(pack.tag):
            return self.chooser.take(ranked, f"hearing {pack.name}")[0]
        percent = catalogue().language(pack.tag).word_error_percent
        why = f" (Whisper's word error rate in it is {percent:.0f}%)" if percent else ""
        raise Unavailable(
            f"there is no usable recogniser for {pack.name}{why}; type, or use prepared phrases"
        )

    def _catalogued_voice(self, pack: Pack, voice: str | None, own: Sequence[str]) -> Voice:
        model = self._once(("voice", pack.tag, voice), lambda: self._voice_model(pack, voice, own))
        return self._resident(model, lambda _: self._voice(model, pack))

    def _voice_model(self, pack: Pack, voice: str | None, own: Sequence[str]) -> Model:
        ranked = self.chooser.voices(pack.tag)
        if not ranked and not own:
            raise Unavailable(f"there is no voice for {pack.name}; its translations are shown as text")
        if not (named := [model for model in ranked if voice in (None, model.name)]):
            names = ", ".join([*own, *(model.name for model in ranked)])
            raise InputError(f"{pack.name} has no voice {voice!r}; choose from {names}")
        return self.chooser.take(named, f"speaking {pack.name}")[0]

    def _voice(self, model: Model, pack: Pack) -> Voice:
        if model.family == "piper":
            return Piper(self.store.path(model))
        if model.family == "espeak":
            return Espeak(model.name, model.code)
        weights = catalogue().model(model.needs)
        phonemiser = next(other.code for other in self.chooser.voices(pack.tag) if other.family == "espeak")
        shared = self._resident(weights, KokoroModel)
        return Kokoro(shared, self.store.path(model), phonemiser)

    def _resident(self, model: Model, load: Callable[[Path], Loaded]) -> Loaded:
        folder = self.store.path(model)
        return self.residents.get(model, folder, lambda: load(folder))

    def _once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        kept = self._loaded  # so that what was begun before a reload is not kept after it
        with self._locks.setdefault(key, threading.Lock()):
            if key not in kept:
                kept[key] = load()
        loaded: Loaded = kept[key]
        return loaded
