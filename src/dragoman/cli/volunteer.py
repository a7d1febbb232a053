"""The verbs of `dragoman teach` with which one volunteer answers, reviews and corrects."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli import options
from dragoman.cli.output import DONE, complain, show, tell
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.teach.lessons import Lessons


def add_verb(
    verbs: options.Commands, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    parser = options.add_command(verbs, name, run, summary)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the language's folder")
    return parser


def open_lessons(args: argparse.Namespace) -> "Lessons":
    from dragoman.packs import Pack
    from dragoman.teach.lessons import Lessons

    return Lessons(Pack.open(args.folder))


def add_verbs(verbs: options.Commands) -> None:
    personal = [
        consenting := add_verb(
            verbs, "consent", consent, "record that a volunteer agrees to her words being kept"
        ),
        add_verb(verbs, "ask", ask, "translate what is needed most; an empty line skips"),
        add_verb(verbs, "review", review, "review others' answers without seeing their source"),
        correcting := add_verb(verbs, "correct", correct, "give the right translation, and repair the rules"),
        add_verb(verbs, "withdraw", withdraw, "delete a speaker's recordings and what was built from them"),
    ]
    for parser in personal:
        parser.add_argument("--by", required=True, metavar="NAME")
    consenting.add_argument("--voice", action="store_true", help="and to her recordings")
    explaining = add_verb(verbs, "explain", explain, "translate a sentence, and show which rules made it")
    for parser in (explaining, correcting):
        parser.add_argument("sentence", metavar="SENTENCE")
        parser.add_argument(
            "--from", dest="source", required=True, metavar="L", help="the sentence's language"
        )
    correcting.add_argument("right", metavar="TRANSLATION")
    correcting.add_argument(
        "--fault", choices=("word", "form", "order"), default="word", help="what was wrong"
    )


def consent(args: argparse.Namespace) -> int:
    person = open_lessons(args).consent(args.by, words="given", voice="given" if args.voice else None)
    show(args, asdict(person), f"{person.name}: consent to words {person.words}, to voice {person.voice}")
    return DONE


def ask(args: argparse.Namespace) -> int:
    from dragoman.teach.curriculum import answer, next_prompts

    lessons, skipped = _consenting(args), list[str]()
    while prompts := next_prompts(lessons, args.by, 1, skipped):
        prompt = prompts[0]
        if (text := _reply(f"{prompt.text}{f'   ({prompt.hint})' * bool(prompt.hint)}")) is None:
            break
        try:
            if text:
                answer(lessons, prompt.id, text, args.by)
            else:
                skipped.append(prompt.id)
        except InputError as error:
            complain(error)
    return DONE


def review(args: argparse.Namespace) -> int:
    lessons = _consenting(args)
    while found := lessons.to_review(args.by):
        if not (meaning := _reply(f"What does this mean? {found[1]}")):
            return DONE
        source = lessons.read_blind(found[0], args.by, meaning)
        verdict = (_reply(f"It was meant to say: {source}\nDoes it? (y/n)") or "").lower()[:1]
        if verdict not in ("y", "n"):
            return DONE
        lessons.judge(found[0], args.by, approved=verdict == "y")
    tell("nobody else's answer is waiting for a review")
    return DONE


def explain(args: argparse.Namespace) -> int:
    from dragoman.teach.workshop import rule_translator

    found = rule_translator(open_lessons(args).pack, args.source).explain(args.sentence)
    steps = (f"    {step.kind}: {step.text}" for step in found.steps)
    show(args, asdict(found), "\n".join([found.translation, *steps]))
    return DONE


def correct(args: argparse.Namespace) -> int:
    from dragoman.teach import rules
    from dragoman.teach.workshop import rule_translator, which_language

    lessons = _consenting(args)
    tag = which_language(lessons.pack, args.source)
    wrong = rule_translator(lessons.pack, tag).explain(args.sentence).translation
    account = rules.correct(
        lessons,
        source_tag=tag,
        sentence=args.sentence,
        wrong=wrong,
        right=args.right,
        fault=args.fault,
        author=args.by,
    )
    show(args, {"changed": str(account)}, str(account))
    return DONE


def withdraw(args: argparse.Namespace) -> int:
    from dragoman.teach.withdrawal import withdraw

    gone = withdraw(open_lessons(args).pack, args.by)
    what = " and ".join(["the recordings", *(f"the {part}" for part in gone)])
    show(
        args, {"deleted": gone}, f"Deleted {what}. Copies that were exported must be deleted where they are."
    )
    return DONE


def _consenting(args: argparse.Namespace) -> "Lessons":
    if (lessons := open_lessons(args)).person(args.by).words != "given":
        raise InputError(
            f"{args.by} has not agreed to their words being kept; record that with `teach consent`"
        )
    return lessons


def _reply(question: str) -> str | None:
    """None at the end of the input."""
    print(f"{question}\n> ", end="", file=sys.stderr, flush=True)
    return line.strip() if (line := sys.stdin.readline()) else None
