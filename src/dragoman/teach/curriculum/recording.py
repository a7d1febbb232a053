"""What to record next: the phrases that are played as they were said, and sentences that cover the sounds."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from dragoman.packs import Pack
from dragoman.packs.pack import MANIFEST
from dragoman.speak.taught import Pronouncer
from dragoman.teach.curriculum import blanks
from dragoman.teach.curriculum.answers import Answers
from dragoman.teach.curriculum.diphones import Phonetiser, Pool
from dragoman.teach.curriculum.marks import mark
from dragoman.teach.curriculum.phrase_table import answered_phrases, held_phrases
from dragoman.teach.curriculum.prompt import NUMBER, PHRASE, PLURAL
from dragoman.teach.curriculum.syllabus import Syllabus, syllabus_of, tokens
from dragoman.teach.held_out import draw
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Recording
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.sheet import REMOVED

PIECE, TEXT = "piece:", "text:"
MAX_TEXTS = 5_000
"""Of more, a fixed sample is taken: it has nearly all their sound pairs, and each word must be pronounced."""
_ONE_SENTENCE_IN = 3


@dataclass(frozen=True)
class RecordingPrompt:
    id: str
    text: str
    """In the taught language."""
    translation: str = ""


def recording_prompts(
    lessons: Lessons, speaker: str, count: int = 10, skip: Iterable[str] = ()
) -> list[RecordingPrompt]:
    """Phrases, slot values and numbers that nobody has recorded, and among them sentences for this speaker."""
    speaker, skipped, count = lessons.person(speaker).name, frozenset(skip), max(count, 0)
    pack, takes = lessons.pack, lessons.recordings()
    syllabus = syllabus_of(pack)
    answers = Answers.of(lessons, syllabus)
    recorded = {(take.prompt, tokens(take.text)) for take in takes}
    wanted = {p.id: p for p in _fixed(pack, syllabus, answers) if p.id not in skipped}
    fixed = [p for p in wanted.values() if (p.id, tokens(p.text)) not in recorded][:count]

    pool, translations = _pool(lessons, takes)
    own = [take.text for take in takes if take.speaker == speaker]
    texts = pool.choose(own, lambda text: TEXT + _name(text) in skipped, [prompt.text for prompt in fixed])
    sentences = (RecordingPrompt(TEXT + _name(text), text, translations.get(text, "")) for text in texts)
    phrases, chosen = iter(fixed), list[RecordingPrompt]()
    for number in range(len(own) + 1, len(own) + 1 + count):
        first, second = (phrases, sentences) if number % _ONE_SENTENCE_IN else (sentences, phrases)
        if not (prompt := next(first, None) or next(second, None)):
            break
        chosen.append(prompt)
    return chosen


def _fixed(pack: Pack, syllabus: Syllabus, answers: Answers) -> Iterator[RecordingPrompt]:
    """In the order in which they are asked for, but with the numbers straight after the emergency phrases."""
    texts = {id: wording.text for id, wording in answered_phrases(syllabus, answers, pack.tag)}
    texts |= held_phrases(pack)
    for asked in sorted(
        syllabus.prompts.values(), key=lambda p: (p.stage != "emergency", p.stage != "numbers")
    ):
        id = asked.id.removeprefix(PHRASE).removesuffix(PLURAL)
        if asked.id.startswith(NUMBER) and asked.id in answers:
            yield RecordingPrompt(asked.id, answers.text(asked.id), asked.text)
        elif not asked.id.startswith(PHRASE) or texts.get(id, "") in ("", REMOVED):
            continue
        elif asked.slots:
            simple = blanks.simplified(texts[id], pack)
            yield from (RecordingPrompt(PIECE + _name(piece), piece) for piece in blanks.pieces(simple))
        elif asked.kind == "word":
            if form := template.label_forms(texts[id]).get("other" if asked.id.endswith(PLURAL) else ""):
                yield RecordingPrompt(asked.id, form, asked.text)
        elif asked.kind == "sentence" and "{" not in texts[id]:
            yield RecordingPrompt(asked.id, texts[id], asked.text)


def _name(text: str) -> str:
    return mark(" ".join(tokens(text)), 12)


def _pool(lessons: Lessons, takes: Iterable[Recording]) -> tuple[Pool, dict[str, str]]:
    """With the translations of its texts. A saved turn is a patient's own words, so nobody reads it out."""
    pack, learned = lessons.pack, lessons.pack.learned("pronunciation")
    made = (pack.folder / MANIFEST).stat().st_mtime_ns, pack.version(learned) if learned else 0
    phonetiser, texts = _imported(pack, (*made, *lessons.stamp()))
    texts = _sample({take.text: take.translation for take in takes if not take.prompt}) | texts
    texts |= {pair.target: pair.source for pair in lessons.pairs(prompted=True) if pair.kind == "sentence"}
    return Pool(texts, phonetiser), texts


@lru_cache(maxsize=2)
def _imported(pack: Pack, stamp: tuple[float, ...]) -> tuple[Phonetiser, dict[str, str]]:
    lessons = Lessons(pack)
    pairs = (pair for pair in lessons.pairs() if pair.kind == "sentence" and not pair.prompt)
    texts = dict.fromkeys(lessons.texts(), "") | {pair.target: pair.source for pair in pairs}
    return Phonetiser(Pronouncer.of(pack)), _sample(texts)


def _sample(texts: dict[str, str]) -> dict[str, str]:
    if len(texts) <= MAX_TEXTS:
        return texts
    return {text: texts[text] for text in heapq.nsmallest(MAX_TEXTS, texts, key=draw)}
