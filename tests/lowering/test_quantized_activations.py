"""Quantized activations keep their meaning by every route: as codes, expanded to 16 bits, or shared among lanes."""

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import FLOATS, error, random_activations, random_weights, spills
from wavesmith import compiler, frontend
from wavesmith.formats.builtins import builtin
from wavesmith.formats.encoding.shared_blocks import can_share_blocks
from wavesmith.ir.graph.module import Graph


def source(type, weights="q4_k", schedule=""):
    x = "x" if type == "q8_1" else "quantize(x, q8_1)"
    kernel = f"kernel k(x: {type}[M, K], w: {weights}[N, K]) -> f32[M, N] {{ return matmul({x}, w) }}"
    return kernel + f"\nschedule k {{ {schedule} }}" * bool(schedule)


def rounded(x):
    """q8_1 has the values of q8_0."""
    kind = gguf.GGMLQuantizationType.Q8_0
    return gguf.dequantize(gguf.quantize(x.astype(np.float32), kind), kind).astype(np.float64)


def planned(text, chip, tokens):
    module = compiler.graph(frontend.parse(text), "k", chip, {"M": tokens, "N": 256, "K": 512}, whole_variant=True)
    compiler.run_passes(module, through="select-unpack")
    return module


@pytest.mark.parametrize(
    ("chip", "type", "weights", "tokens", "schedule", "expected"),
    [
        ("sm_90", "f16", "q4_0", 9, "", ("ring", "f16")),
        ("sm_90", "f32", "q4_0", 512, "", ("ring", "bf16")),
        ("sm_90", "f16", "q4_0", 1, "", ("decode", "i8")),
        ("sm_90", "f16", "q4_0", 2, "", ("ring", "f16")),
        ("gfx942", "f16", "mxfp4", 128, "", ("prefill", "bf16")),
        ("gfx1201", "q8_1", "q4_0", 128, "", ("prefill", "bf16")),
        ("gfx1201", "f16", "q4_0", 128, "expand_first = false", ("prefill", "i8")),
        ("gfx942", "f16", "q4_0", 128, "matrix = i8_32x32x16", ("prefill", "i8")),
        ("gfx942", "f16", "q4_0", 128, "waves = 2", ("prefill", "f16")),
    ],
)
def test_the_route(chip, type, weights, tokens, schedule, expected):
    module = planned(source(type, weights, schedule), chip, tokens)
    *_, launch = Graph(module).functions[0].launches
    assert (launch.get("unpack")["regime"], launch.get("unpack")["operand"]) == expected
    assert ("expand-first" in launch.reasons) == (expected[1] != "i8")


def test_matmuls_share_one_expansion():
    text = """kernel k(x: f16[M, K], a: q4_0[N, K], b: q8_0[N, K]) -> (f32[M, N], f32[M, N]) {
      q = quantize(x, q8_1); return matmul(q, a), matmul(q, b) }"""
    module = planned(text, "gfx942", 64)
    first, *others = Graph(module).functions[0].launches
    assert ([node.kind for node in first.nodes], len(first.outputs), len(others)) == (["quantize", "expand"], 1, 2)


@pytest.mark.parametrize(
    ("chip", "type", "sizes", "bound"),
    [
        ("gfx942", "f16", [1, 1e-4, 1e3], 2e-3),
        ("gfx90a", "f16", [1, 1e-4, 1e3], 2e-3),
        ("gfx1151", "f32", [1, 1e-4, 1e6], 4e-3),
        ("gfx950", "q8_1", [1, 1e-4, 1e6], 4e-3),
    ],
)
def test_expanded_values_are_the_quantized_ones(chip, type, sizes, bound):
    """Each bound is below the error of quantizing, so activations that were not rounded would fail."""
    w, values = random_weights("q4_k", 37, 768)
    x = (random_activations("f32", 35, 768) * np.resize(sizes, (35, 1))).astype(FLOATS.get(type, np.float32))
    x[0, :2] = 65504, -65504
    kernel = ws.compile(source(type), chip, device="emulator").k
    y = kernel(ws.quantize(x, type) if type == "q8_1" else x, w)
    assert np.isfinite(y).all()
    for size in range(1, 1 + len(sizes)):
        assert error(y[size :: len(sizes)], rounded(x[size :: len(sizes)]) @ values.T) < bound
    assert spills(kernel) == 0


@pytest.mark.parametrize(("chip", "weights"), [("gfx1201", "q4_k"), ("gfx942", "q6_k"), ("gfx950", "f8e5m2")])
def test_codes_that_lanes_made_together_are_exact(chip, weights):
    (w, values), x = random_weights(weights, 37, 768), random_activations("f32", 20, 768)
    kernel = ws.compile(source("f32", weights, "expand_first = false"), chip, device="emulator").k
    assert error(kernel(x, w), rounded(x) @ values.T) < 1e-5


def test_only_formats_that_treat_elements_alike_share_blocks():
    names = ["q8_0", "q8_1", "f8e4m3", "q4_0", "q4_1", "q5_0", "mxfp4", "q4_k"]
    assert [name for name in names if can_share_blocks(builtin(name))] == names[:3]


def test_plain_activations_cannot_be_expanded():
    text = (
        "kernel k(x: f16[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(x, w) } schedule k { expand_first = true }"
    )
    with pytest.raises(ws.CompileError, match="only activations in a block format"):
        planned(text, "gfx942", 64)
