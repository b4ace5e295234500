"""ALiBi: adds a head's slope, times the distance from the query to the key, to each logit.

A distance is that of the first key of a run, which joins the constant of the exponential, plus the key's place in the
run. The second part is the same in every tile, so where it can, the MMA adds it as its accumulators' first value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane.attention.softmax import Logits, Softmax
from wavesmith.lowering.to_lane.attention.work import Query
from wavesmith.planning.attention.tile import Tile


class Alibi:
    def __init__(self, softmax: Softmax, tile: Tile, slopes: Tensor, query: Query) -> None:
        self._softmax, self._tile, self._query, work = softmax, tile, query, softmax.work
        self._count = tile.plan.tile_n // tile.orders.parts
        self._slope = (work.of_head(slopes, query.head) * (1 / work.attention.unit)).named("slope")

    def ramp(self, gain: Value | None) -> list[Value]:
        """Returns the first values of the scores, for a query with this gain."""
        step = self._slope * (1 / self._softmax.factor)
        step = step * gain if gain else step
        run = [step * place if place else step.like(0) for place in range(self._tile.orders.run)]
        return run * (self._count // len(run))

    def in_tile(self, logits: Logits, tile: Value) -> Logits:
        orders, slope = self._tile.orders, self._slope
        first = slope * self._distance(tile + self._softmax.part * orders.run)
        if self._tile.starts_on_ramp:
            later = (slope.fma(slope.like(orders.key(n)), first) for n in range(orders.run, self._count, orders.run))
            return replace(logits, biases=[first, *later])
        return replace(self._added(logits, [slope.like(orders.key(n)) for n in range(self._count)]), biases=[first])

    def at_keys(self, logits: Logits, keys: Sequence[Value]) -> Logits:
        return self._added(logits, [self._distance(key) for key in keys])

    def _distance(self, key: Value) -> Value:
        return (key - self._query.position).to(F32, signed=True).named("distance")

    def _added(self, logits: Logits, distances: Sequence[Value]) -> Logits:
        step = self._slope / logits.factor if logits.factor else self._slope
        return replace(logits, values=[step.fma(*each) for each in zip(distances, logits.values, strict=True)])
