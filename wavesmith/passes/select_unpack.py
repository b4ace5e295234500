"""Chooses the regime of each matmul and attention, and how its weights or caches are unpacked, from their format."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.formats.unpack.bit_pattern_check import pattern_disagreement
from wavesmith.formats.unpack.bit_patterns import SPLICE, pattern_refusal
from wavesmith.formats.unpack.chunks import ELEMENTWISE, NATURAL_ORDER
from wavesmith.formats.unpack.costs import QUAD
from wavesmith.formats.unpack.in_place import rank_in_place
from wavesmith.formats.unpack.patterns import has_patterns
from wavesmith.formats.unpack.plan import GENERAL, UnpackPlan
from wavesmith.formats.unpack.search import CODES, Ranking, matrices_for, rank
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.editing import move_into_prologue, route_ids, stage_activations
from wavesmith.ir.graph.module import Function, Graph, Launch, error_at
from wavesmith.planning.attention.view import Attention, CachePlan
from wavesmith.planning.matmul import ring
from wavesmith.planning.matmul.ring_operands import ring_matrix, ring_weights
from wavesmith.planning.matmul.unpacked import Unpacked, pattern_operand
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS, Matmul
from wavesmith.planning.problem import Pins
from wavesmith.planning.tuning import adoption
from wavesmith.planning.unpacking import codes_in_place, fuse_stage
from wavesmith.planning.unpacking.caches import choose_for_caches
from wavesmith.planning.unpacking.choice import (
    SLOW,
    RefusedPinError,
    check_pins,
    comparison,
    is_allowed,
    own_fault,
    verify,
)
from wavesmith.planning.unpacking.decode_first import decode_first
from wavesmith.planning.unpacking.expand_first import expand_first
from wavesmith.planning.verdicts import edit_of
from wavesmith.targets.target import Target

# Beyond the largest tile, more tokens do not share an unpacked weight.
_MOST_SHARING_TOKENS = 128
# Up to this many bytes a weight, one token's dot products cannot keep up with memory, and a ring is quicker.
_HEAVY_BYTES = 1.25
# Decode loads blocks that are not whole words in small pieces. From this many weights, that costs more than a
# ring's second launch.
_MOST_UNALIGNED_WEIGHTS = 1 << 25


@dataclass(frozen=True)
class SelectUnpack:
    """Leaves `unpack` on each matmul and attention, and stages activations where a matmul wants another layout."""

    name: ClassVar[str] = "select-unpack"

    def run(self, module: ir.Module) -> None:
        graph = Graph(module)
        target = targets.load(graph.target)
        try:
            for function in graph.functions:
                self._select(function, target)
        except RefusedPinError as refusal:
            raise error_at(refusal.contraction.pins[refusal.field], refusal.message, *_way_out(refusal)) from None

    def _select(self, function: Function, target: Target) -> None:
        convert_operands(function, target)
        for launch in function.launches:
            adoption.adopt(launch, target, unpack_plan)
        for name in [launch.name for launch in function.launches if launch.matmuls]:
            # Staging replaces launches, so each is looked up just before it is needed.
            launch = next(launch for launch in function.launches if launch.name == name)
            unpacked, reasons = _choose(Matmul(launch, target, launch.matmuls[0].is_batch_invariant))
            launch.set("unpack", unpacked.plan)
            launch.explain(self.name, [*reasons, *_staging(unpacked), *_routing(unpacked.matmul)])
            if unpacked.matmul.wants_route:
                route_ids(launch, unpacked.matmul.experts)
            if unpacked.needs_stage:
                stage_activations(launch, unpacked.layout)
            elif unpacked.plan.quantizes or unpacked.plan.normalizes:
                move_into_prologue(launch, fuse_stage.movable(unpacked.matmul))
        for launch in filter(Attention.is_in, function.launches):
            plan, reasons = choose_for_caches(Attention(launch, target, launch.contractions[0].is_batch_invariant))
            launch.set("unpack", plan)
            launch.explain(self.name, reasons)


def convert_operands(function: Function, target: Target) -> None:
    """Has earlier launches turn a matmul's weights or activations into plain floats, where that pays."""
    for launch in [launch for launch in function.launches if launch.matmuls]:
        decode_first(Matmul(launch, target))
        expand_first(Matmul(launch, target, launch.matmuls[0].is_batch_invariant), unpack_plan)


def _way_out(refusal: RefusedPinError) -> list[str]:
    """Finds the least change of pins with which a tile fits, or else with which the launch can be unpacked."""
    launch, target, field = refusal.contraction.launch, refusal.contraction.target, refusal.field
    pins = adoption.pins_of(launch)
    changes: list[Pins] = [{field: value} for value in (*refusal.others, "auto")]
    changes += [{"regime": "decode"}, {each: "auto" for each in ("regime", "unpack") if each in pins}]
    unpackable = []
    for change in changes:
        space, tiles = adoption.fitting(launch, target, unpack_plan, {**pins, **change})
        if tiles:
            return [f"{adoption.settings(change)} fits"]
        unpackable += [f"{adoption.settings(change)} fits"] * (space is not None)
    return unpackable[:1]


def unpack_plan(launch: Launch, target: Target) -> UnpackPlan | CachePlan:
    """Returns the plan that this pass would leave on a launch."""
    if Attention.is_in(launch):
        return choose_for_caches(Attention(launch, target))[0]
    return _choose(Matmul(launch, target))[0].plan


def restated(launch: Launch, target: Target) -> list[str]:
    """Returns the reasons for a launch's unpacking, whether this pass chose it or someone edited it."""
    is_typical = launch.contractions[0].is_batch_invariant
    own: UnpackPlan | CachePlan
    chosen: UnpackPlan | CachePlan
    if Attention.is_in(launch):
        own, consequences = launch.require("unpack", CachePlan), []
        chosen, reasons = choose_for_caches(Attention(launch, target, is_typical))
    else:
        matmul = Matmul(launch, target, is_typical)
        unpacked, reasons = _choose(matmul)
        chosen, own = unpacked.plan, launch.require("unpack", UnpackPlan)
        consequences = [*_staging(Unpacked.of(matmul)), *_routing(matmul)]
    return [*(reasons if own == chosen else [edit_of(own, chosen)]), *consequences]


def _choose(matmul: Matmul) -> tuple[Unpacked, list[str]]:
    check_pins(matmul)
    pins = matmul.pins
    if chosen := codes_in_place.choose(matmul) or _choose_fixed_point(matmul) or _choose_ring(matmul):
        return chosen
    if "regime" in pins:
        regimes, why = [str(pins["regime"].value)], "as the schedule pins"
    elif matmul.tokens > MOST_DECODE_TOKENS:
        regimes, why = ["prefill", "decode"], f"over {MOST_DECODE_TOKENS} tokens share each weight"
    elif _outgrows_decode(matmul):
        regimes, why = ["prefill", "decode"], f"over {QUAD} tokens take less time on a whole matrix instruction"
    elif "tile_m" in pins and int(pins["tile_m"].value) >= 2 * MOST_DECODE_TOKENS:
        regimes, why = ["prefill", "decode"], f"the schedule pins a tile of {pins['tile_m'].value} tokens"
    else:
        regimes, why = ["decode"], f"with at most {MOST_DECODE_TOKENS} tokens, reading the weights is the work"
    for regime in regimes:
        if by_patterns := _pattern_plan(matmul, regime):
            return by_patterns, [f"{regime}: {why}", *_pattern_reasons(by_patterns)]
        if regime == "decode" and (fused := fuse_stage.choose(matmul, functools.partial(_rank, matmul, regime))):
            return fused[0], [f"{regime}: {why}", *fused[1]]
        ranking = _rank(matmul, regime)
        allowed = [each for each in ranking.candidates if is_allowed(matmul, each.plan.strategy)]
        if allowed:
            verify(matmul, matmul.format, allowed[0])
            return Unpacked.of(matmul, allowed[0].plan), [f"{regime}: {why}", *comparison(allowed[0], ranking)]
        operand = matmul.general_operand(regime)
        if operand and is_allowed(matmul, GENERAL):
            plan = UnpackPlan(regime, operand, GENERAL, 0, ELEMENTWISE.strides)
            return Unpacked.of(matmul, plan), [f"{regime}: {why}", SLOW, *comparison(None, ranking)]
        why = f"no matrix instruction multiplies {matmul.format.name} with {_activations(matmul)} as the source asks"
    if pin := pins.get("unpack"):
        refusal = ranking.refusals.get(str(pin.value), f"it cannot be used in the {regime} regime here")
        others = [*(each.plan.strategy for each in ranking.candidates), SPLICE, GENERAL]
        raise RefusedPinError(matmul, "unpack", f"{pin.value} cannot unpack {matmul.format.name}: {refusal}", others)
    raise RefusedPinError(matmul, "regime", why, ["decode"])


def _outgrows_decode(matmul: Matmul) -> bool:
    """Whether prefill is quicker although decode has room for the tokens. Any pin keeps decode, as it may mean it."""
    is_plain = matmul.has_one_matrix and not (matmul.pins or matmul.x.format or matmul.format.tensors)
    matrices = matrices_for(matmul.target, matmul.activations, None) if matmul.target.main_loop else []
    return matmul.tokens > QUAD and is_plain and any(not matrix.flushes for matrix in matrices)


def _choose_fixed_point(matmul: Matmul) -> tuple[Unpacked, list[str]] | None:
    """One token is quicker on integer dot products than in a ring. Any other pin may be meant for a ring."""
    if matmul.tokens > 1 or not matmul.may_be_fixed_point or matmul.pins.keys() - {fuse_stage.FIELD}:
        return None
    fused = fuse_stage.choose(matmul, functools.partial(_rank, matmul, "decode"))
    if not fused:
        return None
    is_large = matmul.n * matmul.k * len(matmul.launch.matmuls) > _MOST_UNALIGNED_WEIGHTS
    is_unaligned = not matmul.format.tensors and matmul.format.block_bytes % 4 and not fused[0].codebook_bytes
    by_ring = _choose_ring(matmul) if is_large and is_unaligned and not matmul.pins else None
    return by_ring or (fused[0], ["decode: one token is quickest on integer dot products", *fused[1]])


def _choose_ring(matmul: Matmul) -> tuple[Unpacked, list[str]] | None:
    """Chooses a ring wherever one is possible, for any count of tokens, unless the pins are of another regime."""
    pins = matmul.pins
    is_pinned = "regime" in pins and pins["regime"].value == "ring"
    is_other = any(field in pins for field in ("regime", "lanes_per_row"))
    needs_none = matmul.tokens == 1 and (matmul.ids or matmul.format.bytes_per_weight > _HEAVY_BYTES)
    if not is_pinned and (is_other or needs_none):
        return None
    try:
        matrix = ring_matrix(matmul)
        if not (is_pinned or ring_weights(matmul).staged or matmul.tokens > MOST_DECODE_TOKENS):
            return None
        ranking = Ranking() if has_patterns(matmul.format) else rank_in_place(matmul.format, matmul.target, matrix)
        allowed = [each for each in ranking.candidates if is_allowed(matmul, each.plan.strategy)]
        if not (unpacked := Unpacked.of(matmul, allowed[0].plan) if allowed else _pattern_plan(matmul, "ring")):
            raise IrregularError(f"{pins['unpack'].value if 'unpack' in pins else 'no strategy'} cannot feed it")
    except IrregularError as reason:
        if is_pinned:
            raise RefusedPinError(matmul, "regime", f"this matmul cannot use a ring: {reason}", []) from None
        return None
    # Unless its weights are scaled two at a time, one token is quicker on dot products.
    is_paired = matrix.operand == "f16" or (unpacked.program and unpacked.program.operands.type == matrix.operand)
    if not is_pinned and matmul.tokens == 1 and not is_paired:
        return None
    sizes = {field: pin.value for field, pin in pins.items()}
    if not is_pinned and not ring.suits(unpacked.problem, ring_weights(matmul, unpacked.program), sizes):
        return None
    why = "as the schedule pins" if is_pinned else "the matrix instruction reads the activations from LDS itself"
    if unpacked.pattern_unpack:
        return unpacked, [f"ring: {why}", *_pattern_reasons(unpacked)]
    verify(matmul, matmul.format, allowed[0])
    return unpacked, [f"ring: {why}", *comparison(allowed[0], ranking)]


def _pattern_plan(matmul: Matmul, regime: str) -> Unpacked | None:
    """Plans a bit-pattern unpack. Such formats have no scale, so no other strategy competes with it."""
    try:
        pattern_unpack, operand = matmul.pattern_unpack(regime), pattern_operand(matmul, regime)
    except IrregularError:
        return None
    if operand is None or not is_allowed(matmul, SPLICE):
        return None
    if fault := pattern_disagreement(pattern_unpack, matmul.target.selector_bits):
        raise own_fault(matmul, SPLICE, matmul.format, fault)
    return Unpacked.of(matmul, UnpackPlan(regime, operand, SPLICE, 0, pattern_unpack.chunking.strides))


def _pattern_reasons(unpacked: Unpacked) -> list[str]:
    pattern_unpack = unpacked.pattern_unpack
    assert pattern_unpack is not None
    rows = f" of each of {pattern_unpack.members} rows that share loads" * (pattern_unpack.members > 1)
    lines = [
        f"chose {SPLICE} to {pattern_unpack.patterns.type}, {pattern_unpack.chunking.size} weights{rows} at a time: "
        f"{pattern_unpack.operations_to(unpacked.plan.operand):.2f} operations a weight"
    ]
    return lines + [f"one branch for {len(pattern_unpack.groups)} groups keeps escapes off the fast path"] * bool(
        pattern_unpack.groups
    )


def _rank(matmul: Matmul, regime: str, **staging: bool) -> Ranking:
    tokens = min(matmul.tokens, MOST_DECODE_TOKENS if regime == "decode" else _MOST_SHARING_TOKENS)
    pinned = str(pin.value) if (pin := matmul.pins.get("matrix")) else None
    try:
        if matmul.k % (span := structure_of(matmul.format).span):
            raise IrregularError(f"a row of {matmul.k:,} elements is not a multiple of {span}")
        ranking = rank(matmul.format, matmul.target, matmul.use(regime, tokens, pinned, **staging))
        if pinned and not ranking.candidates:
            # legalize-tiles refuses the pin, and names the instructions that would do.
            return rank(matmul.format, matmul.target, matmul.use(regime, tokens))
    except IrregularError as reason:
        refusals = dict.fromkeys(STRATEGIES, str(reason))
        return Ranking([], refusals | pattern_refusal(matmul.format, matmul.target.selector_bits))
    return ranking


def _activations(matmul: Matmul) -> str:
    return f"{matmul.x.format.name if matmul.x.format else matmul.x.element} activations"


def _routing(matmul: Matmul) -> list[str]:
    if matmul.wants_route:
        return [f"a launch sorts {matmul.rows:,} choices among {matmul.experts} experts, so that tokens share weights"]
    return ["tokens will seldom share an expert, so ids are read where they are and not sorted"] * bool(matmul.ids)


def _staging(unpacked: Unpacked) -> list[str]:
    if unpacked.scaling:
        return codes_in_place.consequences(unpacked)
    layout, matmul = unpacked.layout, unpacked.matmul
    order = "" if layout.order == NATURAL_ORDER else ", in the order that the codes unpack"
    if unpacked.plan.fuse_stage:
        what = "stages its activations"
        if format := matmul.x.format:
            what = f"quantizes its activations to {format.name}" if unpacked.plan.quantizes else "keeps staged codes"
        what = f"normalizes and {what}" if unpacked.plan.normalizes else what
        how = f"each workgroup {what} in LDS, as {layout.type} with a scale and a sum for each {layout.run}{order}"
        return [how, *["four lanes with a row each multiply four tokens on a small MMA"] * bool(unpacked.plan.quads)]
    if layout.run:
        return [
            f"{_activations(matmul)} are staged as {layout.type} with a scale and a sum for each {layout.run}{order}"
        ]
    if matmul.activations == CODES or matmul.x.format:
        return [f"{_activations(matmul)} are decoded to f32 first{order}"]
    return [f"{_activations(matmul)} are staged{order}"] if order else []
