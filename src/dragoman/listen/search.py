"""Beam search that is as narrow as the model is sure, and speculates on an earlier search's result.

A draft only decides which sequences are evaluated early. It has no say in their scores.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from dragoman.listen.decoder import Tokens, Tree

MAX_LOOP_PERIOD = 40
LOOP_TOKENS = 24  # "no, no, no" is six
GUESS_TOKENS = 6


class Interrupted(Exception):
    """The search was given up because its result is no longer wanted."""


@dataclass(frozen=True)
class Hypothesis:
    tokens: Tokens
    """Without the prompt or the end token."""
    log_probability: float
    ended: bool = False
    """It ended by itself, not in a loop or at the limit."""

    @property
    def mean_log_probability(self) -> float:
        return self.log_probability / (len(self.tokens) + 1)


@dataclass(frozen=True)
class Beam:
    width: int
    margin: float
    """A hypothesis this much less likely than the best, in nats, is dropped."""


@dataclass
class Draft:
    """What the last search for each task went through, on a little less of the same speech."""

    visited: dict[Tokens, list[Tokens]] = field(default_factory=dict)
    best: dict[Tokens, Tokens] = field(default_factory=dict)

    def shortened(self, share: float) -> "Draft":
        """What is likely to belong to this first share of the speech."""
        kept = {
            prompt: [tokens for tokens in visited if len(tokens) <= share * len(self.best[prompt]) + 1]
            for prompt, visited in self.visited.items()
        }
        return Draft(kept, self.best)

    def guess(self, prompt: Tokens, tokens: Tokens) -> Tokens:
        """How the draft went on after the last of these tokens, for a search that has left its path."""
        earlier = self.best.get(prompt, ())
        near = range(max(1, len(tokens) - 2), min(len(earlier), len(tokens) + 3))
        at = next((at for at in near if earlier[at - 1 : at] == tokens[-1:]), len(earlier))
        return earlier[at : at + GUESS_TOKENS]


def search(
    tree: Tree,
    beams: dict[Tokens, Beam],
    end: int,
    limit: int,
    draft: Draft,
    interrupted: Callable[[], bool] = lambda: False,
) -> list[list[Hypothesis]]:
    """Search from each prompt, sharing every pass. For each, the hypotheses, best first."""
    searches = {prompt: _beam_search(tree, prompt, beam, end, limit) for prompt, beam in beams.items()}
    visited: dict[Tokens, list[Tokens]] = {prompt: [] for prompt in beams}
    results: dict[Tokens, list[Hypothesis]] = {}
    wanted = [prompt + tokens for prompt in beams for tokens in draft.visited.get(prompt, ())]
    while True:
        for prompt in (prompt for prompt in beams if prompt not in results):
            try:
                missing: list[Tokens] = []
                while not missing:
                    visited[prompt] += (alive := next(searches[prompt]))
                    missing = [tokens for tokens in alive if prompt + tokens not in tree.steps]
                wanted += [prompt + tokens + draft.guess(prompt, tokens) for tokens in missing]
            except StopIteration as done:
                results[prompt] = done.value
        if len(results) == len(beams):
            break
        if interrupted():
            raise Interrupted
        tree.evaluate(wanted)
        wanted = []
    draft.visited = {prompt: visited[prompt] for prompt in beams if results[prompt][0].ended}
    draft.best = {prompt: results[prompt][0].tokens for prompt in draft.visited}
    return [results[prompt] for prompt in beams]


def _beam_search(
    tree: Tree, prompt: Tokens, beam: Beam, end: int, limit: int
) -> Generator[list[Tokens], None, list[Hypothesis]]:
    """Yields the sequences that must be in the tree before it can go on."""
    alive = [Hypothesis((), 0.0)]
    finished: list[Hypothesis] = []
    while alive:
        yield [h.tokens for h in alive]
        grown = sorted(
            (
                Hypothesis(h.tokens + (token,) * (token != end), h.log_probability + gain, token == end)
                for h in alive
                for token, gain in tree.steps[prompt + h.tokens].choices
            ),
            key=lambda h: -h.log_probability,
        )
        floor = max(h.log_probability for h in (grown[0], *finished)) - beam.margin
        alive = []
        for h in grown[: beam.width]:
            if h.log_probability >= floor:
                stops = h.ended or len(h.tokens) >= limit or repeated_tail(h.tokens, copies=3) >= LOOP_TOKENS
                (finished if stops else alive).append(h)
    return sorted(finished, key=lambda h: (not h.ended, -h.mean_log_probability))


def repeated_tail(tokens: Sequence[object], copies: int) -> int:
    """The length of the longest ending that is some run of tokens `copies` times over, or 0."""
    periods = range(min(MAX_LOOP_PERIOD, len(tokens) // copies), 0, -1)
    return next((p * copies for p in periods if tokens[-p * copies : -p] == tokens[-p * (copies - 1) :]), 0)
