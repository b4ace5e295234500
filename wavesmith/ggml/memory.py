"""Where a kernel's argument or result lies: in which of ggml's tensors, at what offset and with what strides."""

from __future__ import annotations

from dataclasses import dataclass, replace

from wavesmith.formats.builtins import builtin
from wavesmith.ggml.runs import ELEMENT_BYTES, Tensor
from wavesmith.ggml.sizes import Shape, Size
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

_OPAQUE = "bytes_"


@dataclass(frozen=True)
class Memory:
    """Axes are outermost first. Taking a view of it costs nothing, whatever its sizes."""

    tensor: Tensor
    type: str
    shape: Shape
    strides: tuple[Expression, ...]
    offset: Expression = 0
    is_plain: bool = True
    """Whether its rows are dense and aligned. If not, the kernel takes each element as a row."""

    def permuted(self, *axes: int) -> Memory:
        shape, strides = tuple(self.shape[axis] for axis in axes), tuple(self.strides[axis] for axis in axes)
        return replace(self, shape=shape, strides=strides, is_plain=self.is_plain and axes[-1] == len(axes) - 1)

    def split(self, axis: int, outer: Size, inner: Size) -> Memory:
        """Makes two axes of one."""
        axis %= len(self.shape)
        stride, block = self.strides[axis], block_of(self.type) if axis == len(self.shape) - 1 else 1
        step = expression.mul(stride, expression.div(inner, block) if block > 1 else inner)
        shape = (*self.shape[:axis], outer, inner, *self.shape[axis + 1 :])
        return replace(self, shape=shape, strides=(*self.strides[:axis], step, *self.strides[axis:]))

    def part(self, axis: int, start: Expression, size: Size) -> Memory:
        axis %= len(self.shape)
        offset = expression.add(self.offset, expression.mul(start, self.strides[axis]) if start else 0)
        return replace(self, shape=(*self.shape[:axis], size, *self.shape[axis + 1 :]), offset=offset)

    def scattered(self) -> Memory:
        """Gives up dense rows. Their length may then be a run-time dimension."""
        return replace(self, is_plain=False)

    def as_declared(self) -> Memory:
        if self.is_plain:
            return self
        return replace(self, shape=(*self.shape, 1), strides=(*self.strides, row_bytes(self.type, 1)), is_plain=True)


def opaque(size: int) -> tuple[str, str]:
    """Returns the name and the declaration of a format whose one element is so many bytes, for copying them."""
    return f"{_OPAQUE}{size}", f"format {_OPAQUE}{size} {{ block 1; all: u8[{size}]; value(i) = all[0] }}\n"


def block_of(type: str) -> int:
    return 1 if type in ELEMENT_BYTES or type.startswith(_OPAQUE) else builtin(type).block


def row_bytes(type: str, length: Expression) -> Expression:
    if type in ELEMENT_BYTES or type.startswith(_OPAQUE):
        return expression.mul(length, ELEMENT_BYTES.get(type) or int(type.removeprefix(_OPAQUE)))
    return expression.mul(expression.div(length, builtin(type).block), builtin(type).block_bytes)


def dense(tensor: Tensor, type: str, shape: Shape, offset: Expression = 0) -> Memory:
    strides: list[Expression] = [row_bytes(type, block_of(type))]
    for axis in range(len(shape) - 1, 0, -1):
        strides.insert(0, row_bytes(type, shape[-1]) if len(strides) == 1 else expression.mul(strides[0], shape[axis]))
    return Memory(tensor, type, shape, tuple(strides), offset)
