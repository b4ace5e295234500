"""The ways in which a kernel starts, and in which a step makes a new value from the last."""

import math

from tests.fuzz import axes, layers
from tests.fuzz.attention import attention
from tests.fuzz.graphs import FLOATS, TOKENS


def _leading(graph):
    tokens, few = graph.pick(TOKENS), graph.pick([1, 2, 3])
    return graph.pick(
        [lambda: (graph.dim(tokens),)] * 5
        + [
            lambda: (graph.dim(few), graph.dim(-(-tokens // few))),
            lambda: (graph.dim(-(-tokens // few)), few),
            lambda: (graph.dim(2), 1, graph.dim(-(-tokens // 2))),
            lambda: (tokens,),
        ]
    )()


def floats(graph):
    return graph.parameter(graph.pick(FLOATS), *_leading(graph), graph.width())


def blocks(graph):
    width = graph.width()
    return graph.parameter(graph.format(width), *_leading(graph), width)


def gather(graph):
    w = graph.weights(graph.width(), graph.width())
    ids = graph.ids(w.shape[0], *_leading(graph))
    return graph.let(f"gather({w.text}, {ids.text})", (*ids.shape, w.shape[1]), is_exact=True)


def matmul(graph, x):
    w = graph.weights(graph.width(), x.shape[-1])
    graph.contractions += 1
    return graph.let(f"matmul({graph.operand(x).text}, {w.text})", (*x.shape[:-1], w.shape[0]))


def normed(graph, x):
    """For one token, the norm may move into the matmul."""
    weight = graph.parameter(graph.pick(FLOATS), x.shape[-1])
    return matmul(graph, graph.let(f"rms_norm({graph.floats(x).text}, {weight.text}, 1e-5)", x.shape))


def any_size(graph, x):
    type = graph.pick(FLOATS) if graph.chance(0.2) else graph.format(x.shape[-1])
    w = graph.parameter(type, graph.width(), x.shape[-1])
    return graph.let(f"matmul({graph.floats(x).text}, {w.text}, specialise = false)", (*x.shape[:-1], w.shape[0]))


def batched(graph, x):
    """Some of the batch axes of the weights are 1, or left out."""
    if not 1 < len(x.shape) < 5 or math.prod(map(graph.fixed, x.shape[:-1])) > 300:
        return matmul(graph, x)
    batch = x.shape[:-2] or (graph.dim(graph.pick([1, 3])),)
    own = [1 if x.shape[:-2] and graph.chance(0.3) else size for size in batch[-graph.pick([1, 2]) :]]
    w = graph.weights(*own, graph.width(), x.shape[-1], parts=len(own) == 1)
    if len(own) > 1 and graph.chance(0.3):
        text = f"matmul({graph.floats(x).text}, {w.text}, specialise = false)"
        return graph.let(text, (*batch, x.shape[-2], w.shape[-2]))
    graph.contractions += 1
    return graph.let(f"matmul({graph.operand(x).text}, {w.text})", (*batch, x.shape[-2], w.shape[-2]))


def adapted(graph, x):
    """A matmul with a LoRA adapter."""
    y, rank, type = matmul(graph, x), graph.pick([1, 4, 8, 24]), graph.pick(FLOATS)
    down, up = graph.parameter(type, rank, x.shape[-1]), graph.parameter(type, y.shape[-1], rank)
    graph.contractions += 2
    narrow = f"{type}(matmul({graph.converted(x, type).text}, {down.text}))"
    return graph.let(f"{y.text} + 0.5 * matmul({narrow}, {up.text})", y.shape)


def gated(graph, x):
    x, gate = graph.operand(x), graph.weights(graph.width(), x.shape[-1])
    up = graph.parameter(gate.type, *gate.shape) if graph.chance(0.7) else graph.weights(*gate.shape)
    graph.contractions += 2
    expression = f"{graph.pick(['silu', 'gelu'])}(matmul({x.text}, {gate.text})) * tanh(matmul({x.text}, {up.text}))"
    return graph.let(expression, (*x.shape[:-1], gate.shape[0]))


def grouped(graph, x):
    """Each token goes to a few experts, or each row to one."""
    if not 1 < len(x.shape) < 5 or math.prod(map(graph.fixed, x.shape[:-1])) > 300:
        return matmul(graph, x)
    w = graph.weights(graph.dim(graph.pick([1, 3, 8])), graph.width(), x.shape[-1], parts=True, grouped=True)
    choices = () if len(x.shape) > 2 and graph.chance(0.7) else (graph.dim(graph.pick([1, 2, 3])),)
    ids = graph.ids(w.shape[0], *x.shape[:-1], *choices)
    graph.contractions += 1
    y = graph.let(f"grouped_matmul({graph.operand(x).text}, {w.text}, {ids.text})", (*ids.shape, w.shape[1]))
    if graph.chance(0.6):
        return y
    shares = graph.parameter("f32", *ids.shape, 1)
    return graph.let(f"sum({y.text} * {shares.text}, -2)", (*ids.shape[:-1], w.shape[1]))


def unary(graph, x):
    form = graph.pick(["-{}", "relu({})", "silu({})", "gelu({})", "tanh({})", "sigmoid({})", "exp(tanh({}))"])
    return graph.let(form.format(graph.floats(x).text), x.shape, is_exact=x.is_exact and form in ("-{}", "relu({})"))


def binary(graph, x):
    alike = [value for value in graph.parameters + graph.values if value.shape == x.shape and value.type != "i32"]
    shape = [1 if graph.chance(0.3) else size for size in x.shape[graph.random.randrange(len(x.shape)) :]]
    other = graph.pick(
        [
            lambda: graph.parameter(graph.pick(FLOATS), *shape).text,
            lambda: graph.floats(graph.pick(alike or [x])).text,
            lambda: graph.floats(graph.parameter(graph.format(x.shape[-1]), x.shape[-1])).text,
            lambda: str(graph.pick([0.5, 3, 0.1])),
        ]
    )()
    form = graph.pick(["{} + {}", "{1} - 0.3 * {0}", "{} * {}", "{} / (1 + sigmoid({}))"])
    return graph.let(form.format(graph.floats(x).text, other), x.shape)


def narrowed(graph, x):
    y = graph.converted(x, graph.pick(FLOATS) if graph.chance(0.7) else graph.format(x.shape[-1], written=True))
    return graph.let(y.text, y.shape, y.type, y.is_exact)


STARTS = [floats] * 7 + [blocks, gather] + [attention] * 3
STEPS = [matmul] * 10 + [
    normed,
    any_size,
    grouped,
    grouped,
    batched,
    batched,
    adapted,
    gated,
    unary,
    binary,
    binary,
    narrowed,
]
STEPS += [layers.transposed, layers.reshaped, layers.sliced, layers.store] * 2
STEPS += [layers.rms_norm, layers.softmax, layers.summed, layers.top_k, layers.rope]
STEPS += [axes.function, axes.chosen, axes.reduced] * 2
STEPS += [axes.scaled, axes.called, axes.cumsum, axes.layer_norm, axes.hadamard, axes.taken, axes.joined]
STEPS += [axes.convolved, axes.recurrent]
