"""Prefill of one short prompt in a graph. Run eagerly, it takes the host several times as long as the GPU.

The prompt is padded on the right to a power of two, so that a few graphs serve all lengths. Under a causal mask the
padding changes nothing before it.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Hashable
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

from wavesmith.errors import ArgumentError, CompileError
from wavesmith.torch.generation import capture, steps

# A longer prompt keeps the GPU about as busy as the host.
_SHORTEST, _LONGEST = 16, 256
_LAYERS = (DynamicLayer, DynamicSlidingWindowLayer)
_ARGUMENTS = {"attention_mask", "position_ids", "past_key_values", "use_cache", "logits_to_keep"}

_KEPT: weakref.WeakKeyDictionary[torch.nn.Module, _Graphs] = weakref.WeakKeyDictionary()


def prefill(model: Any, ids: Tensor, arguments: dict[str, Any], fingerprint: Hashable) -> Tensor | None:
    """Fills the empty cache among the model's arguments, and returns the last logits, or None if it cannot."""
    # While they are out of the table, a call in another thread makes its own.
    graphs = _KEPT.pop(model, None) or _Graphs()
    try:
        if not graphs.serve(model, fingerprint):
            return None
        results = graphs.run(model, ids, arguments["position_ids"])
        if results is None:
            return None
        logits, *contents = results
        for at, (keys, values) in enumerate(zip(contents[::2], contents[1::2], strict=True)):
            arguments["past_key_values"].update(keys[:, :, : ids.shape[1]], values[:, :, : ids.shape[1]], at)
        return logits.clone()
    finally:
        graphs.release(ids)
        _KEPT[model] = graphs


def is_short(model: Any, ids: Tensor, arguments: dict[str, Any]) -> bool:
    """Whether a call starts with one short prompt of tokens and an empty cache of keys and values, and nothing else."""
    given = {name for name, value in arguments.items() if value is not None}
    if given != _ARGUMENTS or len(ids) != 1 or not 0 < ids.shape[1] <= _LONGEST or ids.device != model.device:
        return False
    cache, mask = arguments["past_key_values"], arguments["attention_mask"]
    is_empty = all(type(each) in _LAYERS and not each.is_initialized for each in cache.layers)
    is_whole = mask.shape == arguments["position_ids"].shape == ids.shape and arguments["logits_to_keep"] == 1
    is_usual = cache.layers and not cache.offloading and not torch.is_autocast_enabled(ids.device.type)
    return bool(is_usual and is_empty and is_whole) and capture.has_graphs(ids) and bool(mask.all())


def forget(model: Any) -> None:
    _KEPT.pop(model, None)


class _Graphs:
    """A model's graphs, by their count of tokens. Each first runs eagerly, and is captured when it comes again."""

    def __init__(self) -> None:
        self._fingerprint: Hashable = None
        self._released: Any = None

    def serve(self, model: Any, fingerprint: Hashable) -> bool:
        """Drops the graphs if the model has changed, and returns whether it can have any."""
        if self._released is not None:
            self._released.wait()
        if fingerprint != self._fingerprint:
            parts = (*model.modules(), model.config)
            self._is_possible = steps.has_usual_inputs(model) and not capture.talks_to_others(model)
            self._is_possible &= all(getattr(each, "is_causal", True) for each in parts)
            self._fingerprint, self._recorder = fingerprint, capture.Recorder()
            self._inputs: dict[int, tuple[Tensor, Tensor, Tensor]] = {}
            self._captured: dict[int, tuple[Any, list[Tensor]]] = {}
        return self._is_possible

    def run(self, model: Any, ids: Tensor, positions: Tensor) -> list[Tensor] | None:
        """Returns the logits, and each layer's keys and values with their padding. The next run overwrites them."""
        length = ids.shape[1]
        size = max(_SHORTEST, 1 << (length - 1).bit_length())
        # The padding repeats the last token and its position, which every table of the model has.
        places = torch.arange(size, device=ids.device).clamp(max=length - 1)
        inputs = (ids[:, places], positions.to(ids.device)[:, places], places[-1:])
        if size not in self._inputs:
            self._inputs[size] = inputs
            return self._try_out(model, inputs)
        for kept, given in zip(self._inputs[size], inputs, strict=True):
            kept.copy_(given)
        if size not in self._captured:
            step = functools.partial(_forward, model, _empty_cache(model), *self._inputs[size])
            self._captured[size] = self._recorder.capture(step)
        graph, results = self._captured[size]
        graph.replay()
        return results

    def release(self, like: Tensor) -> None:
        self._released = torch.cuda.current_stream().record_event() if like.is_cuda else None

    def _try_out(self, model: Any, inputs: tuple[Tensor, Tensor, Tensor]) -> list[Tensor] | None:
        """Compiles the kernels, and shows whether all the work is on the device."""
        cache = _empty_cache(model)
        try:
            with capture.HostWatch() as watch:
                results = _forward(model, cache, *inputs)
        except (ArgumentError, CompileError):
            # Precompiled kernels may end at fewer tokens. Any other cause comes up again without the padding.
            self._is_possible = False
            return None
        self._is_possible = not watch.culprit and capture.fingerprint(model) == self._fingerprint
        return results if self._is_possible else None


def _empty_cache(model: Any) -> DynamicCache:
    """Makes a cache that keeps every key, since a sliding window would keep those of the padding."""
    cache, nothing = DynamicCache(config=model.config), torch.empty(0, dtype=model.dtype, device=model.device)
    cache.layers = [DynamicLayer() for _ in cache.layers]
    for layer in cache.layers:
        layer.lazy_initialization(nothing, nothing)
    return cache


def _forward(model: Any, cache: DynamicCache, ids: Tensor, positions: Tensor, last: Tensor) -> list[Tensor]:
    inputs = {"input_ids": ids, "position_ids": positions, "past_key_values": cache, "logits_to_keep": last}
    logits = model(**inputs, use_cache=True, return_dict=True).logits[:, -1]
    return [logits, *(each for layer in cache.layers for each in (layer.keys, layer.values))]
