"""Chooses the tile of a map launch: one with no matmul or attention."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wavesmith import targets
from wavesmith.formats.encoding.shared_blocks import can_share_blocks
from wavesmith.formats.unpack.chunks import NATURAL_ORDER
from wavesmith.formats.unpack.patterns import has_patterns, patterns_of
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.ir.graph.module import Launch, Node
from wavesmith.ir.graph.ops.convolution import CausalConvOp
from wavesmith.ir.graph.sharing import extent, sorts, walker
from wavesmith.planning import any_size, sorting
from wavesmith.planning.plans import MapPlan, StageLayout
from wavesmith.planning.problem import powers_of_two, refuse_shape
from wavesmith.planning.verdicts import Refusal
from wavesmith.targets.target import Target
from wavesmith.waves import LEAST_WAVE_SIZE

_WIDE = 8
# The most lanes that share a row. Lanes that quantize need many registers, so they get the lower limit.
_REDUCTION_THREADS, _ENCODING_THREADS = 512, 256
_GROUP_THREADS = 128
_ANY_LENGTH_THREADS = 256
# One lane encodes a smaller block in its registers, and takes no longer than several would through LDS.
_BLOCKS_IN_LDS = (128, 256)
# A lane of a convolution keeps up to this many weights in registers, and as many elements of its window.
_MOST_WEIGHTS = 32
_STRIP_TOKENS = 8


def least_width(launch: Launch) -> int:
    """Returns what a lane's count of elements must be a multiple of, to hold whole blocks, scale groups and pairs."""
    width, k = 1, _length(launch)
    if k is None:
        return 1
    shared = _sharing_blocks(launch)
    for node in launch.nodes:
        if node in shared:
            width = math.lcm(width, _WIDE, _shared_block(shared) // LEAST_WAVE_SIZE or 1)
            continue
        layout = node.require("layout", StageLayout) if node.kind == "stage" else None
        if node.type.format and (layout is None or layout.run):
            width = math.lcm(width, node.type.format.block)
        if layout and (layout.run or layout.order != NATURAL_ORDER):
            width = math.lcm(width, MAX_GROUP)
        width = math.lcm(width, node.definition.lane_multiple(k))
    # Lanes can share a group only in powers of two.
    return math.lcm(width, _lane_group(launch), _shared_block(shared)) if width & (width - 1) else width


def _length(launch: Launch) -> int | None:
    """Returns the length of a launch's rows, or None if it is a run-time one."""
    return length if isinstance(length := extent(launch.nodes)[-1], int) else None


def _lane_group(launch: Launch) -> int:
    return max(node.definition.lane_group() for node in launch.nodes)


def _sharing_blocks(launch: Launch) -> list[Node]:
    """Returns a quantize with its users, if lanes can share a block: in their registers, or else in LDS."""
    node = next((node for node in launch.nodes if node.kind == "quantize"), None)
    if node is None or not (format := node.type.format) or node.encodes_losslessly or format.block & (format.block - 1):
        return []
    users = [user for user in launch.nodes if node.result in user.operands]
    layouts = [user.require("layout", StageLayout) for user in users if user.kind == "stage"]
    if not all(user.kind in ("stage", "expand", "store") for user in users):
        return []
    if can_share_blocks(format):
        # Storing part of a block takes unaligned accesses, unless each field is a tensor of its own.
        is_stored = node.result in launch.yielded or any(user.kind == "store" for user in users)
        may_store = bool(format.tensors) or targets.load(launch.function.graph.target).unaligned_loads
        may_store |= format.block > MAX_GROUP
        suits = format.block >= MAX_GROUP and (may_store or not is_stored) and all(x.suits_pieces for x in layouts)
    else:
        # Wider lanes would have more blocks in a workgroup than LDS holds.
        is_narrow = all(_WIDE % each.definition.lane_multiple(int(node.type.shape[-1])) == 0 for each in launch.nodes)
        is_plain = all(each.run or each.order == NATURAL_ORDER for each in layouts)
        suits = format.block in _BLOCKS_IN_LDS and is_narrow and is_plain
    return [node, *users] if suits else []


def _shared_block(shared: Sequence[Node]) -> int:
    """Returns the size of the block that lanes share, or 1."""
    format = shared[0].type.format if shared else None
    return format.block if format else 1


def _is_in_lds(shared: Sequence[Node]) -> bool:
    return bool(shared and (format := shared[0].type.format) and not can_share_blocks(format))


def plan(launch: Launch, target: Target) -> MapPlan:
    """Chooses the tile. Lanes that quantize are few and run long, so small workgroups spread them over the chip."""
    if launch.nodes[0].kind == "route":
        return MapPlan(_ENCODING_THREADS // target.wave_size, 1)
    if launch.nodes[0].encodes_losslessly:
        return MapPlan(powers_of_two(_GROUP_THREADS, _bases(launch))[-1] // target.wave_size, least_width(launch))
    if any_size.matmul_in(launch):
        return MapPlan(any_size.THREADS // target.wave_size, 1)
    least, k = least_width(launch), _length(launch)
    if sorts(launch.nodes):
        width = 1 if sorting.merge_sorts(launch) else math.gcd(k or 1, _WIDE)
        return MapPlan(_REDUCTION_THREADS // target.wave_size, width, _REDUCTION_THREADS)
    if k is None and any(node.reduces for node in launch.nodes):
        return MapPlan(_ANY_LENGTH_THREADS // target.wave_size, 1, _ANY_LENGTH_THREADS)
    if k is None:
        return MapPlan(target.simds_per_cu, 1)
    if node := walker(launch.nodes):
        widest = max(width for width in powers_of_two(1, _WIDE) if width * CausalConvOp.of(node).taps <= _MOST_WEIGHTS)
        return MapPlan(target.simds_per_cu, math.gcd(k, widest))
    encodes = least > _WIDE
    waves, width = (1, least) if encodes else (target.simds_per_cu, math.lcm(least, math.gcd(k, _WIDE)))
    shared = _sharing_blocks(launch)
    if _shared_block(shared) == MAX_GROUP and any(node.kind == "store" for node in shared):
        # Each lane repeats the work of the block's scale and of the cache's address, so only two share a block.
        width = math.lcm(width, MAX_GROUP // 2)
    readers = (node for node in launch.nodes if node.kind in ("dequantize", "gather"))
    if not _is_in_lds(shared) and any(has_patterns(node.operands[0].type.format) for node in readers):
        width = math.lcm(width, math.gcd(k, MAX_GROUP))
    if not any(node.reduces for node in launch.nodes):
        return MapPlan(waves, width)
    most = _ENCODING_THREADS if encodes or _is_in_lds(shared) else _REDUCTION_THREADS
    lanes = min(powers_of_two(1, k // width)[-1], most)
    return MapPlan(lanes // target.wave_size if lanes > target.wave_size else waves, width, lanes)


def strip_tokens(convolution: Node) -> int:
    """Returns the tokens that a lane takes. The first lane of a sequence must get all those that see its state."""
    return max(_STRIP_TOKENS, CausalConvOp.of(convolution).taps - 1)


def _bases(launch: Launch) -> int:
    format = launch.nodes[0].type.format
    return len(patterns_of(format).bases) if format and launch.nodes[0].encodes_losslessly else 1


def reasons(launch: Launch, plan: MapPlan) -> list[str]:
    if launch.nodes[0].encodes_losslessly:
        choosing = [f"earlier launches count the escapes under each of {_bases(launch)} bases, and choose one"]
        return ["a workgroup for each row of blocks, and a lane for each group", *choosing * (_bases(launch) > 1)]
    if launch.nodes[0].kind == "route":
        return ["a workgroup for each expert collects its choices, with no atomic operation"]
    if sorts(launch.nodes):
        return [sorting.reason(launch)]
    if node := any_size.matmul_in(launch):
        return any_size.AnySizeTile.of(node).reasons
    if node := walker(launch.nodes):
        return [f"each lane takes {plan.width} channels of {strip_tokens(node)} tokens; the first updates the state"]
    if (k := _length(launch)) is None:
        sharing = [f"{plan.lanes_per_row} lanes share a row, and each pass reads it again"] * bool(plan.lanes_per_row)
        return ["each lane takes one element, since the length of a row is known only at run time", *sharing]
    has_blocks = any(node.type.format or node.kind == "stage" for node in launch.nodes) and least_width(launch) > 2
    why = "whole blocks, so that their reductions need no other lane" if has_blocks else "one wide access"
    if plan.width < (block := _shared_block(shared := _sharing_blocks(launch))):
        how = "each field's entries, through LDS" if _is_in_lds(shared) else "its reductions"
        why = f"{block // plan.width} lanes share a block, and {how}"
    lines = [f"each lane takes {plan.width} elements: {why}"]
    if lanes := plan.lanes_per_row:
        iterations = math.ceil(k / (lanes * plan.width))
        how = "it stays in registers" if iterations == 1 else f"each pass reads it again, in {iterations} iterations"
        lines.append(f"{f'{lanes} lanes share' if lanes > 1 else 'one lane takes'} a row, and {how}")
    return lines


def refuse_malformed(launch: Launch, target: Target, plan: MapPlan) -> Refusal | None:
    least, k, lanes = least_width(launch), _length(launch), plan.lanes_per_row
    if refusal := refuse_shape(target, plan.waves, lanes_per_row=1 if lanes is None else lanes):
        return refusal
    if any_size.matmul_in(launch) and plan.width != 1:
        return Refusal("the width must be 1, since one lane finishes each result of a matmul of any size")
    if plan.width < 1 or plan.width % least or (k or 1) % plan.width:
        return Refusal(f"the width must divide {k or 1} and be a multiple of {least}")
    group = _lane_group(launch)
    if (plan.width % group and group % plan.width) or (lanes and lanes * plan.width < group):
        return Refusal(f"a row's lanes must hold groups of {group} elements in equal parts")
    if sorts(launch.nodes):
        is_whole = lanes == plan.waves * target.wave_size
        return None if is_whole else Refusal("lanes_per_row must be the whole workgroup, since that sorts the row")
    block = _shared_block(_sharing_blocks(launch))
    if plan.width % block and block % plan.width:
        return Refusal(f"the width must be whole blocks of {block}, or divide one")
    if lanes and lanes * plan.width < block:
        return Refusal(f"a row's lanes must hold a whole block of {block}")
    if plan.waves * target.wave_size < _bases(launch):
        return Refusal(f"a workgroup needs a thread for each of {_bases(launch)} bases")
    if any(node.reduces for node in launch.nodes) != (lanes is not None):
        return Refusal("a launch has lanes_per_row just if it reduces along rows")
    if lanes and (
        (lanes > target.wave_size and lanes != plan.waves * target.wave_size) or (k and lanes >= 2 * k // plan.width)
    ):
        return Refusal("lanes_per_row must be part of a wave or the whole workgroup, and under twice a row's pieces")
    return None
