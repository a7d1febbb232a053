"""The wheels of Dragoman and of all that it needs, for one kind of computer.

pip would test each requirement's conditions against this computer and not the target, so they are followed here.
"""

import logging
import subprocess
import sys
import tempfile
import zipfile
from collections import deque
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from dragoman.bundle.repacking import repack, wheel_tags
from dragoman.bundle.targets import Target
from dragoman.errors import InputError

log = logging.getLogger(__name__)

PROGRAM = "dragoman"


def gather(target: Target, folder: Path, extras: Sequence[str] = (), program: str = PROGRAM) -> list[Path]:
    """In the versions that are installed here, wherever the target has those."""
    offered = metadata.metadata(program).get_all("Provides-Extra") or []
    if unknown := [extra for extra in extras if extra not in offered]:
        raise InputError(f"there is no extra {unknown[0]!r}; choose from {', '.join(offered)}")
    # The program is on no registry, and one of its name there would be a stranger's.
    if not wheel_tags(own := metadata.distribution(program)) & target.tags:
        raise InputError(f"{program} was not installed by pip or uv, so it cannot be packed; install it so")
    wheels = {canonicalize_name(program): repack(own, folder)}
    wanted = deque([Requirement(f"{program}[{','.join(extras)}]"), Requirement("pip")])
    followed: set[tuple[str, str]] = set()
    while wanted:
        name = canonicalize_name((requirement := wanted.popleft()).name)
        if name not in wheels:
            wheels[name] = _wheel(requirement, target, folder)
        found = _opened(wheels[name])
        if not requirement.specifier.contains(found.version, prereleases=True):
            raise InputError(
                f"{target} needs {requirement}, and others need {found.version}; update them here"
            )
        for extra in ("", *sorted(requirement.extras)):
            if (name, extra) not in followed:
                followed.add((name, extra))
                wanted += (
                    needed
                    for needed in map(Requirement, found.requires or ())
                    if not needed.marker or needed.marker.evaluate(target.markers | {"extra": extra})
                )
    return list(wheels.values())


def _wheel(requirement: Requirement, target: Target, folder: Path) -> Path:
    asks = [f"{requirement.name}{requirement.specifier}"]
    for installed in list(metadata.distributions(name=requirement.name))[:1]:
        if requirement.specifier.contains(installed.version, prereleases=True):
            pythons = SpecifierSet(installed.metadata["Requires-Python"] or "")
            if wheel_tags(installed) & target.tags and target.markers["python_full_version"] in pythons:
                return repack(installed, folder)
            asks.insert(0, f"{requirement.name}=={installed.version.partition('+')[0]}")
    log.warning("fetching %s for %s", requirement.name, target)
    for ask in asks:
        if wheel := _download(ask, target, folder):
            return wheel
    raise InputError(
        f"pip found no wheel of {asks[-1]} for {target}; check the connection, or choose another --python"
    )


def _download(ask: str, target: Target, folder: Path) -> Path | None:
    """From wherever pip is set to look."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = [
            "--no-deps",
            "--only-binary=:all:",
            f"--python-version={target.version}",
            f"--dest={scratch}",
        ]
        options += [
            "--implementation=cp",
            "--retries=1",
            *(f"--platform={name}" for name in target.platforms),
        ]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, ask], capture_output=True)
        return next((wheel.replace(folder / wheel.name) for wheel in Path(scratch).glob("*.whl")), None)


def _opened(wheel: Path) -> metadata.Distribution:
    info = next(path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    return metadata.PathDistribution(info)
