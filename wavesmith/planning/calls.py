"""A matmul or attention at the sizes of one call. A variant has one tile, which can be estimated for any call."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from wavesmith.ir.graph.module import Function
from wavesmith.ir.graph.sizes import bound
from wavesmith.ir.graph.types import Shape
from wavesmith.planning.attention.splits import key_shape
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.matmul.view import Matmul

CALL = "ws.call"
"""The attribute of a function that holds the sizes at which its reasons give estimates. No choice depends on it."""


def sizes_of(function: Function) -> dict[str, int]:
    """Returns the run-time dimensions that are known from the function's call or fixed by its guards."""
    fixed = {guard.dims[0]: guard.min for guard in function.guards if len(guard.dims) == 1 and guard.min == guard.max}
    return fixed | (function.get(CALL, dict[str, int]) or {})


def count(shape: Shape, sizes: Mapping[str, int]) -> int | None:
    """Multiplies some dimensions, or returns None if one is unknown."""
    known = [size if isinstance(size, int) else 0 for size in (bound(each, sizes) for each in shape)]
    return math.prod(known) or None


@dataclass(frozen=True)
class MatmulCall(Matmul):
    sizes: Mapping[str, int] = field(default_factory=dict)

    @functools.cached_property
    def batch(self) -> int:
        known = count(self.node.type.shape[:-2], self.sizes) if count(self.node.type.shape[:-1], self.sizes) else None
        return known if self.is_batched and known else Matmul(self.launch, self.target).batch

    @functools.cached_property
    def rows(self) -> int:
        return count(self.node.type.shape[:-1], self.sizes) or Matmul(self.launch, self.target).rows

    @functools.cached_property
    def wants_route(self) -> bool:
        return self.has_route


@dataclass(frozen=True)
class AttentionCall(Attention):
    """Attention in one call. Sequences are taken to be as long as their tensors allow, and packed ones equally long."""

    sizes: Mapping[str, int] = field(default_factory=dict)

    @functools.cached_property
    def workload(self) -> tuple[int, int]:
        usual_sequences, usual_queries = Attention(self.launch, self.target).workload
        queries = count(self.types.q.shape[2:3], self.sizes) or usual_queries
        if self.types.indices:
            return count(self.types.q.shape[0:3:2], self.sizes) or usual_sequences, 1
        if ends := self.types.q_ends:
            sequences = count(ends.shape, self.sizes) or 1
            return sequences, math.ceil(queries / sequences)
        return count(self.types.q.shape[:1], self.sizes) or usual_sequences, queries

    @functools.cached_property
    def keys(self) -> int | None:
        """The count of keys in one sequence, if the sizes give it."""
        types = self.types
        keys = count(key_shape(self), self.sizes)
        return math.ceil(keys / self.workload[0]) if keys and types.kv_ends and not types.indices else keys
