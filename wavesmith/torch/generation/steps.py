"""The two ways to take a token of each sequence through a model: on its own cache, or on a fixed one and in a graph."""

from __future__ import annotations

import contextlib
import copy
import logging
import weakref
from collections.abc import Hashable
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationMixin

from wavesmith.errors import CompileError
from wavesmith.torch import attention, families, library
from wavesmith.torch.generation import cache as caches
from wavesmith.torch.generation import capture, fusing

# A cache has room for at most this many new tokens, in multiples of the second. Then a larger one takes over.
_MOST_ROOM, _ROOM_STEP = 1024, 128
_KEPT_BYTES = 1 << 30
_NEEDED_INPUTS = {"input_ids", "attention_mask", "position_ids", "past_key_values"}

_KEPT: weakref.WeakKeyDictionary[torch.nn.Module, _Graph] = weakref.WeakKeyDictionary()
_LOG = logging.getLogger("wavesmith.torch")


class PlainSteps:
    """Steps as transformers takes them. `arguments` are the model's, ready for the first step after the prompt."""

    runs_ahead = False
    """Whether a step may start before it is known to be needed."""

    def __init__(self, model: Any, arguments: dict[str, Any]) -> None:
        self.model, self.arguments = model, arguments

    def take(self, ids: Tensor) -> Tensor:
        """Returns the logits that follow the last of the ids."""
        inputs = self.model.prepare_inputs_for_generation(ids, next_sequence_length=1, **self.arguments)
        outputs = self.model(**inputs, return_dict=True)
        self.arguments = self.model._update_model_kwargs_for_generation(outputs, self.arguments)
        return outputs.logits[:, -1]

    def finish(self, *, undo: bool) -> None:
        """Leaves the model's own cache as it is after the steps, or with `undo` after all but the last."""


class FixedSteps(PlainSteps):
    """Steps on a fixed cache. The first runs eagerly, and on a GPU the rest replay a graph that later calls reuse."""

    def __init__(
        self,
        model: Any,
        ids: Tensor,
        arguments: dict[str, Any],
        most: int,
        is_cache_wanted: bool,
        fingerprint: Hashable,
    ) -> None:
        super().__init__(model, arguments)
        self._dynamic, self._most, self._is_cache_wanted = arguments["past_key_values"], most, is_cache_wanted
        self._kinds, self._fingerprint = caches.kinds_of(self._dynamic, model.config), fingerprint
        if self._kinds is None or self._fingerprint is None or not _has_known_inputs(model, ids, arguments):
            raise caches.UnservedError("it has a hook, a user's code, or a cache or arguments of another kind")
        self._prompt, mask = self._dynamic.get_seq_length(), arguments["attention_mask"]
        if mask.shape[1] != self._prompt + 1 or bool(((mask[:, :-1] != 0) & (mask[:, 1:] == 0)).any()):
            raise caches.UnservedError("its padding is not all on the left")
        self._counts = (mask[:, :-1] != 0).sum(1).to(model.device, torch.int32)
        self._can_undo = not (is_cache_wanted and caches.is_recurrent(self._dynamic))
        self._taken, self._is_loaded, self._has_failed = 0, False, False
        # While it is out of the table, a call in another thread makes its own.
        self._graph = _KEPT.pop(model, _Graph())

    def take(self, ids: Tensor) -> Tensor:
        if self._has_failed:
            return super().take(ids)
        if not self._is_loaded or self._prompt + self._taken == self._graph.cache.capacity:
            self._load()
        try:
            logits = self._graph.run(self.model, ids[:, -1:])
        except (caches.UnservedError, CompileError) as error:
            if self._taken or (isinstance(error, CompileError) and library.has_compiler()):
                raise
            _LOG.info("generate() keeps the model's own cache: %s", error)
            self._unload(is_last_use=True)
            self._has_failed = True
            return super().take(ids)
        # Until now, a step might have gone to the model's own cache, from which it cannot be taken back.
        self._taken, self.runs_ahead = self._taken + 1, self._can_undo
        return logits

    def finish(self, *, undo: bool) -> None:
        if self._is_loaded:
            self._taken -= undo
            is_kept = sum(each.nbytes for each in self._graph.cache.tensors()) <= _KEPT_BYTES
            if self._is_cache_wanted:
                self._unload(is_last_use=not is_kept)
            if not is_kept:
                self._graph.key = self._graph.cache = None
        self._graph.release()
        _KEPT[self.model] = self._graph

    def _load(self) -> None:
        if self._is_loaded:
            self._unload(is_last_use=True)
        tokens, counts = self._prompt + self._taken, self._counts + self._taken
        positions = self.arguments["position_ids"][..., -1:].to(counts.device) + self._taken
        needed = tokens + min(self._most - self._taken, _MOST_ROOM)
        graph, key = self._graph, (self._fingerprint, caches.layout_of(self._dynamic), self._kinds, positions.shape)
        graph.acquire()
        if graph.key != key or not min(needed, tokens + _ROOM_STEP) <= graph.cache.capacity <= needed + 2 * _MOST_ROOM:
            assert self._kinds is not None
            rotary = _rotary(self.model)
            graph.reset(
                key, caches.FixedCache(self._kinds, counts, -(-needed // _ROOM_STEP) * _ROOM_STEP, rotary), positions
            )
        graph.cache.load(self._dynamic, counts)
        graph.positions.copy_(positions)
        self._is_loaded = True

    def _unload(self, *, is_last_use: bool) -> None:
        graph, tokens = self._graph, self._prompt + self._taken
        graph.cache.unload(self._dynamic, self._counts + self._taken, tokens, is_last_use=is_last_use)
        self._is_loaded = False
        if is_last_use:
            graph.key = graph.cache = None


class _Graph:
    """A model's fixed cache, the tensors that a step reads and writes, and on a GPU its graph."""

    key: Any = None
    cache: Any = None

    def __init__(self) -> None:
        self._graph: Any = None
        self._recorder = capture.Recorder()
        self._released: Any = None

    def reset(self, key: object, cache: caches.FixedCache, positions: Tensor) -> None:
        self.key, self.cache, self.positions = key, cache, positions.clone(memory_format=torch.contiguous_format)
        self._ids = torch.zeros_like(cache.counts, dtype=torch.long)[:, None]
        self._can_capture: bool | None = None
        self._logits: Tensor | None = None

    def acquire(self) -> None:
        """Waits for the last call's steps, which may have run on another stream."""
        if self._released is not None:
            self._released.wait()

    def release(self) -> None:
        if self.cache is not None and self.positions.is_cuda:
            self._released = torch.cuda.current_stream().record_event()

    def run(self, model: Any, ids: Tensor) -> Tensor:
        self._ids.copy_(ids)
        if self._can_capture is None:
            return self._try_out(model)
        if not self._can_capture:
            return self.step(model)
        if self._logits is None:
            self._graph, self._logits = self._recorder.capture(lambda: self.step(model))
        self._graph.replay()
        return self._logits

    def step(self, model: Any) -> Tensor:
        self.cache.begin_step(self.positions)
        outputs = fusing.run_step(
            model,
            input_ids=self._ids,
            position_ids=self.positions,
            past_key_values=self.cache,
            use_cache=True,
            return_dict=True,
        )
        self.cache.end_step()
        self.positions += 1
        return outputs.logits[:, -1]

    def _try_out(self, model: Any) -> Tensor:
        """Takes a step, which compiles its kernels, and shows whether all that it does is on the device."""
        addresses = [each.data_ptr() for each in self.cache.tensors()]
        with capture.HostWatch() as watch:
            logits = self.step(model)
        obstacle = watch.culprit and f"{watch.culprit} involves the host"
        if addresses != [each.data_ptr() for each in self.cache.tensors()] or capture.fingerprint(model) != self.key[0]:
            obstacle = "it changes the model, or moves a state"
        elif capture.talks_to_others(model):
            obstacle = "the model is cut among processes"
        if obstacle:
            _LOG.info("generate() does not capture its step: %s", obstacle)
        self._can_capture = not obstacle and capture.has_graphs(self._ids)
        return logits


def steps_for(
    model: Any, ids: Tensor, arguments: dict[str, Any], most: int, fingerprint: Hashable, *, is_cache_wanted: bool
) -> PlainSteps:
    """Returns the fastest steps that compute what the model's own would, for at most `most` after the prompt `ids`."""
    if most < 1:
        return PlainSteps(model, arguments)
    try:
        return FixedSteps(model, ids, arguments, most, is_cache_wanted, fingerprint)
    except caches.UnservedError as error:
        _LOG.info("generate() keeps the model's own cache: %s", error)
        return PlainSteps(model, arguments)


def record_kernels(model: Any, dynamic: Any) -> None:
    """Takes a step after a call that filled this cache, on a copy, so that `precompile` hears of the step's kernels."""
    if kinds := caches.kinds_of(dynamic, model.config):
        like = next(layer.keys for layer in dynamic.layers if hasattr(layer, "keys"))
        tokens, graph = dynamic.get_seq_length(), _Graph()
        counts = like.new_full((len(like),), tokens, dtype=torch.int32)
        graph.reset(None, caches.FixedCache(kinds, counts, tokens + 1, _rotary(model)), counts[:, None].long())
        spare = copy.copy(dynamic)
        spare.layers = [copy.copy(layer) for layer in dynamic.layers]
        with torch.no_grad(), contextlib.suppress(caches.UnservedError):
            graph.cache.load(spare, counts)
            graph.step(model)


def forget(model: Any) -> None:
    """Frees the cache and the graph that were kept for a model's next call."""
    _KEPT.pop(model, None)


def _rotary(model: Any) -> Any:
    """Returns the module whose frequencies a fused layer applies by itself."""
    return model.base_model.rotary_emb if model.config.model_type in families.LLAMA_LIKE else None


def has_usual_inputs(model: Any) -> bool:
    """Whether a model has our attention, and prepares the inputs for text as transformers does by default."""
    config, method = model.config.get_text_config(decoder=True), model.prepare_inputs_for_generation
    method = getattr(method, "__func__", None)
    is_usual = method is GenerationMixin.prepare_inputs_for_generation
    is_harmless = config.model_type in families.USUAL_STEPS and families.is_library(method)
    return config._attn_implementation == attention.NAME and (is_usual or is_harmless)


def _has_known_inputs(model: Any, ids: Tensor, arguments: dict[str, Any]) -> bool:
    """Whether a step takes nothing but a token, its position, the padding and the cache. Images end with the prompt."""
    if not has_usual_inputs(model):
        return False
    inputs = model.prepare_inputs_for_generation(ids, next_sequence_length=1, **arguments)
    given = {name for name, value in inputs.items() if value is not None}
    return _NEEDED_INPUTS <= given <= _NEEDED_INPUTS | {"use_cache", "logits_to_keep"}
