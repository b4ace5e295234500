"""Ends a query's softmax once it has all its keys: adds the sink, and stores the log-sum-exp."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.attention.softmax import larger, weight
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.maps.arithmetic import LaneArithmetic
from wavesmith.planning.attention.view import Attention


@dataclass(frozen=True)
class Ending:
    kernel: Kernel
    attention: Attention
    buffers: Mapping[Tensor, Buffer]

    def sink(self, head: Value) -> Value | None:
        """Loads a head's sink, if there are any. A later call gets the same value, so an early one hides the load."""
        if (sinks := self.attention.given.sinks) is None:
            return None
        return self.kernel.start(self.buffers[sinks]).at(head, 4).read(4)[0].bitcast(F32).named("sink")

    def factor(self, coordinates: Sequence[Value], top: Value, total: Value, stores: Value) -> Value:
        """Returns what turns a query's weighted sums into its result, which is zero if it sees no key.

        The coordinates are the query's in q. The lanes in which `stores` holds write its log-sum-exp.
        """
        lane, attention, share = self.kernel.lane, self.attention, total.like(1)
        if sink := self.sink(coordinates[1]):
            logit = sink * (1 / attention.unit)
            highest = larger(top, logit)
            share = weight(lane, attention, top, highest).named("share")
            top, total = highest, total.fma(share, weight(lane, attention, logit, highest))
        if attention.lse:
            lse = top.fma(top.like(attention.unit), LaneArithmetic(lane).log(total))
            with lane.when(stores):
                row = self.kernel.row_at(self.buffers[attention.lse], coordinates[:2])
                row.at(coordinates[2], 4).write([lse.named("lse").bitcast(I32)])
        return total.compare("==", 0).select(total, share / total).named("inverse")
