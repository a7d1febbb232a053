"""Trying the rules on a sentence, and correcting them."""

from typing import Literal

from fastapi import APIRouter

from dragoman.teach import rules
from dragoman.teach.workshop import rule_translator, which_language
from dragoman.translate.rules import Explanation, RuleModel
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import TheEngines, TheLessons

router = APIRouter(tags=["trying and correcting"])


class Sentence(Strict):
    language: Name
    text: Text


class Correction(Sentence):
    wrong: Text
    right: Text
    fault: Literal["word", "form", "order"]
    author: Name


@router.post("/translations")
def translate(sentence: Sentence, lessons: TheLessons, engines: TheEngines) -> Explanation:
    """What the rules make of a sentence, by which steps, and the words that they do not know."""
    loaded = desk.resident(engines, lessons.pack, "rules", RuleModel)
    return rule_translator(lessons.pack, sentence.language, loaded).explain(sentence.text)


@router.post("/corrections")
def correct(correction: Correction, lessons: TheLessons) -> str:
    """Keep the right translation and repair the rules. Returns an account of the repair."""
    return rules.correct(
        lessons,
        source_tag=which_language(lessons.pack, correction.language),
        sentence=correction.text,
        wrong=correction.wrong,
        right=correction.right,
        fault=correction.fault,
        author=lessons.person(correction.author).name,
    )
