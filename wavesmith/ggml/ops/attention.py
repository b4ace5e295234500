"""FLASH_ATTN_EXT."""

from __future__ import annotations

from dataclasses import replace

from wavesmith.ggml.memory import Memory
from wavesmith.ggml.ops.rows import mask_of
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import FLOATS, Tensor
from wavesmith.ggml.sizes import Size
from wavesmith.ggml.writer import Value, Writer, number


@translates("FLASH_ATTN_EXT")
def flash_attention(writer: Writer, node: Tensor) -> Value:
    mask, sinks, rows = node.sources[3:6]
    scale, max_bias, softcap = map(node.real, range(3))
    q = writer.value(node.source(0), 4)
    batch, heads, queries, _ = q.shape
    caches = [writer.memory(node.source(index), 4) for index in (1, 2)]
    writer.match(caches[0].shape[:3], caches[1].shape[:3])
    keys, options = caches[0].shape[2], [f"scale = {number(scale)}"]
    if rows:
        table = writer.read(writer.memory(rows, 2, has_open_rows=True))
        writer.sizes.unite(table.shape[0], batch)
        # Each row is a page. Those that are negative are masked.
        keys, caches = table.shape[1], [each.permuted(2, 1, 0, 3) for each in caches]
        options.append(f"block_table = max({table}, 0)")
    else:
        caches = [_for_each_sequence(writer, each, batch) for each in caches]
    k, v = map(writer.read, caches)
    half = "bf16" if k.type == "bf16" or (v.type == "bf16" and k.type != "f16") else "f16"
    k, v = (writer.converted(each, half) if each.type in FLOATS else each for each in (k, v))
    if mask:
        scores = Value("", "f32", (batch, heads, queries, keys))
        options.append(f"mask = {mask_of(writer, mask, scores, max_bias, is_scattered=False)}")
    if softcap:
        options.append(f"softcap = {number(softcap)}")
    if sinks:
        sink = writer.value(sinks, 1)
        writer.match(sink.shape, (heads,))
        options.append(f"sinks = {sink}")
    mixed = writer.let("mixed", f"attention({q}, {k}, {v}, {', '.join(options)})", (*q.shape[:3], v.shape[-1]))
    return writer.let("by_token", f"transpose({mixed}, 1, 2)", (batch, queries, heads, v.shape[-1]))


def _for_each_sequence(writer: Writer, cache: Memory, batch: Size) -> Memory:
    if cache.shape[0] == 1 and batch != 1:
        return replace(cache, shape=(batch, *cache.shape[1:]), strides=(0, *cache.strides[1:]))
    writer.match(cache.shape[:1], (batch,))
    return cache
