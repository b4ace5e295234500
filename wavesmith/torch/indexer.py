"""The indexer of DeepSeek's sparse attention (DSA), which chooses the keys that each query attends to."""

from __future__ import annotations

import sys
from typing import Any

import torch
from torch import Tensor

from wavesmith.torch import classes, families, library
from wavesmith.torch.calls import Call

# The products of a long prompt's queries with all keys are computed in pieces of about this many.
_MOST_PRODUCTS = 1 << 27
_MOST_TOP_K = 2048


def install(model: torch.nn.Module) -> None:
    for module in model.modules():
        if families.class_name(module) in families.INDEXERS:
            classes.extend(module, _Indexer)


class _Indexer:
    def forward(
        self: Any,
        hidden_states: Tensor,
        q_resid: Tensor,
        position_embeddings: tuple[Tensor, Tensor],
        attention_mask: Tensor,
        position_ids: Tensor,
        past_key_values: Any = None,
    ) -> Tensor:
        """Returns int32 [B, S, P]. The mask is [B, S, T], or int32 [B, 1, 1] with each sequence's count of keys."""
        x, original = hidden_states, classes.original_of(self)
        if not families.has_our_attention(self):
            given = (x, q_resid, position_embeddings, attention_mask, position_ids, past_key_values)
            return vars(original)["forward"](self, *given)
        q = self.wq_b(q_resid).unflatten(-1, (self.n_heads, self.head_dim))
        k = self.k_norm(self.wk(x).to(self.k_norm.weight.dtype)).to(x.dtype)[:, :, None]
        rope, is_first = families.INDEXERS[original.__name__]
        start = 0 if is_first else self.head_dim - self.qk_rope_head_dim
        stop = start + self.qk_rope_head_dim
        turn = getattr(sys.modules[original.__module__], rope)
        turned = turn(q[..., start:stop], k[..., start:stop], *position_embeddings, unsqueeze_dim=2)
        q, k = (
            each.slice_scatter(part.to(x.dtype), -1, start, stop) for each, part in zip((q, k), turned, strict=True)
        )
        k = k[:, :, 0] if past_key_values is None else past_key_values.update_indexer(k[:, :, 0], self.layer_idx)

        (batch, queries, heads, _), keys = q.shape, k.shape[1]
        if keys <= self.index_topk and not library.is_recording():
            return torch.arange(keys, dtype=torch.int32, device=x.device).expand(batch, queries, keys)
        # transformers also scales the scores by a positive number, which changes no choice.
        weights = self.weights_proj(x.to(self.weights_proj.weight.dtype))
        mask, step, pieces = attention_mask.expand(batch, -1, -1), max(_MOST_PRODUCTS // (batch * heads * keys), 1), []
        for first in range(0, queries, step):
            own = slice(first, first + step)
            if mask.dtype == torch.int32:
                seen = mask if queries == 1 else mask + torch.arange(1 - queries, 1, device=x.device).int()[own, None]
            else:
                seen = mask.expand(-1, queries, -1)[:, own]
            pieces.append(_choose(q[:, own], k, weights[:, own], seen, self.index_topk))
        return pieces[0] if len(pieces) == 1 else torch.cat(pieces, 1)


def _choose(q: Tensor, k: Tensor, weights: Tensor, seen: Tensor, count: int) -> Tensor:
    """Returns each query's keys of the highest scores. `seen` is a mask, or int32 [B, S, 1] with its count of keys."""
    call = Call("choose_keys", q.dtype)
    call.take("q", q, "B", "S")
    call.take("k", k, "B", "T")
    call.take("weights", weights, "B", "S")
    call.add("scores = sum(relu(matmul(k[:, None], q)) * weights[:, :, None])")
    if seen.dtype == torch.int32:
        scores = f"where(arange(T) < {call.take('lengths', seen, 'B', 'S')}, scores, -inf)"
    else:
        additive = seen if seen.is_floating_point() else torch.where(seen, 0.0, -torch.inf)
        scores = f"scores + {call.take('mask', additive, 'B', 'S', 'T')}"
    if count > _MOST_TOP_K:
        return call.run(scores, "B, S, T", torch.float32).topk(min(count, k.shape[1])).indices.int()
    call.add(f"_best, ids = top_k({scores}, {count})")
    return call.run("ids", f"B, S, {count}", torch.int32)
