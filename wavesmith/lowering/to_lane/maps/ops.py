"""The lane code of each graph op that is not a matmul, attention or a view."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from wavesmith.formats.encoding.shared_blocks import can_share_blocks
from wavesmith.formats.encoding.shared_entries import shared_entries
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.graph.ops import formulas
from wavesmith.ir.graph.ops.column_order import ReorderOp
from wavesmith.ir.graph.ops.constant import ConstantOp, DimensionOp, IntegerOp
from wavesmith.ir.graph.ops.conversions import CastOp, DequantizeOp, QuantizeOp
from wavesmith.ir.graph.ops.elementwise import Elementwise
from wavesmith.ir.graph.ops.gather import GatherOp
from wavesmith.ir.graph.ops.hadamard import HadamardOp
from wavesmith.ir.graph.ops.indexing import ArangeOp, ConcatOp, TakeAlongAxisOp
from wavesmith.ir.graph.ops.matmul import AnySizeMatmulOp, LowRankOp
from wavesmith.ir.graph.ops.norms import LayerNormOp, RmsNormOp, SoftmaxOp
from wavesmith.ir.graph.ops.reductions import ArgmaxOp, CumsumOp, ExtremeOp, RowExtremeOp, RowSumOp, SumOp
from wavesmith.ir.graph.ops.rope import RopeOp
from wavesmith.ir.graph.ops.sequences import Stateful
from wavesmith.ir.graph.ops.shared_scales import BlockScaleOp
from wavesmith.ir.graph.ops.staging import CopyOp, ExpandOp, StageOp
from wavesmith.ir.graph.ops.store import StoreOp
from wavesmith.ir.graph.ops.top_k import Search, TopIdsOp
from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.locations import error_at
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.maps import angles, blocks, indexing, keys
from wavesmith.lowering.to_lane.maps.arithmetic import LaneArithmetic
from wavesmith.lowering.to_lane.maps.blocks import Blocks
from wavesmith.lowering.to_lane.maps.hadamard import transformed
from wavesmith.lowering.to_lane.maps.lds_blocks import LdsBlock
from wavesmith.lowering.to_lane.maps.rotations import phase_from_base, rotate
from wavesmith.lowering.to_lane.subnormals import gain_for

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.maps.elementwise import Elements
    from wavesmith.lowering.to_lane.maps.reductions import Sweep

Emitter = TypeVar("Emitter", bound=Callable[..., Any])

_LONGEST_UNROLLED_SUM = 16
# A longer one loads several rows an iteration, since it would otherwise wait for memory once for each.
_ELEMENTS_IN_FLIGHT = 64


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


@elements(Elementwise)
def _formula(op: Elementwise, here: Elements, result: Tensor, *operands: Tensor) -> list[Value]:
    formula, arithmetic = op.formula, LaneArithmetic(here.lane)
    return [formula(arithmetic, *each) for each in zip(*map(here.values, operands), strict=True)]


@elements(ConstantOp)
def _constant(op: ConstantOp, here: Elements, result: Tensor) -> list[Value]:
    return [here.lane.constant(op.value, F32)] * here.width


@elements(DimensionOp)
def _dimension(op: DimensionOp, here: Elements, result: Tensor) -> list[Value]:
    assert op.size is not None
    return [here.launch.kernel.size(op.size).to(I32 if op.result.holds_ids else F32)] * here.width


@elements(IntegerOp)
def _integer(op: IntegerOp, here: Elements, result: Tensor) -> list[Value]:
    return [here.lane.constant(op.value)] * here.width


@elements(ArangeOp)
def _arange(op: ArangeOp, here: Elements, result: Tensor) -> list[Value]:
    return indexing.counted(here, op)


@elements(TakeAlongAxisOp)
def _take_along_axis(op: TakeAlongAxisOp, here: Elements, result: Tensor, x: Tensor, ids: Tensor) -> list[Value]:
    return indexing.taken(here, x, ids, op.axis)


@elements(ReorderOp)
def _reorder(op: ReorderOp, here: Elements, result: Tensor, x: Tensor, w: Tensor, *ids: Tensor) -> list[Value]:
    return indexing.reordered(here, x, w, *ids, back=op.back)


@elements(ConcatOp)
def _concat(op: ConcatOp, here: Elements, result: Tensor, *parts: Tensor) -> list[Value]:
    return indexing.joined(here, parts, op.axis)


@elements(HadamardOp)
def _hadamard(op: HadamardOp, here: Elements, result: Tensor, x: Tensor) -> list[Value]:
    return transformed(here, x, int(op.size), op.lane_group())


@elements(CastOp)
def _cast(op: CastOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    element, is_integer = op.result.element, op.types["x"].holds_ids
    if op.result.holds_ids:
        return [value if is_integer else numbers.truncate(here.lane, value) for value in here.values(x)]
    if is_integer:
        floats = [value.to(F32, signed=True) for value in here.values(x)]
        return numbers.widen(numbers.narrow(here.lane, floats, element), element)[: here.width]
    words = here.narrowed(x, element)
    if (x, element) in here.patterns:
        here.patterns[result, element] = words
    return numbers.widen(words, element)[: here.width]


@elements(QuantizeOp)
def _quantize(op: QuantizeOp, here: Elements, result: Tensor, x: Tensor, *shared: Tensor) -> Blocks | LdsBlock:
    format, values = op.result.format, here.values(x)
    assert format is not None
    phase = {format.row: here.coordinates()[-1] % format.period} if format.row else {}
    settled = [blocks.Settled(phase)] * max(1, here.width // format.block)
    for entry, given in zip(shared_entries(format), shared, strict=True):
        settled = [
            blocks.Settled({**phase, entry.field: numbers.to_bits(here.lane, entry.field.scalar, value)}, is_nan)
            for value in here.values(given)[:: format.block]
            for is_nan in [value.compare("!=", value)]
        ]
    if here.width < format.block and not can_share_blocks(format):
        return LdsBlock(here.launch.kernel, format, values, *settled[0])
    return blocks.encode(here.lane, format, values, settled)


@elements(BlockScaleOp)
def _block_scale(op: BlockScaleOp, here: Elements, result: Tensor, x: Tensor) -> list[Value]:
    lane, values, format = here.lane, here.values(x), op.format
    greater, scales = functools.partial(formulas.max_, LaneArithmetic(lane)), []
    for first in range(0, here.width, op.span):
        own = values[first : first + op.span]
        pieces = (own[start : start + format.block] for start in range(0, len(own), format.block))
        scale = functools.reduce(greater, (blocks.offer(lane, format, op.entry.encoding, each) for each in pieces))
        across = (each for each in distances_within(op.span // len(own)) if each * len(own) >= format.block)
        scales += [lane.combine(scale, across, greater)] * len(own)
    return scales


@elements(DequantizeOp)
def _dequantize(op: DequantizeOp, here: Elements, result: Tensor, w: Tensor) -> Sequence[Value]:
    return here.read_patterns(result, w, here.row) or here.values(w)


@elements(ExpandOp)
def _expand(op: ExpandOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    return blocks.expand(here.lane, here.values(x), op.result.element, op.largest)


@elements(GatherOp)
def _gather(op: GatherOp, here: Elements, result: Tensor, w: Tensor, ids: Tensor) -> Sequence[Value]:
    leading, wanted = here.launch.buffers[w].leading, here.id(ids)
    # Taken as unsigned, a negative id is past the end too.
    row = wanted.named("id").at_most(here.launch.kernel.rows(leading) - 1)
    exists = row.compare("==", wanted).named("exists")
    return here.read_patterns(result, w, row, exists) or [exists.select(x, 0) for x in here.read(w, row, leading)]


@elements(Stateful)
@elements(AnySizeMatmulOp)
def _summed_in_loop(op: Op, here: Elements, result: Tensor, *operands: Tensor) -> Sequence[Value]:
    """Its launch has a loop over the tokens, which leaves each token's sums."""
    return here.launch.statistics[result]


@elements(LowRankOp)
def _low_rank(op: LowRankOp, here: Elements, result: Tensor, x: Tensor, w: Tensor) -> list[Value]:
    whole = here.at(here.lane.constant(0), int(op.types["w"].shape[1]))
    factors, sums = whole.load(x, here.address(x)), []
    for element in range(here.width):
        row, total = here.row_at(w, [here.column + element]), here.lane.constant(0, F32)
        for factor, weight in zip(factors, whole.load(w, row), strict=True):
            total = factor.fma(weight, total)
        sums.append(total)
    return sums


@elements(RopeOp)
def _rope(op: RopeOp, here: Elements, result: Tensor, *operands: Tensor) -> list[Value]:
    given = dict(zip(op.types, operands, strict=True))
    position = here.id(given["positions"]).named("position")

    def read(column: Value, count: int) -> Sequence[Value]:
        return here.launch.values(given["x"], here.row, column, count)

    def turn(pair: Value) -> Sequence[Value]:
        if freqs := given.get("freqs"):
            (frequency,) = here.at(pair, 1).load(freqs, here.address(freqs))
            parts = angles.cosine_and_sine_of_product(here.lane, frequency, position)
        else:
            parts = angles.cosine_and_sine(phase_from_base(here.lane, op.base, op.rotated, pair, position))
        return [part * here.values(given["scale"])[0] for part in parts] if "scale" in given else parts

    return rotate(here.lane, op, turn, here.column, here.width, read)


@elements(SumOp)
def _sum(op: SumOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    def add(totals: Sequence[Value], terms: Sequence[Value], index: Value) -> list[Value]:
        return [total + term for total, term in zip(totals, terms, strict=True)]

    return _across_rows(here, x, op.axis, [here.lane.constant(0, F32)] * here.width, add)


@elements(ExtremeOp)
def _extreme(op: ExtremeOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    start, formula = _extreme_of(here.lane, op.fn)
    return _across_rows(here, x, op.axis, [start] * here.width, lambda best, terms, _: list(map(formula, best, terms)))


@elements(ArgmaxOp)
def _argmax(op: ArgmaxOp, here: Elements, result: Tensor, x: Tensor) -> Sequence[Value]:
    def better(best: Sequence[Value], terms: Sequence[Value], index: Value) -> list[Value]:
        found = []
        for key, place, own in zip(best[::2], best[1::2], map(keys.of_float, terms), strict=True):
            found += [(key < own).select(own, key), (key < own).select(index, place)]
        return found

    return _across_rows(here, x, op.axis, [here.lane.constant(keys.LEAST), here.lane.constant(0)] * here.width, better)[
        1::2
    ]


def _extreme_of(lane: Lane, fn: str) -> tuple[Value, Callable[[Value, Value], Value]]:
    """Returns the value to start from, and the step."""
    start, formula = (-math.inf, formulas.max_) if fn == "amax" else (math.inf, formulas.min_)
    return lane.constant(start, F32), functools.partial(formula, LaneArithmetic(lane))


def _across_rows(
    here: Elements,
    x: Tensor,
    axis: int,
    start: Sequence[Value],
    step: Callable[[Sequence[Value], Sequence[Value], Value], list[Value]],
) -> Sequence[Value]:
    """Folds this lane's columns along a leading axis, in order. A step gets the carry, a row's values and its index."""
    lane, place, count = here.lane, here.coordinates(), here.launch.kernel.size(here.launch.types[x].shape[axis])

    def fold(carry: Sequence[Value], index: Value) -> list[Value]:
        return step(carry, here.load(x, here.row_at(x, [*place[:axis], index, *place[axis:]])), index)

    if count.constant is not None and count.constant <= _LONGEST_UNROLLED_SUM:
        return functools.reduce(fold, map(lane.constant, range(count.constant)), list(start))
    at_once, names = max(1, min(_LONGEST_UNROLLED_SUM, _ELEMENTS_IN_FLIGHT // here.width)), ["total"] * len(start)
    with lane.loop("terms", count // at_once, start, names) as many:
        many.carry = functools.reduce(fold, (many.index * at_once + term for term in range(at_once)), many.carry)
    with lane.loop("term", left := count % at_once, many.results, names) as rest:
        rest.carry = fold(rest.carry, count - left + rest.index)
    return rest.results


@elements(CopyOp)
def _copy(op: CopyOp, here: Elements, result: Tensor, x: Tensor) -> Blocks | LdsBlock | Sequence[Value]:
    return here.blocks_of(x) if op.result.format else here.values(x)


@elements(StoreOp)
def _store(op: StoreOp, here: Elements, result: Tensor, *operands: Tensor) -> Blocks | LdsBlock | Sequence[Value]:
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
    mean = sweep.sum_of_squares(x) * (1 / int(sweep.length))
    scale = sweep.lane.approximate("rsqrt", mean + op.eps)
    # One infinity would otherwise turn the rest of its row into zeros.
    sweep.ops.statistics[result] = [numbers.nan_unless_finite(scale, mean)]


@elements(RmsNormOp)
def _rms_norm(op: RmsNormOp, here: Elements, result: Tensor, x: Tensor, weight: Tensor) -> list[Value]:
    (scale,) = here.launch.statistics[result]
    return [value * scale * factor for value, factor in zip(here.values(x), here.values(weight), strict=True)]


@reduction(LayerNormOp)
def _moments(op: LayerNormOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    """The variance takes a pass of its own, since the mean of the squares would cancel against a large mean."""
    share = 1 / int(sweep.length)
    mean = (sweep.sum(x, Value.__add__) * share).named("mean")
    variance = sweep.sum(x, lambda total, value: (value - mean).fma(value - mean, total)) * share
    scale = sweep.lane.approximate("rsqrt", variance + op.eps)
    sweep.ops.statistics[result] = [mean, numbers.nan_unless_finite(scale, variance)]


@elements(LayerNormOp)
def _layer_norm(op: LayerNormOp, here: Elements, result: Tensor, *operands: Tensor) -> list[Value]:
    (mean, scale), rows = here.launch.statistics[result], zip(*map(here.values, operands), strict=True)
    return [((value - mean) * scale).fma(weight, bias) for value, weight, bias in rows]


@reduction(CumsumOp)
def _scan(op: CumsumOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    sweep.scan(result, x)


@elements(CumsumOp)
def _cumsum(op: CumsumOp, here: Elements, result: Tensor, x: Tensor) -> list[Value]:
    (before,) = here.launch.statistics[result]
    return [before + own for own in itertools.accumulate(here.values(x))]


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


@reduction(RowExtremeOp)
def _row_extreme(op: RowExtremeOp, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    sweep.ops.held[result] = [sweep.extreme(x, is_least=op.fn == "amin")]


@reduction(Search)
def _search(op: Search, sweep: Sweep, result: Tensor, x: Tensor) -> None:
    """One search serves both the top elements and their ids."""
    values, columns = sweep.greatest(x, int(op.result.shape[-1]))
    for node, operands in sweep.ops.nodes:
        other = sweep.ops.definitions[node]
        if isinstance(other, Search) and operands == [x] and other.result.shape == op.result.shape:
            sweep.ops.held[node.result] = columns if isinstance(other, TopIdsOp) else values
