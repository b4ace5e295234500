from concurrent.futures import ThreadPoolExecutor

import gguf
import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from wavesmith import compiler

Q8_0, BF16 = gguf.GGMLQuantizationType.Q8_0, gguf.GGMLQuantizationType.BF16
LINEAR = "kernel linear(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(x, w) }"
RNG = np.random.default_rng(0)
X = RNG.standard_normal((300, 64)).astype(np.float16)
W = gguf.quantize(RNG.standard_normal((5, 64)).astype(np.float32), Q8_0)
Y = X.astype(np.float64) @ gguf.dequantize(W, Q8_0).T


def assert_near(actual, expected, bound=2e-3):
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual.astype(np.float64) - expected) <= bound * np.linalg.norm(expected)


@pytest.fixture
def builds(monkeypatch):
    """The backend of each compilation."""
    seen, build = [], compiler.build
    monkeypatch.setattr(
        compiler, "build", lambda module, backend, **options: seen.append(backend) or build(module, backend, **options)
    )
    return seen


def test_the_public_names_exist():
    assert all(getattr(ws, name) for name in ws.__all__)
    assert not hasattr(ws, "complie")


def test_code_is_compiled_when_needed_and_serves_other_token_counts(builds):
    linear = ws.compile(LINEAR, target="gfx1201", device="emulator").linear
    assert linear(X[:0], W).shape == (0, 5)
    assert not builds
    for m in (299, 300):
        assert_near(linear(X[:m], W), Y[:m])
    assert len(builds) == 1
    assert_near(linear(X[:1], W), Y[:1])
    assert len(builds) == 2
    assert_near(linear(X[:1], W[:3]), Y[:1, :3])
    assert len(builds) == 3
    assert linear.last_launches[-1].counts.global_write_bytes == 3 * 4


def test_threads_compile_a_variant_once(builds):
    linear = ws.compile(LINEAR, target="gfx942", device="emulator").linear
    with ThreadPoolExecutor(3) as pool:
        for row, y in enumerate(pool.map(lambda row: linear(X[row : row + 1], W), range(3))):
            assert_near(y, Y[row : row + 1])
    assert len(builds) == 1


def test_the_hip_backend(builds):
    assert_near(ws.compile(LINEAR, "gfx1201", device="emulator", backend="hip").linear(X[:1], W), Y[:1])
    assert builds == ["hip"]


def test_the_schedule_variable_pins_a_field(monkeypatch):
    monkeypatch.setenv("WAVESMITH_SCHEDULE", "waves=3000")
    with pytest.raises(ws.CompileError, match=r"3,?000"):
        ws.compile(LINEAR, "gfx1201", device="emulator").linear(X[:1], W)


def test_the_reference_needs_no_target_and_compiles_nothing(builds):
    y = ws.compile(LINEAR, device="reference").linear(X, W)
    assert (y.dtype, builds) == (np.float32, [])
    assert_near(y, Y, 1e-7)


@pytest.mark.parametrize("device", ["reference", "emulator"])
def test_bf16_rows_of_bytes_and_several_results(device):
    source = """kernel both(x: bf16[M, K], w: bf16[N, K]) -> (bf16[M, N], f32[M, N]) {
      y = matmul(x, w)
      return y, 2 * y
    }"""
    x, w = X[:1].astype(ml_dtypes.bfloat16), gguf.quantize(X[:7].astype(np.float32), BF16)
    y, doubled = ws.compile(source, "gfx950", device=device).both(x, w)
    expected = x.astype(np.float64) @ gguf.dequantize(w, BF16).T
    assert y.dtype == ml_dtypes.bfloat16
    assert_near(y, expected, 8e-3)
    assert_near(doubled, 2 * expected, 8e-3)


def test_load_finds_imports_beside_the_file(tmp_path):
    (tmp_path / "linear.ws").write_text(LINEAR)
    (tmp_path / "main.ws").write_text('import "linear.ws"')
    assert_near(ws.load(tmp_path / "main.ws", device="reference").linear(X, W), Y)


def test_a_kernel_named_like_an_attribute_of_the_module():
    module = ws.compile(LINEAR.replace("linear", "formats"), device="reference")
    assert module.formats == {}
    assert_near(module.kernels["formats"](X, W), Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "gfx1210"}, "did you mean 'gfx1201'"),
        ({}, "the target must be one of gfx"),
        ({"target": "gfx942", "device": "emulater"}, "did you mean 'emulator'"),
        ({"target": "gfx942", "backend": "ptx"}, "the backend must be one of llvm, hip"),
    ],
)
def test_refused_options(options, message):
    with pytest.raises(ws.ArgumentError, match=message):
        ws.compile(LINEAR, **options)


def test_no_rows_to_sum_is_refused():
    with pytest.raises(ws.ArgumentError, match="K is 0"):
        ws.compile(LINEAR, device="reference").linear(X[:, :0], W[:, :0])
