"""Generic kernels, from Python, from the command line and in a gate."""

from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.frontend.test_errors import assert_refused, refusal
from tests.lowering.layers.toolkit import from_q8_0, normal, q8_0
from tests.tools.conftest import wavesmith  # noqa: F401
from wavesmith.frontend import parse

LINEAR = """kernel linear<W>(x: f16[M, K], w: W[N, K], alpha: f32) -> f32[M, N] { return alpha * matmul(x, w) / K }
schedule linear { waves = 2 }
format mine { block 2; v: i8[2]; value(i) = v[i] }
"""
X, W = normal(2, 64, dtype=np.float16), normal(5, 64)


def test_each_type_is_a_kernel_of_its_own():
    module = ws.compile(LINEAR, "gfx1201", device="emulator")
    codes = np.int8(W * 20)
    for type, w, values in [
        ("Q8_0", q8_0(W), from_q8_0(q8_0(W))),
        ("f16", np.float16(W), np.float16(W)),
        (module.formats["mine"], codes.view(np.uint8), codes),
    ]:
        exact = np.float64(X) @ np.float64(values).T / 128
        assert np.linalg.norm(module.linear[type](X, w, 0.5) - exact) < 2e-3 * np.linalg.norm(exact)
        assert module.linear[type].last_launches[0].launch.block == (64, 1, 1)
    assert module.linear["q8_0"] is module.kernels["linear"]["Q8_0"]


def test_a_type_parameter_converts_and_declares_results():
    source = "kernel k<A, T>(x: f32[M, K], w: f32[N, K]) -> T[M, N] { return matmul(quantize(x, A), T(w)) }"
    generic = parse(source).generics["k"]
    for types, expected in [
        (("q8_1", "f16"), ["q8_1", "f16", "f32", "f16"]),
        (("bf16", "f32"), ["bf16", "f32"]),
        (("f32", "q8_0"), ["q8_0", "f32", "q8_0"]),
    ]:
        kernel, _ = generic.instance(dict(zip("AT", types, strict=True)))
        assert [op.type.name for op in kernel.ops] == expected


def test_prepacking_goes_on_either_side():
    inside = parse(LINEAR.replace("W[", "prepacked(W)[")).instantiated({"W": "q4_0"}).kernel("linear")
    outside = parse(LINEAR).instantiated({"W": "prepacked(q4_0)"}).kernel("linear")
    assert inside.parameters == outside.parameters and inside.parameters["w"].format.stored.name == "q4_0"


def test_mistakes_of_a_caller():
    linear = ws.compile(LINEAR, device="reference").linear
    for attempt, message in [
        (lambda: linear(X, W, 1), r'is generic; give a type for W, as in linear\["q4_k"\]'),
        (lambda: linear["q4k"], "did you mean 'q4_k'"),
        (lambda: linear["i32"], "a format or a float type"),
        (lambda: linear["f16", "f16"], "takes 1 type"),
        (lambda: linear[4], "by its name"),
        (lambda: linear["f16"]["f32"], "compiled for W=f16"),
    ]:
        with pytest.raises(ws.ArgumentError, match=message):
            attempt()


def test_an_error_for_every_type_is_found_at_once_and_another_with_its_type():
    assert "did you mean 'matmul'" in refusal(LINEAR.replace("matmul", "matmull"))
    assert "did you mean 'waves'" in refusal(LINEAR.replace("waves", "wavs"))
    source = "kernel k<W>(w: W[N, 48]) -> f32[N, 48] { return dequantize(w) }" + LINEAR
    module = ws.compile(source, device="reference")
    assert module.k["mine"](np.ones((1, 48), np.uint8)).sum() == 48
    with pytest.raises(ws.CompileError, match=r"(?s)takes a block format.*1:8: note: in 'k' with W = f16"):
        module.k["f16"]


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("kernel k<W, «W»>(w: W[K]) -> f32[K] { return w }", "already a type parameter"),
        ("kernel k<«f16»>(w: f16[K]) -> f32[K] { return w }", "is an element type"),
        ("kernel k<W>(w: f16[«W»]) -> f32[1] { return w }", "is a type, so it cannot name a dimension"),
        ("kernel k<«W»>(W: f16[K]) -> f32[K] { return W }", "names a parameter too"),
    ],
)
def test_errors(marked, message):
    assert_refused(marked, message)


def test_the_command_line(wavesmith):  # noqa: F811
    Path("g.ws").write_text(LINEAR)
    sizes = "M=1 N=5 K=64 --target gfx1201"
    assert wavesmith(f"run g.ws W=q8_0 alpha=-2.5 {sizes} --check").status == 0
    assert "needs a type for W" in wavesmith(f"explain g.ws {sizes}").err
    assert "did you mean 'q8_0'" in wavesmith(f"explain g.ws W=q80 {sizes}").err
    assert "give a number, as in alpha=0.5" in wavesmith(f"run g.ws W=f16 alpha=a.npy {sizes}").err
    assert wavesmith(f"compile g.ws W=f16 {sizes} -o bundle").status == 0
    assert wavesmith("run bundle W=f16 alpha=3").status == 0
    assert "compiled for W = f16, not q4_0" in wavesmith("run bundle W=q4_0").err
    linear = ws.load_bundle("bundle", device="emulator").linear
    np.testing.assert_allclose(linear["f16"](X[:1], np.float16(W), 64), np.float32(X[:1]) @ W.T, atol=0.02)


def test_a_gate_takes_types_in_its_shapes(wavesmith, monkeypatch):  # noqa: F811
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0})
    Path("g.ws").write_text("kernel values<W>(w: W[N, K]) -> f32[N, K] { return dequantize(w) }")
    shapes = ["--shape", "W=q4_0 K=64", "--shape", "K=64"]
    assert wavesmith("gate gated --init g.ws --target gfx1201", *shapes).status == 0
    config = Path("gated/gate.toml")
    assert 'shapes = ["W=q4_0 K=64", "W=q8_0 K=64"]' in config.read_text()
    assert "recorded 2 cases" in wavesmith("gate gated --update").out
    config.write_text(config.read_text().replace("W=q4_0", "V=q4_0"))
    assert "'values' has no type V" in wavesmith("gate gated").out
