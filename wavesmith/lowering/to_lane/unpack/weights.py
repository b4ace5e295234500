"""Rows of weights, read in place and unpacked a chunk at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from wavesmith.formats.expr import Binary, Call, Const, Expr, Field
from wavesmith.formats.format import INDEX, Format
from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.costs import is_mixed
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.words import Word
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F16, F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.unpack.codebook import Codebook
from wavesmith.lowering.to_lane.unpack.expressions import Expressions
from wavesmith.lowering.to_lane.unpack.half_factors import half_factor
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.rows import ReadBlock, Row, WindowLoad
from wavesmith.lowering.to_lane.unpack.words import Words


class Chunk(Protocol):
    """A lane's chunk of one row. An element's value is `scale * (operand + bias) + offset`."""

    def operands(self, first: int, count: int, type: str) -> list[Value]: ...

    def values(self, first: int, count: int, type: str) -> list[Value]:
        """Returns dequantized values, rounded to the type. The elements must be in one scale group."""

    def scale(self, element: int) -> Value | None: ...

    def offset(self, element: int) -> Value | None: ...


class Weights(Protocol):
    """The interface through which the rows of one weight are loaded and unpacked."""

    chunking: Chunking
    bias: int

    def load(self, row: Row, place: Place) -> list[Value]:
        """Starts the loads of a chunk."""

    def unpack(self, loaded: Sequence[Value], row: Row, place: Place) -> Chunk: ...


class PackedWeights:
    """Weights that an unpack program turns into operands, a word at a time."""

    def __init__(self, lane: Lane, program: Program, codebook: Codebook | None = None) -> None:
        self.lane, self.program, self.codebook = lane, program, codebook
        self.chunking, self.bias = program.chunking, program.operands.bias

    def load(self, row: Row, place: Place) -> list[Value]:
        return [word.named("packed") for each in self._loads(row) for word in each.load(place)]

    def unpack(self, loaded: Sequence[Value], row: Row, place: Place) -> Chunk:
        fetched: dict[Word, Value] = {}
        for each in self._loads(row):
            fetched |= each.fetched(loaded[: each.registers], place)
            loaded = loaded[each.registers :]
        return PackedChunk(self.lane, self.program, Words(self.lane, place.phase, fetched, row.phase, self.codebook))

    def _loads(self, row: Row) -> list[WindowLoad]:
        windows = self.program.loaded_windows(unaligned=self.lane.target.unaligned_loads)
        return [row.window(window, self.program.structure.span_bytes) for window in windows]


@dataclass(frozen=True)
class PackedChunk:
    lane: Lane
    program: Program
    words: Words
    gain: Value | None = None
    """A power of two that multiplies every scale and offset."""

    def operands(self, first: int, count: int, type: str) -> list[Value]:
        held = self.program.operands.type
        span = slice(first // PER_WORD[held], (first + count) // PER_WORD[held])
        words = [self.words[word].named("codes") for word in self.program.operands.words[span]]
        return words if held == type else numbers.narrow(self.lane, numbers.widen(words, held), type)

    def values(self, first: int, count: int, type: str) -> list[Value]:
        held, unit = self.program.operands.type, self.program.operands.unit
        scale, offset = self.scale(first), self.offset(first)
        if scale is None and offset is None:
            return self.operands(first, count, type)
        is_coded = len(self.program.structure.codes[0]) <= 8 or self.program.reads
        if type == "bf16" and not self.lane.target.converts_bf16 and is_coded:
            return numbers.truncated(self.lane, self._singly(first, count, numbers.BEFORE_TRUNCATION))
        if is_mixed(self.program, type, self.lane.target):
            return numbers.narrow_singly(self.lane, self._singly(first, count), type)
        words = self.operands(first, count, held)
        if held == "i8" and type == "bf16" and scale and not self.lane.target.converts_bytes:
            # Rounding this offset errs by a five-hundredth of a step at most, and not at all if the scale is an f16.
            offset = _scaled(scale, scale.like(-numbers.RAISED_BY), offset)
            return numbers.narrow(
                self.lane, [each.fma(scale, offset) for each in numbers.raised(self.lane, words)], type
            )
        if held != "f16" or type != "f16":
            values = [_scaled(value, scale, offset) for value in numbers.widen(words, held)]
            return numbers.narrow(self.lane, values, type)
        pairs = [word.bitcast(F16.times(2)) for word in words]
        if not self.lane.target.converts_bytes and not self.gain:
            scale = half_factor(self.program, self.words, self.program.scale, first) or scale
            offset = half_factor(self.program, self.words, self.program.offset, first) or offset
        if unit > 1:
            # Folded into the scale, so large a unit could overflow f16 while the weights themselves fit.
            pairs, scale = [pair * unit for pair in pairs], self._declared_scale(first)
        scale, offset = (factor and self.lane.vector([factor.to(F16)] * 2) for factor in (scale, offset))
        return [_scaled(pair, scale, offset).bitcast(I32).named("weights") for pair in pairs]

    def _singly(self, first: int, count: int, factor: float = 1.0) -> list[Value]:
        """Returns the values in f32, each from one FMA, times a factor that goes into the scale and the offset."""
        operands = self.program.operands
        if picks := operands.picks[first : first + count]:
            words = [self.words[operands.words[pick.half // 2]].named("codes") for pick in picks]
            levels = [numbers.widen([word], "f16")[pick.half % 2] for word, pick in zip(words, picks, strict=True)]
        else:
            levels = numbers.widen(self.operands(first, count, operands.type), operands.type)
        units = [operands.unit * factor * pick.factor for pick in picks] or [operands.unit * factor] * count
        scale = self._declared_scale(first) or self.lane.constant(1, F32)
        scales = {unit: (scale if unit == 1 else scale * unit).named("scale") for unit in dict.fromkeys(units)}
        # LLVM has a mixed-precision FMA but no such multiplication, so an offset of zero is added too.
        offset = (own if factor == 1 else own * factor) if (own := self.offset(first)) else scale.like(0)
        if operands.bias:
            offset = scales[units[0]].fma(scale.like(operands.bias), offset)
        return [level.fma(scales[unit], offset) for level, unit in zip(levels, units, strict=True)]

    def scale(self, element: int) -> Value | None:
        return (value := self._factor(self.program.scale, element)) and value.named("scale")

    def offset(self, element: int) -> Value | None:
        return (value := self._factor(self.program.offset, element)) and value.named("offset")

    def _declared_scale(self, element: int) -> Value | None:
        """Returns the scale without the operands' unit. If the format has none, that leaves the gain."""
        return self._factor(self.program.structure.scale, element) or self.gain

    def _factor(self, expr: Expr | None, element: int) -> Value | None:
        inputs = self.program.inputs[element // self.program.chunking.lane_group_size]

        def read(field: Field, _: Value) -> Value:
            each = inputs[self.program.structure.inputs.index(field)]
            if field.size == 1 and not self.lane.target.converts_bytes:
                # A permute makes the byte a whole word, which converts faster.
                selectors = self.lane.selectors([each.position // 8, 4, 4, 4])
                return self.lane.permute(self.words[each.word], self.lane.constant(0), selectors)
            return self.words[each.word].bits(each.position, 8 * field.size)

        factor = _fused(Expressions(self.lane, read), expr) if expr else None
        return factor * self.gain if factor and self.gain else factor


def _fused(expressions: Expressions, expr: Expr) -> Value:
    """Evaluates a factor. A block's scale times a group's step plus a constant takes one FMA for each group."""
    match expr:
        case Binary("*", outer, Binary("+", Call("float") as step, Const(added)), is_float=True):
            scale = expressions.evaluate(outer)
            return expressions.evaluate(step).fma(scale, scale * added)
    return expressions.evaluate(expr)


def _scaled(value: Value, scale: Value | None, offset: Value | None) -> Value:
    if scale and offset:
        return value.fma(scale, offset)
    value = value * scale if scale else value
    return value + offset if offset else value


class DeclaredWeights:
    """Weights of any format, each element by its declaration. Past the row's end the last element repeats."""

    bias = 0

    def __init__(self, lane: Lane, format: Format, chunking: Chunking, k: int) -> None:
        self.lane, self.format, self.chunking, self.k = lane, format, chunking, k

    def load(self, row: Row, place: Place) -> list[Value]:
        return []

    def unpack(self, loaded: Sequence[Value], row: Row, place: Place) -> Chunk:
        size = self.chunking.size
        return DeclaredChunk(
            self.lane, declared_values(self.lane, row.reader(), self.format, place.span * size, size, self.k)
        )


@dataclass(frozen=True)
class DeclaredChunk:
    lane: Lane
    elements: list[Value]

    def operands(self, first: int, count: int, type: str) -> list[Value]:
        return numbers.narrow(self.lane, self.elements[first : first + count], type)

    values = operands

    def scale(self, element: int) -> Value | None:
        return None

    offset = scale


def declared_values(lane: Lane, read: ReadBlock, format: Format, first: Value, count: int, k: int) -> list[Value]:
    """Evaluates `count` elements of a row of k exactly as the format declares them. `count` divides `first`."""
    block, values = format.block, []
    for element in range(count):
        if k % count == 0 and block % count == 0:
            index, inside = first // block, first % block + element
        elif k % count == 0 and count % block == 0:
            index, inside = first // block + element // block, lane.constant(element % block)
        else:
            clamped = (first + element).at_most(k - 1)
            index, inside = clamped // block, clamped % block
        values.append(Expressions(lane, read(index)).evaluate(format.value, (INDEX.name, inside, block)))
    return values
