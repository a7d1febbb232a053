from dragoman.listen.terms import garbled_terms
from dragoman.turn import Word

TERMS = ["amoxicillin", "Kakuma", "ORS"]


def heard(text, probability):
    return [Word(f" {word}", 0, probability) for word in text.split()]


def test_an_unsure_run_of_words_that_looks_like_a_term_recalls_it():
    assert garbled_terms(heard("take a maxi cillin today", 0.4), TERMS) == ["amoxicillin"]


def test_sure_words_and_terms_already_heard_are_left_alone():
    assert garbled_terms(heard("take ampicillin today", 0.95), TERMS) == []
    assert garbled_terms(heard("take amoxicillin today", 0.4), TERMS) == []
