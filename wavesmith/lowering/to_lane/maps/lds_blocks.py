"""A large block that neighbouring lanes encode together in LDS. They divide the entries of each field among them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence

from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.encoding.limits import nan_block
from wavesmith.formats.expr import Field
from wavesmith.formats.format import INDEX, Encoding, Format
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.kernel import Kernel
from wavesmith.lowering.to_lane.maps.blocks import Blocks
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.unpack.expressions import Expressions, SharedExpressions


class LdsBlock:
    """LDS holds the block's bytes, then the encoder's intermediate arrays, and then the values."""

    def __init__(
        self,
        kernel: Kernel,
        format: Format,
        values: Sequence[Value],
        given: Mapping[Field, Value],
        is_bad: Value | None,
    ) -> None:
        """Encodes the block of which this lane has `values`. `given` holds the bits of fields that are settled."""
        self.lane, self.format, self.own = kernel.lane, with_encoder(format), len(values)
        self.sharers = format.block // self.own
        self.member = (self.lane.thread % self.sharers).named("member")
        self._offsets, end = _layout(self.format)
        size = end + 4 * format.block
        region = Address(self.lane, self.lane.shared(size * (kernel.threads // self.sharers), "blocks"), WIDEST)
        self._start = region.at(self.lane.thread // self.sharers, size)
        self._values = self._start.plus(end)
        self.is_bad = is_bad or numbers.any_non_finite(self.lane, values, self.sharers)

        # In a loop along a row, the last iteration's block may still be read.
        self.lane.wave_barrier()
        self._values.at(self.member, 4 * self.own).write([value.bitcast(I32) for value in values])
        with self.lane.when(self.member < 1):
            for field, bits in given.items():
                self._entry(field, self.lane.constant(0)).write([bits], field.scalar.size)
        self.lane.wave_barrier()
        expressions = SharedExpressions(self.lane, self.read, self._value, format.block, self.member, self.sharers)
        for encoding in self.format.encode or ():
            if encoding.field not in given:
                self._encode(encoding, expressions)
        with self.lane.when(self.is_bad & (self.member < 1)):
            words = nan_block(format).tobytes().ljust(format.block_bytes + 3, b"\0")
            starts = range(0, format.block_bytes, 4)
            self._start.write([self.lane.constant(int.from_bytes(words[at : at + 4], "little")) for at in starts])
        self.lane.wave_barrier()

    def _encode(self, encoding: Encoding, expressions: SharedExpressions) -> None:
        field = encoding.field
        expressions.reduce_together(encoding.value)
        with self.divided(field.count, field.name) as index:
            entry = expressions.evaluate(encoding.value, (INDEX.name, index, field.count))
            self._entry(field, index).write([numbers.to_bits(self.lane, field.scalar, entry)], field.scalar.size)
        self.lane.wave_barrier()

    @contextlib.contextmanager
    def divided(self, count: int, name: str) -> Iterator[Value]:
        """Opens a loop in which the lanes take `count` indices in turn."""
        with self.lane.loop(name, math.ceil(count / self.sharers)) as loop:
            index = loop.index * self.sharers + self.member
            with self.lane.when(index < count) if count % self.sharers else contextlib.nullcontext():
                yield index if count > 1 else self.lane.constant(0)

    def _entry(self, field: Field, index: Value) -> Address:
        return self._start.plus(self._offsets.get(field.offset, field.offset)).at(index, field.scalar.size)

    def read(self, field: Field, index: Value) -> Value:
        return self._entry(field, index).read(field.scalar.size)[0]

    def _value(self, index: Value) -> Value:
        return self._values.at(index, 4).read(4)[0].bitcast(F32)

    def write(self, row: Address, column: Value) -> None:
        size = self.format.block_bytes
        block, piece = row.at(column // self.format.block, size), math.gcd(size, 4)
        with self.divided(size // piece, "piece") as index:
            block.at(index, piece).write(self._start.at(index, piece).read(piece), piece)

    def decode(self) -> list[Value]:
        expressions, format = Expressions(self.lane, self.read), self.format
        indices = ((INDEX.name, self.member * self.own + element, format.block) for element in range(self.own))
        values = (expressions.evaluate(format.value, index) for index in indices)
        return [self.is_bad.select(value.like(math.nan), value) for value in values]

    @contextlib.contextmanager
    def in_first_lane(self) -> Iterator[Blocks]:
        """Opens a branch in which the first of the lanes has the whole block in its registers."""
        with self.lane.when(self.member < 1):
            words = self._start.read(self.format.block_bytes)
            yield Blocks(self.lane, self.format, self.format.block, words, [self.is_bad])


def _layout(format: Format) -> tuple[dict[int, int], int]:
    """Aligns each intermediate array, by its offset past the block. Returns their places, and the end of the last."""
    places, end = {}, format.block_bytes
    for field in (each.field for each in format.encode or () if each.field.offset >= format.block_bytes):
        places[field.offset] = end = end + -end % 4
        end += field.size
    return places, end + -end % WIDEST
