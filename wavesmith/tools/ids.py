"""Ids, slots and lengths in range: random ones like a model's, and the test of those that were given."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.manifest import IdUse, Tensor
from wavesmith.runtime.views import Array

if TYPE_CHECKING:
    from wavesmith import frontend

_COUNTS = ("length", "end")


def uses_in(program: frontend.Program, kernel: frontend.Kernel, dims: Mapping[str, int]) -> tuple[IdUse, ...]:
    """Returns the uses of ids that a bundle of this source would have in its manifest."""
    from wavesmith import targets
    from wavesmith.api.variants import MLIR_LOCK
    from wavesmith.frontend.build import build_variant
    from wavesmith.ir.graph.id_uses import id_uses
    from wavesmith.ir.graph.module import Graph

    if not any(type.holds_ids for type in kernel.parameters.values()) or 0 in dims.values():
        return ()
    with MLIR_LOCK:
        return id_uses(Graph(build_variant(program, kernel.name, targets.names()[0], dims)).functions[0])


def drawn(
    tensor: Tensor, uses: Sequence[IdUse], dims: Mapping[str, int], rng: np.random.Generator, *, full: bool = False
) -> Array | None:
    """Draws ids, or returns None for an argument that indexes nothing.

    With `full`, lengths are the greatest that fit.
    """
    own = [use for use in uses if use.argument == tensor.name]
    shape, roles = tuple(evaluate(size, dims) for size in tensor.shape), {use.role for use in own}
    if not own or 0 in shape:
        return None
    greatest = max(min(_greatest(use, dims) for use in own), 0)
    if "end" in roles:
        ids = np.broadcast_to(-(-np.arange(1, shape[-1] + 1) * greatest // shape[-1]), shape)
    elif roles & {"slot", "paged slot"}:
        # Two rows must not get one slot, so those that do not fit are padding.
        count = math.prod(shape) if "paged slot" in roles or math.prod(shape) <= greatest + 1 else shape[-1]
        ids = _distinct(shape, count, greatest + 1, rng)
        ids[ids > greatest] = -1
    elif "length" in roles:
        ids = rng.integers(greatest if full else -(-greatest // 2), greatest + 1, shape)
    elif roles & {"expert", "page", "key"}:
        ids = _distinct(shape, math.prod(shape) if "page" in roles else shape[-1], greatest + 1, rng) % (greatest + 1)
    else:
        ids = rng.integers(0, greatest + 1, shape)
    return np.ascontiguousarray(ids, np.int32)


def reaching_nothing(uses: Sequence[IdUse], arguments: Mapping[str, Array], dims: Mapping[str, int]) -> str | None:
    """Names an argument whose values leave an op with nothing to do."""
    for use in (use for use in uses if arguments[use.argument].size):
        ids = arguments[use.argument]
        if use.role in _COUNTS and not (ids > 0).any():
            return f"no {use.role} in '{use.argument}' is above 0"
        if use.role not in _COUNTS and not ((ids >= 0) & (ids <= _greatest(use, dims))).any():
            return f"no id in '{use.argument}' reaches any {use.role}; those are from 0 to {_greatest(use, dims):,}"
    return None


def _greatest(use: IdUse, dims: Mapping[str, int]) -> int:
    return evaluate(use.limit, dims) - (use.role not in _COUNTS)


def _distinct(shape: tuple[int, ...], count: int, limit: int, rng: np.random.Generator) -> Array:
    """Draws ids of which each `count` in a row differ. They are below `limit`, as far as there are enough of those."""
    groups = [rng.choice(max(limit, count), count, replace=False) for _ in range(math.prod(shape) // count)]
    return np.reshape(groups, shape)
