"""Our attention as an implementation that `transformers` can select."""

from __future__ import annotations

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import causal_mask_function, sdpa_mask
from transformers.utils.import_utils import is_tracing

from wavesmith.errors import ArgumentError
from wavesmith.torch import functional

NAME = "wavesmith"
_UNSUPPORTED = {"s_aux": "sinks", "position_bias": "a position bias", "cache": "continuous batching"}


def attend(
    module: torch.nn.Module,
    q: torch.Tensor,
    k: torch.Tensor,
    v: torch.Tensor,
    attention_mask: torch.Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    is_causal: bool | None = None,
    softcap: float | None = None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    """Gives [B, S, H, D]. float32 is rounded to float16, since the kernel runs on matrix instructions."""
    if dropout:
        raise ArgumentError("Wavesmith's attention has no dropout; call model.eval()")
    for option, what in _UNSUPPORTED.items():
        if options.get(option) is not None:
            raise ArgumentError(f"Wavesmith's attention does not take {what}; swap with attention=False")
    dtype, mask, lengths = q.dtype, attention_mask, None
    if dtype == torch.float32:
        q, k, v = q.half(), k.half(), v.half()
    if mask is None:
        causal = getattr(module, "is_causal", True) if is_causal is None else is_causal
    elif mask.dtype == torch.int32 and mask.shape[1:] == (1, 1, 1):
        causal, lengths, mask = True, mask.view(-1), None
    else:
        causal, mask = False, mask if mask.is_floating_point() else _additive(mask != 0)
    scale = q.shape[-1] ** -0.5 if scaling is None else scaling
    return functional.attention(q, k, v, mask, lengths, causal, scale, softcap).to(dtype), None


def make_mask(
    *,
    batch_size: int,
    q_length: int,
    q_offset: int | torch.Tensor = 0,
    kv_offset: int = 0,
    mask_function: Any = causal_mask_function,
    attention_mask: torch.Tensor | None = None,
    device: Any = "cpu",
    **options: Any,
) -> torch.Tensor | None:
    """A causal mask with no padding is just each sequence's count of keys, so the rest of a cache is never read.

    The counts are int32 [B, 1, 1, 1], because a model passes on unchanged only a mask of four axes.
    """
    if mask_function is causal_mask_function and _is_unpadded(attention_mask):
        lengths = torch.full((batch_size, 1, 1, 1), q_length - kv_offset, dtype=torch.int32, device=device)
        return lengths + q_offset
    # The skip would rely on a causal mask that starts at the first key. Ours ends at the last.
    options |= {"allow_is_causal_skip": False, "mask_function": mask_function, "attention_mask": attention_mask}
    seen = sdpa_mask(batch_size, q_length, q_offset=q_offset, kv_offset=kv_offset, device=device, **options)
    return None if seen is None else _additive(seen)


def _is_unpadded(padding: torch.Tensor | None) -> bool:
    return padding is None or (not padding.is_meta and not is_tracing(padding) and bool(padding.all()))


def _additive(seen: torch.Tensor) -> torch.Tensor:
    return torch.zeros(seen.shape, dtype=torch.float16, device=seen.device).masked_fill(~seen, -torch.inf)


AttentionInterface.register(NAME, attend)
AttentionMaskInterface.register(NAME, make_mask)
