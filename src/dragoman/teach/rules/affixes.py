"""Rules for parts of source words, by analogy: what an affix added to a known word does to its translation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from dragoman.teach.rules.corpus import Bitext
from dragoman.translate.rules.inflection import MIN_STEM, PLAIN, Inflection, inflection_between
from dragoman.translate.rules.statements import Rule, Symbols, Variable, writable
from dragoman.translate.rules.tables import PhraseTable
from dragoman.translate.rules.words import is_word

MAX_AFFIX, MAX_ADDED, MAX_RULES, MIN_TRUST = 7, 2, 400, 0.15


def affix_rules(aligned: Bitext, table: PhraseTable, bases: Mapping[str, str]) -> list[Rule]:
    source, target = aligned.source, aligned.target
    plain = [writable(word) and is_word(word) for word in target.words]
    stems: Counter[Inflection] = Counter()
    outcomes: dict[Inflection, Counter[Symbols]] = defaultdict(Counter)
    for word, rows in zip(source.words, table.rows([[id] for id in range(len(source.words))]), strict=True):
        analyses = list(_analyses(word, bases)) if rows and writable(word) else []
        translations = [table.target(row) for row in rows[:3]] if analyses else []
        said = [[target.words[id] for id in ids] for ids in translations if all(plain[id] for id in ids)]
        for inflection, stem in analyses:
            stems[inflection] += 1
            found = filter(None, (_outcome(bases[stem], words) for words in said))
            outcomes[inflection][max(found, key=len, default=())] += 1
    rules = [
        (count, Rule((Variable(1, "", inflection),), outcome, trust=trust))
        for inflection, seen in outcomes.items()
        for outcome, count in seen.most_common(3)
        if outcome and count > 1 and (trust := round(count / (stems[inflection] + 0.5), 2)) >= MIN_TRUST
    ]
    return [rule for _, rule in sorted(rules, key=lambda each: -each[0])[:MAX_RULES]]


def _analyses(word: str, known: Mapping[str, str]) -> Iterator[tuple[Inflection, str]]:
    for size in range(1, min(MAX_AFFIX, len(word) - MIN_STEM - 1) + 1):
        if word[:-size] in known:
            yield Inflection(suffix=word[-size:]), word[:-size]
        if word[size:] in known:
            yield Inflection(prefix=word[:size]), word[size:]


def _outcome(base: str, words: list[str]) -> Symbols:
    """A translation, with a variable for the stem's own."""
    if len(words) <= MAX_ADDED + 1:
        for place, word in enumerate(words):
            inflection = PLAIN if word == base else inflection_between(base, word)
            if inflection is not None:
                return *words[:place], Variable(1, "", inflection), *words[place + 1 :]
    return ()
