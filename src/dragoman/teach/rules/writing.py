"""Writing the rule file for people to read."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from dragoman.teach.rules.learning import Learned
from dragoman.translate.rules.model import Statistics
from dragoman.translate.rules.rule_file import AS_LEARNED, RULES, Section
from dragoman.translate.rules.statements import Entry, Forms, Group, Rule, WordClass, writable
from dragoman.translate.rules.words import is_word

LISTED, LEAST_LISTED = 3, 0.15
GUIDE = """\
# What Dragoman has learned. Add, change or delete lines: they take effect on saving, and outlive a new build.
#
#   word sore throat => dolor de garganta     a translation; yours is preferred to all that were learned
#   class house car table                     source words that fit in the same places
#   rule [1:red] [2:house] => [2] [1]         [1:red] is a word or phrase of the class that has "red"; [1] is any
#   rule [1:=big] [2:house] => [1] [2]        [1:=big] is that word alone; earlier rules apply first
#   rule in [1:house] => [1]+pi               affixes: ni+[1], [1]+pi; [1 -o]+a replaces an ending
#   rule ... ; 1 agrees with 2 ; head 2       1 takes the form for 2's group; the whole is of 2's class
#   group casa mesa                           target words that call for the same forms
#   forms casa:roja coche:rojo                a word's form with each group; *a and *o would fit any stem
#   never word bank => orilla                 forbids any line, now and in later builds
#
# A number after a line's last ; is how far it is trusted, up to 1.
"""
HEADINGS = {
    Rule: "Rules",
    Group: "Agreement groups",
    Forms: "Forms",
    WordClass: "Word classes",
    Entry: "Lexicon",
}


def write_rules(folder: Path, learned: Learned, before: Mapping[str, Section]) -> None:
    """The file with people's edits, and its copy without them by which later edits are told."""
    edited, plain = [GUIDE], [GUIDE]
    for way, statements in learned.statements.items():
        edits = before[way].edits
        said = {line.partition("#")[0].strip().removeprefix("never ") for line in edits}
        every, lines = [*statements, *entries(learned.statistics, way)], []
        for kind, heading in HEADINGS.items():
            found = [line for each in every if isinstance(each, kind) and (line := str(each)) not in said]
            lines += ["", f"# {heading}", *found]
        edited += [f"[{way}]", "# Edits", *edits, *lines, ""]
        plain += [f"[{way}]", "# Edits", *lines, ""]
    (folder / RULES).write_text("\n".join(edited), "utf-8")
    (folder / AS_LEARNED).write_text("\n".join(plain), "utf-8")


def entries(statistics: Statistics, way: str) -> Iterator[Entry]:
    """The likeliest translations of each source word, in the order of the alphabet."""
    source, target = (statistics.languages[tag] for tag in way.split(">"))
    table, words = statistics.tables[way], sorted(source.ids.items())
    plain = [writable(word) for word in target.words]
    for (word, _), rows in zip(words, table.rows([[id] for _, id in words]), strict=True):
        for row in rows[:LISTED] if writable(word) and is_word(word) else ():
            ids, probability = table.target(row), round(math.exp(table.features.item(row, 0)), 2)
            if (
                ids
                and all(plain[id] for id in ids)
                and probability >= (0.01 if row == rows[0] else LEAST_LISTED)
            ):
                yield Entry((word,), tuple(target.words[id] for id in ids), min(probability, 0.99))
