"""The vectors of a book's sentences, kept between runs. What people say is never stored."""

import hashlib
import zipfile
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from dragoman.models.encoder import WIDTH, SentenceEncoder, Vectors
from dragoman.storage import home, replacing

MAX_SPARE_VECTORS = 20_000
"""How many are kept for sentences that are not in the book at hand."""


def book_vectors(texts: Sequence[str], language: str, encoder: SentenceEncoder) -> Vectors:
    """[texts, WIDTH]. Only the sentences that are new since the last run are encoded."""
    path = home() / "cache" / f"phrases.{language}.{encoder.name}.npz"
    kept: dict[int, Vectors] = {}
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), np.load(path) as stored:
        kept = dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    keys = [int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) for text in texts]
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
        kept |= zip(new, encoder.sentences(list(new.values())).astype(np.float16), strict=True)
        order = list(dict.fromkeys((*keys, *kept)))[: len(keys) + MAX_SPARE_VECTORS]
        with suppress(OSError), replacing(path) as draft:  # a full or read-only disk only costs time
            np.savez(draft, keys=np.array(order, np.uint64), vectors=np.array([kept[key] for key in order]))
    return np.array([kept[key] for key in keys], np.float32).reshape(-1, WIDTH)
