"""A kernel's tensors as C passes them: one `wavesmith_tensor` for each, or for each of its parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wavesmith.runtime.expression import Expression, add, ceildiv, mul
from wavesmith.runtime.manifest import BlockFormat, Kernel, Tensor
from wavesmith.runtime.parts import COLUMNS, ROWS, PartsFormat

Shape = tuple[Expression | None, ...]
"""None is any size."""


@dataclass(frozen=True)
class Array:
    """Along its last axis, `block` elements take `block_bytes`."""

    name: str
    identifier: str
    type: str
    shape: Shape
    block: int
    block_bytes: int
    is_written: bool

    @property
    def declaration(self) -> str:
        """Its parameter in C. A scalar is passed by value."""
        scalar = {"f32": "float ", "i32": "int32_t "}
        return ("const wavesmith_tensor *" if self.shape else scalar[self.type]) + self.identifier

    @property
    def form(self) -> Array:
        """All but its sizes."""
        return replace(self, shape=(0,) * len(self.shape))

    def __str__(self) -> str:
        sizes = ("any" if size is None else str(size) for size in self.shape)
        return f"{self.name}: {self.type}" + f"[{', '.join(sizes)}]" * bool(self.shape)


def arrays_of(kernel: Kernel) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for tensor in kernel.tensors:
        is_written = tensor in kernel.written + kernel.results
        forms = _parts(tensor, tensor.parts, is_written) if tensor.parts else [(tensor.type, tensor.shape)]
        for (name, itemsize), (type, shape) in zip(tensor.arrays.items(), forms, strict=True):
            # The prefix keeps a name clear of C's keywords and macros.
            identifier = "arg_" + re.sub(r"\W", "_", name, flags=re.ASCII)
            while any(identifier == other.identifier for other in arrays.values()):
                identifier += "_"
            blocks = tensor.format if isinstance(tensor.format, BlockFormat) else BlockFormat(1, itemsize)
            arrays[name] = Array(name, identifier, type, shape, blocks.block, blocks.block_bytes, is_written)
    return arrays


def _parts(tensor: Tensor, format: PartsFormat, is_written: bool) -> Iterator[tuple[str, Shape]]:
    """The type and the shape of each of its arrays."""
    *experts, n, k = tensor.shape
    along: dict[str | None, Expression] = {ROWS: n, COLUMNS: k, None: 1}
    for part in format.parts:
        yield part.type, (*experts, *(mul(ceildiv(along[axis.dim], axis.per), axis.entries) for axis in part.axes))
    if side := format.side:
        # A table that is written has room for every group.
        groups = mul(*experts, ceildiv(n, format.rows), ceildiv(k, format.block), len(side.marks.offsets))
        yield side.type, (groups if is_written else None, side.width)
        yield from (("i64", (add(count, 1),)) for count in experts)
