"""Unpacking for the ring. Activations keep their order, so a lane takes the elements that the MMA gives it.

Only the vectors of a codebook are taken whole, and for those an earlier launch reorders the activations.
"""

from __future__ import annotations

import functools

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import NATURAL_ORDER, Chunking
from wavesmith.formats.unpack.levels import OCTET, Vectors
from wavesmith.formats.unpack.pieces import rank_whole_values
from wavesmith.formats.unpack.search import Ranking
from wavesmith.formats.unpack.structure import MAX_GROUP, structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target


def strides_for(matrix: Matrix, format: Format) -> tuple[int, ...]:
    """Returns the strides of a lane's part of a whole span."""
    structure = structure_of(format)
    if structure.span.bit_count() > 1:
        raise IrregularError(f"its blocks line up with MMAs only every {structure.span} elements")
    if isinstance(structure.levels, Vectors):
        return _whole_vectors(matrix, structure.span)
    if structure.group_size < matrix.k:
        raise IrregularError(f"its scale changes within an MMA of {matrix.k} elements")
    return lane_strides(matrix, structure.span)


def lane_strides(matrix: Matrix, span: int) -> tuple[int, ...]:
    own = sorted(int(step[1:]) for step in matrix.weights.element if step[0] == "k")
    return (*own, *(1 << bit for bit in range(matrix.k.bit_length() - 1, span.bit_length() - 1)))


def _whole_vectors(matrix: Matrix, span: int) -> tuple[int, ...]:
    """A row's lanes take turns of MAX_GROUP elements if they can, so that no two work out the same scale."""
    lanes = matrix.k // matrix.k_per_lane
    if (turn := min(MAX_GROUP, span // lanes)) < OCTET:
        raise IrregularError(f"its blocks are too short for {lanes} lanes to take a vector each")
    return tuple(stride for stride in _strides(span) if not turn <= stride < turn * lanes)


def _strides(span: int) -> list[int]:
    return [1 << bit for bit in range(span.bit_length() - 1)]


def activation_order(matrix: Matrix, chunking: Chunking) -> tuple[int, ...]:
    """Returns the order of activations in which the MMA pairs them with the elements of these chunks."""
    strides = _strides(chunking.span)
    own = dict(zip(lane_strides(matrix, chunking.span), chunking.strides, strict=True))
    others = iter(stride for stride in strides if stride not in chunking.strides)
    order = [own.get(stride) or next(others) for stride in strides]
    while len(order) > len(NATURAL_ORDER) and order[-1] == strides[len(order) - 1]:
        order.pop()
    return tuple(order)


@functools.lru_cache(maxsize=256)
def rank_in_place(format: Format, target: Target, matrix: Matrix) -> Ranking:
    """Ranks the strategies for the ring. Raises IrregularError if none could serve."""
    return rank_whole_values(format, target, "ring", matrix.operand, [strides_for(matrix, format)])
