"""The bytes that each group of a lossless format has to itself, so that one lane can write them."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.formats.encoding.lossless import Coder, coder_of
from wavesmith.formats.encoding.shared_entries import shared_in_kernel
from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.symbolic import IrregularError


@dataclass(frozen=True)
class Byte:
    moves: tuple[tuple[int, int, int, int], ...]
    """Each move is a slot, a place in that slot's code, a position in the byte, and a count of bits."""
    mark: int
    index: int | None
    """Which byte of the index this byte holds in an escape. If None, it then holds `mark`."""


@dataclass(frozen=True)
class GroupBytes:
    """One, two or four aligned bytes, which every group makes in the same way."""

    field: Field
    offsets: tuple[int, ...]
    """Each group's offset in the block's part of the field."""
    bytes: tuple[Byte, ...]


def check_writable(format: Format, elements: int) -> None:
    """Raises ArgumentError unless a kernel can quantize matrices of `elements` to this format of several tensors."""
    try:
        if format.encode:
            shared_in_kernel(format)
            return
        group_bytes(coder := coder_of(format))
        if not coder.takes_all:
            raise IrregularError("it has no side table for the values that do not fit")
        if coder.side and elements // coder.side.width > min(1 << 8 * coder.side.indices.size, 2**31 - 1):
            raise IrregularError("its indices cannot number so many groups")
    except IrregularError as reason:
        message = f"{format.name} is made of several tensors, which a kernel can read but not write, since {reason}"
        raise ArgumentError(message) from None


def _bytes_of(coder: Coder, group: int) -> dict[int, Byte]:
    """Returns a group's bytes by their offsets in the block, lowest first."""
    moves: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
    for move in coder.moves:
        slots, groups = np.divmod(move.elements, coder.elements.shape[1])
        for slot, at in zip(slots[groups == group].tolist(), move.bytes[groups == group].tolist(), strict=True):
            moves[at].append((slot, move.place, move.position, move.length))
    mark: dict[int, int] = {}
    index: dict[int, int] = {}
    if side := coder.side:
        mark_at, index_at = (int(coder.patterns.offsets(each)[group]) for each in (side.marks, side.indices))
        mark = dict(enumerate(side.mark.to_bytes(side.marks.size, "little"), mark_at))
        index = dict(enumerate(range(side.indices.size), index_at))
    return {
        at: Byte(tuple(sorted(moves[at])), mark.get(at, 0), index.get(at)) for at in sorted({*moves, *mark, *index})
    }


@functools.cache
def group_bytes(coder: Coder) -> list[GroupBytes]:
    """Divides a block's bytes among its groups. Raises IrregularError unless all groups get theirs in one way."""
    patterns, owned = coder.patterns, [_bytes_of(coder, group) for group in range(coder.elements.shape[1])]
    everything = [at for field in patterns.fields for at in range(field.offset, field.offset + field.size)]
    if len({tuple(own.values()) for own in owned}) > 1 or sorted(at for own in owned for at in own) != everything:
        raise IrregularError("its groups do not each have bytes of their own, laid out alike")
    offsets, bytes, pieces = np.array([list(own) for own in owned]), list(owned[0].values()), []
    while bytes:
        field = next(field for field in patterns.fields if field.offset <= offsets[0, 0] < field.offset + field.size)
        inside = offsets[:, 0] - field.offset
        if inside.min() < 0 or inside.max() >= field.size:
            raise IrregularError("its groups lie in different tensors")
        size = math.gcd(4, *inside.tolist())
        while size > len(bytes) or (offsets[:, size - 1] != offsets[:, 0] + size - 1).any():
            size //= 2
        pieces.append(GroupBytes(field, tuple(inside.tolist()), tuple(bytes[:size])))
        offsets, bytes = offsets[:, size:], bytes[size:]
    return pieces
