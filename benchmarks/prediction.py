"""Whether expecting something helps the recogniser, and what it costs when something else is said.

Expected speech is patients' phrases from the book, after a question that expects their kind of answer, and
sentences with drugs from a glossary. Unexpected speech is near misses of routine sentences. Both are spoken by
Piper, since no recordings of them can be had, and mixed with noise at 5 dB.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.recordings import Clip, noisy, word_errors
from dragoman import Engines
from dragoman.audio import resample
from dragoman.listen.recogniser import Request
from dragoman.tables import read_table

DATA = Path(__file__).parent / "data"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with noise/")
    parser.add_argument("--clips", type=int, default=40, help="of each kind")
    args = parser.parse_args()
    engines, random = Engines(), np.random.default_rng(0)
    english, book, matcher = engines.shelf.find("en"), engines.phrasebook(), engines.matcher()
    whisper, reader = engines.recogniser(english), engines.reader(english)

    def some(items: list) -> list:
        return [items[at] for at in random.permutation(len(items))[: args.clips]]

    def drugs(text: str) -> list[str]:
        return [text[slice(*fact.span)] for fact in reader.read(text) if fact.kind == "drug"]

    def clip(text: str) -> Clip:
        sound = list(engines.speaker(english).speak(text))
        return Clip("", "en", text, resample(np.concatenate([s.samples for s in sound]), sound[0].rate))

    plain = [entry for entry in book.entries("en") if not book.slot_names(entry.id)]
    questions = [entry for entry in plain if entry.expects]
    answers = some([entry for entry in plain if entry.speaker == "patient"])
    near = some(
        [
            row["utterance"]
            for row in read_table(DATA / "paraphrases.dev.tsv", ["utterance", "label"])
            if row["label"] != "same"
        ]
    )
    dosed = some(
        [
            line
            for line in (DATA / "medication-instructions.txt").read_text().splitlines()
            if drugs(line) and len(line) < 70
        ]
    )
    terms = [drugs(line)[0] for line in dosed]
    kinds = {
        "Expected phrases": [
            (book.outline(a.id, "en"), next((q for q in questions if q.expects == a.gives), questions[0]))
            for a in answers
        ],
        "Glossary terms": [(line, questions[0]) for line in dosed],
        "Unexpected": list(zip(near, some(questions), strict=True)),
    }
    print("| Speech | None | Choosing among hypotheses | Question as prompt | Listening again for terms |")
    for kind, cases in kinds.items():
        clips, rows = noisy([clip(text) for text, _ in cases], args.data, 5), []
        for sound, (_, question) in zip(clips, cases, strict=True):
            settings = ({}, {"context": book.outline(question.id, "en")}, {"terms": {"en": terms}})
            heard, *prompted = (
                whisper.recognise(sound.samples, Request(["en"], **each)) for each in settings
            )
            expected = (
                text
                for text in (heard.text, *heard.alternatives)
                if matcher.lookup(text, "en")
                or matcher.answers(question.id, text, "en")
                or any(term.casefold() in text.casefold() for term in terms)
            )
            rows.append([heard.text, next(expected, heard.text), *(each.text for each in prompted)])
        cells = (f"{word_errors(clips, list(texts)).value:.1f}" for texts in zip(*rows, strict=True))
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
