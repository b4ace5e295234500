"""Lowers a matmul launch: finds each workgroup's tokens, rows and part of k, and hands them to its regime."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from wavesmith.ir.graph import Tensor, error_at
from wavesmith.ir.lane_value import I1, I32, Value
from wavesmith.ir.matmul import Matmul
from wavesmith.ir.plans import DecodePlan, PrefillPlan, RingPlan
from wavesmith.ir.ring_matmul import ring_weights
from wavesmith.ir.ring_tile import RingTile, Stream
from wavesmith.ir.sharing import choice_sum
from wavesmith.ir.unpacked import Unpacked
from wavesmith.lowering.activations import Activations
from wavesmith.lowering.choices import ChoiceSum
from wavesmith.lowering.decode import lower_decode
from wavesmith.lowering.elementwise import Elementwise
from wavesmith.lowering.experts import Share, one_choice, routed_tile
from wavesmith.lowering.head_start import prefetch_rows
from wavesmith.lowering.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.memory import Address
from wavesmith.lowering.parts import PartRows
from wavesmith.lowering.prefill import lower_prefill
from wavesmith.lowering.product import Product
from wavesmith.lowering.ring.roles import lower_ring
from wavesmith.lowering.ring.shares import Tiles, parts_of
from wavesmith.lowering.rows import BlockRows, Rows
from wavesmith.lowering.splices import SplicedWeights, TeamRows
from wavesmith.lowering.splits import Planes
from wavesmith.lowering.storage import stage_layout
from wavesmith.lowering.weights import DeclaredWeights, PackedWeights, Weights
from wavesmith.runtime import expression
from wavesmith.runtime.parts import ROWS
from wavesmith.tiling import decode, prefill, ring

_REACH = 2**31
Plan = DecodePlan | PrefillPlan | RingPlan
Finish = Callable[[Value, Value, Value, Sequence[Sequence[Value]]], None]
"""Takes a split, a row of the result, a first column, and each weight's sums from that one on."""


def lower_matmul(matmul: Matmul, buffers: Mapping[Tensor, Buffer]) -> list[Lowered]:
    launch, unpacked = matmul.launch, Unpacked.of(matmul)
    plan, written = _checked_plan(unpacked), [buffers[tensor] for tensor in launch.outputs]

    def kernel_of(name: str, waves: int, read: Iterable[Buffer], written: Sequence[Buffer]) -> Kernel:
        return Kernel(name, matmul.target, waves, list(read), written, launch.function.guards)

    if total := choice_sum(launch.nodes):
        kernel = kernel_of(launch.name, plan.waves * matmul.crews, map(buffers.__getitem__, launch.inputs), written)
        choices = ChoiceSum(kernel, matmul, total, plan.tile_n, buffers)
        return [_multiply(kernel, unpacked, plan, buffers, choices.leave, choices.add)]
    waves = plan.waves + (matmul.target.matrix(plan.matrix).waves if isinstance(plan, RingPlan) else 0)
    if plan.splits == 1:
        kernel = kernel_of(launch.name, waves, map(buffers.__getitem__, launch.inputs), written)
        epilogue = Elementwise(kernel, launch, buffers)

        def finish(_: Value, row: Value, column: Value, sums: Sequence[Sequence[Value]]) -> None:
            epilogue.compute(row, column, len(sums[0]), sums)

        reads_ahead = not isinstance(plan, DecodePlan) and launch.epilogue_inputs and not matmul.ids
        read = epilogue.read_inputs if reads_ahead else None
        return [_multiply(kernel, unpacked, plan, buffers, finish, read_inputs=read)]

    planes = Planes(matmul, plan.splits)
    if isinstance(plan, RingPlan) and plan.streamed:
        _, stream = _ring_tile(matmul, plan)
        planes = Planes(matmul, plan.splits, lambda column: parts_of(stream, column // plan.tile_n))
    factors = (buffers[operand] for node in launch.matmuls for operand in node.operands)
    others = (buffers[tensor] for tensor in launch.epilogue_inputs)
    first = kernel_of(launch.name, waves, factors, [planes.buffer])
    parts = _multiply(first, unpacked, plan, buffers, functools.partial(planes.leave, first))
    second = kernel_of(f"{launch.name}_combine", matmul.target.simds_per_unit, [planes.buffer, *others], written)
    return [parts, planes.combine(second, Elementwise(second, launch, buffers))]


def _checked_plan(unpacked: Unpacked) -> Plan:
    matmul, launch = unpacked.matmul, unpacked.matmul.launch
    if stage_layout(matmul.node.operands[0]) != (unpacked.layout if unpacked.needs_stage else None):
        wanted = f"a stage with {unpacked.layout}" if unpacked.needs_stage else "no stage"
        raise error_at(launch, f"this unpacking wants its activations from {wanted}")
    plan: Plan
    if unpacked.plan.regime == "decode":
        refusal = decode.refuse_malformed(unpacked.problem, plan := launch.require("tile", DecodePlan))
    elif unpacked.plan.regime == "ring":
        plan = launch.require("tile", RingPlan)
        refusal = ring.refuse_malformed(unpacked.problem, ring_weights(matmul), plan)
    else:
        refusal = prefill.refuse_malformed(unpacked.problem, plan := launch.require("tile", PrefillPlan))
    if refusal:
        raise error_at(launch, refusal.message, *refusal.notes)
    if matmul.ids and not matmul.has_route and plan.tile_m > 1:
        raise error_at(launch, "tokens can share an expert's tile only if their ids come through a route")
    if choice_sum(launch.nodes) and (matmul.has_route or not isinstance(plan, DecodePlan)):
        raise error_at(launch, "a launch that sums over experts takes the decode regime, and no route")
    return plan


def _multiply(
    kernel: Kernel,
    unpacked: Unpacked,
    plan: Plan,
    buffers: Mapping[Tensor, Buffer],
    finish: Finish,
    afterwards: Callable[[Value], None] | None = None,
    read_inputs: Callable[[Value, Value, int], None] | None = None,
) -> Lowered:
    """`afterwards` takes the workgroup's first row of weights."""
    matmul, lane, leading = unpacked.matmul, kernel.lane, unpacked.matmul.node.type.shape[:-1]
    weights = [buffers[node.operands[1]] for node in matmul.launch.matmuls]
    max_strides = _reach(kernel, matmul, weights, plan.tile_n)
    tokens_each, more = plan.tile_m * matmul.crews, (matmul.experts + 1) * matmul.has_route
    across = math.ceil(matmul.n / plan.tile_n) * plan.splits
    count = expression.mul(expression.add(expression.ceildiv(expression.mul(*leading), tokens_each), more), across)

    def product_of(number: Value) -> Product:
        return replace(_product(kernel, unpacked, plan, buffers, finish, number), read_inputs=read_inputs)

    if isinstance(plan, DecodePlan) and plan.prefetch:
        prefetch_rows(product_of(lane.workgroup), kernel.threads, weights[0].row_bytes, plan.prefetch)
        lane.await_earlier()
    if isinstance(plan, RingPlan):
        tile, stream = _ring_tile(matmul, plan)
        tiles = Tiles(((kernel.rows(leading) + (tokens_each - 1)) // tokens_each + more) * across, stream, product_of)
        lower_ring(kernel, tile, unpacked.program, tiles, buffers[matmul.node.operands[0]], weights)
        most = stream.workgroups if plan.streamed else tile.most_workgroups
        return kernel.finish(expression.at_most(count, most), max_strides)
    product = product_of(lane.workgroup)
    if isinstance(plan, DecodePlan):
        with lane.when(product.has_work):
            lower_decode(product, plan)
    else:
        lower_prefill(product, prefill.tile_of(unpacked.problem, plan), product.has_work)
    if afterwards:
        afterwards(product.first_row)
    return kernel.finish(count, max_strides)


def _ring_tile(matmul: Matmul, plan: RingPlan) -> tuple[RingTile, Stream]:
    tile = RingTile(plan, matmul.target, ring_weights(matmul))
    return tile, tile.stream(matmul.n, matmul.k)


def _product(
    kernel: Kernel, unpacked: Unpacked, plan: Plan, buffers: Mapping[Tensor, Buffer], finish: Finish, number: Value
) -> Product:
    """Tiles are numbered along the rows of weights, then the splits, and then the tokens."""
    matmul, lane = unpacked.matmul, kernel.lane
    row_tiles = math.ceil(matmul.n / plan.tile_n)
    first_row = (number % row_tiles * plan.tile_n).named("first_row")
    weights = [buffers[node.operands[1]] for node in matmul.launch.matmuls]
    split = (number // row_tiles % plan.splits).named("split")
    tile, thread, wave = number // (row_tiles * plan.splits), lane.thread, lane.wave
    if matmul.crews > 1:
        tile, thread, wave = wave // plan.waves, thread % (plan.waves * lane.wave_size), wave % plan.waves
    share = _share(kernel, matmul, buffers, tile, plan.tile_m)

    def epilogue(token: Value, column: Value, sums: Sequence[Sequence[Value]]) -> None:
        if share.expert:
            sums = [[(share.expert < matmul.experts).select(each, 0) for each in own] for own in sums]
        finish(split, share.row(token), column, sums)

    return Product(
        lane=lane,
        thread=thread,
        wave=wave,
        operand=unpacked.plan.operand,
        tokens=share.end,
        n=matmul.n,
        k=matmul.k,
        tile_m=plan.tile_m,
        tile_n=plan.tile_n,
        splits=plan.splits,
        split=split,
        has_work=share.has_work,
        first_token=share.first,
        first_row=first_row,
        weights=[_weights(kernel, unpacked)] * len(weights),
        stored=[_stored(kernel, unpacked, buffer, share.expert, first_row) for buffer in weights],
        activations=Activations(lane, unpacked.layout, unpacked.chunking, matmul.k),
        activation_row=lambda token: _activations(kernel, matmul, buffers, share.row(token)),
        epilogue=epilogue,
        row_order=unpacked.splice.row_order if unpacked.splice else (),
        has_branches=bool(unpacked.splice and unpacked.splice.groups),
    )


def _share(kernel: Kernel, matmul: Matmul, buffers: Mapping[Tensor, Buffer], tile: Value, tile_m: int) -> Share:
    if matmul.ids and matmul.has_route:
        return routed_tile(kernel, buffers[matmul.ids], matmul.experts, tile, tile_m)
    if matmul.ids:
        return one_choice(kernel, buffers[matmul.ids], matmul.experts, tile)
    lane, tokens = kernel.lane, kernel.rows(matmul.x.shape[:-1])
    _, most = matmul.launch.function.rows_range(matmul.x)
    first = lane.constant(0) if most is not None and most <= tile_m else (tile * tile_m).named("first_token")
    return Share(first, tokens, lane.constant(1, I1), lambda token: token)


def _activations(kernel: Kernel, matmul: Matmul, buffers: Mapping[Tensor, Buffer], row: Value) -> Address:
    """For a row of the result. A token's choices of experts may share theirs."""
    x, leading = buffers[matmul.node.operands[0]], matmul.node.type.shape[:-1]
    if len(x.leading) < len(leading):
        return kernel.row(x, row // kernel.size(leading[-1]), leading[:-1])
    return kernel.row(x, row, leading)


def _reach(kernel: Kernel, matmul: Matmul, weights: Sequence[Buffer], tile_n: int) -> dict[Buffer, int]:
    """Within a tile, weights are addressed by 32-bit offsets. Returns the largest stride that this leaves each."""
    for part in matmul.format.parts:
        n = tile_n + axis.per if (axis := part.axes[0]).dim == ROWS else matmul.n
        if (size := math.prod(part.shape(n, matmul.k)) * part.entry.size) >= _REACH:
            message = f"a tile of rows is spread over {size:,} bytes of '{part.name}'; the limit is {_REACH:,}"
            raise error_at(matmul.launch, message, "split the weights along N")
    max_stride = _REACH // tile_n
    for buffer in weights:
        fixed = kernel.stride(buffer, len(buffer.leading) - 1).constant
        if (row_bytes := max(buffer.row_bytes, fixed or 0)) > max_stride:
            raise error_at(matmul.launch, f"a row of {row_bytes:,} bytes is too long; the limit is {max_stride:,}")
    return {buffer: max_stride for buffer in weights if not buffer.parts}


def _weights(kernel: Kernel, unpacked: Unpacked) -> Weights:
    if unpacked.splice:
        return SplicedWeights(unpacked.splice)
    if unpacked.program:
        return PackedWeights(kernel.lane, unpacked.program)
    return DeclaredWeights(kernel.lane, unpacked.matmul.format, unpacked.chunking, unpacked.matmul.k)


def _stored(kernel: Kernel, unpacked: Unpacked, buffer: Buffer, expert: Value | None, first_row: Value) -> Rows:
    """An id out of range reads the last expert's rows, and its sums are then dropped."""
    matmul = unpacked.matmul
    which = [expert.at_most(matmul.experts - 1)] if expert else []
    if matmul.format.tensors:
        rows = PartRows(kernel, buffer, matmul.format, matmul.k, first_row, *which)
        return TeamRows(rows, unpacked.splice) if unpacked.splice else rows
    base = kernel.row_at(buffer, [*which, first_row]) if which else kernel.row(buffer, first_row, buffer.leading)
    return BlockRows(base, kernel.stride(buffer, len(which)).to(I32), matmul.format.block_bytes)
