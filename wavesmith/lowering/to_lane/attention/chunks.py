"""A chunk of one key's row of K or V: where it lies, its loads, and the pieces that they give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.pieces import PIECE
from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I64, Value
from wavesmith.lowering.to_lane.attention.pages import BlockTable
from wavesmith.lowering.to_lane.attention.work import Work
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place, Walk
from wavesmith.lowering.to_lane.unpack.rows import BlockRow
from wavesmith.lowering.to_lane.unpack.weights import DeclaredWeights, PackedWeights, Weights
from wavesmith.planning.attention.layouts import PIECE_BYTES
from wavesmith.planning.attention.view import Cache

Split = tuple[Value, int]
"""A number as the sum of two parts: one that differs between lanes and that many loads share, and a constant."""


@dataclass(frozen=True)
class Source:
    """Addresses the rows of K or V.

    A key that the workgroup does not see repeats one that it does, so that a NaN in an unused slot reaches no sum.
    """

    work: Work
    pages: BlockTable | None
    tensor: Tensor
    cache: Cache
    size: int

    def chunk(self, tile: Value, key: Split, chunks: Sequence[int], own: Value, *, guarded: bool) -> Chunk:
        """Finds chunk `chunks[own]` of a key in a tile. Unless `guarded`, the whole tile must lie within the keys.

        A chunk past the end of the head repeats the last one.
        """
        last = self.size // self.cache.chunking.size - 1
        return Chunk(
            self, self.row(tile, key, guarded), by_lane(self.work.lane, [min(each, last) for each in chunks], own)
        )

    def row(self, tile: Value, within: Split, guarded: bool) -> Address:
        work, kernel, buffer, (varying, fixed) = self.work, self.work.kernel, self.work.buffers[self.tensor], within
        key = work.nearest_seen(tile + fixed + varying) if guarded else tile + fixed + varying
        if self.pages:
            page, slot = self.pages.place(key)
            return work.at(self.tensor, page, work.group, slot)
        if guarded:
            return work.at(self.tensor, work.sequence, work.group, work.first_slot + key)
        own = work.at(self.tensor, work.sequence, work.group, work.first_slot + varying)
        return own.plus((tile + fixed).to(I64) * kernel.stride(buffer, 2), buffer.alignment)


def by_lane(lane: Lane, table: Sequence[int], own: Value) -> Split:
    """Looks up `table[own]`, and keeps the constant part apart so that it can become an immediate offset."""
    return lane.lookup([entry - min(table) for entry in table], own), min(table)


@dataclass(frozen=True)
class Chunk:
    source: Source
    row: Address
    number: Split

    @property
    def address(self) -> Address:
        """The chunk's address, in a KV cache of plain floats."""
        return self.row.at(self.number[0], PIECE_BYTES).plus(self.number[1] * PIECE_BYTES)

    def load(self) -> list[Value]:
        if self.source.cache.format is None:
            return self.address.read(PIECE_BYTES)
        weights, row, place = self._blocks()
        return weights.load(row, place)

    def piece(self, loaded: Sequence[Value], first: int) -> list[Value]:
        """Unpacks one piece of the chunk, from element `first` on, into words of the operand type."""
        if self.source.cache.format is None:
            return list(loaded)
        weights, row, place = self._blocks()
        return weights.unpack(loaded, row, place).values(first, PIECE, self.source.work.attention.operand)

    def _blocks(self) -> tuple[Weights, BlockRow, Place]:
        cache, lane, size = self.source.cache, self.row.lane, self.source.size
        assert cache.format is not None
        chunking, zero, (varying, fixed) = cache.chunking, lane.constant(0), self.number
        weights = (
            PackedWeights(lane, cache.program) if cache.program else DeclaredWeights(lane, cache.format, chunking, size)
        )
        place = Walk(lane, chunking, size, chunking.count).place(zero, fixed, varying, guarded=False)
        return weights, BlockRow(self.row, zero, cache.format.block_bytes), place


def pair(lane: Lane, even: Sequence[Value], odd: Sequence[Value], element: int) -> Value:
    """Packs the same element of two keys' pieces into one word."""
    word, low = element // 2, element % 2 * 2
    return lane.permute(even[word], odd[word], lane.selectors([low, low + 1, low + 4, low + 5]))
