"""A quantized layer of a published checkpoint, and what each scheme's reader builds one with."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from wavesmith.api.checkpoints.configuration import Configuration
from wavesmith.api.checkpoints.files import Form, Stored
from wavesmith.api.checkpoints.index import Checkpoint
from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.builtins import builtin, by_usual_name, is_builtin
from wavesmith.formats.format import Format, Setting
from wavesmith.formats.instances import instance
from wavesmith.runtime import dicts
from wavesmith.runtime.views import Array, numpy_dtype

FIELD_TYPES = {
    "F16": "f16",
    "BF16": "bf16",
    "F32": "f32",
    "F8_E8M0": "e8m0",
    "U8": "e8m0",
    "F8_E4M3": "e4m3",
    "F8_E4M3FNUZ": "e4m3fnuz",
    "F8_E5M2": "e5m2",
    "F8_E5M2FNUZ": "e5m2fnuz",
}
"""The field type of floats that are stored in each type. Scales that are bytes are exponents."""
# What a layer may keep for its activations or its KV cache. The weights' values do not depend on these.
_CALIBRATION = (
    *("input_scale", "input_scale_ub", "input_zero_point", "input_global_scale", "activation_scale"),
    *("output_scale", "output_zero_point", "k_scale", "v_scale"),
)


class LayerError(FileError):
    """A layer cannot be read. `reason` says why, without naming it."""

    def __init__(self, reason: str, place: str = "") -> None:
        super().__init__(f"cannot read {place}: {reason}" if place else reason)
        self.reason = reason


@dataclass(frozen=True)
class Layer:
    name: str
    format: Format
    shape: tuple[int, ...]
    """The weights' shape: [N, K], or [E, N, K] for a stack of experts."""
    names: Mapping[str, Stored] = field(repr=False)
    """The checkpoint's tensors that it stands for, the codes first. A bias is not among them."""
    activations: str | None
    """The format that the checkpoint means its activations to be quantized to, if that has eight bits."""
    is_transposed: bool = field(repr=False)
    """Whether the model keeps these weights as [..., K, N] when they are not quantized."""
    _load: Callable[[], Mapping[str, Array]] = field(repr=False)

    def is_read_by(self, format: Format) -> bool:
        """Whether a format is the layer's, or differs from it only in the size of its blocks."""
        if not is_builtin(format) or [part.name for part in format.parts] != [part.name for part in self.format.parts]:
            return False
        return self._meaning(format) == self._meaning(self.format) and self.shape[-1] % format.block == 0

    def _meaning(self, format: Format) -> dict[str, Setting]:
        """Returns the parameters, where a size beyond the layer's is the same as all of it."""
        own = {name: value for name, value in format.parameters.items() if name != "step"}
        for name, most in zip(("rows", "group"), self.shape[-2:], strict=True):
            own[name] = min(size, most) if isinstance(size := own.get(name), int) else most
        return own

    def read(self) -> dict[str, Array]:
        """Reads the tensors as a kernel takes them, with the checks that a call makes."""
        storage, arrays = self.format.tensors, dict(self._load())
        assert storage is not None
        for part, shape in zip(storage.parts, storage.shapes(self.shape).values(), strict=True):
            if arrays[part.name].dtype.name in part.entry.dtypes:
                arrays[part.name] = arrays[part.name].view(numpy_dtype(part.entry.dtypes[0]))
            if squeezed(arrays[part.name].shape) == squeezed(shape):
                arrays[part.name] = arrays[part.name].reshape(shape)
        try:
            dicts.checked_shape(arrays, storage, self.format.name, self.name)
        except ArgumentError as error:
            raise FileError(f"in {next(iter(self.names.values())).path}, {error}") from None
        return arrays


class Module:
    """The tensors of a checkpoint that are named after one module. Each goes by the rest of its name, as `.qweight`."""

    def __init__(self, checkpoint: Checkpoint, name: str, codes: str) -> None:
        self._checkpoint, self.name, self.codes = checkpoint, name, codes
        self.said: Configuration = checkpoint.configuration(name + codes)
        self._used = {name + codes: checkpoint.tensors[name + codes]}

    def has(self, ending: str) -> bool:
        return self.name + ending in self._checkpoint.tensors

    def form(self, ending: str, *ranks: int) -> Form:
        """Counts a tensor as the layer's, and checks that it is there and, if `ranks` are given, has one of them."""
        if not self.has(ending):
            advice = self._checkpoint.advice("", ())
            raise self.refusal(f"it lacks {self.name}{ending}{advice}")
        stored = self._used[self.name + ending] = self._checkpoint.tensors[self.name + ending]
        if ranks and (len(stored.form.shape) not in ranks or 0 in stored.form.shape):
            raise self.refusal(f"{self.name}{ending} has the shape {list(stored.form.shape)}")
        return stored.form

    def read(self, ending: str) -> Array:
        self.form(ending)
        return self._checkpoint.read(self.name + ending)

    def float_type(self, ending: str) -> str:
        if (dtype := self.form(ending).dtype) not in FIELD_TYPES:
            raise self.refusal(f"{self.name}{ending} is {dtype}, where floats are expected")
        return FIELD_TYPES[dtype]

    def refusal(self, reason: str) -> LayerError:
        return LayerError(reason, f"{self.name} in {self._checkpoint.path}")

    def format(self, family: str, k: int, **given: Setting) -> Format:
        """Makes an instance of a built-in format whose blocks divide K."""
        group = given.get("group")
        size = group if isinstance(group, int) and group > 0 else k
        for step in ({}, *({"step": each} for each in (64, 32, math.lcm(size, 32)) if k % each == 0)):
            with contextlib.suppress(ArgumentError):
                if k % (format := instance(builtin(family), given | step)).block == 0:
                    return by_usual_name(format)
        try:
            return instance(builtin(family), given | {"step": math.gcd(size, k, 128)})
        except ArgumentError as error:
            raise self.refusal(str(error)) from None

    def layer(
        self,
        format: Format,
        shape: tuple[int, ...],
        load: Callable[[], Mapping[str, Array]],
        activations: str | None = None,
        *,
        is_transposed: bool = False,
    ) -> Layer:
        """Refuses the layer if a tensor that the reader has not asked about changes its values."""
        codes = self.name + self.codes
        if unread := self._checkpoint.scales_of(codes, self._used):
            raise self.refusal(f"its values depend on {', '.join(unread)}, which {format.name} does not read")
        others = (*self._checkpoint.companions_of(codes), *(f"{self.name}.{each}" for each in _CALIBRATION))
        names = self._used | {name: stored for name in others if (stored := self._checkpoint.tensors.get(name))}
        return Layer(self.name, format, shape, names, activations, is_transposed, load)


def squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(size for size in shape if size != 1)
