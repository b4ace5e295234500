"""Attention for few queries (decode): each wave loads K and V from memory straight into its operands, with no stages.

Of K, a lane loads whole chunks of its line's key, and the queries are put in that order. Of V, it loads a chunk of each
key that it supplies: the chunks lie along the line, and each of their elements takes an MMA of its own.

Several waves can take a wide head in slices. They deal the chunks among their lanes, and add up their scores in LDS.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from wavesmith.formats.unpack.pieces import PIECE
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.attention.chunks import Chunk, pair
from wavesmith.lowering.to_lane.attention.fused import SIDES, Columns, Ended, Fused
from wavesmith.lowering.to_lane.attention.merging import Merging
from wavesmith.lowering.to_lane.attention.steps import ByQuery, Words
from wavesmith.lowering.to_lane.attention.transposing import Transposer
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Stage
from wavesmith.lowering.to_lane.memory import WIDEST, Address

Pieces = Callable[[int, int], list[Value]]
"""Takes the index of one of a lane's keys and an element of that key, and gives the words of the piece there."""
_WORDS, _MOST_READ = WIDEST // 4, 32


class Direct(Fused):
    def _rounds(self, which: int) -> list[range]:
        """Groups the chunks of a row of K or V into those that the lanes load at once."""
        tile = self.tile
        size, lanes = tile.loaded_size(which), tile.sharers(which) * tile.plan.slices
        return [
            range(first, first + lanes) for first in range(0, size // self.sources[which].cache.chunking.size, lanes)
        ]

    def _elements(self) -> tuple[int, list[list[int]]]:
        chunking = self.sources[0].cache.chunking
        pieces = ((chunks, piece) for chunks in self._rounds(0) for piece in chunking.elements[::PIECE])
        return PIECE, [[chunking.first_of(chunk) + piece for chunk in chunks] for chunks, piece in pieces]

    def _columns(self) -> Columns:
        if self.tile.transposes_by_mma:
            return Transposer(self.lane, self.tile).columns(self.work.slice)
        orders, chunking = self.tile.orders, self.sources[1].cache.chunking
        steps = [(chunks[0], element) for chunks in self._rounds(1) for element in chunking.elements]
        offsets = [chunking.first_of(first + line) + at for first, at in steps for line in orders.lines_of_elements]
        own = self.lane.lookup([chunking.first_of(line) for line in orders.line_of_lane], self.lane.id)
        slices = [chunking.first_of(each * self.tile.sharers(1)) for each in range(self.tile.plan.slices)]
        return Columns(own + self.lane.lookup(slices, self.work.slice), offsets, PIECE)

    def _chunks(self, which: int, tile: Value, *, guarded: bool) -> list[Chunk]:
        """Returns the lane's chunks of a tile of K or V, key after key."""
        lane, orders, count = self.lane, self.tile.orders, self.tile.plan.tile_n
        line, part = (lane.lookup(table, lane.id) for table in orders.readers)
        if self.tile.loads_rows(which):
            order, lines = orders.key_of_line, orders.matrix.tokens
            own, varying = part, lane.lookup(order[:lines], line)
            keys = [order[first % len(order)] + first - first % len(order) for first in range(0, count, lines)]
        else:
            own, varying = line, part * orders.run
            keys = [orders.operand_key(element) for element in range(count // orders.k_parts)]
        source, rounds, own = self.sources[which], self._rounds(which), own + self.work.slice * self.tile.sharers(which)
        return [source.chunk(tile, (varying, key), chunks, own, guarded=guarded) for key in keys for chunks in rounds]

    def _load_cache(self, which: int, tile: Value, *, guarded: bool) -> Registers:
        chunks = self._chunks(which, tile, guarded=guarded)
        return Registers(SIDES[which], [word for chunk in chunks for word in chunk.load()])

    def _pieces(self, which: int, tile: Value, loaded: Sequence[Value], *, guarded: bool) -> Pieces:
        chunks, rounds = self._chunks(which, tile, guarded=guarded), len(self._rounds(which))
        size, words = self.sources[which].cache.chunking.size, len(loaded) // len(chunks)

        @functools.cache
        def piece(key: int, first: int) -> list[Value]:
            at = key * rounds + first // size
            return chunks[at].piece(loaded[at * words : (at + 1) * words], first % size)

        return lambda key, element: piece(key, element - element % PIECE)

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> Words:
        which = SIDES.index(stored.name)
        pieces = self._pieces(which, self._first_key(op, index), stored.values, guarded=index.segment.guarded)
        if not self.tile.loads_rows(which):
            return lambda step, key: pair(self.lane, pieces(key, step), pieces(key + 1, step), step % PIECE)

        def rows(step: int, element: int) -> Value:
            return pieces(step, element)[element % PIECE // 2]

        return Transposer(self.lane, self.tile).values(rows) if which else rows

    def transpose(self, op: TileOp, rows: Words) -> Words:
        """Transposes all of V now, which frees the registers of K."""
        tile, values = self.tile, Transposer(self.lane, self.tile).values(rows)
        for step in range(tile.breadth // tile.plan.slices // tile.matrix.tokens):
            values(step, 0)
        return values

    def _load_queries(self) -> ByQuery:
        """An infinity in one slice of a query must spoil all slices, so it becomes a NaN, which the scores hand on."""
        loaded = super()._load_queries()
        if self.tile.depth_slices == 1:
            return loaded
        tested = (self._loader.nan_or_zero(words).compare("==", 0) for words in loaded)
        return [[is_finite.select(first, -1), *rest] for is_finite, (first, *rest) in zip(tested, loaded, strict=True)]

    def write(self, op: TileOp, scores: ByQuery, to: Stage) -> None:
        words = [score.bitcast(I32) for own in scores for score in own]
        for first, place in zip(range(0, len(words), _WORDS), self._places(to, self.lane.wave), strict=True):
            place.write(words[first : first + _WORDS])

    def reduce(self, op: TileOp, stage: Stage) -> ByQuery:
        """Every slice adds the scores in the same order, so all get the same weights."""
        lane, scores, in_flight = self.lane, list[Value](), 0
        for slice in range(self.tile.plan.slices):
            if in_flight >= _MOST_READ:
                # LLVM would start all the reads at once, however many registers they take.
                scores, in_flight = [lane.optimization_barrier(score) for score in scores], 0
                lane.sched_barrier(whole=True)
            places = self._places(stage, lane.wave - self.work.slice + slice)
            own = [word.bitcast(F32) for place in places for word in place.read(WIDEST)]
            scores = [(a + b).named("score") for a, b in zip(scores, own, strict=True)] if scores else own
            in_flight += len(own)
        count = len(scores) // len(self.queries)
        return [scores[at : at + count] for at in range(0, len(scores), count)]

    def _places(self, stage: Stage, wave: Value) -> list[Address]:
        """Returns where this lane of a wave leaves its scores."""
        size = self.tile.score_bytes // self.tile.plan.waves
        own = stage.address.at(wave, size).at(self.lane.id, WIDEST)
        return [own.plus(offset) for offset in range(0, size, WIDEST * self.lane.wave_size)]

    def store(self, op: TileOp, ended: Ended, work: object) -> None:
        if self.tile.plan.key_groups == 1:
            super().store(op, ended, work)
            return
        merging, states = Merging(self.work, self.tile), [[top, total, *sums] for sums, top, total in ended]
        merging.hand_over(states)
        with self.lane.when(self.work.key_group < 1):
            super().store(op, [(sums, top, total) for top, total, *sums in merging.merged(states)], work)

    def _operands_of(self, cache: Words) -> Words:
        return cache
