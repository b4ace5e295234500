"""The loop of greedy search and sampling. It starts each step before it looks at the token of the one before.

Logits processors, stopping criteria, the streamer and the random numbers see just what transformers' own loop would
show them. Only the model runs ahead, by one step that is dropped if it was not needed.
"""

from __future__ import annotations

import contextlib
from collections.abc import Hashable
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationMixin
from transformers.cache_utils import DynamicCache
from transformers.generation.utils import GenerateDecoderOnlyOutput

from wavesmith.torch import classes, library
from wavesmith.torch.embeddings import QuantizedEmbeddings
from wavesmith.torch.generation import capture, prompts
from wavesmith.torch.generation import steps as stepping


def install(model: Any) -> None:
    """Gives a model this loop, unless it has one of its own.

    The public `custom_generate` would not do: it is handed no streamer, and replaces beam search and assistants too.
    """
    if getattr(type(model), "_sample", None) is GenerationMixin._sample and not model.config.is_encoder_decoder:
        classes.extend(model, _Generating)


class _Generating(QuantizedEmbeddings):
    def _sample(
        self: Any,
        input_ids: Tensor,
        logits_processor: Any,
        stopping_criteria: Any,
        generation_config: Any,
        synced_gpus: bool = False,
        streamer: Any = None,
        **arguments: Any,
    ) -> Any:
        config, given = generation_config, (input_ids, logits_processor, stopping_criteria, generation_config)
        wants_more = config.output_attentions or config.output_hidden_states or config.is_assistant or synced_gpus
        has_usual_cache = config.use_cache and type(arguments.get("past_key_values")) is DynamicCache
        if wants_more or not has_usual_cache or config.disable_compile or stopping_criteria.max_length is None:
            return GenerationMixin._sample(self, *given, synced_gpus, streamer, **arguments)
        with torch.cuda.device(self.device) if self.device.type == "cuda" else contextlib.nullcontext():
            return _sample(self, *given, streamer, arguments)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        outputs = super().__call__(*arguments, **options)  # type: ignore[misc]
        if library.is_recording():
            stepping.record_kernels(self, getattr(outputs, "past_key_values", None))
        return outputs

    def _apply(self, *arguments: Any, **options: Any) -> Any:
        stepping.forget(self)
        prompts.forget(self)
        return super()._apply(*arguments, **options)  # type: ignore[misc]


def _sample(
    model: Any, ids: Tensor, process: Any, criteria: Any, config: Any, streamer: Any, arguments: dict[str, Any]
) -> Any:
    arguments, logits, fingerprint = _prefill(model, ids, config, arguments)
    is_dict, most = config.return_dict_in_generate, criteria.max_length - ids.shape[1] - 1
    is_cache_wanted = is_dict or getattr(arguments["past_key_values"], "_is_user_defined", False)
    scores: Any = () if is_dict and config.output_scores else None
    raw: Any = () if is_dict and config.output_logits else None
    pad = config._pad_token_tensor.to(ids.device) if any(hasattr(each, "eos_token_id") for each in criteria) else None
    finished, report = torch.zeros(len(ids), dtype=torch.bool, device=ids.device), _Report(ids)

    # This switches experts of floats to another implementation. A model with a fingerprint has none.
    with contextlib.nullcontext() if fingerprint else model._optimize_model_for_decode():
        steps, is_ahead = (
            stepping.steps_for(model, ids, arguments, most, fingerprint, is_cache_wanted=is_cache_wanted),
            False,
        )
        try:
            while True:
                logits, is_ahead = logits.to(ids.device, torch.float32, copy=True), False
                processed = process(ids, logits)
                scores = None if scores is None else (*scores, processed)
                raw = None if raw is None else (*raw, logits)
                tokens = _drawn(processed) if config.do_sample else processed.argmax(-1)
                if pad is not None:
                    tokens = torch.where(finished, pad, tokens)
                ids = torch.cat([ids, tokens[:, None]], -1)
                finished = finished | criteria(ids, scores)
                report.send(tokens, finished)
                if steps.runs_ahead and ids.shape[1] < criteria.max_length:
                    logits, is_ahead = steps.take(ids), True
                tokens, is_over = report.receive()
                if streamer is not None:
                    streamer.put(tokens)
                if is_over:
                    break
                if not is_ahead:
                    logits = steps.take(ids)
        finally:
            steps.finish(undo=is_ahead)
    if streamer is not None:
        streamer.end()
    if not is_dict:
        return ids
    cache = steps.arguments["past_key_values"]
    return GenerateDecoderOnlyOutput(sequences=ids, scores=scores, logits=raw, past_key_values=cache)


def _prefill(
    model: Any, ids: Tensor, config: Any, arguments: dict[str, Any]
) -> tuple[dict[str, Any], Tensor, Hashable]:
    """Returns the arguments of the first step, the prompt's last logits, and the model's fingerprint after it."""
    if config.prefill_chunk_size is None and prompts.is_short(model, ids, arguments):
        fingerprint = capture.fingerprint(model)
        if fingerprint and (logits := prompts.prefill(model, ids, arguments, fingerprint)) is not None:
            return model._update_model_kwargs_for_generation({}, arguments), logits, fingerprint
    outputs = model._prefill(ids, config, arguments)
    return (
        model._update_model_kwargs_for_generation(outputs, arguments),
        outputs.logits[:, -1],
        capture.fingerprint(model),
    )


def _drawn(scores: Tensor) -> Tensor:
    with capture.GENERATOR:
        return torch.multinomial(scores.softmax(-1), 1)[:, 0]


class _Report:
    """Brings the new tokens to the host, and which sequences have ended, without waiting for later work on the GPU."""

    def __init__(self, like: Tensor) -> None:
        self._tokens, self._finished = (
            torch.empty(len(like), dtype=dtype, device="cpu", pin_memory=like.is_cuda)
            for dtype in (torch.long, torch.bool)
        )
        self._arrived = torch.cuda.Event() if like.is_cuda else None

    def send(self, tokens: Tensor, finished: Tensor) -> None:
        self._tokens.copy_(tokens, non_blocking=tokens.is_cuda)
        self._finished.copy_(finished, non_blocking=tokens.is_cuda)
        if self._arrived is not None:
            self._arrived.record(torch.cuda.current_stream(tokens.device))

    def receive(self) -> tuple[Tensor, bool]:
        if self._arrived is not None:
            self._arrived.synchronize()
        return self._tokens.clone(), bool(self._finished.all())
