import numpy as np

from dragoman.models.encoder import SMALL_MODEL, SentenceEncoder


def test_the_small_encoder_reads_latin_letters_as_the_whole_one_does(engines):
    texts = ["Take 2,5 ml twice a day.", "¿Le duele el estómago?", "« Où avez-vous mal au cœur ? »"]
    small = SentenceEncoder.load(engines.store, SMALL_MODEL)
    assert np.allclose(small.sentences(texts), engines.encoder().sentences(texts), atol=1e-5)
