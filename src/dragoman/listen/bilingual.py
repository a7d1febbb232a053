"""Hands-free listening where each language has a recogniser of its own."""

from collections.abc import Mapping
from dataclasses import replace

from dragoman.listen.recogniser import Recogniser, Request
from dragoman.turn import Samples, Transcript

NEITHER = 0.1  # the odds left for a third language, so that the better of two poor claims is not a sure one


class Bilingual:
    """Each recogniser says how likely it is that the language is its own, and the stronger claim wins."""

    def __init__(self, recognisers: Mapping[str, Recogniser]) -> None:
        self._recognisers = recognisers
        self.name = " + ".join(dict.fromkeys(each.name for each in recognisers.values()))

    def recognise(self, samples: Samples, request: Request) -> Transcript:
        return _choose([each.recognise(samples, own) for each, own in self._asked(request)])

    def recognise_in_full(self, samples: Samples, request: Request) -> Transcript:
        return _choose([each.recognise_in_full(samples, own) for each, own in self._asked(request)])

    def _asked(self, request: Request) -> list[tuple[Recogniser, Request]]:
        alone = len(request.languages) == 1
        return [
            (self._recognisers[tag], replace(request, languages=[tag], or_another=not alone))
            for tag in request.languages
        ]


def _choose(claims: list[Transcript]) -> Transcript:
    if len(claims) == 1:
        return claims[0]
    chances = [
        min(claim.language_probability, 0.999) if claim.text or claim.unusable else 0 for claim in claims
    ]
    odds = [chance / (1 - chance) for chance in chances]
    best = max(odds)
    return replace(claims[odds.index(best)], language_probability=best / (sum(odds) + NEITHER))
