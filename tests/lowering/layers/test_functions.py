"""Functions of single elements, against NumPy and the C library, over their whole ranges."""

import math

import numpy as np
import pytest

from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.toolkit import PLACES, everywhere, has_launches, in_both_wave_sizes, kernel, normal

SPECIAL = [0.0, -0.0, 1, -1, 2, -2, 0.5, -3, np.inf, -np.inf, np.nan, 1e-42, -1e-42, 3e38, 16, 1.0001]
X = np.float32([*SPECIAL, *4 * normal(240), *normal(256) * 10.0 ** np.linspace(-36, 36, 256)])
erf, erfc = np.vectorize(math.erf), np.vectorize(math.erfc)
FUNCTIONS = {
    "abs(x)": np.abs,
    "floor(x)": np.floor,
    "sqrt(x)": np.sqrt,
    "rsqrt(x)": lambda x: 1 / np.sqrt(x),
    "log(x)": np.log,
    "erf(x)": erf,
    "sin(x)": np.sin,
    "cos(x)": np.cos,
    "softplus(x)": lambda x: np.logaddexp(0, x),
    "gelu(x, exact = true)": lambda x: x / 2 * erfc(-x / np.sqrt(2)),
    "clamp(x, -1, 2)": lambda x: np.clip(x, -1, 2),
    "pow(x, 3)": lambda x: x**3,
}


def results(parameters, expressions, type, place):
    """Compiles one kernel that returns each expression."""
    types = ", ".join([type] * len(expressions))
    return kernel(f"kernel k({parameters}) -> ({types}) {{ return {', '.join(expressions)} }}", place)


@everywhere
def test_each_element_is_within_a_few_roundings(place):
    found = results("x: f32[K]", FUNCTIONS, "f32[K]", place)(X)
    for (text, function), result in zip(FUNCTIONS.items(), found, strict=True):
        with np.errstate(all="ignore"):
            exact = np.float32(function(np.float64(X)))
        # The relative error of exp grows with its argument, and an angle has an absolute one.
        loose = {
            "softplus(x)": (4e-6, 1e-37),
            "gelu(x, exact = true)": (2e-5, 1e-37),
            "sin(x)": (5e-7, 1e-8),
            "cos(x)": (5e-7, 1e-8),
        }
        np.testing.assert_allclose(result, exact, *loose.get(text, (5e-7, 1e-44)), err_msg=text)


def test_small_angles_and_squares_are_close():
    x = np.float32([1e-20, -3e-7, 4, 9, 1e-3, 4095**2, 49, 2.25])
    sine, root = results("x: f32[K]", ["sin(x)", "sqrt(abs(x))"], "f32[K]", PLACES[1])(x)
    np.testing.assert_allclose(sine, np.sin(np.float64(x)), 5e-7)
    np.testing.assert_array_equal(root, np.sqrt(abs(x)))


@in_both_wave_sizes
def test_functions_of_two_floats(place):
    a = np.float32([*SPECIAL, *np.exp(3 * normal(16))])[:, None]
    b = np.float32([*SPECIAL, *normal(8, seed=1) * 3])
    expected = {
        "pow(a, b)": np.power,
        "max(a, b)": np.maximum,
        "min(a, b)": np.minimum,
        "where(a < b, a, b)": lambda a, b: np.where(a < b, a, b),
        "(a <= b) + 2 * (a > b) + 4 * (a >= b) + 8 * (a == b) + 16 * (a != b)": lambda a, b: (
            (a <= b) + 2 * (a > b) + 4 * (a >= b) + 8 * (a == b) + 16 * (a != b)
        ),
        "a > 0 && b || !a ? 1 : -inf": lambda a, b: np.where((a > 0) & (b != 0) | (a == 0), 1, -np.inf),
        "~(a > 0) & (b > 0) ^ (a < b) | (a == 1)": lambda a, b: ~(a > 0) & (b > 0) ^ (a < b) | (a == 1),
    }
    found = results("a: f32[M, 1], b: f32[K]", expected, "f32[M, K]", place)(a, b)
    for (text, function), result in zip(expected.items(), found, strict=True):
        with np.errstate(all="ignore"):
            exact = np.float32(function(np.float64(a), np.float64(b)))
        np.testing.assert_allclose(result, exact, 2e-6, 1e-44, err_msg=text)


@in_both_wave_sizes
def test_i32_arithmetic_is_numpys(place):
    b = np.int32([0, 1, -1, 2, -2, 7, -7, 31, 33, 100003, 2**31 - 1, -(2**31), 16777217])
    a = b[:, None].copy()
    with np.errstate(all="ignore"):
        expected = {
            "a + b - a * b": a + b - a * b,
            "a / b": a // b,
            "a % b": a % b,
            "a / 8 + b % 3 + a / -5": a // 8 + b % 3 + a // -5,
            "max(abs(a), b) ^ clamp(-b, 0, a)": np.maximum(abs(a), b) ^ np.minimum(np.maximum(-b, 0), a),
            "(a << b) | (a >> b) & ~b": (a << b % 32) | (a >> b % 32) & ~b,
            "where(a, b, -16777217) + (a < b)": np.where(a, b, -16777217) + (a < b),
            "a * (K - M + 1) + b * n": a + b * -3,
            "a >= b": a >= b,
        }
    found = results("a: i32[M, 1], b: i32[K], n: i32", expected, "i32[M, K]", place)(a, b, -3)
    for (text, exact), result in zip(expected.items(), found, strict=True):
        np.testing.assert_array_equal(result, exact, err_msg=text)


@in_both_wave_sizes
def test_conversions_between_i32_and_floats(place):
    source = (
        "kernel k(x: f32[K], ids: i32[K]) -> (i32[K], f32[K]) { return i32(x) % (K / 2) + i32(x), f16(ids) + f32(ids) }"
    )
    x, ids = np.float32([2.9, -2.9, np.nan, 1e10]), np.int32([-3, 2049, 0, 7])
    whole, floats = kernel(source, place)(x, ids)
    assert (whole.tolist(), floats.tolist()) == ([2, -2, 0, -(2**31)], [-6, 4097, 0, 14])


@pytest.mark.parametrize("tokens", [1, 20])
def test_they_join_the_epilogue_of_a_matmul(tokens):
    source = """
    const limit = 7.0
    def swiglu(gate, up) {
      g = min(gate, limit)
      return g * sigmoid(1.702 * g) * (clamp(up, -limit, limit) + 1)
    }
    kernel k(x: f16[M, K], gate: f16[N, K], up: f16[N, K], lengths: i32[M]) -> (f32[M, N], i32[M, N]) {
      y = where(arange(N) < (lengths + 1)[:, None], swiglu(matmul(x, gate), matmul(x, up)) / sqrt(K), 0)
      return y, y != 0
    }"""
    x, gate, up = (normal(rows, 64, dtype=np.float16, seed=seed) for seed, rows in enumerate((tokens, 24, 24)))
    g, u = np.minimum(np.float64(x) @ gate.T, 7), np.clip(np.float64(x) @ up.T, -7, 7)
    lengths, k = np.arange(5, 5 + tokens, dtype=np.int32), kernel(source)
    exact = (np.arange(24) <= lengths[:, None]) * g / (1 + np.exp(-1.702 * g)) * (u + 1) / 8
    y, is_kept = k(x, gate, up, lengths)
    np.testing.assert_allclose(y, exact, 1e-3, 1e-5)
    assert has_launches(k, 1) and (is_kept == (y != 0)).all()


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("«x + ids»", "f32(...) converts i32"),
        ("«ids * 0.5»", "expected numbers"),
        ("«sqrt(ids)»", "expected numbers"),
        ("«pow(ids, 2)»", "expected numbers"),
        ("«x & 1»", "only from i32"),
        ("«where(x, x, ids)»", "expected numbers"),
        ("x + «sqrt(-1)»", "this constant is nan"),
        ("«i32(3000000000)»", "does not fit an i32"),
    ],
)
def test_errors(expression, message):
    assert_refused(f"kernel k(x: f32[K], ids: i32[K]) -> f32[K] {{ return {expression} }}", message)
