"""Has a decode matmul stage its own activations in LDS, which spares a launch and work for every row of weights."""

from __future__ import annotations

from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.ir.graph.module import Node
from wavesmith.ir.graph.placement import placements
from wavesmith.ir.graph.sharing import argument_written
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul

FIELD = "fuse_stage"


def lone_quantize(matmul: Matmul) -> Node | None:
    """Returns the quantize of the activations, if it is all that its launch does and the matmul could do it instead."""
    x, function = matmul.node.operands[0], matmul.launch.function
    if (node := x.producer) is None or node.kind != "quantize" or node.launch is None:
        return None
    if node.launch.op == matmul.launch.op:
        return node
    (source,), placed = node.operands, placements(function)
    is_plain = source not in placed or ((placement := placed[source]) is not None and placement.is_plain)
    is_stable = source.source not in map(argument_written, function.stores)
    is_lone = len(node.launch.nodes) == 1 and x not in placed and matmul.x.format and matmul.x.format.block == MAX_GROUP
    return node if is_lone and is_plain and is_stable else None


def obstacle(matmul: Matmul) -> str | None:
    """Says why a matmul in the decode regime cannot stage its own activations, if it cannot."""
    if not matmul.target.fuses_stages:
        return f"{matmul.target.name} overlaps a launch that stages them with the next"
    if matmul.experts_per_workgroup > 1:
        return "the experts of a workgroup have different activations"
    if matmul.node.is_batch_invariant:
        return "it could not do so for every count of tokens"
    if matmul.x.format:
        return None if matmul.code_types and lone_quantize(matmul) else "an earlier launch has them in blocks anyway"
    return "f32 activations need no staging" if matmul.x.element == "f32" else None


def unpacked_obstacle(unpacked: Unpacked) -> str | None:
    """Says why it cannot with this way of unpacking."""
    if unpacked.plan.regime != "decode":
        return "only the decode regime can"
    if unpacked.program is None or (unpacked.plan.operand == "f32" and not unpacked.matmul.x.format):
        return "its weights do not become operands of a packed dot product"
    return None
