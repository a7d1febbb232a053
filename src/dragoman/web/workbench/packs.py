"""Beginning a language, describing it, and who teaches it."""

from collections import Counter
from typing import Any

from fastapi import APIRouter

from dragoman.engines import Engines
from dragoman.errors import InputError
from dragoman.languages import unpack_pack
from dragoman.packs import Pack, installing
from dragoman.teach.building import PARTS
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Person
from dragoman.teach.withdrawal import withdraw
from dragoman.teach.workshop import describe, new_pack
from dragoman.web.api.languages import Labels
from dragoman.web.clinic import HOST_ONLY, TheClinic
from dragoman.web.messages import Name, Strict
from dragoman.web.records import Record, language_record
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import Named, TheEngines, TheLessons
from dragoman.web.workbench.transfer import TheUpload

router = APIRouter(tags=["packs and people"])

LABELS = "workbench"


class Details(Strict):
    name: Name = ""
    own_name: Name = ""
    dialect: Name = ""
    licence: Name = ""
    right_to_left: bool = False


class NewLanguage(Details):
    tag: Name
    source: Name


class Agreement(Named):
    """What is left false stays as it was. One who is `new` may not take another volunteer's name."""

    new: bool = False
    words: bool = False
    voice: bool = False


@router.get("/labels")
def page_languages(engines: TheEngines) -> list[Record]:
    """The languages that the workbench's own words are in."""
    return [language_record(pack) for pack in engines.shelf if pack.data(LABELS)]


@router.get("/labels/{tag}")
def labels(tag: str, engines: TheEngines) -> Labels:
    """The conversation page's words with the workbench's. A language that lacks the latter gets English."""

    def words(pack: Pack) -> dict[str, Any]:
        return pack.data("labels") | pack.data(LABELS)

    english, wanted = engines.shelf.find("en"), engines.shelf.get(tag)
    pack = wanted if wanted and wanted.data(LABELS) else english
    return Labels(pack.tag, pack.right_to_left, words(pack), words(english))


@router.get("/packs")
def list_packs(engines: TheEngines) -> Record:
    """The `packs` being taught, the `problems` of any that cannot be opened, and the `sources` to teach from."""
    packs, problems = [], []
    for folder in desk.folders(engines).values():
        try:
            packs.append(_record(engines, Lessons(Pack.open(folder))))
        except InputError as error:
            problems.append(str(error))
    sources = [pack for pack in engines.shelf if not pack.source and (pack.folder / "phrases.tsv").is_file()]
    return {"packs": packs, "problems": problems, "sources": [language_record(pack) for pack in sources]}


@router.post("/packs", status_code=201)
def begin(new: NewLanguage, engines: TheEngines) -> Record:
    tag, known = new.tag.strip().replace("_", "-"), engines.shelf.get(new.tag)
    details = {key: value for key, value in new.model_dump(exclude={"tag", "source"}).items() if value}
    if new.name and not (known or new.own_name):
        details["own_name"] = new.name
    return language_record(new_pack(desk.vacant(engines, tag), tag, new.source, engines.shelf, **details))


@router.put("/packs", status_code=201, dependencies=HOST_ONLY)
def go_on(upload: TheUpload, engines: TheEngines) -> Record:
    """Open a pack's file, to go on teaching it."""
    pack = Lessons(unpack_pack(upload.path, upload.folder / "pack")).pack
    engines.shelf.find(pack.source)
    desk.teaching().mkdir(exist_ok=True)
    return language_record(Pack.open(pack.folder.rename(desk.vacant(engines, pack.tag))))


@router.get("/packs/{tag}")
def pack(lessons: TheLessons, engines: TheEngines) -> Record:
    """A pack, how much it holds, and its contributors."""
    return _record(engines, lessons)


@router.post("/packs/{tag}/details", status_code=204, dependencies=HOST_ONLY)
def set_details(details: Details, lessons: TheLessons, clinic: TheClinic) -> None:
    agreed_to = lessons.pack.data("pack").get("licence")
    if agreed_to and details.licence not in ("", agreed_to) and any(map(_has_agreed, lessons.people())):
        raise InputError(f"the volunteers agreed to the licence {agreed_to}, so it cannot be changed here")
    desk.changed(clinic, describe(lessons.pack, **details.model_dump(exclude_unset=True)))


@router.post("/packs/{tag}/people")
def agree(agreement: Agreement, lessons: TheLessons) -> Person:
    """Record a contributor's consent."""
    if agreement.new and _has_agreed(known := lessons.person(agreement.name)):
        raise InputError(f"{known.name} is here already; if that is not you, choose another name")
    if not (agreement.words or agreement.voice):
        raise InputError("tick what you agree to; a name alone is not kept")
    return lessons.consent(
        agreement.name, words="given" if agreement.words else None, voice="given" if agreement.voice else None
    )


@router.post("/packs/{tag}/people/withdraw", status_code=204, dependencies=HOST_ONLY)
def withdraw_speaker(speaker: Named, lessons: TheLessons, clinic: TheClinic) -> None:
    """Delete a speaker's recordings, and what was built from them."""
    withdraw(lessons.pack, speaker.name)
    clinic.installer.renew()


def _has_agreed(person: Person) -> bool:
    return "given" in (person.words, person.voice)


def _record(engines: Engines, lessons: Lessons) -> Record:
    pack, manifest = lessons.pack, lessons.pack.data("pack")
    answers = Counter(pair.author for pair in lessons.pairs())
    reviews = Counter(review.reviewer for review in lessons.reviews() if review.approved is not None)
    recorded_s: dict[str, float] = {}
    for take in lessons.recordings():
        recorded_s[take.speaker] = recorded_s.get(take.speaker, 0) + take.duration_s
    people = [
        vars(one)
        | {
            "answers": answers[one.name],
            "reviews": reviews[one.name],
            "recorded_s": recorded_s.get(one.name, 0),
        }
        for one in lessons.people()
    ]
    return language_record(pack) | {
        "source": language_record(engines.shelf.find(pack.source)),
        "dialect": manifest.get("dialect", ""),
        "licence": manifest.get("licence", ""),
        "pairs": answers.total(),
        "recorded_s": sum(recorded_s.values()),
        "people": people,
        "built": [part for part in PARTS if pack.learned(part)],
        "installed": installing.installed(pack.tag).is_dir(),
        "restorable": installing.previous(pack.tag).is_dir(),
    }
