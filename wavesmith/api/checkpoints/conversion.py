"""Decides what becomes of each weight of a checkpoint, and checks what was written for it."""

from __future__ import annotations

import fnmatch
import math
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wavesmith.api.checkpoints import layers
from wavesmith.api.checkpoints.bounds import bound_for, relative_error
from wavesmith.api.checkpoints.files import DTYPES, Form
from wavesmith.api.checkpoints.names import BLOCKS, stem_of
from wavesmith.api.checkpoints.published.layer import LayerError
from wavesmith.api.checkpoints.published.schemes import Layers
from wavesmith.api.checkpoints.published.weight import LayerWeight
from wavesmith.api.checkpoints.weights import Weight
from wavesmith.api.codec import quantize
from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.encoding import several
from wavesmith.formats.encoding.limits import require_held
from wavesmith.formats.format import Format
from wavesmith.runtime.views import DTYPE_NAMES, Array, numpy_dtype

_FLOATS = ("F16", "BF16", "F32")
_NAMED = "named by --keep"
_SLAB = 1 << 20


@dataclass
class Change:
    """If the target is a plain type, only weights in a format change, so that a checkpoint comes back as it was."""

    weight: Weight
    target: Format
    kept: str | None
    """Why the weight is copied unchanged, or None if it is converted."""
    error: float = 0.0
    """The error is relative to the original values. For a stack of experts it is that of the worst."""
    layer: str = ""
    """For a tensor of a published layer that is kept, the name of the layer's weights."""
    importance: Array | None = None
    """The importance of each column, [K] or [E, K]. The reported error is weighted by it too."""
    search: bool = False
    _checksums: dict[str, tuple[Form, int]] = field(default_factory=dict)

    @property
    def format(self) -> Format | None:
        """Returns the format that the weight is written in."""
        return self.weight.format if self.kept else None if is_plain(self.target) else self.target

    @property
    def largest(self) -> dict[str, Form]:
        """Returns the forms of the tensors that will be written. A side table may turn out shorter."""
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
                if plain is not None:
                    require_held(self.target, values, self.target.name)
                made = self._quantized(values) if plain is None else values.astype(plain, copy=False)
        except ArgumentError as error:
            raise self._refusal(f"has values that {self.target.name} cannot hold ({error})") from None
        del values
        for name, array in zip(self.largest, made.values() if isinstance(made, dict) else [made], strict=True):
            yield name, Form.of(array.dtype.name, array.shape), array

    def _quantized(self, values: Array) -> Any:
        options: dict[str, Any] = {"importance": self.importance, "search": True} if self.search else {}
        return quantize(values, self.target, **options)

    def verify(self, written: Weight) -> None:
        """Checks that the stored bytes are those that were made, and that they decode to the weight's values."""
        name = self.weight.name
        if {key: (each.form, zlib.crc32(each.bytes().data)) for key, each in written.names.items()} != self._checksums:
            raise FileError(f"'{name}' does not read back as it was written")
        if self.kept:
            return
        shape = math.prod(self.weight.shape[:-2]), *self.weight.shape[-2:]
        new, old = (each.values().reshape(shape) for each in (written, self.weight))
        if new.dtype == old.dtype and old.itemsize == 2:
            pairs = zip(*(_slabs(each.view(np.uint16)) for each in (new, old)), strict=True)
            if not all(np.array_equal(*pair) for pair in pairs):
                raise FileError(f"'{name}' does not come back bit for bit; this is a fault in Wavesmith")
            return
        for at, (ours, theirs) in enumerate(zip(new, old, strict=True)):
            columns = None if self.importance is None else np.atleast_2d(self.importance)[at]
            error = relative_error(ours, theirs, columns)
            if error and (fault := bound_for(self.target).fault(np.atleast_2d(theirs), error)):
                raise self._refusal(f"would have a relative error of {error:.2e} in {self.target.name}, {fault}")
            self.error = max(self.error, error)

    def _refusal(self, complaint: str) -> ArgumentError:
        name = self.weight.name
        return ArgumentError(f"'{name}' {complaint}; choose another format, or leave it as it is with --keep '{name}'")


def changes_for(
    weights: Collection[Weight], others: Mapping[str, Form], published: Layers, target: Format, keep: Sequence[str]
) -> list[Change]:
    """`others` are the tensors of the checkpoint's other shards, in which a layer may have its scales."""
    forms = {**others, **{each.name: each.parts[""].form if each.format is None else _floats(each) for each in weights}}
    whole = layers.quantized_layers(forms)
    for weight in weights:
        # Decoding is the way back, unless it would pass codes off as weights.
        is_codes = weight.format and not weight.format.escape and layers.companions_of(weight.name, forms)
        if is_plain(target) and not is_codes:
            whole.discard(weight.name)
    changes = {each.name: Change(each, target, _reason_to_keep(each, target, keep, whole)) for each in weights}
    # A lossless format would round a layer's values, and the way back from a format of ours undoes only that.
    if not (any(each.format for each in weights) if is_plain(target) else several.coder_for(target)):
        for name in (name for name in published if published.is_described(name)):
            _decode_layer(changes, published, name, target, keep)
    return list(changes.values())


def _decode_layer(
    changes: dict[str, Change], published: Layers, name: str, target: Format, keep: Sequence[str]
) -> None:
    """Replaces the changes of a published layer's tensors by one, or else tells them why it stays as it is."""
    try:
        weight = LayerWeight.of(published[name], as_plain=is_plain(target))
    except LayerError as error:
        if change := changes.get(published.codes_of(name)):
            change.kept = error.reason
        return
    if not weight.names.keys() <= changes.keys():
        return
    is_named = any(matches(each, pattern) for each in weight.names for pattern in keep)
    reason = _NAMED if is_named else _reason_to_keep(weight, target, keep, ())
    if reason:
        for each in weight.names:
            changes[each].kept, changes[each].layer = reason, weight.name
    else:
        for each in weight.names:
            del changes[each]
        changes[weight.name] = Change(weight, target, None)
        for bias in filter(None, map(changes.get, (f"{name}.bias", f"{name}_bias"))):
            bias.kept = bias.kept if bias.kept == _NAMED else "a bias"


def has_layers_left(changes: Collection[Change]) -> bool:
    """Whether any tensor that is copied belongs to a layer that another tool has quantized."""
    kept = (change.weight for change in changes if change.kept and change.weight.format is None)
    return bool(layers.quantized_layers({weight.name: weight.parts[""].form for weight in kept}))


def _floats(weight: Weight) -> Form:
    return Form.of("float32", weight.shape)


def _slabs(values: Array) -> Iterator[Array]:
    return (values.reshape(-1)[start : start + _SLAB] for start in range(0, values.size, _SLAB))


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch.fnmatchcase(name, pattern)


def is_plain(format: Format) -> bool:
    return format.name in DTYPE_NAMES


def _reason_to_keep(weight: Weight, target: Format, keep: Sequence[str], whole: Collection[str]) -> str | None:
    shape, dtype = weight.shape, None if weight.format else weight.parts[""].form.dtype
    if any(matches(weight.name, pattern) for pattern in keep):
        return _NAMED
    if weight.name in whole:
        return "part of a quantized layer, which stays whole"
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
