"""How often a glossary's terms come out of real translators, and what finding them costs."""

import argparse
import re
import timeit
from functools import partial
from pathlib import Path

from dragoman.models.catalogue import catalogue
from dragoman.models.store import Store
from dragoman.translate.apertium import Apertium
from dragoman.translate.glossary import Glossary
from dragoman.translate.neural import NeuralModel
from dragoman.translate.pivot import translate_text
from dragoman.translate.translator import Translator

INSTRUCTIONS = Path(__file__).parent / "data/medication-instructions.txt"
NOUNS = (
    *("tablet", "tablets", "capsule", "capsules", "drops", "puffs", "inhaler", "cream", "patch", "syrup"),
    *(
        "dose",
        "meals",
        "breakfast",
        "water",
        "pain",
        "fever",
        "insulin",
        "ibuprofen",
        "paracetamol",
        "clinic",
    ),
)


def glossary(size: int = len(NOUNS)) -> Glossary:
    """Each noun is to come out backwards, which no translator would do by itself."""
    terms = [*NOUNS, *(f"{NOUNS[n % len(NOUNS)]} type {n}" for n in range(size - len(NOUNS)))]
    return Glossary({"en": term, "es": term[::-1], "fr": term[::-1]} for term in terms)


def survival(translator: Translator, target: str, sentences: list[str]) -> str:
    terms, translate = glossary(), partial(translate_text, translator, tag="en")
    sentences = [sentence for sentence in sentences if terms.find(sentence, "en", target)]
    kept = plain_digits = digits = 0
    for sentence in sentences:
        best = next(iter(terms.translate(sentence, "en", target, translate)), "")
        kept += not terms.missing(sentence, best, "en", target)
        digits += _digits(best) == _digits(sentence)
        plain_digits += _digits(next(iter(translate(sentence)), "")) == _digits(sentence)
    return (
        f"{translator.name}: every term in {kept} of {len(sentences)} sentences; "
        f"the same digits in {digits} ({plain_digits} with no glossary)"
    )


def _digits(text: str) -> list[str]:
    return sorted(re.findall(r"\d+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["terms", "speed"])
    parser.add_argument("--modes", type=Path, default=Path("/usr/share/apertium/modes"), help="Apertium's")
    args = parser.parse_args()
    sentences = INSTRUCTIONS.read_text(encoding="utf-8").splitlines()
    if args.what == "speed":
        for size in (100, 100_000):
            search = partial(glossary(size).find, source="en", target="es")
            best_s = min(timeit.repeat(lambda search=search: [*map(search, sentences)], number=1, repeat=5))
            print(f"{size} terms: {best_s / len(sentences) * 1e6:.0f} µs a sentence")
        return
    store, t5 = Store(), catalogue().model("t5-small")
    store.obtain(t5)
    print(survival(Apertium("apertium-eng-spa", args.modes / "eng-spa.mode"), "es", sentences))
    print(survival(NeuralModel(store.path(t5)).direction("t5", "en", "fr"), "fr", sentences[::2]))


if __name__ == "__main__":
    main()
