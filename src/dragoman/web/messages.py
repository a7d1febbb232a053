"""What a client may send over the WebSocket. docs/http.md describes each."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from dragoman.conversation import State
from dragoman.errors import InputError
from dragoman.speak.speaker import FASTEST, SLOWEST
from dragoman.web.limits import TEXT_CHARACTERS

Role = Literal["clinician", "patient"]
Name = Annotated[str, Field(max_length=100)]
Text = Annotated[str, Field(max_length=TEXT_CHARACTERS)]
Values = Annotated[dict[Name, Text | bool], Field(max_length=20)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Languages(Strict):
    clinician: Name
    patient: Name


class Settings(Strict):
    speed: float = Field(default=1.0, ge=SLOWEST, le=FASTEST)
    silent: bool = False
    voices: dict[Role, Name] = {}
    genders: dict[Role, Literal["female", "male"]] = {}


class Resumed(Strict):
    """A visit that was under way when the server stopped, and the number of its last entry."""

    visit: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
    settings: Settings = Settings()
    last: int = Field(ge=0, lt=2**31)


class Join(Strict):
    type: Literal["join"]
    seat: Name


class Talk(Strict):
    """With no role it is hands-free."""

    type: Literal["talk"]
    role: Role | None
    simultaneous: bool = False


class Signal(Strict):
    type: Literal["release", "cancel", "stop"]


class Say(Strict):
    type: Literal["say"]
    role: Role
    text: Text


class Tap(Strict):
    """A `phrase` is a turn. A `prompt` is only said to the patient, who asked for it."""

    type: Literal["phrase", "prompt"]
    role: Role = "clinician"
    id: Name
    values: Values = {}
    urgent: bool = False


class Medication(Strict):
    type: Literal["medication"]
    values: Values


class OnEntry(Strict):
    type: Literal["accept", "drop", "replay", "slower", "read_back"]
    number: int


class Correct(Strict):
    type: Literal["correct"]
    number: int
    text: Text


class Configure(Strict):
    type: Literal["settings"]
    settings: Settings


class NextPatient(Strict):
    type: Literal["next"]
    languages: Languages | None = None


class EarlierEntry(BaseModel):
    number: int
    state: State
    at: datetime
    corrects: int | None = None
    turn: dict[str, Any]


class Restore(Strict):
    type: Literal["restore"]
    entries: list[EarlierEntry]


Command = (
    Join | Talk | Signal | Say | Tap | Medication | OnEntry | Correct | Configure | NextPatient | Restore
)
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def parse(text: str) -> Command:
    try:
        return _COMMAND.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc'])) or 'message'}: {first['msg']}") from None
