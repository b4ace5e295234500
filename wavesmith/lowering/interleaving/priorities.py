"""Wave priorities (`s_setprio`) that bring the waves of a SIMD to a loop's barrier together.

The hardware favours the oldest wave. That one then runs ahead and waits at the barrier, and the other finishes alone,
with nothing to fill its stalls. So a wave's priority falls as it nears the barrier, and the one that lags goes first.
"""

from __future__ import annotations

from mlir import ir

from wavesmith.lowering.interleaving.loops import Loop
from wavesmith.targets.target import Target

# A wave takes priority 0, 1 and 2 when these shares of the iteration's MMAs are left before the barrier.
_SHARES_LEFT = (0.1, 0.25, 0.5)
_MMAS = ("lane.mma", "lane.scaled_mma")


def favour_laggards(loop: Loop, target: Target) -> None:
    """Sets priorities in a loop whose order is final. Several barriers count as one, so they should lie close."""
    mmas, barriers = [], []
    for op in loop.body:
        if op.name in _MMAS:
            mmas.append(op)
        elif op.name == "gpu.barrier":
            barriers.append(len(mmas))
    if not barriers or not target.has("set_priority_0"):
        return
    places = [*(barriers[0] - round(share * len(mmas)) for share in _SHARES_LEFT), barriers[-1]]
    for place, priority in {place % len(mmas): priority for priority, place in enumerate(places)}.items():
        with ir.InsertionPoint(mmas[place]), mmas[place].location:
            ir.Operation.create("lane.set_priority", attributes={"form": ir.StringAttr.get(str(priority))})
