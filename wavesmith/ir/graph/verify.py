"""What graph IR must satisfy beyond its dialect's definition, so that an edited dump cannot give wrong numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from mlir import ir

from wavesmith.errors import suggestion
from wavesmith.ir.context import diagnosed
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.module import Function, Graph, Launch, Node, operations
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.placement import placements
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.schedule import check_pin
from wavesmith.ir.graph.sharing import clash
from wavesmith.ir.graph.sizes import is_whole, names_in
from wavesmith.ir.graph.types import SCALARS, check_type
from wavesmith.ir.locations import error_at

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def verify(module: ir.Module) -> None:
    """Raises a CompileError at the first fault of a module that still has its graph."""
    try:
        module.operation.verify()
    except ir.MLIRError as error:
        raise diagnosed(error) from None
    graph = Graph(module)
    _check_names(graph, "target", [graph.require("ws.target", str)])
    for op in operations(graph.op):
        if op.name not in ("ws.format", "func.func", "builtin.module"):
            raise error_at(op, f"a graph holds formats, functions and a module of tile IR, not '{op.name}'")
    if not graph.functions and not any(op.name == "builtin.module" for op in operations(graph.op)):
        raise error_at(graph, "this module has no functions")
    launch_names: list[str] = []
    for function in graph.functions:
        _check_structure(function)
        _check_signature(function)
        checked: dict[Node, Op] = {}
        for node in function.nodes:
            _check_node(node, checked)
        for launch in function.launches:
            launch_names.append(launch.name)
            _check_names(launch, "launch", launch_names)
            _check_launch(launch)
        _check_results(function)
        if function.launches:
            _check_views(function)


def _check_names(where: Any, what: str, names: Sequence[str]) -> None:
    """Requires distinct identifiers, since names end up in C++ and in file names."""
    for name in names:
        if not _IDENTIFIER.fullmatch(name):
            raise error_at(where, f"the {what} name {name!r} is not an identifier")
    if len(set(names)) < len(names):
        raise error_at(where, f"the {what} name '{max(names, key=names.count)}' is used twice")


def _check_structure(function: Function) -> None:
    launches = function.launches
    for holder, terminator in [(function.op, "func.return"), *((launch.op, "scf.yield") for launch in launches)]:
        if len(holder.regions[0].blocks) != 1 or operations(holder)[-1].name != terminator:
            raise error_at(holder, f"this must be one block that ends in {terminator}")
    for node in function.nodes:
        if not node.op.name.startswith("ws.") or node.kind not in OPS:
            raise error_at(node, f"'{node.op.name}' is not an op of the graph")
        if launches and not node.launch and not node.is_view:
            raise error_at(node, "once a function has launches, every op must be in one")


def _check_signature(function: Function) -> None:
    _check_names(function, "function", [function.name])
    _check_names(function, "kernel", [function.kernel])
    _check_names(function, "argument", function.argument_names)
    for argument in function.arguments:
        try:
            check_type(argument.type)
        except RuleError as error:
            raise error_at(argument, *error.args) from None
        shape = argument.type.shape
        if not shape and argument.type.element not in SCALARS:
            raise error_at(argument, f"'{argument.name}' is a scalar, so it is {' or '.join(SCALARS)}")
        # Where it is used, the op says whether it can take blocks in rows of a run-time length.
        if argument.type.format and isinstance(shape[-1], str) and not argument.is_used:
            raise error_at(argument, f"'{argument.name}' needs a last dimension of fixed size")
    dims = sorted({name for argument in function.arguments for name in argument.type.dims})
    _check_names(function, "dimension", dims)
    for name in (name for guard in function.guards for name in guard.dims):
        if name not in dims:
            raise error_at(function, f"a guard names '{name}', which no argument has{suggestion(name, dims)}")
    for node in (node for node in function.nodes if not node.operands or node.is_view):
        given = OPS[node.kind].sizes_among(node.attributes).values()
        try:
            named = [name for size in given if isinstance(size, str) for name in names_in(size)]
        except RuleError as error:
            raise error_at(node, *error.args) from None
        for name in (name for name in (*named, *node.type.dims) if name not in dims):
            raise error_at(node, f"no argument has the dimension '{name}'{suggestion(name, dims)}")


def _check_node(node: Node, checked: dict[Node, Op]) -> None:
    """Checks a node, and adds its op to those of the nodes before it."""
    _check_names(node, "value", [] if node.name is None else [node.name])
    try:
        op = checked[node] = node.definition
        if (expected := op.checked()) != op.result:
            raise RuleError(f"this {node.kind} yields {expected}, not {op.result}")
        for name, pin in node.pins.items():
            check_pin(op.schedule, name, pin.value)
        for name, operand in zip(op.types, node.operands, strict=True):
            if (producer := operand.producer) in checked:
                checked[producer].check_use(op, name)
    except RuleError as error:
        raise error_at(node, *error.args) from None
    divided = (size for size in expected.shape if not is_whole(size))
    if unknown := [size for size in (*op.specialised(), *divided) if isinstance(size, str)]:
        raise error_at(node, f"this {node.kind} needs a fixed size for {unknown[0]}")
    if not expected.shape and node.operands and not node.is_elementwise:
        raise error_at(node, "only numbers, and elementwise ops on them, may have no dimensions")
    for type in (type for type in op.known_rows(node) if isinstance(type.shape[-1], str)):
        raise error_at(node, f"this {node.kind} needs a last dimension of fixed size, which {type} lacks")
    if node.updated and not node.updated.source.is_argument:
        raise error_at(node, "a cache must be an argument, or a view of one")


def _check_launch(launch: Launch) -> None:
    inner, yielded = {node.result for node in launch.nodes if not node.is_scalar}, launch.yielded
    if not (yielded or launch.caches) or not inner.issuperset(yielded) or len(set(yielded)) < len(yielded):
        raise error_at(launch, "a launch must yield results of its own ops, each once")
    for node in (prologue := launch.prologue):
        readers = launch.matmuls if node == prologue[-1] else prologue[1:]
        uses = sum(1 for _ in node.op.result.uses)
        if uses != len(readers) or any(each.operands[0] != node.result for each in readers):
            raise error_at(node, f"a {node.kind} in a matmul's launch can be read only as its activations")
    if found := clash([node for node in launch.nodes if node not in prologue]):
        raise error_at(*found)


def _check_views(function: Function) -> None:
    placed = placements(function)
    for tensor, placement in placed.items():
        if placement is None:
            raise error_at(tensor, "no strides can express this view")
    for node in function.nodes:
        for position, placement in enumerate(map(placed.get, node.operands)):
            if placement and not placement.suits(node, position):
                raise error_at(node, f"this {node.kind} needs rows that are dense and aligned, which a view's are not")
    if any(result in placed for result in function.results):
        raise error_at(function.terminator, "each result must own its memory")


def _check_results(function: Function) -> None:
    results = function.results
    if not results and not function.stores:
        raise error_at(function.terminator, "a kernel must return a value or store one")
    for result in results:
        if not result.type.shape:
            raise error_at(function.terminator, "a number cannot be returned")
        kind = result.producer.kind if result.producer else None
        if result.producer and result.producer.has(Trait.INTERNAL):
            raise error_at(function.terminator, f"a {kind} cannot be returned")
        if result.type.has_tensors and (kind != "quantize" or results.count(result) > 1):
            raise error_at(
                function.terminator, "a format of several tensors can be returned only by its quantize, once"
            )
        if function.launches and (result.is_argument or results.count(result) > 1):
            raise error_at(function.terminator, "each result must be an output of a launch, and returned once")
