"""What each stretch of lane IR is for, in words. The first op of a stretch carries them, and HIP prints a comment."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from mlir import ir

PHASE = "lane.phase"
# A block whose phases alternate more often than this, on average, gets one phase that lists them.
_MOST_RETURNS = 6


def phase_at(op: Any) -> str | None:
    return str(op.attributes[PHASE].value) if PHASE in op.attributes else None


def mark_every_op(body: Any) -> None:
    """Gives each op the phase that it lies in, so that it can be moved. `mark_only_starts` undoes this."""
    for ops in _blocks(body):
        phase = None
        for op in ops:
            if phase := phase_at(op) or phase:
                op.attributes[PHASE] = ir.StringAttr.get(phase, op.context)


def mark_only_starts(body: Any) -> None:
    for ops in _blocks(body):
        marked = [(op, phase) for op in ops if (phase := phase_at(op))]
        starts = [next(same) for _, same in itertools.groupby(marked, key=lambda each: each[1])]
        distinct = dict.fromkeys(phase[0].lower() + phase[1:] for _, phase in starts)
        if len(starts) > _MOST_RETURNS * len(distinct):
            starts = [(starts[0][0], f"Interleaved: {'; '.join(distinct)}")]
        for op, _ in marked:
            del op.attributes[PHASE]
        for op, phase in starts:
            op.attributes[PHASE] = ir.StringAttr.get(phase, op.context)


def _blocks(block: Any) -> Iterator[list[Any]]:
    yield (ops := [view.operation for view in block])
    # Most ops have no regions, and an iterator costs more than a count.
    for inner in (each for op in ops for region in op.regions or () for each in region):
        yield from _blocks(inner)
