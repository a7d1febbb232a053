"""Starting, following and stopping the child process. One runs at a time, since each takes all the cores."""

import json
import math
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import psutil

from dragoman.packs import Pack
from dragoman.web.limits import Refused

STOP_S = 10
CURVE_POINTS = 200


@dataclass
class Run:
    task: Literal["build", "evaluate"]
    state: Literal["running", "stopping", "done", "stopped", "failed"] = "running"
    progress: dict[str, Any] | None = None
    losses: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """For each part, the fraction done and the loss."""
    outcomes: list[dict[str, str]] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    """An evaluation's, in words."""
    remarks: list[str] = field(default_factory=list)
    error: str = ""


class Child:
    """`ended` is called before the run is seen to have ended."""

    def __init__(
        self, pack: Pack, run: Run, order: dict[str, Any], ended: Callable[[Run, str], None]
    ) -> None:
        self.pack, self.run, self.page = pack, run, ""
        argument = json.dumps(order | {"task": run.task, "pack": str(pack.folder.resolve())})
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "dragoman.web.workbench.child", argument],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        threading.Thread(target=self._follow, args=(ended,), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self.run.state in ("running", "stopping")

    def stop(self) -> None:
        if self.run.state == "running" and self._process.stdin:
            self.run.state = "stopping"
            self._process.stdin.close()
            (timer := threading.Timer(STOP_S, self._kill)).daemon = True
            timer.start()

    def _kill(self) -> None:
        if self._process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for worker in psutil.Process(self._process.pid).children(recursive=True):
                    worker.kill()
            self._process.kill()

    def _follow(self, ended: Callable[[Run, str], None]) -> None:
        run, state = self.run, None
        with self._process:
            for line in self._process.stdout or ():
                message = json.loads(line) if line.endswith(b"\n") else {}
                if "progress" in message:
                    self._note(message["progress"])
                if "outcome" in message:
                    run.outcomes.append(message["outcome"])
                if "page" in message:
                    self.page, run.figures, run.remarks = (
                        message["page"],
                        message["figures"],
                        message["remarks"],
                    )
                if state := message.get("state"):
                    run.error = message.get("error", "")
                    self._process.wait()
                    break
        if not state and run.state != "stopping":
            run.error = "the work was ended from outside, perhaps for lack of memory"
        try:
            ended(run, state or "stopped")
        finally:
            run.state = state or "stopped"

    def _note(self, progress: dict[str, Any]) -> None:
        loss = progress.pop("figures").get("loss", math.nan)
        self.run.progress = progress
        curve = self.run.losses.get(progress["part"], [])
        if math.isfinite(loss) and (not curve or progress["fraction"] - curve[-1][0] >= 1 / CURVE_POINTS):
            self.run.losses = self.run.losses | {progress["part"]: [*curve, (progress["fraction"], loss)]}


class Runs:
    def __init__(self) -> None:
        self._latest: dict[tuple[object, str], Child] = {}
        self._lock = threading.Lock()

    def latest(self, pack: Pack, task: str) -> Child | None:
        return self._latest.get((pack.folder, task))

    def start(self, begin: Callable[[], Child]) -> Run:
        with self._lock:
            if busy := next((child for child in self._latest.values() if child.is_running), None):
                doing = "built" if busy.run.task == "build" else "measured"
                raise Refused(409, f"{busy.pack.name} is being {doing}; wait for that, or stop it")
            child = begin()
            self._latest[child.pack.folder, child.run.task] = child
            return child.run
