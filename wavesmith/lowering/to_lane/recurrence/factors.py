"""The first launch of the chunked form, in which a wave works out what one chunk of one head needs of no state.

With G the running sum of the log decays in a chunk, it leaves these factors:

    queries, keys       q[t] exp(G[t]), and the same of k
    transposed_keys     k[s] exp(G[last] - G[s])
    scores              the sum over DK of q[t] k[s] exp(G[t] - G[s]), for s <= t
    inverse             (I + beta A)^-1 beta, where A is like the scores of k with itself, for s < t

Each exponent is a sum of the log decays between two tokens and never a difference. So strong decay neither overflows
nor cancels.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, by_row, each, flat, largest
from wavesmith.lowering.to_lane.recurrence.operands import Head
from wavesmith.lowering.to_lane.sequences import Sequences, strips_of
from wavesmith.planning.chunks import CHUNK, TILE_BYTES
from wavesmith.planning.recurrence import Recurrence
from wavesmith.runtime import expression
from wavesmith.targets.instruction import Matrix


def records_of(recurrence: Recurrence) -> Buffer:
    """Returns the scratch that holds a record for each chunk, and within that for each head."""
    batch, heads, tokens, _ = recurrence.node.type.shape
    chunks = strips_of(recurrence.node.named_operands.get("ends"), batch, tokens, CHUNK)
    size = expression.mul(chunks, heads, recurrence.record.bytes)
    return Buffer(f"{recurrence.launch.name}_chunks", (), WIDEST, is_scratch=True, size=size)


def lower_factors(recurrence: Recurrence, matrix: Matrix, buffers: Mapping[Tensor, Buffer]) -> Lowered:
    launch, record, records = recurrence.launch, recurrence.record, records_of(recurrence)
    given = recurrence.node.named_operands
    read = [buffers[tensor] for name, tensor in given.items() if name not in ("v", "state", "slots")]
    kernel = Kernel(f"{launch.name}_factors", recurrence.target, 1, read, [records], launch.function.guards)
    lane, ops = kernel.lane, Elementwise(kernel, launch, buffers)
    sequences = Sequences(ops, recurrence.node, CHUNK)
    span, first = sequences.strip(lane.workgroup // recurrence.heads)
    with lane.when(first < span.end):
        number = (lane.workgroup % recurrence.heads).named("head")
        head = Head(recurrence, ops, span, number, (record.key_tiles * CHUNK, 0))
        to = kernel.start(records).at(lane.workgroup.to(I64), record.bytes)
        _Chunk(head, Fragments(lane, matrix), first, to).write()
    return kernel.finish(expression.mul(sequences.strips, recurrence.heads))


@dataclass(frozen=True)
class _Scan:
    """Sums over a chunk's tokens: up to each with itself, after each, and of all."""

    until: Tile
    after: Tile
    total: Tile
    to_middle: Mapping[int, Tile]
    """For blocks of twice so many tokens, the sums between each token and the middle of its block."""


class _Chunk:
    def __init__(self, head: Head, fragments: Fragments, first: Value, to: Address) -> None:
        self._head, self._tiles, self._lane, self._to = head, fragments, head.lane, to
        self._recurrence, self._record = head.recurrence, head.recurrence.record
        self._tokens = [(first + row).named("token") for row in fragments.rows]

    def write(self) -> None:
        lane, tiles, record = self._lane, self._tiles, self._record
        common = None if record.decays > 1 else self._scan(self._log_decays(lane.constant(0)))
        gains = self._gains()
        with lane.loop("tile", record.key_tiles, flat(*[tiles.zeros()] * 2)) as loop:
            column = loop.index * CHUNK + tiles.first
            scan = common or self._scan(self._log_decays(column))
            q, k = (self._times(self._load(name, column), gain) for name, gain in zip("qk", gains, strict=True))
            self._write_decayed(q, k, scan, loop.index)
            loop.carry = flat(*self._add_products(q, k, scan, tiles.split(loop.carry)))
            if not common:
                self._write_decays(scan.total[0], column)
        scores, overlaps = tiles.split(loop.results)
        if common and record.decays:
            self._write_decays(common.total[0][:1], lane.constant(0))
            between = self._between(self._log_decays(lane.constant(0)))
            scores, overlaps = (each(Value.__mul__, tile, between) for tile in (scores, overlaps))
        q_unit, k_unit = map(tiles.inverse, gains)
        self._write_units({"queries": q_unit, "keys": k_unit, "transposed_keys": k_unit})
        self._write_whole("scores", self._times(scores, q_unit * k_unit))
        if record.has_beta:
            self._write_whole("inverse", self._inverse(self._times(overlaps, k_unit * k_unit)))

    def _load(self, name: str, column: Value) -> Tile:
        """Loads a tile with a row for each token, and zeros past the end of the sequence or of DK."""
        head, count, rows = self._head, self._tiles.count, []
        for token in self._tokens:
            values = head.floats(name, head.fetch(name, token.at_most(head.span.end - 1), column, count), count)
            values = head.within_rows(values, column) if name in ("q", "k") else values
            rows.append([(token < head.span.end).select(value, 0) for value in values])
        return rows

    def _log_decays(self, column: Value) -> Tile:
        return self._load("log_decay", column) if self._record.decays else self._tiles.zeros()

    def _times(self, tile: Tile, factor: Value) -> Tile:
        return each(lambda entry: entry * factor, tile)

    def _exp(self, tile: Tile) -> Tile:
        return each(lambda entry: numbers.exp(self._lane, entry) if self._record.decays else entry.like(1), tile)

    def _scan(self, terms: Tile) -> _Scan:
        """Scans down the rows by a butterfly, in which blocks of tokens double in size."""
        tiles, until, after, total, to_middle = self._tiles, terms, self._tiles.zeros(), terms, {}
        for distance in distances_within(CHUNK):
            to_middle[distance], other = tiles.where_bit(distance, until, after), tiles.across_rows(total, distance)
            until = tiles.where_bit(distance, each(Value.__add__, until, other), until)
            after = tiles.where_bit(distance, after, each(Value.__add__, after, other))
            total = each(Value.__add__, total, other)
        return _Scan(until, after, total, to_middle)

    def _between(self, log_decays: Tile) -> Tile:
        """Returns the decay from the token of each column to that of each row, if a head has one a token."""
        later = each(lambda is_later, term: is_later.select(term, 0), self._tiles.tile(Value.__gt__), log_decays)
        return self._exp(self._scan(later).until)

    def _gains(self) -> list[Value]:
        """Returns the gains of q and k. They leave room for all that positive log decays can make them grow."""
        lane, tiles, zero = self._lane, self._tiles, self._lane.constant(0, F32)
        if not tiles.has_gains:
            return [zero.like(1)] * 2

        def growth(column: Value) -> Tile:
            rises = each(lambda term: term.apply("maxnumf", 0), self._log_decays(column))
            return self._exp(self._scan(rises).total)

        common = None if self._record.decays > 1 else growth(lane.constant(0))
        with lane.loop("tile", self._record.key_tiles, [zero, zero], ["q_peak", "k_peak"]) as loop:
            column = loop.index * CHUNK + tiles.first
            grown = (each(Value.__mul__, self._load(name, column), common or growth(column)) for name in "qk")
            loop.carry = [largest([peak, *flat(tile)]) for peak, tile in zip(loop.carry, grown, strict=True)]
        return [tiles.gain([peak]) for peak in loop.results]

    def _write_decayed(self, q: Tile, k: Tile, scan: _Scan, index: Value) -> None:
        tiles, one = self._tiles, self._lane.constant(1, F32)
        identity = tiles.operand(tiles.tile(lambda row, column: row.compare("==", column).select(one, 0)))
        at_end = tiles.operand(each(Value.__mul__, k, self._exp(scan.after)))
        factors = {
            "queries": each(Value.__mul__, q, self._exp(scan.until)),
            "keys": each(Value.__mul__, k, self._exp(scan.until)),
            "transposed_keys": tiles.multiply(identity, at_end, tiles.zeros()),
        }
        for name in filter(self._record.tiles, factors):
            tiles.write(factors[name], self._to.plus(self._record.offset(name)).at(index, TILE_BYTES))

    def _add_products(self, q: Tile, k: Tile, scan: _Scan, sums: Sequence[Tile]) -> list[Tile]:
        """Adds a tile's part of q kᵀ and of k kᵀ, on and below the diagonal.

        A decay for each of DK must go into the operands. Two tokens lie in different halves of just one block, so each
        size of block takes a product in which both are decayed to its middle.
        """
        tiles, sums = self._tiles, list(sums)
        levels = [(tiles.tile(Value.__ge__), q, k)]
        if self._record.decays > 1:
            levels = [(tiles.tile(lambda row, column: row.compare("==", column)), q, k)]
            for distance, logs in scan.to_middle.items():
                decayed = [each(Value.__mul__, side, self._exp(logs)) for side in (q, k)]
                levels.append((tiles.tile(_parted_at(distance)), decayed[0], decayed[1]))
        for mask, *sides in levels:
            operands = [tiles.operand(side) for side in sides]
            for which in range(1 + self._record.has_beta):
                product = tiles.multiply(operands[which], operands[1], tiles.zeros())
                sums[which] = each(lambda keep, old, new: keep.select(old + new, old), mask, sums[which], product)
        return sums

    def _inverse(self, overlaps: Tile) -> Tile:
        """Each lane solves for its own rows in f32, by substitution. The matrix has the betas on its diagonal."""
        lane, tiles, betas = self._lane, self._tiles, [row[0] for row in self._load("beta", self._lane.constant(0))]
        lds = Address(lane, lane.shared(4 * CHUNK * CHUNK, "overlaps"), WIDEST)
        for row, beta, entries in zip(tiles.rows, betas, by_row(overlaps, betas), strict=True):
            for column, entry in zip(tiles.positions, entries, strict=True):
                lds.at(row * CHUNK + column, 4).write([row.compare("==", column).select(beta, entry).bitcast(I32)])
        lane.barrier()
        one = lane.constant(1, F32)
        solved = [[row.compare("==", column).select(one, 0) for column in range(CHUNK)] for row in tiles.rows]
        for last in reversed(range(CHUNK)):
            *below, beta = (word.bitcast(F32) for word in lds.plus(4 * CHUNK * last).read(4 * (last + 1)))
            for own in solved:
                own[:last] = [(-own[last]).fma(entry, old) for entry, old in zip(below, own, strict=False)]
                own[last] *= beta
        return [tiles.pick(own) for own in solved]

    def _write_whole(self, name: str, tile: Tile) -> None:
        gain = self._tiles.gain(flat(tile))
        self._tiles.write(self._times(tile, gain), self._to.plus(self._record.offset(name)))
        self._write_units({name: self._tiles.inverse(gain)})

    def _write_units(self, units: Mapping[str, Value]) -> None:
        if self._tiles.has_gains:
            with self._lane.when(self._lane.id < 1):
                for name, unit in units.items():
                    self._to.plus(self._record.unit_offset(name)).write([unit.bitcast(I32)])

    def _write_decays(self, logs: Sequence[Value], column: Value) -> None:
        with self._lane.when((self._lane.id if len(logs) == 1 else self._tiles.rows[0]) < 1):
            to = self._to.plus(self._record.offset("decays")).plus(column * 4, 4 * len(logs))
            to.write([numbers.exp(self._lane, log).bitcast(I32) for log in logs])


def _parted_at(distance: int) -> Callable[[Value, Value], Value]:
    """Tests whether a later and an earlier token lie in the two halves of one block of twice `distance` tokens."""
    return lambda row, column: (row > column) & ((row ^ column) // distance).compare("==", 1)
