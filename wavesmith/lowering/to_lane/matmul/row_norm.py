"""The `rms_norm` of one token, done by each workgroup of a decode matmul as it stages the token."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from wavesmith.formats.unpack.operands import bytes_of
from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.graph.ops.norms import RmsNormOp
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup

_PIECE = 8


class RowNorm:
    def __init__(self, kernel: Kernel, node: Node, buffers: Mapping[Tensor, Buffer], row: Address) -> None:
        """Starts the loads of the whole row, which therefore arrive before any weights."""
        x, weight = node.operands
        self._lane, self._eps, self._threads = kernel.lane, RmsNormOp.of(node).eps, kernel.threads
        self._type, self._weight_type, self._length = x.type.element, weight.type.element, int(x.type.shape[-1])
        self._weights, size, count = kernel.start(buffers[weight]), bytes_of(self._type, _PIECE), self._length // _PIECE
        self._pieces = []
        for first in range(0, count, self._threads):
            at = self._lane.thread + first
            is_ragged = first + self._threads > count
            words = row.at(at.at_most(count - 1) if is_ragged else at, size).read(size)
            self._pieces.append((words, at < count if is_ragged else None))

    def load_weights(self, piece: Value, count: int) -> list[Value]:
        """Loads the norm's weights for one of the row's pieces of `count` elements."""
        size = bytes_of(self._weight_type, count)
        return self._weights.at(piece, size).read(size)

    def applied(self, words: Sequence[Value], weights: Sequence[Value]) -> list[Value]:
        pairs = zip(numbers.widen(words, self._type), numbers.widen(weights, self._weight_type), strict=True)
        return [value * self._scale * factor for value, factor in pairs]

    @functools.cached_property
    def _scale(self) -> Value:
        """The first slice needs this, and is staged before the loop."""
        lane, total = self._lane, self._lane.constant(0, F32)
        for words, exists in self._pieces:
            values = numbers.widen(words, self._type)
            more = functools.reduce(lambda part, value: value.fma(value, part), values, total)
            total = more if exists is None else exists.select(more, total)
        mean = ReductionGroup(lane, self._threads).combine(total, Value.__add__) * (1 / self._length)
        return numbers.nan_unless_finite(lane.approximate("rsqrt", mean + self._eps), mean).named("norm_scale")
