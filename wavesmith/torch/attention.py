"""Our attention as an implementation that `transformers` can select."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import causal_mask_function, sdpa_mask
from transformers.utils.import_utils import is_tracing
from transformers.utils.output_capturing import _active_collector

from wavesmith.errors import ArgumentError
from wavesmith.torch import families, functional, library
from wavesmith.torch.generation.cache import Offset, UnservedError
from wavesmith.torch.latent import LatentAttention

NAME = families.IMPLEMENTATION

# A model hands its keyword arguments down to every layer. These, and the `output_` requests, say nothing about
# attention or have been applied to its operands by the time that they arrive. Any other that has a value is refused.
_PASSED_THROUGH = frozenset(
    """cache_position labels logits_to_keep num_items_in_batch position_ids position_embeddings
    return_dict shift_labels token_type_ids mm_token_type_ids use_cache""".split()  # noqa: SIM905
)
_MEANINGS = {
    "position_bias": "a position bias",
    "block_indices": "a sparse choice of blocks of keys",
    "cache": "continuous batching",
    "cu_seq_lens_q": "packed sequences",
    "cu_seq_lens_k": "packed sequences",
}


def attend(
    module: torch.nn.Module,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    attention_mask: Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    is_causal: bool | None = None,
    softcap: float | None = None,
    sliding_window: int | None = None,
    output_attentions: bool | None = None,
    s_aux: Tensor | None = None,
    indices: Tensor | None = None,
    **options: Any,
) -> tuple[Tensor, Tensor | None]:
    """Returns [B, S, H, D], and the probabilities if they are asked for. torch computes what the kernel cannot.

    `s_aux` has each head's sink, and `indices` [B, S, P] the keys that each query has chosen.
    """
    if dropout:
        raise ArgumentError("Wavesmith's attention has no dropout; call model.eval()")
    for option, value in options.items():
        if value is not None and option not in _PASSED_THROUGH and not option.startswith("output_"):
            meaning = f" ({_MEANINGS[option]})" if option in _MEANINGS else ""
            raise ArgumentError(f"Wavesmith's attention does not take `{option}`{meaning}; swap with attention=False")
    mask, lengths = attention_mask, None
    if mask is None:
        if sliding_window and k.shape[2] > sliding_window:
            raise ArgumentError("Wavesmith's attention takes a sliding window as a mask, and was given none")
        causal = getattr(module, "is_causal", True) if is_causal is None else is_causal
    elif mask.dtype == torch.int32 and mask.shape[1:] == (1, 1, 1):
        if len(mask) < len(q):
            raise UnservedError("the model's mask is not that of its cache")
        causal, lengths, mask = True, mask.view(-1), None
    else:
        causal, mask = False, mask if mask.is_floating_point() else _additive(mask != 0)
    # Until there are more keys than it chooses, a query chooses all.
    chosen = None if indices is None or indices.shape[-1] == k.shape[2] else indices.int()
    scale = q.shape[-1] ** -0.5 if scaling is None else scaling
    settings = (mask, lengths, causal, scale, softcap, s_aux)
    wants_probabilities = bool(output_attentions) or _are_probabilities_recorded()
    may_use_kernel = not wants_probabilities and _fits_mask(mask, k)
    if isinstance(module, LatentAttention):
        if may_use_kernel and module.prepare_to_absorb(q.dtype, is_prompt=q.shape[2] > 1 or k.shape[2] == 1):
            if library.is_recording():
                # A model that is precompiled must also serve other counts of queries and keys.
                functional.attention(q, *module.expanded(k, v), *settings)
                module.attend_absorbed(q, k, v, *settings, None)
                chosen = indices
            if chosen is not None or module.is_absorbing_faster(q.shape[2], k.shape[2]):
                return module.attend_absorbed(q, k, v, *settings, chosen), None
        k, v = module.expanded(k, v)
    elif indices is not None and lengths is not None:
        raise ArgumentError("transformers' indexer cannot read the masks of Wavesmith's attention; swap the model")
    if may_use_kernel and _fits_kernel(q, k, v):
        return functional.attention(q, k, v, *settings, chosen), None
    return _attend_in_torch(q, k, v, *settings, chosen, wants_probabilities)


def _are_probabilities_recorded() -> bool:
    """Whether probabilities are wanted. Some families only collect them, and do not hand `output_attentions` down."""
    return not torch.compiler.is_compiling() and any("attentions" in key for key in _active_collector.get() or ())


def _fits_kernel(q: Tensor, k: Tensor, v: Tensor) -> bool:
    is_uniform = q.dtype == k.dtype == v.dtype and k.shape[:3] == v.shape[:3]
    return is_uniform and functional.can_attend(q.dtype, q.shape[-1], v.shape[-1])


def _fits_mask(mask: Tensor | None, k: Tensor) -> bool:
    return mask is None or (mask.dim() == 4 and mask.shape[-1] == k.shape[2] and mask.dtype in functional.TYPES)


def _attend_in_torch(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    lengths: Tensor | None,
    causal: bool,
    scale: float,
    softcap: float | None,
    sinks: Tensor | None,
    indices: Tensor | None,
    wants_probabilities: bool,
) -> tuple[Tensor, Tensor | None]:
    """Computes the kernel's attention in torch, so that here too a query that sees no key gives zeros."""
    queries, keys = q.shape[2], k.shape[2]
    k, v = (each.to(q.dtype).repeat_interleave(q.shape[1] // each.shape[1], 1) for each in (k, v))
    if causal:
        ends = keys if lengths is None else lengths.view(-1, 1, 1, 1)
        positions = torch.arange(queries, device=q.device)[:, None] + (ends - queries)
        mask = _additive(torch.arange(keys, device=q.device) <= positions)
    if indices is not None:
        # An index of -1 is no key, and goes to a spare column.
        chosen = indices.new_zeros((len(q), queries, 1 + keys), dtype=torch.bool).scatter(2, 1 + indices.long(), True)
        mask = _additive(chosen[:, None, :, 1:]) + (0 if mask is None else mask)
    if not softcap and sinks is None and not wants_probabilities:
        mask = None if mask is None else mask.to(q.dtype)
        heads = torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, scale=scale)
        return heads.transpose(1, 2).contiguous(), None
    scores = q.float() @ k.float().transpose(2, 3) * scale
    if softcap:
        scores = softcap * torch.tanh(scores / softcap)
    if mask is not None:
        scores = scores + mask
    logits = scores if sinks is None else torch.cat([scores, sinks.view(-1, 1, 1).expand_as(scores[..., :1])], -1)
    probabilities = logits.softmax(-1)[..., :keys].masked_fill(scores.isneginf().all(-1, keepdim=True), 0).to(q.dtype)
    return (probabilities @ v).transpose(1, 2).contiguous(), probabilities if wants_probabilities else None


def make_mask(
    *,
    batch_size: int,
    q_length: int,
    q_offset: int | Tensor = 0,
    kv_offset: int = 0,
    mask_function: Any = causal_mask_function,
    attention_mask: Tensor | None = None,
    device: Any = "cpu",
    **options: Any,
) -> Tensor | None:
    """Makes the mask, or for a causal one with no padding just each sequence's count of keys.

    The rest of the KV cache is then never read. The counts are int32 [B, 1, 1, 1], because a model passes on unchanged
    only a mask of four axes.
    """
    if isinstance(kv_offset, Offset):
        is_plain = not options.get("use_vmap") and "allow_is_bidirectional_skip" not in options
        # Some families make masks that no layer takes. So one that the cache cannot stand for is only left empty.
        is_served = is_plain and options.get("local_size") == kv_offset.ring.window
        return kv_offset.ring.lengths.view(-1, 1, 1, 1)[: batch_size if is_served else 0]
    if mask_function is causal_mask_function and _is_unpadded(attention_mask, q_offset + q_length):
        lengths = torch.full((batch_size, 1, 1, 1), q_length - kv_offset, dtype=torch.int32, device=device)
        return lengths + q_offset
    # The skip would rely on a causal mask that starts at the first key. Ours ends at the last.
    options |= {"allow_is_causal_skip": False, "mask_function": mask_function, "attention_mask": attention_mask}
    seen = sdpa_mask(batch_size, q_length, q_offset=q_offset, kv_offset=kv_offset, device=device, **options)
    return None if seen is None else _additive(seen)


def _is_unpadded(padding: Tensor | None, tokens: int | Tensor) -> bool:
    """Whether none of the tokens is padding. Keys past the end of a padding mask count as padding."""
    if padding is None:
        return True
    return not padding.is_meta and not is_tracing(padding) and bool(padding.all() & (padding.shape[-1] >= tokens))


def _additive(seen: Tensor) -> Tensor:
    return torch.zeros(seen.shape, dtype=torch.float16, device=seen.device).masked_fill(~seen, -torch.inf)


AttentionInterface.register(NAME, attend)
AttentionMaskInterface.register(NAME, make_mask)
