"""From tapping a prepared phrase to its first sound, in the library."""

import time

import numpy as np

from dragoman import Interpreter

EVERY = 8


def main() -> None:
    interpreter = Interpreter.load("en", "fr")
    book = interpreter.engines.phrasebook()
    ids = [entry.id for entry in book.entries("en", "fr") if not book.slot_names(entry.id)][::EVERY]
    for source in ("en", "fr"):
        delays_ms = []
        for id in ids:
            started = time.perf_counter()
            next(interpreter.speak(interpreter.phrase(id, source)))
            delays_ms.append(1000 * (time.perf_counter() - started))
        median, most = np.percentile(delays_ms, [50, 95])
        print(f"From {source}, {len(ids)} phrases: median {median:.0f} ms, 95th percentile {most:.0f} ms")


if __name__ == "__main__":
    main()
