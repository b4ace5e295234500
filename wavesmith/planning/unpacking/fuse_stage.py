"""Has a decode matmul stage its own activations in LDS, which spares a launch and work for every row of weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from wavesmith.formats.unpack.search import CODES, Ranking
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.ir.graph.module import Node, error_at
from wavesmith.ir.graph.placement import placements
from wavesmith.ir.graph.sharing import argument_written
from wavesmith.planning import launch_costs
from wavesmith.planning.matmul.decode import least_cycles
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.unpacking.choice import RefusedPinError, comparison, is_allowed, verify

FIELD = "fuse_stage"
# A workgroup loads the whole row into its registers to normalize it.
_LONGEST_NORM = 8192
# Up to these counts of weights, staging in LDS was quicker on an H200. Experts gain more, as nothing prefetches them.
_MOST_SHORT, _MOST_SHORT_EXPERTS = 1 << 24, 1 << 25
_CANNOT = "this matmul cannot stage its own activations"


def choose(matmul: Matmul, rank: Callable[..., Ranking]) -> tuple[Unpacked, list[str]] | None:
    """Plans a decode matmul with a fused stage, if it can have one and its pins allow. Several tokens try quads."""
    if (pin := matmul.pins.get(FIELD)) and pin.value == "false":
        return None
    is_wanted = pin is not None or _always_pays(matmul)
    if not (is_wanted or _is_short(matmul)):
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
            if not is_wanted and (best.plan.operand != "i8" or unpacked.codebook_bytes):
                return None
            cycles = least_cycles(unpacked.problem, pins)
            if chain := movable(matmul):
                quantizes, normalizes = chain[-1].kind == "quantize" or None, chain[0].kind == "rms_norm" or None
                rival = Unpacked.of(matmul, replace(best.plan, quantizes=quantizes, normalizes=normalizes))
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


def _always_pays(matmul: Matmul) -> bool:
    return matmul.target.fuses_stages or matmul.may_be_fixed_point


def _is_short(matmul: Matmul) -> bool:
    """Whether the matmuls that share a quantized token end so soon that even an overlapped launch for it counts."""
    if not matmul.quantize or matmul.tokens > 1:
        return False
    every = (Matmul(launch, matmul.target) for launch in matmul.launch.function.launches if launch.matmuls)
    sharers = (each for each in every if each.quantize == matmul.quantize)
    weights = sum(each.groups * len(each.launch.matmuls) * each.n * each.k for each in sharers)
    return weights <= (_MOST_SHORT_EXPERTS if matmul.ids else _MOST_SHORT)


def check_fused_stage(unpacked: Unpacked) -> None:
    """Refuses a plan whose edits have left it at odds with its launch."""
    plan, launch = unpacked.plan, unpacked.matmul.launch
    if plan.fuse_stage and (why := _obstacle(unpacked.matmul) or _unpacked_obstacle(unpacked)):
        raise error_at(launch, f"{_CANNOT}: {why}")
    if (plan.quads or plan.quantizes or plan.normalizes) and not plan.fuse_stage:
        raise error_at(launch, f"quads, quantizes and normalizes need {FIELD}")
    kinds = [node.kind for node in launch.prologue]
    if ("rms_norm" in kinds) != bool(plan.normalizes):
        raise error_at(launch, "a matmul's launch holds the rms_norm of its activations just if its plan normalizes")
    if plan.normalizes and not _lone_norm(unpacked.matmul):
        raise error_at(launch.prologue[0], f"a matmul can normalize only one dense row of up to {_LONGEST_NORM:,}")
    if ("quantize" in kinds) != bool(plan.quantizes):
        raise error_at(launch, "a matmul's launch holds the quantize of its activations just if its plan quantizes")
    if kinds and not movable(unpacked.matmul):
        raise error_at(launch.prologue[-1], f"a matmul can quantize only dense rows, to blocks of {MAX_GROUP}")


def movable(matmul: Matmul) -> list[Node]:
    """Returns the ops that make the activations, if the matmul can do them and their launch has no other work."""
    quantize = [matmul.quantize] if matmul.quantize else []
    return _lone_norm(matmul) or (quantize if quantize and _can_move(matmul, quantize) else [])


def _lone_norm(matmul: Matmul) -> list[Node]:
    chain, pin = matmul.norm, matmul.pins.get("tile_m")
    is_one_row = matmul.tokens == 1 and matmul.has_one_matrix and (pin is None or int(pin.value) == 1)
    if not chain or not is_one_row or matmul.k > _LONGEST_NORM or chain[0].operands[1].type.shape != (matmul.k,):
        return []
    # The norm's launch must go, so nothing else may need it.
    results = chain[1].launch.outputs if chain[1].launch and not matmul.launch.prologue else []
    readers = {use.owner.name for each in results for use in each.value.uses}
    is_chain = chain[0].result == chain[1].operands[0] and readers <= {"ws.matmul"}
    return chain if is_chain and _can_move(matmul, chain) else []


def _can_move(matmul: Matmul, chain: list[Node]) -> bool:
    x, function, last = matmul.node.operands[0], matmul.launch.function, chain[-1]
    if not last.launch or last.type.has_tensors or (last.type.format and last.type.format.block != MAX_GROUP):
        return False
    sources, placed, written = chain[0].operands, placements(function), list(map(argument_written, function.stores))
    is_plain = all(each not in placed or ((place := placed[each]) is not None and place.is_plain) for each in sources)
    is_stable = not any(each.source in written for each in sources)
    others = [each for each in last.launch.nodes if each not in chain and each != x.producer]
    return (chain == matmul.launch.prologue or not others) and is_plain and is_stable and x not in placed


def _obstacle(matmul: Matmul) -> str | None:
    is_one_quantized_token = matmul.tokens == 1 and matmul.activations == CODES
    if not (_always_pays(matmul) or is_one_quantized_token):
        return f"{matmul.target.name} overlaps a launch that stages them with the next"
    if matmul.node.is_batch_invariant:
        return "it could not do so for every count of tokens"
    return "they are multiplied as f32, which needs no staging" if matmul.activations == "f32" else None


def _unpacked_obstacle(unpacked: Unpacked) -> str | None:
    plan, target = unpacked.plan, unpacked.matmul.target
    if plan.regime != "decode":
        return "only the decode regime can"
    if unpacked.program is None or (plan.operand == "f32" and not unpacked.matmul.x.format):
        return "its weights do not become operands of a packed dot product"
    if unpacked.is_fixed_point and unpacked.problem.cost.rows_per_word > 1:
        return "integer dot products are slower for weights whose rows share their words"
    if plan.quads and not target.dot(plan.operand, quads=True):
        return f"{target.name} has no small MMA of {plan.operand}"
    return None
