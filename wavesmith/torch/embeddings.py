"""transformers' methods that change a model's embeddings and head, for a model in which they may be quantized."""

from __future__ import annotations

from typing import Any

from wavesmith.errors import ArgumentError
from wavesmith.torch.weights import Weight


class QuantizedEmbeddings:
    def tie_weights(self, *arguments: Any, **options: Any) -> None:
        """Quantized weights were tied when they were made, if their formats allowed it."""
        if not _has_quantized_ends(self):
            super().tie_weights(*arguments, **options)  # type: ignore[misc]

    def resize_token_embeddings(
        self: Any, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, *rest: Any, **options: Any
    ) -> Any:
        if not _has_quantized_ends(self):
            return super().resize_token_embeddings(new_num_tokens, pad_to_multiple_of, *rest, **options)  # type: ignore[misc]
        table = self.get_input_embeddings()
        rows, step = table.weight.shape[0], pad_to_multiple_of or 1
        wanted = rows if new_num_tokens is None else new_num_tokens
        if (wanted := wanted + -wanted % step) != rows:
            raise ArgumentError(
                f"cannot resize quantized embeddings from {rows:,} to {wanted:,} tokens; resize them before `swap`, "
                "or keep the embeddings and the head as floats"
            )
        return table


def _has_quantized_ends(model: Any) -> bool:
    ends = model.get_input_embeddings(), model.get_output_embeddings()
    return any(isinstance(getattr(each, "weight", None), Weight) for each in ends)
