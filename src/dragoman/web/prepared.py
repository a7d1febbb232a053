"""Turns that are tapped, not spoken or typed."""

from collections.abc import Mapping

from dragoman.interpreter import Interpreter
from dragoman.packs import Pack
from dragoman.translate.phrasebook import medication
from dragoman.turn import Part, Turn

LABELS_METHOD = "prepared phrase, not reviewed"
SCORES = {str(score): str(score) for score in range(11)}


def tapped(interpreter: Interpreter, id: str, source: str, values: Mapping[str, object]) -> Turn:
    """From the phrasebook; or from the packs' labels, which have the picture answers in more languages."""
    book = interpreter.engines.phrasebook()
    packs = sorted(interpreter.languages, key=lambda pack: pack.tag != source)
    if not all(book.can_render(id, pack.tag, values) for pack in packs):
        heard, translation = (_saying(pack, id, values) for pack in packs)
        if heard and translation:
            part = Part(heard, translation, LABELS_METHOD, id if id in book else None)
            return Turn(source, packs[1].tag, heard, translation, LABELS_METHOD, "speak", parts=(part,))
    return interpreter.phrase(id, source, values)


def prescribed(interpreter: Interpreter, source: str, values: Mapping[str, object]) -> Turn:
    """A medication form, as one turn."""
    phrases = medication(interpreter.engines.phrasebook(), source, values)
    return interpreter.phrases([(phrase.id, phrase.values) for phrase in phrases], source)


def read_back(turn: Turn, pack: Pack) -> Turn:
    """What the speaker of a held turn is asked aloud, in her own language alone."""
    question = f"{pack.data('labels').get('did_you_say', '')} {turn.heard}"
    return words(question.strip(), pack.tag) if turn.heard else say_again(pack)


def say_again(pack: Pack) -> Turn:
    return words(pack.data("labels").get("say_again", ""), pack.tag)


def words(text: str, language: str) -> Turn:
    """Words to be said as they are."""
    return Turn(language, language, text, text, "", "speak", parts=(Part(text, text, ""),))


def _saying(pack: Pack, id: str, values: Mapping[str, object]) -> str | None:
    labels = pack.data("labels")
    text: str = labels.get("sayings", {}).get(id, "")
    for name, value in values.items():
        word = {"place": labels.get("places", {}), "score": SCORES}.get(name, {}).get(str(value))
        if not word or f"{{{name}}}" not in text:
            return None
        text = text.replace(f"{{{name}}}", word)
    return text if "{" not in text else None
