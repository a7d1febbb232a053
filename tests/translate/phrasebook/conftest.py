import pytest

from dragoman.packs import Shelf
from dragoman.translate.phrasebook import Entry, Matcher, Phrasebook, Wording


@pytest.fixture(scope="package")
def book():
    return Phrasebook.load(site=False)


@pytest.fixture(scope="package")
def encoder():
    from dragoman.models.encoder import SentenceEncoder

    return SentenceEncoder.load()


@pytest.fixture(scope="package")
def matcher(book, encoder):
    return Matcher(book, lambda: encoder)


@pytest.fixture(scope="package")
def matcher_of(encoder):
    """A matcher whose book has only these sentences."""
    shelf = Shelf()

    def build(language, *sentences):
        entries = [Entry(sentence, wordings={language: Wording(sentence)}) for sentence in sentences]
        return Matcher(Phrasebook(entries, shelf), lambda: encoder)

    return build
