"""Names logged work after a model's tensors, and adds the work that no BLAS log shows."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from wavesmith.tools.gguf_model import FLOATS, Attention, Model, Weight
from wavesmith.tools.roofline.work import keys_seen
from wavesmith.tools.shapes.calls import Gemm
from wavesmith.tools.shapes.inventory import FROM_MODEL, Row

OTHER = "other"
Passes = Mapping[int, int]
"""The count of passes through the model at each number of tokens."""
_USUAL_PASSES = {512: 1, 1: 1}
_ACTIVATIONS = "q8_1"


def completed(
    logged: Sequence[Row], models: Sequence[Model], passes: Passes | None, context: int, note: Callable[[str], None]
) -> list[Row]:
    rows = [replace(row, role=" | ".join(_roles(row.gemm, models)) or OTHER) for row in logged]
    for model in models:
        own = passes or _passes_in(logged, model)
        origin = "as given" if passes else "as the log suggests" if own else "for want of --tokens"
        own = own or _USUAL_PASSES
        note(f"unlogged work of {model.name} is for --tokens {_spelt(own)}, {origin}")
        for text in model.notes:
            note(text)
        rows += _merged([*_matmuls(model, own, logged), *_attention(model, own, context, logged)])
    return rows


def _spelt(passes: Passes) -> str:
    return ",".join(f"{tokens}x{count}" if count > 1 else str(tokens) for tokens, count in passes.items())


def _roles(gemm: Gemm, models: Sequence[Model]) -> list[str]:
    """Names every role that has these dimensions, since a log cannot tell them apart."""
    roles = {weight.role for model in models for weight in model.matrices if _multiplies(gemm, weight)}
    layers = (layer for model in models for layer in model.attention)
    return sorted(roles or {f"{layer.tower}attention" for layer in layers if _attends(gemm, layer)})


def _multiplies(gemm: Gemm, weight: Weight) -> bool:
    return (gemm.m, gemm.k) == (weight.n, weight.k)


def _attends(gemm: Gemm, layer: Attention) -> bool:
    """Unfused attention is two batched GEMMs: keys by queries, and values by probabilities."""
    return gemm.batch > 1 and gemm.batch % layer.heads == 0 and (gemm.k == layer.key_size or gemm.m == layer.value_size)


def _passes_in(logged: Sequence[Row], model: Model) -> Passes:
    """A pass multiplies once with each dense matrix, so calls over the matrices of a shape count passes."""
    dense = (each for each in model.matrices if len(each.shape) == 2 and each.role != "output")
    matrices = Counter((weight.n, weight.k) for weight in dense)
    calls: Counter[tuple[int, int, int]] = Counter()
    for row in logged:
        if (row.gemm.m, row.gemm.k) in matrices and row.gemm.batch == 1 and row.gemm.n:
            calls[row.gemm.n, row.gemm.m, row.gemm.k] += row.calls
    passes: dict[int, int] = {}
    for (tokens, n, k), count in sorted(calls.items(), reverse=True):
        passes[tokens] = max(passes.get(tokens, 1), math.ceil(count / matrices[n, k]))
    return passes


def _matmuls(model: Model, passes: Passes, logged: Sequence[Row]) -> Iterator[Row]:
    """A shape that the log has at some number of tokens is not added again: blocks are often decoded for BLAS."""
    shown = {row.gemm[:3] for row in logged}
    for weight in model.matrices:
        activations = weight.type if weight.type in FLOATS else _ACTIVATIONS
        for tokens, count in passes.items():
            # Only the last token of a pass needs logits.
            n = 1 if weight.role == "output" else tokens
            if not {(weight.n, tokens, weight.k), (weight.n, n, weight.k)} & shown:
                batch = min(model.experts_used, weight.experts) or weight.rows // weight.n
                gemm = Gemm(weight.n, n, weight.k, batch, "T", "N", weight.type, activations, "f32", "f32")
                op = "grouped_matmul" if weight.experts else "matmul"
                yield Row(gemm, {FROM_MODEL: count}, role=weight.role, op=op, experts=weight.experts)


def _attention(model: Model, passes: Passes, context: int, logged: Sequence[Row]) -> Iterator[Row]:
    for layer, layers in Counter(model.attention).items():
        shown = {row.gemm.n for row in logged if _attends(row.gemm, layer)}
        for tokens in passes.keys() - shown:
            keys = tokens + context * layer.causal
            pairs, _ = keys_seen(tokens, keys, causal=layer.causal, window=layer.window)
            gemm = Gemm(keys, tokens, layer.key_size, layer.heads, "T", "N", "f16", "f16", "f32", "f32")
            role = f"{layer.tower}attention" + (f", window {layer.window}" if layer.window else "")
            flop = 2 * layer.heads * pairs * (layer.key_size + layer.value_size)
            calls = {FROM_MODEL: layers * passes[tokens]}
            yield Row(gemm, calls, role=role, op="attention", attention=layer, flop_each=flop)


def _merged(rows: Sequence[Row]) -> Iterator[Row]:
    alike = defaultdict(list)
    for row in rows:
        alike[row.gemm, row.op, row.experts, row.attention].append(row)
    for group in alike.values():
        roles = " | ".join(sorted({str(row.role) for row in group}))
        yield replace(group[0], paths={FROM_MODEL: sum(row.calls for row in group)}, role=roles)
