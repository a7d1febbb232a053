"""One direction of a conversation: from what was heard or typed to a checked turn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from dragoman.engines import Engines
from dragoman.errors import InputError, Unavailable
from dragoman.listen.clauses import without_false_stops
from dragoman.listen.doubts import doubts, is_unusable, read_back, same_facts
from dragoman.packs import Pack
from dragoman.routing import Routes
from dragoman.sentences import in_breaths, split_sentences
from dragoman.translate.phrasebook import Address, Entry, Match, Matcher
from dragoman.translate.pivot import pivot_name, translate_text
from dragoman.translate.repair import Hints
from dragoman.turn import BackTranslation, Choice, Finding, Part, Transcript, Turn
from dragoman.turn_draft import Note, TurnDraft, unplaced

MAX_CHARACTERS = 1_000_000  # of one turn; a day of talk is half of it
SURE_ENGLISH, LIKE_ENGLISH = 0.55, 0.55  # a confidence, and a cosine
WORTH_SHOWING, WORTH_STOPPING = 0.5, 0.7  # the chance that an offered phrase is the one meant
MAX_SENTENCE_CHARACTERS = 600  # a longer run with no full stop is checked in parts


@dataclass
class Context:
    """What both directions know of the conversation."""

    voiced: bool
    genders: dict[str, str] = field(default_factory=dict)
    last_phrase: Entry | None = None


class Direction:
    def __init__(self, engines: Engines, source: Pack, target: Pack, context: Context) -> None:
        self.source, self.target, self._context = source, target, context
        self._engines = engines
        self._reader = engines.reader(source)
        self._repairer = engines.repairer(source, target)

    @property
    def routes(self) -> Routes:
        return self._engines.routes(self.source, self.target)

    @cached_property
    def _matcher(self) -> Matcher | None:
        has_both = {self.source.tag, self.target.tag} <= set(self._engines.phrasebook().languages)
        return self._engines.matcher() if has_both else None

    def prepare(self) -> None:
        """Load the best translator, and warm up what the first turn would otherwise wait for."""
        for route in (*self.routes.text[:1], self.routes.onward):
            if route:
                route.translate("1")
        self._repairer.checker.compare(self.source.own_name, self.target.own_name)
        if self._matcher:
            self._matcher.prepare(self.source.tag)

    def typed(self, text: str) -> Turn:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"a text of {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}; split it"
            )
        draft = TurnDraft()
        for match in self._matches(text) if any(map(str.isalnum, text)) else ():
            if not self.routes.text and (match.outcome == "none" or match.chance < WORTH_SHOWING):
                raise Unavailable(self.routes.problem)
            draft.add(match.heard, *self._sentence(match, Hints()))
        return self._turn(draft) if draft.parts else self._repeat("nothing_heard")

    def prepared(self, entries: Iterable[tuple[str, Mapping[str, object]]]) -> Turn:
        draft = TurnDraft()
        for id, values in entries:
            part = self._phrase(id, values)
            draft.add(part.source, part, ())
        if not draft.parts:
            raise InputError("no phrase was given")
        return self._turn(draft)

    def spoken(
        self, stretches: Sequence[Transcript], earlier: Turn | None = None, *, simultaneous: bool = False
    ) -> Turn:
        """`earlier` is the clause before, when they are interpreted one by one."""
        if all(not heard.text or is_unusable(heard) for heard in stretches):
            return self._repeat("not_understood" if any(map(is_unusable, stretches)) else "nothing_heard")
        draft, after = TurnDraft(), None
        if earlier and self._reader.opens_with_correction(stretches[0].text, earlier.heard):
            if notice := self.target.data("turns").get("correction"):
                draft.add("", Part("", notice, ""), ())
        elif earlier and earlier.parts and earlier.heard.endswith((",", ";", ":")):
            after = earlier.parts[-1]
        for heard in (replace(each, text=without_false_stops(each.text, self._reader)) for each in stretches):
            start, first = draft.next_start, len(draft.parts)
            for said, match, hints in self._units(heard):
                if match.outcome == "none" and not (self.routes.text or self.routes.from_speech):
                    raise Unavailable(self.routes.problem)
                if simultaneous and match.outcome == "offer":  # it would stop the flow for no danger
                    match = Match(match.heard, "none")
                part, notes = self._sentence(match, replace(hints, after=None if draft.parts else after))
                notes += read_back(match.heard, self._reader, allergies=simultaneous)
                draft.add(said, part, notes if said == match.heard else map(unplaced, notes))
            if any(not part.phrase for part in draft.parts[first:]) and self._english_is_invented(heard):
                draft.note([Finding("meaning", self._message("no_translation", said=heard.text))], start)
            draft.note(doubts(heard, self._reader), start)
        return self._turn(draft)

    def _matches(self, text: str) -> list[Match]:
        """One for each sentence, or for each part of one that is too long to check whole."""
        if self._matcher:
            matches = self._matcher.match_sentences(text, self.source.tag, self.target.tag)
        else:
            matches = [Match(sentence, "none") for sentence in split_sentences(text, self.source.tag)]
        return [
            match if part == match.heard else Match(part, "none")
            for match in matches
            for part in (
                in_breaths(match.heard, MAX_SENTENCE_CHARACTERS) if match.outcome != "same" else [match.heard]
            )
        ]

    def _units(self, heard: Transcript) -> Iterator[tuple[str, Match, Hints]]:
        """What was said, a sentence at a time, with its match; `Match.heard` lacks what the speaker took back."""
        meant = self._reader.resolve_corrections(heard.text)
        matches = self._matches(meant)
        englishes = [split_sentences(english, "en") for english in heard.english]
        divides = not englishes or len(englishes[0]) == len(matches)
        if len(matches) > 1 and not (divides or all(match.outcome == "same" for match in matches)):
            matches = [Match(meant, "none")]  # the recogniser's English can then be checked only as a whole
        if len(matches) == 1:
            alike = (other for other in heard.alternatives if same_facts(meant, other, self._reader))
            yield (
                heard.text,
                matches[0],
                Hints(self._from_english(heard.english), alike, "".join(heard.english[:1])),
            )
            return
        for number, match in enumerate(matches):
            own = [english[number] for english in englishes if len(english) == len(matches)]
            yield match.heard, match, Hints(self._from_english(own), (), "".join(own[:1]))

    def _english_is_invented(self, heard: Transcript) -> bool:
        """When Whisper cannot translate it writes something else, with little confidence and little likeness."""
        if not heard.english or heard.english_confidence >= SURE_ENGLISH:
            return False
        said, english = self._engines.encoder().sentences([heard.text, heard.english[0]])
        return bool(said @ english < LIKE_ENGLISH)

    def _from_english(self, englishes: Sequence[str]) -> Iterator[tuple[str, str]]:
        onward = self.routes.onward
        for english in englishes:
            name = f"{self._engines.recogniser(self.source).name}'s own translation"
            if onward:
                yield from (
                    (text, pivot_name(name, onward.name, "English"))
                    for text in translate_text(onward, english, "en")
                )
            else:
                yield english, name

    def _sentence(self, match: Match, hints: Hints) -> tuple[Part, list[Note]]:
        notes: list[Note] = []
        for ambiguity in self._reader.ambiguities(match.heard)[:1]:
            notes.append(Finding("sense", self._message("sense", said=ambiguity.word), ambiguity.span))
            notes += [Choice("sense", sense.label, sense.sentence) for sense in ambiguity.senses]
        if match.outcome == "same":
            part = self._phrase(match.candidates[0].id, match.candidates[0].values)
            if not self._engines.glossary().missing(
                match.heard, part.translation, self.source.tag, self.target.tag
            ):
                return part, notes
        best = self._repairer.best(match.heard, self.routes.text, hints)
        if match.outcome == "offer" and (best.findings or match.chance >= WORTH_SHOWING):
            notes += [Choice("phrase", candidate.text, candidate.text) for candidate in match.candidates]
            if match.chance >= WORTH_STOPPING:
                notes.append(
                    Finding("phrase", self._message("phrase_offer", phrase=match.candidates[0].text))
                )
        notes += best.findings if best.source == match.heard else map(unplaced, best.findings)
        return Part(best.source, best.text, best.method), [
            *notes,
            *self._untaught(match.heard, hints.english),
        ]

    def _untaught(self, sentence: str, english: str) -> Iterator[Finding]:
        """The doubts that come with a taught translator."""
        if self.routes.unknown and (words := list(dict.fromkeys(self.routes.unknown(sentence, english)))):
            at = sentence.find(words[0])
            span = (at, at + len(words[0])) if at >= 0 else None
            yield Finding("unknown", self._message("unknown", said=", ".join(words)), span)
        if self.routes.weak:
            yield Finding("weak", self._message("weak"))

    def _phrase(self, id: str, values: Mapping[str, object]) -> Part:
        genders, book = self._context.genders, self._engines.phrasebook()
        address = Address(genders.get(self.source.tag), genders.get(self.target.tag))
        said, given = (book.render(id, pack.tag, values, address) for pack in (self.source, self.target))
        recording = str(given.recording) if given.recording else None
        # Both sides need a review, except the one that the other was taught from and reviewed against.
        reviewed = said if self.source.source == self.target.tag else given
        if self.target.source != self.source.tag and not said.reviewer:
            reviewed = said
        return Part(
            said.text,
            given.text,
            f"phrase {id}, {reviewed.review}",
            id,
            recording,
            given.manner or None,
        )

    def _turn(self, draft: TurnDraft) -> Turn:
        if self._context.voiced and draft.translation and not self._can_be_said(draft.translation):
            draft.findings.append(Finding("unspeakable", self._message("unspeakable")))
        return Turn(
            self.source.tag,
            self.target.tag,
            draft.heard,
            draft.translation,
            method="; ".join(dict.fromkeys(part.method for part in draft.parts if part.method)),
            verdict="confirm" if draft.findings else "speak",
            findings=tuple(draft.findings),
            choices=draft.choices,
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
        back = TurnDraft()
        for part in (part for part in parts if part.source):
            found = translate_text(routes[0], part.translation, self.target.tag)
            if not found:
                return None
            back.add(part.source, replace(part, translation=found[0]), checker.compare(part.source, found[0]))
        return BackTranslation(back.translation, tuple(back.findings))

    def _message(self, key: str, **values: object) -> str:
        return self.source.message("turns", key, **values)
