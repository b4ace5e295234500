"""Checks a kernel, and gives it as a graph of values whose dimensions still have their names."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from lark import Token

from wavesmith.formats.parser.source import Span
from wavesmith.formats.parser.syntax import Syntax, span_of
from wavesmith.frontend import bodies
from wavesmith.frontend.declarations import Declarations, Declared
from wavesmith.frontend.diagnostics import Diagnostics, ReportedError
from wavesmith.frontend.names import Named
from wavesmith.frontend.reader import Context, Reader
from wavesmith.frontend.signatures import declared_dims, type_of
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import PARAMETER, Builder, TooLargeError, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.ops.conversions import cast, converted
from wavesmith.ir.graph.ops.elementwise import is_truth
from wavesmith.ir.graph.ops.views import whole
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.types import TensorType, check_type


@dataclass(frozen=True)
class Kernel:
    name: str
    span: Span = field(repr=False)
    parameters: Mapping[str, TensorType]
    values: tuple[Value, ...] = field(repr=False)
    """The parameters, then every op that a result or a store needs, in order."""
    returned: tuple[Value, ...] = field(repr=False)
    names: Mapping[str, Value] = field(repr=False)
    types: Mapping[str, str] = field(default_factory=dict)
    """For an instance of a generic kernel, the name of the type that each type parameter stands for."""

    @property
    def ops(self) -> tuple[Value, ...]:
        return self.values[len(self.parameters) :]

    @property
    def results(self) -> tuple[TensorType, ...]:
        return tuple(value.type for value in self.returned)

    @property
    def dims(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for type in self.parameters.values() for name in type.dims))

    @functools.cached_property
    def static_dims(self) -> tuple[str, ...]:
        """The dimensions that code is specialised for: those that ops ask for, and the lengths of the parameters' rows.

        A length that also counts the rows of a parameter, as that of a mask counts keys, is specialised only if an op
        reduces along it, or if it is a product.
        """
        uses = [(op, *use) for op in self.ops for use in OPS[op.kind].named(op.operands, op.attributes).items()]
        open_rows = {operand for op, name, operand in uses if name in OPS[op.kind].run_time_rows}
        open_rows -= {operand for op, name, operand in uses if name not in OPS[op.kind].run_time_rows}
        parameters = [value.type for value in self.values[: len(self.parameters)] if value not in open_rows]
        counts = {size for type in self.parameters.values() for size in type.shape[:-1]}
        counts -= {op.operands[0].type.shape[-1] for op in self.ops if op.has(Trait.REDUCES)}
        rows = [type for type in parameters if type.shape and not type.holds_ids]
        rows = [type for type in rows if type.format or not counts.issuperset(sizes.names_in(type.shape[-1]))]
        fixed = [type.shape[-1] for type in (*rows, *(each for op in self.ops for each in OPS[op.kind].known_rows(op)))]
        fixed += [size for value in self.values for size in value.type.shape if not sizes.is_whole(size)]
        lengths = (value.type.shape[-1] for value in self.values if value.type.shape and not value.type.holds_ids)
        fixed += [length for length in lengths if _multiplies(length)]
        fixed += [size for op in self.ops for size in op.definition.specialised()]
        fixed += [name for op in self.ops for name in op.deferred_dims]
        names = {name for size in fixed for name in sizes.names_in(size)}
        return tuple(name for name in self.dims if name in names)

    @property
    def runtime_dims(self) -> tuple[str, ...]:
        """The token counts, which stay arguments of the compiled code."""
        return tuple(name for name in self.dims if name not in self.static_dims)

    def check_sizes(self, known: Mapping[str, int]) -> list[Op]:
        """Checks every op again, now that the specialised dimensions have sizes. Returns the ops with those sizes."""
        ops = []
        for value in self.values:
            try:
                check_type(value.type.bound(known))
                if value.kind != PARAMETER:
                    ops.append(op := value.bound(known))
                    op.checked()
            except RuleError as error:
                message, *notes = error.args
                bound = ", ".join(f"{name} = {known[name]}" for name in dict.fromkeys(value.dims) if name in known)
                raise value.span.error(message, f"this is {value.type} with {bound}", *notes) from None
        return ops


def _multiplies(size: sizes.Size) -> bool:
    terms = sizes.terms_of(size).items()
    return any(abs(factor) != 1 or len(sizes.factors_of(powers)) > 1 for powers, factor in terms if powers)


def check_kernel(
    declared: Declared, declarations: Declarations, diagnostics: Diagnostics, types: Mapping[str, TensorType]
) -> Kernel:
    """Checks a kernel whose type parameters stand for `types`. It raises ReportedError if it has added errors."""
    source, node = declared
    name, _, parameter_list, *rest = node.children
    builder, failures, has_results = Builder(span_of(source, name)), diagnostics.failures, len(rest) > 1
    context = Context(declarations, diagnostics, builder, types, declared_dims(node, declarations.constants))
    reader, returned = Reader(context, source), list[Value]()
    for parameter in parameter_list.children:
        _parameter(reader, parameter)
    parameters = {name: named.known.type for name, named in reader.names.items() if named.known}
    bodies.read_body(reader, body := rest[has_results])
    if has_results:
        returned = _returned(reader, name, rest[0], rest[2])
    if diagnostics.failures > failures:
        raise ReportedError
    needed = {*returned, *(value for value in builder.values.values() if value.updated)}
    if not needed:
        raise reader.error(name, f"'{name}' neither returns a value nor stores one", "results are declared after ->")
    if not any(type.shape for type in parameters.values()):
        raise reader.error(name, f"'{name}' needs a tensor among its parameters, which says where a call runs")
    bodies.warn_of_unused(reader, body)
    for value in reversed(builder.values.values()):
        if value in needed:
            needed.update(value.operands)
    values = tuple(value for value in builder.values.values() if value in needed or value.kind == PARAMETER)
    names = {name: named.value() for name, named in reader.names.items()}
    chosen = {name: type.name for name, type in types.items()}
    return Kernel(str(name), span_of(source, name), parameters, values, tuple(returned), names, chosen)


def _parameter(reader: Reader, node: Syntax) -> None:
    name, type_node = node.children
    with reader.context.diagnostics.step(passing=TooLargeError):
        if name in reader.names:
            raise reader.error(name, f"'{name}' is already defined", "a name is given one value; choose another")
        value = reader.at(node).parameter(name, type_of(reader, type_node, is_result=False))
        reader.names[str(name)] = Named(reader, name, known=value)
    reader.names.setdefault(str(name), Named(reader, name))


def _returned(reader: Reader, name: Token, result_list: Syntax, return_list: Syntax) -> list[Value]:
    diagnostics, given, results = reader.context.diagnostics, list[tuple[Syntax, Value]](), list[Value]()
    types: dict[int, TensorType] = {}
    for position, node in enumerate(result_list.children):
        with diagnostics.step():
            types[position] = type_of(reader, node, is_result=True)
    failures = diagnostics.failures
    for node in return_list.children:
        with diagnostics.step(passing=TooLargeError):
            given += [(node, value) for value in reader.several(node)]
    if diagnostics.failures > failures:
        return []
    if (declared := len(result_list.children)) != len(given):
        message = f"'{name}' declares {declared} result{'s' * (declared > 1)} but returns {len(given)}"
        raise reader.error(return_list, message)
    for position, type in types.items():
        with diagnostics.step(passing=TooLargeError):
            results.append(_result(reader, *given[position], type))
    return results


def _result(reader: Reader, node: Syntax, value: Value, declared: TensorType) -> Value:
    if value.type.shape != declared.shape or (value.type.format and value.type != declared):
        notes = ["dequantize(...) gives its values"] if value.type.shape == declared.shape else []
        raise reader.error(node, f"this is {value.type}, but the result is declared as {declared}", *notes)
    if value.kind != "quantize":
        with reader.at(node).checking():
            whole(value.type)
    if declared.holds_ids and is_truth(value):
        return cast(reader.at(node), value, declared.element)
    return converted(reader.at(node), value, declared)
