"""Moves blocks between a lane and the tensors of a format that is made of several."""

from __future__ import annotations

import functools

from wavesmith.formats.encoding.shared_entries import shared_entries
from wavesmith.formats.expr import Field
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.maps.blocks import Blocks
from wavesmith.lowering.to_lane.maps.lds_blocks import LdsBlock
from wavesmith.lowering.to_lane.memory import extract, pack
from wavesmith.lowering.to_lane.unpack.parts import PartRow


def read_blocks(row: PartRow, column: Value, count: int) -> Blocks:
    """Reads `count` activations for a `ws.stage`: whole blocks, or this lane's share of a uniform block."""
    lane, format = row.rows.lane, row.rows.format
    sharers, parts = max(1, format.block // count), []
    for number in range(max(1, count // format.block)):
        block = column // format.block + number
        for field in format.fields:
            size, own = field.scalar.size, _share(field, sharers)
            first = column % format.block if own < field.count else lane.constant(0)
            if field != format.row and row.rows.is_dense(field):
                words = row.address(block, field, first).read(own * size)
                entries = [extract(words, at * size, size) for at in range(own)]
            else:
                entries = [row.reader()(block)(field, first + at) for at in range(own)]
            parts += [(entry, size) for entry in entries] * (field.count // own)
    return Blocks(lane, format, count * sharers, pack(parts), sharers=sharers)


def write_blocks(blocks: Blocks | LdsBlock, row: PartRow, column: Value) -> None:
    lane, format = row.rows.lane, row.rows.format
    if isinstance(blocks, LdsBlock):
        for field in format.fields[:-1]:
            block = column // format.block
            with lane.when(_is_writer(row, field, block * format.block)), blocks.divided(field.count, "entry") as index:
                row.address(block, field, index).write([blocks.read(field, index)], field.scalar.size)
        return
    words = blocks.stored
    for number in range(blocks.count // format.block):
        block = column // format.block + number
        for field in format.fields[:-1]:
            size, own = field.scalar.size, _share(field, blocks.sharers)
            start = number * format.block_bytes + field.offset
            first = column % format.block if own < field.count else lane.constant(0)
            run = own if row.rows.is_dense(field) else 1
            with lane.when(_is_writer(row, field, column + number * format.block)):
                for at in range(0, own, run):
                    taken = range(start + at * size, start + (at + run) * size, 4)
                    piece = [extract(words, byte, min(4, taken.stop - byte)) for byte in taken]
                    row.address(block, field, first + at).write(piece, run * size)


def _share(field: Field, sharers: int) -> int:
    """Returns the entries of a field that each of a block's lanes has."""
    return max(1, field.count // sharers)


def _is_writer(row: PartRow, field: Field, column: Value) -> Value:
    """Whether a lane stores a field. Of those that share an entry, the one with the first element does."""
    lane, format = row.rows.lane, row.rows.format
    tests = []
    for entry in (entry for entry in shared_entries(format) if entry.field == field):
        for index, extent in ((row.rows.origin, entry.rows), (column, entry.columns)):
            tests += [(index % extent if extent else index).compare("==", 0)] * (extent != 1)
    return functools.reduce(Value.__and__, tests) if tests else lane.constant(1, I1)
