"""What the regimes of a matmul share: the workgroup's tile, its rows, and the stores through the epilogue."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import sums as sums_of
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.matmul.activations import Activations
from wavesmith.lowering.to_lane.matmul.code_scales import CodeScales, ResultScales
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.codebook import Codebook
from wavesmith.lowering.to_lane.unpack.places import Walk
from wavesmith.lowering.to_lane.unpack.rows import Row, Rows
from wavesmith.lowering.to_lane.unpack.weights import Weights

# The epilogue's other inputs are loaded for this many results at a time.
READ_AHEAD = 32
Epilogue = Callable[[Value, Value, Sequence[Sequence[Value]]], None]
"""Stores results, given a token, a first column, and each weight's sums for the columns from that one on."""


@dataclass(frozen=True)
class MatmulWork:
    """A workgroup's part of a matmul, or of several over the same activations.

    Tokens and rows past the end are computed from the last one that exists, and never stored.
    """

    lane: Lane
    thread: Value
    wave: Value
    """`thread` and `wave` count within the waves that share this work, which as a rule are the whole workgroup."""
    operand: str
    tokens: Value
    n: int
    k: int
    tile_m: int
    tile_n: int
    splits: int
    split: Value
    first_iteration: Value
    iterations: Value
    """The tile scheduler's part of k. Decode, and prefill without stream-K, take equal parts by `walk` instead."""
    has_work: Value
    first_token: Value
    first_row: Value
    weights: Sequence[Weights]
    stored: Sequence[Rows]
    activations: Activations
    activation_row: Callable[[Value], Address]
    epilogue: Epilogue
    row_order: tuple[int, ...] = ()
    """The strides in which `stored` counts the rows of a block that spans several, fastest first."""
    has_branches: bool = False
    """Whether unpacking has branches, as it does for escapes."""
    readers: Sequence[Callable[[Value, Value, int], object]] = ()
    """Each loads some of the epilogue's other inputs ahead of it, for a token, a first column and a width."""
    has_all_tokens: bool = False
    """Whether the tile is known not to reach past the last token."""
    codebook: Codebook | None = None
    scales: CodeScales | None = None
    """Set if the activations are codes that are read in place."""
    result_scales: ResultScales | None = None
    has_dense_tokens: bool = False
    """Whether the tile's activations are one row of codes after another, within the reach of a 32-bit offset."""
    first_stored_row: Value | None = None
    """The number of the tile's first row among those of all experts or of the whole batch, for a ring of codes."""

    @property
    def _has_ragged_tokens(self) -> bool:
        may_end = self.tokens.constant is None or self.tokens.constant % self.tile_m != 0
        return self.tile_m > 1 and may_end and not self.has_all_tokens

    def walk(self, per_iteration: int, *, streamed: bool = False) -> Walk:
        if streamed:
            return Walk(self.lane, self.activations.chunking, self.k, per_iteration, first=self.first_iteration)
        return Walk(self.lane, self.activations.chunking, self.k, per_iteration, self.splits, self.split)

    def token(self, within: Value) -> Address:
        """Returns the address of the activations of a token of the tile."""
        return self.activation_row(self.existing(within))

    def existing(self, within: Value) -> Value:
        """Returns the number of a token of the tile, or of the last one if it lies past that."""
        token = self.first_token + within
        return token.at_most(self.tokens - 1) if self._has_ragged_tokens else token

    def rows(self, first: Value, count: int) -> list[tuple[Weights, Row]]:
        """Returns `count` rows of the tile from `first` on, weight after weight. `count` divides `first`."""
        size = math.gcd(count, self.n) if self.stored[0].share_loads else 1
        groups = [first + row for row in range(0, count, size)]
        if self.n % self.tile_n:
            groups = [group.at_most(self.n - size - self.first_row) for group in groups]
        pairs = zip(self.weights, self.stored, strict=True)
        return [(weights, row) for weights, stored in pairs for group in groups for row in stored.group(group, size)]

    def finish(self, token_within: Value, first: Value, sums: Sequence[Value]) -> None:
        """Sends a token's sums for `rows(first, count)` through the epilogue."""
        lane, count, always = self.lane, len(sums) // len(self.weights), self.lane.constant(1, I1)
        token, column, rows, width = self._results(token_within, first, count)
        sums = [sums[at + rows.index(row)] for at in range(0, len(sums), count) for row in sorted(rows)]
        pieces = {
            row: [sums[first : first + width] for first in range(start, len(sums), count)]
            for start, row in list(enumerate(sorted(rows)))[::width]
        }
        if scales := self.result_scales:
            pieces = {
                row: scales.applied(*self._within(token, column + row, width), each) for row, each in pieces.items()
            }
        with lane.when(token < self.tokens if self._has_ragged_tokens else always):
            for row, parts in pieces.items():
                with lane.when(column + row < self.n if self.n % self.tile_n else always):
                    self.epilogue(*self._within(token, column + row, width), parts)

    def finish_tokens(self, own: Value, first: Value, sums: Mapping[int, Sequence[Value]]) -> None:
        """Sends several tokens' sums through the epilogue. The keys of `sums` are the tokens' distances from `own`.

        Inside the branches of `finish`, each token's loads would wait for the last one's, so they are issued before.
        """
        count = len(next(iter(sums.values()))) // len(self.weights)
        offsets, at_once = list(sums), max(1, READ_AHEAD // count)
        for batch in (offsets[start : start + at_once] for start in range(0, len(offsets), at_once)):
            for offset in batch:
                self.read_ahead(own + offset, first, count)
            for offset in batch:
                self.finish(own + offset, first, sums[offset])

    def read_ahead(self, token_within: Value, first: Value, count: int) -> None:
        """Starts the loads that the epilogue of these results will need. Asking again costs nothing."""
        if not self.readers:
            return
        token, column, rows, width = self._results(token_within, first, count)
        for row, read in itertools.product(sorted(rows)[::width], self.readers):
            read(*self._within(token, column + row, width), width)

    def _results(self, token_within: Value, first: Value, count: int) -> tuple[Value, Value, list[int], int]:
        """Returns the token, the first column, each row's distance from it, and how many rows lie side by side."""
        order = sums_of(self.row_order)
        if count < len(order):
            first = first - first % len(order) + self.lane.lookup(order, first % len(order))
        token, column = (self.first_token + token_within).named("token"), (self.first_row + first).named("column")
        rows = [row - row % len(order) + order[row % len(order)] for row in range(count)]
        width = next(width for width in itertools.count(1) if width not in rows)
        return token, column, rows, width if self.n % width == 0 else 1

    def _within(self, token: Value, column: Value, width: int) -> tuple[Value, Value]:
        if not self.readers:
            return token, column
        return token.at_most(self.tokens - 1), column.at_most(self.n - width) if self.n % self.tile_n else column
