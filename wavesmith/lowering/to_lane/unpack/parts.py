"""The rows of a format made of several tensors: where in each tensor a block's slice lies."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.expr import Field, Side
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.words import Window, Word
from wavesmith.ir.lane.value import I64, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.memory import Address, extract
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.rows import ReadBlock, Row, WindowLoad
from wavesmith.lowering.to_lane.unpack.words import RowPhase
from wavesmith.runtime.parts import COLUMNS, OFFSET, ROWS, Axis, Part


@dataclass(frozen=True)
class _Tensor:
    field: Field
    part: Part
    base: Address
    strides: Sequence[Value]
    """The stride of each axis in bytes. They are constants unless N is given at run time."""

    def fixed_step(self, dim: str) -> int:
        """Returns the bytes from one slice to the next along N or K."""
        steps = zip(self.part.axes, self.strides, strict=True)
        return sum(axis.entries * stride.signed for axis, stride in steps if axis.dim == dim)

    def per(self, dim: str) -> int:
        return axis.per if (axis := self.part.along(dim)) else 1

    @property
    def entry_stride(self) -> Value:
        steps = zip(self.part.axes, self.strides, strict=True)
        return next((stride for axis, stride in steps if axis.entries > 1), self.strides[-1])

    def moved(self, address: Address, offset: Value, stride: Value) -> Address:
        return address.plus(offset.to(I64) * stride, stride.constant or self.field.scalar.size)


class PartRows:
    """The rows from `origin` on, of one expert if there are several."""

    share_loads = True

    def __init__(
        self, kernel: Kernel, buffer: Buffer, format: Format, k: int, origin: Value, expert: Value | None = None
    ) -> None:
        self.lane, self.format, self.origin = kernel.lane, format, origin
        self.tensors: dict[Field, _Tensor] = {}
        n = kernel.size(buffer.leading[-1]).to(I64)

        def length(axis: Axis) -> Value | int:
            return (n + (axis.per - 1)) // axis.per * axis.entries if axis.dim == ROWS else axis.size(0, k)

        for field, part, stored in zip(format.fields, format.parts, buffer.parts, strict=False):
            strides = [self.lane.constant(field.scalar.size, I64)]
            for axis in reversed(part.axes[1:]):
                strides.insert(0, strides[0] * length(axis))
            base = kernel.start(stored)
            if expert:
                size = strides[0] * length(part.axes[0])
                base = base.plus(expert.to(I64) * size, size.constant or strides[0].constant or field.scalar.size)
            self.tensors[field] = _Tensor(field, part, base, strides)
        if format.escape:
            table, *offsets = map(kernel.start, buffer.parts[len(format.parts) :])
            if expert:
                # The offset is an int64, but an index fits in its first word.
                (first,) = offsets[0].at(expert, OFFSET.size).read(4)
                table = table.at(first.to(I64), format.escape.table.size)
            self._side = table

    def starting(self, origin: Value) -> PartRows:
        moved = copy.copy(self)
        moved.origin = origin
        return moved

    def whole(self, field: Field) -> Value:
        """Loads the bits of a value that the whole matrix shares."""
        return self.tensors[field].base.read(field.size)[0]

    def is_dense(self, field: Field) -> bool:
        """Whether a block's entries of a tensor follow one another."""
        return self.tensors[field].entry_stride.constant == field.scalar.size

    def side_row(self, index: Value) -> Address:
        assert self.format.escape is not None
        return self._side.at(index.to(I64), self.format.escape.table.size)

    def group(self, first: Value, count: int) -> Sequence[Row]:
        return [PartRow(self, first, count, member) for member in range(count)]


@dataclass(frozen=True)
class PartRow:
    """Row `member` of a group of rows. All of them build the same loads, so each load is made once."""

    rows: PartRows
    first: Value
    count: int
    member: int

    @property
    def phase(self) -> RowPhase:
        period = self.rows.format.period
        if self.count % period == 0:
            return RowPhase(self.rows.lane.constant(self.member % period), period)
        return RowPhase((self.rows.origin + self.first + self.member) % period, period)

    def window(self, window: Window, span_bytes: int) -> WindowLoad:
        fields = (field for field in self.rows.tensors if 0 <= window.offsets[0] - field.offset < field.size)
        return _PartWindow(self, self.rows.tensors[next(fields)], window)

    def reader(self) -> ReadBlock:
        return lambda block: functools.partial(self._entry, block)

    def _entry(self, block: Value, field: Field, entry: Value) -> Value:
        if field == self.rows.format.row:
            return self.phase.value
        if isinstance(field, Side):
            return (
                self.rows.side_row(self.rows.lane.constant(0)).at(entry, field.scalar.size).read(field.scalar.size)[0]
            )
        return self.address(block, field, entry).read(field.scalar.size)[0]

    def address(self, block: Value, field: Field, entry: Value) -> Address:
        format, tensor = self.rows.format, self.rows.tensors[field]
        address = tensor.base
        slices = {
            ROWS: (self.rows.origin + self.first + self.member) // tensor.per(ROWS),
            COLUMNS: block // max(tensor.per(COLUMNS) // format.block, 1),
        }
        for axis, stride in zip(tensor.part.axes, tensor.strides, strict=True):
            if axis.dim:
                address = tensor.moved(address, slices[axis.dim], stride * axis.entries)
        return tensor.moved(address, entry, tensor.entry_stride)


class _PartWindow:
    """Loads a window from one tensor. Where N is its last axis, the entries of a group of rows are loaded together."""

    def __init__(self, row: PartRow, tensor: _Tensor, window: Window) -> None:
        self.row, self.tensor, self.window = row, tensor, window
        self.registers = len(window.fetches)
        last = tensor.part.axes[-1]
        is_together = last.dim == ROWS and last.entries == 1 and 0 in (row.count % last.per, last.per % row.count)
        self.slices = max(row.count // last.per, 1) if is_together else 1
        self.leader = 0 if is_together else row.member
        self.own_byte = (row.member - self.leader) // last.per * window.size

    def load(self, place: Place) -> list[Value]:
        tensor, rows, lane = self.tensor, self.row.rows, place.lane
        size, per, step = tensor.field.scalar.size, tensor.per(ROWS), tensor.fixed_step(ROWS)
        entries = (divmod(offset - tensor.field.offset, size) for offset in self.window.offsets)
        offsets = [entry * tensor.entry_stride.signed + byte for entry, byte in entries]
        rises = [offset - min(offsets) for offset in offsets]

        # The workgroup's first row is addressed in 64 bits, and all else relative to it in 32.
        pointer = tensor.base.plus((rows.origin // per).to(I64) * step).pointer
        base = Address(lane, pointer, math.gcd(tensor.base.alignment, self.slices * step, *rises))
        row = (rows.origin + self.row.first + self.leader) // per - rows.origin // per
        inside = row * step + self.row.phase.lookup(lane, rises, place.phase)
        span_bytes, sharing = tensor.fixed_step(COLUMNS), tensor.per(COLUMNS) // rows.format.block
        if sharing > 1:
            base, span_bytes = base.at(place.span // sharing, span_bytes), 0
        words = place.address(base, inside, span_bytes, [min(offsets)]).read(self.slices * self.window.size)
        return words[self.own_byte // 4 :][: self.registers]

    def fetched(self, loaded: Sequence[Value], place: Place) -> dict[Word, Value]:
        if self.slices > 1:
            loaded = [extract(loaded, self.own_byte % 4, self.window.size)]
        return dict(zip(self.window.fetches, loaded, strict=True))
