"""Lowers one launch of the planned graph to a `gpu.func`, and says how to start it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from wavesmith.ir.graph.module import Launch, Pin, Tensor, error_at
from wavesmith.ir.graph.sharing import extent, sorts, walker
from wavesmith.ir.lane.module import LaneFunction
from wavesmith.ir.tile.program import Program, schedule_of
from wavesmith.lowering.to_lane.attention.launch import AttentionWorkgroup
from wavesmith.lowering.to_lane.emitter import Workgroup
from wavesmith.lowering.to_lane.interpreter import Interpreter
from wavesmith.lowering.to_lane.kernel import MAPS, Buffer, Kernel, Lowered, chief
from wavesmith.lowering.to_lane.maps.any_size import AnySizeMatmul
from wavesmith.lowering.to_lane.maps.convolution import lower_convolution
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.maps.lossless import LosslessEncoder
from wavesmith.lowering.to_lane.maps.merge_sort import MergeSort
from wavesmith.lowering.to_lane.maps.reductions import lower_rows
from wavesmith.lowering.to_lane.maps.selection import lower_selection
from wavesmith.lowering.to_lane.matmul.routing import lower_route
from wavesmith.lowering.to_lane.matmul.workgroup import MatmulWorkgroup
from wavesmith.lowering.to_lane.recurrence.launch import lower_recurrence
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup
from wavesmith.planning import any_size, maps
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.plans import MapPlan
from wavesmith.planning.recurrence.view import Recurrence
from wavesmith.planning.sorting import merge_sorts
from wavesmith.runtime import expression
from wavesmith.targets.occupancy import lds_for_cap, least_cap
from wavesmith.targets.target import Target


def lower_launch(
    launch: Launch, program: Program | None, target: Target, buffers: Mapping[Tensor, Buffer]
) -> list[Lowered]:
    """Returns the launch, in order with any that prepares for it or follows it. A map launch has no program."""
    if program is None and launch.nodes[0].encodes_losslessly:
        return LosslessEncoder(launch, target, _map_plan(launch, target).waves, buffers).lower()
    if program is None and sorts(launch.nodes) and merge_sorts(launch):
        return MergeSort(launch, target, _map_plan(launch, target).waves, buffers).lower()
    if program is None:
        return [_lower_map(launch, target, buffers)]
    if launch.is_recurrence:
        return lower_recurrence(Recurrence(launch, target), program, buffers)
    workgroup: Workgroup
    if Attention.is_in(launch):
        workgroup = AttentionWorkgroup(Attention(launch, target), buffers, schedule_of(program))
    else:
        workgroup = MatmulWorkgroup(Matmul(launch, target), buffers, schedule_of(program))
    Interpreter(program, workgroup).run()
    pieces = workgroup.finish()
    return [_capped(each, launch, target) if each is chief(pieces) else each for each in pieces]


def _capped(lowered: Lowered, launch: Launch, target: Target) -> Lowered:
    """Caps the workgroups on a CU, by having each ask at its launch for LDS that it never touches."""
    if not launch.contractions or (pin := launch.contractions[0].pins.get("resident")) is None:
        return lowered
    check_cap(pin, target)
    if int(pin.value) >= target.resident_workgroups(lowered.launch.block[0] // target.wave_size, 1, 0):
        return lowered
    unused = max(0, lds_for_cap(target, int(pin.value)) - LaneFunction(lowered.function).lds_bytes)
    return replace(lowered, launch=replace(lowered.launch, dynamic_lds_bytes=unused))


def check_cap(pin: Pin, target: Target) -> None:
    if int(pin.value) < (least := least_cap(target)):
        message = f"a CU or WGP of {target.name} cannot be held to fewer than {least} workgroups"
        why = f"it has {target.lds.per_cu:,} bytes of LDS, and a workgroup can claim {target.lds.per_workgroup:,}"
        raise error_at(pin, message, why, f"resident = {least} fits")


def _map_plan(launch: Launch, target: Target) -> MapPlan:
    if refusal := maps.refuse_malformed(launch, target, plan := launch.require("tile", MapPlan)):
        raise error_at(launch, refusal.message, *refusal.notes)
    return plan


def _lower_map(launch: Launch, target: Target, buffers: Mapping[Tensor, Buffer]) -> Lowered:
    plan, shape = _map_plan(launch, target), extent(launch.nodes)
    read, written = ([buffers[each] for each in side] for side in (launch.inputs, launch.outputs + launch.caches))
    kernel = Kernel(launch.name, target, plan.waves, read, written, launch.function.guards)
    if launch.nodes[0].kind == "route":
        return lower_route(kernel, launch, buffers)
    if sorts(launch.nodes):
        return lower_selection(kernel, launch, buffers, plan.width)
    lane, ops = kernel.lane, Elementwise(kernel, launch, buffers)
    if node := any_size.matmul_in(launch):
        return AnySizeMatmul(ops, node).lower()
    if node := walker(launch.nodes):
        return lower_convolution(ops, node, plan.width)
    if any(node.kind == "expand" for node in launch.nodes):
        # The matmul that follows can then prefetch its weights.
        lane.launch_dependents_early()
    kernel.may_merge_with(MAPS)
    per_row = plan.lanes_per_row or (shape[-1] // plan.width if isinstance(shape[-1], int) else shape[-1])
    if lanes := plan.lanes_per_row:
        row = lane.workgroup * (kernel.threads // lanes) + lane.thread // lanes
        lower_rows(ops, ReductionGroup(lane, lanes), row.named("row"), plan.width)
    else:
        item, pieces = (lane.workgroup * kernel.threads + lane.thread).named("item"), kernel.size(per_row)
        row, column = (item // pieces).named("row"), (item % pieces * plan.width).named("column")
        with lane.when(row < kernel.rows(shape[:-1])):
            ops.compute(row, column, plan.width)
    return kernel.finish(expression.ceildiv(expression.mul(*shape[:-1], per_row), kernel.threads))
