"""From sentence pairs to a model of both directions."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.teach.held_out import direction
from dragoman.teach.records import Pair
from dragoman.teach.rules.absorption import with_absorbed
from dragoman.teach.rules.affixes import affix_rules
from dragoman.teach.rules.agreement import learn_agreement
from dragoman.teach.rules.alignment import align
from dragoman.teach.rules.classes import borrowed_classes, word_classes
from dragoman.teach.rules.corpus import Bitext, Text, bitext
from dragoman.teach.rules.induction import transfer_rules
from dragoman.teach.rules.kneser_ney import kneser_ney
from dragoman.teach.rules.lengths import letters_given
from dragoman.teach.rules.memory import examples
from dragoman.teach.rules.phrases import phrase_table
from dragoman.teach.rules.sentences import Sentence, base_forms, shortest_sentences
from dragoman.translate.rules.arcs import PRIORS, vector
from dragoman.translate.rules.examples import Examples
from dragoman.translate.rules.grammar import Grammar
from dragoman.translate.rules.model import Statistics
from dragoman.translate.rules.statements import Rule, Statement, WordClass, writable
from dragoman.translate.rules.tables import Language, PhraseTable
from dragoman.translate.rules.translator import Decoder

CLASS_WORDS, RULE_WORDS = 40_000, 12_000
"""How much text the slower learners read."""


@dataclass(frozen=True)
class Learned:
    statistics: Statistics
    statements: Mapping[str, list[Statement]]
    examples: Mapping[str, Examples]

    def decoder(self, way: str) -> Decoder:
        return self.statistics.decoder(way, Grammar(self.statements[way]), self.examples[way])


def learn(
    pairs: Sequence[Pair],
    tags: tuple[str, str],
    texts: Sequence[str] = (),
    progress: Callable[[float], None] = lambda done: None,
    is_vital: Callable[[str], bool] = lambda word: False,
) -> Learned:
    """`texts` are more sentences of the second language. `is_vital` tells words of the first that must not be lost."""
    aligned = align(bitext(pairs), lambda done: progress(done / 2))
    aligned = with_absorbed(with_absorbed(aligned).reversed()).reversed()
    sides = {direction(*tags): aligned, direction(*tags[::-1]): aligned.reversed()}
    tables, statements = {}, {}
    classes: dict[str, str] = {}
    # Inflection splits a class by gender or case, so the language with fewer forms lends its classes to the other.
    for way, side in sorted(sides.items(), key=lambda each: len(each[1].source.words)):
        sentences = shortest_sentences(side, CLASS_WORDS)
        classes = (
            borrowed_classes(sentences, classes) if classes else word_classes([s.source for s in sentences])
        )
        vital = is_vital if side is aligned else lambda word: False
        tables[way] = phrase_table(side, vital)
        found = _statements(side, tables[way], sentences, classes)
        statements[way] = [each for each in found if not (isinstance(each, Rule) and _loses(each, vital))]
        progress(0.5 + 0.22 * len(tables))
    # Ids follow the order of first sight, so those of the pairs stay the same with more text after them.
    wider = Text([*(pair.target for pair in pairs), *texts]) if texts else aligned.target
    languages = {
        tags[0]: _language(aligned, aligned.source),
        tags[1]: _language(aligned.reversed(), wider),
    }
    statistics = Statistics(
        languages, {way: tables[way] for way in sides}, dict.fromkeys(sides, vector(PRIORS))
    )
    return Learned(statistics, {way: statements[way] for way in sides}, examples(pairs, tags))


def _language(aligned: Bitext, whole: Text) -> Language:
    translated = aligned.source
    counts = np.bincount(translated.ids, minlength=len(whole.words)).astype(np.int32)
    model = kneser_ney(whole.ids, whole.lengths, len(whole.words))
    return Language(
        whole.words, whole.spelling(), translated.stem_last, counts, letters_given(aligned), *model
    )


def _statements(
    aligned: Bitext, table: PhraseTable, more: list[Sentence], classes: Mapping[str, str]
) -> list[Statement]:
    sentences = more[: np.searchsorted(np.cumsum([len(each.source) for each in more]), RULE_WORDS)]
    bases, agreement = base_forms(aligned), learn_agreement(sentences, classes)
    members = defaultdict(list)
    for word, name in classes.items():
        if writable(word) and "," not in word:
            members[name].append(word)
    return [
        *transfer_rules(sentences, classes, bases, agreement),
        *affix_rules(aligned, table, bases),
        *agreement.statements,
        *(WordClass(tuple(words)) for words in members.values()),
    ]


def _loses(rule: Rule, is_vital: Callable[[str], bool]) -> bool:
    says_more = any(isinstance(symbol, str) or symbol.inflection for symbol in rule.target)
    return not says_more and any(isinstance(symbol, str) and is_vital(symbol) for symbol in rule.source)
