"""The training loop. Its schedule follows the clock, so it ends on time on any machine."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from dragoman.errors import ModelError
from dragoman.storage import replacing
from dragoman.teach.job import Job
from dragoman.teach.neural.examples import Mixture, batches
from dragoman.teach.neural.gradients import GROUPS, gradients
from dragoman.teach.neural.hardware import Hardware
from dragoman.teach.neural.optimiser import Optimiser
from dragoman.teach.neural.plan import Plan

CHECKPOINT = "checkpoint.safetensors"
WARM_UP, COOL_DOWN, LAST_RATE = 0.03, 0.75, 0.04
AVERAGED_FROM, CHECKPOINTS_AVERAGED = 0.94, 12
CURVE_POINTS = 100
SAVE_EVERY_S = 30
FIRST_REPORTED, LAST_REPORTED = 0.02, 0.97


class Trainer:
    """Goes on from the checkpoint in `job.work`, if that was made for the same `purpose`.

    A build that goes on takes what is left of the schedule, in that share of its own time.
    """

    def __init__(
        self,
        network: nn.Module,
        matrices: list[Tensor],
        plan: Plan,
        hardware: Hardware,
        job: Job,
        purpose: str,
    ) -> None:
        self.network, self.plan = network.to(hardware.device).train(), plan
        self.fraction, self.steps, self.seconds = 0.0, 0, 0.0
        self.curve: list[tuple[float, float]] = []
        self._hardware, self._job, self._purpose = hardware, job, purpose
        self._parameters: list[Tensor] = [each for each in network.parameters() if each.requires_grad]
        rates: dict[Tensor, float] = {
            each: plan.embedding_rate if name == "table" else plan.rate
            for name, each in network.named_parameters()
            if each.requires_grad
        }
        self._optimiser = Optimiser(rates, matrices, plan.decay)
        self._average, self._averaged = [each.detach().clone() for each in self._parameters], 0
        self._losses: list[float] = []
        self._restore()
        self._resumed_at = self.fraction

    def train(
        self,
        mixture: Mixture,
        end: float,
        before_step: Callable[[float], None] = lambda fraction: None,
    ) -> None:
        """The schedule ends when `time.monotonic()` is `end`."""
        now = time.monotonic()
        end = now + (end - now) * (1 - self._resumed_at)
        save_at, step_s = now + SAVE_EVERY_S, 0.0
        stream = batches(mixture, self.plan.batch_tokens, GROUPS, seed=self.steps)
        with gradients(self.network, self._parameters, self._hardware) as backward:
            while self.fraction < 1:
                left = 1 - self.fraction
                advance = max(1 / max(self.plan.steps, 1), left * step_s / max(end - now, 1e-9))
                fraction = 1.0 if 1.5 * advance >= left else self.fraction + advance
                before_step(fraction)
                self._update(loss := backward(next(stream)), fraction)
                step_s, now = time.monotonic() - now, time.monotonic()
                self._note(fraction, loss, step_s)
                self._report()
                if now > save_at:
                    self._save()
                    save_at = now + max(SAVE_EVERY_S, 100 * (time.monotonic() - now))

    def _update(self, loss: float, fraction: float) -> None:
        if not math.isfinite(loss):
            (self._job.work / CHECKPOINT).unlink(missing_ok=True)
            raise ModelError("training broke down, with a loss that is not a number; build again")
        nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        self._optimiser.step(min(fraction / WARM_UP, 1, (1 - fraction) / COOL_DOWN + LAST_RATE))

    def _report(self) -> None:
        done = FIRST_REPORTED + (LAST_REPORTED - FIRST_REPORTED) * self.fraction
        try:
            self._job.report("training", done, loss=self.curve[-1][1])
        except BaseException:
            self._save()
            raise

    @torch.no_grad()
    def finish(self) -> None:
        """Leave in the network the mean of its last checkpoints."""
        for parameter, average in zip(self._parameters, self._average, strict=True):
            parameter.copy_(average)
        self.network.eval()

    @torch.no_grad()
    def _note(self, fraction: float, loss: float, step_s: float) -> None:
        self.fraction, self.steps, self.seconds = fraction, self.steps + 1, self.seconds + step_s
        self._losses.append(loss)
        if fraction * CURVE_POINTS >= len(self.curve):
            self.curve.append((round(self.seconds, 1), round(sum(self._losses) / len(self._losses), 3)))
            self._losses = []
        if (fraction - AVERAGED_FROM) / (1 - AVERAGED_FROM) * CHECKPOINTS_AVERAGED >= self._averaged + 1:
            self._averaged += 1
            for parameter, average in zip(self._parameters, self._average, strict=True):
                average.lerp_(parameter, 1 / self._averaged)

    def _state(self) -> dict[str, Tensor]:
        tensors = [*self._parameters, *self._average, *self._optimiser.state()]
        return {str(number): tensor.detach() for number, tensor in enumerate(tensors)}

    def _save(self) -> None:
        progress = json.dumps([self.fraction, self.steps, self.seconds, self.curve, self._averaged])
        with replacing(self._job.work / CHECKPOINT) as draft:
            safetensors.torch.save_file(
                self._state(), draft, {"purpose": self._purpose, "progress": progress}
            )

    def _restore(self) -> None:
        if (notes := checkpoint_notes(self._job.work)).get("purpose") == self._purpose:
            saved = safetensors.torch.load_file(self._job.work / CHECKPOINT)
            for name, tensor in self._state().items():
                tensor.copy_(saved[name])
            self.fraction, self.steps, self.seconds, self.curve, self._averaged = json.loads(
                notes["progress"]
            )


def checkpoint_notes(work: Path) -> dict[str, str]:
    """Nothing, if there is no whole checkpoint."""
    try:
        return dict(safetensors.safe_open(work / CHECKPOINT, "pt").metadata() or {})  # type: ignore[no-untyped-call]
    except (OSError, safetensors.SafetensorError):
        return {}
