"""Lowers the launch of a matmul whose N and K are run-time arguments.

A tile is a few rows of weights and a few tokens. Neighbouring lanes take neighbouring chunks of its K, and each
decodes a chunk once for all the tokens. It keeps its sums in LDS, so that the tokens are a loop and the code stays
short. At the end, one lane adds up each result and takes it through the ops that follow. How many lanes share a tile
is an argument too, so one code serves few results and many.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.kernel import Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.unpack.consecutive import Consecutive
from wavesmith.planning.any_size import TEAM, AnySizeTile
from wavesmith.runtime import expression


class AnySizeMatmul:
    def __init__(self, ops: Elementwise, node: Node) -> None:
        self.ops, self.node, self.tile = ops, node, AnySizeTile.of(node)
        self.kernel, self.lane, (self.x, self.w) = ops.kernel, ops.kernel.lane, node.operands
        kernel, lane, tile = self.kernel, self.lane, self.tile
        tiles = tile.tiles_per_workgroup(lane.target, kernel.threads)
        columns = expression.mul(tiles, tile.rows)
        column_tiles = expression.add(expression.div(expression.sub(tile.n, 1), columns), 1)
        self.workgroups = expression.mul(*tile.batch, column_tiles, tile.token_tiles)
        self.tiles = kernel.computed(tiles, "tiles")
        self.teams = (lane.constant(kernel.threads // TEAM) // self.tiles).named("teams")
        # Workgroups that read the same weights run side by side, so that those come from memory once.
        across, along = kernel.computed(column_tiles, "column_tiles"), kernel.computed(tile.token_tiles, "token_tiles")
        self.batch = (lane.workgroup // along // across).named("batch")
        self.first_column = (lane.workgroup // along % across * self.tiles * tile.rows).named("first_column")
        self.first_token = (lane.workgroup % along * tile.tokens).named("first_token")
        self.tokens = (kernel.rows(tile.along) - self.first_token).at_most(tile.tokens).named("tokens")
        self.lane_bytes = 4 * tile.rows
        self.sums = Address(lane, lane.shared(tile.tokens * kernel.threads * self.lane_bytes, "sums"), WIDEST)

    def lower(self) -> Lowered:
        lane = self.lane
        self._update(lambda token, sums: [lane.constant(0, F32)] * len(sums))
        self._multiply()
        self._update(lambda token, sums: [lane.group_sum(each, TEAM) for each in sums])
        lane.barrier()
        self._finish()
        return self.kernel.finish(self.workgroups)

    def _sums_of(self, token: Value, thread: Value) -> Address:
        return self.sums.at(token * self.kernel.threads + thread, self.lane_bytes)

    def _update(self, change: Callable[[Value, Sequence[Value]], Sequence[Value]]) -> None:
        """Changes this lane's sums of each token, which has one for each row."""
        with self.lane.loop("token", self.tokens if self.tile.tokens > 1 else 1) as loop:
            place = self._sums_of(loop.index, self.lane.thread)
            sums = change(loop.index, [word.bitcast(F32) for word in place.read(self.lane_bytes)])
            place.write([each.bitcast(I32) for each in sums])

    def _multiply(self) -> None:
        """A tile's rows past the end repeat the last."""
        kernel, lane, tile, lanes = self.kernel, self.lane, self.tile, self.teams * TEAM
        own, member = (lane.thread // lanes).named("tile"), (lane.thread % lanes).named("member")
        first, last = self.first_column + own * tile.rows, kernel.size(tile.n) - 1
        batch = kernel.coordinates(self.batch, tile.batch)[: len(tile.batch)]
        here = Elements(self.ops, lane, lane.constant(0), lane.constant(0), 1, {}, {})
        rows = [_row(here, self.w, [*batch, (first + row).at_most(last)]) for row in range(tile.rows)]
        length = ((own < self.tiles) & (first <= last)).select(kernel.size(tile.k), 0)
        with lane.loop("k", (length // tile.chunk + (lanes - 1 - member)) // lanes) as loop:
            chunk = (loop.index * lanes + member).named("chunk")
            self._add_products(here.at(chunk * tile.chunk, tile.chunk), chunk, rows, batch)
        if tile.has_tail:
            with lane.when((column := length - length % tile.chunk + member) < length):
                self._add_products(here.at(column, 1), column, rows, batch)

    def _add_products(self, here: Elements, chunk: Value, rows: Sequence[Address], batch: Sequence[Value]) -> None:
        format, along = self.w.type.format, self.tile.along
        decoded = [
            Consecutive(row, format, chunk, here.width).values() if format else here.load(self.w, row) for row in rows
        ]

        def add(token: Value, sums: Sequence[Value]) -> list[Value]:
            place = [*batch, *self.kernel.coordinates(self.first_token + token, along)[: len(along)]]
            values = here.load(self.x, _row(here, self.x, place))
            return [_dot(values, weights, total) for weights, total in zip(decoded, sums, strict=True)]

        self._update(add)

    def _finish(self) -> None:
        """Adds up the teams' sums. Neighbouring lanes take neighbouring columns."""
        kernel, lane, tile = self.kernel, self.lane, self.tile
        columns = (kernel.size(tile.n) - self.first_column).at_most(self.tiles * tile.rows).named("columns")
        iterations = (columns * self.tokens + (kernel.threads - 1 - lane.thread)) // kernel.threads
        with lane.loop("result", iterations) as results:
            item = results.index * kernel.threads + lane.thread
            token, column = (item // columns).named("token"), (item % columns).named("column")
            start = self._sums_of(token, column // tile.rows * self.teams * TEAM + (TEAM - 1)).at(column % tile.rows, 4)
            with lane.loop("team", self.teams, [lane.constant(0, F32)], ["total"]) as teams:
                (word,) = start.at(teams.index, TEAM * self.lane_bytes).read(4)
                teams.carry = [teams.carry[0] + word.bitcast(F32)]
            self.ops.statistics[self.node.result] = teams.results
            row = (self.batch * kernel.rows(tile.along) + self.first_token + token).named("row")
            self.ops.compute(row, self.first_column + column, 1)


def _dot(values: Sequence[Value], weights: Sequence[Value], start: Value) -> Value:
    return functools.reduce(lambda total, pair: pair[0].fma(pair[1], total), zip(values, weights, strict=True), start)


def _row(here: Elements, tensor: Tensor, place: Sequence[Value]) -> Address:
    """Returns a row of an operand, which may lack the first axes of `place`."""
    return here.row_at(tensor, place[len(place) + 1 - len(tensor.type.shape) :])
