"""A `gpu.func` under construction: its parameters, and the addresses of its tensors' rows."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlir import ir

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.placement import Step
from wavesmith.ir.graph.types import Guard, Shape
from wavesmith.ir.lane.builder import MERGES_WITH, NAME, TENSOR_MAP, new_function
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import GENERIC, GLOBAL, I32, I64, Type, Value
from wavesmith.lowering.to_lane.anchors import anchor_mmas
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.manifest import BatchedTensorMap, Launch, Number, Parameter, Pointer, Scalar, Stride, TensorMap
from wavesmith.targets.target import Target

DECODE_MATMULS, MAPS = "decode matmuls", "map launches"
"""The kinds of launch that are short, and light enough in registers and LDS to be merged."""


@dataclass(frozen=True)
class View:
    """Where a tensor lies in another's buffer. A step along the owner's rows counts bytes."""

    owner: Buffer
    steps: tuple[Step, ...]
    """The step of each leading axis."""
    column: Step | None
    """The step from one element of a row to the next, unless rows are dense."""
    origin: tuple[tuple[Step, int | str], ...]
    alignment: int


@dataclass(frozen=True)
class Buffer:
    """Where a tensor lies. Scratch is dense; an argument or a result has a stride for each leading axis."""

    name: str
    leading: Shape
    row_bytes: int
    is_scratch: bool
    of_elements: bool = False
    """Whether each element counts as a row, as in ids and masks. Those along the last axis are dense."""
    parts: tuple[Buffer, ...] = ()
    """The dense tensors that stand for this one, if its format is made of several."""
    joined: frozenset[int] = frozenset()
    """The axes that must be dense, and so have no stride of their own."""
    view: View | None = None
    written_if: Expression | None = None
    header_bytes: int = 0
    """The bytes that a scratch buffer holds before its rows."""
    size: Expression | None = None
    """The bytes of a scratch buffer that has no rows."""
    is_scalar: bool = False
    """Whether it is a scalar argument, which is passed by value and so lies in no array."""

    @property
    def owner(self) -> Buffer:
        return self.view.owner if self.view else self

    @property
    def arrays(self) -> tuple[Buffer, ...]:
        return () if self.view or self.is_scalar else self.parts or (self,)

    @property
    def strided_axes(self) -> list[int]:
        count = 0 if self.is_scratch or self.parts or self.view else len(self.leading) - self.of_elements
        return [axis for axis in range(count) if axis not in self.joined]

    @property
    def alignment(self) -> int:
        return self.view.alignment if self.view else math.gcd(WIDEST, self.row_bytes)


@dataclass(frozen=True)
class Lowered:
    function: Any
    launch: Launch
    buffers: Sequence[Buffer]
    prepares: bool = False
    """Whether it only prepares for the kernel that has the launch's tile."""


def chief(pieces: Sequence[Lowered]) -> Lowered:
    """Returns the kernel that a launch's plan is for."""
    return next(each for each in pieces if not each.prepares)


class Kernel:
    def __init__(
        self,
        symbol: str,
        target: Target,
        waves: int,
        read: Sequence[Buffer],
        written: Sequence[Buffer],
        guards: Sequence[Guard],
    ) -> None:
        fixed = {guard.dims[0]: guard.min for guard in guards if len(guard.dims) == 1 and guard.min == guard.max}
        self.symbol, self.threads, self._fixed = symbol, waves * target.wave_size, fixed
        self._buffers = buffers = list(dict.fromkeys(buffer.owner for buffer in (*read, *written)))
        self._coordinates: dict[tuple[Value, Shape], Sequence[Value]] = {}
        changed = [buffer.owner for buffer in written]
        described: dict[Parameter, tuple[str, Type, dict[str, Any]]] = {}
        for buffer in buffers:
            access = ["llvm.noalias"] if buffer in changed else ["llvm.noalias", "llvm.readonly"]
            for array in buffer.arrays:
                described[Pointer(array.name)] = array.name, GLOBAL, dict.fromkeys(access, ir.UnitAttr.get())
        for buffer in buffers:
            for axis in buffer.strided_axes:
                described[Stride(buffer.name, axis)] = f"{buffer.name}_stride{axis}", I64, {}
        for name in (name for buffer in buffers for size in buffer.leading for name in sizes.names_in(size)):
            if name not in fixed:
                described[Scalar(name)] = name, I32, {}

        arguments = [
            (ir.Type.parse(str(type)), ir.DictAttr.get({NAME: ir.StringAttr.get(name), **rest}))
            for name, type, rest in described.values()
        ]
        self.function = new_function(symbol, self.threads, arguments)
        block = self.function.regions[0].blocks[0]
        self.lane = Lane(block, target)
        self.parameters = {
            parameter: Value(self.lane, argument, type)
            for (parameter, (_, type, _)), argument in zip(described.items(), block.arguments, strict=True)
        }

    def finish(self, workgroups: Expression, max_strides: Mapping[Buffer, int] | None = None) -> Lowered:
        """Ends the function and describes its launch. `max_strides` bound the bytes between a buffer's rows."""
        self.lane.finish()
        if self.lane.target.has("optimization_barrier_f32"):
            anchor_mmas(self.function)
        limits: dict[Parameter, Parameter] = {}
        for stride, most in sorted(map(_limit, (max_strides or {}).items()), key=lambda limit: -limit[1]):
            limits[stride] = replace(stride, max=most)
        parameters = tuple(limits.get(parameter, parameter) for parameter in self.parameters)
        launch = Launch(self.symbol, (workgroups, 1, 1), (self.threads, 1, 1), parameters)
        return Lowered(self.function, launch, self._buffers)

    def may_merge_with(self, kind: str) -> None:
        self.function.attributes[MERGES_WITH] = ir.StringAttr.get(kind)

    def tensor_map(
        self, buffer: Buffer, box_rows: int, box_bytes: int, row_step: int = 1, *, swizzled: bool = False
    ) -> Value:
        """Adds a TMA descriptor as a parameter, through which tiles of a buffer's evenly spaced rows are copied."""
        stride = Stride(buffer.name, len(buffer.leading) - 1) if buffer.strided_axes else None
        rows = expression.mul(*buffer.leading)
        map = TensorMap(buffer.name, rows, buffer.row_bytes, box_rows, box_bytes, row_step, swizzled, stride)
        return self._added(map, f"{buffer.name}_map", GENERIC, TENSOR_MAP)

    def batched_tensor_map(self, buffer: Buffer, box_rows: int, box_bytes: int) -> Value:
        """Adds a TMA descriptor for swizzled tiles of a buffer with three leading axes."""
        batch, heads, rows = buffer.leading
        of_batch, of_heads, of_rows = (
            Stride(buffer.name, axis) if axis in buffer.strided_axes else None for axis in range(3)
        )
        matrix = buffer.name, rows, buffer.row_bytes, box_rows, box_bytes, 1, True, of_rows
        map = BatchedTensorMap(*matrix, heads, batch, of_heads, of_batch)
        return self._added(map, f"{buffer.name}_map", GENERIC, TENSOR_MAP)

    def scalar(self, buffer: Buffer, type: Type) -> Value:
        return self._added(Number(buffer.name), buffer.name, type)

    def _added(self, parameter: Parameter, name: str, type: Type, *marks: str) -> Value:
        """Returns a parameter, which becomes the function's last if it is new."""
        if parameter not in self.parameters:
            block, attributes = self.function.regions[0].blocks[0], self.function.attributes
            argument = block.add_argument(self.lane.mlir_type(type), ir.Location.unknown())
            named = ir.DictAttr.get({NAME: ir.StringAttr.get(name), **dict.fromkeys(marks, ir.UnitAttr.get())})
            attributes["arg_attrs"] = ir.ArrayAttr.get([*attributes["arg_attrs"], named])
            attributes["function_type"] = ir.TypeAttr.get(ir.FunctionType.get([a.type for a in block.arguments], []))
            self.parameters[parameter] = Value(self.lane, argument, type)
        return self.parameters[parameter]

    def size(self, size: int | str) -> Value:
        if sizes.is_formula(size):
            terms = (
                self.rows(sizes.factors_of(powers)) * int(factor) for powers, factor in sizes.terms_of(size).items()
            )
            return functools.reduce(Value.__add__, terms)
        size = self._fixed.get(size, size) if isinstance(size, str) else size
        return self._added(Scalar(size), size, I32) if isinstance(size, str) else self.lane.constant(size)

    def computed(self, size: Expression, name: str) -> Value:
        """Returns a size that the host works out for each call."""
        return self.lane.constant(size) if isinstance(size, int) else self._added(Scalar(size), name, I32)

    def rows(self, leading: Shape) -> Value:
        return functools.reduce(Value.__mul__, map(self.size, leading), self.lane.constant(1))

    def stride(self, buffer: Buffer, axis: int) -> Value:
        if buffer.view:
            return self.step(buffer.owner, buffer.view.steps[axis])
        inner = next((each for each in buffer.strided_axes if each >= axis), None)
        if inner is None:
            return self.rows(buffer.leading[axis + 1 :]).to(I64) * buffer.row_bytes
        return self.parameters[Stride(buffer.name, inner)] * self.rows(buffer.leading[axis + 1 : inner + 1]).to(I64)

    def step(self, owner: Buffer, step: Step) -> Value:
        if step.axis == len(owner.leading):
            return self.lane.constant(int(step.factor), I64)
        factor = step.factor if isinstance(step.factor, int) else self.size(step.factor).to(I64)
        return self.stride(owner, step.axis) * factor

    def start(self, buffer: Buffer) -> Address:
        pointer = self.parameters[Pointer(buffer.owner.name)]
        if buffer.view:
            terms = (self.step(buffer.owner, step) * self.size(count).to(I64) for step, count in buffer.view.origin)
            pointer += functools.reduce(Value.__add__, terms, self.lane.constant(0, I64))
        return Address(self.lane, pointer, buffer.alignment)

    def coordinates(self, index: Value, among: Shape) -> list[Value]:
        """Returns the coordinates of row `index` in a tensor with these leading axes."""
        inner: list[Value] = []
        for size in map(self.size, among[:0:-1]):
            inner, index = [index % size, *inner], index // size
        return [index, *inner]

    def row_number(self, coordinates: Sequence[Value], among: Shape) -> Value:
        """Returns the index of a row. `row` then knows its coordinates, and need not divide to find them."""
        index = self.lane.constant(0)
        for coordinate, size in zip(coordinates, among, strict=True):
            index = index * self.size(size) + coordinate
        self._coordinates[index, among] = coordinates
        return index

    def row_at(self, buffer: Buffer, coordinates: Sequence[Value]) -> Address:
        """Returns the address of the row whose first axes have these coordinates."""
        address = self.start(buffer)
        for axis, coordinate in enumerate(coordinates):
            address = address.plus(coordinate.to(I64) * self.stride(buffer, axis), buffer.alignment)
        return address

    def row(self, buffer: Buffer, index: Value, among: Shape) -> Address:
        """Returns the row that the buffer broadcasts to row `index` of a tensor with the leading axes `among`."""
        address = self.start(buffer)
        if buffer.is_scratch and not buffer.view and buffer.leading == among:
            return address.plus(index.to(I64) * buffer.row_bytes, buffer.alignment)
        known = self._coordinates.get((index, among))
        for back in range(1, min(len(buffer.leading), len(among)) + 1):
            size = self.size(among[-back])
            coordinate, index = (index, index) if back == len(among) else (index % size, index // size)
            if buffer.leading[-back] != 1:
                coordinate = known[-back] if known else coordinate
                offset = coordinate.to(I64) * self.stride(buffer, len(buffer.leading) - back)
                address = address.plus(offset, buffer.alignment)
        return address


def _limit(bound: tuple[Buffer, int]) -> tuple[Stride, int]:
    """Converts a bound on the distance between a buffer's rows into one on the stride parameter that sets it."""
    buffer, most = bound
    owner, (axis, factor) = buffer.owner, buffer.view.steps[-1] if buffer.view else (len(buffer.leading) - 1, 1)
    inner = next((each for each in owner.strided_axes if each >= axis), axis)
    return Stride(owner.name, inner), most // max(
        1, math.prod(map(int, (factor, *owner.leading[axis + 1 : inner + 1])))
    )
