"""Ways in which a translator breaks down: no output, its own input, loops, words and names mishandled."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from rapidfuzz.distance import Indel, Levenshtein

from dragoman.facts.fact import Difference, Fact, Reading, overlap
from dragoman.facts.vocabulary import Vocabulary
from dragoman.facts.words import Word, fold

_MAX_LOOP_WORDS = 12
_HANDED_BACK_SHARE = 0.8
_MAX_RESPELLING = 2
_SAME_NAME = 0.78
_MIN_UNTRANSLATED_LETTERS = 3


def breakdown(
    source: Reading, translation: Reading, vocabularies: tuple[Vocabulary, Vocabulary] | None
) -> Difference | None:
    """A fault that makes further comparison pointless. `vocabularies` is None within one language."""
    said, given = _spoken(source), _spoken(translation)
    if said and not given:
        return Difference("omission", _passage(said), None, "empty")
    if given and not said:
        return Difference("addition", None, _passage(given), "clause_added")
    if (loop := _longest_loop(given)) and len(loop) > 2 * len(_longest_loop(said, least=True)):
        return Difference("loop", None, _passage(loop), "loop")
    if any(fact.certain for fact in translation.of("invention")) and not source.of("invention"):
        return Difference("meaning", _passage(said), _passage(given), "unrelated")
    if vocabularies and _handed_back(source, translation, *vocabularies):
        return Difference("untranslated", _passage(said), _passage(given), "handed_back")
    return None


def _spoken(reading: Reading) -> list[Word]:
    return [word for word in reading.words if word.key[0].isalnum() or word.key[-1].isalnum()]


def _passage(words: Sequence[Word]) -> Fact:
    return Fact("words", "", (words[0].span[0], words[-1].span[1]))


def _longest_loop(words: Sequence[Word], *, least: bool = False) -> Sequence[Word]:
    """The longest run that says one or two words thrice, or more twice; with `least`, any words twice."""
    keys = [word.key for word in words]
    best = (0, 0)
    for size in range(1, _MAX_LOOP_WORDS + 1):
        needed, run = size * (1 if least or size > 2 else 2), 0
        for index in range(size, len(keys)):
            run = run + 1 if keys[index] == keys[index - size] and not keys[index].isdecimal() else 0
            if run >= needed and run + size > best[1] - best[0]:
                best = index + 1 - run - size, index + 1
    if best == (0, 0):  # scripts without spaces loop inside what is read as one word
        return [word for word in words if _repeats_within(word.key)]
    return words[slice(*best)]


def _repeats_within(word: str) -> bool:
    return len(word) >= 12 and any(word[-size:] * 4 in word for size in range(2, _MAX_LOOP_WORDS))


def _handed_back(source: Reading, translation: Reading, own: Vocabulary, other: Vocabulary) -> bool:
    said = {word.key for word in source.words}
    given = [word for word in _plain_words(translation) if len(word.key) > 1 or not word.key.isascii()]
    copied = [word for word in given if word.key in said]
    if not copied or len(copied) < _HANDED_BACK_SHARE * len(given):
        return False
    if own.present and other.present and any(_foreign(w, source, translation, own, other) for w in copied):
        return True
    common = {word.key for word in copied if not translation.text[word.span[0]].isupper()}
    shouted = translation.text.isupper() and len(copied) > 2
    unspaced = any(len(word.key) > 3 and word.key.upper() == word.key for word in copied)
    return shouted or unspaced or len(common - other.loanwords) >= (2 if other.present else 1)


def _plain_words(reading: Reading) -> list[Word]:
    """The words that are not numbers, units, drugs or names, all of which may rightly be copied."""
    kept = [f.span for f in reading.of("drug", "name")]
    kept += [f.span for f in reading.of("quantity", "unit") if f.unit]
    offsets = {offset for span in kept for offset in range(*span)}
    return [word for word in reading.words if word.key.isalpha() and word.span[0] not in offsets]


def untranslated(
    source: Reading, translation: Reading, own: Vocabulary, other: Vocabulary
) -> Iterator[Difference]:
    """Words copied from the source that are no words of the other language, or mean something else there."""
    said = {word.key: word for word in source.words if not _capitalised(word, source)}
    for word in _plain_words(translation):
        copied = word.key in said and len(word.key) >= _MIN_UNTRANSLATED_LETTERS
        if copied and not _capitalised(word, translation) and _foreign(word, source, translation, own, other):
            yield Difference("untranslated", _passage([said.pop(word.key)]), _passage([word]), "untranslated")


def _capitalised(word: Word, reading: Reading) -> bool:
    return reading.text[word.span[0]].isupper() and word is not reading.words[0]


def _foreign(word: Word, source: Reading, translation: Reading, own: Vocabulary, other: Vocabulary) -> bool:
    if word.key in other.loanwords or word.key in other.function_words:
        return False
    if any(overlap(fact.span, word.span) for fact in translation.facts):
        return False
    twin = next(twin for twin in source.words if twin.key == word.key)
    written = translation.quote(word.span)
    if written.lower() != source.quote(twin.span).lower():  # "thé" is not "the"
        return False
    if word.key in own.function_words or any(f.certain and f.span == twin.span for f in source.facts):
        return True
    return written.islower() and any(fnmatchcase(written, pattern) for pattern in other.foreign_spellings)


def lost_names(source: Reading, translation: Reading) -> Iterator[Difference]:
    keys = {fold(word.key) for word in translation.words}
    for name in source.of("name"):
        if all(Indel.normalized_similarity(name.value, key) < _SAME_NAME for key in keys):
            yield Difference("name", name, None, "name")


def respelled_drugs(
    source: Reading, translation: Reading, own: Vocabulary, other: Vocabulary
) -> Iterator[Difference]:
    """The one word of each sentence that could be an unlisted drug, if they are not the same name."""
    said, given = (
        list(vocabulary.drugs.possible(word for word in reading.words if word.span[1] not in ends))
        for reading, vocabulary in ((source, own), (translation, other))
        for ends in [{fact.span[1] for fact in reading.facts}]
    )
    if len(said) == 1 == len(given) and Levenshtein.distance(said[0].value, given[0].value) > _MAX_RESPELLING:
        yield Difference("drug", said[0], given[0])
