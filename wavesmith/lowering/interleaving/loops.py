"""How a lowering asks for a loop to be interleaved, and a view of such a loop."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from mlir import ir

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.graph.module import operations
from wavesmith.ir.lane.origins import base_of, producer
from wavesmith.planning.attention.view import AttentionPlan

REQUEST = "lane.interleave"
MATRIX_OPS = ("lane.mma", "lane.scaled_mma", "lane.warpgroup_mma")
LOADS = ("llvm.load", "lane.load_transposed")
COPIES = ("lane.async_copy", "lane.load_to_lds")
WAITS = ("gpu.barrier", "lane.async_commit", "lane.async_wait", "lane.load_to_lds_wait", "lane.proxy_fence")
"""The ops that order the writes to a region of LDS before its reads."""


@dataclass(frozen=True)
class Request:
    mode: str
    barriers: bool
    has_slack: bool
    """Whether an iteration's LDS reads may cross its own barrier, since those before and after it protect them."""
    follows: bool = False
    """Whether the loop goes on from another that differs only in its guards, and that runs whenever this one does."""


def request(plan: AttentionPlan, stages: int, *, follows: bool = False) -> dict[str, Any]:
    """Returns the attributes that ask for a loop to be interleaved as the plan says."""
    return {REQUEST: to_attribute(Request(plan.interleave, plan.barriers, stages > 2, follows))}


@dataclass(frozen=True)
class Loop:
    """An `scf.for` from 0, by 1. A branch inside counts as one op, and touches no LDS."""

    op: Any

    @property
    def block(self) -> Any:
        return self.op.regions[0].blocks[0]

    @property
    def body(self) -> list[Any]:
        return operations(self.op)[:-1]

    @property
    def terminator(self) -> Any:
        return operations(self.op)[-1]

    @property
    def index(self) -> Any:
        return self.block.arguments[0]

    @property
    def carried(self) -> list[tuple[Any, Any]]:
        """Pairs each loop-carried value with the value that replaces it in the next iteration."""
        return list(zip(list(self.block.arguments)[1:], self.terminator.operands, strict=True))


def inputs(op: Any) -> list[Any]:
    """Returns an op's operands, and the values from outside that its regions use."""
    if not op.regions:
        return list(op.operands)
    inner = nested(op)
    made = {result for each in inner for result in each.results}
    return [*op.operands, *(value for each in inner for value in each.operands if value not in made)]


def nested(op: Any) -> list[Any]:
    """Returns the ops in an op's regions, at any depth."""
    own = (view.operation for region in op.regions or () for block in region for view in block)
    return [each for inner in own for each in (inner, *nested(inner))]


def region_of(op: Any) -> Any:
    """Returns the `lane.shared` region that an op reads or writes, if any."""
    if op.name in (*LOADS, "llvm.store", *COPIES, "lane.warpgroup_mma"):
        pointer = op.operands[op.name in ("llvm.store", "lane.warpgroup_mma")]
        base = base_of(pointer)
        if producer(base) is None and (loop := base.owner.owner.operation).name == "scf.for":
            # A rotated loop carries the address that its next iteration reads.
            base = base_of(loop.operands[ir.BlockArgument(base).arg_number + 2])
        source = producer(base)
        return source if source is not None and source.name == "lane.shared" else None
    return None


def is_write(op: Any) -> bool:
    return op.name in ("llvm.store", *COPIES)
