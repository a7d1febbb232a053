"""Two kinds of plot, as inline SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from dragoman.teach.evaluation.markup import el
from dragoman.teach.scores import Score

WIDTH, HEIGHT, MARGIN = 440, 190, 20
BINS = 10


def histogram(title: str, axis: str, series: Mapping[str, Sequence[float]], top: float) -> Element:
    """Stacked bars from 0 to about `top`; a value past it is in the last one. A series' name is its CSS class."""
    edges = np.linspace(0, _round_up(top), BINS + 1)
    counts = {name: np.histogram(np.minimum(values, edges[-1]), edges)[0] for name, values in series.items()}
    totals = np.sum(list(counts.values()), axis=0)
    step, scale = (WIDTH - 2 * MARGIN) / BINS, (HEIGHT - 2 * MARGIN - 16) / max(totals.max(), 1)
    floor, shapes = HEIGHT - 36, []
    for at, total in enumerate(totals):
        x, y = MARGIN + at * step, float(floor)
        for name, each in counts.items():
            y -= each[at] * scale
            shapes.append(el("rect", x=x + 1, y=y, width=step - 2, height=each[at] * scale, class_=name))
        if total:
            shapes.append(el("text", f"{total:,}", x=x + step / 2, y=y - 4, text_anchor="middle"))
    key = [el("span", name, class_=f"key {name}") for name in series] if len(series) > 1 else []
    return _figure(title, HEIGHT, [*shapes, *_axis(axis, MARGIN, floor, edges[-1])], key)


def intervals(title: str, axis: str, groups: Mapping[str, Score]) -> Element:
    """A dot for each group's score, on a line for its interval."""
    left, floor, shapes = 150, 16 + 32 * len(groups), []
    top = _round_up(max(100, *(score.high for score in groups.values())))
    for at, (name, score) in enumerate(groups.items()):
        y = 28 + 32 * at
        low, x, high = (
            left + (WIDTH - MARGIN - left) * end / top for end in (score.low, score.value, score.high)
        )
        shapes += [
            el("text", f"{name[:16]} ({len(score.counts):,})", x=left - 12, y=y + 4, text_anchor="end"),
            el("line", x1=low, x2=high, y1=y, y2=y, class_="interval"),
            el("circle", cx=x, cy=y, r=4.5),
            el("text", f"{score.value:.0f}", x=x, y=y - 9, text_anchor="middle"),
        ]
    return _figure(title, floor + 36, [*shapes, *_axis(axis, left, floor, top)], [])


def _axis(label: str, left: float, y: float, top: float) -> Iterator[Element]:
    span = WIDTH - MARGIN - left
    yield el("line", x1=left, x2=left + span, y1=y, y2=y)
    for tick in range(6):
        yield el("text", f"{top * tick / 5:,g}", x=left + span * tick / 5, y=y + 15, text_anchor="middle")
    yield el("text", label, x=left + span / 2, y=y + 32, text_anchor="middle")


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 10)))
    return next(power * each for each in (1, 1.5, 2, 3, 5, 10) if power * each >= value)


def _figure(title: str, height: int, shapes: list[Element], key: list[Element]) -> Element:
    plot = el("svg", *shapes, viewBox=f"0 0 {WIDTH} {height}", role="img", aria_label=title)
    return el("figure", el("figcaption", title, *key), plot)
