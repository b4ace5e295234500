"""The lane code of each graph op that is not a matmul, attention or a view."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.graph.ops.constant import ConstantOp, DimensionOp
from wavesmith.ir.graph.ops.conversions import CastOp, DequantizeOp, QuantizeOp
from wavesmith.ir.graph.ops.elementwise import Elementwise
from wavesmith.ir.graph.ops.gather import GatherOp
from wavesmith.ir.graph.ops.norms import RmsNormOp, SoftmaxOp
from wavesmith.ir.graph.ops.rope import RopeOp
from wavesmith.ir.graph.ops.staging import CopyOp, ExpandOp, StageOp
from wavesmith.ir.graph.ops.store import StoreOp
from wavesmith.ir.graph.ops.sums import RowSumOp, SumOp
from wavesmith.ir.graph.ops.top_k import Search, TopIdsOp
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, Operand, Value
from wavesmith.ir.locations import error_at
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.maps import blocks
from wavesmith.lowering.to_lane.maps.blocks import Blocks
from wavesmith.lowering.to_lane.maps.rotations import rotate
from wavesmith.lowering.to_lane.subnormals import gain_for

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.maps.elementwise import Elements
    from wavesmith.lowering.to_lane.maps.reductions import Sweep

Emitter = TypeVar("Emitter", bound=Callable[..., Any])

_LONGEST_UNROLLED_SUM = 16


class Emitters:
    """One emitter for each op. One for a base class serves the whole family."""

    def __init__(self) -> None:
        self._by_op: dict[type, Callable[..., Any]] = {}

    def __call__(self, op: type[Op]) -> Callable[[Emitter], Emitter]:
        def register(emitter: Emitter) -> Emitter:
            self._by_op[op] = emitter
            return emitter

        return register

    def emit(self, node: Node, op: Op, *arguments: object) -> Any:
        for base in type(op).__mro__:
            if base in self._by_op:
                return self._by_op[base](op, *arguments)
        raise error_at(node, f"the op '{op.kind}' has no lane code")


elements = Emitters()
"""These take the op, the lane's `Elements`, the result and the operands, and return the lane's values or blocks."""
reduction = Emitters()
"""These run first for an op that reduces. They take the op, a `Sweep` along the row, the result and the first operand.
They leave a short result whole in `sweep.ops.held`, or what the op's `elements` need in `sweep.ops.statistics`."""


@dataclass(frozen=True)
class _LaneArithmetic:
    lane: Lane

    def exp(self, x: Value) -> Value:
        return numbers.exp(self.lane, x)

    def tanh(self, x: Value) -> Value:
        return numbers.tanh(self.lane, x)

    def reciprocal(self, x: Value) -> Value:
        return self.lane.approximate("reciprocal", x)

    def fma(self, x: Value, factor: Operand, addend: Operand) -> Value:
        return x.fma(x.like(factor), addend)

    def where(self, condition: Value, then: Operand, otherwise: Operand) -> Value:
        return condition.select(then if isinstance(then, Value) else self.lane.constant(then, F32), otherwise)


@elements(Elementwise)
def _formula(op: Elementwise, here: Elements, result: Tensor, *operands: Tensor) -> list[Value]:
    formula, arithmetic = op.formula, _LaneArithmetic(here.lane)
    return [formula(arithmetic, *each) for each in zip(*map(here.values, operands), strict=True)]


@elements(ConstantOp)
def _constant(op: ConstantOp, here: Elements, result: Tensor) -> list[Value]:
    return [here.lane.constant(op.value, F32)] * here.width


@elements(DimensionOp)
def _dimension(op: DimensionOp, here: Elements, result: Tensor) -> list[Value]:
    assert op.size is not None
    return [here.launch.kernel.size(op.size).to(F32)] * here.width


@elements(CastOp)
def _cast(op: CastOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    element = op.result.element
    words = here.narrowed(x, element)
    if (x, element) in here.patterns:
        here.patterns[result, element] = words
    return numbers.widen(words, element)[: here.width]


@elements(QuantizeOp)
def _quantize(op: QuantizeOp, here: Elements, result: Tensor, x: Tensor) -> Blocks:
    assert op.result.format is not None
    return blocks.encode(here.lane, op.result.format, here.values(x))


@elements(DequantizeOp)
def _dequantize(op: DequantizeOp, here: Elements, result: Tensor, w: Tensor) -> Sequence[Value]:
    return here.read_patterns(result, w, here.row) or here.values(w)


@elements(ExpandOp)
def _expand(op: ExpandOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    return blocks.expand(here.lane, here.values(x), op.result.element, op.largest)


@elements(GatherOp)
def _gather(op: GatherOp, here: Elements, result: Tensor, w: Tensor, ids: Tensor) -> Sequence[Value]:
    leading, (wanted,) = here.launch.buffers[w].leading, here.address(ids).read(4)
    # Taken as unsigned, a negative id is past the end too.
    row = wanted.named("id").at_most(here.launch.kernel.rows(leading) - 1)
    exists = row.compare("==", wanted).named("exists")
    return here.read_patterns(result, w, row, exists) or [exists.select(x, 0) for x in here.read(w, row, leading)]


@elements(RopeOp)
def _rope(op: RopeOp, here: Elements, result: Tensor, x: Tensor, positions: Tensor) -> list[Value]:
    def read(column: Value, count: int) -> Sequence[Value]:
        return here.launch.values(x, here.row, column, count)

    length, position = int(op.result.shape[-1]), here.id(positions)
    return rotate(here.lane, op, op.rotated, length, position.named("position"), here.column, here.width, read)


@elements(SumOp)
def _sum(op: SumOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    """The terms are added in their order along the axis."""
    lane, kernel, buffer, leading = here.lane, here.launch.kernel, here.launch.buffers[x], here.launch.shape[:-1]
    place, count = kernel.coordinates(here.row, leading)[: len(leading)], kernel.size(buffer.leading[op.axis])

    def add(totals: Sequence[Value], index: Value) -> list[Value]:
        terms = here.load(x, kernel.row_at(buffer, [*place[: op.axis], index, *place[op.axis :]]))
        return [total + term for total, term in zip(totals, terms, strict=True)]

    zeros = [lane.constant(0, F32)] * here.width
    if count.constant is not None and count.constant <= _LONGEST_UNROLLED_SUM:
        return functools.reduce(add, map(lane.constant, range(count.constant)), zeros)
    with lane.loop("term", count, zeros, ["total"] * here.width) as loop:
        loop.carry = add(loop.carry, loop.index)
    return loop.results


@elements(CopyOp)
def _copy(op: CopyOp, here: Elements, result: Tensor, x: Tensor) -> Blocks | Sequence[Value]:
    return here.blocks_of(x) if op.result.format else here.address(x).read(4)


@elements(StoreOp)
def _store(op: StoreOp, here: Elements, result: Tensor, *operands: Tensor) -> Blocks | Sequence[Value]:
    """The write itself comes after all of the launch's reads, in `Elements.store_in_cache`."""
    return here.blocks_of(operands[-1]) if op.result.format else here.values(operands[-1])


@reduction(StageOp)
def _gain(op: StageOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    sweep.ops.statistics[result] = [gain_for(sweep.sum_of_squares(x))]


@elements(StageOp)
def _stage(op: StageOp, here: Elements, result: Tensor, x: Tensor) -> list[Value]:
    """A stage has no values of its own: `Elements.store` writes its operand's in the layout."""
    return []


@reduction(RmsNormOp)
def _rms_scale(op: RmsNormOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    mean = sweep.sum_of_squares(x) * (1 / sweep.length)
    scale = sweep.lane.approximate("rsqrt", mean + op.eps)
    # One infinity would otherwise turn the rest of its row into zeros.
    sweep.ops.statistics[result] = [numbers.nan_unless_finite(scale, mean)]


@elements(RmsNormOp)
def _rms_norm(op: RmsNormOp, here: Elements, result: Tensor, x: Tensor, weight: Tensor) -> list[Value]:
    (scale,) = here.launch.statistics[result]
    return [value * scale * factor for value, factor in zip(here.values(x), here.values(weight), strict=True)]


@reduction(SoftmaxOp)
def _softmax_scale(op: SoftmaxOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    top = sweep.maximum(x)
    total = sweep.sum(x, lambda total, value: total + numbers.exp(sweep.lane, value - top))
    sweep.ops.statistics[result] = [top, sweep.lane.approximate("reciprocal", total)]


@elements(SoftmaxOp)
def _softmax(op: SoftmaxOp, here: Elements, result: Tensor, x: Tensor) -> list[Value]:
    top, scale = here.launch.statistics[result]
    return [numbers.exp(here.lane, value - top) * scale for value in here.values(x)]


@reduction(RowSumOp)
def _row_sum(op: RowSumOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    sweep.ops.held[result] = [sweep.sum(x, Value.__add__)]


@reduction(Search)
def _search(op: Search, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    """One search serves both the top elements and their ids."""
    values, columns = sweep.greatest(x, int(op.result.shape[-1]))
    for node, operands in sweep.ops.nodes:
        other = sweep.ops.definitions[node]
        if isinstance(other, Search) and operands == [x] and other.result.shape == op.result.shape:
            sweep.ops.held[node.result] = columns if isinstance(other, TopIdsOp) else values
