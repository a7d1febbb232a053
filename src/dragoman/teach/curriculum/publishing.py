"""From the answers to the pack's own phrasebook, facts vocabulary, number words and labels."""

from dataclasses import dataclass

from dragoman.storage import lock
from dragoman.teach.curriculum import marks
from dragoman.teach.curriculum.answers import Answers
from dragoman.teach.curriculum.facts_table import write_facts
from dragoman.teach.curriculum.phrase_table import write_phrases
from dragoman.teach.curriculum.prompt import NUMBER
from dragoman.teach.curriculum.screen import write_screen
from dragoman.teach.curriculum.syllabus import Syllabus, syllabus_of
from dragoman.teach.lessons import Lessons
from dragoman.translate.phrasebook.book import PACK_FILE


@dataclass(frozen=True)
class Published:
    """How much each file has from the answers."""

    phrases: int
    recordings: int
    facts: int
    numbers: int
    notes: tuple[str, ...] = ()
    """What whoever runs the pack should know."""


def publish(lessons: Lessons) -> Published:
    """Bring the files up to date. Each is replaced whole, and is usable with any version of the others."""
    syllabus = syllabus_of(lessons.pack)
    with lock(lessons.pack.folder / PACK_FILE):
        pairs = list(lessons.pairs())
        answers = Answers.among(pairs, syllabus)
        phrases, recordings = write_phrases(lessons, syllabus, answers)
        facts, notes = write_facts(lessons.pack, syllabus, answers, pairs)
        write_screen(lessons.pack, {id: answers.text(id) for id in answers.given})
        numbers = _write_numbers(lessons, syllabus, answers)
    return Published(phrases, recordings, facts, numbers, notes)


def _write_numbers(lessons: Lessons, syllabus: Syllabus, answers: Answers) -> int:
    asked = (id for id in syllabus.prompts if id.startswith(NUMBER) and "/" not in id)
    words = {id.removeprefix(NUMBER): answers.text(id).strip(".!") for id in asked if id in answers}
    path = lessons.pack.folder / "numbers.toml"
    if words or path.is_file():
        document = marks.read_toml(path)
        marks.merge(document, {"numbers": words})
        marks.write_toml(path, document)
    return len(words)
