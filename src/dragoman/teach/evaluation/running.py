"""Putting each row through the interpreter."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from dragoman.errors import InputError, Unavailable
from dragoman.interpreter import Interpreter, transcribe
from dragoman.teach.evaluation.cases import Case, cautions, read_cases
from dragoman.teach.evaluation.microphone import Microphone, until_speech_ends
from dragoman.teach.evaluation.results import Evaluation, Outcome, only_heard
from dragoman.teach.exchange import archive
from dragoman.teach.exchange.clips import read_clip
from dragoman.teach.exchange.tally import Tally
from dragoman.turn import Samples, Turn

TIMED_SENTENCES, TIMED_RECORDINGS = 200, 20
LONGEST_S = 300


def evaluate(
    interpreter: Interpreter,
    table: Path | str,
    source: str,
    *,
    report: Callable[[int, int], None] = lambda done, total: None,
    confined: bool = False,
) -> Evaluation:
    """Score the direction from `source` on a table, a TMX file, or a zip of one table with its recordings.

    `report` is told how many rows are done and how many there are; it raises to stop. `confined` is as for
    `import_file`. Nothing is written, and the interpreter has forgotten the sentences afterwards.
    """
    table = Path(table)
    if table.suffix.lower() != ".zip":
        return _evaluate(interpreter, table, source, report, table.parent if confined else None)
    with archive.unpacked(table) as folder:
        inner, *others = archive.tables_in(folder)
        if others:
            raise InputError(f"{table} holds both {inner.name} and {others[0].name}; keep one table in it")
        found = _evaluate(interpreter, inner, source, report, folder)
    return replace(found, problems=tuple(line.replace(str(folder), str(table)) for line in found.problems))


def _evaluate(
    interpreter: Interpreter,
    table: Path,
    source: str,
    report: Callable[[int, int], None],
    within: Path | None,
) -> Evaluation:
    direction, tally = interpreter.direction(source), Tally()
    cases, outcomes = read_cases(table, direction.source, direction.target, within, tally), []
    report(0, len(cases))
    if cases:
        run = _Run(interpreter, direction.source.tag, cases[0])
        timed = min(len(cases), TIMED_RECORDINGS if cases[0].audio else TIMED_SENTENCES)
        spread = {number * len(cases) // timed for number in range(timed)}
        with contextlib.closing(run):
            for number, case in enumerate(cases):
                with tally.trying(case.row):
                    outcomes.append(run.outcome(case, timed=number in spread))
                report(number + 1, len(cases))
    if not outcomes:
        raise InputError(
            f"there is no row to score: {tally.problems[0]}" if tally.problems else f"{table} has no rows"
        )
    untranslated = only_heard(outcomes)
    if untranslated and not (run.recogniser and any(case.said for case in cases)):
        raise Unavailable(direction.routes.problem)
    notes = [*cautions(cases, direction.source, direction.target)]
    if untranslated:
        notes.append(f"Only hearing was scored: {direction.routes.problem}.")
    return Evaluation(
        table.name,
        direction.source,
        direction.target,
        tuple(outcomes),
        run.recogniser,
        run.voice,
        tally.result().problems,
        tuple(notes),
    )


class _Run:
    """The models of one direction, loaded and warm, so that no row's delay has their loading in it."""

    def __init__(self, interpreter: Interpreter, source: str, first: Case) -> None:
        self._interpreter, self._source = interpreter, source
        engines, direction = interpreter.engines, interpreter.direction(source)
        self.recogniser = engines.recogniser(direction.source).name if first.audio else ""
        direction.prepare()
        try:
            self.voice = engines.speaker(
                direction.target, interpreter.voices.get(direction.target.tag)
            ).voice.name
        except Unavailable:
            self.voice = ""
        with contextlib.suppress(InputError):
            self._sound(self._turn(first, [read_clip(first.audio, LONGEST_S)] if first.audio else None))

    def outcome(self, case: Case, *, timed: bool) -> Outcome:
        self._interpreter.forget()  # each row is a conversation of its own
        samples = read_clip(case.audio, LONGEST_S) if case.audio else None
        microphone = Microphone(until_speech_ends(samples)) if timed and samples is not None else None
        started = time.perf_counter()
        turn = self._turn(case, microphone or (None if samples is None else [samples]))
        if turn is None:
            stretches = (
                () if samples is None else transcribe([samples], self._source, self._interpreter.engines)
            )
            return Outcome(case, " ".join(each.transcript.text for each in stretches), "", "untranslated")
        delay_s = None
        if timed and self._sound(turn):
            delay_s = microphone.since_end_s if microphone else time.perf_counter() - started
        methods = tuple(dict.fromkeys(_methods(turn)))
        return Outcome(case, turn.heard, turn.translation, turn.verdict, turn.findings, methods, delay_s)

    def close(self) -> None:
        self._interpreter.forget()

    def _turn(self, case: Case, chunks: Iterable[Samples] | None) -> Turn | None:
        """None where only prepared phrases can be translated, and this is none of them."""
        try:
            if chunks is None:
                return self._interpreter.translate(case.said, self._source)
            return next(
                each for each in self._interpreter.hear(chunks, self._source) if isinstance(each, Turn)
            )
        except Unavailable:
            return None

    def _sound(self, turn: Turn | None) -> bool:
        """Whether anything reached the listener: its first sound, or with no voice its text."""
        try:
            return turn is not None and (
                any(self._interpreter.speak(self._interpreter.accept(turn))) or not self.voice
            )
        except InputError:  # there is no translation to accept, or none that the voice can say
            return False


def _methods(turn: Turn) -> Iterator[str]:
    return ("prepared phrases" if part.phrase else part.method for part in turn.parts if part.method)
