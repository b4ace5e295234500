"""Independent launches that share a grid."""

import itertools

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import BOUNDS, error, random_activations, random_weights
from wavesmith import compiler, frontend
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.manifest import Pointer

QKV = """kernel k(x: f16[M, {k}], a: q4_k[{n}, {k}], b: q4_k[{kv}, {k}], c: q6_k[{kv}, {k}])
    -> (f32[M, {n}], f32[M, {kv}], f32[M, {kv}]) {{
  return softmax(matmul(x, a)), softmax(matmul(x, b)), matmul(x, c)
}}
schedule k {{ {schedule} }}"""


def variant_of(source, chip, **sizes):
    module = compiler.graph(frontend.parse(source), "k", chip, sizes)
    (kernel,) = compiler.build(module, all_texts=False).bundle.manifest.kernels
    (variant,) = kernel.variants
    return variant


def softmax(scores):
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


@pytest.mark.parametrize(
    ("chip", "backend", "tokens", "splits", "launches"), [("gfx942", "hip", 3, 1, 2), ("gfx1151", "llvm", 1, 2, 3)]
)
def test_matmuls_of_different_formats_and_the_maps_after_them(chip, backend, tokens, splits, launches):
    source = QKV.format(k=512, n=29, kv=21, schedule=f"regime = decode, waves = 4, splits = {splits}")
    kernel, x = ws.compile(source, chip, device="emulator", backend=backend).k, random_activations("f16", tokens, 512)
    weights, values = zip(*map(random_weights, ("q4_k", "q4_k", "q6_k"), (29, 21, 21), [512] * 3), strict=True)
    q, k, v = (x.astype(np.float64) @ each.T for each in values)
    assert max(map(error, kernel(x, *weights), (softmax(q), softmax(k), v))) < 10 * BOUNDS["f32"]
    assert len(kernel.last_launches) == launches


def test_only_launches_that_are_empty_in_the_same_calls_are_merged():
    source = "kernel k(a: f32[M, 8], b: f32[T, 8], c: f32[M, 8]) -> (f32[M, 8], f32[T, 8], f32[M, 8]) {\n"
    kernel = ws.compile(source + "return a + 1, b * 2, -c }", "gfx1201", device="emulator").k
    for m, t in [(300, 0), (0, 5), (129, 1)]:
        a, b = random_activations("f32", m, 8), random_activations("f32", t, 8)
        for found, expected in zip(kernel(a, b, a), (a + 1, b * 2, -a), strict=True):
            np.testing.assert_array_equal(found, expected)
        assert len(kernel.last_launches) == bool(m) + bool(t)


def test_a_store_stays_between_the_reads_of_its_cache():
    source = """kernel k(cache: f32[4, 8], slots: i32[1], rows: f32[1, 8]) -> (f32[4, 8], f32[4, 8]) {
      before = cache + 1
      store(cache, slots, rows)
      return before, cache * 2
    }"""
    kernel, cache = ws.compile(source, "gfx942", device="emulator").k, np.zeros((4, 8), np.float32)
    before, after = kernel(cache, np.int32([2]), np.full((1, 8), 5, np.float32))
    assert (before[:, 0].tolist(), after[:, 0].tolist(), len(kernel.last_launches)) == ([1] * 4, [0, 0, 10, 0], 3)


def test_the_scratch_buffers_of_one_launch_do_not_overlap():
    variant = variant_of(QKV.format(k=256, n=64, kv=64, schedule="regime = decode, waves = 4"), "sm_90", M=1)
    spans = {each.name: [evaluate(size, {"M": 1}) for size in (each.offset, each.size)] for each in variant.scratch}
    for launch in variant.launches:
        own = sorted(spans[each.buffer] for each in launch.parameters if each in map(Pointer, spans))
        assert len(own) == 2 and all(start + size <= later for (start, size), (later, _) in itertools.pairwise(own))
        assert launch.starts_early


@pytest.mark.parametrize(("rows", "launches"), [(1, 2), (4096, 4)])
def test_large_results_are_not_kept_alive_to_save_a_launch(rows, launches):
    """Each transpose parts two launches. If both first ones were merged, there would be two results in scratch."""
    shape = f"[{rows}, 32, 32]"
    source = f"""kernel k(a: f32{shape}, b: f32{shape}) -> (f32{shape}, f32{shape}) {{
      return softmax(transpose(softmax(a), 1, 2)), softmax(transpose(softmax(b), 1, 2))
    }}"""
    variant = variant_of(source, "sm_90")
    assert len(variant.launches) == launches
    assert variant.scratch_bytes == 4096 * (2 if rows == 1 else rows)


def test_a_cap_on_resident_workgroups_keeps_a_launch_apart():
    source = """kernel k(x: f16[1, 64], a: q4_0[8, 64], b: q4_0[4, 64]) -> (f32[1, 8], f32[1, 4]) {
      capped = matmul(x, a)
      return capped, matmul(x, b)
    }
    schedule k.capped { resident = 2 }"""
    assert [bool(each.dynamic_lds_bytes) for each in variant_of(source, "gfx942").launches] == [True, False]
