"""The kinds of fault that the fuzzer has found, each at its smallest."""

import re

import numpy as np
import pytest

import wavesmith as ws
from tests.emulator.toolkit import compiled
from tests.fuzz.differential import accepted
from tests.fuzz.draws import Draw
from tests.lowering.toolkit import check, linear, random_weights
from wavesmith import compiler, frontend
from wavesmith.planning import problem
from wavesmith.planning.matmul import decode, prefill_shapes
from wavesmith.tools.cli import main
from wavesmith.tools.selftest.cases import Case


@pytest.mark.parametrize("backend", ["llvm", "hip"])
def test_mmas_with_no_loop_stay_out_of_the_branch_that_stores(backend):
    source = "kernel k(x: f16[17, K], w: q8_0[N, K]) -> f32[17, N] { return matmul(x, w) }"
    kernel = ws.compile(source, "gfx1151", device="emulator", backend=backend).k
    check(kernel, "f16", *random_weights("q8_0", 256, 64), [17])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{alignment = 16 : i64}", "{alignment = 3 : i64}", "Alignment is not a power of 2"),
        ("= 16", "= " + "[" * 10**5, "nests more"),
    ],
    ids=["alignment", "nesting"],
)
def test_a_dump_on_which_llvm_would_abort(tmp_path, capsys, old, new, message):
    (source := tmp_path / "k.ws").write_text("kernel k(x: f32[8, 8]) -> f32[8, 8] { return -x }")
    assert main(["opt", str(source), "--target", "gfx942"]) == 0
    (dump := tmp_path / "k.mlir").write_text(capsys.readouterr().out.replace(old, new, 1))
    assert main(["compile", str(dump), "-o", str(tmp_path / "bundle")]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("offset", "9" * 30, "the limit is"),
        ("private_segment_fixed_size", "-1", "the limit is"),
        ("size", "1", "only 1"),
    ],
)
def test_absurd_sizes_in_the_metadata_of_assembly(field, value, message):
    text = re.sub(rf"\.{field}: +\d+", f".{field}: {value}", compiled("KERNEL k(u32* x) { *x = 1; }", "gfx942"))
    with pytest.raises(ws.EmulatorError, match=message):
        ws.emulator.run(text, "k", 1, 1, [np.zeros(1, np.uint32)])


@pytest.mark.parametrize(("kernel", "value"), [("static", "cast"), ("__attribute", "_")])
def test_two_names_that_would_join_into_a_word_of_cpp(kernel, value):
    source = f"kernel {kernel}(x: f32[8]) -> f32[8] {{ {value} = -x; return {value} }}"
    module = ws.compile(source, "gfx942", device="emulator", backend="hip")
    assert module.kernels[kernel](np.ones(8, np.float32)).tolist() == [-1] * 8


def test_names_too_long_for_a_file(tmp_path, capsys):
    with pytest.raises(ws.CompileError, match="1:8: error: a name may have at most 64"):
        ws.compile(f"kernel {'k' * 65}(x: f32[8]) -> f32[8] {{ return x }}", "gfx942")
    assert main(["run", str(tmp_path / ("k" * 300))]) == 1
    assert "File name too long" in capsys.readouterr().err


def test_no_pin_is_blamed_where_no_tile_fits_at_all(monkeypatch):
    monkeypatch.setattr(problem, "register_limit", lambda target, waves: 1)
    with pytest.raises(ws.CompileError, match=r"registers a lane.*\n.*return matmul"):
        check(linear("gfx942", "f16", "f16", schedule="waves = 2"), "f16", *random_weights("f16", 8, 32), [1])


def test_a_format_so_slow_to_unpack_that_no_tile_has_a_short_loop(monkeypatch):
    monkeypatch.setattr(decode, "_LONGEST_ITERATION", 4)
    monkeypatch.setattr(prefill_shapes, "LONGEST_ITERATION", 4)
    check(linear("gfx1201", "q8_0", "f16"), "f16", *random_weights("q8_0", 16, 64), [1, 9])


def test_advice_fits_where_k_and_v_unpack_differently():
    source = """format odd {
      block 32; low: i8[4]; scales: f32[3]; high: u32[8]
      let code(j) = bits(low[j / 8], j % 8, 1) | bits(high[4 * (j / 16) + j % 4], 7 * (j / 4 % 4), 7) << 1
      value(i) = scales[i / 12] * (128 - code(i))
    }
    kernel drawn(q: f16[B, 2, S, 64], k: q8_1[B, 2, T, 64], v: odd[B, 2, T, 64]) -> f32[B, 2, S, 64] {
      return attention(q, k, v)
    }
"""
    case, pins = Case("unlike", source, {"B": 1, "S": 9, "T": 16}), {"regime": "prefill", "unpack": "borrow_free"}
    assert accepted(Draw(case, "sm_90", pins, 1, (False,)))[2] is not None


@pytest.mark.parametrize(
    ("body", "pins"),
    [
        ("matmul(f32(x), w)", "regime = prefill, unpack = base3"),
        ("matmul(x, w)", "regime = ring, unpack = base3"),
        ("matmul(f32(x), w)", "regime = prefill, unpack = byte_table"),
    ],
)
def test_advice_fits_where_two_pins_are_at_fault(body, pins):
    def planned(pins):
        source = f"kernel k(x: f16[16, 256], w: q4_0[64, 256]) -> f32[16, 64] {{ return {body} }}"
        module = compiler.graph(frontend.parse(source), "k", "sm_90", {}, override=pins)
        compiler.run_passes(module, ["fuse", "select-unpack", "legalize-tiles"])

    with pytest.raises(ws.CompileError) as refusal:
        planned(pins)
    advice = re.search(r"= (.*) fits$", str(refusal.value))[1]
    settings = dict(each.split(" = ") for each in f"{pins}, {advice}".split(", "))
    planned(", ".join(map(" = ".join, settings.items())))
