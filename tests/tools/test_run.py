import os
import re
from pathlib import Path

import gguf
import numpy as np
import pytest

from wavesmith.runtime.accuracy import relative_error

SHAPE = "M=1 N=5 K=64"


def test_it_says_where_it_ran_the_resources_and_the_error(wavesmith):
    status, out, _ = wavesmith(f"run linear.ws --target gfx1201 {SHAPE} --check")
    assert status == 0
    assert "ran on the gfx1201 emulator, because there is no HIP driver" in out
    assert re.search(r"VGPRs .* LDS bytes .* occupancy.*\nlinear\w+( +[\d,]+){6}\n", out)
    assert re.search(r"error against the float64 reference: \d\.\d\de-\d\d \(bound 2e-03\) ok", out)
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("x", "body", "bound"),
    [
        ("f32", "x", "1e-05"),
        ("f32", "f16(x)", "2e-03"),
        ("f16", "bf16(x)", "8e-03"),
        ("f32", "quantize(x, q8_1)", "1e-02"),
    ],
)
def test_the_bound_follows_the_narrowest_type(wavesmith, x, body, bound):
    Path("k.ws").write_text(f"kernel k(x: {x}[M, K], w: q8_0[N, K]) -> f32[M, N] {{ return matmul({body}, w) }}")
    assert f"(bound {bound})" in wavesmith(f"run k.ws --device reference {SHAPE} --check").out


def test_a_cache_is_checked_too_and_its_file_stays(wavesmith):
    Path("k.ws").write_text("kernel k(c: f16[T, 8], at: i32[2], v: f32[2, 8]) { store(c, at, v + c[:2]) }")
    np.save("c.npy", np.ones((3, 8), np.float16))
    np.save("at.npy", np.int32([1, 0]))
    outcome = wavesmith("run k.ws --target gfx942 c=c.npy at=at.npy --check")
    assert (outcome.status, "error against the reference's 'c': 0.00e+00" in outcome.out) == (0, True)
    assert (np.load("c.npy") == 1).all()


def test_an_empty_batch(wavesmith):
    assert wavesmith("run linear.ws --target gfx942 M=0 N=5 K=64 -o y.npy").status == 0
    assert np.load("y.npy").shape == (0, 5)
    for check in ("--check", "--expect y.npy"):
        status, out, _ = wavesmith(f"run linear.ws --target gfx942 M=0 N=5 K=64 {check}")
        assert (status, "the check compared nothing" in out) == (1, True)


def test_a_bundle_is_checked_against_a_saved_reference(wavesmith):
    assert wavesmith(f"compile linear.ws --target gfx942 {SHAPE} -o bundle").status == 0
    assert wavesmith(f"run linear.ws --device reference {SHAPE} -o y.npy").status == 0
    assert wavesmith(f"run bundle {SHAPE} --expect y.npy").status == 0
    right = np.load("y.npy")
    for wrong in (1.003 * right, np.where(np.arange(5) == 2, np.nan, right)):
        np.save("y.npy", wrong)
        status, out, _ = wavesmith("run bundle --expect y.npy")
        assert (status, out.split()[-1]) == (1, "FAILED")

    assert "--expect y.npy" in wavesmith("run bundle M=1 --check").err
    assert "bundle is for gfx942, not gfx950" in wavesmith("run bundle M=1 --target gfx950").err
    assert "not compiled for M = 2" in wavesmith("run bundle M=2").err
    assert "compiled for N = 5, not 6" in wavesmith("run bundle M=1 N=6").err


def test_blocks_are_compared_by_their_values(wavesmith):
    Path("k.ws").write_text("kernel k(x: f32[M, K]) -> q8_0[M, K] { return quantize(x, q8_0) }")
    assert wavesmith("run k.ws --target gfx1201 M=3 K=64 --check -o y.npy").status == 0
    blocks = np.load("y.npy")
    # One step in the high byte of one scale: little among the bytes, much among the values.
    blocks[0, 1] += 1
    np.save("y.npy", blocks)
    assert "FAILED" in wavesmith("run k.ws --device reference M=3 K=64 --expect y.npy").out


def test_the_output_goes_through_a_link_and_never_replaces_a_pipe(wavesmith):
    Path("link.npy").symlink_to("y.npy")
    os.mkfifo("pipe")
    assert wavesmith(f"run linear.ws --device reference {SHAPE} -o link.npy").status == 0
    assert np.load("y.npy").shape == (1, 5)
    assert "not a regular file" in wavesmith(f"run linear.ws --device reference {SHAPE} -o pipe").err
    assert Path("pipe").is_fifo()


def test_the_measure_of_error():
    assert relative_error(np.array([3.0, 5.0]), np.array([3.0, 4.0])) == pytest.approx(0.2)
    assert relative_error(np.ones(2), np.zeros(2)) == np.inf
    assert np.isnan(relative_error(np.array([np.inf]), np.array([np.inf])))


def test_a_gguf_tensor_is_prepacked_for_an_argument_that_asks_for_it(wavesmith):
    values = np.random.default_rng(0).standard_normal((3, 256), np.float32)
    blocks, writer = gguf.quantize(values, gguf.GGMLQuantizationType.Q4_0), gguf.GGUFWriter("m.gguf", "llama")
    writer.add_tensor("w", blocks, raw_dtype=gguf.GGMLQuantizationType.Q4_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    Path("k.ws").write_text("kernel k(w: prepacked(q4_0)[N, K]) -> f32[N, K] { return dequantize(w) }")
    assert wavesmith("run k.ws --device reference w=m.gguf:w -o y.npy").status == 0
    assert np.array_equal(np.load("y.npy"), gguf.dequantize(blocks, gguf.GGMLQuantizationType.Q4_0))
    Path("k.ws").write_text("kernel k(w: prepacked(q4_k)[N, K]) -> f32[N, K] { return dequantize(w) }")
    assert "is declared q4_k, but w in m.gguf is q4_0" in wavesmith("run k.ws --device reference w=m.gguf:w").err


def test_a_mask_agrees_with_its_reference_where_both_are_minus_infinity(wavesmith):
    source = "kernel k(ids: i32[S], n: i32) -> f32[S, S] { return where(arange(S) < arange(S)[:, None] + n, 0, -inf) }"
    Path("mask.ws").write_text(source)
    assert wavesmith("run mask.ws S=4 n=1 --target gfx1201 --check -o y.npy").status == 0
    assert wavesmith("run mask.ws S=4 n=2 --target gfx1201 --expect y.npy").status == 1


def test_a_type_parameter_comes_from_a_gguf_tensor(wavesmith):
    sample = Path(__file__).parents[1] / "data/smollm2-sample.gguf"
    Path("g.ws").write_text(
        "kernel g<A, B>(a: A[N, K], b: B[N, K]) -> f32[N, K] { return dequantize(a) + dequantize(b) }"
    )
    command, names = "run g.ws --device reference -o y.npy", ("blk.0.attn_v.weight", "blk.3.attn_q.weight")
    assert wavesmith(command, f"a={sample}:{names[0]}", f"b=...:{names[1]}").status == 0
    tensors = [each for each in gguf.GGUFReader(sample).tensors if each.name in names]
    assert np.allclose(np.load("y.npy"), sum(gguf.dequantize(each.data, each.tensor_type) for each in tensors))
    assert "has no tensor 'blk.0.attn_w'" in wavesmith(command, f"a={sample}:blk.0.attn_w").err
