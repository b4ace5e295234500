"""Steps that view a value, reduce it, turn it or store it."""

import math

import numpy as np

from tests.fuzz.graphs import FLOATS


def transposed(graph, x):
    x = x if graph.chance(0.5) else graph.floats(x)
    movable = len(x.shape) - (x.type not in FLOATS or graph.chance(0.6))
    axes = [*graph.random.sample(range(movable), movable), *range(movable, len(x.shape))]
    return graph.let(f"transpose({x.text}, {axes})", [x.shape[axis] for axis in axes], x.type, x.is_exact)


def reshaped(graph, x):
    """Splits an axis, or joins it to the next."""
    x, axis = graph.floats(x), graph.random.randrange(len(x.shape))
    size = graph.fixed(x.shape[axis])
    if axis + 1 < len(x.shape) and (len(x.shape) > 3 or graph.chance(0.5)):
        shape = (*x.shape[:axis], size * graph.fixed(x.shape[axis + 1]), *x.shape[axis + 2 :])
    else:
        part = math.gcd(size, graph.pick([2, 3, 4, 32]))
        shape = (*x.shape[:axis], *graph.pick([(part, size // part), (size // part, part)]), *x.shape[axis + 1 :])
    return graph.let(f"reshape({x.text}, [{', '.join(map(str, shape))}])", shape, x.type, x.is_exact)


def sliced(graph, x):
    axis = graph.random.randrange(len(x.shape))
    x = graph.floats(x) if axis == len(x.shape) - 1 else x
    if len(x.shape) > 1 and graph.chance(0.25):
        index, counts = graph.pick([0, -1]), ()
    else:
        size, unit = graph.fixed(x.shape[axis]), graph.pick([1, 8, 32])
        start = graph.random.randrange(0, size, unit)
        end, step = min(size, graph.random.randrange(start, size, unit) + unit), graph.pick([1, 1, 1, 2, 3])
        index, counts = f"{start}:{end}:{step}", (len(range(start, end, step)),)
    shape = (*x.shape[:axis], *counts, *x.shape[axis + 1 :])
    return graph.let(f"{x.text}[{':, ' * axis}{index}]", shape, x.type, x.is_exact)


def rms_norm(graph, x):
    weight = graph.parameter(graph.pick(FLOATS), *x.shape[-graph.pick([1, 1, 2]) :])
    return graph.let(f"rms_norm({graph.floats(x).text}, {weight.text}, 1e-5)", x.shape)


def softmax(graph, x):
    return graph.let(f"softmax({graph.floats(x).text}, {graph.pick([-1, -1, 0])}) * 8", x.shape)


def summed(graph, x):
    axis, keeps = graph.random.randrange(len(x.shape)), len(x.shape) == 1 or graph.chance(0.5)
    shape = (*x.shape[:axis], *[1] * keeps, *x.shape[axis + 1 :])
    total = graph.let(f"sum({graph.floats(x).text}, {axis}, keepdims = {str(keeps).lower()}) / 8", shape)
    return graph.let(f"{total.text} + {graph.floats(x).text}", x.shape) if keeps and graph.chance(0.5) else total


def _with_merge_sort(graph, x, name):
    """Adds to x the last ranks of a row that is too long to sort in LDS."""
    k = max(graph.fixed(x.shape[-1]), graph.random.randint(2049, 5000))
    row = graph.parameter("f16", k + graph.pick([0, 0, 1, 2500]))
    graph.lines.append(f"{name}, {name}_ids = top_k({row.text}, {k})")
    return graph.let(f"{graph.floats(x).text} + {name}[{k} - {x.shape[-1]}:]", x.shape)


def top_k(graph, x):
    """Rounding can change which elements are greatest, so only exact ones choose rows."""
    k, name = graph.pick([1, 2, 8, 33, 70, 300, 2049]), f"top{len(graph.lines)}"
    if k > 2048:
        return _with_merge_sort(graph, x, name)
    k = min(graph.fixed(x.shape[-1]), k)
    graph.lines.append(f"{name}, {name}_ids = top_k({graph.floats(x).text}, {k})")
    if not x.is_exact or math.prod(map(graph.fixed, x.shape[:-1])) * k > 300 or graph.chance(0.4):
        return graph.let(name, (*x.shape[:-1], k), is_exact=x.is_exact)
    w = graph.weights(x.shape[-1], graph.width())
    return graph.let(f"gather({w.text}, {name}_ids)", (*x.shape[:-1], k, w.shape[1]), is_exact=True)


def rope(graph, x):
    if len(x.shape) == 1 or not graph.require(x.shape[-1], 2):
        return rms_norm(graph, x)
    shape, most = x.shape[-graph.pick([2, len(x.shape)]) : -1], graph.pick([10, 4096, 131072])
    positions = graph.parameter(
        "i32", *shape, make=lambda size, rng: rng.integers(most, size=[*map(size, shape)], dtype="i4")
    )
    options, size = f"pairing = {graph.pick(['halves', 'adjacent'])}", None
    if graph.chance(0.3):
        options += f", size = {(size := 2 * graph.random.randint(1, graph.fixed(x.shape[-1]) // 2))}"
    if graph.chance(0.3):
        options += f", freqs = {graph.parameter('f32', (size or graph.fixed(x.shape[-1])) // 2).text}"
    else:
        options += f", base = {graph.pick([10000, 500000])}"
    options += ", scale = 1.25" * graph.chance(0.2)
    return graph.let(f"rope({graph.floats(x).text}, {positions.text}, {options})", x.shape)


def store(graph, x):
    """No two rows have one slot, and some have none. The kernel may go on with the cache as changed."""
    if len(x.shape) == 1:
        return rms_norm(graph, x)
    is_paged = len(x.shape) == 4 and graph.chance(0.5)
    shape = x.shape[0:3:2] if is_paged else x.shape[-2:-1]
    room = math.prod(map(graph.fixed, shape)) + graph.pick([0, 1, 9])
    rows = (graph.dim(-(-room // 4)), x.shape[1], 4) if is_paged else (*x.shape[:-2], graph.dim(room))
    type = graph.pick(FLOATS) if graph.chance(0.5) else graph.format(x.shape[-1], written=True)
    cache = graph.parameter(type, *rows, x.shape[-1], is_exact=x.is_exact)

    def make(size, rng):
        return np.int32(rng.choice(room + 2, [*map(size, shape)], replace=False) - 1)

    slots = graph.parameter("i32", *shape, make=make)
    graph.updated.append(cache)
    graph.lines.append(f"store({cache.text}, {slots.text}, {graph.floats(x).text})")
    return cache if graph.chance(0.6) else x
