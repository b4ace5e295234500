"""`Linear` and `Embedding` on quantized weights."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch import formats, functional
from wavesmith.torch.weights import Weight

if TYPE_CHECKING:
    from wavesmith.formats.format import Format


class Linear(torch.nn.Module):
    """Computes `x` times the weights transposed, plus the bias. `activations` is a format to quantize `x` to first."""

    def __init__(
        self, weight: Weight, bias: torch.Tensor | None = None, *, activations: str | Format | None = None
    ) -> None:
        super().__init__()
        self.weight = _checked(weight)
        self.out_features, self.in_features = weight.rows, weight.columns
        if bias is not None and (not torch.is_tensor(bias) or bias.shape != (weight.rows,)):
            raise ArgumentError(f"the bias must be a tensor of {weight.rows} floats, one for each row of the weights")
        self.register_parameter("bias", None if bias is None else torch.nn.Parameter(bias.detach(), False))
        self.activations = None if activations is None else formats.text_of(activations)
        if self.activations and weight.columns % (block := formats.block_of_activations(self.activations)):
            name = formats.name_of(self.activations)
            raise ArgumentError(f"rows of {weight.columns} are not a whole number of {name} blocks of {block}")

    @classmethod
    def quantize(
        cls, linear: torch.nn.Linear, format: str | Format, *, activations: str | Format | None = None
    ) -> Self:
        return cls(Weight.quantize(linear.weight, format), linear.bias, activations=activations)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.multiply(x, bias=self.bias)

    def multiply(
        self,
        x: torch.Tensor,
        *,
        up: Weight | None = None,
        norm: torch.Tensor | None = None,
        eps: float = 0.0,
        bias: torch.Tensor | None = None,
        residual: torch.Tensor | None = None,
        dtype: torch.dtype | None = None,
    ) -> torch.Tensor:
        """Runs one kernel for an RMS norm of `x`, the matmul, its SiLU times the matmul with `up`, and the sums."""
        if x.dim() == 0 or x.shape[-1] != self.in_features:
            raise ArgumentError(f"this Linear takes rows of {self.in_features}, but its input is {list(x.shape)}")
        weight = self.weight
        tensors, up_format = (weight.tensors, None) if up is None else (weight.tensors + up.tensors, up.format)
        options = (self.activations, norm, eps, bias, residual, dtype or x.dtype)
        return functional.linear(x, tensors, weight.format, up_format, weight.rows, *options)

    def extra_repr(self) -> str:
        return f"bias={self.bias is not None}, activations={self.activations and formats.name_of(self.activations)}"


class Embedding(torch.nn.Module):
    """Looks up the rows that ids name, as `dtype`, which follows the model's. An id out of range gives zeros."""

    def __init__(self, weight: Weight, *, dtype: torch.dtype | None = None) -> None:
        super().__init__()
        self.weight = _checked(weight)
        self.num_embeddings, self.embedding_dim = weight.rows, weight.columns
        self.dtype = dtype or torch.get_default_dtype()

    @classmethod
    def quantize(cls, embedding: torch.nn.Embedding, format: str | Format) -> Self:
        if embedding.max_norm is not None:
            raise ArgumentError("an Embedding with max_norm changes its weights, so it cannot be quantized")
        return cls(Weight.quantize(embedding.weight, format), dtype=embedding.weight.dtype)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        if ids.dtype not in (torch.int32, torch.int64):
            raise ArgumentError(f"ids must be int32 or int64, not {ids.dtype}")
        weight = self.weight
        # An id past 32 bits must not wrap into range.
        narrow = ids if ids.dtype == torch.int32 else ids.clamp(-1, weight.rows).int()
        return functional.embedding(narrow, weight.tensors, weight.format, weight.rows, weight.columns, self.dtype)

    def _apply(self, change: Any, recurse: bool = True) -> Any:
        self.dtype = change(torch.empty(0, dtype=self.dtype)).dtype
        return super()._apply(change, recurse)


class ScaledEmbedding(Embedding):
    """Multiplies its rows by the `embed_scale` of the module that it replaces, as Gemma's embeddings do."""

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        scale = self.embed_scale
        return super().forward(ids) * (scale.to(self.dtype) if torch.is_tensor(scale) else scale)


def _checked(weight: object) -> Weight:
    if not isinstance(weight, Weight):
        raise ArgumentError(f"the weight must be a Weight, as in Weight(blocks, 'q4_k'), not {type(weight).__name__}")
    if weight.experts is not None:
        raise ArgumentError(f"the weight must be one matrix, not the stack of experts {weight.extra_repr()}")
    return weight
