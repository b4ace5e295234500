"""A KV cache that does not move, for steps of one token a sequence. All its counts are on the device.

Each sequence's keys lie without their padding, and a sliding window or a chunk is a ring. The order of the keys does
not matter to a lone query, so a step needs no mask: only a slot to write, and a count of keys to read.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterator
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import (
    Cache,
    CacheLayerMixin,
    DynamicCache,
    DynamicIndexedLayer,
    DynamicLayer,
    DynamicSlidingWindowLayer,
    LinearAttentionLayer,
    get_layer_types_and_kwargs,
)

from wavesmith.torch import functional
from wavesmith.torch.calls import Call


class UnservedError(Exception):
    """A model needs more of a step than this cache gives. It then goes on with its own."""


class Offset(int):
    """The offset of a layer's first key, which is 0. It brings the layer's ring to `make_mask`."""

    ring: Ring


class Ring:
    """The slots of all layers with one window."""

    def __init__(self, size: int, window: int | None, is_chunked: bool) -> None:
        self.size, self.window, self.is_chunked = size, window, is_chunked

    def advance(self, counts: Tensor) -> None:
        """Finds the next token's slot in each sequence, and how many keys it sees."""
        self.slots = counts if self.window is None else counts % self.size
        self.lengths = (counts + 1).clamp(max=self.size) if self.window and not self.is_chunked else self.slots + 1
        self._rows: dict[tuple[int, int], Tensor] = {}
        self._long_slots: Tensor | None = None

    @property
    def long_slots(self) -> Tensor:
        """The slots as torch's `scatter` wants them."""
        self._long_slots = self.slots.long() if self._long_slots is None else self._long_slots
        return self._long_slots

    def rows(self, skipped: int, heads: int) -> Tensor:
        """Returns where each head's new row goes among a sequence's rows, after negative ids for `skipped` heads."""
        if (skipped, heads) not in self._rows:
            ends = -skipped * self.size, heads * self.size
            firsts = torch.arange(*ends, self.size, dtype=torch.int32, device=self.slots.device)
            self._rows[skipped, heads] = firsts + self.slots[:, None]
        return self._rows[skipped, heads]

    def sources(self, counts: Tensor, held: int) -> Tensor:
        """Returns the place of each slot's key among a sequence's last `held`. A slot with none takes the last."""
        ages = (counts[:, None] - 1 - torch.arange(self.size, device=counts.device)) % self.size
        return held - 1 - ages.masked_fill(ages >= counts.clamp(max=held)[:, None], 0)

    def last(self, counts: Tensor, held: int) -> Tensor:
        """Returns the slots of each sequence's last `held` keys, oldest first."""
        return (counts[:, None] - held + torch.arange(held, device=counts.device)) % self.size


class FixedLayer(CacheLayerMixin):
    def __init__(self, like: DynamicLayer, ring: Ring, tokens: Tensor) -> None:
        super().__init__()
        self.ring, self.tokens, self.is_sliding = ring, tokens, ring.window is not None
        self.lazy_initialization(like.keys, like.values)
        keys = getattr(like, "indexer_keys", None)
        self.indexer_keys = None if keys is None else keys.new_empty((len(keys), ring.size, keys.shape[2]))

    def lazy_initialization(self, keys: Tensor, values: Tensor) -> None:
        batch, heads, _, size = keys.shape
        if keys.shape == values.shape and keys.dtype == values.dtype:
            self.keys_and_values = keys.new_empty((batch, 2 * heads, self.ring.size, size))
            self.keys, self.values = self.keys_and_values[:, :heads], self.keys_and_values[:, heads:]
        elif heads == values.shape[1] == 1 and keys.dtype == values.dtype:
            # Latent attention reads both as one row.
            rows = keys.new_empty((batch, 1, self.ring.size, size + values.shape[3]))
            self.keys, self.values = rows[..., :size], rows[..., size:]
        else:
            self.keys, self.values = (
                each.new_empty((*each.shape[:2], self.ring.size, each.shape[3])) for each in (keys, values)
            )
        self.is_initialized = True

    def update(self, keys: Tensor, values: Tensor, *_: object, **__: object) -> tuple[Tensor, Tensor]:
        if hasattr(self, "keys_and_values") and keys.dtype == values.dtype == self.keys.dtype in functional.TYPES:
            # This is one short launch, where torch's `scatter` is two long ones.
            call = Call("append", keys.dtype)
            call.take_state("cache", self.keys_and_values, "B", None, "T")
            for name, each in {"keys": keys, "values": values, "slots": self.ring.slots}.items():
                call.take(name, each, "B")
            call.add("rows = concat([keys, values], 1)", "store(cache, slots, rows)")
            call.run("rows", f"B, {2 * keys.shape[1]}, 1, {keys.shape[3]}")
            return self.keys, self.values
        slots = self.ring.long_slots.view(-1, 1, 1, 1)
        for kept, new in ((self.keys, keys), (self.values, values)):
            kept.scatter_(2, slots.expand_as(new), new.to(kept.dtype))
        return self.keys, self.values

    def update_indexer(self, keys: Tensor) -> Tensor:
        assert self.indexer_keys is not None
        return self.indexer_keys.scatter_(1, self.ring.long_slots.view(-1, 1, 1).expand_as(keys), keys)

    def get_mask_sizes(self, query_length: int) -> tuple[int, Offset]:
        offset = Offset()
        offset.ring = self.ring
        return self.ring.size, offset

    def get_seq_length(self) -> Tensor:
        return self.tokens

    def get_max_length(self) -> int:
        return self.ring.size


class FixedCache(Cache):
    """Takes over the contents of a DynamicCache, for `capacity` tokens, and gives them back."""

    positions: Tensor
    """The position of each sequence's new token, as int32, for a fused layer."""

    def __init__(self, kinds: list[tuple[int | None, bool]], counts: Tensor, capacity: int, rotary: Any) -> None:
        super().__init__(layers=[])
        self.capacity, self.rotary = capacity, rotary
        self.counts, self.tokens = torch.empty_like(counts), counts.new_zeros((), dtype=torch.long)
        rings = {
            (window, chunked): Ring(min(window or capacity, capacity), window, chunked) for window, chunked in kinds
        }
        self._rings = [rings[kind] for kind in kinds]

    def load(self, dynamic: DynamicCache, counts: Tensor) -> None:
        """Moves the contents here, a layer at a time. `counts` has each sequence's tokens that are not padding."""
        self.counts.copy_(counts)
        self._loaded_tokens = dynamic.get_seq_length()
        self.tokens.fill_(self._loaded_tokens)
        places: dict[tuple[Ring, int], Tensor] = {}
        for at, (source, ring) in enumerate(zip(dynamic.layers, self._rings, strict=True)):
            is_recurrent = isinstance(source, LinearAttentionLayer)
            if at == len(self.layers):
                self.layers.append(_copy_of(source) if is_recurrent else FixedLayer(source, ring, self.tokens))
            own = self.layers[at]
            if is_recurrent:
                _copy_states(source, own)
                continue
            key = (ring, source.keys.shape[2])
            if key not in places:
                places[key] = ring.sources(counts, key[1])[:, None, :, None]
            for kept, given in zip(_contents(own), _contents(source), strict=True):
                torch.gather(given, 2, places[key].expand_as(kept), out=kept)
            source.keys = source.values = None

    def unload(self, dynamic: DynamicCache, counts: Tensor, tokens: int, *, is_last_use: bool) -> None:
        """Leaves in the DynamicCache what it would hold after `tokens`, of which `counts` are not padding."""
        for at, (target, ring) in enumerate(zip(dynamic.layers, self._rings, strict=True)):
            own = self.layers[at]
            if isinstance(target, LinearAttentionLayer):
                # The target still has the states that were loaded, so a first step that failed half-way does no harm.
                if tokens != self._loaded_tokens:
                    _copy_states(own, target)
                continue
            held = tokens
            if ring.window is not None:
                held, target.cumulative_length = min(tokens, ring.window - 1), tokens
            slots = ring.last(counts, held)[:, None, :, None]
            target.keys, target.values, *indexed = (each.take_along_dim(slots, 2) for each in _contents(own))
            if indexed:
                target.indexer_keys = indexed[0][:, 0]
            if is_last_use:
                self.layers[at] = None

    def begin_step(self, position_ids: Tensor) -> None:
        for ring in set(self._rings):
            ring.advance(self.counts)
        if self.rotary is not None:
            self.positions = position_ids.int().view(-1).expand_as(self.counts).contiguous()

    def end_step(self) -> None:
        self.counts += 1
        self.tokens += 1

    def tensors(self) -> list[Tensor]:
        return [tensor for layer in self.layers for tensor in _contents(layer)]


def kinds_of(dynamic: Any, config: Any) -> list[tuple[int | None, bool]] | None:
    """Returns each layer's window and whether that is a chunk, or None for a cache that cannot be taken over."""
    if type(dynamic) is not DynamicCache or dynamic.offloading:
        return None
    names, _ = get_layer_types_and_kwargs(config.get_text_config(decoder=True))
    if len(names) != len(dynamic.layers):
        return None
    kinds = []
    for name, layer in zip(names, dynamic.layers, strict=True):
        kind = _LAYERS.get(name)
        window = getattr(layer, "sliding_window", None)
        if type(layer) is not (kind or LinearAttentionLayer) or getattr(layer, "record_past", False) or window == 1:
            return None
        if kind and not layer.get_seq_length():
            return None
        kinds.append((window, name == "chunked_attention"))
    return kinds


def layout_of(dynamic: DynamicCache) -> Hashable:
    """Returns all that tells two caches' tensors apart, but for their counts of keys."""
    return tuple(
        (
            each.dtype,
            each.device,
            each.shape if isinstance(layer, LinearAttentionLayer) else each.shape[:2] + each.shape[3:],
        )
        for layer in dynamic.layers
        for each in _contents(layer)
    )


def is_recurrent(dynamic: DynamicCache) -> bool:
    """Whether it has states that a step changes for good."""
    return any(
        isinstance(layer, LinearAttentionLayer) and any(True for _ in _contents(layer)) for layer in dynamic.layers
    )


_LAYERS = {
    "full_attention": DynamicLayer,
    "sliding_attention": DynamicSlidingWindowLayer,
    "chunked_attention": DynamicSlidingWindowLayer,
    "deepseek_sparse_attention": DynamicIndexedLayer,
}


def _contents(layer: Any) -> Iterator[Tensor]:
    if isinstance(layer, LinearAttentionLayer):
        yield from (
            each for each in (*layer.conv_states.values(), *layer.recurrent_states.values()) if each is not None
        )
    else:
        yield from (layer.keys, layer.values)
        if getattr(layer, "indexer_keys", None) is not None:
            yield layer.indexer_keys[:, None]


def _copy_of(layer: LinearAttentionLayer) -> LinearAttentionLayer:
    return copy.deepcopy(layer, {id(each): torch.empty_like(each) for each in _contents(layer)})


def _copy_states(source: LinearAttentionLayer, target: LinearAttentionLayer) -> None:
    for given, kept in zip(_contents(source), _contents(target), strict=True):
        kept.copy_(given)
