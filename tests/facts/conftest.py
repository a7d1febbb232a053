from functools import cache

import pytest

from dragoman.facts import Checker, FactsReader
from dragoman.models.encoder import SentenceEncoder
from dragoman.packs import Shelf


@pytest.fixture(scope="session")
def reader():
    return cache(lambda tag: FactsReader(Shelf().find(tag)))


@pytest.fixture(scope="session")
def checker(reader, shared_home):
    encoder = SentenceEncoder.load()
    return lambda pair, **options: Checker(*map(reader, pair.split("-")), encoder, **options)
