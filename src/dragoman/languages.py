"""What each language can do on this machine, and installing or removing what it needs."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman import facts
from dragoman.engines import Engines
from dragoman.errors import Unavailable
from dragoman.models.catalogue import PIVOT, Model, catalogue
from dragoman.models.choice import Standing
from dragoman.packs import Pack, installing
from dragoman.packs.installing import export as export_pack
from dragoman.translate import taught
from dragoman.translate.phrasebook import Phrasebook

__all__ = [
    "Survey",
    "export_pack",
    "install",
    "install_pack",
    "models_in_use",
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
    taught: bool
    """Then `to_english` and `from_english` are of the way to and from its `source`."""
    source: str
    phrasebook_only: tuple[str, ...]
    """The directions, such as "en>so", whose free translations are all held."""


def survey(engines: Engines, pack: Pack) -> Survey:
    """Opens no connection and loads no model."""
    language, own_voices = catalogue().language(pack.tag), engines.own_voices(pack)
    fetched = [engines.chooser.standing(ranked) for ranked in _jobs(engines, pack).values()]
    hearing, to_english, from_english, voice = (
        Standing("ready", name, {}) if name and standing.state in ("ready", "none") else standing
        for name, standing in zip(_own_models(engines, pack), fetched, strict=True)
    )
    wanted = {standing.model for standing in fetched if standing.state == "not installed"}
    percent, hears = language.word_error_percent, bool(language.recognisers)
    if pack.learned("recogniser"):
        percent, hears = pack.scores("recogniser").get("word_errors"), True
    return Survey(
        pack.tag,
        pack.name,
        pack.own_name,
        pack.right_to_left,
        installed=not wanted and all(standing.state != "unavailable" for standing in (hearing, voice)),
        download_mb=sum(catalogue().model(name).size_mb for name in wanted if name),
        hearing=hearing,
        hearing_quality=_quality(percent) if hears else "no usable recogniser",
        word_error_percent=percent,
        to_english=to_english,
        from_english=from_english,
        voice=voice,
        voices=(
            *own_voices,
            *(model.name for model in engines.chooser.voices(pack.tag) if engines.store.has(model)),
        ),
        checked="facts" if facts.is_complete(pack) else "digits",
        note=str(pack.data("pack").get("dialect", "")) if pack.source else language.note,
        taught=bool(pack.source),
        source=pack.source,
        phrasebook_only=tuple(way for way, chosen in taught.choices(pack).items() if chosen.weak),
    )


def install(engines: Engines, packs: Sequence[Pack]) -> list[str]:
    """Fetch all that these languages need, with English and with the installed ones. Returns what is lacking."""
    english, lacking = engines.shelf.find(PIVOT), []
    sources = filter(None, (engines.shelf.get(pack.source) for pack in packs if pack.source))
    for pack in {pack.tag: pack for pack in (*packs, *sources, english)}.values():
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
    needed = {model.name for other in others for model in _models(engines, other, others)}
    unneeded = [model for model in _models(engines, pack, list(engines.shelf)) if model.name not in needed]
    gone = [model.name for model in unneeded if model.repo and engines.store.has(model)]
    for model in unneeded:
        engines.store.remove(model)
    if pack.folder.parent == installing.installed(pack.tag).parent:
        installing.uninstall(pack.tag)
        gone.append(f"the {pack.name} pack")
    return gone


def models_in_use(engines: Engines, packs: Sequence[Pack]) -> list[Model]:
    """The best that is here for each job of these languages, and what those share."""
    pairs = (engines.chooser.translators(a.tag, b.tag) for a, b in itertools.permutations(packs, 2))
    jobs = [
        *(ranked for pack in packs for ranked in _jobs(engines, pack).values()),
        *pairs,
        [engines.encoder_model],
    ]
    best = [model for ranked in jobs for model in list(filter(engines.store.has, ranked))[:1]]
    return list(dict.fromkeys([*best, *(catalogue().model(model.needs) for model in best if model.needs)]))


def install_pack(path: Path) -> Pack:
    """From a pack's file or folder. The version that it replaces is kept for `restore_pack`."""
    return installing.install(path, _try_out)


def unpack_pack(path: Path, folder: Path) -> Pack:
    """Into a new folder, to go on teaching it."""
    return installing.unpack(path, folder, _try_out)


def restore_pack(tag: str) -> Pack:
    """Swap an installed pack with the version before it."""
    return install_pack(installing.restorable(tag))


def _quality(word_error_percent: float | None) -> str:
    if word_error_percent is None or word_error_percent >= FAIR_PERCENT:
        return "poor"
    return "good" if word_error_percent < GOOD_PERCENT else "fair"


def _try_out(pack: Pack) -> None:
    """Load what it has learned, and its phrases: every conversation reads those, so a fault would stop them all."""
    engines = Engines([pack.folder])
    Phrasebook.load(engines.shelf, site=False)
    engines.reader(pack)
    if pack.scores("recogniser"):
        engines.recogniser(pack)
    for way in taught.choices(pack):
        if len(ends := [end for end in map(engines.shelf.get, way.split(">")) if end]) == 2:
            engines.routes(*ends).text[0].translate("1")


def _own_models(engines: Engines, pack: Pack) -> list[str]:
    """For each of the `_jobs`, the name of what the pack itself has learned, if anything."""
    chosen, ways = taught.choices(pack), ((pack.tag, pack.source), (pack.source, pack.tag))
    translators = (chosen.get(taught.direction(*way)) for way in ways)
    return [
        "taught recogniser" if pack.learned("recogniser") else "",
        *(taught.NAMES[each.use] if each else "" for each in translators),
        next(iter(engines.own_voices(pack)), ""),
    ]


def _jobs(engines: Engines, pack: Pack) -> dict[str, list[Model]]:
    """What each job takes from the catalogue, best first."""
    chooser, (hears, to_source, from_source, speaks) = engines.chooser, _own_models(engines, pack)
    return {
        f"hearing {pack.name}": [] if hears else chooser.recognisers(pack.tag),
        f"{pack.name} to English": [] if to_source else chooser.translators(pack.tag, PIVOT),
        f"from English to {pack.name}": [] if from_source else chooser.translators(PIVOT, pack.tag),
        f"speaking {pack.name}": engines.lenders() if speaks else chooser.voices(pack.tag),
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
