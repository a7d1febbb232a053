"""Signs that sentences translate each other, as log likelihood ratios against their being any two sentences."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, product

import numpy as np
import regex

from dragoman.teach.exchange.lattice import SHAPES, Band, Bead, Floats

STEM_LETTERS = 4
STEMS_A_SENTENCE = 80
LEXICON_BEADS = 3000
WORD_WEIGHT = 0.7  # the words of a sentence are not independent
_TOKEN = regex.compile(r"\d+|\p{Han}|[\p{L}\p{M}]+|[?!:(%@]")

Link = tuple[str, str]


class Text:
    """A document's sentences, as lengths and sets of stems."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.ends = np.array([0, *accumulate(map(len, sentences))], dtype=np.float64)
        self.stems = [_stems(sentence) for sentence in sentences]
        self.counts = Counter(chain.from_iterable(self.stems))

    def __len__(self) -> int:
        return len(self.stems)

    def lengths(self, count: int) -> Floats:
        """Of the `count` sentences before each point."""
        starts: Floats = self.ends[(np.arange(len(self.ends)) - count).clip(0)]
        return (self.ends - starts).clip(1)

    def within(self, span: range) -> set[str]:
        return set().union(*(self.stems[at] for at in span))


def weigh(source: Text, target: Text, band: Band, known: Sequence[Bead]) -> dict[tuple[int, int], Floats]:
    """For each shape, the bead that ends at each point. It learns what it can from the `known` beads."""
    by_length = _lengths(
        source, target, band, [bead for bead in known if len(bead.source) == len(bead.target)]
    )
    by_words = _words(source, target, band, _lexicon(source, target, known))
    for shape, ratios in by_words.items():
        by_length[shape] += WORD_WEIGHT * ratios
    return by_length


def _lengths(source: Text, target: Text, band: Band, known: Sequence[Bead]) -> dict[tuple[int, int], Floats]:
    """As Gale and Church have it, but on a log scale and with the heavy tails of loose translation."""
    typical = [float(np.log(text.lengths(1)[1:]).mean()) for text in (source, target)]
    ratio, looseness = typical[1] - typical[0], 1.0
    if len(known) >= 20:
        ours = np.array([source.ends[bead.source.stop] - source.ends[bead.source.start] for bead in known])
        theirs = np.array([target.ends[bead.target.stop] - target.ends[bead.target.start] for bead in known])
        ratio = float(np.median(np.log(theirs / ours)))
        looseness = max(0.4, 1.5 * float(np.median(abs(np.log(theirs / ours) - ratio) / _spread(ours))))
    columns, found = band.columns(), {}
    for a, b in SHAPES:
        ours, theirs = source.lengths(a)[:, None], target.lengths(b)[columns]
        paired = _student(
            np.log(theirs / ours) - ratio, looseness * _spread((ours + theirs / np.exp(ratio)) / 2)
        )
        found[a, b] = paired - (_usual(source, a)[:, None] + _usual(target, b)[columns]) / 2
    return found


def _spread(length: Floats) -> Floats:
    return np.sqrt(0.02 + 1.2 / length)


def _usual(text: Text, count: int) -> Floats:
    logs = np.log(text.lengths(count))
    whole = logs[min(count, len(text)) :]
    return _student(logs - whole.mean(), max(float(whole.std()), 0.4 + 2 / len(whole)))


def _student(deviation: Floats, scale: Floats | float) -> Floats:
    """The log density of Student's t with four degrees of freedom."""
    return np.asarray(np.log(0.375 / scale) - 2.5 * np.log1p((deviation / scale) ** 2 / 4))


def _lexicon(source: Text, target: Text, known: Sequence[Bead]) -> dict[Link, float]:
    """Stems that go together, each with the chance that one is answered by the other.

    At first these are the cognates and numbers. Known beads add the pairs that keep turning up in them, each stem
    taking only its best partner (Melamed's competitive linking).
    """
    sides = [
        (source.within(bead.source), target.within(bead.target))
        for bead in known[:: 1 + len(known) // LEXICON_BEADS]
    ]
    ours, theirs = (Counter(chain.from_iterable(pair[side] for pair in sides)) for side in (0, 1))
    alike = Counter(chain.from_iterable(one & other for one, other in sides))
    links = {}
    for stem in sorted(source.counts.keys() & target.counts.keys()):
        fewer, more = sorted((source.counts[stem], target.counts[stem]))
        guess = (0.9 if stem.isdigit() else 0.6 if len(stem) == STEM_LETTERS else 0.3) * fewer / more
        links[stem, stem] = (alike[stem] + 3 * guess) / ((ours[stem] + theirs[stem]) / 2 + 3)
    links = {link: chance for link, chance in links.items() if chance > 0.25}

    together: Counter[Link] = Counter()
    for one, other in sides:
        together.update(product([s for s in one if ours[s] > 2], [t for t in other if theirs[t] > 2]))
    # Each pair's count is lowered first, or a bead would vouch for itself.
    dice = [(2 * (n - 1.5) / (ours[s] + theirs[t] + 1), s, t) for (s, t), n in together.items() if n > 2]
    taken = {s for s, _ in links}, {t for _, t in links}
    for chance, s, t in sorted((each for each in dice if each[0] > 0.2), reverse=True):
        if s not in taken[0] and t not in taken[1] and chance > 2 * max(ours[s], theirs[t]) / len(sides):
            links[s, t] = chance
            taken[0].add(s)
            taken[1].add(t)
    return links


def _words(source: Text, target: Text, band: Band, links: dict[Link, float]) -> dict[tuple[int, int], Floats]:
    """A link's stem on one side counts for the bead if its partner is on the other, and against it if not."""
    answered = np.array(list(links.values())).clip(0, 0.95)
    spans, rates = [], []
    for side, text in enumerate((source, target)):
        numbers = {link[side]: number for number, link in enumerate(links)}
        held = [{numbers[stem] for stem in stems if stem in numbers} for stems in text.stems]
        spans.append({n: _Spans(held, n) for n in (1, 2, 3)})
        rates.append(np.array([text.counts[stem] / (len(text) + 5) for stem in numbers]))

    found, columns, missed = {}, band.columns(), np.log(1 - answered)
    for a, b in SHAPES:
        ours, theirs = spans[0][a], spans[1][b]
        by_luck = 1 - (1 - rates[0]) ** a, 1 - (1 - rates[1]) ** b
        bonus = sum(np.log(answered / luck + 1 - answered) for luck in by_luck) / 2 - missed
        ratios = (ours.sums(missed)[:, None] + theirs.sums(missed)[columns]) / 2
        weights = np.zeros(len(links))
        for i, first in enumerate(band.first.tolist()):
            present = ours.links[ours.starts[i] : ours.starts[i + 1]]
            weights[present] = bonus[present]
            ratios[i] += theirs.sums(weights, slice(first, first + band.width + 1))
            weights[present] = 0
        found[a, b] = ratios
    return found


class _Spans:
    """The links in the `count` sentences before each point, laid end to end."""

    def __init__(self, held: list[set[int]], count: int) -> None:
        spans = [sorted(set().union(*held[max(end - count, 0) : end])) for end in range(len(held) + 1)]
        self.links = np.fromiter(chain.from_iterable(spans), np.int64)
        self.starts = np.array([0, *accumulate(map(len, spans))])

    def sums(self, weights: Floats, points: slice = slice(None)) -> Floats:
        starts = self.starts[points]
        running: Floats = np.concatenate([[0], weights[self.links[starts[0] : starts[-1]]].cumsum()])
        ends: Floats = running[starts - starts[0]]
        return ends[1:] - ends[:-1]


def _stems(sentence: str) -> set[str]:
    plain = regex.sub(r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFKD", sentence.casefold()))
    tokens = _TOKEN.findall(plain)[:STEMS_A_SENTENCE]
    return {"".join(str(int(d)) for d in t) if t.isdecimal() else t[:STEM_LETTERS] for t in tokens}
