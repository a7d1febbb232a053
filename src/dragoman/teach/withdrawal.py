"""Taking a speaker's voice out of a pack."""

from dragoman.errors import InputError
from dragoman.packs import Pack, installing
from dragoman.packs.pack import LEARNED, MANIFEST
from dragoman.storage import delete, settled, sweep
from dragoman.teach.building import WORK, scores
from dragoman.teach.curriculum import publish
from dragoman.teach.lessons import Lessons


def withdraw(pack: Pack, name: str) -> list[str]:
    """Delete a speaker's recordings and all that was built from them. Returns the parts that went.

    The pack's installed copy and the version before it lose them too. Files that were exported are out of reach.
    If it is interrupted, run it again.
    """
    if Lessons(pack).person(name).voice == "none":
        raise InputError(f"nobody called {name!r} has agreed to be recorded for {pack.name}")
    folders = (settled(where(pack.tag)) for where in (installing.installed, installing.previous))
    copies = [Pack.open(folder) for folder in folders if (folder / MANIFEST).is_file()]
    gone = [part for each in (pack, *copies) if each.source for part in _withdraw(Lessons(each), name)]
    return list(dict.fromkeys(gone))


def _withdraw(lessons: Lessons, name: str) -> list[str]:
    pack = lessons.pack
    if lessons.person(name).voice == "none":
        return []
    name = lessons.consent(name, voice="withdrawn").name
    built = scores(pack)
    gone = [
        part
        for part in ("voice", "recogniser")
        if name in built.get(part, {"speakers": ()}).get("speakers", [name])
    ]
    if pack.learned("piper"):  # it was trained elsewhere, on recordings that may be this speaker's
        gone.append("piper")
    for part in gone:
        delete(pack.folder / LEARNED / part)
    for part in ("voice", "recogniser"):
        sweep(pack.folder / LEARNED / part)
        delete(pack.folder / WORK / part)
    lessons.delete_recordings([each.id for each in lessons.recordings() if each.speaker == name])
    publish(lessons)
    return gone
