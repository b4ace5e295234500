"""A kernel's tensors as C passes them: one `wavesmith_tensor` for each, or for each of its parts."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.manifest import BlockFormat, Kernel, Tensor
from wavesmith.runtime.parts import COLUMNS, ROWS, Part


@dataclass(frozen=True)
class Array:
    """Along its last axis, `block` elements take `block_bytes`."""

    name: str
    identifier: str
    type: str
    shape: tuple[Expression, ...]
    block: int
    block_bytes: int
    is_written: bool

    @property
    def form(self) -> Array:
        """All but its sizes."""
        return replace(self, shape=(0,) * len(self.shape))

    def __str__(self) -> str:
        return f"{self.name}: {self.type}[{', '.join(map(str, self.shape))}]"


def arrays_of(kernel: Kernel) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for tensor in kernel.tensors:
        is_written = tensor in kernel.written + kernel.results
        parts = tensor.parts.parts if tensor.parts else (None,)
        for (name, itemsize), part in zip(tensor.arrays.items(), parts, strict=True):
            # The prefix keeps a name clear of C's keywords and macros.
            identifier = "arg_" + re.sub(r"\W", "_", name, flags=re.ASCII)
            while any(identifier == other.identifier for other in arrays.values()):
                identifier += "_"
            blocks = tensor.format if isinstance(tensor.format, BlockFormat) else BlockFormat(1, itemsize)
            type, shape = (part.type, _part_shape(tensor, part)) if part else (tensor.type, tensor.shape)
            arrays[name] = Array(name, identifier, type, shape, blocks.block, blocks.block_bytes, is_written)
    return arrays


def _part_shape(tensor: Tensor, part: Part) -> tuple[Expression, ...]:
    *experts, n, k = tensor.shape
    along: dict[str | None, Expression] = {ROWS: n, COLUMNS: k, None: 1}
    return (
        *experts,
        *(expression.mul(expression.ceildiv(along[each.dim], each.per), each.entries) for each in part.axes),
    )
