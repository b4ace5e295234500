"""The error that a kernel's results may have against the float64 reference."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.types import TensorType
from wavesmith.runtime import accuracy


def error_bound(ops: Iterable[tuple[str, Sequence[TensorType], TensorType]], *, sums_in_f16: bool = False) -> float:
    """Returns the bound of the narrowest type that is multiplied or kept, given each op's kind, operands and result."""
    types: list[TensorType] = []
    for kind, operands, result in ops:
        if Trait.EXACT not in (op := OPS[kind]).traits:
            multiplies = op.traits & (Trait.CONTRACTION | Trait.RECURRENCE)
            types += [result, op.multiplied_type(operands)] if multiplies else [result]
            types += [operands[op.operands.index(op.updates)]] if op.updates else []
    if sums_in_f16 or any(type.format for type in types):
        return accuracy.QUANTIZED_ACTIVATIONS_BOUND
    return accuracy.bound_for(["f32", *(type.element for type in types)])
