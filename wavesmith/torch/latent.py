"""Multi-head latent attention (MLA) on the latent cache itself, inside the attention modules of `transformers`.

Those modules call `expand_kv`, which multiplies the whole cache by `kv_b_proj`, and then the attention function. Here
`expand_kv` passes the latents through. For few queries, the keys' half of `kv_b_proj` is then absorbed into the queries
and the values' half is applied to the result, so that all heads read one row of the cache.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from wavesmith.torch import classes, families, functional, library
from wavesmith.torch.calls import Call
from wavesmith.torch.modules import Linear
from wavesmith.torch.weights import Weight


def install(model: torch.nn.Module) -> None:
    for module in model.modules():
        if families.class_name(module) in families.LATENT_ATTENTION and not isinstance(module, LatentAttention):
            classes.extend(module, LatentAttention)
            for name in ("k_b", "v_b"):
                module.register_buffer(name, None, persistent=False)


class LatentAttention:
    """Its buffer `k_b` [H, R, D] is the keys' half of `kv_b_proj`, decoded, since blocks cannot be transposed.

    `v_b` [H, DV, R] is the values' half, for a format of several tensors, of which a kernel can take no view.
    """

    def expand_kv(self: Any, latents: Tensor, rotary: Tensor) -> tuple[Tensor, Tensor]:
        return (latents, rotary) if families.has_our_attention(self) else self.expanded(latents, rotary)

    def expanded(self: Any, latents: Tensor, rotary: Tensor) -> tuple[Tensor, Tensor]:
        return classes.original_of(self).expand_kv(self, latents, rotary)  # type: ignore[attr-defined,no-any-return]

    def prepare_to_absorb(self: Any, dtype: torch.dtype, *, is_prompt: bool) -> bool:
        """Returns False if `kv_b_proj` has to be called, as for a hook.

        Every prompt decodes the halves again, also in a captured graph, so they follow any change to the weights.
        """
        linear, rank = self.kv_b_proj, self.kv_lora_rank
        is_plain = type(linear) in (Linear, torch.nn.Linear) and linear.bias is None and "forward" not in vars(linear)
        if not is_plain or linear._forward_hooks or linear._forward_pre_hooks:
            return False
        if not functional.can_attend(dtype, rank + self.qk_rope_head_dim, rank):
            return False
        if torch.compiler.is_compiling():
            return self.k_b is not None
        if is_prompt or self.k_b is None or library.is_recording():
            weight = linear.weight
            heads = weight[:].detach().to(dtype).unflatten(0, (self.num_heads, -1))
            keys, values = heads.split([self.qk_nope_head_dim, self.v_head_dim], 1)
            self.k_b = _written_into(self.k_b, keys.mT)
            self.v_b = _written_into(self.v_b, values) if isinstance(weight, Weight) and weight.declared.parts else None
        return True

    def is_absorbing_faster(self: Any, queries: int, keys: int) -> bool:
        """Compares the multiplications of a head. Absorbing makes each score dearer, and spares expanding each key."""
        rank, halves = self.kv_lora_rank, self.qk_nope_head_dim + self.v_head_dim
        return bool(queries * (keys * (2 * rank - halves) + rank * halves) < keys * rank * halves)

    def attend_absorbed(self: Any, q: Tensor, latents: Tensor, rotary: Tensor, *options: Any) -> Tensor:
        """Returns [B, S, H, DV]. The options are those of `functional.attention` after its first three."""
        (batch, heads, queries, _), size, rank = q.shape, self.qk_nope_head_dim, self.kv_lora_rank
        # With the heads first, all tokens of a batch share one pass over a head's weights.
        call = Call("absorb", q.dtype)
        call.take("q", q.transpose(1, 2).flatten(0, 1), "M")
        call.add(f"y = transpose(matmul(transpose(q[..., :{size}], 0, 1), {call.take('k_b', self.k_b)}), 0, 1)")
        q = call.run(f"concat([{call.type}(y), q[..., {size}:]])", f"M, {heads}, {rank + self.qk_rope_head_dim}")
        rows = side_by_side(latents, rotary).to(q.dtype)
        q = q.unflatten(0, (batch, queries)).transpose(1, 2)
        mixed = functional.attention(q, rows, rows[..., :rank], *options, True)

        call = Call("unabsorb", q.dtype)
        call.take("x", mixed.flatten(0, 1), "M")
        if self.v_b is None:
            values = f"reshape({call.take('kv_b', self.kv_b_proj.weight)}, [{heads}, -1, {rank}])[:, {size}:]"
        else:
            values = call.take("v_b", self.v_b)
        y = call.run(f"transpose(matmul(transpose(x, 0, 1), {values}), 0, 1)", f"M, {heads}, {self.v_head_dim}")
        return y.unflatten(0, (batch, queries))

    def _load_from_state_dict(self: Any, *arguments: Any) -> None:
        self.k_b = self.v_b = None
        torch.nn.Module._load_from_state_dict(self, *arguments)


def _written_into(kept: Tensor | None, values: Tensor) -> Tensor:
    """Keeps a buffer's address, which a captured step has baked in."""
    if kept is None or (kept.dtype, kept.device) != (values.dtype, values.device):
        # A later call outside inference mode must be able to write it.
        with torch.inference_mode(False):
            kept = torch.empty(values.shape, dtype=values.dtype, device=values.device)
    return kept.copy_(values)


def side_by_side(left: Tensor, right: Tensor) -> Tensor:
    """Joins the rows of two tensors, with no copy where they lie so already, as in the cache of `generate()`."""
    if (
        not torch.compiler.is_compiling()
        and left.untyped_storage() is right.untyped_storage()
        and left.stride() == right.stride()
        and right.storage_offset() - left.storage_offset() == left.shape[-1] * left.stride(-1)
    ):
        return left.as_strided((*left.shape[:-1], left.shape[-1] + right.shape[-1]), left.stride())
    return torch.cat([left, right], -1)
