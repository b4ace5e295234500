"""The lines here are invented, and laid out as the libraries' sources print them."""

import csv
import gzip
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith as ws
from tests.tools import toy_models
from tests.tools.test_manual import blocks
from wavesmith import targets
from wavesmith.tools.gate import config
from wavesmith.tools.shapes import calls, logs

A, B, C = "0x7f10a0000000", "0x7f10b0000000", "0x7f10c0000000"


def trace(m=48, n=5, k=64, name="rocblas_gemm_ex", trans="T,N"):
    operands = f"1,{A},f16_r,{k},{B},f16_r,{k},0,{C},f32_r,{m},{C},f32_r,{m}"
    return f"{name},{trans},{m},{n},{k},{operands},f32_r,0,0,none,atomics_allowed"


def bench(function="gemm_ex", tail="--compute_type f32_r"):
    return (
        f"./rocblas-bench -f {function} --transposeA T --transposeB N -m 48 -n 5 -k 64 --alpha 1 --a_type f16_r"
        f" --b_type f16_r --ldb 64 --beta 0 --c_type f32_r --ldc 48 --d_type f32_r --ldd 48 {tail} --algo 0 --flags 0"
    )


def profile(count, m=48, n=5, k=64, name="rocblas_gemm_ex", more=""):
    return (
        f'- {{ rocblas_function: "{name}", atomics_mode: atomics_allowed, a_type: "f16_r", b_type: "f16_r", '
        f"d_type: \"f32_r\", compute_type: \"f32_r\", transA: 'T', transB: 'N', M: {m}, N: {n}, K: {k}, "
        f"alpha: 1.0, lda: {k}, beta: 0.0, {more}flags: none, call_count: {count} }}"
    )


def lt(sizes="-m 48 -n 5 -k 64", more="", types=("f16", "f16", "f32"), alpha=1, beta=0):
    return (
        f"hipblaslt-bench --api_method c {sizes} --lda 64  --alpha {alpha:f} --beta {beta:f} --transA T --transB N"
        f" --batch_count 1 {more}  --a_type {types[0]}_r --b_type {types[1]}_r --c_type f32_r --d_type {types[2]}_r"
        " --bias_type f32_r   --compute_type f32_r --solution_index -77 --any_stride"
    )


def write(*lines, name="run.log"):
    Path(name).write_text("\n".join(lines) + "\n")


@pytest.fixture
def shapes(wavesmith):
    def rows(*lines, options=""):
        write(*lines)
        status, out, err = wavesmith(f"shapes run.log --json {options}")
        assert status == 0, err
        return json.loads(out), err

    return rows


MIXED = ["f16", "f16", "f32", "f32"]
STRIDED = f"T,N,48,5,64,0.125,{A},f16_r,64,3072,{B},f16_r,64,320,0,{C},f32_r,48,240,{C},f32_r,48,240,7,f32_r,0,0,none,x"


@pytest.mark.parametrize(
    ("line", "batch", "types"),
    [
        (trace(), 1, MIXED),
        (trace(name="rocblas_gemm_ex_64"), 1, MIXED),
        (trace().replace("0x7f", "00007F"), 1, MIXED),
        (trace().replace("f16", "i8").replace("f32_r", "i_r32"), 1, ["i8", "i8", "i32", "i32"]),
        (trace(name="rocblas_gemm_ex3").replace("f32_r,0,0", "f8_bf8_f32,0,0"), 1, [*MIXED[:3], "f8_bf8_f32"]),
        (trace(name="rocblas_gemm_batched_ex").replace("48,f32_r,0,0", "48,7,f32_r,0,0"), 7, MIXED),
        (f"rocblas_gemm_strided_batched_ex,{STRIDED}", 7, MIXED),
        (f"rocblas_sgemm,T,N,48,5,64,1,{A},64,{B},64,0,{C},48,atomics_allowed", 1, ["f32"] * 4),
        (f"rocblas_hgemm_batched,T,N,48,5,64,1,{A},64,{B},64,0,{C},48,7,atomics_allowed", 7, ["f16"] * 4),
        (f"rocblas_zgemm_strided_batched_64,T,N,48,5,64,(1,0),{A},64,9,{B},64,9,(0,0),{C},48,9,7,x", 7, ["f64_c"] * 4),
        (bench(), 1, MIXED),
        (bench().replace(" -f", " --api 1 -f") + " --atomics_not_allowed", 1, MIXED),
        (bench("gemm_strided_batched_ex", "--batch_count 7 --compute_type f32_r"), 7, MIXED),
        (bench("gemm_batched_ex", "--batch_count 7 --composite_compute_type f32"), 7, MIXED),
        ("rocblas-bench -f gemm -r f64_r --transposeA T --transposeB N -m 48 -n 5 -k 64 --alpha -1", 1, ["f64"] * 4),
        (profile(1), 1, MIXED),
        (profile(1, name="rocblas_gemm_strided_batched_ex_64", more="batch_count: 7, "), 7, MIXED),
        (
            "- { K: 64, call_count: 1, N: 5, M: 48, transB: 'N', transA: 'T', rocblas_function: \"rocblas_sgemm\" }",
            1,
            ["f32"] * 4,
        ),
        (lt(), 1, MIXED),
        (
            lt(more="--scaleA 1 --bias_vector --bias_source d", types=("f8_fnuz", "bf8", "b16")),
            1,
            ["f8_fnuz", "bf8", "bf16", "f32"],
        ),
        (
            "- { function: matmul, M: 48, N: 5, K: 64, transA: T, transB: N, batch_count: 7,"
            " a_type: f16_r, b_type: f16_r,"
            " d_type: f32_r, compute_type: c_f32_r, bias_vector: false, call_count: 1 }",
            7,
            MIXED,
        ),
    ],
)
def test_every_form(shapes, line, batch, types):
    (row,), err = shapes("loading model", f"\x1b[32m12:00:01 [pid 7]\x1b[0m {line}", "rocblas_destroy_handle,x")
    assert [row[key] for key in ("m", "n", "k", "batch", "trans_a", "trans_b", "calls")] == [
        48,
        5,
        64,
        batch,
        "T",
        "N",
        1,
    ]
    assert [row[f"{key}_type"] for key in ("a", "b", "d", "compute")] == types
    assert row["tflop"] == pytest.approx((8 if "_c" in types[0] else 2) * 48 * 5 * 64 * batch / 1e12)
    assert err == ""


def test_a_call_in_three_forms_counts_once(shapes):
    lines = [trace(), bench(), trace().replace(A, B), bench(), profile(2)]
    (row,), err = shapes(*lines)
    assert row["calls"] == 2 and "counts once;" in err
    assert shapes(*lines, options="--add-forms")[0][0]["calls"] == 6
    (row,), err = shapes(trace(), profile(30), profile(2, more="ldc: 99, "), lt())
    assert row["paths"] == {"rocblas_gemm_ex": 32, "hipblaslt": 1}
    assert "counts differ for 1 shape(s)" in err and "in both libraries' logs" in err


def test_groups_and_calls_that_share_a_line(shapes):
    rows, _ = shapes(
        lt("--grouped_gemm  -m 8 -n 1 -k 4 --lda 4 -m 8 -n 2 -k 4 -m 8 -n 1 -k 4"), trace() + trace() + " " + lt()
    )
    assert [(row["n"], row["calls"]) for row in rows] == [(5, 3), (1, 2), (2, 1)]


def test_what_is_not_a_gemm_is_not_counted(shapes):
    rows, err = shapes(
        f"rocblas_sgemv,T,48,64,1,{A},64,{B},1,0,{C},1,atomics_allowed",
        trace(name="rocblas_gemm_ex_get_solutions"),
        f"rocblas_internal,rocblas_gemm_tensile_backend,T,N,48,5,64,1,{A},64",
        "./rocblas-bench -f scal -r f32_r -n 4",
        "error: rocblas_gemm_ex, called from main, failed; see rocblas-bench for more",
        '{"function": "main", "M": 4}',
    )
    assert rows == [] and "1 of rocblas_sgemv, 1 of rocblas_scal\n" in err and "no GEMM is in run.log" in err
    assert "warning" not in err


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (trace()[:70], "it ends after"),
        (trace(m=-4), "m is '-4'"),
        (trace(trans="T,Q"), "transB is 'Q'"),
        (trace().replace(f"{B},", ""), "ldc is ''"),
        (bench()[:150], "it has no d_type"),
        (bench("gemm_batched_ex"), "it has no batch_count"),
        (profile(32)[:-3], "it has no closing brace"),
        (lt("-m 4 -n 4 -k 4 -m 8"), "it does not have -m, -n and -k equally often"),
    ],
)
def test_unreadable_lines_are_counted_and_shown(shapes, wavesmith, monkeypatch, line, fault):
    monkeypatch.setattr(logs, "_PIECE", 200)
    (row,), err = shapes(trace(), trace(), "", *[line] * 7)
    assert row["calls"] == 2 and "warning: 7 line(s)" in err and f"run.log:4: {fault}" in err
    assert line[:60] in err and "run.log:8:" in err and "run.log:9:" not in err
    write(line)
    assert wavesmith("shapes run.log").status == 1


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from([f"rocblas_gemm_strided_batched_ex,{STRIDED}", bench(), profile(32)[2:], lt()]), st.data())
def test_a_cut_line_never_gives_another_shape(line, data):
    (whole,) = calls.findings(line := line.removeprefix("./"))
    found = calls.findings(line[: data.draw(st.integers(0, len(line)))])
    assert all(each == whole for each in found if isinstance(each, calls.Call))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: b"\xff\0\x80\n" + text.encode().rstrip(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_however_the_log_was_saved(wavesmith, saved):
    Path("run.log").write_bytes(saved(f"{trace()}\n{lt()}\n"))
    (row,) = csv.DictReader(wavesmith("shapes run.log --tsv").out.splitlines(), delimiter="\t")
    assert (row["m"], row["calls"], row["paths"]) == ("48", "2", "hipblaslt=1,rocblas_gemm_ex=1")


def test_memory_does_not_grow_with_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "_PIECE", 1 << 14)
    (tmp_path / "log").write_text("".join(f"{at} {trace().replace(A, hex(at << 20))}\n" for at in range(1, 20_001)))
    tracemalloc.start()
    tally = logs.read([tmp_path / "log"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert list(tally.calls.values()) == [20_000] and peak < (tmp_path / "log").stat().st_size / 10


def test_a_model_names_the_work_and_adds_what_no_log_shows(shapes):
    toy_models.llama("m.gguf")
    toy_models.vision("v.gguf")
    lines = profile(12, 3072, 100, 1024), profile(5, 4304, 729, 1152), profile(1, 999, 100, 1024)
    rows, err = shapes(*lines, options="--model m.gguf --model v.gguf")
    found = {(row["role"], *row["paths"]): row for row in rows}
    assert len(found) == len(rows) and "m.gguf is for --tokens 100x3" in err
    assert {role for role, path in found if path != "not logged"} == {"ffn_gate | ffn_up", "v.ffn_up", "other"}
    assert ("ffn_gate | ffn_up", "not logged") not in found
    down, attention, vision = (found[role, "not logged"] for role in ("ffn_down", "attention", "v.attention"))
    assert [down[key] for key in ("m", "n", "k", "a_type", "calls")] == [1024, 100, 3072, "q4_0", 6]
    assert attention["tflop"] * 1e12 == pytest.approx(6 * 8 * np.tri(100).sum() * 4 * 128)
    assert vision["tflop"] * 1e12 == pytest.approx(5 * 16 * 729**2 * 4 * 72)
    assert (found["output", "not logged"]["n"], found["output", "not logged"]["calls"]) == (1, 3)


def test_attention_that_went_through_blas_is_not_added_again(shapes):
    toy_models.llama("m.gguf", experts=8, keys={"expert_used_count": 2})
    scores = profile(2, 256, 64, 128, "rocblas_gemm_batched_ex", "batch_count: 8, ")
    rows, _ = shapes(scores, options="--model m.gguf --tokens 64,1x10 --context 99")
    attention = [(row["op"], row["m"], row["n"], row["calls"]) for row in rows if row["role"] == "attention"]
    assert attention == [("matmul", 256, 64, 2), ("attention", 100, 1, 20)]
    assert next(row for row in rows if row["role"] == "ffn_down_exps")["tflop"] * 1e12 == 2 * 2 * 2 * 64 * 3072 * 1024


def test_a_diff_tells_which_path_serves_a_shape(wavesmith):
    write(trace(), trace(n=6), trace(n=7), trace(n=8), name="old.log")
    write(lt(), trace(n=6), trace(n=7), trace(n=7), trace(n=9))
    rows = json.loads(wavesmith("shapes old.log --diff run.log --json").out)
    assert [row["status"] for row in rows] == ["changed", "unchanged", "changed", "removed", "added"]
    out = wavesmith("shapes --diff old.log run.log").out
    assert "1 rocblas_gemm_ex  1 hipblaslt\n" in out and "1 unchanged, 2 changed, 1 added, 1 removed" in out
    assert "4 calls became 5" in out


def test_emitted_kernels_compute_what_blas_would(wavesmith):
    fused = lt(more="--bias_vector --activation_type relu", alpha=0.5, beta=1)
    unserved = {
        trace(trans="N,N"): "dense along k",
        f"rocblas_gemm_strided_batched_ex,{STRIDED}": "one matrix of weights",
        lt(types=("f8", "f8", "f16")): "f8 is neither",
        lt("-m 4 -n 4 -k 4", "--gradient"): "its epilogue has gradient",
        trace(m=2**31): "a dimension is a whole number from 1",
    }
    write(trace(), trace(n=300), trace(m=0), fused, *unserved)
    out = wavesmith("shapes run.log --emit out --target gfx942").out
    assert out.count("not served:") == len(unserved) and all(reason in out for reason in unserved.values())
    cases = {case.kernel: dict(case.sizes) for case in config.read(Path("out"))}
    name = "linear_f16_f16_f32"
    assert cases == {
        name: {"M": (5, 300), "N": 48, "K": 64},
        f"{name}_alpha_beta_bias_f32_relu": {"M": 5, "N": 48, "K": 64},
    }

    rng, one = np.random.default_rng(0), np.ones(1, np.float32)
    x, w, c, bias = (rng.standard_normal(shape).astype(np.float16) for shape in ((5, 64), (48, 64), (5, 48), 48))
    kernel = ws.load("out/kernels.ws", device="reference").kernels[f"{name}_alpha_beta_bias_f32_relu"]
    y = kernel(x, w, alpha=one / 2, beta=3 * one, c=c.astype("f4"), bias=bias.astype("f4"))
    np.testing.assert_allclose(y, np.maximum(x.astype("f8") @ w.T / 2 + 3 * c.astype("f8") + bias, 0), atol=1e-5)

    Path("out/kernels.ws").write_text("mine")
    assert "out/kernels.ws exists" in wavesmith("shapes run.log --emit out").err
    assert Path("out/kernels.ws").read_text() == "mine"


def test_emitted_kernels_cover_a_model(wavesmith):
    toy_models.llama("m.gguf", architecture="gemma2", experts=4, keys={"attention.sliding_window": 64})
    assert "serve 100.0%" in wavesmith("shapes --model m.gguf --emit out").out
    cases = config.read(Path("out"))
    assert {case.kernel for case in cases} == {
        "linear_q4_0_q8_1_f32",
        "experts_q4_0_q8_1_f32",
        "attend_causal",
        "attend_causal_window_64",
    }
    assert {case.target for case in cases} == set(targets.amd_names())
    shapes = {(case.sizes["N"], case.sizes["K"]) for case in cases if "N" in case.sizes}
    assert shapes == {(1024, 1024), (256, 1024), (3072, 1024), (1024, 3072), (5000, 1024)}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give a log"),
        ("absent.log", "cannot read absent.log"),
        (".", "cannot read .: Is a directory"),
        ("cut.gz", "cannot read cut.gz"),
        ("m.gguf", "give it as --model m.gguf"),
        ("run.log --model run.log", "run.log is not a GGUF file"),
        ("run.log --diff", "--diff compares two logs, not 1"),
        ("run.log --tokens 4", "passes of a --model"),
        ("--model m.gguf --tokens 4x", "'' is not a whole number"),
        ("run.log --emit out --target gfx115", "did you mean 'gfx1151'"),
        ("run.log --emit out", "no call can be served, so nothing was written"),
    ],
)
def test_mistakes_get_a_message(wavesmith, line, message):
    write(trace(trans="N,T"))
    toy_models.vision("m.gguf")
    Path("cut.gz").write_bytes(gzip.compress(trace().encode())[:-9])
    outcome = wavesmith(f"shapes {line}")
    assert outcome.status and not outcome.out and message in outcome.err and not Path("out").exists()


def test_the_manual(wavesmith):
    write(profile(4, 3072, 512, 1024), lt("-m 300 -n 77 -k 1024", types=["f8", "f8", "f16"]))
    write(trace(), name="old.log")
    toy_models.llama("model.gguf")
    toy_models.vision("mmproj.gguf")
    lines = "".join(blocks("inspect/shapes.md", "sh")).splitlines()
    outcomes = [wavesmith(line.removeprefix("wavesmith ")) for line in lines]
    assert [outcome.status for outcome in outcomes] == [0] * len(lines)
    assert outcomes[0].out == blocks("inspect/shapes.md", "text")[1]
