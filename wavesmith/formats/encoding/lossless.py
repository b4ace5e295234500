"""The encoder that follows from values given as bit patterns, and their codec in NumPy.

A group is stored in its block if all its patterns fit there, and if its bits would not then read as the mark of an
escape. Otherwise it goes to the side table. The base is the lowest of those with the fewest escapes.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavesmith.errors import ArgumentError
from wavesmith.formats.arithmetic import DTYPES
from wavesmith.formats.format import Format
from wavesmith.formats.tensors import Tensors
from wavesmith.formats.unpack.patterns import WIDTH, Patterns, patterns_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.traces import Integers
from wavesmith.runtime.parts import SideTable
from wavesmith.runtime.views import Array

Halves = NDArray[np.uint16]
ALL_PLACES = (1 << WIDTH) - 1
_SLAB = 1 << 18
_MOST_BASES = 256


class Move(NamedTuple):
    """For some elements, `length` bits from `place` in the pattern lie from `position` in a byte of the block."""

    place: int
    position: int
    length: int
    elements: Integers
    bytes: Integers


@dataclass(frozen=True, eq=False)
class Coder:
    """A lossless format's codec. Patterns are [width, groups, blocks]; with no side table, each element is a group."""

    patterns: Patterns
    side: SideTable | None
    elements: Integers
    """[width, groups]: the block's element in each place of each group."""
    marked: Halves
    mark: Halves | None
    """[width, groups]: the places of a code that lie in its group's mark, and their value in an escape, if any."""

    @property
    def format(self) -> Format:
        return self.patterns.format

    @property
    def takes_all(self) -> bool:
        return self.side is not None or self.patterns.stored == ALL_PLACES

    def addend(self, base: int) -> int:
        return (self.patterns.constant + self.patterns.factor * base) & ALL_PLACES

    def escapes(self, codes: Halves) -> NDArray[np.bool_]:
        """Says which groups escape, as [groups, blocks], given their patterns less the addend."""
        found: NDArray[np.bool_] = np.bitwise_or.reduce(codes) & (ALL_PLACES ^ self.patterns.stored) != 0
        if self.mark is not None:
            found |= np.bitwise_or.reduce(codes & self.marked[..., None] ^ self.mark[..., None]) == 0
        return found

    @functools.cached_property
    def moves(self) -> list[Move]:
        """The moves that place every stored bit. Their elements are numbered as in `elements`."""
        found: dict[tuple[int, int, int], list[tuple[int, int]]] = {}
        for element, bits in enumerate(self.patterns.bits[self.elements.ravel()].tolist()):
            places = [place for place, bit in enumerate(bits) if bit >= 0]
            while places:
                place, bit = places[0], bits[places[0]]
                count = next(n for n in range(1, 9) if bit % 8 + n == 8 or bits[place + n : place + n + 1] != [bit + n])
                found.setdefault((place, bit % 8, count), []).append((element, bit // 8))
                places = places[count:]
        return [Move(*key, *np.transpose(pairs)) for key, pairs in found.items()]


@functools.cache
def coder_of(format: Format) -> Coder:
    """Derives a format's coder. Raises IrregularError if no encoder follows from the declaration."""
    patterns = patterns_of(format)
    stored = patterns.bits[patterns.bits >= 0]
    if len(np.unique(stored)) < len(stored):
        raise IrregularError("its elements share stored bits")
    if len(patterns.bases) > _MOST_BASES:
        raise IrregularError(f"its base has over {_MOST_BASES} values to choose from")
    if format.escape is None or format.tensors is None or (side := format.tensors.side) is None:
        elements = np.arange(len(patterns.bits))[None]
        return Coder(patterns, None, elements, np.zeros(elements.shape, np.uint16), None)
    elements = np.full((side.width, len(side.marks.offsets)), -1)
    elements[format.escape.slots, format.escape.groups] = np.arange(len(patterns.bits))
    if elements.size != len(patterns.bits) or elements.min() < 0:
        raise IrregularError(f"its groups do not each fill a row of '{side.name}'")
    owners = np.full(8 * format.block_bytes, -1)
    owners[stored] = np.broadcast_to(np.array(format.escape.groups)[:, None], patterns.bits.shape)[patterns.bits >= 0]
    marks, indices = (
        np.add.outer(8 * patterns.offsets(each), range(8 * each.size)) for each in (side.marks, side.indices)
    )
    numbers, groups = np.concatenate([marks, indices], axis=1), np.arange(len(marks))[:, None]
    if len(np.unique(numbers)) < numbers.size or ((owners[numbers] != groups) & (owners[numbers] >= 0)).any():
        raise IrregularError("a group's mark or index lies in bits that it does not have to itself")
    inside = patterns.bits[elements] - marks[:, :1]
    is_marked = (patterns.bits[elements] >= 0) & (inside >= 0) & (inside < marks.shape[1])
    marked, mark = (
        (flags << np.arange(WIDTH)).sum(axis=-1).astype(np.uint16)
        for flags in (is_marked, is_marked & side.mark >> inside * is_marked)
    )
    can_collide = ((owners[marks] >= 0) | (side.mark >> np.arange(marks.shape[1]) & 1 == 0)).all(axis=1)
    if can_collide.any() != can_collide.all():
        raise IrregularError("its groups are not all laid out alike")
    return Coder(patterns, side, elements, marked, mark if can_collide.all() else None)


def patterns_from(values: Array, type: str) -> Halves:
    """Rounds numbers to nearest even, as bit patterns. A bf16 that was widened to f32 comes back, even a NaN."""
    if values.dtype == DTYPES[type]:
        return values.view(np.uint16)
    if not np.can_cast(values.dtype, np.float64, "same_kind"):
        raise ArgumentError(f"only real numbers can be quantized, not {values.dtype}")
    with np.errstate(all="ignore"):
        wide = values.astype(np.float32, copy=False)
        rounded, bits = wide.astype(DTYPES[type]).view(np.uint16), wide.view(np.uint32)
    return np.where(bits & ALL_PLACES, rounded, (bits >> WIDTH).astype(np.uint16)) if type == "bf16" else rounded


def encode(coder: Coder, values: Array) -> dict[str, Array]:
    """Encodes numbers [N, K] or [E, N, K] to the format's tensors."""
    tensors, tables = Tensors.zeros(coder.format, values.shape), []
    for matrix, own in tensors.paired_with(values):
        tables.append(_encode_matrix(coder, matrix, patterns_from(own, coder.patterns.type)))
    if side := coder.side:
        rows = np.concatenate([np.zeros((0, side.width), np.uint16), *tables])
        tensors.arrays[side.name] = rows.view(tensors.arrays[side.name].dtype)
        if tensors.experts:
            tensors.arrays[side.offsets] = np.cumsum([0, *map(len, tables)], dtype=np.int64)
    if base := coder.patterns.base:
        tensors.arrays[base.name] = tensors.arrays[base.name].ravel()
    return tensors.arrays


def decode(coder: Coder, tensors: Tensors) -> Array:
    """Decodes the tensors to values of the type whose patterns they hold."""
    found = np.empty(tensors.shape, np.uint16)
    for matrix, own in tensors.paired_with(found):
        _decode_matrix(coder, matrix, own)
    return found.view(DTYPES[coder.patterns.type])


def _slabs(coder: Coder, matrix: Halves) -> Iterator[tuple[slice, Halves]]:
    """Yields the numbers of some blocks, with a view of them as [rows, columns, blocks along n, blocks along k]."""
    (n, k), rows, block = matrix.shape, coder.format.rows, coder.format.block
    step, across = max(_SLAB // (rows * max(k, 1)), 1), k // block
    for first in range(0, n // rows if k else 0, step):
        block_rows = matrix[first * rows : (first + step) * rows].reshape(-1, rows, across, block)
        yield slice(first * across, (first + len(block_rows)) * across), block_rows.transpose(1, 3, 0, 2)


def _grouped(coder: Coder, slab: Halves) -> Halves:
    return slab.reshape(coder.elements.size, -1)[coder.elements]


def _best_base(coder: Coder, matrix: Halves) -> int:
    """Finds the base with the fewest escapes. Counting the patterns that do not fit rules out all but a few."""
    counts = np.zeros(1 << WIDTH, np.int64)
    for _, slab in _slabs(coder, matrix):
        counts += np.bincount(slab.ravel("K"), minlength=len(counts))
    present, unstored = np.flatnonzero(counts), ALL_PLACES ^ coder.patterns.stored
    misfits = {base: (present - coder.addend(base)) & unstored != 0 for base in coder.patterns.bases}
    bounds = [(math.ceil(counts[present[own]].sum() / len(coder.elements)), base) for base, own in misfits.items()]
    best = (math.inf, 0)
    for bound, base in sorted(bounds):
        escapes, addend = 0, np.uint16(coder.addend(base))
        for _, slab in _slabs(coder, matrix):
            if (max(bound, escapes), base) > best:
                break
            escapes += int(coder.escapes(_grouped(coder, slab) - addend).sum())
        else:
            best = min(best, (escapes, base))
    return best[1]


def _encode_matrix(coder: Coder, tensors: Tensors, matrix: Halves) -> Halves:
    """Encodes one matrix into the tensors, and returns the rows of its side table."""
    patterns, side, base = coder.patterns, coder.side, 0
    if patterns.base:
        base = _best_base(coder, matrix)
        tensors.arrays[patterns.base.name].view(f"<u{patterns.base.size}")[...] = base
    rows, count = [np.zeros((0, len(coder.elements)), np.uint16)], 0
    for blocks, slab in _slabs(coder, matrix):
        grouped = _grouped(coder, slab)
        codes = grouped - np.uint16(coder.addend(base))
        which, groups = np.nonzero(coder.escapes(codes).T)
        _require_room(coder, count + len(groups))
        rows.append(grouped[:, groups, which].T)
        codes[:, groups, which] = 0
        data = np.zeros((coder.format.block_bytes, codes.shape[-1]), np.uint8)
        for move in coder.moves:
            bits = (codes.reshape(coder.elements.size, -1)[move.elements] >> move.place).astype(np.uint8)
            data[move.bytes] |= (bits & (1 << move.length) - 1) << move.position
        if side:
            for numbers, number in ((side.marks, side.mark), (side.indices, count + np.arange(len(groups)))):
                for byte in range(numbers.size):
                    data[patterns.offsets(numbers)[groups] + byte, which] = number >> 8 * byte & 0xFF
        for field in patterns.fields:
            tensors.blocks_of(field)[blocks] = data[field.offset : field.offset + field.size].T
        count += len(groups)
    return np.concatenate(rows)


def _require_room(coder: Coder, escapes: int) -> None:
    name, side = coder.format.name, coder.side
    if side is None and escapes:
        raise ArgumentError(f"{name} cannot hold all of these {coder.patterns.type} values, and has no side table")
    if side and escapes > (most := 1 << 8 * side.indices.size):
        raise ArgumentError(f"over {most:,} groups of these values escape, which is all that {name} can number")


def _decode_matrix(coder: Coder, tensors: Tensors, matrix: Halves) -> None:
    patterns, side = coder.patterns, coder.side
    base = int(tensors.arrays[patterns.base.name].view(f"<u{patterns.base.size}")[0]) if patterns.base else 0
    stored = {field: tensors.blocks_of(field) for field in patterns.fields}
    for blocks, slab in _slabs(coder, matrix):
        data = np.zeros((coder.format.block_bytes, blocks.stop - blocks.start), np.uint8)
        for field, own in stored.items():
            data[field.offset : field.offset + field.size] = own[blocks].T
        codes = np.zeros((coder.elements.size, data.shape[1]), np.uint16)
        for move in coder.moves:
            bits = data[move.bytes] >> move.position & (1 << move.length) - 1
            codes[move.elements] |= bits.astype(np.uint16) << move.place
        grouped = codes.reshape(*coder.elements.shape, -1) + np.uint16(coder.addend(base))
        if side and tensors.side is not None:
            marks, indices = (patterns.offsets(numbers) for numbers in (side.marks, side.indices))
            tests = (data[marks + byte] == side.mark >> 8 * byte & 0xFF for byte in range(side.marks.size))
            groups, which = np.nonzero(functools.reduce(np.logical_and, tests))
            rows = sum(
                data[indices[groups] + byte, which].astype(np.int64) << 8 * byte for byte in range(side.indices.size)
            )
            grouped[:, groups, which] = tensors.side[rows].T
        slab[...] = grouped.reshape(codes.shape)[np.argsort(coder.elements, axis=None)].reshape(slab.shape)
