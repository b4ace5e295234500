"""Steps that compare, count, reduce, pick or join. One whose result jumps takes only exact values."""

import math

import numpy as np

from tests.fuzz.graphs import FLOATS
from tests.fuzz.layers import rms_norm
from wavesmith.ir.graph.ops.constant import dtype_of


def function(graph, x):
    forms = ["abs({})", "sqrt(abs({}) + 1)", "rsqrt(pow({}, 2) + 1)", "log(abs({}) + 1)", "erf({})", "sin({})"]
    forms += ["cos({})", "softplus({})", "gelu({}, exact = true)", "pow(abs({}) + 1, -0.7)", "clamp({}, -0.2, 0.3)"]
    form = graph.pick(forms + ["floor(8 * {}) / 8", "f32(i32(16 * {}) % 5 - 2)"] * x.is_exact)
    return graph.let(form.format(graph.floats(x).text), x.shape)


def chosen(graph, x):
    """Masks by counts and ids, which are exact."""
    axis, text = graph.random.randrange(len(x.shape)), graph.floats(x).text
    count = f"arange({x.shape[axis]})[:{', None' * (len(x.shape) - 1 - axis)}]"
    ids = graph.ids(7, *(1 if graph.chance(0.5) else size for size in x.shape)).text
    test = graph.pick(["{0} % 3 == 1", "{0} / 2 <= {1}", "({0} + {1}) & 2", "{0} > 1 && {1} != 3 || {0} == 0"])
    other = graph.pick(["0.25", f"-{text}", f"f32({count}) / {x.shape[axis]}", f"max({text}, 0.1)", f"min(0, {text})"])
    return graph.let(f"where({test.format(count, ids)}, {text}, {other})", x.shape)


def scaled(graph, x):
    size, scalar = graph.pick(x.shape), graph.parameter("f32").text
    return graph.let(f"{graph.floats(x).text} * ({scalar} + 1 / sqrt({size}))", x.shape)


def called(graph, x):
    name, count = f"function{len(graph.lines)}", graph.pick([1, 3])
    graph.preamble += [f"const {name}_gain = {count} / 2", f"def {name}(a) {{ return a * {name}_gain, tanh(a) }}"]
    graph.lines.append(f"{name}_first, {name}_second = {name}({graph.floats(x).text})")
    return graph.let(f"{name}_first - {name}_second", x.shape)


def reduced(graph, x):
    axis, keeps = graph.random.randrange(len(x.shape)), len(x.shape) == 1 or graph.chance(0.5)
    name = graph.pick(["amax", "amin", "mean", *["argmax"] * x.is_exact])
    call = f"{name}({graph.floats(x).text}, {axis}, keepdims = {str(keeps).lower()})"
    shape = (*x.shape[:axis], *[1] * keeps, *x.shape[axis + 1 :])
    found = graph.let(f"f32({call}) / {x.shape[axis]}" if name == "argmax" else call, shape)
    return graph.let(f"{graph.floats(x).text} - {found.text} / 2", x.shape) if keeps and graph.chance(0.5) else found


def cumsum(graph, x):
    axis = graph.pick([-1, -1, 0])
    return graph.let(f"cumsum({graph.floats(x).text}, {axis}) / sqrt({x.shape[axis]})", x.shape)


def layer_norm(graph, x):
    weight, bias = (graph.parameter(graph.pick(FLOATS), x.shape[-1]).text for _ in range(2))
    return graph.let(f"layer_norm({graph.floats(x).text}, {weight}, {graph.pick([bias, 1])}, 1e-2)", x.shape)


def hadamard(graph, x):
    if not graph.require(x.shape[-1], size := graph.pick([2, 16, 64, 256])):
        return rms_norm(graph, x)
    return graph.let(f"hadamard({graph.floats(x).text}, {size})", x.shape)


def taken(graph, x):
    axis, x = graph.random.randrange(len(x.shape)), graph.floats(x)
    shape = (*x.shape[:axis], graph.dim(graph.pick([1, 3, 16])), *x.shape[axis + 1 :])
    own = [1 if at != axis and graph.chance(0.4) else size for at, size in enumerate(shape)]
    ids = graph.ids(x.shape[axis], *own[graph.pick([0, axis]) :])
    return graph.let(f"take_along_axis({x.text}, {ids.text}, {axis})", shape, x.type, x.is_exact)


def joined(graph, x):
    axis, x = graph.random.randrange(len(x.shape)), graph.floats(x)
    if math.prod(map(graph.fixed, x.shape)) > 30_000:
        return x
    other = graph.parameter(graph.pick(FLOATS), *x.shape[:axis], graph.pick([1, 8, 20]), *x.shape[axis + 1 :])
    parts = graph.pick([[x, other], [other, x], [x, other, x]])
    shape = (*x.shape[:axis], sum(graph.fixed(part.shape[axis]) for part in parts), *x.shape[axis + 1 :])
    # Only fixed sizes let a type be written as a number.
    fixed = [f"reshape({part.text}, [{', '.join(map(str, _with_fixed(graph, part.shape, axis)))}])" for part in parts]
    type = x.type if x.type == other.type else "f32"
    return graph.let(f"concat([{', '.join(fixed)}], {axis})", shape, type, x.is_exact)


def _with_fixed(graph, shape, axis):
    return (*shape[:axis], graph.fixed(shape[axis]), *shape[axis + 1 :])


def convolved(graph, x):
    if len(x.shape) not in (2, 3):
        return rms_norm(graph, x)
    x, taps = graph.floats(x), graph.pick([2, 4, 4, 9])
    rows, batch = (x.text, x.shape[0]) if len(x.shape) == 3 else (f"{x.text}[None]", 1)
    weight = graph.parameter(graph.pick(FLOATS), x.shape[-1], taps)
    state = graph.parameter(graph.pick(FLOATS), batch, taps - 1, x.shape[-1], is_exact=False)
    graph.updated.append(state)
    return graph.let(f"causal_conv({rows}, {weight.text}, {state.text})", (batch, *x.shape[-2:]))


def recurrent(graph, x):
    """x is the values of a linear_attention, whose keys are short enough for the delta rule to be stable."""
    if not 2 <= len(x.shape) <= 4 or math.prod(map(graph.fixed, x.shape[:-2])) > 12:
        return rms_norm(graph, x)
    x, key_size, type = graph.floats(x), graph.pick([3, 16, 32, 64, 100]), graph.pick(FLOATS)
    batch, heads, tokens, value_size = shape = (*[1] * (4 - len(x.shape)), *x.shape)
    groups, options, sequences = graph.pick([1, heads]), [], batch

    def short(size, rng):
        keys = rng.standard_normal([*map(size, (batch, groups, tokens, key_size))])
        return np.float32(keys / np.linalg.norm(keys, axis=-1, keepdims=True)).astype(dtype_of(type))

    def rising(size, rng):
        return np.int32(np.sort(rng.integers(0, size(tokens) + 2, size(sequences))))

    def distinct(size, rng):
        return np.int32(rng.permutation(size(room) + 2)[: size(sequences)] - 1)

    q, k = (graph.parameter(type, batch, groups, tokens, key_size, make=short) for _ in "qk")
    if graph.chance(0.8):
        decays = graph.parameter(graph.pick(FLOATS), *shape[:3], *[key_size] * graph.chance(0.4))
        options.append(f"log_decay = -{graph.pick([0.05, 1, 40])} * abs({decays.text})")
    if graph.chance(0.6):
        options.append(f"beta = sigmoid({graph.parameter(graph.pick(FLOATS), *shape[:3]).text})")
    if batch == 1 and graph.chance(0.4):
        sequences = graph.dim(graph.pick([1, 2, 5]))
        options.append(f"ends = {graph.parameter('i32', sequences, make=rising).text}")
    room = sequences
    if graph.chance(0.4):
        room = graph.dim(graph.fixed(sequences) + 1)
        options.append(f"slots = {graph.parameter('i32', sequences, make=distinct).text}")
    sizes, view = graph.pick([((key_size, value_size), "{}"), ((value_size, key_size), "transpose({}, 2, 3)")])
    graph.updated.append(state := graph.parameter("f32", room, heads, *sizes, is_exact=False))
    operands = [q.text, k.text, x.text + "[None]" * (4 - len(x.shape)), view.format(state.text)]
    return graph.let(f"linear_attention({', '.join(operands + options)})", shape)
