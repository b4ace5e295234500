"""Functions of one element, arithmetic, and the gated linear units."""

from __future__ import annotations

from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.ops.views import summed_slices
from wavesmith.ggml.runs import Tensor
from wavesmith.ggml.writer import Value, Writer, number

# A number in braces is that parameter of the node.
_FUNCTIONS = {
    "ABS": "abs({x})",
    "SGN": "({x} > 0) - ({x} < 0)",
    "NEG": "-{x}",
    "STEP": "{x} > 0",
    "TANH": "tanh({x})",
    "ELU": "where({x} > 0, {x}, exp({x}) - 1)",
    "RELU": "relu({x})",
    "SIGMOID": "sigmoid({x})",
    "GELU": "gelu({x})",
    "GELU_ERF": "gelu({x}, exact = true)",
    "GELU_QUICK": "{x} * sigmoid(1.702 * {x})",
    "SILU": "silu({x})",
    "HARDSWISH": "{x} * clamp(({x} + 3) / 6, 0, 1)",
    "HARDSIGMOID": "clamp(({x} + 3) / 6, 0, 1)",
    "EXP": "exp({x})",
    "EXPM1": "exp({x}) - 1",
    "SOFTPLUS": "softplus({x})",
    "XIELU": "where({x} > 0, {2} * {x} * {x}, (exp(min({x}, {4})) - 1 - {x}) * {1}) + {3} * {x}",
    "FLOOR": "floor({x})",
    "CEIL": "-floor(-{x})",
    "ROUND": "where({x} < 0, -1, 1) * (floor(abs({x})) + (abs({x}) - floor(abs({x})) >= 0.5))",
    "TRUNC": "where({x} < 0, -floor(-{x}), floor({x}))",
    "SQR": "{x} * {x}",
    "SQRT": "sqrt({x})",
    "LOG": "log({x})",
    "SIN": "sin({x})",
    "COS": "cos({x})",
    "SCALE": "{x} * {0} + {1}",
    "CLAMP": "clamp({x}, {0}, {1})",
    "LEAKY_RELU": "where({x} > 0, {x}, {0} * {x})",
    "FILL": "where(abs({x}) < 0, {x}, {0})",
}
_GATED_UNITS = {
    "REGLU": "relu({gate}) * {up}",
    "GEGLU": "gelu({gate}) * {up}",
    "GEGLU_ERF": "gelu({gate}, exact = true) * {up}",
    "GEGLU_QUICK": "{gate} * sigmoid(1.702 * {gate}) * {up}",
    "SWIGLU": "silu({gate}) * {up}",
    "SWIGLU_OAI": "min({gate}, {3}) * sigmoid({2} * min({gate}, {3})) * (clamp({up}, -{3}, {3}) + 1)",
    "SWIGLU_CLAMP": "silu(min({gate}, {3})) * clamp({up}, -{3}, {3})",
}
_OPERATORS = {"ADD": "+", "SUB": "-", "MUL": "*", "DIV": "/"}


def _parameters(node: Tensor) -> list[str]:
    return [number(node.real(index)) for index in range(len(node.params))]


@translates(*_FUNCTIONS)
def function(writer: Writer, node: Tensor) -> Value:
    x = writer.value(node.source(0))
    return writer.let(node.op.lower(), _FUNCTIONS[node.op].format(*_parameters(node), x=x), x.shape)


@translates(*_GATED_UNITS)
def gated_unit(writer: Writer, node: Tensor) -> Value:
    gate = writer.value(node.source(0))
    if second := node.sources[1]:
        up = writer.value(second)
        writer.match(writer.shape(node.source(0)), writer.shape(second))
    else:
        half, is_swapped = writer.sizes.fix(gate.shape[-1]) // 2, node.params[1]
        cuts = (f"{gate}[..., :{half}]", f"{gate}[..., {half}:{2 * half}]")[:: -1 if is_swapped else 1]
        gate, up = (writer.let("half", cut, (*gate.shape[:-1], half)) for cut in cuts)
    text = _GATED_UNITS[node.op].format(*_parameters(node), gate=gate, up=up)
    return writer.let(node.op.lower(), text, max(gate.shape, up.shape, key=len))


@translates(*_OPERATORS)
def arithmetic(writer: Writer, node: Tensor) -> Value:
    if node.op == "ADD" and (total := summed_slices(writer, node)):
        return total
    a, second = writer.value(node.source(0)), node.source(1)
    b = writer.repeated(writer.value(second, 1 if second.is_weight else None), a.shape, may_broadcast=True)
    shape, norm = (1,) * (len(b.shape) - len(a.shape)) + a.shape, node.source(0)
    is_next = all(each.op == "INPUT" for each in writer.run[norm.index + 1 : node.index])
    if (node.op, norm.op) == ("MUL", "RMS_NORM") and is_next and not norm.is_output and b.shape == a.shape[-1:]:
        # As one op, the two can move into the matmul that follows.
        return writer.let("normed", f"rms_norm({writer.value(norm.source(0))}, {b}, {number(norm.real(0))})", shape)
    return writer.let(node.op.lower(), f"{a} {_OPERATORS[node.op]} {b}", shape)


@translates("ADD_ID")
def add_bias_of_expert(writer: Writer, node: Tensor) -> Value:
    x, biases, ids = (writer.value(node.source(index), rank) for index, rank in enumerate((3, 2, 2)))
    writer.match(x.shape, (*ids.shape, biases.shape[-1]))
    return writer.let("biased", f"{x} + gather({biases}, {ids})", x.shape)
