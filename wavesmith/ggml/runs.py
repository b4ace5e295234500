"""A run of ggml's nodes, as `c/descriptions.c` describes it. Axes are in ggml's order here, innermost first."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

AXES = 4
_NUMBERS = 2 * AXES + 1


@dataclass(frozen=True, eq=False)
class Tensor:
    index: int
    op: str
    """ggml's name for it. `INPUT` is read from memory, and `VIEW` is of a node of the run."""
    type: str
    block: int
    block_bytes: int
    numbers: tuple[int, ...]
    """The sizes, the strides and the low bits of the address. A kernel may rely on these only under a condition."""
    offset: int
    params: tuple[int, ...]
    sources: tuple[Tensor | None, ...]
    is_output: bool
    is_plain: bool
    is_weight: bool

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.numbers[:AXES]

    @property
    def strides(self) -> tuple[int, ...]:
        return self.numbers[AXES : 2 * AXES]

    @property
    def rank(self) -> int:
        """The count of axes, without those of size 1 at the outside."""
        return max((axis + 1 for axis, size in enumerate(self.sizes) if size != 1), default=1)

    @property
    def is_contiguous(self) -> bool:
        dense = self.block_bytes
        for size, stride in zip((self.sizes[0] // self.block, *self.sizes[1:]), self.strides, strict=True):
            if size != 1 and stride != dense:
                return False
            dense *= size
        return True

    @property
    def base(self) -> Tensor:
        return self.source(0) if self.op == "VIEW" else self

    def source(self, index: int) -> Tensor:
        found = self.sources[index]
        assert found is not None
        return found

    def real(self, index: int) -> float:
        """Reads a parameter as an f32."""
        return float(struct.unpack("f", struct.pack("i", self.params[index]))[0])

    def size_name(self, axis: int) -> str:
        return f"n{self.index * _NUMBERS + axis}"

    def stride_name(self, axis: int) -> str:
        return self.size_name(AXES + axis)

    @property
    def address_name(self) -> str:
        return self.size_name(2 * AXES)


Run = tuple[Tensor, ...]
ELEMENT_BYTES: Mapping[str, int] = {"f32": 4, "f16": 2, "bf16": 2, "i32": 4, "i64": 8}
FLOATS = ("f32", "f16", "bf16")


def read_run(described: Sequence[Mapping[str, Any]]) -> Run:
    run: list[Tensor] = []
    for index, each in enumerate(described):
        sources = tuple(run[source] if source >= 0 else None for source in each["sources"])
        lists = {"numbers": tuple(each["numbers"]), "params": tuple(each["params"]), "sources": sources}
        run.append(Tensor(index, **{**each, **lists, "type": each["type"].lower()}))
    return tuple(run)


def numbers_of(run: Run) -> dict[str, int]:
    """Returns what an entry's expressions are evaluated in."""
    return {tensor.size_name(at): number for tensor in run for at, number in enumerate(tensor.numbers)}
