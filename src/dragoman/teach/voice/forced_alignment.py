"""Where each sound is in a recording: hidden Markov models, trained from a flat start on these recordings alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.speak.taught.phonetics import Sounds, bare, chart
from dragoman.speak.taught.rules import Floats, Ids
from dragoman.teach.voice.acoustics import with_slopes

STATES = 3  # of a sound; silence has one
SILENCE = 0
PAUSE_COST = 25.0  # or the closure of a stop would pass for a pause
# Broad classes first, whose flat start seldom goes astray; then each sound; then with covariances of their own.
STAGES = ("manner",) * 3 + ("sound",) * 4 + ("full",) * 2
PRIOR_FRAMES = 60
BATCH_CELLS = 4_000_000


@dataclass(frozen=True)
class Utterance:
    words: Sequence[Sounds]
    cepstra: Floats

    @property
    def fits(self) -> bool:
        """Whether there are frames enough for its sounds."""
        return STATES * sum(map(len, self.words)) + 2 <= len(self.cepstra)


@dataclass(frozen=True)
class Alignment:
    spans: Ids  # [sounds, 2], in frames
    doubts: Floats  # [sounds]: by how much, in log likelihood a frame, other sounds fit better


def force_align(utterances: Sequence[Utterance], go_on: Callable[[float], bool]) -> list[Alignment]:
    """Viterbi training. `go_on` is told the fraction done, and says if there is time for another round."""
    frames = [with_slopes(each.cepstra) for each in utterances]
    paths = [_even(utterance) for utterance in utterances]
    for done, stage in enumerate(STAGES, 1):
        chains = _chains(utterances, stage)
        states = np.concatenate([chain[path] for chain, path in zip(chains, paths, strict=True)])
        models = _Gaussians(np.concatenate(frames), states, max(map(max, chains)) + 1, full=stage == "full")
        doubts = []
        for batch in _batches(frames, chains):
            likelihoods = [models.log_likelihoods(frames[at]) for at in batch]
            found = _viterbi(likelihoods, [chains[at] for at in batch])
            for at, path, each in zip(batch, found, likelihoods, strict=True):
                paths[at] = path
                doubts.append((at, each.max(1) - each[np.arange(len(path)), chains[at][path]]))
        if not go_on(done / len(STAGES)) and stage != "manner":
            break
    return [_spans(chains[at], paths[at], doubt) for at, doubt in sorted(doubts, key=lambda each: each[0])]


class _Gaussians:
    def __init__(self, frames: Floats, states: Ids, count: int, *, full: bool) -> None:
        groups = np.split(frames[np.argsort(states)], np.cumsum(np.bincount(states, minlength=count))[:-1])
        means = np.array([(group.sum(0) + frames[0]) / (len(group) + 1) for group in groups])
        scatters = np.array([(g - mean).T @ (g - mean) for g, mean in zip(groups, means, strict=True)])
        shared = scatters.sum(0) / len(frames) + 1e-6 * np.eye(frames.shape[1])
        sizes = np.array([len(group) for group in groups])[:, None, None]
        covariances = (scatters + PRIOR_FRAMES * shared) / (sizes + PRIOR_FRAMES) if full else shared[None]
        precisions = np.linalg.inv(covariances)
        self._linear = (precisions @ means[..., None])[..., 0].astype(np.float32)
        constant = -((self._linear * means).sum(1) + np.linalg.slogdet(covariances)[1]) / 2
        self._constant = constant.astype(np.float32)
        # With one covariance for all, the quadratic term is the same in every state.
        self._quadratic = -precisions.reshape(count, -1).astype(np.float32) / 2 if full else None

    def log_likelihoods(self, frames: Floats) -> Floats:
        """[frames, states], up to a constant for each frame."""
        found = frames @ self._linear.T + self._constant
        if self._quadratic is not None:
            found += (frames[:, :, None] * frames[:, None]).reshape(len(frames), -1) @ self._quadratic.T
        return np.asarray(found)


def _chains(utterances: Sequence[Utterance], stage: str) -> list[Ids]:
    """Each utterance's states in order, with a silence that may be skipped around each word."""
    models: dict[str, int] = {}

    def states(sound: str) -> range:
        name = chart()[bare(sound)[-1]].manner if stage == "manner" else bare(sound)
        first = 1 + STATES * models.setdefault(name, len(models))
        return range(first, first + STATES)

    chains = []
    for utterance in utterances:
        chain = [SILENCE]
        for word in utterance.words:
            chain += *(state for sound in word for state in states(sound)), SILENCE
        chains.append(np.array(chain))
    return chains


def _even(utterance: Utterance) -> Ids:
    """The flat start: quiet ends are silence, and the sounds share the rest equally."""
    [chain] = _chains([utterance], "sound")
    loudness, spoken = utterance.cepstra[:, 0], np.flatnonzero(chain != SILENCE)
    loud = np.flatnonzero(loudness >= np.percentile(loudness, [2, 98]) @ [0.6, 0.4] - 1e-3)
    between = spoken[np.linspace(0, len(spoken), loud[-1] + 1 - loud[0], endpoint=False).astype(int)]
    return np.pad(between, (loud[0], len(loudness) - 1 - loud[-1]), constant_values=(0, len(chain) - 1))


def _batches(frames: Sequence[Floats], chains: Sequence[Ids]) -> list[list[int]]:
    batches: list[list[int]] = [[]]
    for at in sorted(range(len(frames)), key=lambda at: len(frames[at])):
        batch = batches[-1]
        if (
            batch
            and (len(batch) + 1) * len(frames[at]) * max(len(chains[i]) for i in (at, *batch)) > BATCH_CELLS
        ):
            batches.append([])
        batches[-1].append(at)
    return batches


def _viterbi(likelihoods: Sequence[Floats], chains: Sequence[Ids]) -> list[Ids]:
    """For several utterances at once, the place in its chain of each frame."""
    shape = (max(map(len, likelihoods)), len(chains), max(map(len, chains)))
    scores, steps = np.zeros(shape, np.float32), np.zeros(shape, np.int8)
    entry, skip = np.zeros(shape[1:], np.float32), np.full(shape[1:], -np.inf, np.float32)
    for at, (each, chain) in enumerate(zip(likelihoods, chains, strict=True)):
        scores[: len(each), at, : len(chain)] = each[:, chain]
        pauses = np.flatnonzero(chain == SILENCE)[1:-1]
        entry[at, pauses], skip[at, pauses + 1] = -PAUSE_COST, 0
    scores[0, :, 2:] = -np.inf
    before = np.full((shape[1], shape[2] + 2), -np.inf, np.float32)
    for frame in range(1, shape[0]):
        before[:, 2:] = stay = scores[frame - 1]
        move, jump = before[:, 1:-1] + entry, before[:, :-2] + skip
        best = np.maximum(stay, move)
        steps[frame] = np.where(jump > best, np.int8(2), move > stay)
        scores[frame] += np.maximum(best, jump)
    lengths, rows = np.array([len(each) for each in likelihoods]), np.arange(len(chains))
    places = np.array([len(chain) - 1 for chain in chains])
    places -= scores[lengths - 1, rows, places - 1] > scores[lengths - 1, rows, places]
    paths = np.zeros(shape[:2], np.int64)
    for frame in reversed(range(shape[0])):
        paths[frame] = places
        places = places - steps[frame, rows, places] * (frame < lengths)
    return [paths[:length, at] for at, length in enumerate(lengths)]


def _spans(chain: Ids, path: Ids, doubt: Floats) -> Alignment:
    firsts = np.flatnonzero(chain != SILENCE)[::STATES]
    spans = np.searchsorted(path, np.stack([firsts, firsts + STATES], 1))
    sums = np.concatenate([[0], np.cumsum(doubt)])
    return Alignment(spans, (np.diff(sums[spans]) / np.diff(spans))[:, 0].astype(np.float32))
