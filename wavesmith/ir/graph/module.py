"""Typed views of graph IR. They hold no state: every read and write goes to the live MLIR ops."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from mlir import ir

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.formats.format import Format
from wavesmith.formats.parser.declarations import parse_format
from wavesmith.ir.attributes import from_attribute, to_attribute
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.mlir_types import from_mlir, to_mlir
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.ops.matmul import Matmul
from wavesmith.ir.graph.schedule import PERMISSIONS
from wavesmith.ir.graph.types import Guard, Range, Shape, TensorType, product_range
from wavesmith.ir.locations import error_at, part_of
from wavesmith.runtime.records import MismatchError, conform

__all__ = ["Function", "Graph", "Guard", "Launch", "Node", "Pin", "Tensor", "TensorType", "error_at"]

T = TypeVar("T")

LAUNCH = "scf.execute_region"


def operations(parent: ir.Operation) -> list[ir.Operation]:
    """Returns the ops directly inside an op."""
    # The bindings end each iteration with a C++ exception, which costs more than a short loop.
    if len(regions := parent.regions) == 1 and len(blocks := regions[0].blocks) == 1:
        return [op.operation for op in blocks[0]]
    return [op.operation for region in regions for block in region for op in block]


def _last(parent: ir.Operation) -> ir.Operation:
    return parent.regions[0].blocks[0].operations[-1].operation


class Attributed:
    op: ir.Operation

    @property
    def location(self) -> ir.Location:
        return self.op.location

    @overload
    def get(self, key: str) -> Any: ...
    @overload
    def get(self, key: str, kind: type[T]) -> T | None: ...
    def get(self, key: str, kind: Any = object) -> Any:
        """Reads an attribute as plain data, or as a `kind` such as a dataclass. Returns None if it is absent."""
        if key not in self.op.attributes:
            return None
        try:
            return conform(from_attribute(self.op.attributes[key]), kind, key)
        except MismatchError as error:
            raise error_at(self, str(error)) from None

    def require(self, key: str, kind: type[T]) -> T:
        if (value := self.get(key, kind)) is None:
            raise error_at(self, f"this {self.op.name} lacks the attribute '{key}'")
        return value

    def set(self, key: str, value: object) -> None:
        """Stores plain data or a dataclass. None removes the attribute."""
        if value is not None:
            self.op.attributes[key] = to_attribute(value)
        elif key in self.op.attributes:
            del self.op.attributes[key]


@dataclass(frozen=True)
class Pin:
    value: int | str
    location: ir.Location


@dataclass(frozen=True)
class Tensor:
    """An SSA value. Inside a launch it is a node's result; outside, one of the launch's outputs."""

    value: ir.Value
    function: Function = field(compare=False, repr=False)

    @property
    def location(self) -> ir.Location:
        return self.value.location

    @property
    def type(self) -> TensorType:
        try:
            return self.function.graph.type_of(self.value.type)
        except MismatchError as error:
            raise error_at(self, str(error)) from None

    @property
    def is_argument(self) -> bool:
        return isinstance(self.value.owner, ir.Block)

    @property
    def launch(self) -> Launch | None:
        """The launch that this is an output of."""
        if self.is_argument or self.value.owner.operation.name != LAUNCH:
            return None
        return Launch(self.value.owner.operation, self.function)

    @property
    def producer(self) -> Node | None:
        """The node that computes this, in whichever launch. None for an argument."""
        if launch := self.launch:
            inner = _last(launch.op).operands[ir.OpResult(self.value).result_number]
            return Tensor(inner, self.function).producer
        return None if self.is_argument else Node(self.value.owner.operation, self.function)

    @property
    def name(self) -> str | None:
        """What the source calls this, if anything."""
        if producer := self.producer:
            return producer.name
        return self.function.argument_names[self.function.arguments.index(self)]

    @property
    def views(self) -> list[Node]:
        """The views that lead from its source to this tensor, last first."""
        views, tensor = [], self
        while not tensor.is_argument and not tensor.launch and (node := tensor.producer) and node.is_view:
            views.append(node)
            (tensor,) = node.operands
        return views

    @property
    def source(self) -> Tensor:
        """The argument or the computed tensor that this is, or is a view of."""
        return views[-1].operands[0] if (views := self.views) else self

    @property
    def is_used(self) -> bool:
        return any(True for _ in self.value.uses)


@dataclass(frozen=True)
class Node(Attributed):
    op: ir.Operation
    function: Function = field(compare=False, repr=False)

    @property
    def kind(self) -> str:
        return str(self.op.name).removeprefix("ws.")

    @property
    def definition(self) -> Op:
        """Its op, with this node's attributes and types."""
        return OPS[self.kind].of(self)

    def has(self, traits: Trait) -> bool:
        """Whether its op has any of these traits."""
        return bool(OPS[self.kind].traits_of(self) & traits)

    @property
    def is_scalar(self) -> bool:
        """Whether it yields one number. Each launch that needs such an op has a copy of it."""
        return not self.op.result.type.rank

    @property
    def is_elementwise(self) -> bool:
        return self.has(Trait.ELEMENTWISE)

    @property
    def is_contraction(self) -> bool:
        return self.has(Trait.CONTRACTION)

    @property
    def is_matmul(self) -> bool:
        return issubclass(OPS[self.kind], Matmul)

    @property
    def is_view(self) -> bool:
        return self.has(Trait.VIEW)

    @property
    def reduces(self) -> bool:
        return self.has(Trait.REDUCES)

    @property
    def encodes_losslessly(self) -> bool:
        return self.kind == "quantize" and self.type.needs_coder

    @property
    def updated(self) -> Tensor | None:
        """The operand that it changes in place."""
        op = OPS[self.kind]
        return self.operands[op.operands.index(op.updates)] if op.updates else None

    @property
    def named_operands(self) -> dict[str, Tensor]:
        return OPS[self.kind].named(self.operands, self.attributes)

    @property
    def operands(self) -> list[Tensor]:
        return [Tensor(value, self.function) for value in self.op.operands]

    @property
    def operand_types(self) -> list[TensorType]:
        return [operand.type for operand in self.operands]

    @property
    def attributes(self) -> dict[str, Any]:
        return {key: self.get(key) for key in self.op.attributes}

    @property
    def result(self) -> Tensor:
        return Tensor(self.op.result, self.function)

    @property
    def type(self) -> TensorType:
        return self.result.type

    @property
    def name(self) -> str | None:
        return self.get("name", str)

    @property
    def launch(self) -> Launch | None:
        parent = self.op.parent.operation
        return Launch(parent, self.function) if parent.name == LAUNCH else None

    @property
    def pins(self) -> dict[str, Pin]:
        pinned = (self.get("pinned", dict[str, int | str]) or {}).items()
        own = ((name, value) for name, value in pinned if value != "auto" and name not in PERMISSIONS)
        return {name: Pin(value, part_of(self.location, name)) for name, value in own}

    @property
    def permissions(self) -> list[str]:
        """What its schedule allows, without asking for it."""
        pinned = self.get("pinned", dict[str, int | str]) or {}
        return [name for name in PERMISSIONS if pinned.get(name) == "true"]

    @property
    def accumulate(self) -> str:
        """The narrowest type that a matmul may sum in. A schedule wins over the op's own option."""
        pin = self.pins.get("accumulate")
        return str(pin.value) if pin else self.get("accumulate", str) or "f32"

    @property
    def is_batch_invariant(self) -> bool:
        return (pin := self.pins.get("batch_invariant")) is not None and pin.value == "true"

    def set_operand(self, position: int, tensor: Tensor) -> None:
        self.op.operands[position] = tensor.value

    def retype(self, element: str, shape: Shape) -> None:
        with self.op.context, self.location:
            self.op.result.set_type(to_mlir(TensorType(element, shape)))


@dataclass(frozen=True)
class _Reasons:
    by: str
    why: list[str]


class Reasoned(Attributed):
    """An op on which passes record their reasons."""

    @property
    def reasons(self) -> dict[str, list[str]]:
        """Why each pass decided as it did, in the order that they ran."""
        return {entry.by: entry.why for entry in self.get("ws.reasons", list[_Reasons]) or []}

    def explain(self, pass_name: str, reasons: Sequence[str]) -> None:
        merged = self.reasons | {pass_name: list(reasons)}
        self.set("ws.reasons", [_Reasons(by, why) for by, why in merged.items()])


@dataclass(frozen=True)
class Launch(Reasoned):
    """The nodes that one GPU kernel computes."""

    op: ir.Operation
    function: Function = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.require("ws.launch", str)

    @property
    def nodes(self) -> list[Node]:
        return [Node(op, self.function) for op in operations(self.op)[:-1]]

    @property
    def contractions(self) -> list[Node]:
        return [node for node in self.nodes if node.is_contraction]

    @property
    def is_recurrence(self) -> bool:
        return any(node.has(Trait.RECURRENCE) for node in self.nodes)

    @property
    def has_tiles(self) -> bool:
        """Whether it is lowered through tile IR."""
        return bool(self.contractions) or self.is_recurrence

    @property
    def matmuls(self) -> list[Node]:
        return [node for node in self.nodes if node.is_matmul]

    @property
    def prologue(self) -> list[Node]:
        """What a matmul does to its own activations: nothing, a quantize, or an rms_norm and its cast or quantize."""
        nodes, matmuls = self.nodes, self.matmuls
        for kinds in (["quantize"], ["rms_norm", "cast"], ["rms_norm", "quantize"]) if matmuls else ():
            chain = nodes[: len(kinds)]
            if [node.kind for node in chain] == kinds and matmuls[0].operands[0] == chain[-1].result:
                return chain if len(chain) == 1 or chain[1].operands[0] == chain[0].result else []
        return []

    @property
    def inputs(self) -> list[Tensor]:
        """The tensors that it reads from outside, in the order of first use."""
        nodes = self.nodes
        inner = {node.result for node in nodes}
        return list(dict.fromkeys(operand for node in nodes for operand in node.operands if operand not in inner))

    @property
    def epilogue_inputs(self) -> list[Tensor]:
        """The inputs that ops other than its matmuls or attention read, in the order of first use."""
        inputs, prologue = self.inputs, self.prologue
        others = (node for node in self.nodes if not node.is_contraction and node not in prologue)
        read = (operand for node in others for operand in node.operands)
        return list(dict.fromkeys(operand for operand in read if operand in inputs))

    @property
    def outputs(self) -> list[Tensor]:
        return [Tensor(value, self.function) for value in self.op.results]

    @property
    def caches(self) -> list[Tensor]:
        """The inputs that it stores in."""
        return [cache for node in self.nodes if (cache := node.updated)]

    @property
    def yielded(self) -> list[Tensor]:
        """For each output, the node's result that it is."""
        return [Tensor(value, self.function) for value in _last(self.op).operands]


@dataclass(frozen=True)
class Function(Attributed):
    """One variant of a kernel: its code for the shapes that its guards admit."""

    op: ir.Operation
    graph: Graph = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.require("sym_name", str)

    @property
    def kernel(self) -> str:
        return self.require("ws.kernel", str)

    @property
    def guards(self) -> list[Guard]:
        return self.require("ws.guards", list[Guard])

    @property
    def arguments(self) -> list[Tensor]:
        return [Tensor(value, self) for value in self.op.regions[0].blocks[0].arguments]

    @property
    def argument_names(self) -> list[str]:
        names = [entry.get("ws.name") for entry in self.get("arg_attrs", list[dict[str, str]]) or []]
        if None in names or len(names) != len(self.arguments):
            raise error_at(self, "every argument needs the attribute 'ws.name'")
        return [str(name) for name in names]

    @property
    def terminator(self) -> ir.Operation:
        return _last(self.op)

    @property
    def results(self) -> list[Tensor]:
        return [Tensor(value, self) for value in self.terminator.operands]

    @property
    def launches(self) -> list[Launch]:
        return [Launch(op, self) for op in operations(self.op) if op.name == LAUNCH]

    @property
    def nodes(self) -> list[Node]:
        """Every node in order, whether in a launch or not."""
        return list(self._nodes())

    @property
    def stores(self) -> list[Node]:
        return [node for node in self.nodes if node.updated]

    def _nodes(self) -> Iterator[Node]:
        for op in operations(self.op)[:-1]:
            yield from Launch(op, self).nodes if op.name == LAUNCH else [Node(op, self)]

    def rows_range(self, type: TensorType) -> Range:
        """Returns the fewest and the most rows that a tensor has in this variant, over all its leading dimensions."""
        return product_range(self.guards, type.shape[:-1])


@dataclass(frozen=True)
class _Declaration(Attributed):
    op: ir.Operation

    def format(self) -> Format:
        name = self.require("name", str)
        try:
            declared = parse_format(self.require("declaration", str), "declaration")
        except CompileError as error:
            raise error_at(self, f"the declaration of '{name}' is not valid", str(error).split("\n")[0]) from None
        if declared.name != name:
            raise error_at(self, f"this format is named '{name}' but declares '{declared.name}'")
        return declared


class Graph(Attributed):
    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.op = module.operation
        formats: dict[str, Format] = {}
        for op in operations(self.op):
            if op.name == "ws.format":
                declared = _Declaration(op).format()
                if formats.setdefault(declared.name, declared) != declared:
                    raise error_at(op, f"format '{declared.name}' is declared twice")
        self.formats: Mapping[str, Format] = formats
        self._types: dict[ir.Type, TensorType] = {}

    def type_of(self, type: ir.Type) -> TensorType:
        """Converts an MLIR type. Those never change, so each is converted once."""
        if type not in self._types:
            self._types[type] = from_mlir(type, self.formats)
        return self._types[type]

    @property
    def target(self) -> str:
        """The name that `targets.load` knows the chip by. A user's chip is described in the module itself."""
        name, chip = self.require("ws.target", str), self.get("ws.chip", dict[str, object])
        try:
            return name if chip is None else targets.described(name, chip).name
        except ValueError as error:
            raise error_at(self, f"ws.chip is not valid: {error}") from None

    @property
    def functions(self) -> list[Function]:
        return [Function(op, self) for op in operations(self.op) if op.name == "func.func"]
