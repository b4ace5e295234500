"""Multiplies quantized activations as 16-bit floats, where that costs less than rescaling their codes' sums."""

from __future__ import annotations

import math

from wavesmith.formats.unpack.dense_codes import conversions
from wavesmith.formats.unpack.operands import LOW_BIT
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.search import matrices_for
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.ir.graph.editing import expand_activations, expanded_for_a_trial
from wavesmith.ir.graph.module import error_at
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS, Matmul
from wavesmith.planning.tuning import adoption
from wavesmith.planning.unpacking import codes_in_place

FIELD, HEADING = "expand_first", "expand-first"
# The vector operations that rescale one scale group's sum for one token, and those that make a code a whole weight.
_RESCALING, _SCALING = 4, 1


def expand_first(matmul: Matmul, unpacker: adoption.Unpacker) -> None:
    """Has the launch that quantizes the activations write their values instead, where that is pinned or pays."""
    pin, element = matmul.pins.get(FIELD), _element(matmul)
    if pin and pin.value == "true" and not matmul.x.format:
        raise error_at(pin, "only activations in a block format can be expanded first", f"{FIELD} = false fits")
    if not matmul.x.format or (pin and pin.value == "false"):
        return
    if why := "as the schedule pins" if pin else _why_it_pays(matmul, element, unpacker):
        reason = f"{matmul.x.format.name} activations are expanded to {element} in scratch first: {why}"
        matmul.launch.explain(HEADING, [reason])
        expand_activations(matmul.launch, element)


def _element(matmul: Matmul) -> str:
    """Returns f16 if the activations were quantized from it and the weights' scales have it, or else the wider bf16."""
    maker = matmul.node.operands[0].source.producer
    source = maker.operands[0].type.element if maker and maker.kind == "quantize" else None
    scales = {field.scalar.name for field in matmul.format.fields if field.scalar.is_float and field.scalar.size > 1}
    return "f16" if source == "f16" and scales == {"f16"} else "bf16"


def _why_it_pays(matmul: Matmul, element: str, unpacker: adoption.Unpacker) -> str | None:
    launch, target, pins = matmul.launch, matmul.target, adoption.pins_of(matmul.launch)
    if not matrices_for(target, element, None) or pins.get("regime") == "decode" or codes_in_place.choose(matmul):
        return None
    # Codes that cannot be staged as such would be decoded to f32, which no matrix instruction takes.
    is_unstaged = matmul.x.has_tensors and not matmul.code_types and _has_dense_codes(matmul)
    if "i8" not in matmul.code_types and not is_unstaged:
        return None
    has_ring = any(matrix.operand == element for matrix in target.warpgroup_matrices)
    # Where TMA brings the weights, a ring is quicker than dot products from the second token on.
    least = (2 if matmul.can_prefetch else MOST_DECODE_TOKENS + 1) if has_ring else _break_even(matmul, element)
    least = MOST_DECODE_TOKENS + 1 if is_unstaged else least
    if matmul.tokens < least or adoption.has_entry(launch):
        return None
    if any(matrix.operand in LOW_BIT and matrix.operand in matmul.code_types for matrix in target.matrices):
        plan = unpacker(launch, target)
        if isinstance(plan, UnpackPlan) and plan.operand in LOW_BIT:
            return None
    if pins:
        with expanded_for_a_trial(launch, element):
            if not adoption.fitting(launch, target, unpacker, pins)[1]:
                return None
    if is_unstaged:
        return "no matrix instruction here multiplies their codes by those of the weights in place"
    if has_ring:
        return "only 16-bit activations can take a ring, and their sums need no rescaling"
    return f"from about {least:,} tokens on, that costs less than rescaling the sums of each scale group"


def _has_dense_codes(matmul: Matmul) -> bool:
    return bool(matmul.x.format and conversions(matmul.x.format, matmul.target.selector_bits))


def _break_even(matmul: Matmul, element: str) -> float:
    """Returns the token count from which rescaling costs more than whole weights and the slower MMA do."""
    target, rates = matmul.target, matmul.target.rates

    def multiplying(operand: str) -> float:
        matrices = matrices_for(target, operand, None) or matrices_for(target, element, None)
        cycles = min(each.cycles / (each.rows * each.tokens * each.k) for each in matrices)
        return cycles * target.wave_size / rates.vector_cycles * (1 - rates.matrix_overlap)

    saved = _RESCALING / MAX_GROUP + multiplying("i8") - multiplying(element)
    return max(MOST_DECODE_TOKENS + 1, math.ceil(_SCALING / saved)) if saved > 0 else math.inf
