"""What a bundle says of its kernels: their tensors, which variant serves which shapes, and how to launch it.

These records are the file format, field for field (docs/reference/manifest.md). Released manifests must open
for ever: never rename or reinterpret a field. A new field takes a default that means what older
files meant, and raises FORMAT_VERSION. A record that contradicts itself raises ValueError.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from wavesmith.runtime import records
from wavesmith.runtime.expression import Expression, dims_in, evaluate
from wavesmith.runtime.parts import Entry, PartsFormat

FORMAT_VERSION = 1
SCRATCH_ALIGNMENT = 256
ELEMENT_BYTES = {"f32": 4, "f16": 2, "bf16": 2, "i32": 4}
SCALAR_TYPES = ("f32", "i32")
CODE_SUFFIXES = {"hip": ".hsaco", "cuda": ".ptx"}


@dataclass(frozen=True)
class BlockFormat:
    """A format in which `block` elements take `block_bytes` bytes."""

    block: int
    block_bytes: int
    gguf_type: int | None = None

    def __post_init__(self) -> None:
        _require(self.block > 0 and self.block_bytes > 0, "a block cannot be empty")


@dataclass(frozen=True)
class Tensor:
    """An argument or a result. Its shape counts elements. An argument with no axes is a scalar, passed by value."""

    name: str
    type: str
    shape: tuple[Expression, ...]
    format: BlockFormat | PartsFormat | None = None
    written_if: Expression | None = None
    """For an argument that the kernel changes in place: a size that is 0 if a call has nothing to store there."""

    def __post_init__(self) -> None:
        is_number = self.type in SCALAR_TYPES and self.format is None and self.written_if is None
        _require(bool(self.shape) or is_number, f"'{self.name}' has no axes, and is no scalar of f32 or i32")
        _require(bool(self.format) or self.type in ELEMENT_BYTES, f"type '{self.type}' needs a block format")
        _require(len(self.shape) in (2, 3) or not self.parts, f"'{self.name}' has parts, so it has 2 or 3 axes")
        _require(self.written_if is None or not self.parts, f"'{self.name}' has parts, so it cannot be written")

    @property
    def parts(self) -> PartsFormat | None:
        return self.format if isinstance(self.format, PartsFormat) else None

    @property
    def part_entries(self) -> dict[str, Entry]:
        """The type of each part's entries, by its key in the tensor's dict."""
        return self.parts.arrays(stacked=len(self.shape) > 2) if self.parts else {}

    @property
    def arrays(self) -> dict[str, int]:
        """The name of each array that holds the tensor, with the bytes of that array's elements.

        On the host, a scalar is held as an array of one element.
        """
        if self.parts:
            return {f"{self.name}.{name}": entry.size for name, entry in self.part_entries.items()}
        return {self.name: 1 if self.format else ELEMENT_BYTES[self.type]}

    def __str__(self) -> str:
        return f"{self.type}[{', '.join(map(str, self.shape))}]" if self.shape else self.type


@dataclass(frozen=True)
class Guard:
    """Holds if the product of `dims` is from `min` to `max`, both included, or is 0, for which no code runs."""

    dims: tuple[str, ...]
    min: int
    max: int | None = None

    def holds(self, dims: Mapping[str, int]) -> bool:
        product = math.prod(dims[name] for name in self.dims)
        return product == 0 or (self.min <= product and (self.max is None or product <= self.max))

    def __str__(self) -> str:
        product = " * ".join(self.dims)
        if self.max is None:
            return f"{product} >= {self.min}"
        return f"{product} = {self.min}" if self.min == self.max else f"{product} = {self.min}..{self.max}"


@dataclass(frozen=True)
class Layout:
    """A tensor's address and strides must be multiples of `alignment` bytes."""

    tensor: str
    alignment: int

    def __post_init__(self) -> None:
        _require(self.alignment > 0 and SCRATCH_ALIGNMENT % self.alignment == 0, "an alignment must divide 256")


@dataclass(frozen=True)
class ScratchBuffer:
    """Bytes of the call's one scratch allocation. `offset` is a multiple of 256; buffers may share space."""

    name: str
    size: Expression
    offset: Expression


@dataclass(frozen=True)
class Pointer:
    """The address of an argument, one of its parts (as `w.scales`), a result or a scratch buffer."""

    kind: ClassVar[str] = "pointer"
    buffer: str


@dataclass(frozen=True)
class Stride:
    """An i64: the bytes between steps along an axis, not the last, of an argument or result.

    An axis whose stride no launch takes must be dense.
    """

    kind: ClassVar[str] = "stride"
    tensor: str
    axis: int
    max: int | None = None


@dataclass(frozen=True)
class Scalar:
    """A run-time dimension, passed as an i32."""

    kind: ClassVar[str] = "i32"
    value: Expression


@dataclass(frozen=True)
class Number:
    """The value of a scalar argument, passed as an f32 or an i32."""

    kind: ClassVar[str] = "number"
    argument: str


@dataclass(frozen=True)
class TensorMap:
    """A TMA descriptor: CUDA's 128 bytes that describe a buffer as rows of 32-bit words, for copying tiles (boxes).

    Rows are dense if there is no `stride`. Of a box's rows every `row_step`-th is copied, in the 128-byte swizzle if
    `swizzled`.
    """

    kind: ClassVar[str] = "tensor_map"
    buffer: str
    rows: Expression
    row_bytes: int
    box_rows: int
    box_bytes: int
    row_step: int
    swizzled: bool
    stride: Stride | None = None

    @property
    def sizes(self) -> tuple[Expression, ...]:
        """The size of each axis but that along a row, innermost first."""
        return (self.rows,)

    @property
    def strides(self) -> tuple[Stride | None, ...]:
        """The stride of each of those axes, or None where it is dense."""
        return (self.stride,)

    def at(self, dims: Mapping[str, int]) -> TensorMap:
        """Returns the map with its sizes evaluated."""
        return replace(self, rows=evaluate(self.rows, dims))


@dataclass(frozen=True)
class BatchedTensorMap(TensorMap):
    """A tensor map of `batch` times `heads` matrices. A box lies in one, and past its last row holds zeros."""

    kind: ClassVar[str] = "batched_tensor_map"
    heads: Expression = 1
    batch: Expression = 1
    head_stride: Stride | None = None
    batch_stride: Stride | None = None

    @property
    def sizes(self) -> tuple[Expression, ...]:
        return self.rows, self.heads, self.batch

    @property
    def strides(self) -> tuple[Stride | None, ...]:
        return self.stride, self.head_stride, self.batch_stride

    def at(self, dims: Mapping[str, int]) -> TensorMap:
        rows, heads, batch = (evaluate(size, dims) for size in self.sizes)
        return replace(self, rows=rows, heads=heads, batch=batch)


Parameter = Pointer | Stride | Scalar | Number | BatchedTensorMap | TensorMap


@dataclass(frozen=True)
class Resources:
    """What compiled code uses. `lds_bytes` leaves out dynamic LDS; `scratch_bytes` is private memory, per lane."""

    vgprs: int
    agprs: int
    sgprs: int
    lds_bytes: int
    spills: int
    scratch_bytes: int
    waves_per_simd: int


@dataclass(frozen=True)
class Launch:
    """One GPU kernel's launch. `grid` counts workgroups. PTX has no `resources` until NVIDIA's assembler has run."""

    symbol: str
    grid: tuple[Expression, Expression, Expression]
    block: tuple[int, int, int]
    parameters: tuple[Parameter, ...]
    dynamic_lds_bytes: int = 0
    resources: Resources | None = None
    starts_early: bool = False
    """Whether this is a dependent launch: its code waits for earlier launches, so it may start before they end."""

    def __post_init__(self) -> None:
        _require(bool(re.fullmatch(r"[A-Za-z_]\w*", self.symbol, re.ASCII)), f"'{self.symbol}' is not a C identifier")
        _require(len(self.grid) == len(self.block) == 3, "grid and block have three axes")
        _require(0 < math.prod(self.block) <= 1024, "a workgroup has from 1 to 1024 lanes")

    @property
    def arrays(self) -> list[str]:
        """The names of the arrays whose addresses it takes."""
        return [each.buffer for each in self.parameters if isinstance(each, Pointer)]


@dataclass(frozen=True)
class Variant:
    """The launches, in order, for the shapes that pass every guard. A tensor with no layout is element-aligned."""

    guards: tuple[Guard, ...]
    launches: tuple[Launch, ...]
    layouts: tuple[Layout, ...] = ()
    scratch: tuple[ScratchBuffer, ...] = ()
    scratch_bytes: Expression = 0

    def __str__(self) -> str:
        return " and ".join(map(str, self.guards)) or "any shape"


@dataclass(frozen=True)
class IdUse:
    """Says what an i32 argument means, for the tools that make up inputs. No launch depends on it.

    The argument names a `row`, `expert`, `page`, `slot` or `paged slot`, of which there are `limit`. Or it is a
    `length` or an `end`, of at most `limit`.
    """

    argument: str
    role: str
    limit: Expression


@dataclass(frozen=True)
class Bound:
    """A call in which `least` is greater than `most` is refused: a slice would not fit, or a size not be positive."""

    least: Expression
    most: Expression

    def __str__(self) -> str:
        return f"{self.most} >= {self.least}"


@dataclass(frozen=True)
class Kernel:
    """A kernel's signature and variants. A call takes the first variant whose guards hold.

    `fixed_dims` are the source's dimensions that were specialised, and so are integers in the shapes. `error_bound` is
    the relative error allowed against a float64 reference. `fixed_types` are the types that a generic kernel's
    parameters stand for.
    """

    name: str
    arguments: tuple[Tensor, ...]
    results: tuple[Tensor, ...]
    variants: tuple[Variant, ...]
    fixed_dims: Mapping[str, int] = field(default_factory=dict)
    error_bound: float | None = None
    id_uses: tuple[IdUse, ...] = ()
    fixed_types: Mapping[str, str] = field(default_factory=dict)
    bounds: tuple[Bound, ...] = ()

    def __post_init__(self) -> None:
        _require(bool(self.results or self.written), f"kernel '{self.name}' has no result")
        _require(all(result.shape for result in self.results), f"a result of '{self.name}' has no axes")
        _require(any(argument.shape for argument in self.arguments), f"kernel '{self.name}' takes no tensor")
        self._require_bound(size for tensor in self.tensors for size in tensor.shape)
        self._require_bound(size for bound in self.bounds for size in (bound.least, bound.most))
        self._require_bound(argument.written_if or 0 for argument in self.written)
        self._require_bound(use.limit for use in self.id_uses)
        ids = [argument.name for argument in self.arguments if argument.type == "i32"]
        _require(all(use.argument in ids for use in self.id_uses), "only an i32 argument can be used as ids")
        for variant in self.variants:
            self._check(variant)

    @property
    def tensors(self) -> tuple[Tensor, ...]:
        return self.arguments + self.results

    @property
    def written(self) -> tuple[Tensor, ...]:
        """The arguments that the kernel changes in place."""
        return tuple(argument for argument in self.arguments if argument.written_if is not None)

    @property
    def scalars(self) -> dict[int, Tensor]:
        """The scalar arguments, by their places among the `arrays`."""
        return {list(self.arrays).index(each.name): each for each in self.arguments if not each.shape}

    @property
    def arrays(self) -> dict[str, int]:
        """The arrays of all the kernel's tensors, in order, each with the bytes of its elements."""
        return {name: itemsize for tensor in self.tensors for name, itemsize in tensor.arrays.items()}

    @property
    def result_arrays(self) -> list[str]:
        """The names of the results' arrays, which come last in `arrays`."""
        return [name for result in self.results for name in result.arrays]

    @property
    def written_arrays(self) -> list[str]:
        return [argument.name for argument in self.written] + self.result_arrays

    @property
    def dims(self) -> tuple[str, ...]:
        """The run-time dimensions, in order of appearance."""
        return tuple(dict.fromkeys(size for each in self.arguments for size in each.shape if isinstance(size, str)))

    def _check(self, variant: Variant) -> None:
        ranks = {tensor.name: len(tensor.shape) for tensor in self.tensors if not tensor.parts}
        arrays = [name for tensor in self.tensors if tensor.shape for name in tensor.arrays]
        buffers = arrays + [buffer.name for buffer in variant.scratch]
        scalars = [argument.name for argument in self.arguments if not argument.shape]
        _require_distinct(buffers + scalars, "buffers")
        for layout in variant.layouts:
            _require(layout.tensor in arrays, f"a layout names '{layout.tensor}', which is no argument or result")
        sizes = [variant.scratch_bytes, *(dim for guard in variant.guards for dim in guard.dims)]
        sizes += [size for buffer in variant.scratch for size in (buffer.size, buffer.offset)]
        for launch in variant.launches:
            sizes += launch.grid
            maps = [each for each in launch.parameters if isinstance(each, TensorMap)]
            sizes += [size for each in maps for size in each.sizes]
            for parameter in (*launch.parameters, *(stride for each in maps for stride in each.strides)):
                match parameter:
                    case Pointer(buffer) | TensorMap(buffer):
                        _require(buffer in buffers, f"{launch.symbol} takes the unknown buffer '{buffer}'")
                    case Stride(tensor, axis):
                        exists = 0 <= axis < ranks.get(tensor, 0) - 1
                        _require(exists, f"{launch.symbol} takes stride {axis} of '{tensor}', which has none")
                    case Scalar(value):
                        sizes.append(value)
                    case Number(argument):
                        _require(argument in scalars, f"{launch.symbol} takes the unknown scalar '{argument}'")
        self._require_bound(sizes)

    def _require_bound(self, expressions: Iterable[Expression]) -> None:
        unbound = {dim for expression in expressions for dim in dims_in(expression)} - set(self.dims)
        _require(not unbound, f"no argument of '{self.name}' has the dimension {', '.join(sorted(unbound))}")


@dataclass(frozen=True)
class Manifest:
    target: str
    platform: str
    kernels: tuple[Kernel, ...]

    def __post_init__(self) -> None:
        _require(self.platform in CODE_SUFFIXES, f"the platform is hip or cuda, not '{self.platform}'")
        _require_distinct([kernel.name for kernel in self.kernels], "kernels")
        has_maps = any(isinstance(each, TensorMap) for launch in self.launches for each in launch.parameters)
        _require(self.platform == "cuda" or not has_maps, "only CUDA has tensor maps")

    @property
    def launches(self) -> list[Launch]:
        return [launch for kernel in self.kernels for variant in kernel.variants for launch in variant.launches]

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **records.to_json(self)}

    @staticmethod
    def from_json(value: Mapping[str, object]) -> Manifest:
        fields = dict(value)
        version = fields.pop("format_version", None)
        if type(version) is not int or version < 1:
            raise ValueError("it has no format_version")
        if version > FORMAT_VERSION:
            raise ValueError(
                f"it has format version {version}, and this Wavesmith reads up to {FORMAT_VERSION}; upgrade Wavesmith"
            )
        return records.from_json(Manifest, fields, "manifest")


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def _require_distinct(names: list[str], what: str) -> None:
    for name in names:
        _require(names.count(name) == 1, f"two {what} are named '{name}'")
