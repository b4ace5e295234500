"""Lowers the launch of a causal_conv.

A lane takes a few channels of a strip of consecutive tokens, and slides a window over them in its registers. The first
strip of a sequence covers all the tokens that see the state. So only its lane touches that, and can replace it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.graph.ops.convolution import CausalConvOp
from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.planning.maps import strip_tokens
from wavesmith.runtime import expression


@dataclass(frozen=True)
class _Strip:
    sequence: Value
    start: Value
    end: Value
    """`start` and `end` are the sequence's rows, counted over both leading axes of x."""
    first: Value
    """The strip's first row, which may be past the end."""
    is_sequence: Value
    """This is false for the tokens after the last of some packed sequences."""


def lower_convolution(ops: Elementwise, node: Node, width: int) -> Lowered:
    kernel, given, (batch, tokens, channels) = ops.kernel, node.named_operands, ops.shape
    lane, length, pieces = kernel.lane, strip_tokens(node), int(channels) // width
    item = (lane.workgroup * kernel.threads + lane.thread).named("item")
    number, column = (item // pieces).named("strip"), (item % pieces * width).named("column")
    here = Elements(ops, lane, lane.constant(0), column, width, {}, {})
    each = ((kernel.size(tokens) + (length - 1)) // length).named("strips")
    if ends := given.get("ends"):
        sequences = ends.type.shape[0]
        count, strips = (
            each + kernel.size(sequences) + 1,
            expression.add(expression.ceildiv(tokens, length), sequences, 1),
        )
    else:
        count, strips = each * kernel.size(batch), expression.mul(batch, expression.ceildiv(tokens, length))
    with lane.when(number < count):
        if ends:
            strip = _packed_strip(here, ends, number, length)
        else:
            start = (sequence := (number // each).named("sequence")) * kernel.size(tokens)
            first = start + number % each * length
            strip = _Strip(sequence, start, start + kernel.size(tokens), first, lane.constant(1, I1))
        _convolve(here, node, strip, length)
    return kernel.finish(expression.ceildiv(expression.mul(strips, pieces), kernel.threads))


def _packed_strip(here: Elements, ends: Tensor, number: Value, length: int) -> _Strip:
    """Finds a strip's sequence by bisection. Those of sequence n start at n plus the whole strips before its start."""
    lane, kernel = here.lane, here.launch.kernel
    sequences, tokens = kernel.size(ends.type.shape[0]), kernel.size(here.launch.shape[1])

    def start_of(sequence: Value) -> Value:
        end = _entry(here, ends, (sequence - 1).clamp(0, sequences - 1)).clamp(0, tokens)
        return (sequence > sequences).select(tokens, (sequence > 0).select(end, 0))

    with lane.loop("bit", bits := _bit_length(sequences), [lane.constant(0)], ["sequence"]) as search:
        guess = (search.carry[0] + (lane.constant(1) << bits - 1 - search.index)).at_most(sequences)
        search.carry = [(number < start_of(guess) // length + guess).select(search.carry[0], guess)]
    (sequence,) = search.results
    first = (start := start_of(sequence)) + (number - start // length - sequence) * length
    return _Strip(sequence, start, start_of(sequence + 1), first, sequence < sequences)


def _bit_length(count: Value) -> Value:
    return count.like(count.constant.bit_length()) if count.constant else (count.to(F32).bitcast(I32) >> 23) - 126


def _entry(here: Elements, ids: Tensor, index: Value) -> Value:
    return here.at(index, 1).load(ids, here.row_at(ids, []))[0]


def _convolve(here: Elements, node: Node, strip: _Strip, length: int) -> None:
    lane, ops, width, given = here.lane, here.launch, here.width, node.named_operands
    x, weight, state, kept = given["x"], given["weight"], given["state"], CausalConvOp.of(node).taps - 1
    last = ops.kernel.rows(ops.shape[:-1]) - 1

    def rows_before(row: Value) -> list[Value]:
        """Where there are no such rows in x, it reads others, which are not used."""
        places = ((row - back).clamp(0, last) for back in range(kept, 0, -1))
        return [value for place in places for value in here.read(x, place, ops.shape[:-1])]

    slot, has_state = _slot(here, node, strip)
    is_first, places = strip.first.compare("==", strip.start), [[slot, lane.constant(row)] for row in range(kept)]
    own = [is_first.select(value.like(0), value) for value in rows_before(strip.first)]
    window = lane.seldom(
        is_first & has_state,
        lambda: [v for each in places for v in here.load(state, here.row_at(state, each))],
        own,
        "window",
    )
    whole = here.at(lane.constant(0), kept + 1)
    taps = [whole.load(weight, here.row_at(weight, [here.column + element])) for element in range(width)]
    count = (strip.end - strip.first).clamp(0, length).named("tokens")
    with lane.loop("token", count, window, ["window"] * len(window)) as loop:
        row = (strip.first + loop.index).named("row")
        rows = [*loop.carry, *here.read(x, row, ops.shape[:-1])]
        sums = [_dot(rows[element::width], taps[element]) for element in range(width)]
        ops.statistics[node.result] = [strip.is_sequence.select(each, 0) for each in sums]
        ops.compute(row, here.column, width)
        loop.carry = rows[width:]
    with lane.when(is_first & has_state):
        is_whole, type = strip.end - strip.start <= length, state.type
        newest = [is_whole.select(*pair) for pair in zip(loop.results, rows_before(strip.end), strict=True)]
        for number, place in enumerate(places):
            words, size = (
                numbers.narrow(lane, newest[number * width : (number + 1) * width], type.element),
                type.bytes_of(width),
            )
            here.row_at(state, place).at(here.column // width, size).write(words, size)


def _slot(here: Elements, node: Node, strip: _Strip) -> tuple[Value, Value]:
    """Returns the sequence's row of the state, and whether there is one."""
    kernel, given = here.launch.kernel, node.named_operands
    if (slots := given.get("slots")) is None:
        return strip.sequence, strip.is_sequence
    slot = _entry(here, slots, strip.sequence.at_most(kernel.size(slots.type.shape[0]) - 1)).named("slot")
    return slot, strip.is_sequence & (slot >= 0) & (slot < kernel.size(given["state"].type.shape[0]))


def _dot(values: Sequence[Value], weights: Sequence[Value]) -> Value:
    total = values[0] * weights[0]
    for value, weight in zip(values[1:], weights[1:], strict=True):
        total = value.fma(weight, total)
    return total
