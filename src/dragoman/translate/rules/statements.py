"""The lines of a rule file: what each says, and how it is written and read."""

from dataclasses import dataclass

import regex

from dragoman.errors import InputError
from dragoman.translate.rules.inflection import PLAIN, Inflection
from dragoman.translate.rules.words import NUMBER, fold, tokenise

RESERVED = frozenset("[];#*+=<>")
MAX_SYMBOLS, MAX_VARIABLES = 16, 5
_PART = r"[^\s\d\p{No}\[\];#*+=<>:]+"
_VARIABLE = regex.compile(
    rf"(?:(?P<prefix>{_PART})\+)?\[\s*(?P<number>[1-9])\s*(?::\s*(?P<like>[^\s\[\]]+))?"
    rf"(?:\s+(?!-)(?P<start>{_PART})-)?(?:\s+-(?P<end>{_PART}))?\s*\](?:\+(?P<suffix>{_PART}))?"
)
_ARROW = regex.compile(r"=>|->|→")


@dataclass(frozen=True, slots=True)
class Variable:
    number: int
    like: str = ""
    """Any word of the class that it stands for; empty for every class. After `=`, that word alone."""
    inflection: Inflection = PLAIN

    def __str__(self) -> str:
        way = self.inflection
        inside = f"{self.number}{self.like and ':' + self.like}"
        inside += f"{way.cut_start and ' ' + way.cut_start + '-'}{way.cut_end and ' -' + way.cut_end}"
        return f"{way.prefix and way.prefix + '+'}[{inside}]{way.suffix and '+' + way.suffix}"


Symbols = tuple[str | Variable, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    source: Symbols
    target: Symbols
    head: int = 1
    """The variable whose class and agreement group the whole takes, when it fills another rule."""
    agreements: tuple[tuple[int, int], ...] = ()
    """Each is a variable that changes its form, and the one that it follows."""
    trust: float = 1.0

    def __str__(self) -> str:
        notes = [f"{dependent} agrees with {controller}" for dependent, controller in self.agreements]
        notes += [f"head {self.head}"] * (len(variables(self.source)) > 1)
        notes += [f"{self.trust:.2f}"] * (self.trust < 1)
        return " ; ".join([f"rule {_spaced(self.source)} => {_spaced(self.target)}", *notes])


@dataclass(frozen=True, slots=True)
class Entry:
    """A word or phrase and its translation."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    trust: float = 1.0

    def __str__(self) -> str:
        note = f" ; {self.trust:.2f}" * (self.trust < 1)
        return f"word {_spaced(self.source)} => {_spaced(self.target)}{note}"


@dataclass(frozen=True, slots=True)
class WordClass:
    """Source words that fit in the same places."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"class {_spaced(self.words)}"


@dataclass(frozen=True, slots=True)
class Group:
    """Target words that call for the same forms in other words: a gender, a noun class, a person."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"group {_spaced(self.words)}"


@dataclass(frozen=True, slots=True)
class Forms:
    """The form that a target word takes with each group. `*` in the forms stands for any stem."""

    by_group: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        return "forms " + " ".join(f"{group}:{form}" for group, form in self.by_group)


@dataclass(frozen=True, slots=True)
class Never:
    statement: Rule | Entry | WordClass | Group | Forms

    def __str__(self) -> str:
        return f"never {self.statement}"


Statement = Rule | Entry | WordClass | Group | Forms | Never


def variables(symbols: Symbols) -> list[Variable]:
    return [symbol for symbol in symbols if isinstance(symbol, Variable)]


def writable(word: str) -> bool:
    """Whether a line can hold it as a word."""
    return RESERVED.isdisjoint(word) and word != "→" and fold(word) != NUMBER


def parse(line: str) -> Statement:
    """One line, without its comment."""
    keyword, rest = _first_word(line)
    return Never(_positive(*_first_word(rest))) if keyword == "never" else _positive(keyword, rest)


def _first_word(line: str) -> tuple[str, str]:
    first, _, rest = " ".join(line.split()).partition(" ")
    return first.lower(), rest


def _positive(keyword: str, rest: str) -> Rule | Entry | WordClass | Group | Forms:
    if keyword in ("class", "group"):
        words = tuple(fold(word) for word in rest.replace(",", " ").split())
        if not words:
            raise InputError(f"a {keyword} needs its words after it")
        return WordClass(words) if keyword == "class" else Group(words)
    if keyword == "forms":
        return _forms(rest)
    if keyword not in ("rule", "word"):
        raise InputError("a line starts with rule, word, class, group, forms, never or #")
    body, *notes = rest.split(";")
    sides = _ARROW.split(body)
    if len(sides) != 2:
        raise InputError("put one => between the source and its translation")
    source = tuple(fold(each) if isinstance(each, str) else each for each in _symbols(sides[0]))
    rule = _noted(source, _symbols(sides[1]), [note.strip().lower() for note in notes if note.strip()])
    if keyword == "rule":
        return _checked(rule)
    if variables(rule.source + rule.target):
        raise InputError("a line with variables starts with rule")
    return Entry(tuple(map(str, rule.source)), tuple(map(str, rule.target)), rule.trust)


def _forms(text: str) -> Forms:
    found = [regex.fullmatch(r"([^:*]+):([^:*\d]*\*?[^:*\d]*)", each) for each in text.split()]
    forms = tuple((fold(each[1]), fold(each[2])) for each in found if each and each[2])
    if len(forms) < max(2, len(found)) or len({"*" in form for _, form in forms}) > 1:
        raise InputError("write two or more forms, each after a word of its group: casa:roja coche:rojo")
    if any(form == NUMBER for _, form in forms):
        raise InputError("a form cannot be a number")
    return Forms(forms)


def _symbols(text: str) -> Symbols:
    symbols: list[str | Variable] = []
    done = 0
    for found in _VARIABLE.finditer(text):
        parts = (fold(found[name] or "") for name in ("start", "end", "prefix", "suffix"))
        variable = Variable(int(found["number"]), fold(found["like"] or ""), Inflection(*parts))
        symbols += [*_words(text[done : found.start()]), variable]
        done = found.end()
    symbols += _words(text[done:])
    if not 0 < len(symbols) <= MAX_SYMBOLS:
        raise InputError(f"each side of => takes from 1 to {MAX_SYMBOLS} words or variables")
    return tuple(symbols)


def _words(text: str) -> list[str]:
    words = [word for chunk in text.split() for word in tokenise(chunk)]
    if not RESERVED.isdisjoint(text):
        raise InputError(f"cannot read {text.strip()!r}; a variable looks like [1], [1:house] or [1]+s")
    if not all(map(writable, words)):
        raise InputError("numbers pass through unchanged; write a variable such as [1:0] for one")
    return words


def _noted(source: Symbols, target: Symbols, notes: list[str]) -> Rule:
    head, agreements, trust = 0, [], 1.0
    for note in notes:
        if found := regex.fullmatch(r"([1-9]) agrees with ([1-9])", note):
            agreements.append((int(found[1]), int(found[2])))
        elif found := regex.fullmatch(r"head ([1-9])", note):
            head = int(found[1])
        elif regex.fullmatch(r"1([.,]0*)?|0?[.,](?=[0-9]?[1-9])[0-9]+", note):
            trust = round(float(note.replace(",", ".")), 2)
        else:
            raise InputError(
                f"cannot read {note!r}; write 1 agrees with 2, head 2, or a trust from 0.01 to 1"
            )
    implied = [controller for _, controller in agreements] + [each.number for each in variables(source)]
    return Rule(source, target, head or next(iter(implied), 1), tuple(agreements), trust)


def _checked(rule: Rule) -> Rule:
    numbers = sorted(each.number for each in variables(rule.source))
    if not 0 < len(numbers) <= MAX_VARIABLES:
        raise InputError(f"a rule has from 1 to {MAX_VARIABLES} variables; a line with none starts with word")
    if len(set(numbers)) < len(numbers) or numbers != sorted(v.number for v in variables(rule.target)):
        raise InputError("each variable must stand once on each side, so that no word is lost or doubled")
    if not {rule.head, *(number for pair in rule.agreements for number in pair)} <= set(numbers):
        raise InputError("a note names a variable that the rule does not have")
    if (len(rule.source) == 1) != any(each.inflection for each in variables(rule.source)):
        raise InputError("before =>, a variable alone needs an affix, and one with an affix stands alone")
    return rule


def _spaced(symbols: Symbols) -> str:
    return " ".join(map(str, symbols))
