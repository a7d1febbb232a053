"""One direction of a conversation: from what was heard or typed to a checked turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from dragoman.engines import Engines, Routes
from dragoman.errors import InputError, Unavailable
from dragoman.listen.doubts import doubts, is_unusable, same_facts
from dragoman.packs import Pack
from dragoman.sentences import in_breaths, split_sentences
from dragoman.translate.phrasebook import Address, Entry
from dragoman.translate.pivot import pivot_name, translate_text
from dragoman.translate.repair import Hints
from dragoman.turn import BackTranslation, Choice, Finding, Part, Span, Transcript, Turn

MAX_CHARACTERS = 1_000_000  # of one turn; a day of talk is half of it
MAX_SENTENCE_CHARACTERS = 600  # a longer run with no full stop is checked in parts
MAX_CHOICES = 8


@dataclass
class Context:
    """What both directions know of the conversation."""

    genders: dict[str, str] = field(default_factory=dict)
    last_phrase: Entry | None = None


@dataclass
class _Draft:
    """A turn being put together, a sentence at a time."""

    heard: str = ""
    translation: str = ""
    parts: list[Part] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    choices: list[tuple[Choice, Span]] = field(default_factory=list)
    """Each with the span of `heard` that its text would replace."""

    def add(self, heard: str, part: Part, notes: Iterable[Finding | Choice]) -> None:
        start = len(self.heard) + bool(self.heard)
        at = len(self.translation) + bool(self.translation)
        self.heard = f"{self.heard} {heard}".strip()
        self.translation = f"{self.translation} {part.translation}".strip()
        self.parts.append(part)
        self.note(notes, start, at)

    def note(self, notes: Iterable[Finding | Choice], start: int, at: int = 0) -> None:
        """Keep notes on the end of `heard` from `start` on, and of the translation from `at` on."""
        for note in notes:
            if isinstance(note, Choice):
                self.choices.append((note, (start, len(self.heard))))
            else:
                spans = _moved(note.source_span, start), _moved(note.translation_span, at)
                self.findings.append(Finding(note.kind, note.message, *spans))


class Direction:
    def __init__(self, engines: Engines, source: Pack, target: Pack, context: Context) -> None:
        self.source, self.target, self._context = source, target, context
        self._engines = engines
        self._reader = engines.reader(source)
        self._repairer = engines.repairer(source, target)

    @property
    def routes(self) -> Routes:
        return self._engines.routes(self.source, self.target)

    def prepare(self) -> None:
        """Load the best translator, and warm up what the first turn would otherwise wait for."""
        for route in (*self.routes.text[:1], self.routes.onward):
            if route:
                route.translate("1")
        self._repairer.checker.compare(self.source.own_name, self.target.own_name)

    def typed(self, text: str) -> Turn:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"a text of {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}; split it"
            )
        draft = _Draft()
        for sentence in self._sentences(text) if any(map(str.isalnum, text)) else ():
            draft.add(sentence, *self._sentence(sentence, Hints()))
        return self._turn(draft) if draft.parts else self._repeat("nothing_heard")

    def prepared(self, entries: Iterable[tuple[str, Mapping[str, object]]]) -> Turn:
        draft = _Draft()
        for id, values in entries:
            part = self._phrase(id, values)
            draft.add(part.source, part, ())
        if not draft.parts:
            raise InputError("no phrase was given")
        return self._turn(draft)

    def spoken(
        self, stretches: Sequence[Transcript], earlier: Turn | None = None, *, read_back_allergy: bool = False
    ) -> Turn:
        """`earlier` is the clause before, when they are interpreted one by one."""
        if all(not heard.text or is_unusable(heard) for heard in stretches):
            return self._repeat("not_understood" if any(map(is_unusable, stretches)) else "nothing_heard")
        draft = _Draft()
        correction = self.target.data("turns").get("correction")
        if earlier and correction and self._reader.opens_with_correction(stretches[0].text, earlier.heard):
            draft.add("", Part("", correction, ""), ())
        for heard in stretches:
            start = len(draft.heard) + bool(draft.heard)
            for sentence, hints in self._units(heard):
                if earlier and not draft.parts and earlier.parts and earlier.heard.endswith((",", ";", ":")):
                    hints = replace(hints, after=earlier.parts[-1])
                meant = self._reader.resolve_corrections(sentence)
                part, notes = self._sentence(meant, hints, spoken=True)
                if doses := self._reader.doses(meant):
                    said = ", ".join(meant[slice(*span)] for span in doses)
                    notes.append(Finding("dose", self._message("dose", said=said), doses[0]))
                if read_back_allergy and self._reader.mentions_allergy(meant):
                    notes.append(Finding("allergy", self._message("allergy")))
                draft.add(sentence, part, [_unplaced(note) for note in notes] if meant != sentence else notes)
            draft.note(doubts(heard, self._reader), start)
        return self._turn(draft)

    def _sentences(self, text: str) -> list[str]:
        return [
            p for s in split_sentences(text, self.source.tag) for p in in_breaths(s, MAX_SENTENCE_CHARACTERS)
        ]

    def _units(self, heard: Transcript) -> Iterator[tuple[str, Hints]]:
        """Each sentence; or the whole, where the recogniser's English does not divide as its transcript does."""
        sentences = self._sentences(heard.text)
        englishes = [split_sentences(english, "en") for english in heard.english]
        if len(sentences) == 1 or (englishes and len(englishes[0]) != len(sentences)):
            alike = (other for other in heard.alternatives if same_facts(heard.text, other, self._reader))
            yield heard.text, Hints(self._from_english(heard.english), alike)
            return
        for number, sentence in enumerate(sentences):
            yield (
                sentence,
                Hints(self._from_english([e[number] for e in englishes if len(e) == len(sentences)])),
            )

    def _from_english(self, englishes: Sequence[str]) -> Iterator[tuple[str, str]]:
        onward = self.routes.onward
        for english in englishes:
            name = f"{self._engines.recogniser(self.source).name}'s own translation"
            if onward:
                yield from (
                    (text, pivot_name(name, onward.name)) for text in translate_text(onward, english, "en")
                )
            else:
                yield english, name

    def _sentence(
        self, sentence: str, hints: Hints, spoken: bool = False
    ) -> tuple[Part, list[Finding | Choice]]:
        if not self.routes.text and not (spoken and self.routes.from_speech):
            raise Unavailable(self.routes.problem)
        best = self._repairer.best(sentence, self.routes.text, hints)
        notes: list[Finding | Choice] = [
            f if best.source == sentence else _unplaced(f) for f in best.findings
        ]
        for ambiguity in self._reader.ambiguities(sentence)[:1]:
            notes.append(Finding("sense", self._message("sense", said=ambiguity.word), ambiguity.span))
            notes += [Choice("sense", sense.label, sense.sentence) for sense in ambiguity.senses]
        return Part(best.source, best.text, best.method), notes

    def _phrase(self, id: str, values: Mapping[str, object]) -> Part:
        genders, book = self._context.genders, self._engines.phrasebook()
        address = Address(genders.get(self.source.tag), genders.get(self.target.tag))
        said, given = (book.render(id, pack.tag, values, address) for pack in (self.source, self.target))
        recording = str(given.recording) if given.recording else None
        return Part(
            said.text, given.text, f"phrase {id}, {given.review}", id, recording, given.manner or None
        )

    def _turn(self, draft: _Draft) -> Turn:
        if draft.translation and not self._can_be_said(draft.translation):
            draft.findings.append(Finding("unspeakable", self._message("unspeakable")))
        heard = draft.heard
        return Turn(
            self.source.tag,
            self.target.tag,
            heard,
            draft.translation,
            method="; ".join(dict.fromkeys(part.method for part in draft.parts if part.method)),
            verdict="confirm" if draft.findings else "speak",
            findings=tuple(draft.findings),
            choices=tuple(
                replace(choice, text=heard[:start] + choice.text + heard[end:])
                for choice, (start, end) in draft.choices[:MAX_CHOICES]
            ),
            parts=tuple(draft.parts),
            checked=self._repairer.checker.scope,
            back=cache(partial(self._back, draft.parts)),
        )

    def _repeat(self, why: str) -> Turn:
        finding = Finding("unheard", self._message(why))
        return Turn(
            self.source.tag,
            self.target.tag,
            "",
            "",
            "",
            "repeat",
            (finding,),
            checked=self._repairer.checker.scope,
        )

    def _can_be_said(self, translation: str) -> bool:
        try:
            self._engines.speaker(self.target).check(translation)
        except Unavailable:
            pass  # with no voice at all, the listener reads
        except InputError:
            return False
        return True

    def _back(self, parts: Sequence[Part]) -> BackTranslation | None:
        routes = self._engines.routes(self.target, self.source).text
        if not routes:
            return None
        checker = self._engines.repairer(self.source, self.source).checker
        back = _Draft()
        for part in (part for part in parts if part.source):
            found = translate_text(routes[0], part.translation, self.target.tag)
            if not found:
                return None
            back.add(part.source, replace(part, translation=found[0]), checker.compare(part.source, found[0]))
        return BackTranslation(back.translation, tuple(back.findings))

    def _message(self, key: str, **values: object) -> str:
        return self.source.message("turns", key, **values)


def _moved(span: Span | None, by: int) -> Span | None:
    return (span[0] + by, span[1] + by) if span else None


def _unplaced(note: Finding | Choice) -> Finding | Choice:
    """For a note on other words than the ones shown as heard."""
    return replace(note, source_span=None) if isinstance(note, Finding) else note
