"""One direction's statements, indexed for the decoder. What people wrote overrides what was learned."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dragoman.translate.rules.inflection import stem_between
from dragoman.translate.rules.statements import (
    Entry,
    Forms,
    Group,
    Never,
    Rule,
    Statement,
    Variable,
    WordClass,
    variables,
)
from dragoman.translate.rules.words import fold

LEARNED, EDITED, CORRECTED = range(3)


@dataclass(frozen=True, slots=True)
class Placed:
    rule: Rule
    origin: int
    rank: int
    """Its place in the file. Of two learned rules, the earlier is usually the inner one."""


@dataclass(slots=True)
class Trie:
    """Rules by their source sides."""

    words: dict[str, "Trie"] = field(default_factory=dict)
    classes: dict[str, "Trie"] = field(default_factory=dict)
    rules: list[Placed] = field(default_factory=list)


class Grammar:
    def __init__(
        self,
        learned: Sequence[Statement] = (),
        edited: Sequence[Statement] = (),
        corrected: Sequence[Statement] = (),
    ) -> None:
        self.entries: dict[tuple[str, ...], list[tuple[Entry, int]]] = defaultdict(list)
        self.banned: dict[str, list[Entry]] = defaultdict(list)
        """By the first word of the source."""
        self.trie = Trie()
        self._classes: dict[str, str] = {}
        self._groups: dict[str, str] = {}
        self._forms: dict[str, list[dict[str, str]]] = defaultdict(list)
        self._patterns: list[dict[str, str]] = []
        self._affixed: dict[str, list[Placed]] = defaultdict(list)
        standing = _standing(learned, edited, corrected)
        for statement, origin in standing:
            if isinstance(statement, WordClass) and len(statement.words) == 1 and origin != LEARNED:
                self._classes[statement.words[0]] = f"{statement.words[0]} alone"
            elif isinstance(statement, WordClass):
                _join(self._classes, statement.words)
            elif isinstance(statement, Group):
                _join(self._groups, statement.words)
        for rank, (statement, origin) in reversed(list(enumerate(standing))):
            self._index(statement, origin, rank)
        self._edges: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for word, group in self._groups.items():
            for edge in _edges(word):
                self._edges[edge][group] += 1
        self._sizes = Counter(self._classes.values())
        self.open_classes = {name for name, size in self._sizes.items() if size > 1}
        self.controlling_classes = {
            self.class_of(variable.like)
            for rule, _ in standing
            if isinstance(rule, Rule)
            for variable in variables(rule.source)
            if any(controller == variable.number for _, controller in rule.agreements)
        }

    def class_of(self, word: str) -> str:
        """Empty for a word that no class lists."""
        return self._classes.get(word, "")

    def class_size(self, word: str) -> int:
        return self._sizes[self.class_of(word)]

    def rules_for(self, words: Sequence[str]) -> list[Rule]:
        """Those whose source side fits these very words, one to a variable."""
        nodes = [self.trie]
        for word in words:
            onward = [
                (n.words.get(word), n.classes.get(self.class_of(word)), n.classes.get("")) for n in nodes
            ]
            nodes = [node for each in onward for node in each if node]
        return [each.rule for node in nodes for each in node.rules]

    def group_of(self, word: str) -> str:
        """The group that lists it, else the one whose words end or start as it does."""
        if word in self._groups:
            return self._groups[word]
        votes = [
            self._edges[edge].most_common(1)[0] + (edge,) for edge in _edges(word) if edge in self._edges
        ]
        sure = [
            (count, group) for group, count, edge in votes if count >= max(2, 0.8 * self._edges[edge].total())
        ]
        return max(sure)[1] if sure else ""

    def form(self, word: str, group: str) -> str | None:
        """The form of a target word that goes with a group, if any line tells."""
        for forms in self._forms.get(word, ()):
            if group in forms:
                return forms[group]
        fitting = [
            (len(stem), forms[group].replace("*", stem))
            for forms in self._patterns
            if group in forms
            for pattern in forms.values()
            if (stem := stem_between(word, *pattern.split("*")))
        ]
        return min(fitting, key=lambda each: each[0])[1] if fitting else None

    def groups_calling_for(self, form: str, instead_of: str) -> list[str]:
        return [
            group for group in dict.fromkeys(self._groups.values()) if self.form(instead_of, group) == form
        ]

    def analyses(self, word: str) -> Iterator[tuple[Placed, str]]:
        """Each rule that can take an affix off a source word, with the word that is left."""
        for cut in range(len(word) + 1):
            for placed in self._affixed.get(word[cut:], ()):
                (variable,) = variables(placed.rule.source)
                base = variable.inflection.undo(word)
                if base and (
                    not variable.like or self._name(variable.like) in (self._name(base), f"={base}")
                ):
                    yield placed, base

    def _name(self, word: str) -> str:
        return self._classes.get(word, word)

    def _index(self, statement: Statement, origin: int, rank: int) -> None:
        match statement:
            case Entry():
                self.entries[statement.source].append((statement, origin))
            case Never(Entry() as entry):
                self.banned[entry.source[0]].append(entry)
            case Forms(by_group):
                forms = {self._groups.setdefault(word, word): form for word, form in by_group}
                if "*" in by_group[0][1]:
                    self._patterns.append(forms)
                else:
                    for form in forms.values():
                        self._forms[form].append(forms)
            case Rule(source=(Variable() as only,)):
                self._affixed[only.inflection.suffix].append(Placed(statement, origin, rank))
            case Rule():
                node = self.trie
                for symbol in statement.source:
                    if isinstance(symbol, str):
                        node = node.words.setdefault(symbol, Trie())
                    else:
                        name = symbol.like
                        if name and not name.startswith("="):
                            name = self._classes.setdefault(name, name)
                        node = node.classes.setdefault(name, Trie())
                node.rules.append(Placed(statement, origin, rank))


def _standing(*by_origin: Sequence[Statement]) -> list[tuple[Statement, int]]:
    """Oldest first, without those that a later one repeats, forbids or allows again."""
    classes = {
        word: each.words[0] for each in by_origin[0] if isinstance(each, WordClass) for word in each.words
    }

    def identity(statement: Statement) -> object:
        match statement:
            case Never():
                return identity(statement.statement)
            case Entry():
                return statement.source, tuple(map(fold, statement.target))
            case Rule():
                source = (
                    s if isinstance(s, str) else (classes.get(s.like, s.like), s.inflection)
                    for s in statement.source
                )
                return tuple(source), statement.target
        return statement

    latest: dict[object, tuple[Statement, int]] = {}
    for origin, statements in enumerate(by_origin):
        # An edited line is its old self struck out and its new self added, so within the file the new one wins.
        for statement in sorted(statements, key=lambda s: origin == EDITED and not isinstance(s, Never)):
            latest.pop(identity(statement), None)
            latest[identity(statement)] = statement, origin
    return list(latest.values())


def _join(names: dict[str, str], words: Sequence[str]) -> None:
    """The words join the set of the first of them."""
    names.update(dict.fromkeys(words, names.get(words[0], words[0])))


def _edges(word: str) -> list[tuple[str, str]]:
    return [
        edge for size in (1, 2, 3) if len(word) > size for edge in (("", word[-size:]), (word[:size], ""))
    ]
