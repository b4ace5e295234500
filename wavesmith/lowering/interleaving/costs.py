"""The cycles for which the ops of a loop hold the vector ALU."""

from __future__ import annotations

from typing import Any

from wavesmith.ir.lane.origins import producer
from wavesmith.lowering.interleaving.loops import LOADS, MATRIX_OPS, Loop, inputs
from wavesmith.lowering.interleaving.ordering import RENAMING
from wavesmith.targets.target import Target

_SOURCES = ("gpu.thread_id", *LOADS)
_FREE = (*RENAMING, *MATRIX_OPS, *LOADS, "lane.fetch")


def vector_cycles(loop: Loop, target: Target) -> list[float]:
    """Returns the cycles of each op of the body. Integers that follow from the index are scalar."""
    carried, known, rates = {incoming for incoming, _ in loop.carried}, {loop.index: False}, target.rates

    def varies(value: Any) -> bool:
        if value not in known:
            op = producer(value)
            may_vary = op is not None and op.name not in ("scf.for", "lane.uniform")
            known[value] = value in carried or (may_vary and (op.name in _SOURCES or any(map(varies, inputs(op)))))
        return known[value]

    def count(op: Any) -> float:
        if op.name in _FREE or op.regions or not op.results or not varies(op.result):
            return 0
        if target.mixes_f16 and _is_fused(op):
            return 0
        if op.name == "llvm.getelementptr":
            # A constant index is an operand as lowered, and an attribute after `canonicalize`.
            return any(getattr(producer(index), "name", "") != "arith.constant" for index in op.operands[1:])
        if op.name == "lane.approximate":
            return max(1, rates.transcendental_cycles / rates.vector_cycles)
        # One three-way maximum does the work of two of these ops.
        return 0.5 if op.name == "arith.maxnumf" else 1

    return [count(op) * rates.vector_cycles for op in loop.body]


def _is_fused(op: Any) -> bool:
    """Whether an op becomes part of its user's instruction: a mixed-precision FMA widens and narrows by itself."""
    users = [use.owner.operation for use in op.result.uses]
    if op.name == "arith.extf" and str(op.operands[0].type) == "f16":
        return all(user.name == "math.fma" for user in users)
    return op.name == "math.fma" and all(
        user.name == "arith.truncf" and str(user.result.type) == "f16" for user in users
    )
