"""A launch's decisions, checked against the code that was built from them."""

from __future__ import annotations

from dataclasses import replace

from wavesmith import targets
from wavesmith.compiler import Build, Decision
from wavesmith.ir.lane.module import LaneModule
from wavesmith.lowering.records import DECISIONS
from wavesmith.passes.lower import Lower, has_true_record
from wavesmith.planning.reasons import with_footprint
from wavesmith.runtime.manifest import Launch
from wavesmith.targets.occupancy import Occupancy

_EDITED_RECORD = (
    "the plan or the target was edited after lowering; the code is still that of the old plan, which is not shown",
    "to change a decision, edit a dump from before `lower`",
)
_AS_RECORDED = "the estimates above are for the plan, and follow no edit to the IR that was lowered from it"


def true_decisions(build: Build, lanes: LaneModule, launch: Launch, *, was_lowered: bool = False) -> list[Decision]:
    """Returns the decisions that hold.

    With `was_lowered`, the input was tile or lane IR and may differ from its plan.
    """
    target, decisions = targets.load(lanes.target), build.decisions[launch.symbol]
    function = lanes.function(launch)
    if not all(has_true_record(each, target) for each in (function, *function.members.values())):
        kept = [each for each in decisions if each.pass_name not in DECISIONS]
        return [*kept, Decision(Lower.name, {}, list(_EDITED_RECORD))]
    if launch.resources:
        held = Occupancy.of(target, launch, launch.resources)
        figures = held.workgroups, held.registers, launch.resources.lds_bytes
        decisions = [replace(each, reasons=with_footprint(each.reasons, *figures)) for each in decisions]
    has_estimates = was_lowered and any("tile_m" in each.choice for each in decisions)
    return decisions + [Decision(Lower.name, {}, [_AS_RECORDED])] * has_estimates
