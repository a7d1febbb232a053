"""Opening a room, and letting devices in and out."""

from dataclasses import dataclass

import segno
from fastapi import APIRouter, Request, Response

from dragoman.web import limits
from dragoman.web.clinic import HOST_ONLY, Clinic, Staff, TheClinic
from dragoman.web.devices import Device
from dragoman.web.guard import COOKIE
from dragoman.web.limits import Refused
from dragoman.web.messages import Languages, Name, Resumed, Strict
from dragoman.web.room import Room

router = APIRouter(tags=["rooms and devices"])

COOKIE_S = 400 * 24 * 3600  # the longest that browsers keep one


class SeatKey(Strict):
    seat: Name


class NewRoom(Languages):
    resumes: Resumed | None = None


class NewDevice(Strict):
    name: Name


class Code(Strict):
    code: Name


@dataclass(frozen=True)
class Admission:
    seat: str | None
    """None for a staff device, which goes on to open a room of its own."""


@dataclass(frozen=True)
class Invite:
    code: str
    url: str
    qr: str
    """The URL, as a data URI of an SVG picture."""
    expires_in_s: int
    help_url: str | None
    fingerprint: str | None


@dataclass(frozen=True)
class Me:
    kind: str
    lan: bool


@router.get("/me")
async def me(request: Request, clinic: TheClinic) -> Me:
    """Whether this device is the host, staff or a guest, and whether other devices can connect."""
    return Me(request.state.device.kind, clinic.addresses.lan is not None)


@router.post("/rooms", status_code=201)
async def open_room(new: NewRoom, clinic: TheClinic, device: Staff) -> SeatKey:
    """Open a room. The key to its clinician's seat works only from this device."""
    languages = Languages(clinician=new.clinician, patient=new.patient)
    return SeatKey(seat=clinic.open_room(languages, device, new.resumes).key)


@router.post("/rooms/invite")
async def invite_patient(key: SeatKey, clinic: TheClinic, device: Staff) -> Invite:
    """A code for the patient's seat in the current visit."""
    return _invite(clinic, _own_room(clinic, key, device).visit.id)


@router.post("/rooms/dismiss", status_code=204)
async def dismiss_patient(key: SeatKey, clinic: TheClinic, device: Staff) -> None:
    """Take the patient's devices out of the room."""
    clinic.dismiss_patients(_own_room(clinic, key, device))


@router.get("/devices", dependencies=HOST_ONLY)
async def list_devices(clinic: TheClinic) -> list[Device]:
    """The staff devices."""
    return clinic.devices.staff()


@router.post("/devices/invite", dependencies=HOST_ONLY)
async def invite_staff(device: NewDevice, clinic: TheClinic) -> Invite:
    """A code that pairs a staff device until it is unpaired."""
    if not clinic.addresses.lan:
        raise Refused(409, "other devices can connect only after `dragoman serve --lan`")
    return _invite(clinic, None, device.name)


@router.delete("/devices/{id}", status_code=204, dependencies=HOST_ONLY)
async def unpair(id: str, clinic: TheClinic) -> None:
    """Unpair a device, and end its connections."""
    clinic.unpair(id)


@router.post("/pair")
async def pair(code: Code, request: Request, response: Response, clinic: TheClinic) -> Admission:
    """Use a code. A device that was not paired gets its cookie."""
    clinic.pairing_rate.spend(request.client.host if request.client else "")
    invitation = clinic.devices.redeem(code.code)
    room = next((room for room in clinic.rooms if room.visit.id == invitation.visit), None)
    if invitation.visit and not room:
        raise Refused(403, "the visit that this code was for has ended; ask for a new one")
    device = request.state.device
    if not device or device.kind == "guest":
        device, secret = clinic.devices.pair(invitation)
        lifetime_s = None if room else COOKIE_S
        response.set_cookie(COOKIE, secret, lifetime_s, secure=True, httponly=True, samesite="strict")
    return Admission(room.seat("patient", device).key if room else None)


def _own_room(clinic: Clinic, key: SeatKey, device: Device) -> Room:
    room, seat = clinic.find(key.seat, device)
    if seat.role != "clinician":
        raise Refused(403, "only the clinician's device can do this")
    return room


def _invite(clinic: Clinic, visit: str | None, name: str = "") -> Invite:
    addresses, lan = clinic.addresses, clinic.addresses.lan
    code = clinic.devices.invite(visit, name)
    url = f"{(lan or addresses).url}#code={code}"  # a fragment is in no request line and no log
    qr = segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)
    fingerprint = lan.certificate.fingerprint if lan else None
    return Invite(code, url, qr, limits.INVITATION_S, addresses.help_url, fingerprint)
