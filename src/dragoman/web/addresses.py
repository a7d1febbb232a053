"""Where the server can be reached."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil

from dragoman.errors import InputError
from dragoman.web.certificate import Certificate

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Lan:
    address: IPv4Address
    port: int
    certificate: Certificate

    @property
    def url(self) -> str:
        return f"https://{self.address}:{self.port}/"


@dataclass(frozen=True)
class Addresses:
    """Plain HTTP is on `port`: the whole page for this computer, and for others only the way to HTTPS."""

    port: int
    lan: Lan | None = None

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/"

    @property
    def help_url(self) -> str | None:
        return f"http://{self.lan.address}:{self.port}/" if self.lan else None

    @property
    def names(self) -> set[str]:
        return {LOOPBACK, "localhost", *([str(self.lan.address)] if self.lan else [])}


def lan_address() -> IPv4Address:
    """This computer's private address. Routers and hotspots mostly use 192.168; containers and VPNs mostly not."""
    states = psutil.net_if_stats()
    found = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    private = [address for address in found if address.is_private and not address.is_loopback]
    if not private:
        raise InputError("this computer is on no private network; join one, or give --address")
    return min(private, key=lambda address: (address.is_link_local, address.packed[0] != 192, address))
