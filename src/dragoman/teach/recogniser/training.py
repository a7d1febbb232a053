"""Training the head with CTC, on a schedule that follows the clock, so that it ends on time on any machine."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor
from torch.nn import functional

from dragoman.models.runtime import threads
from dragoman.storage import replacing
from dragoman.teach.recogniser.examples import Example
from dragoman.teach.recogniser.network import Head

BATCH_STEPS = 900  # of 40 ms
RATE, WEIGHT_DECAY = 4e-3, 0.15
WARMING, COOLING = 0.03, 0.7  # shares of the schedule
STRETCH = 0.15  # the most that an utterance is slowed or hurried, as a logarithm
GAPS, LONGEST_GAP = 0.035, 3  # blanked runs for each step, and their length
MIXING = 0.4  # the most of another utterance that is mixed in
SHIFT = 1.0  # the most that an utterance is moved toward another's mean, which holds its speaker and room
SAMPLED_EXAMPLES = 300
CHECKPOINT_S = 20


def train(
    examples: Sequence[Example],
    alphabet: str,
    checkpoint: Path,
    seconds: float,
    epochs: float,
    report: Callable[[float, float], None],
) -> Head:
    """For `seconds` or `epochs`, whichever ends first; from a checkpoint, for the share of them that is left.

    `report` is given the share done and the loss.
    """
    started = saved = time.monotonic()
    torch.set_num_threads(threads())
    torch.manual_seed(0)
    sample = [_rows(each.file(0))[::4] for each in examples[:: len(examples) // SAMPLED_EXAMPLES + 1]]
    head = Head(alphabet, torch.cat(sample))
    optimiser = torch.optim.AdamW(head.parameters(), RATE, (0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    done = resumed = _restore(head, optimiser, checkpoint)
    batches = _batches(examples, alphabet, head, np.random.default_rng(round(1e6 * done)))
    seen, loss = 0, math.nan
    while done < 1:
        utterances, labels = next(batches)
        seen += len(labels)
        optimiser.param_groups[0]["lr"] = RATE * min(1, (done + 1e-3) / WARMING, (1 - done) / COOLING)
        now = _step(head, optimiser, utterances, labels)
        loss = now if math.isnan(loss) else 0.98 * loss + 0.02 * now
        done = resumed + max(seen / len(examples) / epochs, (time.monotonic() - started) / seconds)
        if done >= 1 or time.monotonic() - saved > CHECKPOINT_S:
            _keep(head, optimiser, done, checkpoint)
            saved = time.monotonic()
        try:
            report(min(done, 1), loss)
        except BaseException:
            _keep(head, optimiser, done, checkpoint)
            raise
    return head


def _step(
    head: Head, optimiser: torch.optim.Optimizer, utterances: list[Tensor], labels: list[Tensor]
) -> float:
    steps = torch.cat(utterances)
    output = head(
        functional.pad(steps, (0, 0, 0, -len(steps) % 64))
    )  # few shapes, since each has its own kernel
    lengths = torch.tensor([2 * len(each) for each in utterances])
    places = (lengths.cumsum(0) - lengths + torch.arange(int(lengths.max()))[:, None]).clamp(
        max=len(output) - 1
    )
    apart = output.index_select(0, places.flatten()).view(*places.shape, -1)  # [rows, utterances, alphabet]
    counts = torch.tensor([len(each) for each in labels])
    loss = functional.ctc_loss(apart, torch.cat(labels), lengths, counts, reduction="sum", zero_infinity=True)
    loss = loss / counts.sum()
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0, foreach=True)
    optimiser.step()
    return loss.item()


def _batches(
    examples: Sequence[Example], alphabet: str, head: Head, random: np.random.Generator
) -> Iterator[tuple[list[Tensor], list[Tensor]]]:
    copies = [each.copies() for each in examples]
    labels = [torch.tensor([alphabet.index(letter) for letter in each.text]) for each in examples]
    batch: list[tuple[Tensor, Tensor]] = []
    other = None
    for at in itertools.chain.from_iterable(random.permutation(len(examples)) for _ in itertools.count()):
        steps = head.standardised(_stretched(copies[at][random.integers(len(copies[at]))], random))
        batch.append((_blurred(steps, steps if other is None else other, random), labels[at]))
        other = steps
        if sum(len(steps) for steps, _ in batch) >= BATCH_STEPS:
            yield [steps for steps, _ in batch], [label for _, label in batch]
            batch = []


def _stretched(path: Path, random: np.random.Generator) -> Tensor:
    """Rows into steps, at another pace and phase."""
    rows = _rows(path)
    count = 2 * max(1, round(len(rows) / 2 * math.exp(random.uniform(-STRETCH, STRETCH))))
    taken = torch.from_numpy(((np.arange(count) + random.random()) * len(rows) / count).astype(int))
    return rows.index_select(0, taken[::2]).lerp_(rows.index_select(0, taken[1::2]), 0.5)


def _blurred(steps: Tensor, other: Tensor, random: np.random.Generator) -> Tensor:
    behind = other.index_select(0, (torch.arange(len(steps)) + int(random.integers(len(other)))) % len(other))
    shift = (other.mean(dim=0) - steps.mean(dim=0)) * random.uniform(0, SHIFT)
    blurred = behind.lerp_(steps, 1 - random.uniform(0, MIXING)).add_(shift)
    for start in random.integers(len(steps), size=random.poisson(GAPS * len(steps))):
        blurred[start : start + random.integers(LONGEST_GAP) + 1] = 0
    return blurred


def _rows(path: Path) -> Tensor:
    return torch.from_numpy(np.load(path)).float()


def _keep(head: Head, optimiser: torch.optim.Optimizer, done: float, path: Path) -> None:
    tensors = head.state_dict() | {"done": torch.tensor(done, dtype=torch.float64)}
    for name, parameter in head.named_parameters():
        tensors |= {f"{name}/{key}": value for key, value in optimiser.state[parameter].items()}
    with replacing(path) as draft:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, draft)


def _restore(head: Head, optimiser: torch.optim.Optimizer, path: Path) -> float:
    """The share of the training that was done."""
    try:
        tensors = load(path.read_bytes())
    except (FileNotFoundError, SafetensorError):
        return 0
    head.load_state_dict({name: tensors[name] for name in head.state_dict()})
    for name, parameter in head.named_parameters():
        own = (key for key in tensors if key.startswith(f"{name}/"))
        optimiser.state[parameter] = {key.partition("/")[2]: tensors[key] for key in own}
    return float(tensors["done"])
