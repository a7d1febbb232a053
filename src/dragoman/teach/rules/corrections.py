"""Taking a speaker's correction: it is stored, and the model is repaired at once."""

from collections import deque
from typing import Literal, get_args

from dragoman.errors import InputError
from dragoman.storage import lock, replacing
from dragoman.teach.held_out import direction
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.records import Pair
from dragoman.teach.rules.links import SEARCHED, linked
from dragoman.teach.rules.memory import MARK, PART, add_correction, directions, tags
from dragoman.teach.rules.repairs import Repairer
from dragoman.translate.rules.grammar import Grammar
from dragoman.translate.rules.model import EXAMPLES, read_examples, write_examples
from dragoman.translate.rules.rule_file import CORRECTIONS, read_corrections, read_rules

Fault = Literal["word", "form", "order"]
FAULTS: tuple[Fault, ...] = get_args(Fault)


def correct(
    lessons: Lessons, *, source_tag: str, sentence: str, wrong: str, right: str, fault: str, author: str
) -> str:
    """`sentence`, in the language `source_tag`, came out as `wrong`. Returns an account of what changed."""
    pack = lessons.pack
    if source_tag not in tags(pack):
        raise InputError(f"this pack translates between {pack.source} and {pack.tag}, not {source_tag}")
    if fault not in FAULTS:
        raise InputError(f"say what was wrong: {', '.join(FAULTS)}")
    sentence, wrong, right = tidy(sentence), tidy(wrong), tidy(right)
    forward = source_tag == pack.source
    sides = (sentence, right) if forward else (right, sentence)
    lessons.add_pairs([Pair(*sides, "correction", author=author)])
    folder = pack.learned(PART)
    if not folder:
        return "The correction is kept. It will be used once the rules are built."
    taught = [pair for pair in lessons.pairs() if pair.kind != "template"]
    pair = next(
        (p for p in reversed(taught) if p.kind == "correction" and (p.source, p.target) == sides), None
    )
    if not pair:
        raise InputError(
            "a reviewer has rejected this very correction, so it is not used; word it differently"
        )
    others = deque((each for each in taught if each is not pair), SEARCHED)

    def links(translation: str) -> list[tuple[int, int]]:
        if forward:
            return linked(sentence, translation, others)
        return [(i, j) for j, i in linked(translation, sentence, others)]

    ways = directions(pack)
    way = direction(*tags(pack)[:: 1 if forward else -1])
    with lock(folder):
        section, earlier = read_rules(folder, ways)[way], read_corrections(folder, ways)[way]
        repairer = Repairer(Grammar(section.learned, section.edited, earlier), sentence, wrong, right, links)
        repairs = [str(each) for each in repairer.repairs(fault)]
        stored = read_examples(folder, ways)
        add_correction(pair, *stored.values())
        with replacing(folder / EXAMPLES) as draft:
            write_examples(draft, stored)
        if repairs:
            block = ["", f"[{way}]", f"# {MARK} {pair.id}: {sentence} => {right}", *repairs, ""]
            with replacing(folder / CORRECTIONS) as draft:
                draft.write_text((folder / CORRECTIONS).read_text("utf-8-sig") + "\n".join(block), "utf-8")
    return "\n".join(
        [f"“{sentence}” is now “{right}”.", *["For similar sentences:"] * bool(repairs), *repairs]
    )
