"""ROPE, with its rescalings and the positions of several axes that vision models have."""

from __future__ import annotations

import math

from wavesmith.ggml.memory import dense
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import Tensor
from wavesmith.ggml.sizes import Condition
from wavesmith.ggml.writer import Value, Writer, number
from wavesmith.runtime import expression

_ADJACENT, _SECTIONED, _VISION, _INTERLEAVED = 0, 8, 24, 40
_POSITION_AXES = 4


@translates("ROPE")
def rope(writer: Writer, node: Tensor) -> Value:
    x = writer.value(node.source(0))
    length, mode, first = writer.sizes.fix(x.shape[-1]), node.params[2], node.params[15]
    size = length if mode == _VISION else node.params[1]
    rotate = _by_sections if mode & _SECTIONED else _by_one_position
    if not first and not mode & _SECTIONED:
        return rotate(writer, node, x, size)
    spans = [(start, end) for start, end in ((0, first), (first, first + size), (first + size, length)) if start < end]
    parts = [writer.let("part", f"{x}[..., {start}:{end}]", (*x.shape[:-1], end - start)) for start, end in spans]
    parts[bool(first)] = rotate(writer, node, parts[bool(first)], size)
    return (
        parts[0] if len(parts) == 1 else writer.let("rotated", f"concat([{', '.join(map(str, parts))}], -1)", x.shape)
    )


def _by_one_position(writer: Writer, node: Tensor, x: Value, size: int) -> Value:
    positions = writer.memory(node.source(1), 1, has_open_rows=True)
    writer.sizes.unite(positions.shape[0], x.shape[-3] if len(x.shape) > 2 else 1)
    for_heads = positions.scattered().as_declared()
    ids = writer.read(for_heads if len(x.shape) > 2 else positions)
    ids = writer.reshape(ids, (1, *ids.shape)) if len(x.shape) == 4 else ids
    base, stretch, mix, _ = map(node.real, range(5, 9))
    is_plain = stretch == 1 and not mix and not node.sources[2] and base >= 1
    options = [f"base = {number(base)}" if is_plain else f"freqs = {_frequencies(writer, node, _pairs(writer, size))}"]
    options += [f"size = {size}"] * (size != x.shape[-1]) + ["pairing = adjacent"] * (node.params[2] == _ADJACENT)
    options += [f"scale = {number(_magnitude(node))}"] * (_magnitude(node) != 1)
    return writer.let("rotated", f"rope({x}, {ids}, {', '.join(options)})", x.shape)


def _by_sections(writer: Writer, node: Tensor, x: Value, size: int) -> Value:
    """Each pair takes one of a token's four positions, which lie in four runs."""
    given, tokens, pair = node.source(1), x.shape[-3] if len(x.shape) > 2 else 1, _pairs(writer, size)
    writer.memory(given, 1, has_open_rows=True)
    writer.sizes.loosen([given.size_name(0)])
    writer.sizes.require(Condition(given.size_name(0), expression.mul(tokens, _POSITION_AXES)))
    positions = writer.read(dense(given, "i32", (_POSITION_AXES, tokens, 1, 1)))
    counts, mode = node.params[11:15], node.params[2]
    sector = writer.let("sector", f"{pair} % {sum(counts)}", pair.shape, "i32")
    if mode == _INTERLEAVED:
        choices = [f"{sector} % 3 == {axis} && {sector} < {3 * counts[axis]}" for axis in range(3)]
    else:
        choices = [f"{sector} < {sum(counts[: axis + 1])}" for axis in range(3)]
    position, start = f"{positions}[3]", str(sum(counts[:3]))
    for axis in reversed(range(3)):
        position = f"where({choices[axis]}, {positions}[{axis}], {position})"
        start = f"where({choices[axis]}, {sum(counts[:axis])} + 0 * {sector}, {start})"
    # In a vision model each section starts again from the highest frequency.
    step = writer.let("step", f"{sector} - {start}", pair.shape, "i32") if mode == _VISION else pair
    shape = (tokens, 1, size // 2)
    angle = writer.let("angle", f"f32({position}) * {_frequencies(writer, node, pair, step)}", shape)
    cosine, sine = (writer.let(name, f"{name}({angle}) * {number(_magnitude(node))}", shape) for name in ("cos", "sin"))
    a, b = f"{x}[..., :{size // 2}]", f"{x}[..., {size // 2}:]"
    text = f"concat([{a} * {cosine} - {b} * {sine}, {b} * {cosine} + {a} * {sine}], -1)"
    return writer.reshape(writer.let("rotated", text, (1,) * (3 - len(x.shape)) + x.shape), x.shape)


def _pairs(writer: Writer, size: int) -> Value:
    return writer.let("pair", f"arange({size // 2})", (size // 2,), "i32")


def _frequencies(writer: Writer, node: Tensor, pair: Value, step: Value | None = None) -> Value:
    """Returns each pair's radians a position, with a model's own factors and YaRN's ramp."""
    base, stretch, mix = map(node.real, range(5, 8))
    text = f"pow({number(base)}, f32({step or pair}) * {number(-2 / node.params[1])})"
    if factors := node.sources[2]:
        memory = writer.memory(factors, 1)
        is_whole = memory.shape == pair.shape
        text += f" / {writer.read(memory if is_whole else memory.part(0, 0, pair.shape[0]).scattered())}"
    if mix:
        low, high = _ramp(node)
        kept = f"(1 - clamp((f32({pair}) - {number(low)}) / {number(max(0.001, high - low))}, 0, 1)) * {number(mix)}"
        text += f" * ({number(stretch)} + {number(1 - stretch)} * {kept})"
    elif stretch != 1:
        text += f" * {number(stretch)}"
    return writer.let("freqs", text, pair.shape)


def _ramp(node: Tensor) -> tuple[float, float]:
    """Returns the pairs between which YaRN goes from the trained frequencies to the stretched ones."""
    size, context, base = node.params[1], node.params[4], node.real(5)
    if not context:
        return 0, -math.inf
    low, high = (size * math.log(context / (node.real(at) * math.tau)) / (2 * math.log(base)) for at in (9, 10))
    if not node.params[3]:
        low, high = math.floor(low), math.ceil(high)
    return max(0, low), min(size - 1, high)


def _magnitude(node: Tensor) -> float:
    return node.real(8) * (1 + 0.1 * math.log(1 / node.real(6)) if node.real(7) else 1)
