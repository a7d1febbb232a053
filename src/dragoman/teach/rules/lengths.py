"""How long a translation should be: each source word's share of letters, by ridge regression."""

import numpy as np

from dragoman.teach.rules.corpus import Bitext
from dragoman.translate.rules.tables import UNKNOWN, Array

DAMPING = 2.5


def letters_given(aligned: Bitext) -> Array:
    """For each source word. The unknown word's place has the ratio of letters, for words that were not seen."""
    from scipy.sparse import coo_array
    from scipy.sparse.linalg import lsqr

    source, target = aligned.source, aligned.target
    own, other = (np.array([len(word) for word in text.words]) for text in (source, target))
    sentences = len(source.lengths)
    wanted = np.bincount(target.sentence, other[target.ids], sentences)
    ratio = wanted.sum() / max(1, own[source.ids].sum())
    weights = np.sqrt(np.median(wanted) / (wanted + 1)).clip(max=1)  # long sentences vary more
    words = coo_array(
        (weights[source.sentence], (source.sentence, source.ids)), (sentences, len(own))
    ).tocsr()
    shares: Array = ratio * own
    shares += lsqr(words, weights * wanted - words @ shares, DAMPING, iter_lim=40)[0]
    shares[UNKNOWN] = ratio
    return shares.astype(np.float32)
