"""ALiBi: adds a head's slope, times the distance from the query to the key, to each logit.

A distance has three parts. A key's place in its run is the same in every tile, so where it can, the MMA adds it as its
accumulators' first value. The run's distance from the workgroup's first query joins the constant of the exponential.
The rest is the same for all of a query's keys, and so only its largest logit takes it, at the end.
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
        self._lane_key = softmax.part * tile.orders.run
        # A batch-invariant query's roundings may not depend on the tile that it is in.
        self._origin = (query if work.attention.node.is_batch_invariant else work.query(work.lane.constant(0))).position

    def ramp(self, gain: Value | None) -> list[Value]:
        """Returns the first values of the scores, for a query with this gain."""
        step, orders, size = self.step(gain), self._tile.orders, self._tile.ramp
        first = step * self._lane_key.to(F32)
        run = [step.fma(step.like(orders.key(score)), first) if score else first for score in range(size)]
        return run * (self._count // size)

    def in_tile(self, logits: Logits, gain: Value | None, tile: Value) -> Logits:
        """`gain` is that of the logits' values."""
        orders, size, step = self._tile.orders, self._tile.ramp, self.step(gain) if logits.factor else self._slope
        if not size:
            logits = self._added(logits, gain, [step.like(orders.key(score)) for score in range(self._count)])
            size, tile = self._count, tile + self._lane_key
        distance = self._distance(tile + orders.key(self._count - size))
        return replace(logits, bias=Bias(self._slope, step, distance, self._count // size, orders.key(size)))

    def completed(self, top: Value) -> Value:
        """Adds to a query's largest logit what all its logits lack."""
        return self._slope.fma(-self._distance(self._query.position), top)

    def at_keys(self, logits: Logits, gain: Value | None, keys: Sequence[Value]) -> Logits:
        return self._added(logits, gain, [self._distance(key) for key in keys])

    def step(self, gain: Value | None) -> Value:
        """Returns what one more key adds to a dot product with a query of this gain."""
        step = self._slope * (1 / self._softmax.factor)
        return step * gain if gain else step

    def _distance(self, key: Value) -> Value:
        return (key - self._origin).to(F32, signed=True).named("distance")

    def _added(self, logits: Logits, gain: Value | None, distances: Sequence[Value]) -> Logits:
        step = self.step(gain) if logits.factor else self._slope
        return replace(logits, values=[step.fma(*each) for each in zip(distances, logits.values, strict=True)])
