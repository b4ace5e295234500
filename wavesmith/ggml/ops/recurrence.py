"""The convolution and the recurrence of the gated delta net."""

from __future__ import annotations

from wavesmith.ggml.memory import dense
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import Tensor
from wavesmith.ggml.sizes import Condition
from wavesmith.ggml.writer import Value, Writer, number
from wavesmith.runtime import expression


@translates("SSM_CONV")
def convolution(writer: Writer, node: Tensor) -> Value:
    """The input has its state before it, and tokens innermost. Each tap reads it from another start."""
    source, weights = node.source(0), writer.value(node.source(1), 2)
    x = writer.memory(source, 3, has_open_rows=True).permuted(0, 2, 1)
    writer.sizes.loosen([source.size_name(0)])
    writer.sizes.unite(x.shape[2], weights.shape[0])
    tokens = writer.shape(node, 3)[1]
    taps = [writer.read(x.part(1, tap, tokens)) for tap in range(writer.sizes.fix(weights.shape[1]))]
    text = " + ".join(f"{rows} * {weights}[:, {tap}]" for tap, rows in enumerate(taps))
    return writer.let("convolved", text, taps[0].shape)


@translates("GATED_DELTA_NET")
def gated_delta_net(writer: Writer, node: Tensor) -> None:
    """The node holds the results, and then the states after the last tokens, the newest first.

    ggml's state is the transpose of the language's.
    """
    sizes, snapshots = writer.sizes, node.params[0]
    *operands, old = (writer.memory(node.source(index), 4) for index in range(6))
    batch, tokens, heads, size = operands[2].shape
    heads, size = sizes.fix(heads), sizes.fix(size)
    for each in operands:
        writer.match(each.shape[:2], (batch, tokens))
    writer.match(old.shape, (batch, heads, size, size))
    sizes.loosen([node.size_name(1)])
    sizes.require(Condition(node.size_name(1), expression.mul(expression.add(tokens, size * snapshots), batch)))
    results, state = dense(node, "f32", (batch, tokens, heads, size)), writer.read(old)
    singles, first = snapshots - 1, tokens
    if singles and sizes.require(Condition(snapshots + 1, tokens, is_equation=False)):
        sizes.loosen([node.source(2).size_name(2)])
        first = sizes.derived(expression.sub(tokens, singles))
    elif singles:
        singles, first = sizes.fix(tokens) - 1, 1
    for step in range(singles + 1):
        start, count = (expression.add(first, step - 1), 1) if step else (0, first)
        offset = expression.mul(expression.add(results.strides[0], (singles - step) * heads * size * size * 4), batch)
        earlier, state = state, writer.read(dense(node, "f32", old.shape, offset))
        writer.do(f"store({state}, arange({size}), {earlier})")
        mixed = _advance(writer, [writer.read(each.part(1, start, count)) for each in operands], state)
        writer.write(results.part(1, start, count).permuted(0, 2, 1, 3), mixed)


def _advance(writer: Writer, operands: list[Value], state: Value) -> Value:
    q, k, v, decay, beta = operands
    batch, tokens, heads, size = v.shape
    # ggml gives head h the group h % G, and the language h / (H / G).
    q, k = (writer.repeated(each, v.shape) for each in (q, k))
    writer.match((decay.shape[2], beta.shape[2]), (heads, heads))
    texts = [f"transpose({each}, 1, 2){'[..., 0]' * (each.shape[3] == 1)}" for each in (q, k, v, decay, beta)]
    call = "linear_attention({}, {}, {}, transpose({state}, 2, 3), log_decay = {}, beta = {})".format(
        *texts, state=state
    )
    return writer.let("mixed", f"{call} * {number(writer.sizes.fix(size) ** -0.5)}", (batch, heads, tokens, size))
