"""One utterance through the stages: audio, transcript, checked turn, speech."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from dragoman.audio import RATE_HZ, read_audio
from dragoman.direction import Context, Direction
from dragoman.engines import Engines
from dragoman.errors import InputError, Unavailable
from dragoman.listen.listener import Heard, Listener
from dragoman.listen.recogniser import Request
from dragoman.packs import Pack
from dragoman.speak.playback import Playback
from dragoman.speak.speaker import FASTEST
from dragoman.translate.phrasebook import Entry
from dragoman.turn import Caption, Event, Finding, Speech, Stop, Turn
from dragoman.turn_taking import TurnTaker

ECHO_CHARACTERS = 1000


class Interpreter:
    """Interprets between two languages, both ways, for one conversation. Several may share their `engines`."""

    def __init__(
        self, first: str, second: str, engines: Engines | None = None, *, voiced: bool = True
    ) -> None:
        """Loads nothing until it is needed; `load` makes everything ready at once.

        Unless `voiced`, turns are only for reading, so none is held for what a voice could not say.
        """
        self._voiced = voiced
        self.engines = engines or Engines()
        self.languages = self.engines.shelf.find(first), self.engines.shelf.find(second)
        if self.languages[0] == self.languages[1]:
            raise InputError(f"both languages are {self.languages[0].name}; choose two different ones")
        self.speed = 1.0
        self.voices: dict[str, str] = {}
        """A voice's name for each language tag, where the best one is not wanted."""
        self.forget()

    def forget(self) -> None:
        """Drop every word of this conversation, and who was in it. The models stay loaded."""
        self.playback = Playback()
        self._context = Context(self._voiced)
        self._directions: dict[str, Direction] = {}
        self._begun: tuple[object, Iterator[Speech]] | None = None

    @property
    def genders(self) -> dict[str, str]:
        """For each language tag, "female" or "male" if it is known of its speaker. Prepared phrases agree with it."""
        return self._context.genders

    @classmethod
    def load(
        cls, first: str, second: str, *, packs: Iterable[Path | str] = (), models: Sequence[str] = ()
    ) -> Self:
        """Fetch what is missing, and load both directions. `packs` and `models` are as for `Engines`."""
        interpreter = cls(first, second, Engines(packs, models))
        interpreter.prepare()
        return interpreter

    def prepare(self) -> None:
        """Load all that can be had. What cannot is an error only when it is asked for."""
        for pack in self.languages:
            for load in (self.engines.recogniser, self.engines.speaker):
                with contextlib.suppress(Unavailable):
                    load(pack)
            self.direction(pack.tag).prepare()

    def direction(self, source: str) -> Direction:
        pack = self._pack(source)
        if pack.tag not in self._directions:
            target = next(other for other in self.languages if other != pack)
            self._directions[pack.tag] = Direction(self.engines, pack, target, self._context)
        return self._directions[pack.tag]

    def translate(self, text: str, source: str) -> Turn:
        """A turn for typed text, or for a transcript that the speaker has corrected."""
        return self.direction(source).typed(text)

    def phrase(self, id: str, source: str, values: Mapping[str, object] | None = None) -> Turn:
        """A turn for an entry of the phrasebook, with its slots filled."""
        return self.phrases([(id, values or {})], source)

    def phrases(self, entries: Iterable[tuple[str, Mapping[str, object]]], source: str) -> Turn:
        """One turn for several entries, each an id with its values."""
        return self.direction(source).prepared(entries)

    def suggestions(self, speaker: str | None = None) -> list[Entry]:
        """The phrases likely to come next, of the "clinician" or the "patient", after the last one spoken."""
        last, book = self._context.last_phrase, self.engines.phrasebook()
        likely = book.suggest(last.id, speaker) if last else []
        return [entry for entry in likely if all(pack.tag in entry.wordings for pack in self.languages)]

    def interpret(
        self,
        chunks: Iterable[ArrayLike],
        source: str | None,
        *,
        simultaneous: bool = False,
        on_hold: Callable[[Turn], Turn | None] | None = None,
    ) -> Iterator[Event]:
        """Captions, turns, and the speech of each turn that may be spoken. See `hear` for the modes.

        `on_hold` is given each `confirm` turn, and returns the turn to take its place (`accept`, or `translate`
        of a correction) or None to go on without it. Without it, a held clause holds all that follow it.
        """
        blocked: set[str] = set()
        for event in self.hear(chunks, source, simultaneous=simultaneous):
            if not isinstance(event, Turn):
                yield event
                continue
            turn: Turn | None = self._behind(event) if event.source in blocked else event
            while turn:
                yield turn
                if turn.verdict == "speak":
                    yield from self.speak(turn, hurry=simultaneous)
                elif simultaneous and not on_hold:
                    blocked.add(turn.source)
                turn = on_hold(turn) if on_hold and turn.verdict == "confirm" else None

    def hear(
        self, chunks: Iterable[ArrayLike], source: str | None, *, simultaneous: bool = False
    ) -> Iterator[Caption | Turn | Stop]:
        """Like `interpret`, without the speech.

        The end of `chunks` ends the one turn. With `simultaneous` each clause is a turn, as soon as it is
        settled. With no `source` it is hands-free: pauses end turns, and either language may be spoken.
        """
        packs = [self._pack(source)] if source else list(self.languages)
        recogniser, *others = (self.engines.recogniser(pack) for pack in packs)
        if others and others[0] is not recogniser:
            from dragoman.listen.bilingual import Bilingual

            recogniser = Bilingual({packs[0].tag: recogniser, packs[1].tag: others[0]})
        directions = {pack.tag: self.direction(pack.tag) for pack in packs}
        into_english = [tag for tag, way in directions.items() if way.routes.from_speech]
        terms = {tag: self.engines.glossary().terms(tag) for tag in directions}
        request = Request(list(directions), into_english, terms)
        buttonless = simultaneous or not source
        readers = {pack.tag: self.engines.reader(pack) for pack in packs} if buttonless else None

        listener = Listener(chunks, recogniser, request, readers, simultaneous=simultaneous)
        begin = partial(self._begin, hurry=simultaneous)
        return TurnTaker(directions, self.playback, begin, simultaneous=simultaneous).events(listener)

    def accept(self, turn: Turn) -> Turn:
        """The held turn, released by its speaker. It keeps its findings."""
        if turn.verdict == "repeat" or not all(part.translation or part.recording for part in turn.parts):
            raise InputError("this turn has no whole translation to accept; correct it, or say it again")
        return replace(turn, verdict="speak")

    def speak(self, turn: Turn, *, speed: float | None = None, hurry: bool = False) -> Iterator[Speech]:
        """The sound of a turn; none if its language has no voice. With `hurry`, faster when speech is behind."""
        if turn.verdict != "speak":
            raise InputError("a held turn is not spoken; accept it or correct it first")
        settings = self._settings(turn, speed or self.speed, hurry)
        begun, self._begun = self._begun, None
        last = turn.parts[-1].phrase
        self._context.last_phrase = self.engines.phrasebook()[last] if last else None
        said = self.engines.spoken_form(self._pack(turn.target)).say(turn.translation[:ECHO_CHARACTERS])
        said = f"{turn.translation[:ECHO_CHARACTERS]} {said}"  # the recogniser may write numbers either way
        for speech in (
            begun[1] if begun and begun[0] == (turn.parts, settings) else self._sound(turn, *settings)
        ):
            self.playback.add(said, turn.target, speech.duration_s)
            yield speech

    def _begin(self, turn: Turn, hurry: bool) -> None:
        """Make the first sound now, in case this turn stands."""
        if turn.verdict == "speak":
            settings = self._settings(turn, self.speed, hurry)
            sound = self._sound(turn, *settings)
            self._begun = (turn.parts, settings), itertools.chain(list(itertools.islice(sound, 1)), sound)

    def _settings(self, turn: Turn, speed: float, hurry: bool) -> tuple[float, str | None]:
        hurried = min(FASTEST, speed * round(self.playback.hurry, 1))
        return hurried if hurry else speed, self.voices.get(turn.target)

    def _sound(self, turn: Turn, speed: float, voice: str | None) -> Iterator[Speech]:
        for part in turn.parts:
            if part.recording:
                yield from (Speech(samples, RATE_HZ) for samples in read_audio(Path(part.recording)))
                continue
            try:
                speaker = self.engines.speaker(self._pack(turn.target), voice)
            except Unavailable:
                continue
            yield from speaker.speak(part.translation, speed, part.manner)

    def _behind(self, turn: Turn) -> Turn:
        waiting = Finding("waiting", self._pack(turn.source).message("turns", "waiting"))
        return replace(turn, verdict="confirm", findings=(waiting,)) if turn.verdict == "speak" else turn

    def _pack(self, language: str) -> Pack:
        pack = self.engines.shelf.find(language)
        if pack not in self.languages:
            first, second = self.languages
            raise InputError(f"this interpreter is for {first.name} and {second.name}, not {pack.name}")
        return pack


def transcribe(chunks: Iterable[ArrayLike], language: str, engines: Engines | None = None) -> Iterator[Heard]:
    """Each stretch of speech, as soon as it is final."""
    engines = engines or Engines()
    pack = engines.shelf.find(language)
    listener = Listener(
        chunks,
        engines.recogniser(pack),
        Request([pack.tag], terms={pack.tag: engines.glossary().terms(pack.tag)}, for_reading=True),
    )
    return (heard for heard in listener if heard.state == "final")
