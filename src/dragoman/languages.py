"""What each language can do on this machine, and installing or removing what it needs."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.engines import Engines
from dragoman.errors import Unavailable
from dragoman.facts import FactsReader
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import Standing
from dragoman.models.encoder import MODEL as ENCODER
from dragoman.packs import Pack, Shelf, installing
from dragoman.packs.installing import export as export_pack
from dragoman.translate import taught
from dragoman.translate.phrasebook import Phrasebook

__all__ = [
    "Survey",
    "export_pack",
    "install",
    "install_pack",
    "remove",
    "restore_pack",
    "survey",
    "unpack_pack",
]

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
    if pack.folder.parent == installing.installed(pack.tag).parent:
        installing.uninstall(pack.tag)
        gone.append(f"the {pack.name} pack")
    return gone


def install_pack(path: Path) -> Pack:
    """From a pack's file or folder. The version that it replaces is kept for `restore_pack`."""
    return installing.install(path, _try_out)


def unpack_pack(path: Path, folder: Path) -> Pack:
    """Into a new folder, to go on teaching it."""
    return installing.unpack(path, folder, _try_out)


def restore_pack(tag: str) -> Pack:
    """Swap an installed pack with the version before it."""
    return install_pack(installing.restorable(tag))


def _try_out(pack: Pack) -> None:
    """Every conversation reads these of every pack, so a fault in one would stop them all."""
    Phrasebook.load(Shelf([pack.folder]), site=False)
    FactsReader(pack)
    taught.choices(pack)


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
