"""A tensor as the reference evaluator holds it: floats, ids, the bytes of blocks, or a format's several tensors."""

from __future__ import annotations

from dataclasses import dataclass
from types import EllipsisType
from typing import Any

import numpy as np

from wavesmith.formats.codec import decode, encode
from wavesmith.formats.encoding import several
from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.encoding.limits import nan_block
from wavesmith.formats.format import Format
from wavesmith.formats.tensors import Tensors
from wavesmith.ir.graph.rules import Array
from wavesmith.ir.graph.types import TensorType

# Some formats have no NaN. Until they leave the kernel, the bytes that it quantizes are uint16, with this as a mark.
_NON_FINITE = 0x100


@dataclass(frozen=True)
class Stored:
    """`data` is an array or `Tensors`. A lossless format is held as its values."""

    data: Any
    type: TensorType

    def values(self, rows: slice | Array | EllipsisType = ...) -> Array:
        """Returns some rows, or all of them, as float64. Ids stay integers."""
        if isinstance(self.data, Tensors):
            if self.data.experts:
                return np.stack([each.values() for each in self.matrices()])[rows]
            return self.data.values(slice(None) if rows is ... else rows).astype(np.float64)
        own, format = np.asarray(self.data[rows]), self.type.format
        if self.type.holds_ids:
            return own
        if not format or format.tensors:
            return own.astype(np.float64, copy=False)
        values = decode(format, own.astype(np.uint8, copy=False)).astype(np.float64)
        if own.dtype != np.uint8:
            values[np.repeat(own[..., :: format.block_bytes] >= _NON_FINITE, format.block, axis=-1)] = np.nan
        return values

    def matrices(self) -> list[Stored]:
        """Splits [E, N, K] into its experts."""
        return [
            Stored(each, self.type) for each in (self.data.matrices() if isinstance(self.data, Tensors) else self.data)
        ]


def quantized(format: Format, x: Array) -> Any:
    """Encodes floats as a kernel does: a block that holds a NaN or an infinity becomes NaN."""
    if format.tensors:
        return several.by_clause(format, x) if format.encode else several.encode(format, x)
    stored = encode(with_encoder(format), x).astype(np.uint16)
    non_finite = ~np.isfinite(x.astype(np.float32)).reshape(-1, format.block).all(axis=1)
    stored.reshape(-1, format.block_bytes)[non_finite] = nan_block(format).astype(np.uint16) | _NON_FINITE
    return stored
