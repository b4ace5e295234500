"""Has a decode matmul stage its own activations in LDS, which spares a launch and work for every row of weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from wavesmith.formats.unpack.search import Ranking
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.ir.graph.module import Node, error_at
from wavesmith.ir.graph.placement import placements
from wavesmith.ir.graph.sharing import argument_written, choice_sum
from wavesmith.planning import launch_costs
from wavesmith.planning.matmul.decode import least_cycles
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.unpacking.choice import RefusedPinError, comparison, is_allowed, verify

FIELD = "fuse_stage"
_CANNOT = "this matmul cannot stage its own activations"


def choose(matmul: Matmul, rank: Callable[..., Ranking]) -> tuple[Unpacked, list[str]] | None:
    """Plans a decode matmul with a fused stage, if it can have one and its pins allow. Several tokens try quads."""
    if (pin := matmul.pins.get(FIELD)) and pin.value == "false":
        return None
    why, pins = _obstacle(matmul), {field: each.value for field, each in matmul.pins.items()}
    ways = [matmul.tokens > 1, matmul.tokens == 1] if matmul.target.dot("f16", quads=True) else [False]
    for quads in () if why else ways:
        ranking = rank(fuse_stage=True, quads=quads)
        if (
            best := next((each for each in ranking.candidates if is_allowed(matmul, each.plan.strategy)), None)
        ) is None:
            why = "its weights are unpacked element by element"
        elif not (why := _unpacked_obstacle(unpacked := Unpacked.of(matmul, best.plan))):
            cycles = least_cycles(unpacked.problem, pins)
            if lone_quantize(matmul):
                rival = Unpacked.of(matmul, replace(best.plan, quantizes=True))
                launch = launch_costs.of_quantizing(matmul.target.rates)
                if (own := least_cycles(rival.problem, pins)) < cycles + launch:
                    unpacked, cycles = rival, own
            if math.isfinite(cycles):
                verify(matmul, matmul.format, best)
                return unpacked, comparison(best, ranking)
            why = "no tile that the schedule allows has room for them"
    if pin:
        raise RefusedPinError(matmul, FIELD, f"{_CANNOT}: {why}", ["false"])
    return None


def check_fused_stage(unpacked: Unpacked) -> None:
    """Refuses a plan whose edits have left it at odds with its launch."""
    plan, launch = unpacked.plan, unpacked.matmul.launch
    if plan.fuse_stage and (why := _obstacle(unpacked.matmul) or _unpacked_obstacle(unpacked)):
        raise error_at(launch, f"{_CANNOT}: {why}")
    if (plan.quads or plan.quantizes) and not plan.fuse_stage:
        raise error_at(launch, f"quads and quantizes need {FIELD}")
    if bool(launch.prologue) != bool(plan.quantizes):
        raise error_at(launch, "a matmul's launch holds the quantize of its activations just if its plan quantizes")
    if launch.prologue and not lone_quantize(unpacked.matmul):
        raise error_at(launch.prologue, f"a matmul can quantize only dense rows, to blocks of {MAX_GROUP}")


def lone_quantize(matmul: Matmul) -> Node | None:
    """Returns the quantize of the activations, if the matmul can do it and no other launch has it beside other work."""
    x, function = matmul.node.operands[0], matmul.launch.function
    if not (node := matmul.quantize) or not node.launch or not node.type.format or node.type.has_tensors:
        return None
    (source,), placed = node.operands, placements(function)
    is_plain = source not in placed or ((placement := placed[source]) is not None and placement.is_plain)
    is_stable = source.source not in map(argument_written, function.stores)
    others = [each for each in node.launch.nodes if each != node and each != x.producer]
    is_lone = node == matmul.launch.prologue or not others
    return (
        node if is_lone and is_plain and is_stable and x not in placed and node.type.format.block == MAX_GROUP else None
    )


def _obstacle(matmul: Matmul) -> str | None:
    if not matmul.target.fuses_stages:
        return f"{matmul.target.name} overlaps a launch that stages them with the next"
    if choice_sum(matmul.launch.nodes):
        return "its workgroups sum over experts, which have different activations"
    if matmul.node.is_batch_invariant:
        return "it could not do so for every count of tokens"
    return "they are multiplied as f32, which needs no staging" if matmul.activations == "f32" else None


def _unpacked_obstacle(unpacked: Unpacked) -> str | None:
    plan, target = unpacked.plan, unpacked.matmul.target
    if plan.regime != "decode":
        return "only the decode regime can"
    if unpacked.program is None or (plan.operand == "f32" and not unpacked.matmul.x.format):
        return "its weights do not become operands of a packed dot product"
    if plan.quads and not target.dot(plan.operand, quads=True):
        return f"{target.name} has no small MMA of {plan.operand}"
    return None
