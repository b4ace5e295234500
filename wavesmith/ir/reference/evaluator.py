"""Evaluates a graph in float64 NumPy: the numbers that compiled kernels are measured against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.formats.arithmetic import DTYPES
from wavesmith.formats.encoding import several
from wavesmith.formats.tensors import Tensors
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.module import Function, Node, Tensor
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.rules import Array
from wavesmith.ir.graph.sizes import bound as bound_size
from wavesmith.ir.graph.sizes import is_formula
from wavesmith.ir.graph.stored import Stored
from wavesmith.ir.graph.types import TensorType
from wavesmith.runtime.views import Argument


def evaluate(function: Function, arguments: Sequence[Argument] | Mapping[str, Argument]) -> list[Array]:
    """Computes the results for arguments given in order or by name. Guards do not matter here.

    Blocks come and go as uint8 and ids as int32, and other results are float64. Only casts and quantize round.
    Stores change the arguments.
    """
    sizes: dict[str, int] = {}
    values: dict[Node | Tensor, Any] = dict(_bind(function, arguments, sizes).items())

    def bound(node: Node) -> Op:
        operands = [type.bound(sizes) for type in node.operand_types]
        op, attributes = OPS[node.kind], node.attributes
        attributes |= {name: bound_size(size, sizes) for name, size in op.sizes_among(attributes).items()}
        return op.applied(operands, attributes, node.type.bound(sizes))

    def viewed(tensor: Tensor, source: Any) -> Any:
        for view in map(bound, reversed(tensor.views)):
            source = view.evaluate(Stored(source, view.types["x"]))
        return source

    def now(tensor: Tensor) -> Any:
        """Takes a view only when it is read, so that it shows the stores before that."""
        return viewed(tensor, values[tensor.source.producer or tensor.source])

    by_products = {node.operands[0].producer: node for node in function.nodes if node.has(Trait.BY_PRODUCT)}
    with np.errstate(all="ignore"):
        for node in (node for node in function.nodes if not node.has(Trait.VIEW | Trait.BY_PRODUCT)):
            op = bound(node)
            operands = {name: Stored(now(tensor), op.types[name]) for name, tensor in node.named_operands.items()}
            values[node] = _evaluated(op, operands)
            if second := by_products.get(node):
                values[second] = op.by_product(**{name: each.values() for name, each in operands.items()})
            if cache := node.updated:
                memory = values[cache.source]
                np.put(memory, viewed(cache, np.arange(memory.size).reshape(memory.shape)), op.updated(**operands))
    return [_result(now(result), result.type) for result in function.results]


def _evaluated(op: Op, operands: Mapping[str, Stored]) -> Any:
    """Evaluates one op that is no view. The fuzzer wraps this, to learn how far small errors carry."""
    return op.evaluate(**operands)


def _result(value: Any, type: TensorType) -> Any:
    """Converts a value to what the caller gets. A format of several tensors stays a dict of them."""
    if isinstance(value, Tensors):
        return value.arrays
    return (
        value
        if isinstance(value, dict)
        else np.array(value, np.uint8 if type.format else np.int32 if type.holds_ids else np.float64)
    )


def _bind(
    function: Function, arguments: Sequence[Argument] | Mapping[str, Argument], sizes: dict[str, int]
) -> dict[Tensor, Array | Tensors]:
    names = function.argument_names
    if len(arguments) != len(names) or (isinstance(arguments, Mapping) and set(arguments) != set(names)):
        raise ArgumentError(f"{function.kernel} takes the arguments {', '.join(names)}")
    given = [arguments[name] for name in names] if isinstance(arguments, Mapping) else arguments
    # A size that is computed needs those of the other arguments first.
    triples = sorted(zip(names, function.arguments, given, strict=True), key=lambda each: _has_formula(each[1].type))
    return {tensor: _checked(name, tensor.type, value, sizes) for name, tensor, value in triples}


def _has_formula(type: TensorType) -> bool:
    return any(map(is_formula, type.shape))


def _checked(name: str, type: TensorType, value: Argument, sizes: dict[str, int]) -> Array | Tensors:
    """Checks an argument against its type, and adds to `sizes` the dimensions that it is the first to have."""
    if not type.shape:
        return np.asarray(value, np.int32 if type.holds_ids else np.float32).reshape(())
    stored = Tensors.of(type.format, value, name) if type.format and type.format.tensors else np.asarray(value)
    for size, actual in zip(type.shape, stored.shape, strict=False):
        if isinstance(size, str) and not is_formula(size):
            sizes.setdefault(size, actual)
    *rows, length = type.bound(sizes).shape
    if isinstance(stored, Tensors):
        if stored.shape != (*rows, length):
            raise ArgumentError(f"'{name}' is {type}, but its tensors hold {list(stored.shape)} elements")
        return several.decode(stored) if several.coder_for(stored.format) else stored
    shape = (*rows, int(length) // type.format.block * type.format.block_bytes if type.format else length)
    dtype = np.dtype(np.int32) if type.holds_ids else DTYPES["u8" if type.format else type.element]
    if stored.shape != shape or stored.dtype != dtype:
        found = f"{stored.dtype} {list(stored.shape)}"
        raise ArgumentError(f"'{name}' is {type}, which takes {dtype} {list(shape)}, not {found}")
    return stored
