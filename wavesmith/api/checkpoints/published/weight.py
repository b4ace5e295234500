"""A published layer as one of the weights that `convert` works on."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.api.checkpoints.files import Stored
from wavesmith.api.checkpoints.published.layer import Layer
from wavesmith.api.checkpoints.weights import Weight
from wavesmith.formats.encoding import several
from wavesmith.formats.tensors import Tensors
from wavesmith.runtime.views import Argument, Array


@dataclass(frozen=True)
class LayerWeight(Weight):
    """A quantized layer, under the name that its weights had as floats. Its parts keep their full names."""

    layer: Layer
    is_transposed: bool

    @staticmethod
    def of(layer: Layer, *, as_plain: bool) -> LayerWeight:
        """`as_plain` gives the values in the shape that the model's own plain tensor has."""
        is_parameter = not next(iter(layer.names)).startswith(f"{layer.name}.")
        name = layer.name if is_parameter else f"{layer.name}.weight"
        return LayerWeight(name, layer.format, layer.names, layer, as_plain and layer.is_transposed)

    @property
    def names(self) -> dict[str, Stored]:
        return dict(self.parts)

    @property
    def shape(self) -> tuple[int, ...]:
        *experts, n, k = self.layer.shape
        return (*experts, k, n) if self.is_transposed else self.layer.shape

    def read(self) -> Argument:
        return self.layer.read()

    def values(self) -> Array:
        values = several.decode(Tensors.of(self.layer.format, self.read(), self.name))
        return values.swapaxes(-1, -2) if self.is_transposed else values
