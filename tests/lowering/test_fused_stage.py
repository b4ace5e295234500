"""Decode that stages its own activations in LDS."""

import gguf
import numpy as np
import pytest

import wavesmith as ws
from benchmarks.harness.cases import Matmul
from benchmarks.simulated import ours
from tests.lowering.toolkit import BOUNDS, FLOATS, check, error, linear, random_activations, random_weights
from wavesmith import compiler, frontend

Q8_0 = gguf.GGMLQuantizationType.Q8_0


@pytest.mark.parametrize(
    ("chip", "name", "activations", "k", "tokens", "schedule"),
    [
        ("gfx950", "q4_k", "f16", 1280, 1, "lanes_per_row = 2, unroll = 1, splits = 1"),
        ("gfx942", "q6_k", "bf16", 2304, 3, "lanes_per_row = 2, unroll = 3, tile_m = 3, splits = 1"),
        ("gfx950", "bf16", "bf16", 416, 7, "lanes_per_row = 16, tile_m = 5, splits = 1"),
        ("gfx90a", "q5_0", "q8_1", 416, 2, "lanes_per_row = 4, splits = 1"),
        ("gfx942", "q4_0", "q8_1", 416, 1, "lanes_per_row = 2, unroll = 1, waves = 1"),
        ("gfx1201", "q1_0", "bf16", 1152, 2, "lanes_per_row = 2, unroll = 1"),
        ("gfx1151", "tq1_0", "q8_1", 768, 1, "lanes_per_row = 4, unroll = 1, splits = 2"),
    ],
)
def test_slices_that_are_ragged_or_start_inside_a_block(chip, name, activations, k, tokens, schedule):
    kernel = linear(chip, name, activations, schedule=f"regime = decode, fuse_stage = true, {schedule}")
    check(kernel, activations, *random_weights(name, 37, k), [tokens])
    assert len(kernel.last_launches) == 1 + ("splits = 2" in schedule)


def test_bf16_keeps_its_range_on_the_way_through_f16():
    kernel, (w, values) = linear("gfx942", "q4_k", "bf16", schedule="regime = decode"), random_weights("q4_k", 9, 512)
    x = (random_activations("f32", 4, 512) * np.array([[1e-30], [1e-6], [1e6], [1e30]])).astype(FLOATS["bf16"])
    assert max(map(error, kernel(x, w), x.astype(np.float64) @ values.T)) < BOUNDS["f32"]


def test_two_matmuls_each_quantize_to_the_codes_of_gguf():
    source = """kernel k(x: f32[1, 96], a: q4_0[5, 96], b: q5_0[7, 96], r: f32[1, 7]) -> (f32[1, 5], f32[1, 7]) {
      q = quantize(x, q8_0)
      return matmul(q, a), matmul(q, b) + r
    }"""
    kernel, x, r = ws.compile(source, "gfx950", device="emulator").k, random_activations("f32", 1, 96), np.ones((1, 7))
    (a, a_values), (b, b_values) = random_weights("q4_0", 5, 96), random_weights("q5_0", 7, 96)
    rounded = gguf.dequantize(gguf.quantize(x, Q8_0), Q8_0).astype(np.float64)
    first, second = kernel(x, a, b, r.astype(np.float32))
    assert max(error(first, rounded @ a_values.T), error(second, rounded @ b_values.T + r)) < BOUNDS["f32"]
    assert len(kernel.last_launches) == 1


@pytest.mark.parametrize(
    ("chip", "type", "operand", "k", "schedule"),
    [("gfx1201", "bf16", "bf16(n)", 1312, ""), ("gfx942", "f32", "quantize(n, q8_0)", 416, "splits = 2")],
)
def test_one_token_is_normalized_in_the_matmul(chip, type, operand, k, schedule):
    source = f"""kernel k(x: {type}[1, {k}], g: f16[{k}], w: q4_0[37, {k}]) -> f32[1, 37] {{
      n = rms_norm(x, g, 0.25)
      return matmul({operand}, w)
    }}
    schedule k {{ {schedule} }}"""
    kernel, (w, values) = ws.compile(source, chip, device="emulator").k, random_weights("q4_0", 37, k)
    x, g = random_activations(type, 1, k), random_activations("f16", k, seed=2)
    n = (x / np.sqrt(np.mean(x.astype(np.float64) ** 2) + 0.25) * g).astype(np.float32)
    n = n.astype(FLOATS[type]) if type == "bf16" else gguf.dequantize(gguf.quantize(n, Q8_0), Q8_0)
    assert error(kernel(x, g, w), n.astype(np.float64) @ values.T) < 2e-4
    assert len(kernel.last_launches) == 1 + bool(schedule)


def test_a_norm_that_something_else_reads_stays_in_its_launch():
    source = """kernel k(x: f16[1, 64], g: f16[64], w: q4_0[5, 64]) -> (f32[1, 5], f16[1, 64]) {
      n = f16(rms_norm(x, g, 0.25))
      return matmul(n, w), n
    }"""
    assert ws.compile(source, "gfx942", device="emulator").k.stages()["select-unpack"].count("ws.rms_norm") == 1


@pytest.mark.parametrize(("chip", "name", "tokens"), [("gfx942", "q6_k", 5), ("gfx1201", "q4_k", 1)])
def test_stored_codes_are_staged_by_a_launch_and_then_copied(chip, name, tokens):
    source = f"""kernel k(x: q8_0[M, 768], w: {name}[37, 768]) -> f32[M, 37] {{ return matmul(x, w) }}
    schedule k {{ regime = decode, fuse_stage = true, lanes_per_row = 8, splits = 1 }}"""
    x, (w, values) = gguf.quantize(random_activations("f32", tokens, 768), Q8_0), random_weights(name, 37, 768)
    found = ws.compile(source, chip, device="emulator").k(x, w)
    assert error(found, gguf.dequantize(x, Q8_0).astype(np.float64) @ values.T) < BOUNDS["f32"]


@pytest.mark.parametrize(
    ("chip", "activations", "schedule", "why"),
    [
        ("gfx942", "f32", "", "needs no staging"),
        ("sm_90", "bf16", ", regime = decode", "overlaps a launch"),
        ("gfx942", "f16", ", lanes_per_row = 64, unroll = 16", "has room for them"),
    ],
)
def test_a_pin_that_cannot_be_kept_says_why(chip, activations, schedule, why):
    with pytest.raises(ws.CompileError, match=f"cannot stage its own activations: .*{why}"):
        linear(chip, "q4_k", activations, schedule=f"fuse_stage = true{schedule}").stages(M=1, N=8, K=256)


def test_one_token_keeps_memory_busy_whatever_its_type():
    """The simulated launch and DRAM allow this call 68%."""
    totals = [ours("gfx942", Matmul("q4_k", activations, 1, 28672, 4096)) for activations in ("f16", "bf16", "q8_1")]
    assert min(total.memory_busy for total in totals) > 0.58
    assert max(total.microseconds for total in totals) < 1.15 * totals[0].microseconds


def test_four_tokens_take_hardly_longer_than_one():
    assert ours("gfx942", Matmul("q4_k", "f16", 4, 28672, 4096)).memory_busy > 0.58


@pytest.mark.parametrize(("n", "is_fused"), [(1024, True), (4096, False)])
def test_where_launches_overlap_only_short_matmuls_stage_a_quantized_token(n, is_fused):
    """Either matmul alone is short, so it is their sum that counts."""
    source = f"""kernel k(x: f32[1, 4096], a: q4_0[{n}, 4096], b: q4_0[512, 4096]) -> (f32[1, {n}], f32[1, 512]) {{
      q = quantize(x, q8_0)
      return matmul(q, a), matmul(q, b)
    }}"""
    compiler.run_passes(module := compiler.graph(frontend.parse(source), "k", "sm_90", {}), through="select-unpack")
    assert str(module).count("quantizes = true") == 2 * is_fused
