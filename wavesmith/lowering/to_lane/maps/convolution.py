"""Lowers the launch of a causal_conv.

A lane takes a few channels of a strip of consecutive tokens, and slides a window over them in its registers. The first
strip of a sequence covers all the tokens that see the state. So only its lane touches that, and can replace it.
"""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.ir.graph.module import Node
from wavesmith.ir.graph.ops.convolution import CausalConvOp
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.planning.maps import strip_tokens
from wavesmith.runtime import expression


def lower_convolution(ops: Elementwise, node: Node, width: int) -> Lowered:
    kernel, lane, length, pieces = ops.kernel, ops.kernel.lane, strip_tokens(node), int(ops.shape[-1]) // width
    item = (lane.workgroup * kernel.threads + lane.thread).named("item")
    number, column = (item // pieces).named("strip"), (item % pieces * width).named("column")
    sequences = Sequences(ops, node, length)
    with lane.when(sequences.has_strip(number)):
        _convolve(Elements(ops, lane, lane.constant(0), column, width, {}, {}), node, sequences, number)
    return kernel.finish(expression.ceildiv(expression.mul(sequences.strips, pieces), kernel.threads))


def _convolve(here: Elements, node: Node, sequences: Sequences, strip: Value) -> None:
    lane, ops, width, given = here.lane, here.launch, here.width, node.named_operands
    x, weight, state, kept = given["x"], given["weight"], given["state"], CausalConvOp.of(node).taps - 1
    last = ops.kernel.rows(ops.shape[:-1]) - 1

    def stored(row: Value) -> Sequence[Value]:
        """Where x has no such row, it reads another, which is not used."""
        return here.read(x, row.clamp(0, last), ops.shape[:-1])

    def rows_before(row: Value) -> list[Value]:
        return [value for back in range(kept, 0, -1) for value in stored(row - back)]

    (span, token), length = sequences.strip(strip), strip_tokens(node)
    start, end, first = (span.batch * ops.kernel.size(ops.shape[1]) + each for each in (span.start, span.end, token))
    slot, has_state = sequences.slot(span)
    is_first, places = first.compare("==", start), [[slot, lane.constant(row)] for row in range(kept)]
    whole = here.at(lane.constant(0), kept + 1)
    taps = [whole.load(weight, here.row_at(weight, [here.column + element])) for element in range(width)]
    coming = stored(first)
    own = [is_first.select(value.like(0), value) for value in rows_before(first)]
    window = lane.seldom(
        is_first & has_state,
        lambda: [v for each in places for v in here.load(state, here.row_at(state, each))],
        own,
        "window",
    )
    for value in (*coming, *(each[0] for each in taps)):
        # LLVM would sink these loads to the loop, where decode waits for memory once more for each.
        lane.optimization_barrier(value)
    count = (end - first).clamp(0, length).named("tokens")
    with lane.loop("token", count, [*window, *coming], ["window"] * (len(window) + width)) as loop:
        row, rows = (first + loop.index).named("row"), loop.carry
        coming = stored(row + 1)
        sums = [_dot(rows[element::width], taps[element]) for element in range(width)]
        ops.statistics[node.result] = [span.is_sequence.select(each, 0) for each in sums]
        ops.compute(row, here.column, width)
        loop.carry = [*rows[width:], *coming]
    with lane.when(is_first & has_state):
        newest = lane.seldom(end - start > length, lambda: rows_before(end), loop.results[:-width], "newest")
        type = state.type
        for number, place in enumerate(places):
            words, size = (
                numbers.narrow(lane, newest[number * width : (number + 1) * width], type.element),
                type.bytes_of(width),
            )
            here.row_at(state, place).at(here.column // width, size).write(words, size)


def _dot(values: Sequence[Value], weights: Sequence[Value]) -> Value:
    total = values[0] * weights[0]
    for value, weight in zip(values[1:], weights[1:], strict=True):
        total = value.fma(weight, total)
    return total
