"""The part of select-unpack that is for attention: its regime, and how K and V are unpacked."""

from __future__ import annotations

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import ELEMENTWISE
from wavesmith.formats.unpack.pieces import PIECE, rank_pieces
from wavesmith.formats.unpack.plan import GENERAL, UnpackPlan
from wavesmith.formats.unpack.search import Ranking, matrices_for
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.ops.attention import MOST_DECODE_QUERIES
from wavesmith.planning.attention.view import Attention, CachePlan
from wavesmith.planning.unpacking.choice import SLOW, RefusedPinError, check_pins, comparison, is_allowed, verify


def choose_for_caches(attention: Attention) -> tuple[CachePlan, list[str]]:
    check_pins(attention)
    if (pin := attention.pins.get("regime")) and pin.value == "ring":
        raise RefusedPinError(attention, "regime", "only a matmul has the ring regime", ["prefill"])
    if pin:
        regime, why = str(pin.value), "as the schedule pins"
    elif attention.has_few_queries and attention.types.indices:
        regime, why = "decode", "each query has keys of its own, so reading those is the work"
    elif attention.has_few_queries:
        regime, why = "decode", f"with at most {MOST_DECODE_QUERIES} queries a sequence, reading the keys is the work"
    else:
        regime, why = "prefill", f"over {MOST_DECODE_QUERIES} queries share each key"
    reasons, plans = [f"{regime}: {why}"], {}
    # In decode, the lanes of a wave share the chunks of a head. A large workgroup has hardly a piece for each thread.
    matrices = matrices_for(attention.target, attention.operand, None)
    sharers = {
        "keys": max(each.k // each.k_per_lane for each in matrices),
        "values": min(each.tokens for each in matrices),
    }
    for role, type, size in zip(sharers, (attention.types.k, attention.types.v), attention.head_sizes, strict=True):
        if type.format:
            most = size // sharers[role] if regime == "decode" and not attention.is_wide else PIECE
            plans[role], lines = _choose_for_cache(attention, type.format, size, regime, most)
            reasons += [f"{role}: {line}" for line in lines]
    return CachePlan(regime, plans.get("keys"), plans.get("values")), reasons


def _choose_for_cache(
    attention: Attention, format: Format, size: int, regime: str, most: int
) -> tuple[UnpackPlan, list[str]]:
    try:
        if size % (span := structure_of(format).span):
            raise IrregularError(f"a head of {size} elements is not a multiple of {span}")
        ranking = rank_pieces(format, attention.target, regime, attention.operand, most)
    except IrregularError as reason:
        ranking = Ranking([], dict.fromkeys(STRATEGIES, str(reason)))
    if allowed := [each for each in ranking.candidates if is_allowed(attention, each.plan.strategy)]:
        verify(attention, format, allowed[0])
        return allowed[0].plan, comparison(allowed[0], ranking)
    if not is_allowed(attention, GENERAL):
        pin, usable = attention.pins["unpack"], [*(each.plan.strategy for each in ranking.candidates), GENERAL]
        message = f"{pin.value} cannot unpack {format.name}: {ranking.refusals[str(pin.value)]}"
        raise RefusedPinError(attention, "unpack", message, usable)
    plan = UnpackPlan(regime, attention.operand, GENERAL, 0, ELEMENTWISE.strides)
    return plan, [SLOW, *comparison(None, ranking)]
