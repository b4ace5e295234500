"""Runs the search over a tensor, a few blocks at a time and on several cores."""

from __future__ import annotations

import contextlib
import functools
import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.formats.encoding.derive import digit_slots, with_encoder
from wavesmith.formats.encoding.fit import has_own_sign, offset_side
from wavesmith.formats.encoding.form import Form, form_of
from wavesmith.formats.encoding.quantizers import FloatQuantizer
from wavesmith.formats.encoding.search.cells import Cells, Sharing
from wavesmith.formats.encoding.search.factors import Factors, Settings, StoredFactor
from wavesmith.formats.encoding.search.levels import rounder_of
from wavesmith.formats.encoding.search.lines import Freedom, best_line
from wavesmith.formats.encoding.search.packing import Placement
from wavesmith.formats.expr import Input, Load, walk
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.parts import COLUMNS, ROWS
from wavesmith.runtime.views import Array

# This many elements are searched at once: few enough for the L2 cache, and enough that threads seldom wait for Python.
_CHUNK = 1 << 17
_MOST_THREADS = 8


class Search:
    """The search for one format. A format of several tensors has a form for each row of its period."""

    def __init__(self, format: Format) -> None:
        _require_own_fields(format)
        self.format, self._forms = format, [form_of(format, row) for row in range(format.period)]
        form = self._forms[0]
        if isinstance(form.levels, FloatQuantizer) and (form.levels.scalar.size > 1 or form.offset or form.rest):
            raise IrregularError("its codes are floats that have over eight bits or an offset")
        self._rounder, unit = rounder_of(form)
        offset = form.offset.factors if form.offset else ()
        keys = [tuple(each.bits[group] for each in (*form.scale, *offset)) for group in range(form.scale_groups)]
        groups = math.gcd(len(keys), *(at for at in range(1, len(keys)) if keys[at] != keys[at - 1]))
        self._size, count = min(groups * form.group_size, format.block), len(keys) // groups
        stored = (tuple(StoredFactor(each, groups) for each in own) for own in (form.scale, offset))
        constant, is_zero_point = (form.offset.constant, form.offset.is_zero_point) if form.offset else (0.0, False)
        self._factors = Factors(unit, next(stored), constant, next(stored), is_zero_point)
        self._shift = 0.0 if offset else constant
        sharing = Sharing([tuple(each.bits[at * groups] for each in offset or form.scale) for at in range(count)])
        lines = int(sharing.owners.max()) + 1
        side = offset_side(constant, offset, lines) if offset else None
        table = self._factors.offset[0].table if is_zero_point and len(offset) == 1 else None
        zeros = None if table is None else np.sort(table * constant / unit).astype(np.float32)
        self._freedom = Freedom(sharing, bool(form.scale), not offset and has_own_sign(form.scale, lines), side, zeros)
        self._placements = [self._placements_of(each) for each in self._forms]

    def encode(self, rows: Array, importance: Array | None = None, first_row: int = 0) -> Array:
        """Encodes finite numbers [rows, K] to [blocks, bytes]. `importance` is [E, K], for E equal runs of rows."""
        block, row_blocks = self.format.block, max(rows.shape[-1] // self.format.block, 1)
        blocks, step = rows.reshape(-1, block), max(_CHUNK // block, 1)
        data = np.empty((len(blocks), self.format.block_bytes), np.uint8)

        def encode_from(start: int) -> None:
            row, column = np.divmod(np.arange(start, min(start + step, len(blocks))), row_blocks)
            weights = None
            if importance is not None:
                weights = importance.reshape(-1, row_blocks, block)[row * len(importance) // len(rows), column]
            with np.errstate(all="ignore"):
                found = self._search(blocks[start : start + step], weights)
            data[start : start + step] = self._packed(found, (first_row + row) % self.format.period).T

        starts = range(0, len(blocks), step)
        if (threads := min(len(starts), len(os.sched_getaffinity(0)), _MOST_THREADS)) > 1:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(encode_from, starts))
        else:
            list(map(encode_from, starts))
        return data

    def _search(self, blocks: Array, importance: Array | None) -> list[Array]:
        """Returns the codes, and the bits of each stored factor, as [numbers, blocks]."""
        factors = self._factors
        blocks = blocks.astype(np.float32) - np.float32(self._shift) if self._shift else blocks
        cells = Cells(blocks, importance, self._size, self._rounder, has_offset=bool(factors.offset))
        settings = Settings(factors, cells, best_line(cells, self._freedom, np.float32(factors.unit) / cells.peak))
        settings.improve()
        bits = [each.bits(settings.values[each]) for each in (*factors.scale, *factors.offset)]
        return [self._in_bytes(cells.codes(*settings.line(settings.values))), *bits]

    def _in_bytes(self, codes: Array) -> Array:
        """Packs digits in base 3. Each byte is the least fraction of 256 that starts with its five digits."""
        if not (multipliers := self._forms[0].multipliers):
            return codes
        members, weights = (np.reshape(each, (-1, 5)) for each in digit_slots(self._forms[0], multipliers)[1:])
        return np.asarray(((codes[members] * weights[..., None]).sum(axis=1) * 256 + 242) // 243)

    def _placements_of(self, form: Form) -> list[Placement]:
        codes = digit_slots(form, form.multipliers)[0] if form.multipliers else form.codes
        factors = (*form.scale, *(form.offset.factors if form.offset else ()))
        return [Placement(bits, self.format.block_bytes) for bits in (codes, *(each.instances for each in factors))]

    def _packed(self, found: list[Array], phases: Array) -> Array:
        data = np.zeros((self.format.block_bytes, len(phases)), np.uint8)
        for phase, placements in enumerate(self._placements):
            own = slice(None) if len(self._placements) == 1 else np.flatnonzero(phases == phase)
            part = data[:, own]
            for placement, numbers in zip(placements, found, strict=True):
                placement.place(numbers[:, own], part)
            data[:, own] = part
        if self.format.row:
            data[self.format.row.offset] = phases
        return data


def _require_own_fields(format: Format) -> None:
    """The search sets what the values depend on, a block at a time."""
    read = {each.field for each in walk(format.value) if isinstance(each, Load)}
    for encoding in (each for each in format.encode or () if each.field not in read):
        if any(isinstance(each, Input | Load) for each in walk(encoding.value)):
            raise IrregularError(f"its values do not tell what '{encoding.field.name}' must hold")
    for field, part in zip(format.fields, format.parts, strict=False):
        rows, columns = part.along(ROWS), part.along(COLUMNS)
        is_rows_own = rows and (rows.per == 1 or (not field.scalar.is_float and format.period % rows.per == 0))
        if not is_rows_own or not columns or columns.per > format.block:
            raise IrregularError(f"several blocks share an entry of '{field.name}'")


_search_for = functools.cache(Search)


def chosen_search(format: Format, asked: bool | None = None) -> Search | None:
    """Returns the search, or None if a clause encodes the format. Raises ArgumentError if what is `asked` cannot be.

    Unless it is asked for or against, a format is searched if it declares no clause.
    """
    if asked is False or (format.encode and not asked):
        with_encoder(format)
        return None
    try:
        return _search_for(format)
    except IrregularError as reason:
        if asked:
            raise ArgumentError(f"the scales of {format.name} cannot be searched for, because {reason}") from None
        with contextlib.suppress(ArgumentError):
            return chosen_search(format, False)
        message = f"format '{format.name}' has no encode clause, and none can be derived because {reason}"
        raise ArgumentError(message) from None
