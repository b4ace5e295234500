"""What becomes of each weight of a checkpoint, and the check of what was written for it."""

from __future__ import annotations

import fnmatch
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from wavesmith.api.codec import quantize
from wavesmith.checkpoints.files import DTYPES, Form
from wavesmith.checkpoints.names import BLOCKS, stem_of
from wavesmith.checkpoints.weights import Weight
from wavesmith.encoding import several
from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.format import Format
from wavesmith.runtime.views import DTYPE_NAMES, Array, numpy_dtype

_FLOATS = ("F16", "BF16", "F32")
_SLAB = 1 << 20


@dataclass
class Change:
    """To a plain type, only weights that are in a format change, so that a checkpoint comes back as it was."""

    weight: Weight
    target: Format
    kept: str | None
    """Why it is copied as it is."""
    error: float = 0.0
    """Relative to the values that it had."""
    _checksums: dict[str, tuple[Form, int]] = field(default_factory=dict)

    @staticmethod
    def of(weight: Weight, target: Format, keep: Sequence[str]) -> Change:
        return Change(weight, target, _reason_to_keep(weight, target, keep))

    @property
    def format(self) -> Format | None:
        """That it is written in."""
        return self.weight.format if self.kept else None if is_plain(self.target) else self.target

    @property
    def largest(self) -> dict[str, Form]:
        """The forms of the tensors that it writes, of which a side table may turn out shorter."""
        format, shape = self.format, self.weight.shape
        if self.kept:
            return {name: stored.form for name, stored in self.weight.names.items()}
        if format is None:
            return {self.weight.name: Form.of(DTYPE_NAMES[self.target.name], shape)}
        stem = stem_of(self.weight.name, format.name)
        if format.tensors is None:
            return {stem + BLOCKS: Form.of("uint8", (*shape[:-1], shape[-1] // format.block * format.block_bytes))}
        shapes, entries = format.tensors.shapes(shape), format.tensors.arrays(stacked=len(shape) > 2)
        return {stem + name: Form.of(entry.dtypes[0], shapes[name]) for name, entry in entries.items()}

    def tensors(self) -> Iterator[tuple[str, Form, Array]]:
        for name, form, array in self._made():
            self._checksums[name] = form, zlib.crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            yield name, form, array

    def _made(self) -> Iterator[tuple[str, Form, Array]]:
        if self.kept:
            if self.weight.format:
                self.weight.read()
            yield from ((name, stored.form, stored.bytes()) for name, stored in self.weight.names.items())
            return
        try:
            with np.errstate(all="ignore"):
                values = self.weight.values()
                plain = None if self.format else numpy_dtype(DTYPE_NAMES[self.target.name])
                made = quantize(values, self.target) if plain is None else values.astype(plain, copy=False)
        except ArgumentError as error:
            raise ArgumentError(f"cannot convert '{self.weight.name}': {error}") from None
        del values
        for name, array in zip(self.largest, made.values() if isinstance(made, dict) else [made], strict=True):
            yield name, Form.of(array.dtype.name, array.shape), array

    def verify(self, written: Weight) -> None:
        """Its bytes must be those that were made, and must decode to its values: bit for bit, if that can be."""
        name = self.weight.name
        if {key: (each.form, zlib.crc32(each.bytes().data)) for key, each in written.names.items()} != self._checksums:
            raise FileError(f"'{name}' does not read back as it was written")
        if self.kept:
            return
        new, old = written.values().reshape(-1), self.weight.values().reshape(-1)
        slabs = [(new[at : at + _SLAB], old[at : at + _SLAB]) for at in range(0, len(old), _SLAB)]
        if new.dtype == old.dtype and old.itemsize == 2:
            if not all(np.array_equal(a.view(np.uint16), b.view(np.uint16)) for a, b in slabs):
                raise FileError(f"'{name}' does not come back bit for bit; this is a fault in Wavesmith")
            return
        squares = sum((self._squares(*pair) for pair in slabs), np.zeros(2))
        self.error = math.sqrt(squares[0] / squares[1]) if squares[0] else 0.0

    def _squares(self, new: Array, old: Array) -> Array:
        """The sums of those of the differences and of the values, where these are finite."""
        with np.errstate(all="ignore"):
            new, old = new.astype(np.float64), old.astype(np.float64)
        is_finite = np.isfinite(old)
        if not np.array_equal(np.isfinite(new), is_finite):
            message = f"'{self.weight.name}' has values that {self.target.name} cannot hold, too large or not finite"
            raise ArgumentError(f"{message}; --keep '{self.weight.name}' leaves it as it is")
        return np.array([np.square(new[is_finite] - old[is_finite]).sum(), np.square(old[is_finite]).sum()])


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch.fnmatchcase(name, pattern)


def is_plain(format: Format) -> bool:
    return format.name in DTYPE_NAMES


def _reason_to_keep(weight: Weight, target: Format, keep: Sequence[str]) -> str | None:
    shape, dtype = weight.shape, None if weight.format else weight.parts[""].form.dtype
    if any(matches(weight.name, pattern) for pattern in keep):
        return "named by --keep"
    if is_plain(target):
        return None if weight.format else "in no format"
    if weight.format == target:
        return f"{target.name} already"
    if len(shape) not in (2, 3) or 0 in shape:
        return "not a matrix"
    if dtype and dtype not in _FLOATS:
        return f"of type {dtype}"
    if not target.holds(shape):
        return f"not whole blocks of {target.name}"
    if not target.encode and (coder := several.coder_for(target)):
        own = weight.format and several.coder_for(weight.format)
        if (DTYPES[dtype] if dtype else own and DTYPE_NAMES[own.patterns.type]) != DTYPE_NAMES[coder.patterns.type]:
            return f"not {coder.patterns.type}, so {target.name} would round"
    return None
