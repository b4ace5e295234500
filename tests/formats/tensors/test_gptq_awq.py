"""The built-in GPTQ and AWQ formats, against a decoder written from their published layouts."""

import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.formats.tensors.checkpoints import CHIPS, check_matmul, checkpoint, linear_source
from wavesmith import compiler, frontend
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.counting import count_call, operations_per_weight

BOTH = ["gptq_int4", "awq_int4"]


@pytest.mark.parametrize("format", oracle.TENSOR_FORMATS)
def test_dequantize_on_the_cpu(format):
    w = checkpoint(format, 77, 384, wild=True)
    expected = oracle.decode_tensors(w, format)
    assert not oracle.differing(ws.dequantize(w, format), expected).any()
    unsigned = {**w, "qweight": np.asfortranarray(w["qweight"]).view(np.uint32)}
    assert not oracle.differing(ws.dequantize(unsigned, format), expected).any()


def test_single_nibbles_are_where_the_layouts_say():
    """Row 1, column 10 has the code 7 and the stored zero point 2."""
    scales = np.ones((1, 8), np.float16)
    gptq = {"qweight": np.zeros((16, 8), np.int32), "qzeros": np.int32([[0x20]]), "scales": scales}
    awq = {"qweight": np.zeros((128, 1), np.int32), "qzeros": np.int32([[0x20000]]), "scales": scales}
    gptq["qweight"][1, 1], awq["qweight"][10, 0] = 0x700, 0x70000
    assert ws.dequantize(gptq, "gptq_int4")[1, 9:12].tolist() == [-3, 4, -3]
    assert ws.dequantize(gptq, "gptq_v2_int4")[1, 9:12].tolist() == [-2, 5, -2]
    assert ws.dequantize(awq, "awq_int4")[1, 9:12].tolist() == [-2, 5, -2]


@pytest.mark.parametrize("target", [*CHIPS, None])
@pytest.mark.parametrize("format", oracle.TENSOR_FORMATS)
def test_dequantize_and_gather_kernels_are_exact(format, target):
    source = f"""kernel both(w: {format}[N, K], ids: i32[M]) -> (f32[N, K], f32[M, K]) {{
      return dequantize(w), gather(w, ids)
    }}"""
    both = ws.compile(source, target, device="emulator" if target else "reference").both
    for n in (77, 16):
        w = checkpoint(format, n, 256, wild=True)
        expected = oracle.decode_tensors(w, format)
        values, rows = both(w, np.int32([n - 1, n, 3, -1]))
        assert not oracle.differing(values, expected).any()
        assert not oracle.differing(rows[::2], expected[[n - 1, 3]]).any()
        assert not rows[1::2].any()


@pytest.mark.parametrize("format", BOTH)
@pytest.mark.parametrize(
    ("target", "activations", "m", "n"),
    [
        ("gfx1151", "q8_1", 1, 77),
        ("gfx1151", "f16", 35, 136),
        ("gfx1201", "bf16", 3, 76),
        ("gfx1201", "q8_1", 17, 77),
        ("gfx942", "f16", 1, 136),
        ("gfx942", "f32", 9, 78),
        ("gfx950", "f32", 2, 3),
        ("gfx950", "bf16", 33, 72),
    ],
)
def test_matmul(format, target, activations, m, n):
    w = checkpoint(format, n, 640)
    check_matmul(linear_source(format, activations), target, activations, m, w, oracle.decode_tensors(w, format))


@pytest.mark.sweep
@pytest.mark.parametrize("format", BOTH)
@pytest.mark.parametrize(
    ("pins", "backend"),
    [
        ("waves = 1, lanes_per_row = 8, tile_n = 32, unroll = 1", "hip"),
        ("waves = 1, lanes_per_row = 32, tile_n = 1", "llvm"),
        ("unpack = general", "llvm"),
    ],
)
def test_a_lane_may_take_any_number_of_rows(format, pins, backend):
    w, source = checkpoint(format, 72, 1152), linear_source(format, "q8_1") + f"schedule linear {{ {pins} }}"
    check_matmul(source, "gfx1201", "q8_1", 1, w, oracle.decode_tensors(w, format), backend=backend)


def test_two_weights_share_a_loop():
    source = """kernel gated(x: f16[M, K], gate: gptq_int4[N, K], up: gptq_int4[N, K]) -> f32[M, N] {
      return matmul(x, gate) * matmul(x, up)
    }"""
    gate, up = (checkpoint("gptq_int4", 40, 256, seed=seed) for seed in (1, 2))
    x = np.random.default_rng(0).standard_normal((2, 256)).astype(np.float16)
    first, second = (x.astype(np.float64) @ oracle.decode_tensors(w, "gptq_int4").T for w in (gate, up))
    result = ws.compile(source, "gfx942", device="emulator").gated(x, gate, up)
    assert np.linalg.norm(result - first * second) < 2e-3 * np.linalg.norm(first * second)


def test_they_may_be_the_activations():
    source = "kernel f(x: awq_int4[M, K], w: f32[N, K]) -> f32[M, N] { return matmul(x, w) }"
    x, w = checkpoint("awq_int4", 3, 128), np.eye(128, dtype=np.float32)
    result = ws.compile(source, "gfx1201", device="emulator").f(x, w)
    np.testing.assert_array_equal(result, oracle.decode_tensors(x, "awq_int4"))


def build(format, activations, target, m, schedule=""):
    program = frontend.parse(linear_source(format, activations))
    dims = {"M": m, "N": 12288, "K": 4096}
    return compiler.build(compiler.graph(program, "linear", target, dims, override=schedule)).bundle


@pytest.mark.sweep
@pytest.mark.parametrize("target", CHIPS)
@pytest.mark.parametrize("format", BOTH)
def test_operations_per_weight(format, target):
    """The limit is on a call that quantizes the activations once, and not in each workgroup."""
    bundle = build(format, "q8_1", target, 1, "fuse_stage = false")
    assert not any(launch.resources.spills for launch in bundle.manifest.launches)
    assert operations_per_weight(count_call(bundle, Bindings({}, {}), every=23), target, 12288 * 4096) <= 1.6


@pytest.mark.parametrize(("format", "activations", "m"), [("gptq_int4", "q8_1", 1), ("awq_int4", "f16", 128)])
def test_hopper_gets_a_pointer_for_each_tensor(format, activations, m):
    bundle = build(format, activations, "sm_90", m)
    launch = bundle.manifest.launches[-1]
    assert {"w.qweight", "w.qzeros", "w.scales"} < {getattr(each, "buffer", None) for each in launch.parameters}
    assert bundle.code(launch).count(b".param .u64 .ptr") >= 5


@pytest.mark.parametrize("format", oracle.TENSOR_FORMATS)
def test_quantize_rounds_to_the_nearest_level(format):
    values = np.random.default_rng(0).standard_normal((21, 384)).astype(np.float32)
    values[1], values[2], values[3], values[4] = np.abs(values[1]), -np.abs(values[2]), 0, 1e-38
    w = ws.quantize(values, format)
    assert {name: (array.dtype, array.shape) for name, array in w.items()} == {
        name: (array.dtype, array.shape) for name, array in checkpoint(format, 21, 384).items()
    }
    groups = values.reshape(21, 3, 128)
    step = (groups.max(axis=2).clip(min=0) - groups.min(axis=2).clip(max=0)) / 14
    error = np.abs(oracle.decode_tensors(w, format) - values).reshape(21, 3, 128).max(axis=2)
    assert (error <= 0.51 * step + 1e-38).all()


@pytest.mark.parametrize("format", ["gptq_int4", "gptq_v2_int4"])
def test_a_zero_point_of_zero_is_never_wrapped(format):
    """Codes of 3 and a scale of 1, under the zero points 0, 5, 5, ... A wrapped nibble would give -1664."""
    values = np.repeat([[3.0], *[[-2.0]] * 7], 128, axis=1)
    linear = ws.compile(linear_source(format, "f16"), "gfx942", device="emulator").linear
    result = linear(np.ones((1, 128), np.float16), ws.quantize(values, format))
    np.testing.assert_allclose(result, [[384, *[-256] * 7]], rtol=1e-3)


@pytest.mark.parametrize(
    ("format", "qzeros", "first"), [("gptq_v2_int4", 0x55555550, 384), ("gptq_int4", 0x55555550 - 0x11111111, 384)]
)
def test_stored_zero_points_are_read_as_each_version_defines(format, qzeros, first):
    w = {
        "qweight": np.full((16, 8), 0x33333333, np.int32),
        "qzeros": np.int32([[qzeros]]),
        "scales": np.ones((1, 8), np.float16),
    }
    linear = ws.compile(linear_source(format, "f16"), "gfx1201", device="emulator").linear
    assert linear(np.ones((1, 128), np.float16), w).tolist() == [[first, *[-256] * 7]]


@pytest.mark.parametrize(("target", "tokens"), [(None, 1), ("gfx1151", 1), ("gfx942", 33)])
def test_a_zero_point_of_zero_borrows_from_the_next(target, tokens):
    """GPTQModel packs the zero points, and then subtracts 0x11111111 from each word."""
    zeros = np.array([[7, 7, 0, 7, 7, 7, 7, 7], [0] * 8, [0, 1, 1, 15, 0, 0, 1, 0], [15, 1, 0, 1, 2, 15, 15, 15]])
    words = ((zeros << 4 * np.arange(8)).sum(axis=1) - 0x11111111).astype(np.uint32)
    w = {"qweight": np.zeros((16, 32), np.int32), "qzeros": words[None], "scales": np.ones((1, 32), np.float16)}
    assert np.array_equal(ws.dequantize(w, "gptq_int4")[:, 0], -zeros.ravel())
    linear = ws.compile(linear_source("gptq_int4", "f16"), target, device="emulator" if target else "reference").linear
    assert np.array_equal(linear(np.ones((tokens, 128), np.float16), w)[-1], -128 * zeros.ravel())
