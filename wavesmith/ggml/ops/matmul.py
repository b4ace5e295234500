"""MUL_MAT and MUL_MAT_ID, and the type in which each multiplies its activations."""

from __future__ import annotations

from dataclasses import replace

from wavesmith.ggml.memory import Memory, block_of
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import AXES, FLOATS, Tensor
from wavesmith.ggml.sizes import Condition, Shape, multiple_of
from wavesmith.ggml.writer import Value, Writer
from wavesmith.runtime import expression

# ggml's q8_1 keeps a block's scale and its sum in f16, which large activations overflow.
_WIDE_Q8 = """format q8_wide {
  block 32
  d: f32
  qs: i8[32]
  value(i) = d * qs[i]
  encode {
    let scale = max(abs(x[j]) for j < 32) / 127
    let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0
    d = scale
    qs[j] = int(round(x[j] * inverse))
  }
}
"""
_PRECISION_F32, _PRECISION_BF16, _PRECISION_F16 = 10, 15, 20
_IS_HADAMARD = 1
_MOST_F32_TOKENS = 4
_MOST_SMALL_PRODUCTS = 1 << 22
# llama.cpp pads the length of a KV cache to a multiple of this.
_CONTEXT_STEP = 256


@translates("MUL_MAT")
def matmul(writer: Writer, node: Tensor) -> Value | None:
    weights, length = node.source(0), node.source(0).sizes[0]
    if node.params[1] == _IS_HADAMARD and weights.sizes == (length, length, 1, 1) and length.bit_count() == 1:
        x = writer.value(node.source(1))
        return writer.let("rotated", f"hadamard({x})", x.shape)
    if not weights.is_weight and len(writer.run) == 3 and weights.op == node.source(1).op == "INPUT":
        products = expression.mul(weights.size_name(0), *map(node.size_name, range(AXES)))
        is_small = writer.sizes.require(Condition(products, _MOST_SMALL_PRODUCTS, is_equation=False))
        if is_small or max(weights.rank, node.rank) > 2:
            (_of_any_shape if is_small else _of_any_context)(writer, node)
            return None
    if weights.rank <= 2:
        w, x = writer.value(weights, 2), writer.value(node.source(1))
        writer.sizes.unite(x.shape[-1], w.shape[1])
        return _product(writer, node, x, w, (*x.shape[:-1], w.shape[0]), x.shape[:-1])
    w, x = writer.value(weights, AXES), writer.value(node.source(1), AXES)
    result = (*x.shape[:-1], w.shape[-2])
    if any(own != 1 and not writer.sizes.unite(own, size) for own, size in zip(w.shape[:2], x.shape, strict=False)):
        (w3, w2), (x3, x2) = (map(writer.sizes.fix, each.shape[:2]) for each in (w, x))
        w = writer.reshape(w, (w3, 1, w2, 1, *w.shape[2:]))
        x = writer.reshape(x, (w3, x3 // w3, w2, x2 // w2, *x.shape[2:]))
    return writer.reshape(_product(writer, node, x, w, (*x.shape[:-1], result[-1]), x.shape[-2:-1]), result)


@translates("MUL_MAT_ID")
def grouped_matmul(writer: Writer, node: Tensor) -> Value:
    w, x, ids = (writer.value(node.source(index), rank) for index, rank in enumerate((3, 3, 2)))
    tokens, shared, length = x.shape
    writer.match((tokens, length), (ids.shape[0], w.shape[2]))
    x = writer.reshape(x, (tokens, length)) if shared == 1 else writer.repeated(x, (*ids.shape, length))
    return _product(writer, node, x, w, (*ids.shape, w.shape[1]), (tokens,), ids)


def _product(
    writer: Writer, node: Tensor, x: Value, w: Value, shape: Shape, tokens: Shape, ids: Value | None = None
) -> Value:
    """Narrows the activations as far as ggml-cuda does or less, and to no type that lacks the range of f32."""
    count, least, gain = expression.mul(*tokens), node.params[3], None
    if x.type in ("f16", "bf16") and (w.type == x.type or w.type not in FLOATS):
        pass
    elif w.type == "f32" or least == _PRECISION_F32 or (w.type in FLOATS and _is_few(writer, count)):
        x = writer.converted(x, "f32")
    elif w.type == "f16":
        # bf16 would round the weights, so each token is scaled into the range of f16.
        gain = writer.let("gain", f"max(amax(abs({x}), keepdims = true), 1e-30) / 256", (*x.shape[:-1], 1))
        x = writer.let("narrow", f"f16({x} / {gain})", x.shape, "f16")
    elif count == 1 and block_of(w.type) % 32 == 0 and least not in (_PRECISION_BF16, _PRECISION_F16):
        writer.declarations[_WIDE_Q8] = None
        x = writer.let("codes", f"quantize({x}, q8_wide)", x.shape, "q8_wide")
    else:
        x = writer.converted(x, "bf16")
    product = writer.let("product", f"grouped_matmul({x}, {w}, {ids})" if ids else f"matmul({x}, {w})", shape)
    if not gain:
        return product
    return writer.let("product", f"{product} * {gain}{'[:, None]' * (len(gain.shape) < len(shape))}", shape)


def _is_few(writer: Writer, tokens: expression.Expression) -> bool:
    return writer.sizes.require(Condition(tokens, _MOST_F32_TOKENS, is_equation=False))


def _batched(writer: Writer, node: Tensor, *, is_open: bool) -> tuple[Memory, Memory, Memory]:
    """Returns the weights, activations and result, each with the axes [B3, R3, B2, R2] first.

    A matrix of weights serves R3 times R2 of activations. With `is_open`, every size is a run-time dimension.
    """
    weights, sizes = node.source(0), writer.sizes

    def placed(tensor: Tensor) -> Memory:
        sizes.loosen(map(tensor.size_name, range(AXES)))
        strides = tuple(map(tensor.stride_name, reversed(range(AXES))))
        return Memory(tensor, tensor.type, (), strides, is_plain=tensor.is_plain)

    def size(value: expression.Expression) -> int | str:
        return sizes.derived(value) if is_open or sizes.peek(value) != 1 else sizes.fix(sizes.derived(value))

    b3, b2, rows, length = (size(weights.size_name(axis)) for axis in reversed(range(AXES)))
    r3, r2 = (size(expression.div(node.size_name(axis), weights.size_name(axis))) for axis in (3, 2))
    tokens = size(node.size_name(1))
    w = replace(placed(weights), shape=(b3, b2, rows, length)).split(1, b2, 1).split(0, b3, 1)
    x, y = (
        replace(placed(tensor), shape=(0, 0, tokens, last)).split(1, b2, r2).split(0, b3, r3)
        for tensor, last in ((node.source(1), length), (node, rows))
    )
    return w, x, y


def _of_any_shape(writer: Writer, node: Tensor) -> None:
    """Sums products in f32, with no specialised size. So one kernel serves every small matmul of these types."""
    w, x, y = _batched(writer, node, is_open=True)
    writer.write(y, writer.let("product", f"matmul({writer.read(x)}, {writer.read(w)}, specialise = false)", y.shape))


def _of_any_context(writer: Writer, node: Tensor) -> None:
    """Multiplies by a KV cache, without flash attention. Its length becomes a batch of tiles, which may be any."""
    w, x, y = _batched(writer, node, is_open=False)
    sizes, step, cache = writer.sizes, _CONTEXT_STEP, node.source(0)
    tokens = x.shape[-2:-1]
    # Where a head is a multiple of the step too, the longer axis is the context.
    has_longer_rows = cache.sizes[0] > cache.sizes[1] and cache.sizes[0] % step == 0
    if y.is_plain and not has_longer_rows and sizes.require(multiple_of(cache.size_name(1), step)):
        tiles = sizes.derived(expression.div(cache.size_name(1), step))
        w, y = w.split(4, tiles, step), y.split(5, tiles, step).permuted(0, 1, 2, 3, 5, 4, 6)
        product = _product(writer, node, writer.read(x.split(4, 1, tokens[0])), writer.read(w), y.shape, tokens)
    elif sizes.require(multiple_of(cache.size_name(0), step)):
        tiles = sizes.derived(expression.div(cache.size_name(0), step))
        w, x = (each.split(5, tiles, step).permuted(0, 1, 2, 3, 5, 4, 6) for each in (w, x))
        parts = _product(writer, node, writer.read(x), writer.read(w), (*x.shape[:-1], y.shape[-1]), tokens)
        product = writer.let("product", f"sum({parts}, 4)", y.shape)
    else:
        product = _product(writer, node, writer.read(x), writer.read(w), y.shape, tokens)
    writer.write(y, product)
