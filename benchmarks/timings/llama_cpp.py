"""llama.cpp's matrix-vector products, 4096 by 14336, as users' runs of `test-backend-ops perf` timed them.

The runs are of May and November 2025, so they timed earlier versions of the kernels in the folder. A run repeats one
product, which leaves as much of the weights in the last-level cache as fits.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import gguf
import numpy as np

from benchmarks.outside.checks import BF16
from benchmarks.outside.llama_cpp import Backend, Format
from benchmarks.timings.cases import Call, Case

_N, _K = 4096, 14336
_STRIX_HALO = "github.com/ROCm/ROCm/issues/4748, the first run"
_RX_9070_XT = "github.com/ggml-org/llama.cpp/pull/17437, the column for master"
# On gfx1151, for one token.
_MICROSECONDS = {
    "Q4_0": 45.68,
    "IQ4_XS": 53.77,
    "Q4_K": 93.84,
    "Q5_K": 203.23,
    "Q6_K": 229.97,
    "Q8_0": 287.25,
    "BF16": 587.41,
}
# On gfx1201, for BF16, by the number of tokens.
_TERAFLOPS = {1: 0.61, 2: 1.20, 4: 1.98}
_FITTED = ("Q4_0", "Q8_0")


def _calls(backend: Backend, format: Format, tokens: int) -> list[Call]:
    x, out = np.zeros((tokens, _K), np.float32), np.zeros((tokens, _N), np.float32)
    if format is Format.BF16:
        calls = backend.mmvf(np.zeros((_N, _K), BF16), x, out)
    else:
        weights = np.zeros(gguf.quant_shape_to_byte_shape((_N, _K), format), np.uint8)
        calls = backend.mmvq(format, weights, x, out)
    return [replace(call, warm=True) for call in calls]


def _case(folder: Path, chip: str, name: str, tokens: int, microseconds: float, source: str) -> Case:
    kernel = f"llama.cpp mmvf for {tokens}" if name == "BF16" else f"llama.cpp mmvq {name}"
    calls = partial(_calls, Backend(folder, chip), Format[name], tokens)
    return Case(kernel, chip, f"{name} {_N}x{_K}, M = {tokens}", microseconds, source, name in _FITTED, calls)


def cases(folder: Path) -> Iterator[Case]:
    for name, microseconds in _MICROSECONDS.items():
        yield _case(folder, "gfx1151", name, 1, microseconds, _STRIX_HALO)
    for tokens, teraflops in _TERAFLOPS.items():
        yield _case(folder, "gfx1201", "BF16", tokens, 2 * tokens * _N * _K / teraflops / 1e6, _RX_9070_XT)
