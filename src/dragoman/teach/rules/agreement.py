"""Agreement, as minimal pairs show it: one source word changes, and a second word's translation changes too."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from dragoman.teach.rules.classes import frames
from dragoman.teach.rules.sentences import Sentence
from dragoman.translate.rules.inflection import MIN_STEM, inflection_between, shared_start
from dragoman.translate.rules.statements import Forms, Group, writable
from dragoman.translate.rules.words import is_word

REACH, MAX_FILLERS, MAX_GROUPS = 4, 30, 24
CONSISTENT = 0.85
"""The share of sightings in which a word must take its usual form with a controller."""

Relation = tuple[str, str, bool]
"""The class of the word that changes, the class of its controller, and whether the controller comes later."""
Profile = dict[str, Counter[str]]
"""For each source word that agrees, the forms that it took with one controller, or with a group of them."""


@dataclass(frozen=True)
class Agreement:
    relations: frozenset[Relation]
    dependents: frozenset[str]
    """The source words whose translations change their form."""
    statements: list[Group | Forms]


def learn_agreement(sentences: Sequence[Sentence], classes: Mapping[str, str]) -> Agreement:
    contrasts: dict[Relation, set[tuple[str, ...]]] = defaultdict(set)
    for relation, contrast in _contrasts(sentences, classes):
        contrasts[relation].add(contrast)
    profiles: dict[str, Profile] = defaultdict(lambda: defaultdict(Counter))
    relations = set()
    for relation, shown in contrasts.items():
        sightings = Counter(_sightings(sentences, classes, relation)) if len(shown) > 1 else Counter()
        if _consistent(sightings, {word for word, *_ in shown}):
            relations.add(relation)
            for (controller, word, form), count in sightings.items():
                profiles[controller][word][form] += count
    groups = _grouped(profiles)
    forms: dict[str, dict[str, str]] = defaultdict(dict)
    for members, profile in groups:
        for word, seen in profile.items():
            forms[word][members[0]] = _usual(seen)
    varying = {word: each for word, each in forms.items() if len(set(each.values())) > 1}
    patterns = Counter(filter(None, map(_pattern, varying.values())))
    statements: list[Group | Forms] = [Group(tuple(members)) for members, _ in groups]
    statements += [Forms(pattern) for pattern, _ in reversed(patterns.most_common())]
    statements += dict.fromkeys(Forms(tuple(each.items())) for each in forms.values() if len(each) > 1)
    return Agreement(frozenset(relations), frozenset(varying), statements if varying else [])


def _contrasts(
    sentences: Sequence[Sentence], classes: Mapping[str, str]
) -> Iterator[tuple[Relation, tuple[str, ...]]]:
    by_frame: dict[tuple[str, ...], list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        for _, frame in frames(sentence.source):
            by_frame[frame].append(sentence)
    for frame, fillers in by_frame.items():
        place = frame.index("")
        for one, other in combinations(fillers[:MAX_FILLERS], 2):
            name = classes.get(one.source[place])
            controllers = sorted((one.translation(place), other.translation(place)))
            if not name or name != classes.get(other.source[place]) or len({"", *controllers}) < 3:
                continue
            for at in range(max(0, place - REACH), min(len(frame), place + REACH + 1)):
                word, found = frame[at], {one.translation(at), other.translation(at)}
                if word in classes and len(found - {"", *controllers}) == 2 and classes[word] != name:
                    yield (classes[word], name, place > at), (word, *controllers)


def _sightings(
    sentences: Sequence[Sentence], classes: Mapping[str, str], relation: Relation
) -> Iterator[tuple[str, str, str]]:
    """A controller's translation, a source word that depends on it, and that word's translation."""
    dependent, controller, later = relation
    for sentence in sentences:
        names = [classes.get(word) for word in sentence.source]
        for place in (at for at, name in enumerate(names) if name == dependent):
            others = range(place + 1, len(names)) if later else range(place - 1, -1, -1)
            found = next((at for at in others[:REACH] if names[at] in (controller, dependent)), place)
            words = sentence.translation(found), sentence.translation(place)
            if names[found] == controller and words[0] != words[1] and all(map(_plain, words)):
                yield words[0], sentence.source[place], words[1]


def _plain(word: str) -> bool:
    return is_word(word) and writable(word)


def _consistent(sightings: Counter[tuple[str, str, str]], contrasted: set[str]) -> bool:
    """Agreement has few forms, each shared by several controllers and fixed by them. Synonyms and slips do not."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (controller, word, form), count in sightings.items():
        if word in contrasted:
            seen[controller, word][form] = count
    usual = sum(max(forms.values()) for forms in seen.values())
    if not seen or usual < CONSISTENT * sum(forms.total() for forms in seen.values()):
        return False
    takers = Counter((word, _usual(forms)) for (_, word), forms in seen.items())
    commonest = {word: count for (word, _), count in reversed(takers.most_common())}
    varied = takers.total() - sum(commonest.values()) >= 0.15 * takers.total()
    inflected = all(
        inflection_between(one, other) is not None
        for (word, one), (same, other) in combinations(takers, 2)
        if word == same
    )
    return varied and (inflected or len(takers) <= 0.8 * len(seen))


def _grouped(profiles: Mapping[str, Profile]) -> list[tuple[list[str], Profile]]:
    """Controllers that never call for different forms, the best attested first."""
    groups: list[tuple[list[str], Profile]] = []
    all_forms: dict[str, set[str]] = defaultdict(set)
    for profile in profiles.values():
        for word, forms in profile.items():
            all_forms[word].add(_usual(forms))
    telling = {word for word, forms in all_forms.items() if len(forms) > 1}
    waiting = sorted(profiles, key=lambda controller: -len(telling & profiles[controller].keys()))
    for controller in waiting:
        own = {word: _usual(forms) for word, forms in profiles[controller].items() if word in telling}
        fitting = []
        for number, (_, profile) in enumerate(groups):
            same = [form == _usual(profile[word]) for word, form in own.items() if word in profile]
            alike = sum(
                _same_affix(form, _usual(other)) for form in own.values() for other in profile.values()
            )
            if sum(same) >= 0.75 * len(same) and (same or alike):
                fitting.append((sum(same), alike, -number))
        if not fitting and own and len(groups) < MAX_GROUPS:
            fitting.append((0, 0, -len(groups)))
            groups.append(([], defaultdict(Counter)))
        if fitting:
            members, profile = groups[-max(fitting)[2]]
            members.append(controller)
            for word, forms in profiles[controller].items():
                profile[word][_usual(forms)] += 1
    return groups


def _same_affix(one: str, other: str) -> bool:
    return one[-1] == other[-1] or one[:2] == other[:2]


def _pattern(forms: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """The forms with their common stem as `*`, or nothing if they have none."""
    words = list(forms.values())
    start, end = (min(shared_start(words[0][::way], word[::way]) for word in words) for way in (1, -1))
    if max(start, end) <= MIN_STEM or len(set(words)) < 2:
        return ()
    return tuple(
        (group, "*" + form[start:] if start >= end else form[:-end] + "*") for group, form in forms.items()
    )


def _usual(forms: Counter[str]) -> str:
    return forms.most_common(1)[0][0]
