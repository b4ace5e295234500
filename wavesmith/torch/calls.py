"""A kernel that is put together from a module's tensors, whose types and sizes give its signature."""

from __future__ import annotations

import torch
from torch import Tensor

from wavesmith.torch import functional, sources
from wavesmith.torch.formats import name_of
from wavesmith.torch.weights import Weight


class Call:
    """Collects the parameters and the statements of one kernel, and then runs it."""

    def __init__(self, name: str, dtype: torch.dtype, activations: str | None = None) -> None:
        self.name, self.dtype, self.activations = name, dtype, activations
        self.type = functional.type_of(dtype)
        self._parameters: dict[str, str] = {}
        self._tensors: list[Tensor] = []
        self._formats: list[str | None] = [activations]
        self._lines: list[str] = []
        self._has_state = False

    def take(self, name: str, value: Tensor | Weight, *dims: str | None) -> str:
        """Adds a parameter. `dims` name its first axes as run-time dimensions, and all others are specialised."""
        if isinstance(value, Weight):
            type = name_of(value.format)
            self._tensors += value.tensors
            self._formats.append(value.format)
        else:
            type = _element(value.dtype)
            self._tensors.append(value)
        sizes = [dims[at] if at < len(dims) and dims[at] else str(int(size)) for at, size in enumerate(value.shape)]
        self._parameters[name] = f"{type}[{', '.join(map(str, sizes))}]"
        return name

    def take_state(self, name: str, value: Tensor, *dims: str | None) -> str:
        """Adds the one parameter that the kernel changes in place. It comes before all others."""
        assert not self._parameters
        self._has_state = True
        return self.take(name, value, *dims)

    def add(self, *statements: str) -> None:
        self._lines += statements

    def operand(self, value: str) -> str:
        """Narrows a value for a matmul: to the format of the activations, or else to the model's floats."""
        return f"quantize({value}, {name_of(self.activations)})" if self.activations else f"{self.type}({value})"

    def run(self, result: str, shape: str, dtype: torch.dtype | None = None) -> Tensor:
        body = "\n  ".join([*self._lines, f"return {result}"])
        declared = f"{_element(dtype or self.dtype)}[{shape}]"
        name, text = sources.kernel(self.name, self._parameters, declared, body, *self._formats)
        if not self._has_state:
            return functional.kernel(self._tensors, name, text)
        state, *rest = self._tensors
        y = functional.kernel_with_state(dense := state.contiguous(), rest, name, text)
        if dense is not state:
            state.copy_(dense)
        return y


def _element(dtype: torch.dtype) -> str:
    return "i32" if dtype == torch.int32 else functional.type_of(dtype)
