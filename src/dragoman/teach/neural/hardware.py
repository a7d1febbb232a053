"""Where to train, in what precision, and how fast that will be."""

import ctypes
import platform
import time
from dataclasses import dataclass

import torch

from dragoman.models.runtime import threads

_PROBE = (2048, 192, 576)
_PROBE_S = 0.1
_OTHER_WORK = 0.65  # all that is not a product, as a share of the products' time in float32
_GPU_FLOPS = 3e12  # a small network waits on kernel launches, whatever the card
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@dataclass(frozen=True)
class Hardware:
    device: str
    bfloat16: bool
    flops: float
    """What training achieves in a second."""


def prepare_hardware() -> Hardware:
    if torch.cuda.is_available():
        return Hardware("cuda", torch.cuda.is_bf16_supported(including_emulation=False), _GPU_FLOPS)
    torch.set_num_threads(threads())
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each step's tensors go back to the system, and the next step faults them in page by page.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 512 << 20)
    single = _seconds_a_flop(torch.float32)
    has_half = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # type: ignore[no-untyped-call]
    half = _seconds_a_flop(torch.bfloat16) if has_half else single
    worthwhile = half < single / 1.6  # the casts cost something
    return Hardware("cpu", worthwhile, 1 / ((half if worthwhile else single) + _OTHER_WORK * single))


def _seconds_a_flop(dtype: torch.dtype) -> float:
    tokens, width, inner = _PROBE
    states, weight = torch.ones(tokens, width, dtype=dtype), torch.ones(width, inner, dtype=dtype)
    torch.mm(states, weight)
    timings = []
    for _ in range(3):
        started, products = time.perf_counter(), 0
        while (spent := time.perf_counter() - started) < _PROBE_S:
            torch.mm(states, weight)
            products += 1
        timings.append(spent / (2 * tokens * width * inner * max(products, 1)))
    return sorted(timings)[1]
