"""The cases that are too large for the emulator. Their arrays repeat with a prime period, so a misplaced tile shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from wavesmith.tools.selftest.cases.common import Case, attention, linear


def cases() -> Iterator[Case]:
    yield from _for_calibration()
    for tokens in (1, 16):
        # These weights take 2.29 GB, so an offset in 32 signed bits overflows.
        small = linear(f"past-2-gib-{tokens}", "q8_0", "f16", min(tokens, 13), k=8224)
        yield replace(small, dims={**small.dims, "N": 31}, full_dims={"M": tokens, "N": 262_144})


def _for_calibration() -> Iterator[Case]:
    """Each is bound by one thing: the cost of a launch, DRAM or the matrix unit."""
    yield Case("speed-launch", "kernel twice(x: f32[M, K]) -> f32[M, K] { return 2 * x }", {"M": 1, "K": 64})
    for name, weights, activations, m, n, k in (
        ("speed-memory-f16", "f16", "f16", 1, 16384, 4096),
        ("speed-memory-q4_k", "q4_k", "q8_1", 1, 28672, 8192),
        ("speed-matrix-f16", "f16", "f16", 4096, 4096, 4096),
        ("speed-matrix-q4_k", "q4_k", "q8_1", 4096, 4096, 4096),
    ):
        route = "expand_first = auto" * (activations == "q8_1" and m > 1)
        small = linear(name, weights, activations, min(m, 13), route, k)
        yield replace(small, dims={**small.dims, "N": 31}, full_dims={"M": m, "N": n})
    decode = attention("speed-memory-attention", "f16", "causal = true", H=4, G=1, S=1, T=1024, D=128)
    yield replace(decode, full_dims={"B": 256})
    prefill = attention("speed-matrix-attention", "f16", "causal = false", H=1, G=1, S=1024, T=1024, D=128)
    yield replace(prefill, full_dims={"H": 256, "G": 256})
