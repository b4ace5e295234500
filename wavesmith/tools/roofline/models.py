"""The roofline of one pass of a whole model over some tokens."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from wavesmith.formats.format import Format
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS
from wavesmith.tools.gguf_model import Attention, Model, Weight
from wavesmith.tools.roofline import products, work
from wavesmith.tools.roofline.cards import Card
from wavesmith.tools.roofline.work import Roofline, Work

_method = functools.cache(products.usual)


@dataclass(frozen=True)
class Pass:
    """Each of `sequences` gains `tokens`, after the `context` that its cache holds already."""

    sequences: int
    tokens: int
    context: int
    cache: Format

    @property
    def all_tokens(self) -> int:
        return self.sequences * self.tokens

    def __str__(self) -> str:
        each = f" for each of {self.sequences:,} sequences" if self.sequences > 1 else ""
        return f"{self.tokens:,} token{'s' * (self.tokens > 1)}{each} after {self.context:,}"


def of_model(model: Model, card: Card, step: Pass) -> Roofline:
    """Weights and the cache of keys and values are counted. Activations are taken to stay on the chip."""
    parts = [_product(weight, model, card, step) for weight in model.matrices]
    parts += [_attention(layer, step) for layer in model.attention]
    parts += [_small(weight, card, step) for weight in model.weights if not weight.is_matrix]
    ordered = sorted(work.merged(parts), key=lambda part: -part.seconds(card))
    notes = (*model.notes, *_notes(model, card, step))
    return Roofline(f"{model.name}, {step}", card, tuple(ordered), step.all_tokens, notes)


def _product(weight: Weight, model: Model, card: Card, step: Pass) -> Work:
    # Only a sequence's last token needs logits.
    tokens: float = step.sequences if weight.role == "output" else step.all_tokens
    rows: float = weight.rows
    if weight.experts:
        touched = work.experts_touched(weight.experts, model.experts_used, step.all_tokens)
        rows, tokens = touched * weight.n, tokens * min(model.experts_used, weight.experts) / touched
    method = _method(weight.format, card.chip, "decode" if tokens <= MOST_DECODE_TOKENS else "prefill")
    read = work.rows_read(card, rows, weight.bytes // weight.rows)
    return (read + method.work(rows * weight.k, tokens)).named(f"{weight.role} {weight.type}")


def _attention(layer: Attention, step: Pass) -> Work:
    pairs, seen = work.keys_seen(step.tokens, step.context + step.tokens, causal=layer.causal, window=layer.window)
    read = work.streamed(step.sequences * seen * _token_bytes(layer, step.cache))
    arithmetic = work.attention_arithmetic(
        step.sequences * layer.heads * pairs, layer.key_size, layer.value_size, "f16"
    )
    window = f", window {layer.window:,}" if layer.window else ""
    return (read + arithmetic).named(f"{layer.tower}attention {step.cache.name}{window}")


def _token_bytes(layer: Attention, cache: Format) -> float:
    return layer.groups * (layer.key_size + layer.value_size * (not layer.values_in_keys)) * cache.bytes_per_weight


def _small(weight: Weight, card: Card, step: Pass) -> Work:
    if weight.is_table:
        rows = min(step.all_tokens, weight.rows)
        return work.rows_read(card, rows, weight.bytes // weight.rows).named("embeddings, norms and biases")
    return work.streamed(weight.bytes).named("embeddings, norms and biases")


def _notes(model: Model, card: Card, step: Pass) -> Iterator[str]:
    if unknown := sorted({weight.type for weight in model.matrices if weight.format is None}):
        yield f"no built-in format describes {', '.join(unknown)}, so unpacking those weights is not counted"
    length = step.context + step.tokens
    cached = sum(min(layer.window or length, length) * _token_bytes(layer, step.cache) for layer in model.attention)
    gib = (model.bytes + step.sequences * cached) / 2**30
    if card.memory_gib and gib > card.memory_gib:
        yield f"the weights and the cache take {gib:,.1f} GiB, and one {card.product} has {card.memory_gib}"
