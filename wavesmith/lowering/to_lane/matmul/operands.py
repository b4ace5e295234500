"""Where a work item of a matmul finds its tokens, its activations and its rows of weights."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.dense_codes import codes_field
from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.lane.value import I1, I32, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.matmul.routing import TokenRange, batched_tile, one_choice, routed_tile
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.bit_patterns import PatternWeights, TeamRows
from wavesmith.lowering.to_lane.unpack.codebook import Codebook
from wavesmith.lowering.to_lane.unpack.parts import PartRow, PartRows
from wavesmith.lowering.to_lane.unpack.rows import BlockRows, Rows
from wavesmith.lowering.to_lane.unpack.weights import DeclaredWeights, PackedWeights, Weights
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.runtime.parts import ROWS

_REACH = 2**31


def tokens_of(kernel: Kernel, matmul: Matmul, buffers: Mapping[Tensor, Buffer], tile: Value, tile_m: int) -> TokenRange:
    if matmul.is_batched:
        return batched_tile(kernel, kernel.size(matmul.node.type.shape[-2]), tile, tile_m)
    if matmul.ids and matmul.has_route:
        return routed_tile(kernel, buffers[matmul.ids], matmul.experts, tile, tile_m)
    if matmul.ids:
        return one_choice(kernel, buffers[matmul.ids], matmul.experts, tile)
    lane, tokens = kernel.lane, kernel.rows(matmul.x.shape[:-1])
    _, most = matmul.launch.function.rows_range(matmul.x)
    first = lane.constant(0) if most is not None and most <= tile_m else (tile * tile_m).named("first_token")
    return TokenRange(first, tokens, lane.constant(1, I1), lambda token: token)


def activation_row(kernel: Kernel, matmul: Matmul, buffers: Mapping[Tensor, Buffer], row: Value) -> Address:
    """Returns the activations for a row of the result. All of a token's experts may share one row of them."""
    x, leading = buffers[matmul.source], matmul.node.type.shape[:-1]
    if x.parts:
        x = codes_buffer(x, matmul.x.format)
    if matmul.ids and len(x.leading) < len(leading):
        return kernel.row(x, row // kernel.size(leading[-1]), leading[:-1])
    return kernel.row(x, row, leading)


def has_dense_tokens(matmul: Matmul, tile_m: int) -> bool:
    return matmul.x.has_tensors and not matmul.ids and tile_m * matmul.k < _REACH


def codes_buffer(buffer: Buffer, format: Format | None) -> Buffer:
    """Returns the tensor that holds the rows of codes, if the format has several."""
    if not format or not buffer.parts:
        return buffer
    codes = buffer.parts[format.fields.index(codes_field(format))]
    return replace(codes, leading=buffer.leading, joined=frozenset(range(len(buffer.leading))))


def activation_parts(kernel: Kernel, matmul: Matmul, buffers: Mapping[Tensor, Buffer], row: Value) -> PartRow:
    """Returns the activations for a row of the result, in a format of several tensors."""
    x, leading, matrix = buffers[matmul.source], matmul.node.type.shape[:-1], None
    assert matmul.x.format is not None
    if x.leading != leading:
        row //= kernel.size(leading[-1])
    if len(x.leading) > 1:
        matrix, row = row // kernel.size(x.leading[-1]), row % kernel.size(x.leading[-1])
    return PartRow(PartRows(kernel, x, matmul.x.format, matmul.k, row.like(0), matrix), row, 1, 0)


def max_strides(kernel: Kernel, matmul: Matmul, weights: Sequence[Buffer], tile_n: int) -> dict[Buffer, int]:
    """Returns the largest row stride that each weight may have, since offsets within a tile are 32 bits."""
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


def unpacker(kernel: Kernel, unpacked: Unpacked, codebook: Codebook | None) -> Weights:
    if unpacked.pattern_unpack:
        return PatternWeights(unpacked.pattern_unpack)
    if unpacked.program:
        return PackedWeights(
            kernel.lane,
            unpacked.program.unscaled if unpacked.scaling or unpacked.row_scales else unpacked.program,
            codebook,
        )
    return DeclaredWeights(kernel.lane, unpacked.matmul.format, unpacked.chunking, unpacked.matmul.k)


def matrix_of(kernel: Kernel, matmul: Matmul, tokens: TokenRange) -> list[Value]:
    """Returns the coordinates of the tokens' weights. An id out of range gets the last, and its sums are dropped."""
    if tokens.batch:
        own, place = matmul.w.shape[:-2], kernel.coordinates(tokens.batch, matmul.node.type.shape[:-2])
        return [each.like(0) if size == 1 else each for each, size in zip(place[-len(own) :], own, strict=True)]
    return [tokens.expert.at_most(matmul.experts - 1)] if tokens.expert else []


def stored_rows(kernel: Kernel, unpacked: Unpacked, buffer: Buffer, tokens: TokenRange, first_row: Value) -> Rows:
    """Returns the tile's rows of one weight."""
    matmul, which = unpacked.matmul, matrix_of(kernel, unpacked.matmul, tokens)
    if matmul.format.tensors:
        rows = PartRows(kernel, buffer, matmul.format, matmul.k, first_row, *which)
        return TeamRows(rows, unpacked.pattern_unpack) if unpacked.pattern_unpack else rows
    base = kernel.row_at(buffer, [*which, first_row]) if which else kernel.row(buffer, first_row, buffer.leading)
    return BlockRows(base, kernel.stride(buffer, len(which)).to(I32), matmul.format.block_bytes)
