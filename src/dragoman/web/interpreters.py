"""A visit's interpreter, and where its models run."""

from typing import Protocol

from dragoman.errors import ModelError
from dragoman.interpreter import Interpreter
from dragoman.web import records
from dragoman.web.installer import Installer
from dragoman.web.messages import Languages
from dragoman.web.records import Record


class Lost(ModelError):
    """The process that was doing the work has gone. Another will take the next turn."""


class VisitInterpreter(Interpreter):
    def abilities(self) -> list[Record]:
        """Load both languages, and say what each can do."""
        self.prepare()
        return [records.abilities(self, pack) for pack in self.languages]

    def close(self) -> None:
        self.forget()


class Interpreters(Protocol):
    count: int
    """Of the processes that should be interpreting."""

    def running(self) -> int: ...

    def new(self, languages: Languages, installer: Installer) -> VisitInterpreter: ...


class InProcess:
    count = 1

    def running(self) -> int:
        return self.count

    def new(self, languages: Languages, installer: Installer) -> VisitInterpreter:
        return VisitInterpreter(languages.clinician, languages.patient, installer.engines)
