"""A checked format declaration."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wavesmith.formats.expr import Expr, Field, Side, Var
from wavesmith.runtime.manifest import BlockFormat
from wavesmith.runtime.parts import Part, PartsFormat

INDEX = Var("i")
Setting = int | str
"""The value of a parameter: a whole number, "N", "K" or the name of a field type."""


@dataclass(frozen=True)
class Encoding:
    """How entry INDEX of a field comes from the block's values and the fields encoded before it.

    A float is rounded to nearest even for a float field. An integer keeps its low bits. A derived encoder
    also has fields past the end of the block, for its intermediate values.
    """

    field: Field
    value: Expr


@dataclass(frozen=True)
class Escape:
    """How elements reach the side table. Those of a block's rows are counted one row after another."""

    table: Side
    usual: Expr
    """The value of an element whose group has not escaped."""
    groups: tuple[int, ...]
    slots: tuple[int, ...]
    """For each element, its group in the storage's `side`, and its place in a row of the table."""


@dataclass(frozen=True)
class Format:
    """What the bytes of a block mean. Two formats are equal if they were declared in the same words."""

    name: str
    declaration: str
    """The declaration on one line, without comments. It parses back to this format."""
    block: int = field(compare=False)
    fields: tuple[Field, ...] = field(compare=False)
    value: Expr = field(compare=False, repr=False)
    """The expression for element INDEX of the block, as a float."""
    encode: tuple[Encoding, ...] | None = field(default=None, compare=False, repr=False)
    gguf_type: int | None = field(default=None, compare=False)
    tensors: PartsFormat | None = field(default=None, compare=False)
    """Set if each field is a tensor of its own. A block is then its slice of each, and a last field, `row`."""
    period: int = field(default=1, compare=False)
    """The number of rows after which the meaning of a block's bytes repeats."""
    stored: Format | None = field(default=None, compare=False, repr=False)
    """The format that this one is the prepacked form of."""
    escape: Escape | None = field(default=None, compare=False, repr=False)
    parameters: Mapping[str, Setting] = field(default_factory=dict, compare=False, repr=False)

    @property
    def parts(self) -> tuple[Part, ...]:
        """The fields' tensors as they are laid out. Where a block spans rows, that differs from their stored shape."""
        return self.tensors.laid_out[: len(self.fields) - 1] if self.tensors else ()

    @property
    def rows(self) -> int:
        """The number of rows that a block spans."""
        return self.tensors.rows if self.tensors else 1

    def holds(self, shape: Sequence[int]) -> bool:
        """Whether a tensor of this many elements is whole blocks."""
        has_rows = not self.tensors or (2 <= len(shape) <= 3 and shape[-2] % self.rows == 0)
        return has_rows and len(shape) > 0 and shape[-1] % self.block == 0

    @property
    def row(self) -> Field | None:
        """The field that is stored nowhere: the row's index, modulo the period."""
        return self.fields[-1] if self.tensors else None

    @property
    def storage(self) -> BlockFormat | PartsFormat:
        """All that the runtime knows of the format."""
        return self.tensors or BlockFormat(self.block, self.block_bytes, self.gguf_type)

    @property
    def bytes_per_weight(self) -> float:
        return sum(part.bytes_per_weight for part in self.parts) if self.tensors else self.block_bytes / self.block

    @property
    def block_bytes(self) -> int:
        return sum(part.size for part in self.fields)
