"""The base class of graph ops. The frontend, the verifier, `fuse` and the reference evaluator all work from it."""

from __future__ import annotations

import dataclasses
import enum
import functools
import itertools
import re
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar, dataclass_transform

from wavesmith.ir.graph.rules import Array, Attributes, RuleError, options_of
from wavesmith.ir.graph.schedule import Field
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import NUMBER, Shape, TensorType, check_type
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

T = TypeVar("T")

SEGMENTS = "operandSegmentSizes"
"""MLIR's attribute that says which optional operands are given, if an op has several."""
OPS: dict[str, type[Op]] = {}
"""Every op, by its name in the `ws` dialect. Defining a class adds it."""


class Trait(enum.Flag):
    """How an op fuses. An op with no trait may share any launch that has no matmul or attention."""

    ELEMENTWISE = enum.auto()
    """Each element needs only the same element of each operand, so the op can join an epilogue."""
    CONTRACTION = enum.auto()
    """It is a matmul or attention: it starts a launch, whose epilogue is the elementwise ops on its result."""
    REDUCES = enum.auto()
    """Each element of its result depends on a whole row of its first operand."""
    VIEW = enum.auto()
    """It gives other indices to the elements of its operand, and stands between the launches."""
    READS_MEMORY = enum.auto()
    """It reads its operands from memory, so they must come from an earlier launch."""
    LOOKS_UP = enum.auto()
    """It only loads each element, so it can join the one epilogue that uses it."""
    OWN_LAUNCH = enum.auto()
    """No op but a `stage` may share its launch."""
    ONCE_A_LAUNCH = enum.auto()
    """A launch holds at most one op of this kind."""
    SHARES_SEARCH = enum.auto()
    """It shares a launch with the other ops of this trait that have the same operand."""
    EXACT = enum.auto()
    """It only moves elements, and so adds no error."""
    ANY_LENGTH = enum.auto()
    """Its code need not know the length of any row, so that may be a run-time dimension."""
    ACROSS_LANES = enum.auto()
    """Lanes trade their elements for it, so a lane can compute its own piece of a row and no other."""
    REREADS = enum.auto()
    """A lane computes other pieces of its operand's row too."""
    WALKS_TOKENS = enum.auto()
    """A lane computes it for several consecutive tokens, so only the elementwise ops on its result share its launch."""
    RECURRENCE = enum.auto()
    """It carries a state from token to token, in a loop of tile IR."""
    BY_PRODUCT = enum.auto()
    """It is a second result of the op that computes its operand. That op's launch stores it, and cannot use it."""
    INTERNAL = enum.auto()
    """A kernel cannot return its result."""


class Application(Protocol):
    """An op in a graph: a value of the frontend, or a node of the IR."""

    @property
    def attributes(self) -> Attributes: ...
    @property
    def operand_types(self) -> list[TensorType]: ...
    @property
    def type(self) -> TensorType: ...


@dataclass_transform(eq_default=False)
class Op:
    """A subclass `RmsNormOp` defines `ws.rms_norm`. It becomes a dataclass, whose fields are the op's attributes.

    An instance is one use of the op. Methods that take operands get them by name, and raise RuleError for a fault.
    """

    kind: ClassVar[str]
    operands: ClassVar[tuple[str, ...]] = ("x",)
    optional_operands: ClassVar[tuple[str, ...]] = ()
    traits: ClassVar[Trait] = Trait(0)
    updates: ClassVar[str | None] = None
    """The operand that it changes in place, which must be an argument of the kernel or a view of one."""
    run_time_rows: ClassVar[tuple[str, ...]] = ()
    """The operands whose last dimension need not be specialised."""
    from_memory: ClassVar[tuple[str, ...]] = ()
    """The operands that must come from an earlier launch, for an op that can take its others from its own."""
    stacked: ClassVar[tuple[str, ...]] = ()
    """The operands that may be [E, N, K] in a format of several tensors."""
    takes_column_order: ClassVar[bool] = False
    """Whether its function allows for weights whose columns are stored in another order."""
    schedule: ClassVar[Mapping[str, Field]] = {}

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, eq=False, repr=False)
        if cls.__name__.endswith("Op"):
            cls.kind = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__.removesuffix("Op")).lower()
            if OPS.setdefault(cls.kind, cls) is not cls:
                raise TypeError(f"the op '{cls.kind}' is defined twice")

    # What an op defines.

    def infer(self, *args: Any, **operands: Any) -> TensorType:
        """Checks the operands' types and returns the result's. It takes from `self.result` what they leave open."""
        raise NotImplementedError

    def reference(self, *args: Any, **operands: Any) -> Array:
        """Computes the result in NumPy, from float64 values and i32 ids."""
        raise NotImplementedError

    def evaluate(self, *args: Any, **operands: Any) -> Any:
        """Computes the result from `Stored` operands. An op defines this in place of `reference` to see the bytes."""
        stored: Mapping[str, Stored] = operands
        return self.reference(**{name: each.values() for name, each in stored.items()})

    def updated(self, *args: Any, **operands: Any) -> Array:
        """Computes the new contents of the operand that it `updates`, from `Stored` operands."""
        raise NotImplementedError

    def by_product(self, *args: Any, **operands: Any) -> Array:
        """Computes its second result as `reference` does its first, if an op with that trait can stand for one."""
        raise NotImplementedError

    @classmethod
    def multiplied_type(cls, operands: Sequence[TensorType]) -> TensorType:
        """Returns the type in which a contraction or a recurrence multiplies its first operand."""
        return operands[0]

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        """Returns the traits of one use, for an op whose traits depend on its types or attributes."""
        return cls.traits

    def specialised(self) -> Shape:
        """Returns the sizes that its code must know, besides the lengths of rows."""
        return ()

    def margins(self) -> Iterable[Size]:
        """Yields sizes that a call must not make negative."""
        return ()

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        """Returns products of dimensions, each with the values at which other code becomes the best."""
        return []

    def lane_multiple(self, length: int) -> int:
        """Returns the count of consecutive elements that one lane must hold, in a launch with rows of this length."""
        return 1

    def lane_group(self) -> int:
        """Returns the count of consecutive elements that lanes of one wave must hold between them, in equal parts."""
        return 1

    def id_limits(self) -> Iterable[tuple[str, str, Expression]]:
        """Yields each i32 operand's name, what its entries count or index, and how many of those there are."""
        return ()

    def check_use(self, user: Op, operand: str) -> None:
        """Refuses an op that cannot take this one's result as the operand of that name."""

    def describe(self) -> str:
        """Returns what `explain` calls this use."""
        return self.kind

    # What follows from that.

    @classmethod
    def of(cls, node: Application) -> Self:
        """Reads one use of this op."""
        return cls.applied(node.operand_types, node.attributes, node.type)

    @classmethod
    def applied(cls, operands: Sequence[TensorType], attributes: Attributes, result: TensorType = NUMBER) -> Self:
        """Makes a use, with the operands' `types` by name and the `result` that is asked for."""
        op = options_of(cls, attributes, cls.kind)
        op._set_types(cls.named(operands, attributes), result)
        return op

    def _set_types(self, types: Mapping[str, TensorType], result: TensorType) -> None:
        self.types, self.result = types, result

    @classmethod
    def named(cls, operands: Sequence[T], attributes: Attributes) -> dict[str, T]:
        """Gives each operand of a use its name."""
        names: Iterable[str] = (cls.operands + cls.optional_operands)[: max(len(operands), len(cls.operands))]
        if len(cls.optional_operands) > 1:
            names = itertools.compress(cls.operands + cls.optional_operands, attributes[SEGMENTS])
        return dict(zip(names, operands, strict=True))

    @classmethod
    @functools.cache
    def declared_attributes(cls) -> dict[str, tuple[Any, bool]]:
        """Returns the annotation of each attribute, and whether it is required."""
        hints, fields = typing.get_type_hints(cls), dataclasses.fields(cls)  # type: ignore[arg-type]
        return {field.name: (hints[field.name], field.default is dataclasses.MISSING) for field in fields}

    @classmethod
    def sizes_among(cls, attributes: Attributes) -> dict[str, Size]:
        """Picks the attributes that are sizes, and so may name dimensions."""
        names = (name for name, (kind, _) in cls.declared_attributes().items() if kind in (Size, Size | None))
        return {name: attributes[name] for name in names if name in attributes}

    @classmethod
    def known_rows(cls, node: Application) -> list[TensorType]:
        """Returns the types of a use whose rows must have a fixed length. Each id counts as a row by itself."""
        types = {**cls.named(node.operand_types, node.attributes), "": node.type}
        kept = [type for name, type in types.items() if type.shape and name not in cls.run_time_rows]
        return [type for type in kept if type.format or not (type.holds_ids or Trait.ANY_LENGTH in cls.traits)]

    def checked(self) -> TensorType:
        """Returns the result's type, after the checks that all ops share and this op's own."""
        for name, type in self.types.items():
            if type.has_tensors and len(type.shape) > 2 and name not in self.stacked:
                raise RuleError(f"{type} is made of several tensors for each expert, which only the matmuls take")
        result = self.infer(**self.types)
        check_type(result)
        return result
