"""Makes arguments and times calls on an NVIDIA GPU, through PyTorch.

A time is the median over replays of a CUDA graph whose calls rotate through 200 MiB of weights, which L2
cannot hold. It covers the whole call: every launch, quantizing the activations included. The card rests before
each timing, since otherwise its power limit would slow whichever kernel is timed second.
"""

from __future__ import annotations

import functools
import itertools
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

import wavesmith as ws
from benchmarks.harness.cases import POOL_PIECE, pool_path

ROTATION_BYTES = 200 << 20
REPLAYS = 15
REST_SECONDS = 0.2
CHECKED_ROWS = 96
DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}


def device_name() -> dict[str, Any]:
    return {"device": torch.cuda.get_device_name()}


def call_poisoned(kernel: Any, arguments: list[torch.Tensor], shape: Any, dtype: torch.dtype) -> torch.Tensor:
    """Output and scratch start as NaN, and so does a row after the output, which must stay so."""
    guarded = torch.full((shape[0] + 1, shape[1]), float("nan"), dtype=dtype, device="cuda")
    scratch = torch.full((kernel.scratch_bytes(*arguments) or 1,), 0xFF, dtype=torch.uint8, device="cuda")
    y = kernel(*arguments, out=guarded[:-1], scratch=scratch)
    if not guarded[-1].isnan().all():
        raise ws.Error("the kernel wrote past the end of its result")
    return y


def relative_error(actual: torch.Tensor, expected: torch.Tensor) -> float:
    """Returns NaN if any value is not finite."""
    return float((actual.double() - expected).norm() / expected.norm()) if actual.isfinite().all() else float("nan")


def captured(step: Callable[[], Any], warm_ups: int = 1) -> tuple[torch.cuda.CUDAGraph, Any]:
    """Returns a graph of the step, and the result that each replay writes."""
    for _ in range(warm_ups):
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = step()
    return graph, result


def queued_milliseconds(graph: torch.cuda.CUDAGraph) -> float:
    """Times replays that follow each other with no wait, as the tokens of a model do."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(61)]
    for event in events:
        graph.replay()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(start.elapsed_time(end) for start, end in itertools.pairwise(events[10:]))


def microseconds(call: Callable[[Any], object], weights: list[Any]) -> float:
    def step() -> None:
        for w in weights:
            call(w)

    graph, _ = captured(step)
    time.sleep(REST_SECONDS)
    begin, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    milliseconds = []
    for _ in range(REPLAYS):
        begin.record()
        graph.replay()
        end.record()
        end.synchronize()
        milliseconds.append(begin.elapsed_time(end))
    return 1000 * statistics.median(milliseconds) / len(weights)


def activations(type_name: str, m: int, k: int) -> torch.Tensor:
    return torch.randn(m, k, dtype=DTYPES[type_name], device="cuda")


@functools.lru_cache(maxsize=2)
def rotation(folder: Path, label: str, n: int, k: int) -> tuple[list[torch.Tensor], torch.Tensor, torch.Tensor]:
    """Returns copies of random weights, the numbers of some of their rows, and the values of those rows."""
    rows = torch.tensor([0, n - 1, *np.random.default_rng().integers(n, size=CHECKED_ROWS - 2)], device="cuda")
    if label in DTYPES:
        first = torch.randn(n, k, dtype=DTYPES[label], device="cuda")
        values = first[rows]
    else:
        pool = {name: torch.from_numpy(each).cuda() for name, each in np.load(pool_path(folder, label)).items()}
        pieces = torch.randint(len(pool["bytes"]), (n, k // POOL_PIECE), device="cuda")
        first, values = pool["bytes"][pieces].view(n, -1), pool["values"][pieces[rows]].view(len(rows), k)
    return [first, *(first.clone() for _ in range(copies(first.nbytes) - 1))], rows, values.double()


def copies(nbytes: int) -> int:
    return 1 + min(max(1, ROTATION_BYTES // nbytes), 511)


def is_alive() -> bool:
    """A kernel that faults takes the process's CUDA context with it."""
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return False
    return True
