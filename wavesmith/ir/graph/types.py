"""Tensor types, and the guards that bound their run-time dimensions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from wavesmith.formats.format import Format
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.sizes import bound, factors_of, is_formula, multiply, names_in, terms_of
from wavesmith.runtime.manifest import ELEMENT_BYTES

Shape: TypeAlias = tuple[int | str, ...]
Range: TypeAlias = tuple[int, int | None]

FLOATS = ("f16", "bf16", "f32")
IDS = "i32"
ELEMENTS = (*FLOATS, IDS)
SCALARS = ("f32", IDS)
MAX_RANK = 8
MAX_DIMENSION = 2**31 - 1
MOST_HELD = 64
"""The longest row that a lane holds whole, as it does a short result of top_k."""
COPY_BYTES = 16
"""The size of a lane's widest load, and so the most alignment that a row ever needs."""


@dataclass(frozen=True)
class TensorType:
    """A shape counts elements, and names each dimension that has no fixed size. Blocks decode to f32."""

    element: str
    shape: Shape
    format: Format | None = None

    def __str__(self) -> str:
        return self.name + shape_text(self.shape) * bool(self.shape)

    @property
    def name(self) -> str:
        """The name of its format, or else of its element type."""
        return self.format.name if self.format else self.element

    @property
    def dims(self) -> tuple[str, ...]:
        return tuple(name for size in self.shape if isinstance(size, str) for name in names_in(size))

    @property
    def holds_ids(self) -> bool:
        """Whether it holds i32. Each id stands for a row, so even the last dimension of such a tensor counts tokens."""
        return self.element == IDS

    @property
    def lies_by_element(self) -> bool:
        """Whether memory holds it as elements, not as rows, as it does ids and floats in rows of a run-time length."""
        return self.holds_ids or (bool(self.shape) and not self.format and isinstance(self.shape[-1], str))

    @property
    def has_tensors(self) -> bool:
        """Whether its format is made of several tensors."""
        return bool(self.format and self.format.tensors)

    @property
    def needs_coder(self) -> bool:
        """Whether its format has several tensors and no encode clause, so that only a lossless coder can write it."""
        return bool(self.format and self.format.tensors and not self.format.encode)

    @property
    def has_column_order(self) -> bool:
        """Whether its columns are stored in an order that one of its tensors gives."""
        return bool(self.format and self.format.tensors and self.format.tensors.column_order)

    def bytes_of(self, count: int) -> int:
        """Returns the bytes that hold `count` consecutive elements."""
        format = self.format
        return count // format.block * format.block_bytes if format else count * ELEMENT_BYTES[self.element]

    def bound(self, sizes: Mapping[str, int]) -> TensorType:
        return replace(self, shape=tuple(bound(size, sizes) for size in self.shape))


NUMBER = TensorType("f32", ())


def check_type(type: TensorType) -> None:
    """Refuses a type that no tensor can have."""
    if len(type.shape) > MAX_RANK:
        raise RuleError(f"{type} has {len(type.shape)} dimensions; the limit is {MAX_RANK}")
    sizes = [size for size in type.shape if isinstance(size, int)]
    if any(not 1 <= size <= MAX_DIMENSION for size in sizes):
        raise RuleError(f"each dimension of {type} must be from 1 to {MAX_DIMENSION:,}")
    if type.format is None:
        return
    if type.element != "f32" or not type.shape:
        raise RuleError(f"a tensor of {type.format.name} blocks has f32 elements and at least one dimension")
    if type.format.tensors and len(type.shape) not in (2, 3):
        raise RuleError(f"{type.format.name} is made of several tensors, so it holds [N, K] or [E, N, K], not {type}")
    if type.format.rows > 1 and isinstance(n := type.shape[-2], int) and n % type.format.rows:
        raise RuleError(
            f"{n:,} rows are not a whole number of {type.format.name} blocks, which span {type.format.rows}"
        )
    row, block = type.shape[-1], type.format.block
    if isinstance(row, int) and row % block:
        nearest = " and ".join(f"{size:,}" for size in (row - row % block, row - row % block + block) if size)
        message = f"a row of {row:,} elements is not a whole number of {type.format.name} blocks, which have {block}"
        raise RuleError(message, f"nearest: {nearest}")


def shape_text(shape: Shape) -> str:
    return f"[{', '.join(map(str, shape))}]"


def broadcasts(shape: Shape, to: Shape) -> bool:
    return len(shape) <= len(to) and all(size in (1, full) for size, full in zip(shape[::-1], to[::-1], strict=False))


def require_numbers(operands: Sequence[TensorType]) -> None:
    for operand in operands:
        if operand.holds_ids:
            raise RuleError(f"expected numbers, but this operand is {operand}", "f32(...) converts i32")


def require_floats(operands: Sequence[TensorType]) -> None:
    require_numbers(operands)
    for operand in operands:
        if operand.format:
            raise RuleError(f"expected floats, but this operand is {operand}", "dequantize(...) gives its values")


def float_rows(op: str, x: TensorType) -> TensorType:
    """Checks that an op's operand has rows of floats, and returns an f32 type of its shape."""
    require_floats([x])
    if not x.shape:
        raise RuleError(f"{op} takes a tensor, not a number")
    return TensorType("f32", x.shape)


def require_row_ids(name: str, ids: TensorType, rows: TensorType) -> None:
    """Checks that there is an id for each row."""
    if not ids.holds_ids or not broadcasts(ids.shape, rows.shape[:-1]):
        message = f"{name} must be i32 and broadcast to {shape_text(rows.shape[:-1])}, the rows of {rows}, not {ids}"
        raise RuleError(message, f"None adds an axis, as in {name}[:, None]")


@dataclass(frozen=True)
class Guard:
    """The product of `dims` is from `min` to `max`, both included. None is no bound."""

    dims: tuple[str, ...]
    min: int
    max: int | None = None

    def __post_init__(self) -> None:
        if not self.dims or self.min < 1 or (self.max is not None and self.max < self.min):
            raise ValueError("a guard needs dims, a min of at least 1, and a max of at least its min")

    def admits(self, sizes: Mapping[str, int]) -> bool:
        product = math.prod(sizes[name] for name in self.dims)
        return self.min <= product and (self.max is None or product <= self.max)


def split_shape(shape: Shape) -> tuple[int, tuple[str, ...]]:
    """Returns the product of a shape's fixed sizes, and the sorted names of the others. A sum counts as one name."""
    factor, names = 1, list[str]()
    for size in shape:
        (powers, own), *others = terms_of(size).items()
        factor, names = (factor, [*names, str(size)]) if others else (factor * int(own), [*names, *factors_of(powers)])
    return factor, tuple(sorted(names))


def positive_terms(shape: Shape) -> list[tuple[int, tuple[str, ...]]]:
    """Multiplies out a shape, and returns the factor and the dimensions of each term that makes it grow."""
    terms = terms_of(multiply(*shape)).items()
    return [(int(factor), factors_of(powers)) for powers, factor in terms if powers and factor > 0]


def product_range(guards: Sequence[Guard], shape: Shape) -> Range:
    """Bounds the product of some dimensions. The lower bound is above the upper if the guards contradict each other."""
    factor, names = split_shape(shape)
    if any(map(is_formula, names)):
        return _range_of_sum(guards, shape)
    each = [_bounds(guards, (name,)) for name in names]
    highs = [high for _, high in each if high is not None]
    by_each = math.prod(low for low, _ in each), math.prod(highs) if len(highs) == len(each) else None
    low, high = intersection([by_each, _bounds(guards, names)])
    return factor * low, None if high is None else factor * high


def _range_of_sum(guards: Sequence[Guard], shape: Shape) -> Range:
    low, high = 0.0, 0.0
    for powers, factor in terms_of(multiply(*shape)).items():
        least, most = product_range(guards, factors_of(powers))
        ends = sorted(int(factor) * end for end in (least, math.inf if most is None else most))
        low, high = low + ends[0], high + ends[1]
    return int(max(low, 1)), None if high == math.inf else int(max(high, 1))


def _bounds(guards: Sequence[Guard], names: tuple[str, ...]) -> Range:
    """Bounds a product by single guards. No dimension is below 1, so a product is at least any of its parts."""
    lows = [(guard.min, None) for guard in guards if _is_part(guard.dims, names)]
    highs = [(1, guard.max) for guard in guards if _is_part(names, guard.dims)]
    return intersection([*lows, *highs])


def _is_part(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    return all(part.count(name) <= whole.count(name) for name in part)


def intersection(ranges: Iterable[Range]) -> Range:
    lows, highs = zip((1, None), *ranges, strict=True)
    return max(lows), min((high for high in highs if high is not None), default=None)
