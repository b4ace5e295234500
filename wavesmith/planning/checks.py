"""Checks that a launch's plan keeps the limits that legalize-tiles does, even if it was edited."""

from __future__ import annotations

from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.planning.attention.limits import refuse_malformed
from wavesmith.planning.attention.ring import tile_of
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.planning.matmul import decode, prefill_limits, ring
from wavesmith.planning.matmul.ring_operands import ring_weights
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan, StageLayout
from wavesmith.planning.unpacking.fuse_stage import check_fused_stage

MatmulPlan = DecodePlan | PrefillPlan | RingPlan


def stage_layout(tensor: Tensor) -> StageLayout | None:
    producer = tensor.producer
    return producer.require("layout", StageLayout) if producer and producer.kind == "stage" else None


def checked_tile(attention: Attention) -> Tile:
    plan = attention.launch.require("tile", AttentionPlan)
    if refusal := refuse_malformed(attention, plan):
        raise error_at(attention.launch, refusal.message, *refusal.notes)
    return tile_of(attention, plan)


def checked_plan(unpacked: Unpacked) -> MatmulPlan:
    matmul, launch = unpacked.matmul, unpacked.matmul.launch
    if stage_layout(matmul.node.operands[0]) != (unpacked.layout if unpacked.needs_stage else None):
        wanted = f"a stage with {unpacked.layout}" if unpacked.needs_stage else "no stage"
        raise error_at(launch, f"this unpacking wants its activations from {wanted}")
    check_fused_stage(unpacked)
    plan: MatmulPlan
    if unpacked.plan.regime == "decode":
        refusal = decode.refuse_malformed(unpacked.problem, plan := launch.require("tile", DecodePlan))
    elif unpacked.plan.regime == "ring":
        plan = launch.require("tile", RingPlan)
        refusal = ring.refuse_malformed(unpacked.problem, ring_weights(matmul, unpacked.program), plan)
    else:
        refusal = prefill_limits.refuse_malformed(unpacked.problem, plan := launch.require("tile", PrefillPlan))
    if refusal:
        raise error_at(launch, refusal.message, *refusal.notes)
    if matmul.ids and not matmul.has_route and plan.tile_m > 1 and not unpacked.scaling:
        raise error_at(launch, "tokens can share an expert's tile only if their ids come through a route")
    if choice_sum(launch.nodes) and (matmul.has_route or not isinstance(plan, DecodePlan)):
        raise error_at(launch, "a launch that sums over experts takes the decode regime, and no route")
    return plan
