"""An evaluation as one page that needs no network and runs no script."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from dragoman.packs import Pack
from dragoman.teach.evaluation.markup import el
from dragoman.teach.evaluation.plots import histogram, intervals
from dragoman.teach.evaluation.results import Evaluation, Outcome
from dragoman.teach.scores import normalised

EXAMPLES, SPEAKERS = 10, 12
LENGTHS = {"1 to 5 words": 5, "6 to 10 words": 10, "11 to 20 words": 20, "over 20 words": float("inf")}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = Path(__file__).with_name("report.css")
_MEANINGS = {
    "chrf": "How much of the wording matches your translations, from 0 to 100.",
    "bleu": "The same by whole words; harsher.",
    "word_errors": "Words misheard, missed or added.",
    "character_errors": "The same, letter by letter.",
    "held": "Not spoken until the speaker confirms or repeats.",
    "delay_ms": "Half of the turns came sooner.",
}


def page(evaluation: Evaluation) -> str:
    """It quotes the table's worst sentences, so it is as private as the table."""
    title = f"{evaluation.source.name} into {evaluation.target.name}"
    head = el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("title", f"Dragoman: {title}"),
        el("style", _STYLE.read_text("utf-8")),
    )
    kind = "Recordings" if evaluation.recogniser else "Sentences"
    body = el(
        "main",
        el("h1", title),
        el("p", f"{kind} scored: {len(evaluation.outcomes):,}, from {evaluation.table}.", class_="quiet"),
        *(el("p", note, class_="note") for note in evaluation.notes),
        el("div", *_headlines(evaluation), class_="headlines"),
        el(
            "p",
            "Each range is a 95% interval. A score compares wording, not meaning: a right translation in other "
            "words scores low, and a wrong dose can score high. Have a speaker read the examples.",
            class_="quiet",
        ),
        el("div", *_plots(evaluation), class_="plots"),
        *_worst(evaluation),
        *_settings(evaluation),
    )
    return "<!doctype html>\n" + tostring(el("html", head, el("body", body), lang="en"), "unicode", "html")


def _headlines(evaluation: Evaluation) -> Iterator[Element]:
    for key, figure in evaluation.figures.items():
        if key in _MEANINGS:
            value, interval = figure.shown
            meaning = el("p", _MEANINGS[key], class_="quiet")
            yield el("div", el("p", figure.label), el("strong", value), el("p", interval), meaning)


def _plots(evaluation: Evaluation) -> Iterator[Element]:
    if rows := evaluation.translated:
        chrf = evaluation.scores["chrf"]
        yield histogram(
            "Translations by score", "chrF; higher is better", _by_verdict(rows, chrf.sentences), 100
        )
        words = [len((row.case.said or row.case.reference).split()) for row in rows]
        bands = [next(name for name, most in LENGTHS.items() if count <= most) for count in words]
        groups = {name: chrf.among([band == name for band in bands]) for name in LENGTHS if name in bands}
        yield intervals("Score by length of sentence", "chrF", groups)
    if rows := evaluation.transcribed:
        errors = evaluation.scores["word_errors"]
        axis = "% of words; lower is better"
        yield histogram("Recordings by word errors", axis, _by_verdict(rows, errors.sentences), 100)
        speakers = Counter(row.case.speaker for row in rows if row.case.speaker).most_common(SPEAKERS)
        if len(speakers) > 1:
            groups = {name: errors.among([row.case.speaker == name for row in rows]) for name, _ in speakers}
            yield intervals("Word errors by speaker", axis, groups)
    if delays := evaluation.delays_ms:
        title = f"Turns by delay to the {'first sound' if evaluation.voice else 'text'}"
        yield histogram(title, "milliseconds", {"spoken": delays}, max(delays))


def _by_verdict(rows: Sequence[Outcome], values: Sequence[float]) -> dict[str, list[float]]:
    return {
        name: [value for row, value in zip(rows, values, strict=True) if row.held == held]
        for name, held in (("spoken", False), ("held", True))
    }


def _worst(evaluation: Evaluation) -> Iterator[Element]:
    lists = {}
    if rows := evaluation.translated:
        ranked = sorted(zip(evaluation.scores["chrf"].sentences, rows, strict=True), key=lambda each: each[0])
        for title, held in ("The worst that were spoken", False), ("The worst that were held", True):
            lists[title] = [
                (f"chrF {score:.0f}", row) for score, row in ranked if row.held == held and score < 100
            ]
    if rows := evaluation.transcribed:
        errors = zip(evaluation.scores["word_errors"].sentences, rows, strict=True)
        ranked = sorted(errors, key=lambda each: -each[0])
        lists["The worst heard"] = [(f"{score:.0f}% word errors", row) for score, row in ranked if score]
    for title, examples in lists.items():
        if examples:
            yield el(
                "section", el("h2", title), *(_example(evaluation, *each) for each in examples[:EXAMPLES])
            )


def _example(evaluation: Evaluation, score: str, row: Outcome) -> Element:
    case, source, target = row.case, evaluation.source, evaluation.target
    lines = {
        "Said": _compared(case.said, row.heard if case.audio else "", source) if case.said else None,
        "Heard": _compared(row.heard, case.said, source) if case.audio else None,
        "Expected": _compared(case.reference, row.translation, target) if case.reference else None,
        "Dragoman": _compared(row.translation, case.reference, target),
        "Held": el("dd", " ".join(found.message for found in row.findings), dir="auto")
        if row.findings
        else None,
    }
    facts = [f"line {case.row.line}", case.audio.name if case.audio else "", *row.methods]
    return el(
        "article",
        el("p", el("b", score), " · ".join(["", *filter(None, facts)]), class_="quiet"),
        el(
            "dl",
            *(part for name, line in lines.items() if line is not None for part in (el("dt", name), line)),
        ),
        class_="held" if row.held else "spoken",
    )


def _compared(text: str, other: str, pack: Pack) -> Element:
    """With the words marked that the other text lacks."""
    if not text:
        return el("dd", "(nothing)", class_="quiet")
    theirs = set(normalised(other).split())
    words = (
        word if not other or theirs >= set(normalised(word).split()) else el("mark", word)
        for word in text.split()
    )
    return el("dd", *(part for word in words for part in (word, " ")), lang=pack.tag, dir="auto")


def _settings(evaluation: Evaluation) -> Iterator[Element]:
    def counted(counts: dict[str, int]) -> str:
        return "; ".join(f"{name} ({count:,})" for name, count in counts.items())

    facts = {
        "Recogniser": evaluation.recogniser,
        "Translators": counted(evaluation.methods),
        "Voice": evaluation.voice,
        "Held for": counted(evaluation.reasons),
        **{
            figure.label: "{} ({}); rows: {:,}; {}".format(*figure.shown, figure.rows, figure.signature)
            for figure in evaluation.figures.values()
        },
        "Measured": f"{date.today().isoformat()}, with Dragoman {version('dragoman')}",
    }
    entries = (part for name, text in facts.items() if text for part in (el("dt", name), el("dd", text)))
    yield el("section", el("h2", "All figures and settings"), el("dl", *entries, class_="settings"))
    if evaluation.problems:
        yield el(
            "section", el("h2", "Rows left out"), el("ul", *(el("li", line) for line in evaluation.problems))
        )
