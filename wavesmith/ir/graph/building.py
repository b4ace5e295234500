"""The graph of a kernel before there is MLIR, while its dimensions still have their names."""

from __future__ import annotations

import contextlib
import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wavesmith.errors import CompileError
from wavesmith.formats.parser.source import Span
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.definition import OPS, SEGMENTS, Op, Trait
from wavesmith.ir.graph.rules import Attributes, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import NUMBER, TensorType
from wavesmith.lazy import np

MAX_VALUES = 1024
PARAMETER = "parameter"


class TooLargeError(CompileError):
    """A kernel has passed a limit on its size, so there is no sense in checking the rest of it."""


class Deferred(float):
    """A number that is computed from dimensions, for an attribute. It counts as 1 until they have sizes."""

    value: Value

    @staticmethod
    def of(value: Value) -> Deferred:
        number = Deferred(1)
        number.value = value
        return number


@dataclass(frozen=True, eq=False)
class Value:
    """A parameter of a kernel, or the result of an op."""

    kind: str
    type: TensorType
    span: Span = field(repr=False)
    operands: tuple[Value, ...] = field(default=(), repr=False)
    attributes: Attributes = field(default_factory=dict)
    deferred: Mapping[str, Value] = field(default_factory=dict, repr=False)
    """The attributes that are numbers computed from dimensions."""

    @property
    def definition(self) -> Op:
        return OPS[self.kind].of(self)

    @property
    def operand_types(self) -> list[TensorType]:
        return [operand.type for operand in self.operands]

    def has(self, traits: Trait) -> bool:
        """Whether it comes from an op that has any of these traits."""
        return self.kind != PARAMETER and bool(OPS[self.kind].traits_of(self) & traits)

    @property
    def updated(self) -> Value | None:
        """The operand that its op changes in place."""
        op = OPS.get(self.kind)
        return self.operands[op.operands.index(op.updates)] if op and op.updates else None

    @property
    def source(self) -> Value:
        """The parameter or the computed tensor that this is, or is a view of."""
        return self.operands[0].source if self.has(Trait.VIEW) else self

    @property
    def dims(self) -> list[str]:
        """The dimensions that its type, its operands and its attributes name."""
        given = [name for size in self._sizes.values() for name in sizes.names_in(size)]
        return [name for each in (self, *self.operands) for name in each.type.dims] + given + self.deferred_dims

    @property
    def deferred_dims(self) -> list[str]:
        return [name for number in self.deferred.values() for step in number.history for name in step.dims]

    @functools.cached_property
    def history(self) -> tuple[Value, ...]:
        """The values that it is computed from, each after its operands, and then itself."""
        found, waiting = dict[Value, None](), [self]
        while waiting:
            if missing := [operand for operand in waiting[-1].operands if operand not in found]:
                waiting.append(missing[0])
            else:
                found[waiting.pop()] = None
        return tuple(found)

    @property
    def is_fixed(self) -> bool:
        """Whether it is computed from numbers and dimensions alone."""
        return all(step.kind != PARAMETER for step in self.history)

    def number(self, known: Mapping[str, int]) -> float:
        """Computes a scalar that is fixed, given the sizes of its dimensions."""
        from wavesmith.ir.graph.stored import Stored

        found: dict[Value, Stored] = {}
        with np.errstate(all="ignore"):
            for step in self.history:
                operands = OPS[step.kind].named([found[each] for each in step.operands], step.attributes)
                found[step] = Stored(np.asarray(step.bound(known).evaluate(**operands)), step.type)
            return float(np.float32(found[self].data))

    def bound_attributes(self, known: Mapping[str, int]) -> Attributes:
        """Returns its attributes, with numbers in place of the known dimensions."""
        bound = {name: sizes.bound(size, known) for name, size in self._sizes.items()}
        return {**self.attributes, **bound, **{name: each.number(known) for name, each in self.deferred.items()}}

    def bound(self, known: Mapping[str, int]) -> Op:
        """Returns its op, with numbers in place of the known dimensions."""
        operands = [type.bound(known) for type in self.operand_types]
        return OPS[self.kind].applied(operands, self.bound_attributes(known), self.type.bound(known))

    @property
    def _sizes(self) -> dict[str, Size]:
        return OPS[self.kind].sizes_among(self.attributes) if self.attributes else {}


@dataclass(frozen=True)
class Builder:
    """Adds ops to a kernel at one place in its source. Values keep their order, and equal ones are made once."""

    span: Span
    values: dict[object, Value] = field(default_factory=dict)
    updates: Counter[Value] = field(default_factory=Counter)
    """How often each parameter has been changed in place."""

    def at(self, span: Span) -> Builder:
        """Returns a builder of the same kernel for another place."""
        return replace(self, span=span)

    def error(self, message: str, *notes: str) -> CompileError:
        return self.span.error(message, *notes)

    @contextlib.contextmanager
    def checking(self) -> Iterator[None]:
        """Reports a RuleError at this builder's place."""
        try:
            yield
        except RuleError as error:
            raise self.error(*error.args) from None

    def parameter(self, name: str, type: TensorType) -> Value:
        return self._record(name, Value(PARAMETER, type, self.span))

    def op(self, op: type[Op], *operands: Value | None, result: TensorType = NUMBER, **attributes: Any) -> Value:
        """Checks an op and adds it. An operand or an attribute that is None is left out."""
        given = tuple(operand for operand in operands if operand)
        deferred = {name: data.value for name, data in attributes.items() if isinstance(data, Deferred)}
        attributes = {name: float(data) if name in deferred else data for name, data in attributes.items()}
        attributes = {name: data for name, data in attributes.items() if data is not None}
        if len(op.optional_operands) > 1:
            absent = len(op.operands + op.optional_operands) - len(operands)
            attributes[SEGMENTS] = (*(int(operand is not None) for operand in operands), *[0] * absent)
        for type in (each for each in (result, *(operand.type for operand in given)) if each.has_column_order):
            if not op.takes_column_order:
                message = f"{type.name} has its columns in an order of their own, which {op.kind} cannot follow"
                raise self.error(
                    message, "matmul, dequantize and gather take one such matrix, and grouped_matmul a stack"
                )
        with self.checking():
            use = op.applied([operand.type for operand in given], attributes, result)
            value = Value(op.kind, use.checked(), self.span, given, attributes, deferred)
            for name, operand in op.named(given, attributes).items():
                if operand.kind != PARAMETER:
                    operand.definition.check_use(use, name)
        # After an update, reading the same parameter is another computation. The text tells -0.0 from 0.0.
        versions = [self.updates[operand.source] for operand in given]
        value = self._record((op.kind, value.type, *given, *versions, repr(attributes), *deferred.items()), value)
        if value.updated:
            self.updates[value.updated.source] += 1
        return value

    def _record(self, key: object, value: Value) -> Value:
        if len(self.values) >= MAX_VALUES:
            raise TooLargeError(str(self.error(f"a kernel may have at most {MAX_VALUES:,} parameters and ops")))
        return self.values.setdefault(key, value)
