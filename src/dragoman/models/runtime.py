"""How the two runtimes, CTranslate2 and ONNX Runtime, share the machine."""

import ctypes
import logging
import os
import platform
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read when the library loads

import ctranslate2
import numpy as np
import onnxruntime
import psutil
import threadpoolctl
from numpy.typing import NDArray

from dragoman.errors import ModelError

MAX_THREADS = 8  # one utterance is too little work for more
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from malloc.h

Engine = TypeVar("Engine")


@cache
def threads() -> int:
    """The threads that each model may use: `OMP_NUM_THREADS`, or the physical cores within reach."""
    # NumPy's products here are tiny, and its idle threads would spin on the cores that the models need.
    threadpoolctl.threadpool_limits(1, "blas")
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(1, int(asked))
    cores = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else cores
    return min(cores, allowed, MAX_THREADS)


def fit_small_device() -> None:
    """One core for every model that this process loads from now on, and freed memory given back at once."""
    if platform.libc_ver()[0] == "glibc":  # by default it keeps about 60 MB that the models have freed
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 2**17)
    os.environ["OMP_NUM_THREADS"] = "1"
    threads.cache_clear()


def has_gpu() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


def open_ctranslate2(
    kind: Callable[..., Engine], folder: Path, try_out: Callable[[Engine], object]
) -> Engine:
    """Load a model on a CUDA GPU if there is one that works, else on the CPU.

    Missing CUDA libraries show only at the first call, so `try_out` makes one. It also warms the model up.
    """

    def load(device: str, compute_type: str) -> Engine:
        engine = kind(str(folder), device=device, compute_type=compute_type, intra_threads=threads())
        try_out(engine)
        return engine

    if has_gpu():
        try:
            return load("cuda", "auto")
        except (RuntimeError, ValueError) as error:
            logging.getLogger(__name__).warning("the GPU cannot be used (%s); using the CPU", error)
    try:
        return load("cpu", "int8")
    except (RuntimeError, ValueError) as error:
        raise damaged(folder, error) from error


def open_onnx(path: Path, *, single_thread: bool = False) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if single_thread else threads()
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # shapes differ on every call, and a plan would be kept for each
    options.enable_cpu_mem_arena = False  # an arena never shrinks after one long sentence
    options.add_session_config_entry("session.force_spinning_stop", "1")  # the next model needs the cores
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no base class
        raise damaged(path.parent, error) from error


def damaged(folder: Path, error: Exception) -> ModelError:
    return ModelError(f"the model in {folder} is damaged; delete that folder to fetch it again ({error})")


def to_numpy(view: Any) -> NDArray[np.float32]:
    """A CTranslate2 result, from whichever device and precision it was made in."""
    return np.array(view.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu))
