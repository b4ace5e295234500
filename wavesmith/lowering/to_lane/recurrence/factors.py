"""The first launch of the chunked form, in which a wave works out what one chunk needs of no state.

With d[t, s] the decay from token s to token t, let P be d times q kᵀ for s <= t, and A be d times k kᵀ for s < t. What
the delta rule adds is T = (I + beta A)^-1 beta times the values that the state before the chunk misses. Without beta,
T is I. The launch leaves:

    scores      P T, which gives the results
    inverse     T with each row decayed to the chunk's end, which gives the next state
    decays      those from the chunk's start to each token
    overshoot   whether a token's beta, or its beta kᵀk, is over 1, so that the head must take the recurrent form

Each decay is worked out from the tokens that it spans, and is never a quotient of two. So strong decay neither
overflows nor cancels.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.builder import MOST_REGISTERS
from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import F32, I1, I32, I64, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, write_unit
from wavesmith.lowering.to_lane.recurrence.operands import Head
from wavesmith.lowering.to_lane.recurrence.products import Preparation, products_in_place
from wavesmith.lowering.to_lane.sequences import Sequences, Span, strips_of
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.layouts import BLOCKS, CHUNK, SIDE, TILE_BYTES, TRIANGLE, Record
from wavesmith.planning.recurrence.view import Recurrence
from wavesmith.runtime import expression
from wavesmith.targets.instruction import Matrix

# Rows of f32 in LDS are padded, so that lanes which each take one reach different banks.
_PITCH = 4 * CHUNK + WIDEST
# A token multiplies the state's error along its key by 1 - beta kᵀk. As that nears -1, roundings to 16 bits pile up.
# The margin over 1 is for keys whose length is 1 only before they are rounded.
_MOST_STEP = 1 + 1 / 16
_FLAGS_AT_ONCE = 128


def records_of(recurrence: Recurrence, plan: RecurrencePlan) -> Buffer:
    """Returns the scratch that holds a record for each chunk, and within that for each head."""
    batch, heads, tokens, _ = recurrence.node.type.shape
    chunks = strips_of(recurrence.node.named_operands.get("ends"), batch, tokens, CHUNK)
    size = expression.mul(chunks, heads, recurrence.record(plan).bytes)
    return Buffer(f"{recurrence.launch.name}_chunks", (), WIDEST, is_scratch=True, size=size)


def allow_all_registers(kernel: Kernel) -> None:
    """ptxas would otherwise aim at more waves than these kernels need, and spill."""
    target = kernel.lane.target
    if not target.registers.readable:
        waves = math.ceil(kernel.threads / target.wave_size / target.simds_per_cu)
        most = min(target.registers.per_wave, target.registers.per_simd // waves)
        kernel.function.attributes[MOST_REGISTERS] = to_attribute(most)


def is_long(kernel: Kernel, recurrence: Recurrence, plan: RecurrencePlan, span: Span) -> Value:
    """Whether a sequence is not one of those that the launch for short ones takes."""
    if not plan.short_tokens:
        return kernel.lane.constant(1, I1)
    has_long = kernel.computed(recurrence.has_long(plan), "has_long") > 0
    return has_long & (span.end - span.start > plan.short_tokens)


def overshoots(lane: Lane, record: Record, first: Address, heads: int, chunks: Value) -> Value:
    """Whether a token overshoots in any of a head's chunks, whose records start at `first`. All waves agree."""
    at_once, found = _FLAGS_AT_ONCE, lane.constant(0)
    with lane.loop("flags", (chunks + (at_once - 1)) // at_once, [found], ["overshoots"]) as loop:
        for offset in range(0, at_once, lane.wave_size):
            chunk = (loop.index * at_once + lane.id + offset).at_most(chunks - 1)
            own = first.at(chunk.to(I64), heads * record.bytes).plus(record.overshoot_offset)
            loop.carry = [loop.carry[0] | own.read(4)[0]]
    return lane.in_any_lane(loop.results[0] > 0)


def lower_factors(
    recurrence: Recurrence, plan: RecurrencePlan, matrix: Matrix, buffers: Mapping[Tensor, Buffer]
) -> Lowered:
    """A wave takes a few heads of one group in turn, since they share the products of their queries and keys."""
    launch, record, records = recurrence.launch, recurrence.record(plan), records_of(recurrence, plan)
    given, together = recurrence.node.named_operands, recurrence.heads_together(plan)
    read = [buffers[tensor] for name, tensor in given.items() if name not in ("v", "state", "slots")]
    kernel = Kernel(f"{launch.name}_factors", recurrence.target, 1, read, [records], launch.function.guards)
    allow_all_registers(kernel)
    kernel.lane.launch_dependents_last()
    lane, ops, each_chunk = kernel.lane, Elementwise(kernel, launch, buffers), recurrence.heads // together
    sequences, tiles = Sequences(ops, recurrence.node, CHUNK), Fragments(lane, matrix)
    span, first = sequences.strip(lane.workgroup // each_chunk)

    def place(turn: Value) -> tuple[Head, Address]:
        number = (lane.workgroup % each_chunk * together + turn).named("head")
        to = kernel.start(records).at((lane.workgroup * together + turn).to(I64), record.bytes)
        return Head(recurrence, ops, span, number, (record.key_tiles * SIDE, 0)), to

    with lane.when((first < span.end) & is_long(kernel, recurrence, plan, span)):
        head, to = place(lane.constant(0))
        if record.prepared:
            products = Preparation(head, tiles, record, first, to).write()
        else:
            products = products_in_place(head, tiles, first)
        rows = _Rows(tiles, record, first, products)
        with lane.loop("turn", together) as loop:
            rows.write(*place(loop.index))
    return kernel.finish(expression.mul(sequences.strips, each_chunk, recurrence.has_long(plan)))


class _Rows:
    """A lane holds a token's whole row of a factor, in f32. A wave of 64 has lanes for both factors at once."""

    def __init__(self, tiles: Fragments, record: Record, first: Value, products: Sequence[Sequence[Tile]]) -> None:
        self._tiles, self._record, self._first, lane = tiles, record, first, tiles.lane
        self._lane, self._own = lane, (lane.id % CHUNK).named("row")
        self._lds = Address(lane, lane.shared((CHUNK + 1) * _PITCH, "rows"), WIDEST)
        self._products = [self._whole_rows(each) for each in products]
        # With beta, LDS is left with k kᵀ, whose diagonal has the keys' squared lengths.
        self._square = _floats(self._lds.at(self._own, _PITCH + 4), 1)[0] if record.has_beta else None
        if record.has_beta:
            lane.barrier()
        self._is_inverse = [lane.constant(number, I1) for number in range(len(products))]
        if lane.wave_size > CHUNK and record.has_beta:
            self._is_inverse = [upper := lane.id >= CHUNK]
            self._products = [list(map(upper.select, *self._products[::-1]))]

    def _whole_rows(self, triangle: Sequence[Tile]) -> list[Value]:
        tiles, lane, blocks = self._tiles, self._lane, dict(zip(TRIANGLE, triangle, strict=True))
        for later in range(BLOCKS):
            for earlier in range(BLOCKS):
                for row, entries in zip(tiles.rows, blocks.get((later, earlier), tiles.zeros()), strict=True):
                    start = self._lds.at(row, _PITCH).plus(SIDE * (later * _PITCH + 4 * earlier)).at(tiles.start, 4)
                    for offset, entry in zip(tiles.offsets, entries, strict=True):
                        start.plus(4 * offset).write([entry.bitcast(I32)])
        lane.barrier()
        own = _floats(self._lds.at(self._own, _PITCH), CHUNK)
        lane.barrier()
        return own

    def write(self, head: Head, to: Address) -> None:
        lane, record, one = self._lane, self._record, self._lane.constant(1, F32)
        own, token = self._own_again(), (self._first + self._own).named("token")

        def gate(name: str) -> Value:
            words = head.fetch(name, token.at_most(head.span.end - 1), lane.constant(0), 1)
            return (token < head.span.end).select(head.floats(name, words, 1)[0], 0)

        rows, remains, beta = self._products, one, gate("beta") if record.has_beta else None
        if record.decays == 1:
            log_decay = gate("log_decay")
            until, remains = (numbers.exp(lane, each) for each in self._sums(log_decay))
            self._write_by_token(until, to.plus(record.offset("decays")))
            between = self._between(numbers.exp(lane, log_decay), own)
            rows = [list(map(Value.__mul__, row, between)) for row in rows]
        else:
            rows = [[(own >= column).select(entry, 0) for column, entry in enumerate(row)] for row in rows]
        if record.has_remains:
            self._write_by_token((token < head.span.end).select(remains, 0), to.plus(record.offset("remains")))
        if beta and self._square:
            is_over = lane.in_any_lane((beta > 1) | (beta * self._square > _MOST_STEP))
            with lane.when(lane.id < 1):
                to.plus(record.overshoot_offset).write([is_over.select(lane.constant(1), 0)])
        if beta:
            own = self._own_again()
            rows = self._solved(rows, beta, [own.compare("==", column).select(remains, 0) for column in range(CHUNK)])
        for is_inverse, row in zip(self._is_inverse, rows, strict=True):
            self._write_factor(is_inverse, row, to)
        lane.barrier()

    def _own_again(self) -> Value:
        """LLVM would otherwise keep the mask of each comparison with a column in scalar registers, and spill them."""
        return self._lane.computed_here(self._own.bitcast(F32)).bitcast(I32)

    def _sums(self, term: Value) -> tuple[Value, Value]:
        """Returns the sums of the terms up to each token with its own, and after it."""
        until, after = term, term.like(0)
        for distance in distances_within(CHUNK):
            other, is_later = self._lane.across(term, distance), (self._own & distance).compare("!=", 0)
            until, after = is_later.select(until + other, until), is_later.select(after, after + other)
            term += other
        return until, after

    def _between(self, decay: Value, own: Value) -> list[Value]:
        """Returns the decay from each token to this lane's, and zeros for later ones."""
        lane, shared = self._lane, self._lds.plus(CHUNK * _PITCH)
        with lane.when(self._is_first_half):
            shared.at(own, 4).write([decay.bitcast(I32)])
        lane.barrier()
        running, between = decay.like(0), []
        for column, factor in reversed(list(enumerate(_floats(shared, CHUNK)))):
            between.append(own.compare("==", column).select(decay.like(1), running))
            running = between[-1] * factor
        return between[::-1]

    def _solved(self, rows: Sequence[Sequence[Value]], beta: Value, diagonal: Sequence[Value]) -> list[list[Value]]:
        """Multiplies the scores, and a diagonal matrix in place of A, by T. Each lane substitutes along its rows.

        LDS holds A transposed, with the betas on its diagonal.
        """
        lane, own = self._lane, self._lds.at(self._own, 4)
        with lane.when(self._is_inverse[-1]):
            for column, entry in enumerate(rows[-1]):
                own.plus(column * _PITCH).write([entry.bitcast(I32)])
            own.at(self._own, _PITCH).write([beta.bitcast(I32)])
        lane.barrier()
        solved = [list(map(each.select, diagonal, row)) for each, row in zip(self._is_inverse, rows, strict=True)]

        def read(column: int) -> list[Value]:
            first = column - column % (WIDEST // 4)
            return _floats(self._lds.plus(column * _PITCH + 4 * first), CHUNK - first)[column - first :]

        coming = read(CHUNK - 1)
        for column in reversed(range(CHUNK)):
            (its_beta, *overlaps), coming = coming, read(column - 1) if column else []
            for row in solved:
                total = _subtracted(row[column], row[column + 1 :], overlaps)
                # LLVM would otherwise read all of A first, and spill it.
                row[column] = lane.computed_here(total * its_beta)
            lane.sched_barrier()
        return solved

    @property
    def _is_first_half(self) -> Value:
        return self._lane.id < CHUNK if self._lane.wave_size > CHUNK else self._lane.constant(1, I1)

    def _write_by_token(self, value: Value, to: Address) -> None:
        slot = self._own // SIDE * SIDE + self._tiles.slot(self._own % SIDE)
        with self._lane.when(self._is_first_half):
            to.at(slot, 4).write([value.bitcast(I32)])

    def _write_factor(self, is_inverse: Value, row: Sequence[Value], to: Address) -> None:
        lane, tiles, record, later = self._lane, self._tiles, self._record, self._own // SIDE
        gain = tiles.gain(row, lanes=CHUNK)
        offset = is_inverse.select(lane.constant(record.offset("inverse")), record.offset("scores"))
        start = to.plus(offset, TILE_BYTES).at(later * (later + 1) // 2, TILE_BYTES)
        with lane.when(lane.constant(1, I1) if record.has_beta else self._is_first_half):
            for earlier in range(BLOCKS):
                with lane.when(later >= earlier):
                    entries = [entry * gain for entry in row[earlier * SIDE : (earlier + 1) * SIDE]]
                    tiles.write_row(self._own % SIDE, entries, start.plus(earlier * TILE_BYTES))
            place = is_inverse.select(lane.constant(record.unit_offset("inverse")), record.unit_offset("scores"))
            write_unit(tiles, gain, to.plus(place, 4), self._own < 1)


def _subtracted(start: Value, a: Sequence[Value], b: Sequence[Value]) -> Value:
    """Subtracts a dot product. It goes from the far end in pairs, which lie in aligned registers for packed FMAs."""
    lane, odd = start.builder, len(a) % 2
    pairs = [[lane.vector(side[at : at + 2]) for side in (a, b)] for at in reversed(range(odd, len(a), 2))]
    if pairs:
        sums = functools.reduce(lambda sums, pair: pair[0].fma(pair[1], sums), pairs[1:], pairs[0][0] * pairs[0][1])
        start = start - sums.entries()[0] - sums.entries()[1]
    return (-a[0]).fma(b[0], start) if odd else start


def _floats(start: Address, count: int) -> list[Value]:
    return [word.bitcast(F32) for word in start.read(4 * count)]
