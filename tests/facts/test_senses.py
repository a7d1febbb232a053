import pytest

AMBIGUOUS = [
    ("en", "Hold your metformin until we call."),
    ("en", "Do you take drugs?"),
    ("en", "Take it biweekly."),
    ("es", "Mi hijo está intoxicado."),
    ("es", "estoy constipada"),
    ("es", "Le dio un ataque."),
    ("fr", "J'ai une angine."),
    ("fr", "j'ai mal au coeur"),
    ("fr", "Je prends plus de cachets."),
]


@pytest.mark.parametrize(("tag", "text"), AMBIGUOUS)
def test_each_sense_rewrites_the_sentence_beyond_doubt(reader, tag, text):
    (ambiguity,) = reader(tag).ambiguities(text)
    assert len({sense.sentence for sense in ambiguity.senses}) >= 2
    assert not any(reader(tag).ambiguities(sense.sentence) for sense in ambiguity.senses)


def test_a_sense_has_a_label_and_a_sentence(reader):
    (ambiguity,) = reader("en").ambiguities("Hold the warfarin.")
    first = ambiguity.senses[0]
    assert (ambiguity.word, first.label) == ("Hold", "Do not take it for now")
    assert first.sentence == "Do not take the warfarin."


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("en", "Hold your breath."),
        ("en", "Hold the tablet under your tongue."),
        ("es", "Estoy constipado, con mocos."),
        ("fr", "J'ai une angine de poitrine."),
        ("fr", "Je ne prends plus de cachets."),
    ],
)
def test_context_that_settles_the_sense_asks_nothing(reader, tag, text):
    assert reader(tag).ambiguities(text) == ()
