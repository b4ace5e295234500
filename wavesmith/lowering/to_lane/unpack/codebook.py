"""The tables of a vector codebook: how a workgroup brings them into LDS, and how a lane reads an entry."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from wavesmith.formats.unpack.words import Entries
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Registers, Stage
from wavesmith.lowering.to_lane.memory import WIDEST, Address

T = TypeVar("T")


class Codebook:
    """Lowers the tile ops on a codebook, each by the method of its name. `tables` lie back to back in LDS."""

    def __init__(self, lane: Lane, threads: int, tables: Sequence[Entries]) -> None:
        self._lane, self._threads, self._tables = lane, threads, list(tables)
        self._data = b"".join(table.data for table in tables)
        self._data += bytes(-len(self._data) % WIDEST)
        self._lds: Address | None = None

    def load_codebook(self, op: TileOp) -> Registers:
        start = Address(self._lane, self._lane.table(np.frombuffer(self._data, "<u4").tolist()), WIDEST)
        pieces = (piece.at_most(self._pieces - 1) if is_last else piece for piece, is_last in self._own_pieces())
        return Registers("codebook", [word for piece in pieces for word in start.at(piece, WIDEST).read(WIDEST)])

    def write_codebook(self, op: TileOp, loaded: Registers, to: Stage) -> None:
        self._lds, size = to.address, WIDEST // 4
        for step, (piece, is_last) in enumerate(self._own_pieces()):
            with self._lane.when(piece < self._pieces) if is_last else contextlib.nullcontext():
                to.address.at(piece, WIDEST).write(loaded.values[step * size :][:size])

    def look_up(self, op: TileOp, stored: T, codebook: Stage) -> T:
        """Entries are read when the weights that need them are unpacked."""
        assert self._lds is not None
        return stored

    def entry(self, table: Entries, address: Value) -> list[Value]:
        """Reads the words of the entry whose index, shifted as the table says, is `address`."""
        lane = self._lane
        if table.in_registers:
            own = (lane.read_table(column.tolist(), lane.id % len(column)) for column in table.words.T)
            return [lane.pure("lane.fetch", I32, word, address) for word in own]
        assert self._lds is not None
        start = sum(len(each.data) for each in self._tables[: self._tables.index(table)])
        return self._lds.plus(address, table.size).plus(start).read(table.size)

    @property
    def _pieces(self) -> int:
        return len(self._data) // WIDEST

    def _own_pieces(self) -> list[tuple[Value, bool]]:
        """Returns the pieces that a thread copies, and for each whether some threads' lie past the end."""
        firsts = range(0, self._pieces, self._threads)
        return [(self._lane.thread + first, first + self._threads > self._pieces) for first in firsts]
