"""What each language can do on this machine, and installing or removing what it needs."""

import contextlib
import itertools
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.engines import Engines
from dragoman.errors import InputError, Unavailable
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import Standing
from dragoman.models.encoder import MODEL as ENCODER
from dragoman.packs import Pack
from dragoman.storage import home, replacing

MAX_PACK_BYTES = 4 * 2**30
MAX_PACK_FILES = 100_000
GOOD_PERCENT, FAIR_PERCENT = 12, 22


@dataclass(frozen=True)
class Survey:
    tag: str
    name: str
    own_name: str
    right_to_left: bool
    installed: bool
    """Nothing more would be fetched for it."""
    download_mb: int
    hearing: Standing
    hearing_quality: str
    """good, fair, poor, or no usable recogniser."""
    word_error_percent: float | None
    to_english: Standing
    from_english: Standing
    voice: Standing
    voices: tuple[str, ...]
    """Those that can be used now."""
    checked: str
    """facts, or only digits."""
    note: str


def survey(engines: Engines, pack: Pack) -> Survey:
    """Opens no connection and loads no model."""
    language, jobs = catalogue().language(pack.tag), _jobs(engines, pack)
    hearing, to_english, from_english, voice = standings = [
        engines.chooser.standing(job) for job in jobs.values()
    ]
    wanted = {standing.model for standing in standings if standing.state == "not installed"}
    percent = language.word_error_percent
    quality = "no usable recogniser"
    if language.recognisers and percent is not None:
        quality = "good" if percent < GOOD_PERCENT else "fair" if percent < FAIR_PERCENT else "poor"
    return Survey(
        pack.tag,
        pack.name,
        pack.own_name,
        pack.right_to_left,
        installed=not wanted and all(standing.state != "unavailable" for standing in (hearing, voice)),
        download_mb=sum(catalogue().model(name).size_mb for name in wanted if name),
        hearing=hearing,
        hearing_quality=quality,
        word_error_percent=percent,
        to_english=to_english,
        from_english=from_english,
        voice=voice,
        voices=tuple(model.name for model in engines.chooser.voices(pack.tag) if engines.store.has(model)),
        checked="facts" if (pack.folder / "facts.toml").is_file() else "digits",
        note=language.note,
    )


def install(engines: Engines, packs: Sequence[Pack]) -> list[str]:
    """Fetch all that these languages need, with English and with the installed ones. Returns what is lacking."""
    english, lacking = engines.shelf.find(PIVOT), []
    for pack in {pack.tag: pack for pack in (*packs, english)}.values():
        for job, ranked in _jobs(engines, pack).items():
            try:
                if ranked:
                    engines.chooser.take(ranked, job)
            except Unavailable as error:
                lacking.append(str(error))
    installed = [pack for pack in engines.shelf if pack in packs or survey(engines, pack).installed]
    for source, target in itertools.permutations(installed, 2):
        ranked = engines.chooser.translators(source.tag, target.tag)
        if ranked and english not in (source, target) and (source in packs or target in packs):
            with contextlib.suppress(Unavailable):  # the pair goes through English
                engines.chooser.take(ranked, f"{source.name} to {target.name}")
    engines.encoder()
    return lacking


def remove(engines: Engines, pack: Pack) -> list[str]:
    """Delete the models that no other installed language uses, and an installed pack. Returns what went."""
    others = [other for other in engines.shelf if other != pack and survey(engines, other).installed]
    needed = {ENCODER, *(model.name for other in others for model in _models(engines, other, others))}
    unneeded = [model for model in _models(engines, pack, list(engines.shelf)) if model.name not in needed]
    gone = [model.name for model in unneeded if model.repo and engines.store.has(model)]
    for model in unneeded:
        engines.store.remove(model)
    if pack.folder.parent == home() / "packs":
        shutil.rmtree(pack.folder)
        gone.append(f"the {pack.name} pack")
    return gone


def install_pack(folder: Path) -> Pack:
    pack = Pack.open(folder)
    _copy(pack, installed := home() / "packs" / pack.tag)
    return Pack.open(installed)


def export_pack(pack: Pack, folder: Path) -> None:
    if folder.exists():
        raise InputError(f"{folder} exists already; give a new folder")
    _copy(pack, folder)


def _copy(pack: Pack, target: Path) -> None:
    paths = list(itertools.islice(pack.folder.rglob("*"), MAX_PACK_FILES + 1))
    if odd := next(
        (path for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())), None
    ):
        raise InputError(f"{odd} is not an ordinary file; a pack holds no links")
    if len(paths) > MAX_PACK_FILES or sum(path.stat().st_size for path in paths) > MAX_PACK_BYTES:
        raise InputError(
            f"{pack.folder} is over the limit of {MAX_PACK_FILES:,} files or {MAX_PACK_BYTES >> 30} GB"
        )
    if target.resolve().is_relative_to(pack.folder.resolve()) and target.resolve() != pack.folder.resolve():
        raise InputError(f"{target} is inside the pack; give a folder outside it")
    for path in pack.folder.glob("*.toml"):
        pack.data(path.stem)  # a file that cannot be read is refused now, not in a conversation
    with replacing(target) as draft:
        shutil.copytree(pack.folder, draft, copy_function=shutil.copyfile)


def _jobs(engines: Engines, pack: Pack) -> dict[str, list[Model]]:
    chooser = engines.chooser
    return {
        f"hearing {pack.name}": chooser.recognisers(pack.tag),
        f"{pack.name} to English": chooser.translators(pack.tag, PIVOT),
        f"from English to {pack.name}": chooser.translators(PIVOT, pack.tag),
        f"speaking {pack.name}": chooser.voices(pack.tag),
    }


def _models(engines: Engines, pack: Pack, others: Sequence[Pack]) -> list[Model]:
    pairs = (
        pair
        for other in others
        if other != pack and other.tag != PIVOT != pack.tag
        for pair in ((pack, other), (other, pack))
    )
    direct = [
        model for source, target in pairs for model in engines.chooser.translators(source.tag, target.tag)
    ]
    return list(dict.fromkeys([*itertools.chain(*_jobs(engines, pack).values()), *direct]))
