"""What a case is, and the kernels that most cases vary."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wavesmith.formats.builtins import builtin
from wavesmith.ir.graph.types import FLOATS
from wavesmith.runtime.accuracy import bound_for
from wavesmith.runtime.views import Argument

_ID_SHAPES = {1: "B", 2: "B, {}", 3: "B, S, {}"}


@dataclass(frozen=True)
class Case:
    """One call of the only kernel of `source`. Arguments that are not `given` are random."""

    name: str
    source: str
    dims: Mapping[str, int]
    given: Mapping[str, Argument] = field(default_factory=dict)
    bound: float | None = None
    """None means the kernel's own bound. Results in a block format must have the reference's bytes."""
    backend: str = "llvm"
    is_quick: bool = False
    full_dims: Mapping[str, int] = field(default_factory=dict)
    """The sizes that a large case runs at. Its arrays and its reference are made at `dims`, and then repeated."""

    @property
    def is_large(self) -> bool:
        return bool(self.full_dims)


def linear(name: str, weights: str, activations: str, tokens: int, schedule: str = "", k: int | None = None) -> Case:
    """Quantized activations are multiplied as their codes, unless the schedule says what `expand_first` is."""
    bound = None if activations in FLOATS else bound_for(["bf16" if "expand_first" in schedule else "f16"])
    if activations not in FLOATS and "expand_first" not in schedule:
        schedule = ", ".join(filter(None, [schedule, "expand_first = false"]))
    stored, x = (activations, "x") if activations in FLOATS else ("f32", f"quantize(x, {activations})")
    source = f"kernel linear(x: {stored}[M, K], w: {weights}[N, K]) -> f32[M, N] {{ return matmul({x}, w) }}"
    source += f"\nschedule linear {{ {schedule} }}" if schedule else ""
    block = 32 if weights in FLOATS else math.lcm(builtin(weights).block, 32)
    has_parts = weights not in FLOATS and builtin(weights).tensors
    dims = {
        "M": tokens,
        "N": 72 + -72 % builtin(weights).rows if has_parts else 77,
        "K": k or (3 if block > 32 else 13) * block,
    }
    # The reference quantizes too, and to the same bytes, so quantizing adds no error here.
    return Case(name, source, dims, bound=bound)


def expert_layer(tokens: int) -> Case:
    """One expert gets no token, and some ids are out of range."""
    source = """kernel experts(
      x: f16[M, K], up: q4_0[E, N, K], down: q8_0[E, K, N], ids: i32[M, 2], shares: f32[M, 2]
    ) -> f32[M, K] {
      h = f16(silu(grouped_matmul(x, up, ids)))
      return sum(grouped_matmul(h, down, ids) * shares[:, :, None], 1)
    }"""
    ids = np.resize(np.array([3, 0, 2, 3, -1, 0, 4], np.int32), (tokens, 2))
    return Case(f"experts-{tokens}", source, {"M": tokens, "E": 4, "N": 96, "K": 160}, {"ids": ids})


def attention(
    name: str, type: str, options: str, cache: str = "", schedule: str = "", **sizes: int | list[Any]
) -> Case:
    """A size that is a list is an argument of ids. The scale makes the weights of the keys differ.

    V has the head size `DV` if that is given. With `LATENT` it is so many of K's columns.
    """
    given = {key: np.array(value, np.int32) for key, value in sizes.items() if isinstance(value, list)}
    dims = {"B": 1, "H": 4, "G": 2, "D": 64} | {key: size for key, size in sizes.items() if isinstance(size, int)}
    latent, floats = dims.pop("LATENT", None), {"mask": "f16[S, T]", "sinks": "f32[H]", "alibi": "f32[H]"}
    queries, keys = "1" if "q_ends" in given else "B", "P" if "P" in dims else "1" if "kv_ends" in given else "B"
    size, v = latent or dims.pop("DV", 0) or "D", f"k[:, :, :, :{latent}]" if latent else "v"
    parameters = [f"q: {type}[{queries}, H, S, D]", f"k: {cache or type}[{keys}, G, T, D]"]
    parameters += [f"v: {cache or type}[{keys}, G, T, {size}]"] * (not latent)
    parameters += [f"{key}: i32[{_ID_SHAPES[ids.ndim].format(ids.shape[-1])}]" for key, ids in given.items()]
    parameters += [f"{key}: {declared}" for key, declared in floats.items() if key in options]
    result = f"f32[{queries}, H, S, {size}]"
    results = f"({result}, f32[{queries}, H, S])" if "lse = true" in options else result
    source = f"""kernel attend({", ".join(parameters)}) -> {results} {{
      return attention(q, k, {v}, scale = 2, {options})
    }}"""
    return Case(name, source + (f"\nschedule attend {{ {schedule} }}" if schedule else ""), dims, given)
