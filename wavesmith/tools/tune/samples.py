"""Makes arguments of any size from a few kilobytes, and checks a result against a sample of the reference."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.runtime import accuracy
from wavesmith.runtime.manifest import Kernel
from wavesmith.runtime.views import Array, numpy_dtype
from wavesmith.tools.bench.cases import error_of

POOL_UNITS = 256
_SAMPLED, _COMPARED = 4096, 1 << 18


@dataclass(frozen=True)
class Recipe:
    """A recipe makes an array by drawing blocks of a format, or single numbers, from a pool."""

    pool: str
    """The name of the pool's bytes in the pack. With no seed, those bytes are the array itself."""
    seed: int | None
    dtype: str
    shape: tuple[int, ...]
    period: int | None = None
    """The array repeats after this many entries along its first axis."""

    def made(self, pool: bytes) -> Array:
        dtype, rows = numpy_dtype(self.dtype), min(self.period or self.shape[0], self.shape[0])
        data = np.frombuffer(pool, np.uint8)
        if self.seed is not None:
            units = data.view(f"V{len(data) // POOL_UNITS}")
            count = rows * math.prod(self.shape[1:]) * dtype.itemsize // units.itemsize
            # Unlike its distributions, NumPy's raw bits are the same in every release.
            data = units.take(np.random.PCG64(self.seed).random_raw(-(-count // 8)).view(np.uint8)[:count])
        array = data.view(dtype).reshape(rows, *self.shape[1:])
        return array.copy() if rows == self.shape[0] else array[np.arange(self.shape[0]) % rows]


def sample_of(expected: Array, period: int | None) -> Array:
    """Picks evenly spaced elements of each distinct token, or of the whole array if tokens do not repeat."""
    rows = expected.reshape(period or 1, -1)
    picked = rows[:, :: _step(rows.shape[1], _SAMPLED // len(rows))]
    return picked.astype(np.float32) if picked.dtype == np.float64 else picked


def against_sample(result: Array, sample: Array, period: int | None) -> tuple[Array, Array]:
    """Returns the sampled elements of every token of a result, and the values that they should have."""
    rows = result.reshape(len(result) if period else 1, -1)
    return rows[:, :: _step(rows.shape[1], _SAMPLED // len(sample))], sample[np.arange(len(rows)) % len(sample)]


def bound_of(kernel: Kernel) -> float:
    return kernel.error_bound or accuracy.bound_for(tensor.type for tensor in kernel.tensors)


def fault_of(kernel: Kernel, outputs: Sequence[Array], expected: Sequence[Array], period: int | None) -> str | None:
    """Says how far an output is from its sample of the reference, if that is beyond the kernel's bound."""
    for output, sample in zip(outputs, expected, strict=True):
        if not (error := error_of(*against_sample(output, sample, period))) <= bound_of(kernel):
            return f"its error is {error:.2e}, and the bound is {bound_of(kernel):.0e}"
    return None


def spread_over(results: Sequence[Array]) -> list[Array]:
    """Picks enough elements to reach every tile, so that two candidates can be compared."""
    return [each.reshape(1, -1)[:, :: _step(each.size, _COMPARED)].copy() for each in results]


def _step(size: int, most: int) -> int:
    """The step is odd, so that the sample meets every lane of a tile."""
    return math.ceil(size / most) | 1
