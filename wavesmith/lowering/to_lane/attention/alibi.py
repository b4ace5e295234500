"""ALiBi: adds a head's slope, times the distance from the query to the key, to each logit.

A distance is that of the first key of a run, which joins the constant of the exponential, plus the key's place in the
run. The second part is the same in every tile, so where it can, the MMA adds it as its accumulators' first value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane.attention.softmax import Bias, Logits, Softmax
from wavesmith.lowering.to_lane.attention.work import Query
from wavesmith.planning.attention.tile import Tile


class Alibi:
    def __init__(self, softmax: Softmax, tile: Tile, slopes: Tensor, query: Query) -> None:
        self._softmax, self._tile, self._query, work = softmax, tile, query, softmax.work
        self._count = tile.plan.tile_n // tile.orders.parts
        self._slope = (work.of_head(slopes, query.head) * (1 / work.attention.unit)).named("slope")

    def ramp(self, gain: Value | None) -> list[Value]:
        """Returns the first values of the scores, for a query with this gain."""
        step, orders, size = self._step(gain), self._tile.orders, self._tile.ramp
        run = [step * orders.key(score) if score else step.like(0) for score in range(size)]
        return run * (self._count // size)

    def in_tile(self, logits: Logits, gain: Value | None, tile: Value) -> Logits:
        """`gain` is that of the logits' values."""
        orders, size, step = self._tile.orders, self._tile.ramp, self._step(gain) if logits.factor else self._slope
        if not size:
            logits = self._added(logits, gain, [step.like(orders.key(score)) for score in range(self._count)])
        size = size or self._count
        last = self._slope * self._distance(tile + orders.key(self._count - size) + self._softmax.part * orders.run)
        return replace(logits, bias=Bias(last, self._slope, step, self._count // size, orders.key(size)))

    def at_keys(self, logits: Logits, gain: Value | None, keys: Sequence[Value]) -> Logits:
        return self._added(logits, gain, [self._distance(key) for key in keys])

    def _step(self, gain: Value | None) -> Value:
        """Returns what one more key adds to a dot product with a query of this gain."""
        step = self._slope * (1 / self._softmax.factor)
        return step * gain if gain else step

    def _distance(self, key: Value) -> Value:
        return (key - self._query.position).to(F32, signed=True).named("distance")

    def _added(self, logits: Logits, gain: Value | None, distances: Sequence[Value]) -> Logits:
        step = self._step(gain) if logits.factor else self._slope
        return replace(logits, values=[step.fma(*each) for each in zip(distances, logits.values, strict=True)])
