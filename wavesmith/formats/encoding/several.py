"""Encodes and decodes a format of several tensors, by its derived lossless codec or else by its declaration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.formats import codec, tensors
from wavesmith.formats.arithmetic import entries, scalar_value
from wavesmith.formats.encoding import lossless
from wavesmith.formats.encoding.limits import nan_block
from wavesmith.formats.encoding.search.encoder import Search, chosen_search
from wavesmith.formats.encoding.shared_entries import shared_entries
from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.formats.tensors import Tensors
from wavesmith.formats.unpack.patterns import has_patterns
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.views import Argument, Array

_DEVIATION, _ZEROS = 0.05, 0.002


def coder_for(format: Format) -> lossless.Coder | None:
    try:
        return lossless.coder_of(format)
    except IrregularError:
        return None


def require_encoder(format: Format) -> None:
    """Raises an error that says why, if values cannot be quantized to a format of any kind."""
    if format.encode or not has_patterns(format):
        chosen_search(format)
        return
    try:
        lossless.coder_of(format)
    except IrregularError as reason:
        message = f"format '{format.name}' has no encode clause, and none can be derived because {reason}"
        raise ArgumentError(message) from None


def searched(search: Search, values: Array, importance: Array | None) -> Argument:
    """Encodes values by a search for the least error. `importance` is [E, K], where E is 1 or the count of experts."""
    encoded = Tensors.zeros(search.format, values.shape)
    for at, (matrix, own) in enumerate(encoded.paired_with(values)):
        weights = None if importance is None else importance[at % len(importance), None]
        for rows in matrix.slabs():
            matrix.store(rows, search.encode(own[rows], weights, rows[0]), merge=True)
    return _as_argument(search.format, encoded.arrays)


def encode(format: Format, values: Array) -> Argument:
    require_encoder(format)
    coder = None if format.encode else coder_for(format)
    return _as_argument(format, lossless.encode(coder, values) if coder else by_clause(format, values).arrays)


def by_clause(format: Format, values: Array) -> Tensors:
    """Settles the entries that blocks share, and then encodes the rest. A block that is not finite becomes NaN."""
    encoded, shared = Tensors.zeros(format, values.shape), [entry.field for entry in shared_entries(format)]
    for matrix, own in encoded.paired_with(values):
        for count, field in enumerate(shared):
            blocks = ((rows, _blocks(matrix, own, rows, shared[:count], field)) for rows in matrix.slabs())
            matrix.set_greatest(field, ((rows, _floats(data, field)) for rows, data in blocks))
        for rows in matrix.slabs():
            matrix.store(rows, _blocks(matrix, own, rows, shared), merge=True)
    return encoded


def offers(format: Format, values: Array) -> Array:
    """Returns for each block [..., blocks] the value that it gives to the first entry that it shares."""
    rows = values.reshape(-1, values.shape[-1])
    matrix, field = Tensors.zeros(format, rows.shape), shared_entries(format)[0].field
    return _floats(_blocks(matrix, rows, np.arange(len(rows)), [], field), field).reshape(*values.shape[:-1], -1)


def _blocks(matrix: Tensors, values: Array, rows: Array, settled: Sequence[Field], last: Field | None = None) -> Array:
    """Runs the encode clause on some rows, up to the field `last`, and returns [blocks, bytes]."""
    format, clause = matrix.format, [each for each in matrix.format.encode or () if each.field not in settled]
    count = [each.field for each in clause].index(last) + 1 if last else len(clause)
    with np.errstate(over="ignore"):
        own = values[rows].astype(np.float32, copy=False).reshape(-1, format.block)
    data = codec.encode(replace(format, encode=tuple(clause[:count])), own, matrix.blocks(rows, settled))
    is_bad = ~np.isfinite(own).all(axis=1)
    for field in settled:
        is_bad |= np.isnan(_floats(data, field)).any(axis=1)
    data[is_bad] = nan_block(format)
    return data


def _floats(data: Array, field: Field) -> Array:
    return np.asarray(scalar_value(field.scalar, entries(data, field)))


def decode(stored: Tensors) -> Array:
    """Decodes to f32, or to the type whose patterns the values are."""
    return lossless.decode(coder, stored) if (coder := coder_for(stored.format)) else tensors.decode(stored)


def random_argument(format: Format, shape: Sequence[int], rng: np.random.Generator) -> Argument:
    """Draws weights. If the format can store any value, some are zeros, which are the likeliest to escape."""
    if not (coder := coder_for(format)) or not coder.takes_all:
        return _as_argument(format, tensors.random_tensors(format, shape, rng))
    values = _DEVIATION * rng.standard_normal(shape, np.float32)
    values.flat[rng.integers(values.size, size=int(_ZEROS * values.size / len(coder.elements)) + 1)] = 0
    return _as_argument(format, lossless.encode(coder, values))


def _as_argument(format: Format, arrays: dict[str, Array]) -> Argument:
    return arrays[format.parts[0].name] if format.tensors and format.tensors.is_one_array else arrays
