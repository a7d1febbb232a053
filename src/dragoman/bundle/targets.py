"""The kinds of computer that a bundle can be for."""

import platform
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from packaging import tags
from packaging.markers import default_environment

from dragoman.errors import InputError

GLIBC_MINOR = 28  # Debian 10, Ubuntu 20.04
MACOS = (14, 0)
OLDEST_PYTHON = (3, 11)


def _manylinux(machine: str) -> tuple[str, ...]:
    versions = (f"manylinux_2_{minor}" for minor in range(GLIBC_MINOR, 4, -1))
    return tuple(f"{name}_{machine}" for name in (*versions, "manylinux2014", "manylinux2010", "manylinux1"))


SYSTEMS = {
    "linux": ("linux", "x86_64", _manylinux("x86_64")),
    "linux-arm": ("linux", "aarch64", _manylinux("aarch64")),
    "macos": ("darwin", "arm64", tuple(tags.mac_platforms(MACOS, "arm64"))),
    "macos-intel": ("darwin", "x86_64", tuple(tags.mac_platforms(MACOS, "x86_64"))),
    "windows": ("win32", "AMD64", ("win_amd64",)),
}
"""`sys.platform`, `platform.machine()`, and the platforms of the wheels that it takes, best first."""


@dataclass(frozen=True)
class Target:
    system: str
    machine: str
    platforms: tuple[str, ...]
    python: tuple[int, int]

    @classmethod
    def of(cls, system: str | None = None, python: str | None = None) -> Self:
        """What is not given is as on this computer."""
        version = sys.version_info[:2]
        if python is not None:
            version = (3, int(found[1])) if (found := re.fullmatch(r"3\.(\d\d)(\.\d+)?", python)) else (0, 0)
        if version < OLDEST_PYTHON:
            raise InputError(f"Dragoman does not run on Python {python}; give 3.11 or a later one")
        if system is None:
            # A wheel for plain "linux" was built against this computer's own libraries.
            portable = tuple(name for name in tags.platform_tags() if not name.startswith("linux_"))
            return cls(sys.platform, platform.machine(), portable, version)
        if system not in SYSTEMS:
            raise InputError(f"unknown system {system!r}; choose from {', '.join(SYSTEMS)}")
        return cls(*SYSTEMS[system], version)

    def __str__(self) -> str:
        return f"Python {self.version} on {self.markers['platform_system']} {self.machine}".replace(
            "Darwin", "macOS"
        )

    @property
    def version(self) -> str:
        return ".".join(map(str, self.python))

    @cached_property
    def tags(self) -> frozenset[tags.Tag]:
        interpreter = "cp" + self.version.replace(".", "")
        return frozenset(tags.cpython_tags(self.python, [interpreter], self.platforms)) | frozenset(
            tags.compatible_tags(self.python, interpreter, self.platforms)
        )

    @property
    def markers(self) -> dict[str, str]:
        """What a requirement's conditions are tested against."""
        windows = self.system == "win32"
        return {name: str(value) for name, value in default_environment().items()} | {
            "sys_platform": self.system,
            "os_name": "nt" if windows else "posix",
            "platform_system": "Windows" if windows else self.system.capitalize(),
            "platform_machine": self.machine,
            "python_version": self.version,
            "python_full_version": f"{self.version}.99",
        }
