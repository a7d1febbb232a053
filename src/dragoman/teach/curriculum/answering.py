"""Taking a volunteer's answer."""

from collections.abc import Iterable

from dragoman.errors import InputError
from dragoman.teach.curriculum import blanks
from dragoman.teach.curriculum.answers import Answers, field_prompts, is_one_form
from dragoman.teach.curriculum.asking import addressed
from dragoman.teach.curriculum.prompt import NUMBER, PHRASE, Prompt
from dragoman.teach.curriculum.syllabus import Syllabus, syllabus_of, tokens
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.records import Link, Pair


def answer(lessons: Lessons, prompt_id: str, text: str, author: str, links: Iterable[Link] = ()) -> Pair:
    """Store an answer, in place of the author's earlier one. A link is a span of the prompt, then of the answer."""
    syllabus = syllabus_of(lessons.pack)
    author, text = lessons.person(author).name, tidy(text)
    if not (prompt := _prompts(lessons, syllabus).get(prompt_id)):
        raise InputError("that question is no longer asked; go on to the next")
    _check(prompt, text, lessons, syllabus)
    joined = tuple((a, b, c, d) for a, b, c, d in links)
    if prompt.language == lessons.pack.tag:
        turned = tuple((c, d, a, b) for a, b, c, d in joined)
        pair = Pair(text, prompt.text, prompt.kind, prompt.id, author, turned)
    else:
        pair = Pair(prompt.text, text, prompt.kind, prompt.id, author, joined)
    lessons.add_pairs([pair])
    return pair


def find_prompt(lessons: Lessons, id: str) -> Prompt | None:
    syllabus = syllabus_of(lessons.pack)
    prompt = _prompts(lessons, syllabus).get(id)
    return prompt and addressed(prompt, lessons, Answers.of(lessons, syllabus))


def earlier_answers(lessons: Lessons, author: str) -> list[tuple[Prompt, Pair]]:
    """Those of hers that stand, newest first. Each can be answered again."""
    syllabus, author = syllabus_of(lessons.pack), lessons.person(author).name
    prompts, answers = _prompts(lessons, syllabus), Answers.of(lessons, syllabus)
    own = [pair for pair in lessons.pairs(prompted=True) if pair.author == author and pair.prompt in prompts]
    return [(addressed(prompts[pair.prompt], lessons, answers), pair) for pair in reversed(own)]


def _prompts(lessons: Lessons, syllabus: Syllabus) -> dict[str, Prompt]:
    return syllabus.prompts | {prompt.id: prompt for prompt in field_prompts(lessons, syllabus)}


def _check(prompt: Prompt, text: str, lessons: Lessons, syllabus: Syllabus) -> None:
    def refusal(key: str, **values: object) -> InputError:
        return InputError(syllabus.message(key, **values))

    if not any(map(str.isalnum, text)):
        raise refusal("no_words")
    if prompt.stage == "field":
        return
    blanks.check(prompt.text, text, syllabus.source)
    is_label = prompt.kind == "word" or prompt.id.startswith(PHRASE + "{")
    if is_label and not is_one_form(text):
        raise refusal("several")
    if prompt.stage == "numbers":
        if any(map(str.isdigit, text)):
            raise refusal("in_words")
        answers = Answers.of(lessons, syllabus)
        for id in answers.given:
            if id.startswith(NUMBER) and id != prompt.id and tokens(answers.text(id)) == tokens(text):
                raise refusal("same_number", digits=id.removeprefix(NUMBER))
    item = syllabus.corpus.get(prompt.id)
    denies = item and item.contrast.startswith("negation=")
    if denies and tokens(Answers.of(lessons, syllabus).text(prompt.differs_from)) == tokens(text):
        raise refusal("same_as_affirmative", example=prompt.differs_from_text)
