"""Starting a language, and describing it."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import tomlkit
from babel import Locale, UnknownLocaleError

from dragoman.errors import InputError
from dragoman.packs import Pack, Shelf
from dragoman.packs.pack import FORMAT, LANGUAGE_TAG, MANIFEST
from dragoman.storage import lock, replacing
from dragoman.teach.lessons import MAX_NAME_CHARACTERS, Lessons, tidy

if TYPE_CHECKING:
    from dragoman.translate.rules import RuleModel, RuleTranslator

DETAILS = ("name", "own_name", "dialect", "licence", "right_to_left")


def new_pack(
    folder: Path, language: str, source: str, shelf: Shelf | None = None, **details: str | bool
) -> Pack:
    """Begin teaching `language` from `source`. A language that has a pack already starts from its files."""
    shelf = shelf or Shelf()
    known, bridge = shelf.get(language), shelf.find(source)
    tag = language.strip().replace("_", "-")
    if known and (not LANGUAGE_TAG.fullmatch(tag) or tag.casefold() == known.tag.casefold()):
        tag = known.tag
    if not LANGUAGE_TAG.fullmatch(tag):
        raise InputError(
            f"{language!r} is not a language tag; give its two or three letters, such as ay or mdw"
        )
    first, dash, rest = tag.partition("-")
    tag = first.lower() + dash + rest
    if tag == bridge.tag:
        raise InputError(f"{bridge.name} cannot be taught from itself; give two languages")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already and is not empty; give a new folder")
    manifest = {"format": FORMAT, "tag": tag, **_names(tag, known), "source": bridge.tag}
    with replacing(folder) as draft:
        draft.mkdir()
        for path in (
            (*known.folder.glob("*.toml"), known.folder / "phrases.tsv") if known and not known.source else ()
        ):
            if path.is_file():
                shutil.copyfile(path, draft / path.name)
        (draft / MANIFEST).write_text(tomlkit.dumps(manifest), "utf-8")
        Lessons(describe(Pack.open(draft), **details))
    return Pack.open(folder)


def describe(pack: Pack, **details: str | bool) -> Pack:
    """Set any of `DETAILS` in the manifest."""
    if unknown := details.keys() - set(DETAILS):
        raise InputError(f"a pack has no {min(unknown)}; it has {', '.join(DETAILS)}")
    tidied = {k: tidy(v, MAX_NAME_CHARACTERS) if isinstance(v, str) else v for k, v in details.items()}
    path = pack.folder / MANIFEST
    with lock(path), replacing(path) as draft:
        manifest = tomlkit.parse(path.read_text("utf-8-sig"))
        manifest.update({key: value for key, value in tidied.items() if value != ""})
        draft.write_text(tomlkit.dumps(manifest), "utf-8")
    return Pack.open(pack.folder)


def which_language(pack: Pack, language: str) -> str:
    """The tag of the pack's own language or of its source, given a tag or a name."""
    found = Shelf([pack.folder]).get(language)
    if not found or found.tag not in (pack.tag, pack.source):
        raise InputError(f"{pack.name} is taught between {pack.source} and {pack.tag}, not {language!r}")
    return found.tag


def rule_translator(pack: Pack, language: str, loaded: "RuleModel | None" = None) -> "RuleTranslator":
    """From one of the pack's two languages into the other. `loaded` saves reading its rules again."""
    from dragoman.translate.rules import RuleModel

    source = which_language(pack, language)
    if not (folder := pack.learned("rules")):
        raise InputError(f"{pack.name} has no rules yet; build it first")
    model = loaded or RuleModel(folder)
    return model.direction(source, pack.source if source == pack.tag else pack.tag)


def _names(tag: str, known: Pack | None) -> dict[str, str | bool]:
    if known:
        return {"name": known.name, "own_name": known.own_name, "right_to_left": known.right_to_left}
    try:
        locale = Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return {"name": Locale("en").languages.get(tag, tag)}
    name = locale.english_name or tag
    return {
        "name": name,
        "own_name": locale.display_name or name,
        "right_to_left": locale.text_direction == "rtl",
    }
