"""Scalar arguments and dimensions as numbers, on every way of calling a kernel."""

import ctypes
import functools

import numpy as np
import pytest

import wavesmith as ws
from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.toolkit import PLACES, has_launches, in_both_wave_sizes, kernel, normal, rope
from tests.runtime.card import Card, build_stand_in
from tests.tools.export.toolkit import Linked, needs_cc, objects_of, tensor_of
from wavesmith import compiler, frontend
from wavesmith.runtime.module import module_of

SOURCE = """kernel k(gain: f32, x: f32[M, K], position: i32, unused: f32) -> f32[M, K] {
  return rope(x, position) * (gain * gain / M) - K
}"""
X = normal(3, 8)


def expected(gain, x, position):
    return rope(x, np.array(position)) * gain**2 / len(x) - x.shape[1]


@functools.cache
def bundle(chip):
    return compiler.build(compiler.graph(frontend.parse(SOURCE), "k", chip, {"K": 8})).bundle


@pytest.fixture
def card(tmp_path):
    (tmp_path / "built").mkdir()
    card = Card(build_stand_in("hip", tmp_path / "built"), tmp_path, [bundle("gfx942")])
    card.set_chip(0, "gfx942")
    return card


@in_both_wave_sizes
def test_one_code_serves_every_value_and_token_count(place):
    k = kernel(SOURCE, place)
    for gain, x, position in [(2, X, 7), (np.float16(-0.5), X[:1], np.int64(-3))]:
        np.testing.assert_allclose(k(gain, x, unused=0.0, position=position), expected(gain, x, position), atol=1e-5)
        assert has_launches(k, 1)
    assert frontend.parse(SOURCE).kernel("k").runtime_dims == ("M",)


@pytest.mark.parametrize(("tokens", "pins"), [(1, "splits = 2"), (20, "splits = 1")])
def test_scalars_join_an_epilogue(tokens, pins):
    source = f"""kernel k(x: f16[M, K], w: f16[N, K], alpha: f32) -> f32[M, N] {{ return matmul(x, w) * -alpha + M }}
    schedule k {{ {pins} }}"""
    x, w, k = normal(tokens, 512, dtype=np.float16), normal(9, 512, dtype=np.float16), kernel(source)
    np.testing.assert_allclose(k(x, w, 0.25), np.float64(x) @ np.float64(w).T / -4 + tokens, atol=1e-3)
    assert has_launches(k, int(pins[-1]))
    assert ".param .f32" in ws.compile(source, "sm_90").k.stages(M=tokens, N=9, K=512)["assembly"].replace(
        ".b32", ".f32"
    )


def test_an_option_may_be_computed_from_dimensions():
    source = "kernel k(x: f32[M, K]) -> f32[M, K] { return rms_norm(x, 1, K / M) }"
    np.testing.assert_allclose(kernel(source)(X), X / np.sqrt((X**2).mean(-1, keepdims=True) + 8 / 3), rtol=1e-5)
    with pytest.raises(ws.CompileError, match=r"(?s)eps cannot be -5.*with M = 3, K = 8"):
        kernel(source.replace("K / M", "M - K"), PLACES[-1])(X)


def test_a_parameters_size_may_be_computed_from_those_of_others():
    k = kernel("kernel k(half: f32[K / 2], x: f32[M, K]) -> f32[M, K / 2] { return x[:, K / 2:] * half }")
    np.testing.assert_array_equal(k(X[0, :4], X), X[:, 4:] * X[0, :4])
    with pytest.raises(ws.ArgumentError, match=r"'half' has the shape \[8\], but .* is 4"):
        k(X[0], X)


@pytest.mark.parametrize(
    ("gain", "position", "message"),
    [
        ("2", 1, "'gain' is a scalar f32, so it takes a number, not str"),
        (X, 1, "takes a number, not ndarray"),
        (1e39, 1, "too large for an f32"),
        (1, 1.0, "'position' is a scalar i32, so it takes an integer, not float"),
        (1, 2**31, "too large for an i32"),
    ],
)
def test_a_value_of_another_kind_is_refused(gain, position, message):
    with pytest.raises(ws.ArgumentError, match=message):
        kernel(SOURCE, PLACES[-1])(gain, X, position, 0)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("kernel k(x: f32[K], a: «f16») -> f32[K] { return x }", "a scalar is f32 or i32"),
        ("kernel k(x: f32[K], a: f32) -> «f32» { return a }", "needs a shape"),
        ("kernel k(x: f32[K], a: f32) -> f32[K] { return rms_norm(x, 1, «a / 2») }", "cannot depend on a scalar"),
        ("kernel k(x: f32[K], a: f32) -> f32[K] { return «a[0]» }", "has only 0 axes"),
    ],
)
def test_errors(marked, message):
    assert_refused(marked, message)


class OnDevice:
    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__array_interface__


@needs_cc
def test_through_the_driver(card, monkeypatch, request):
    card.serve_python(monkeypatch, request)
    k = module_of(bundle("gfx942"), "gpu").k
    np.testing.assert_allclose(k(3.0, X, 5, 0), expected(3, X, 5), atol=1e-5)
    x, out = OnDevice(card.upload(X)), OnDevice(card.upload(0 * X))
    for gain, position in [(1.5, -9), (4, 2)]:
        k(gain, x, position, 0, out=out)
        np.testing.assert_allclose(out.array, expected(gain, X, position), atol=1e-5)


@needs_cc
def test_through_exported_c(card, tmp_path):
    linked = Linked(objects_of(card.bundles, tmp_path / "lib"), card, tmp_path / "lib.so")
    assert (
        "lib_k(float arg_gain, const wavesmith_tensor *arg_x, int32_t" in (tmp_path / "lib/include/lib.h").read_text()
    )
    card.make_current(0)
    out = card.upload(0 * X)
    x, y = (ctypes.byref(tensor_of(each)) for each in (card.upload(X), out))
    scratch = None, ctypes.c_size_t(0), None
    assert linked.library.lib_k(ctypes.c_float(1.5), x, -9, ctypes.c_float(0), y, *scratch) == 0, linked.error
    np.testing.assert_allclose(out, expected(1.5, X, -9), atol=1e-5)
