"""What the patient reads on the page and is told about her turns, in the pack's labels.toml and turns.toml."""

from collections.abc import Iterator, Mapping

from dragoman.packs import Pack
from dragoman.teach.curriculum import blanks, marks
from dragoman.teach.curriculum.prompt import SCREEN, TEXTS, Prompt

_PATIENT_LABELS = (
    *(
        "talk",
        "listening",
        "tap_to_finish",
        "tap_to_listen",
        "cannot_hear",
        "replay",
        "slower",
        "stop",
        "about",
    ),
    *(
        "pain",
        "person",
        "close",
        "type",
        "send",
        "patient",
        "did_you_say",
        "say_again",
        "tap_for_sound",
        "ended",
    ),
)
_FILES = ("labels", "turns")


def screen_prompts(source: Pack) -> Iterator[Prompt]:
    for name in _FILES:
        for key, text in source.data(name).items():
            if name == "turns" or key in _PATIENT_LABELS:
                slots = blanks.slots_in(text)
                hint = source.message(TEXTS, "screen") + f" {source.message(TEXTS, 'keep')}" * bool(slots)
                yield Prompt(
                    f"{SCREEN}{name}.{key}", "phrases", text, source.tag, "", hint, "template", slots
                )


def held_screen(pack: Pack) -> Iterator[str]:
    """The ids of those that the pack has from elsewhere than the answers."""
    return (
        f"{SCREEN}{name}.{key}" for name in _FILES for key in marks.unmarked(pack.folder / f"{name}.toml")
    )


def write_screen(pack: Pack, answered: Mapping[str, str]) -> None:
    """`answered` is by the prompts' ids."""
    for name in _FILES:
        path, start = pack.folder / f"{name}.toml", f"{SCREEN}{name}."
        own = {id: text for id, text in answered.items() if id.startswith(start)}
        if own or path.is_file():
            document = marks.read_toml(path)
            marks.merge_table(
                document, {id.removeprefix(start): blanks.as_template(own[id], "") for id in own}
            )
            marks.write_toml(path, document)
