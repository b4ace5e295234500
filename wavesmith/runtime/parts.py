"""A format made of several tensors, as a manifest records it: the shape of each for weights [N, K]."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, NamedTuple

from wavesmith.lazy import Array, np

ROWS, COLUMNS = "N", "K"


class Entry(NamedTuple):
    size: int
    dtypes: tuple[str, ...]
    """The dtypes of the arrays that may hold it. New arrays get the first, which checkpoints use and NumPy has."""


ENTRIES = {
    "u8": Entry(1, ("uint8",)),
    "i8": Entry(1, ("int8",)),
    "u16": Entry(2, ("int16", "uint16")),
    "i16": Entry(2, ("int16",)),
    "u32": Entry(4, ("int32", "uint32")),
    "f16": Entry(2, ("float16",)),
    "bf16": Entry(2, ("bfloat16",)),
    "f32": Entry(4, ("float32",)),
    "e4m3": Entry(1, ("uint8", "float8_e4m3fn")),
    "e4m3fnuz": Entry(1, ("uint8", "float8_e4m3fnuz")),
    "e5m2": Entry(1, ("uint8", "float8_e5m2")),
    "e5m2fnuz": Entry(1, ("uint8", "float8_e5m2fnuz")),
    "e8m0": Entry(1, ("uint8", "float8_e8m0fnu")),
}
OFFSET = Entry(8, ("int64",))


@dataclass(frozen=True)
class Axis:
    """An axis with `entries` for every `per` elements of the weights' dimension `dim`, or if that is None, in all."""

    entries: int
    dim: str | None = None
    per: int = 1

    def __post_init__(self) -> None:
        if self.dim not in (ROWS, COLUMNS, None) or self.entries < 1 or self.per < 1:
            raise ValueError(f"an axis runs along {ROWS}, {COLUMNS} or neither, and is not empty")

    def size(self, n: int, k: int) -> int:
        elements = {ROWS: n, COLUMNS: k, None: 1}[self.dim]
        return -(-elements // self.per) * self.entries

    def __str__(self) -> str:
        if self.dim is None:
            return str(self.entries)
        times, over = Fraction(self.entries, self.per).as_integer_ratio()
        return self.dim + (f" * {times}" if times > 1 else "") + (f" / {over}" if over > 1 else "")


@dataclass(frozen=True)
class Part:
    """One dense tensor."""

    name: str
    type: str
    axes: tuple[Axis, ...]
    most: int | None = None
    """The greatest value that an entry may have."""

    def __post_init__(self) -> None:
        if self.type not in ENTRIES or not self.axes:
            raise ValueError(f"part '{self.name}' needs axes, and one of the types {', '.join(ENTRIES)}")

    @property
    def entry(self) -> Entry:
        return ENTRIES[self.type]

    @property
    def bytes_per_weight(self) -> float:
        """The bytes a weight in a large matrix, where a tensor that lacks one of the dimensions counts for nothing."""
        if self.along(ROWS) is None or self.along(COLUMNS) is None:
            return 0.0
        return self.entry.size * math.prod(axis.entries / axis.per for axis in self.axes)

    def along(self, dim: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.dim == dim), None)

    def shape(self, n: int, k: int) -> tuple[int, ...]:
        return tuple(axis.size(n, k) for axis in self.axes)

    def holds_blocks(self, rows: int, block: int) -> bool:
        """Whether the tensor is just the entries of one block after those of another."""
        return self.axes == (Axis(1, ROWS, rows), Axis(self.axes[-1].entries, COLUMNS, block))

    def in_blocks_of(self, rows: int, block: int) -> Part:
        """Returns the part as laid out.

        A tensor [N, K * c] keeps that shape, but holds each block's entries together.
        """
        if not self.holds_blocks(1, block):
            return self
        return replace(self, axes=(Axis(1, ROWS, rows), Axis(rows * self.axes[1].entries, COLUMNS, block)))

    def __str__(self) -> str:
        return f"{self.type}[{', '.join(map(str, self.axes))}]"


def order_part(name: str, block: int) -> Part:
    return Part(name, "u32", (Axis(2), Axis(block, COLUMNS, block)))


@dataclass(frozen=True)
class GroupIndex:
    """A tensor [K] that may come with the others, and that no kernel reads: entry k must be `k // group`."""

    name: str
    group: int

    def __post_init__(self) -> None:
        if self.group < 1:
            raise ValueError("a group cannot be empty")


@dataclass(frozen=True)
class Numbers:
    """Unsigned numbers of `size` bytes, at these offsets in each block's bytes of a part."""

    part: str
    size: int
    offsets: tuple[int, ...]

    @property
    def places(self) -> Array:
        return np.array([offset // self.size for offset in self.offsets])


@dataclass(frozen=True)
class SideTable:
    """A tensor [rows, width] of any length. A group of elements whose mark is `mark` lies in the row of its index.

    Experts' tables follow each other in one tensor, and `offsets`, int64 [E + 1], has the row at which each starts.
    """

    name: str
    type: str
    width: int
    offsets: str
    mark: int
    marks: Numbers
    indices: Numbers
    """Every group of a block has a mark and an index, in the order in which an encoder numbers their rows."""

    def __post_init__(self) -> None:
        if self.type not in ENTRIES or self.width < 1 or not 0 < len(self.marks.offsets) == len(self.indices.offsets):
            raise ValueError(f"side table '{self.name}' needs a type, a width, and a mark and an index for each group")

    @property
    def entry(self) -> Entry:
        return ENTRIES[self.type]

    def __str__(self) -> str:
        return f"{self.type}[rows, {self.width}]"


@dataclass(frozen=True)
class PartsFormat:
    """A format of several tensors. K is whole blocks. Some axes tell N and K exactly; the others round up."""

    kind: ClassVar[str] = "parts"
    block: int
    parts: tuple[Part, ...]
    group_index: GroupIndex | None = None
    rows: int = 1
    """The rows that a block spans. N is a multiple of them."""
    side: SideTable | None = None
    column_order: str | None = None
    """The name of the last part, if that is u32 [2, K]: the column that each stored one is, and then the inverse."""

    def __post_init__(self) -> None:
        if len(self.arrays(stacked=True)) < len(self.parts) + 2 * bool(self.side):
            raise ValueError("two parts have one name")
        if self.rows < 1:
            raise ValueError("a block cannot be empty")
        if self.column_order and (self.side or self.parts[-1] != order_part(self.column_order, self.block)):
            raise ValueError("an order of columns is the last tensor, and does not go with a side table")
        self.telling(ROWS)
        self.telling(COLUMNS)
        for numbers in (self.side.marks, self.side.indices) if self.side else ():
            size = self.block_bytes(numbers.part)
            if numbers.size not in (1, 2, 4) or size % numbers.size or max(numbers.offsets) >= size:
                raise ValueError(
                    f"the numbers that lead to the side table do not lie in the blocks of '{numbers.part}'"
                )

    def arrays(self, *, stacked: bool) -> dict[str, Entry]:
        """Returns the arrays of one matrix, or of several experts, in the order in which a kernel takes them."""
        found = {part.name: part.entry for part in self.parts}
        if self.side:
            found |= {self.side.name: self.side.entry} | ({self.side.offsets: OFFSET} if stacked else {})
        return found

    def shapes(self, shape: Sequence[int], side_rows: int | None = None) -> dict[str, tuple[int, ...]]:
        """Returns the arrays' shapes for [N, K] or [E, N, K]. A side table by default has a row for every group."""
        *experts, n, k = shape
        found = {part.name: (*experts, *part.shape(n, k)) for part in self.parts}
        if side := self.side:
            groups = math.prod(shape) // (self.rows * self.block) * len(side.marks.offsets)
            found[side.name] = (groups if side_rows is None else side_rows, side.width)
            found |= {side.offsets: (experts[0] + 1,)} if experts else {}
        return found

    def numbers(self, numbers: Numbers, stored: Array) -> Array:
        """Views the dense array of the numbers' part as numbers of their size, [blocks, numbers]."""
        return stored.reshape(-1).view(f"<u{numbers.size}").reshape(-1, self.block_bytes(numbers.part) // numbers.size)

    @functools.cached_property
    def laid_out(self) -> tuple[Part, ...]:
        return tuple(part.in_blocks_of(self.rows, self.block) for part in self.parts)

    @property
    def is_one_array(self) -> bool:
        """Whether weights are given as a single array, and not as a dict."""
        return len(self.parts) == 1 and self.rows > 1 and not self.side

    @functools.cached_property
    def has_checked_values(self) -> bool:
        return bool(self.side or self.column_order) or any(part.most is not None for part in self.parts)

    def block_bytes(self, name: str) -> int:
        """Returns a block's bytes in a part that holds block after block, and else 0."""
        own = (part for part in self.laid_out if part.name == name and part.holds_blocks(self.rows, self.block))
        return next((part.axes[1].entries * part.entry.size for part in own), 0)

    def telling(self, dim: str) -> tuple[Part, Axis]:
        """Returns the first axis from whose size that of N or K follows, with its part."""
        step = 1 if dim == ROWS else self.block
        for part in self.parts:
            if (axis := part.along(dim)) and axis.per == step:
                return part, axis
        each = "row" if dim == ROWS else "block"
        raise ValueError(f"no tensor has entries of its own for each {each}, so their shapes do not tell {dim}")
