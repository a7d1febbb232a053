"""Which devices may use the server, and the invitations that let a new one in."""

import hashlib
import secrets
import time
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from dragoman.errors import InputError
from dragoman.storage import home, replacing
from dragoman.web import limits
from dragoman.web.limits import Refused

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without those that are mistaken for each other
CODE_LENGTH = 10


@dataclass(frozen=True)
class Device:
    """The `host` is the computer that runs Dragoman. `staff` open rooms; a `guest` sits in one, for one visit."""

    id: str
    kind: Literal["host", "staff", "guest"]
    name: str = ""
    paired: date = field(default_factory=date.today)


HOST = Device("host", "host")


@dataclass(frozen=True)
class Invitation:
    """To the patient's seat in one visit or, without a `visit`, to become a staff device."""

    visit: str | None
    name: str
    expires_s: float


_Stored = TypeAdapter(dict[str, Device])


class Devices:
    """Staff devices are remembered between runs, by the hash of their secret. Guests never reach the disk."""

    def __init__(self) -> None:
        self._path = home() / "devices.json"
        self._invitations: dict[str, Invitation] = {}
        try:
            self._paired = _Stored.validate_json(self._path.read_bytes()) if self._path.is_file() else {}
        except ValidationError as error:
            raise InputError(f"{self._path} is damaged; delete it, and pair the devices again") from error

    def staff(self) -> list[Device]:
        return [device for device in self._paired.values() if device.kind == "staff"]

    def find(self, secret: str) -> Device | None:
        return self._paired.get(_digest(secret))

    def invite(self, visit: str | None, name: str = "") -> str:
        """A code that works once. It replaces any earlier one for the same purpose."""
        now = time.monotonic()
        self._invitations = {
            code: other
            for code, other in self._invitations.items()
            if other.expires_s > now and other.visit != visit
        }
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self._invitations[code] = Invitation(visit, name, now + limits.INVITATION_S)
        return code

    def redeem(self, code: str) -> Invitation:
        invitation = self._invitations.pop("".join(filter(str.isalnum, code.upper())), None)
        if not invitation or invitation.expires_s < time.monotonic():
            raise Refused(403, "this code is wrong, used or too old; ask for a new one")
        return invitation

    def pair(self, invitation: Invitation) -> tuple[Device, str]:
        """The new device, and the secret that it must present."""
        device = Device(secrets.token_hex(8), "guest" if invitation.visit else "staff", invitation.name)
        secret = secrets.token_urlsafe(32)
        self._keep(self._paired | {_digest(secret): device})
        return device, secret

    def unpair(self, device_id: str) -> None:
        self._keep({digest: device for digest, device in self._paired.items() if device.id != device_id})

    def _keep(self, paired: dict[str, Device]) -> None:
        before, self._paired = self.staff(), paired
        if self.staff() != before:
            with replacing(self._path) as draft:
                draft.touch(mode=0o600)
                draft.write_bytes(_Stored.dump_json({k: d for k, d in paired.items() if d.kind == "staff"}))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
