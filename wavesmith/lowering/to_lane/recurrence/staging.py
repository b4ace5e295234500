"""Copies what a chunk needs into LDS, and reads it back as the lanes' parts of tiles."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I1, I32, I64, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile
from wavesmith.lowering.to_lane.recurrence.operands import Head, shares
from wavesmith.planning.recurrence.layouts import BLOCKS, CHUNK, PIECE, SIDE, TILE_BYTES, KeyRows, Record, ValueRows

_WORDS = WIDEST // 4


@dataclass(frozen=True)
class _Piece:
    """16 bytes that a thread copies to this place in a stage, if the condition holds."""

    source: Address
    offset: Value
    is_copied: Value


class Staging(ABC):
    def __init__(self, head: Head, tiles: Fragments) -> None:
        self._head, self._tiles, self._lane = head, tiles, head.lane

    @abstractmethod
    def _pieces(self, chunk: Value) -> list[_Piece]: ...

    def load(self, chunk: Value) -> list[Value]:
        return [word for piece in self._pieces(chunk) for word in piece.source.read(WIDEST)]

    def write(self, words: Sequence[Value], stage: Address) -> None:
        for number, piece in enumerate(self._pieces(self._lane.constant(0))):
            with self._lane.when(piece.is_copied):
                self._place(stage, piece).write(words[_WORDS * number : _WORDS * (number + 1)])

    def copy(self, chunk: Value, stage: Address) -> None:
        lane = self._lane
        for piece in self._pieces(chunk):
            with lane.when(piece.is_copied):
                to = self._place(stage, piece)
                lane.emit("lane.async_copy", [], to.pointer, piece.source.pointer, lane.constant(WIDEST))

    def _place(self, stage: Address, piece: _Piece) -> Address:
        return stage.plus(piece.offset, WIDEST)

    def _token(self, chunk: Value, row: Value) -> Value:
        """Past the end of the sequence, its last token is copied again."""
        return (self._head.span.start + chunk * CHUNK + row).at_most(self._head.span.end - 1).named("token")

    def _source(self, name: str, chunk: Value, row: Value, piece: Value) -> Address:
        return self._head.row(name, self._token(chunk, row)).at(piece, WIDEST)


class Factors(Staging):
    def __init__(self, head: Head, tiles: Fragments, record: Record, first: Address) -> None:
        super().__init__(head, tiles)
        self._record, self._first = record, first

    def _pieces(self, chunk: Value) -> list[_Piece]:
        """A thread's last piece may lie past the record's end, where the stage has room for it."""
        lane, count, threads = self._lane, self._record.bytes // WIDEST, self._head.threads
        record = self._first.at(chunk.to(I64), self._head.recurrence.heads * self._record.bytes)
        numbers = [(lane.thread + first, first + threads <= count) for first in range(0, count, threads)]
        return [
            _Piece(record.at(own if exists else own.at_most(count - 1), WIDEST), own * WIDEST, lane.constant(1, I1))
            for own, exists in numbers
        ]

    def tile(self, stage: Address, factor: str, number: int) -> Tile:
        return self._tiles.read(stage.plus(self._record.offset(factor) + number * TILE_BYTES))

    def unit(self, stage: Address, factor: str) -> Value:
        if not self._tiles.has_gains or not self._record.tiles(factor):
            return self._lane.constant(1, F32)
        return stage.plus(self._record.unit_offset(factor)).read(4)[0].bitcast(F32)

    def by_entry(self, stage: Address, part: str, number: int) -> list[Value]:
        """Reads a float for each entry of a lane's rows, from one run of 16."""
        size = 4 * self._tiles.count
        start = stage.plus(self._record.offset(part) + 4 * SIDE * number)
        return [word.bitcast(F32) for word in start.plus(self._tiles.first * 4, size).read(size)]

    def decay_until(self, stage: Address, block: int, position: Value) -> Value:
        start = stage.plus(self._record.offset("decays") + 4 * SIDE * block)
        return start.at(self._tiles.slot(position), 4).read(4)[0].bitcast(F32)


class QueriesAndKeys(Staging):
    """A thread takes the same piece of two tokens, which make a word of each transposed row."""

    def __init__(self, head: Head, tiles: Fragments, layout: KeyRows) -> None:
        super().__init__(head, tiles)
        self._layout, self._pairs = layout, shares(head, CHUNK // 2, layout.key_size // PIECE)

    def _pieces(self, chunk: Value) -> list[_Piece]:
        layout, pieces = self._layout, []
        for pair, number, exists in self._pairs:
            slots = [pair * 2 + half for half in range(2)]
            if layout.has_transposed:
                slots = [slot // SIDE * SIDE + self._tiles.position(slot % SIDE) for slot in slots]
            for name, factor in (("q", "queries"), ("k", "keys"))[not layout.has_queries :]:
                for row in slots:
                    source = self._source(name, chunk, row, number)
                    pieces.append(_Piece(source, row * layout.pitch + number * WIDEST + layout.offset(factor), exists))
        return pieces

    def _place(self, stage: Address, piece: _Piece) -> Address:
        return stage.plus(piece.offset, self._layout.padding)

    def write(self, words: Sequence[Value], stage: Address) -> None:
        super().write(words, stage)
        lane, layout = self._lane, self._layout
        for at, (pair, number, exists) in enumerate(self._pairs):
            end = (at + 1) * len(words) // len(self._pairs)
            earlier, later = words[end - 2 * _WORDS : end - _WORDS], words[end - _WORDS : end]
            start = stage.plus(layout.offset("transposed_keys")).at(number, layout.piece_pitch).at(pair, 4)
            with lane.when(exists):
                for element in range(PIECE):
                    halves = lane.selectors([2 * (element % 2) + byte for byte in (0, 1, 4, 5)])
                    word = lane.permute(earlier[element // 2], later[element // 2], halves)
                    start.plus(element * layout.element_pitch).write([word])

    def tile(self, stage: Address, factor: str, number: int) -> Tile:
        """Tiles are numbered as in a record: by their place along DK, and then by their block."""
        tiles, layout, (along, block) = self._tiles, self._layout, divmod(number, BLOCKS)
        if not layout.has_transposed:
            return self._matrices(stage, factor, along, block)
        start = stage.plus(layout.offset(factor))
        if factor == "transposed_keys":
            slots = [tiles.slot(row) for row in tiles.rows]
            rows = [start.at(at % PIECE, layout.element_pitch).at(at // PIECE, layout.piece_pitch) for at in slots]
            offset = along * SIDE // PIECE * layout.piece_pitch + 2 * SIDE * block
        else:
            rows = [start.at(row, layout.pitch) for row in tiles.rows]
            offset = SIDE * (block * layout.pitch + 2 * along)
        return tiles.read_rows([row.plus(offset) for row in rows])

    def _matrices(self, stage: Address, factor: str, along: int, block: int) -> Tile:
        """Each quarter of a tile goes to the register in which the MMA takes it. Only queries are its first operand."""
        lane, layout = self._lane, self._layout
        row, half = (lane.id % PIECE + lane.id // SIDE * PIECE, lane.id // PIECE % 2)
        if factor != "keys":
            row, half = lane.id % SIDE, lane.id // SIDE
        start = stage.plus(layout.offset("queries" if factor == "queries" else "keys"))
        own = start.plus(row * layout.pitch + half * WIDEST).plus(SIDE * (block * layout.pitch + 2 * along))
        op = "lane.load_matrices_transposed" if factor == "transposed_keys" else "lane.load_matrices"
        words = lane.effect(op, I32.times(4), own.pointer).entries()
        return [words[::2], words[1::2]] if factor == "queries" else [words[:2], words[2:]]


class Values(Staging):
    """Holds the workgroup's columns, from `first`. Past the end of a row, its last ones are copied again."""

    def __init__(self, head: Head, tiles: Fragments, layout: ValueRows, first: Value) -> None:
        super().__init__(head, tiles)
        self._layout, self._first, self._count = layout, first, WIDEST // layout.element_bytes
        self._cells = shares(head, CHUNK, layout.columns // self._count)
        self._is_widened = "v" not in head.recurrence.copyable

    def _pieces(self, chunk: Value) -> list[_Piece]:
        head, pieces = self._head, []
        for row, number, exists in self._cells:
            own = (self._first // self._count + number).at_most(max(head.recurrence.value_size // self._count - 1, 0))
            source = self._source("v", chunk, row, own)
            pieces.append(_Piece(source, row * self._layout.pitch + number * WIDEST, exists))
        return pieces

    def load(self, chunk: Value) -> list[Value]:
        if not self._is_widened:
            return super().load(chunk)
        runs = ((self._token(chunk, row), self._first + number * self._count) for row, number, _ in self._cells)
        return [word for run in runs for word in self._head.fetch("v", *run, self._count)]

    def write(self, words: Sequence[Value], stage: Address) -> None:
        if self._is_widened:
            words = [value.bitcast(I32) for value in self._head.floats("v", words, self._count * len(self._cells))]
        super().write(words, stage)

    def read(self, stage: Address, columns: Sequence[Value]) -> list[Tile]:
        """Returns a tile for each block, with a row for each of these columns of the stage."""
        tiles, layout, size = self._tiles, self._layout, self._layout.element_bytes
        type = "f32" if self._is_widened else self._head.recurrence.node.named_operands["v"].type.element
        starts = [stage.at(tiles.start, layout.pitch).at(column, size) for column in columns]

        def value(start: Address, token: int) -> Value:
            return numbers.widen(start.plus(token * layout.pitch).read(size), type)[0]

        blocks = range(0, CHUNK, SIDE)
        return [[[value(start, first + at) for at in tiles.offsets] for start in starts] for first in blocks]
