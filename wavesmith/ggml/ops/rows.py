"""The ops along a row: norms, sums, softmax and sorting."""

from __future__ import annotations

from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import Tensor
from wavesmith.ggml.writer import Value, Writer, number

_KEEPING = {
    "RMS_NORM": "rms_norm({x}, 1, {eps})",
    "NORM": "layer_norm({x}, 1, 0, {eps})",
    "L2_NORM": "{x} / max(sqrt(sum({x} * {x}, keepdims = true)), {eps})",
    "CUMSUM": "cumsum({x})",
}
_REDUCING = {"SUM_ROWS": "sum", "MEAN": "mean"}


@translates(*_KEEPING)
def whole_row(writer: Writer, node: Tensor) -> Value:
    x = writer.value(node.source(0))
    return writer.let(node.op.lower(), _KEEPING[node.op].format(x=x, eps=number(node.real(0))), x.shape)


@translates(*_REDUCING)
def reduction(writer: Writer, node: Tensor) -> Value:
    x = writer.value(node.source(0))
    return writer.let(node.op.lower(), f"{_REDUCING[node.op]}({x}, keepdims = true)", (*x.shape[:-1], 1))


@translates("ARGMAX")
def argmax(writer: Writer, node: Tensor) -> Value:
    x = writer.value(node.source(0), 2)
    return writer.let("place", f"argmax({x})", x.shape[:-1], "i32")


@translates("ARGSORT", "TOP_K")
def sort(writer: Writer, node: Tensor) -> Value:
    return ranked(writer, node, writer.sizes.fix(node.size_name(0)))[1]


def is_ascending(sort: Tensor) -> bool:
    return sort.op == "ARGSORT" and sort.params[0] == 0


def ranked(writer: Writer, sort: Tensor, count: int) -> tuple[Value, Value]:
    """Returns the first keys of a sort, which are negated if it ascends, and their places."""
    x = writer.value(sort.source(0))
    keys, ids = writer.several(f"top_k({'-' * is_ascending(sort)}{x}, {count})", "top", "order")
    return Value(keys, "f32", (*x.shape[:-1], count)), Value(ids, "i32", (*x.shape[:-1], count))


@translates("SOFT_MAX")
def softmax(writer: Writer, node: Tensor) -> Value:
    mask, sinks = node.sources[1:3]
    # Only attention's scores have a mask, and their rows grow with the context.
    x = writer.read(writer.memory(node.source(0), 4, has_open_rows=True).scattered()) if mask else None
    x = x or writer.value(node.source(0), 4 if sinks else None)
    if node.real(0) != 1:
        x = writer.let("scaled", f"{x} * {number(node.real(0))}", x.shape)
    if mask:
        x = writer.let("masked", f"{x} + {mask_of(writer, mask, x, node.real(1))}", x.shape)
    if not sinks:
        return writer.let("shares", f"softmax({x})", x.shape)
    sink = writer.value(sinks, 1)
    writer.match(sink.shape, x.shape[1:2])
    sink = writer.reshape(sink, (*sink.shape, 1, 1))
    peak = writer.let("peak", f"max(amax({x}, keepdims = true), {sink})", (*x.shape[:-1], 1))
    weights = writer.let("weights", f"exp({x} - {peak})", x.shape)
    return writer.let("shares", f"{weights} / (sum({weights}, keepdims = true) + exp({sink} - {peak}))", x.shape)


def mask_of(writer: Writer, mask: Tensor, scores: Value, max_bias: float, *, is_scattered: bool = True) -> Value:
    """Reads what is added to scores [B, H, S, T]. With ALiBi it holds distances, which each head's slope scales."""
    memory = writer.memory(mask, 4, has_open_rows=True)
    if mask.sizes[1] == writer.sizes.peek(scores.shape[2]):
        writer.sizes.unite(memory.shape[2], scores.shape[2])
    else:
        # It has rows of padding.
        writer.sizes.loosen([mask.size_name(1)])
        memory = memory.part(2, 0, scores.shape[2])
    writer.sizes.unite(memory.shape[3], scores.shape[3])
    added = writer.repeated(
        writer.read(memory.scattered() if is_scattered else memory), scores.shape, may_broadcast=True
    )
    if max_bias <= 0:
        return added
    heads = writer.sizes.fix(scores.shape[1])
    whole = 1 << heads.bit_length() - 1
    head = writer.let("head", f"f32(arange({heads}))", (heads,))
    steps = f"where({head} < {whole}, {head} + 1, {head} - {whole} + 0.5)"
    slopes = writer.let("slopes", f"pow(2, {number(-max_bias / whole)} * {steps})", (heads,))
    return writer.let("biases", f"{added} * {slopes}[:, None, None]", (added.shape[0], heads, *added.shape[2:]))
