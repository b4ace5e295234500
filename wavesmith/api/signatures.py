"""A source kernel as the runtime sees it, before any of it is compiled."""

from __future__ import annotations

from wavesmith import frontend
from wavesmith.ir.graph.bounds import bounds_of
from wavesmith.ir.graph.error_bounds import error_bound
from wavesmith.ir.graph.ops.store import stored_rows
from wavesmith.ir.graph.sizes import as_expression
from wavesmith.ir.graph.types import TensorType
from wavesmith.runtime.manifest import Kernel, Tensor


def signature_of(kernel: frontend.Kernel) -> Kernel:
    """Describes a kernel with all its dimensions still open, and with no variants."""
    arguments = tuple(
        _tensor(name, type, [op.type for op in kernel.ops if op.updated and op.updated.source is value])
        for (name, type), value in zip(kernel.parameters.items(), kernel.values, strict=False)
    )
    results = tuple(_tensor(f"result {index}", type, []) for index, type in enumerate(kernel.results))
    ops = ((op.kind, [operand.type for operand in op.operands], op.type) for op in kernel.ops)
    bound = error_bound(ops, sums_in_f16=any(op.attributes.get("accumulate") == "f16" for op in kernel.ops))
    bounds = bounds_of((op.definition for op in kernel.ops), kernel.runtime_dims)
    return Kernel(kernel.name, arguments, results, (), error_bound=bound, fixed_types=kernel.types, bounds=bounds)


def _tensor(name: str, type: TensorType, stored: list[TensorType]) -> Tensor:
    shape = tuple(map(as_expression, type.shape))
    if type.format is None:
        return Tensor(name, type.element, shape, written_if=stored_rows(stored))
    return Tensor(name, type.format.name, shape, type.format.storage, stored_rows(stored))
