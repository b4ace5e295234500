"""A thin typed layer over MLIR's builders for the body of one `gpu.func`."""

from __future__ import annotations

import contextlib
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlir import ir

from wavesmith.ir.lane.phases import PHASE, mark_only_starts
from wavesmith.ir.lane.value import F32, I32, Operand, Type, Value

NAME = "lane.name"
"""The attribute that names an op's result, or a function's or loop's values, in emitted source."""
MOST_REGISTERS = "lane.most_registers"
"""The attribute of a function that bounds a lane's registers, for an assembler that would otherwise take all."""
BESIDE_MMAS = "lane.beside_mmas"
"""The attribute of a function whose vector instructions are to run beside MMAs, which some packed ones cannot."""
SELDOM = "lane.seldom"
"""The attribute of a branch whose condition is seldom true."""
UNVECTORIZED = "lane.unvectorized"
"""The attribute of a function whose scalar arithmetic LLVM must not pair up, since that would lose fused forms."""
TENSOR_MAP = "lane.tensor_map"
"""The attribute of an argument that points at a tensor map, which is passed by value."""
MERGES_WITH = "lane.merges_with"
"""The attribute of a function that may share a launch with others whose attribute is the same."""
MEMBER = "lane.member"
"""The attribute of a branch whose first arm was the function of this name, until `merge-launches`."""
_WITHOUT_PHASE = ("scf.for", "scf.yield", "gpu.return")


def new_function(symbol: str, threads: int, arguments: Sequence[tuple[Any, Any]]) -> Any:
    """Returns a `gpu.func` with an empty block. Each argument is a type and its attributes."""
    types = [type for type, _ in arguments]
    attributes = {
        "sym_name": ir.StringAttr.get(symbol),
        "function_type": ir.TypeAttr.get(ir.FunctionType.get(types, [])),
        "arg_attrs": ir.ArrayAttr.get([own for _, own in arguments]),
        "known_block_size": ir.DenseI32ArrayAttr.get([threads, 1, 1]),
        "workgroup_attributions": ir.Attribute.parse("0 : i64"),
        "gpu.kernel": ir.UnitAttr.get(),
    }
    function = ir.Operation.create("gpu.func", attributes=attributes, regions=1)
    ir.Block.create_at_start(function.regions[0], types)
    return function


@dataclass
class Loop:
    """An open loop. `carry` holds the values that enter an iteration; assign to it those that enter the next."""

    index: Value
    carry: list[Value]
    results: list[Value] = field(default_factory=list)


class Builder:
    """Builds each pure op once in a scope, and in the end drops those that nothing uses."""

    def __init__(self, block: Any) -> None:
        self._entry = block
        self._point = ir.InsertionPoint(block)
        self._known: ChainMap[Hashable, Value] = ChainMap()
        self._removable: list[Any] = []
        self._types: dict[Type, Any] = {}
        self._entries: dict[Value, list[Value]] = {}
        self._cast_from: dict[Value, Value] = {}
        self.halved: dict[tuple[Value, Value], Value] = {}
        """The words that pairs of bf16 came from. LLVM cannot tell that rounding those again changes nothing."""
        self.phase: str | None = None
        """What the ops that are built from now on are for."""

    def keep_scalar(self) -> None:
        self._entry.owner.attributes[UNVECTORIZED] = ir.UnitAttr.get()

    def mlir_type(self, type: Type) -> Any:
        if type not in self._types:
            self._types[type] = ir.Type.parse(str(type))
        return self._types[type]

    def emit(self, name: str, results: Sequence[Type], *operands: Value, regions: int = 0, **attributes: Any) -> Any:
        if self.phase is not None and name not in _WITHOUT_PHASE:
            attributes[PHASE] = self.phase
        return ir.Operation.create(
            name,
            [self.mlir_type(type) for type in results],
            [operand.handle for operand in operands],
            {key: _attribute(value) for key, value in attributes.items()},
            regions=regions,
            ip=self._point,
        )

    def pure(self, name: str, type: Type, *operands: Value, **attributes: Any) -> Value:
        key = (name, type, operands, *attributes.values())
        if (value := self._known.get(key)) is None:
            op = self.emit(name, [type], *operands, **attributes)
            self._removable.append(op)
            value = self._known[key] = Value(self, op.result, type)
        return value

    def effect(self, name: str, type: Type, *operands: Value, **attributes: Any) -> Value:
        """Builds an op with a result and side effects, so that it is neither shared nor dropped."""
        return Value(self, self.emit(name, [type], *operands, **attributes).result, type)

    def constant(self, number: float, type: Type = I32) -> Value:
        """Returns a scalar constant, or a vector with that number in every entry."""
        known = None if type.is_float else int(number) % (1 << type.element.bits)
        key = (type, float(number).hex() if known is None else known)
        if key not in self._known.maps[-1]:
            element = self.mlir_type(type.element)
            if known is None:
                value = ir.FloatAttr.get(element, float(number))
            else:
                value = ir.IntegerAttr.get(element, known - (known >> 63 << 64))
            if type.length > 1:
                value = ir.DenseElementsAttr.get_splat(self.mlir_type(type), value)
            top = ir.InsertionPoint.at_block_begin(self._entry)
            op = ir.Operation.create("arith.constant", [self.mlir_type(type)], attributes={"value": value}, ip=top)
            self._removable.append(op)
            self._known.maps[-1][key] = Value(self, op.result, type, known if type.length == 1 else None)
        return self._known.maps[-1][key]

    def position(self, op: str) -> Value:
        """Returns the result of `gpu.thread_id` or `gpu.block_id`."""
        index = self.pure(op, Type("index"), dimension=ir.Attribute.parse("#gpu<dim x>"))
        return self.pure("arith.index_castui", I32, index)

    def take(self, ops: Sequence[Any]) -> Any:
        """Moves ops to here, and returns the op that now holds them."""
        for op in ops:
            self._point.insert(op.detach_from_parent())
        return self._point.block.owner.operation

    def name(self, value: Value, name: str) -> None:
        if value.constant is None and isinstance(value.handle, ir.OpResult):
            op = value.handle.owner
            if NAME not in op.attributes and not op.regions:
                op.attributes[NAME] = ir.StringAttr.get(name)

    def vector(self, entries: Sequence[Value]) -> Value:
        if len(entries) == 1:
            return entries[0]
        vector = self.pure("vector.from_elements", entries[0].type.times(len(entries)), *entries)
        self._entries[vector] = list(entries)
        return vector

    def entries(self, vector: Value) -> list[Value]:
        if vector.type.length == 1:
            return [vector]
        return list(self._entries.get(vector, ())) or [
            self.pure("vector.extract", vector.type.element, vector, static_position=ir.DenseI64ArrayAttr.get([index]))
            for index in range(vector.type.length)
        ]

    def bitcast(self, value: Value, type: Type) -> Value:
        value = self._cast_from.get(value, value)
        if value.type == type:
            return value
        cast = self.pure("llvm.bitcast", type, value)
        self._cast_from[cast] = value
        return cast

    def halves(self, word: Value) -> tuple[Value, Value]:
        """Returns the two bf16 of a word as f32."""
        pair = (word << 16).bitcast(F32), (word & 0xFFFF0000).bitcast(F32)
        self.halved[pair] = word
        return pair

    def advance(self, pointer: Value, offset: Operand) -> Value:
        offset = offset if isinstance(offset, Value) else self.constant(offset)
        if offset.constant == 0:
            return pointer
        return self.pure(
            "llvm.getelementptr",
            pointer.type,
            pointer,
            offset,
            elem_type=ir.TypeAttr.get(self.mlir_type(Type("i8"))),
            rawConstantIndices=ir.DenseI32ArrayAttr.get([-(1 << 31)]),
            noWrapFlags=ir.IntegerAttr.get(self.mlir_type(I32), 3),
        )

    def read(self, pointer: Value, type: Type, alignment: int) -> Value:
        """Loads from memory that nothing writes during the launch, so equal loads are shared."""
        return self.pure("llvm.load", type, pointer, alignment=alignment)

    def load(self, pointer: Value, type: Type, alignment: int) -> Value:
        return self.effect("llvm.load", type, pointer, alignment=alignment)

    def store(self, pointer: Value, value: Value, alignment: int) -> None:
        self.emit("llvm.store", [], value, pointer, alignment=alignment)

    @contextlib.contextmanager
    def loop(
        self, name: str, count: int | Value, carry: Sequence[Value] = (), carried: Sequence[str] = (), **attributes: Any
    ) -> Iterator[Loop]:
        """Opens a loop of `count` iterations, which LLVM never unrolls. `carried` names the values of `carry`."""
        if count == 1:
            loop = Loop(self.constant(0), list(carry))
            yield loop
            loop.results = loop.carry
            return
        types = [value.type for value in carry]
        bounds = self.constant(0), count if isinstance(count, Value) else self.constant(count), self.constant(1)
        op = self.emit("scf.for", types, *bounds, *carry, regions=1, **attributes)
        op.attributes["loop_annotation"] = ir.Attribute.parse("#llvm.loop_annotation<unroll = <disable = true>>")
        op.attributes[NAME] = ir.ArrayAttr.get([ir.StringAttr.get(each) for each in (name, *carried)])
        with self._region(op, [I32, *types]) as (index, *inside):
            loop = Loop(index, inside)
            yield loop
            self.emit("scf.yield", [], *loop.carry)
        loop.results = [Value(self, result, type) for result, type in zip(op.results, types, strict=True)]

    @contextlib.contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        if condition.constant == 1:
            yield
            return
        with self._arm(self.emit("scf.if", [], condition, regions=2), 0):
            yield

    def either(self, condition: Value) -> list[contextlib.AbstractContextManager[None]]:
        """Returns a context for each arm of one branch. Both must be entered."""
        op = self.emit("scf.if", [], condition, regions=2)
        return [self._arm(op, index) for index in range(2)]

    @contextlib.contextmanager
    def _arm(self, op: Any, index: int) -> Iterator[None]:
        with self._region(op, [], index):
            yield
            self.emit("scf.yield", [])

    def seldom(
        self,
        condition: Value,
        then: Callable[[], Sequence[Value]],
        usual: Sequence[Value],
        name: str,
        *,
        out_of_line: bool = False,
    ) -> list[Value]:
        """Returns `usual`, except in the lanes where the condition holds, which alone run what `then` builds."""
        return self.branch(
            condition, [value.type for value in usual], then, lambda: usual, name, out_of_line=out_of_line
        )

    def branch(
        self,
        condition: Value,
        types: Sequence[Type],
        then: Callable[[], Sequence[Value]],
        otherwise: Callable[[], Sequence[Value]],
        name: str,
        *,
        out_of_line: bool = False,
    ) -> list[Value]:
        """Returns values of these types, from the arm that each lane takes."""
        op = self.emit("scf.if", types, condition, regions=2)
        op.attributes[NAME] = ir.ArrayAttr.get([ir.StringAttr.get(name)] * len(types))
        if out_of_line:
            op.attributes[SELDOM] = ir.UnitAttr.get()
        for region, arm in enumerate((then, otherwise)):
            with self._region(op, [], region):
                self.emit("scf.yield", [], *arm())
        return [Value(self, result, type) for result, type in zip(op.results, types, strict=True)]

    @contextlib.contextmanager
    def _region(self, op: Any, types: Sequence[Type], index: int = 0) -> Iterator[list[Value]]:
        block = ir.Block.create_at_start(op.regions[index], [self.mlir_type(type) for type in types])
        outside = self._point, self._known
        self._point, self._known = ir.InsertionPoint(block), self._known.new_child()
        yield [Value(self, argument, type) for argument, type in zip(block.arguments, types, strict=True)]
        self._point, self._known = outside

    def finish(self) -> None:
        self.emit("gpu.return", [])
        for op in reversed(self._removable):
            if next(iter(op.result.uses), None) is None:
                op.erase()
        if self.phase is not None:
            mark_only_starts(self._entry)
        # Values refer to their builder, so these would all wait for the garbage collector.
        for held in (self._known, self._removable, self._entries, self._cast_from, self.halved):
            held.clear()


def _attribute(value: Any) -> Any:
    if isinstance(value, str):
        return ir.StringAttr.get(value)
    if isinstance(value, int):
        return ir.IntegerAttr.get(ir.IntegerType.get_signless(64), value)
    return value
