"""Lowers a map launch whose ops reduce along rows.

Each reduction is a pass over the row that computes its operand afresh, and a last pass computes the outputs. Where a
lane's share of the row is one piece, the passes share their work and the row never leaves the registers.
"""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, I1, Value
from wavesmith.lowering.to_lane.maps import keys
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.maps.ops import reduction
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup

Fold = Callable[[Sequence[Value], Value, Value], list[Value]]
"""A step of a reduction, which takes the values so far, an element and its column."""


def lower_rows(ops: Elementwise, reducers: ReductionGroup, row: Value, width: int) -> None:
    """Computes one row. Rows past the end repeat the last one, so that all lanes reach every barrier."""
    lane, length, rows = reducers.lane, ops.shape[-1], ops.kernel.rows(ops.shape[:-1])
    exists, row = row < rows, row.at_most(rows - 1)
    wide = Sweep(ops, reducers, row, length, width)
    for node, operands in ops.nodes:
        if node.reduces and node.result not in ops.held:
            own = ops.types[operands[0]].shape[-1]
            sweep = wide if own == length else Sweep(ops, ReductionGroup(lane, 1), row, own, int(own))
            reduction.emit(node, ops.definitions[node], sweep, node.result, operands[0])
        if ops.is_held(node.result) and node.result not in ops.held:
            ops.hold(node.result, row)
    if any(ops.is_held(inner) for inner, _ in ops.outputs):
        with lane.when(exists & reducers.member.compare("==", 0)):
            ops.store_held(row)
    if ops.stores or not all(ops.is_held(inner) for inner, _ in ops.outputs):
        with wide.pieces() as piece, lane.when(exists & piece.is_valid):
            ops.compute(row, piece.column, width)


@dataclass
class Piece:
    """A lane's elements in one iteration of a pass. After the pass, `carry` holds what the last iteration left."""

    column: Value
    is_valid: Value
    carry: list[Value]


@dataclass(frozen=True)
class Sweep:
    ops: Elementwise
    reducers: ReductionGroup
    row: Value
    length: int | str
    width: int
    scans: list[tuple[Tensor, Tensor]] = field(default_factory=list)
    """The result and the operand of each running sum that every later pass must carry along the row."""

    @property
    def lane(self) -> Lane:
        return self.reducers.lane

    @property
    def iterations(self) -> int | Value:
        if isinstance(self.length, str):
            return (self._pieces + (self.reducers.size - 1)) // self.reducers.size
        return math.ceil(self.length / (self.width * self.reducers.size))

    @property
    def _pieces(self) -> Value:
        return self.ops.kernel.size(self.length) // self.width

    def place(self, iteration: Value) -> tuple[Value, Value]:
        """Returns a lane's first column and whether it lies in the row. If not, the column is the last piece's."""
        piece, pieces = iteration * self.reducers.size + self.reducers.member, self._pieces
        if pieces.constant and pieces.constant % self.reducers.size == 0:
            return (piece * self.width).named("column"), self.reducers.lane.constant(1, I1)
        return (piece.at_most(pieces - 1) * self.width).named("column"), piece < pieces

    @contextlib.contextmanager
    def pieces(self, start: Sequence[Value] = ()) -> Iterator[Piece]:
        """Opens a pass over the row, which carries values from `start` on."""
        carry = [*start, *[self.lane.constant(0, F32)] * len(self.scans)]
        with self.lane.loop("iteration", self.iterations, carry, ["total"] * len(carry)) as loop:
            piece = Piece(*self.place(loop.index), loop.carry[: len(start)])
            totals = [
                self._scan(*each, piece, before)
                for each, before in zip(self.scans, loop.carry[len(start) :], strict=True)
            ]
            if totals:
                self.reducers.settle()
            yield piece
            loop.carry = [*piece.carry, *totals]
        piece.carry = loop.results[: len(start)]

    def scan(self, result: Tensor, x: Tensor) -> None:
        """From here on, the statistic of `result` is the sum of the elements of x before a lane's piece."""
        if self.iterations == 1:
            self._scan(result, x, Piece(*self.place(self.lane.constant(0)), []), self.lane.constant(0, F32))
        else:
            self.scans.append((result, x))

    def _scan(self, result: Tensor, x: Tensor, piece: Piece, earlier: Value) -> Value:
        own = functools.reduce(Value.__add__, self.ops.values(x, self.row, piece.column, self.width))
        before, total = self.reducers.scan(piece.is_valid.select(own, 0))
        self.ops.statistics[result] = [(earlier + before).named("before")]
        return earlier + total

    def fold(self, tensor: Tensor, start: Sequence[Value], step: Fold) -> list[Value]:
        """Folds a lane's own elements of the row, in order."""
        with self.pieces(start) as piece:
            carry = piece.carry
            for element, value in enumerate(self.ops.values(tensor, self.row, piece.column, self.width)):
                carry = step(carry, value, piece.column + element)
            piece.carry = [piece.is_valid.select(new, old) for new, old in zip(carry, piece.carry, strict=True)]
        return piece.carry

    def sum(self, tensor: Tensor, add: Callable[[Value, Value], Value]) -> Value:
        (own,) = self.fold(tensor, [self.reducers.lane.constant(0, F32)], lambda carry, x, _: [add(carry[0], x)])
        return self.reducers.combine(own, Value.__add__).named("total")

    def sum_of_squares(self, tensor: Tensor) -> Value:
        return self.sum(tensor, lambda total, value: value.fma(value, total))

    def maximum(self, tensor: Tensor) -> Value:
        least = self.reducers.lane.constant(-math.inf, F32)
        (own,) = self.fold(tensor, [least], lambda carry, x, _: [carry[0].apply("maxnumf", x)])
        return self.reducers.combine(own, lambda a, b: a.apply("maxnumf", b)).named("top")

    def extreme(self, tensor: Tensor, *, is_least: bool) -> Value:
        """Returns the row's greatest element or its least, or NaN if it has one."""

        def step(best: Sequence[Value], value: Value, column: Value) -> list[Value]:
            return [best[0].at_least(keys.of_float(-value if is_least else value))]

        (own,) = self.fold(tensor, [self.lane.constant(keys.LEAST)], step)
        found = keys.to_float(self.reducers.combine(own, Value.at_least).named("key"))
        return 0 - found if is_least else found

    def next_greatest(self, tensor: Tensor, last_key: Value, last_column: Value) -> tuple[Value, Value]:
        """Finds the key and the column of the element that follows a given one, in descending order."""

        def better(best: Sequence[Value], value: Value, column: Value) -> list[Value]:
            key = keys.of_float(value)
            follows = (key < last_key) | (key.compare("==", last_key) & (last_column < column))
            wins = follows & (best[0] < key)
            return [wins.select(key, best[0]), wins.select(column, best[1])]

        lane = self.reducers.lane
        own, column = self.fold(tensor, [lane.constant(keys.LEAST), lane.constant(0)], better)
        key = self.reducers.combine(own, Value.at_least).named("key")
        return key, self.reducers.combine(own.compare("==", key).select(column, keys.GREATEST), Value.at_most).named(
            "id"
        )

    def greatest(self, tensor: Tensor, count: int) -> tuple[list[Value], list[Value]]:
        """Returns the row's greatest elements, from the greatest down, and their columns."""
        found = [(self.lane.constant(keys.GREATEST), self.lane.constant(-1))]
        for _ in range(count):
            found.append(self.next_greatest(tensor, *found[-1]))
        exist = [self.ops.kernel.size(self.length) > rank for rank in range(count)]
        values = [each.select(keys.to_float(key), -math.inf) for each, (key, _) in zip(exist, found[1:], strict=True)]
        return values, [each.select(column, -1) for each, (_, column) in zip(exist, found[1:], strict=True)]
