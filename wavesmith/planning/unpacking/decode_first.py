"""Decodes lossless weights once, to multiply them as floats, where very many tokens share them."""

from __future__ import annotations

from wavesmith.formats.unpack.bit_patterns import USUAL_OPERATIONS, usual_pattern_unpack
from wavesmith.formats.unpack.patterns import WIDTH
from wavesmith.ir.graph.editing import decode_weights
from wavesmith.ir.graph.module import error_at
from wavesmith.planning import launch_costs
from wavesmith.planning.matmul.view import Matmul

FIELD, HEADING = "decode_first", "decode-first"
# A weight is unpacked again for each tile of this many tokens.
_TILE_TOKENS = 128


def decode_first(matmul: Matmul) -> None:
    """Gives each of the launch's weights a launch that decodes it into scratch, where that is pinned or pays."""
    pin, pattern_unpack = matmul.pins.get(FIELD), usual_pattern_unpack(matmul.format, matmul.target.selector_bits)
    if pin and pin.value == "true" and (pattern_unpack is None or not matmul.has_one_matrix):
        message = "only a matmul whose weights are bit patterns can decode them first, and no grouped one"
        raise error_at(pin, message, f"{FIELD} = false fits")
    if pattern_unpack is None or not matmul.has_one_matrix or (pin and pin.value == "false"):
        return
    fewest, least = matmul.launch.function.rows_range(matmul.x)[0], _break_even(matmul)
    if not pin and (fewest < least or "unpack" in matmul.pins or matmul.node.is_batch_invariant):
        return
    why = (
        "as the schedule pins"
        if pin
        else f"from about {least:,} tokens on, that costs less than unpacking them for each tile"
    )
    matmul.launch.explain(
        HEADING, [f"the weights are decoded to {pattern_unpack.patterns.type} in scratch first: {why}"]
    )
    decode_weights(matmul.launch, pattern_unpack.patterns.type)


def _break_even(matmul: Matmul) -> int:
    """Returns the token count from which decoding first pays. Formats of one geometry get the same count."""
    target, rates, weights = matmul.target, matmul.target.rates, matmul.n * matmul.k
    once = 2 * weights * WIDTH / 8 / rates.memory_bytes_per_cycle + launch_costs.of_one_pass(rates)
    lanes, exposed = rates.cu_count * target.simds_per_cu * target.wave_size, 1 - rates.matrix_overlap
    return round(_TILE_TOKENS * once / (weights * USUAL_OPERATIONS * rates.vector_cycles * exposed / lanes))
