"""Draws an attention: its heads, its options, and one of the ways in which keys can lie."""

import numpy as np

from tests.fuzz.graphs import FLOATS
from wavesmith.runtime.views import DTYPE_NAMES, numpy_dtype

_QUERIES = [1, 1, 1, 2, 5, 8, 9, 31, 64, 70, 140]
_KEYS = [1, 3, 16, 33, 64, 65, 130, 300]


def attention(graph):
    pick, chance = graph.pick, graph.chance
    type, size, groups = (
        pick(["f16", "bf16"]),
        pick([8, 32, 40, 64, 64, 80, 96, 128, 128, 192, 256, 320, 576]),
        pick([1, 1, 2, 3]),
    )
    heads, sequences, layout = (
        groups * pick([1, 1, 2, 4, 7]),
        pick([1, 1, 2, 3]),
        pick(["dense"] * 3 + ["paged", "packed"]),
    )
    batch, queries, keys = graph.dim(sequences), graph.dim(pick(_QUERIES)), graph.dim(pick(_KEYS))
    options = _options(graph)

    packs_queries = layout == "packed" or chance(0.15)
    shape = (1 if packs_queries else batch, heads, queries, size)
    q = graph.parameter(wide := "f32" if chance(0.2) else type, *shape, make=_normal(wide, shape))
    options |= {name: graph.parameter("f32", heads).text for name in ("sinks", "alibi") if chance(0.2)}
    if chance(0.15):
        options["indices"] = graph.ids(keys, shape[0], queries, graph.dim(pick([1, 20, 70]))).text
    if packs_queries:
        options["q_ends"] = _ends(graph, batch, queries).text
    if layout == "paged":
        page, pages = pick([1, 5, 16, 16, 32, 64]), graph.dim(pick([3, 20]))
        per_sequence = graph.dim(-(-graph.sizes[keys] // page))
        cache = (pages, groups, page, size)
        options["block_table"] = graph.ids(pages, batch, per_sequence, wild_share=0).text
    else:
        cache = (1 if layout == "packed" else batch, groups, keys, size)
    if layout == "packed":
        options["kv_ends"] = _ends(graph, batch, keys).text
    elif chance(0.8 if layout == "paged" else 0.4):
        options["kv_lengths"] = graph.ids(graph.sizes[keys] + 1, batch).text
    if chance(0.25):
        leading = [size if chance(0.5) else 1 for size in shape[:3]][pick([0, 1, 2, 2]) :]
        mask = (mask_type := pick(FLOATS)), (*leading, keys)
        options["mask"] = graph.parameter(
            mask_type, *mask[1], make=_normal(*mask, pick([0, 0.3, 0.95]), pick([1, 1, 70]))
        ).text

    value_size = pick([size, size, size, 8, 64, 128])
    k = _cache(graph, type, cache)
    step = 8 if k.type in FLOATS else graph.formats[k.type].block
    if value_size <= size and value_size % step == 0 and chance(0.3):
        first = pick(range(0, size - value_size + 1, max(step, 32)))
        v = f"{k.text}[:, :, :, {first}:{first + value_size}]"
    else:
        v = _cache(graph, type, (*cache[:3], value_size)).text
    graph.contractions += 1
    call = f"attention({q.text}, {k.text}, {v}{''.join(f', {name} = {value}' for name, value in options.items())}"
    if chance(0.8):
        return graph.let(f"{call})", (*shape[:3], value_size))
    name = f"attended{len(graph.lines)}"
    graph.lines.append(f"{name}, {name}_lse = {call}, lse = true)")
    # A query that sees no key has minus infinity.
    return graph.let(f"{name} + max({name}_lse, -9)[:, :, :, None] / 9", (*shape[:3], value_size))


def _cache(graph, type, shape):
    stored = graph.format(shape[3]) if graph.chance(0.25) else type
    return graph.parameter(type if stored in FLOATS else stored, *shape)


def _options(graph):
    options = {"causal": "true"} if graph.chance(0.6) else {}
    if options and graph.chance(0.35):
        options["window"] = graph.pick([1, 7, 32, 100])
    if graph.chance(0.15):
        options["chunk"] = graph.pick([1, 24, 64])
    if graph.chance(0.2):
        options["scale"] = graph.pick([0.3, 0.01, -0.1, 0])
    if graph.chance(0.2):
        options["softcap"] = graph.pick([0.5, 30])
    return options


def _normal(type, shape, hidden=0, run=1):
    """Large enough that the weights of the keys differ. A share is minus infinity.

    Where that hides whole runs of keys, all but a few of the other entries are zero.
    """

    def make(size, rng):
        values = 4 * rng.standard_normal([*map(size, shape)])
        values *= run == 1 or rng.random(values.shape) < 0.001
        draws = rng.random(values.shape if run == 1 else values.shape[-1]).repeat(run, -1)[..., : values.shape[-1]]
        return np.where(draws < hidden, -np.inf, values).astype(numpy_dtype(DTYPE_NAMES[type]))

    return make


def _ends(graph, batch, total):
    def make(size, rng):
        return np.int32([*np.sort(rng.integers(0, size(total) + 1, size(batch) - 1)), size(total)])

    return graph.parameter("i32", batch, make=make)
