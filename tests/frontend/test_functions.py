"""Functions and constants: what they compute, what they see, and how their errors read."""

import numpy as np
import pytest

import wavesmith as ws
from tests.frontend.test_errors import assert_refused, refusal
from tests.lowering.layers.toolkit import PLACES, kernel, normal
from wavesmith.frontend import parse

REFERENCE = PLACES[-1]
HEAD = "kernel k(x: f32[M, K]) -> f32[M, K] {"


def kinds(source):
    return [(value.kind, value.type, value.attributes) for value in parse(source).kernel("k").values]


def test_a_call_is_the_same_graph_as_its_text():
    head = "kernel k(x: f16[M, K], a: q4_0[N, K], b: q4_0[N, K]) -> f32[M, N]"
    called = f"""{head} {{ return gated(up = b, x = x, gate = a) }}
    const slope = 1.702
    def both(x, a, b) {{ return matmul(x, a), matmul(x, b) }}
    def gated(x, gate, up) {{ g, u = both(x, gate, up); return g * sigmoid(slope * g) * u }}"""
    written = f"{head} {{ g = matmul(x, a); u = matmul(x, b); return g * sigmoid(1.702 * g) * u }}"
    assert kinds(called) == kinds(written)


def test_arguments_and_constants_may_be_sizes_lists_and_words():
    source = """
    const HEADS = 2; const size = 32 * HEADS; const order = [1, 0, 2]; const keep = true
    def heads(x, shape, format) { return dequantize(quantize(transpose(reshape(x, shape), order), format)) }
    def total(x, axis, keepdims) { return sum(x, axis, keepdims = keepdims) }
    kernel k(x: f32[M, size]) -> f32[HEADS, M, 1] {
      each = size / HEADS
      return total(heads(x, [M, HEADS, each], q8_0), -1, keep)
    }"""
    x = normal(3, 64)
    exact = x.reshape(3, 2, 32).transpose(1, 0, 2).sum(-1, keepdims=True)
    np.testing.assert_allclose(kernel(source, REFERENCE)(x), exact, atol=0.1)
    assert parse(source).kernel("k").dims == ("M",)


def test_arguments_are_computed_before_the_stores_of_the_function():
    source = """
    def put(cache, slots, v) { store(cache, slots, v) }
    def swap(cache, slots, v, old) { put(cache, slots, v); return old + cache }
    kernel k(cache: f32[T, D], slots: i32[S], v: f32[S, D]) -> f32[T, D] { return swap(cache, slots, v, 10 * cache) }"""
    cache = np.ones((2, 8), np.float32)
    result = kernel(source)(cache, np.int32([1]), np.full((1, 8), 3, np.float32))
    assert (result[:, 0].tolist(), cache[:, 0].tolist()) == ([11, 13], [1, 3])


@pytest.mark.parametrize("word", ["def", "const", "kernel", "format", "schedule", "import", "inf", "K", "sqrt", "max"])
def test_a_word_of_the_language_is_still_free_as_a_name(word):
    source = f"{HEAD} y = x + x \n {word} = y * y \n z = {word} \n return z - {word}[:, :K] / 2 }}"
    np.testing.assert_array_equal(kernel(source, REFERENCE)(np.float32([[1, 2]])), [[2, 8]])
    assert parse(f"format f {{ block 1; let a = 1 \n {word}: u8; value(i) = {word} * a }}").formats


def test_a_function_hides_an_op_and_a_name_hides_a_constant():
    source = f"const y = 5 \n def relu(x) {{ return x + y }} {HEAD} y = x * 2; return relu(y) }}"
    assert kernel(source, REFERENCE)(np.float32([[-4]])).tolist() == [[-3]]


def test_an_error_in_a_function_shows_each_call():
    text = f"def inner(a) {{ return matmul(a, a[0]) }}\ndef outer(b) {{ return inner(b) }}\n{HEAD} return outer(x) }}"
    lines = refusal(text).split("\n")
    assert [line for line in lines if line.startswith("a.ws")] == [
        "a.ws:1:23: error: matmul takes x [..., K] and w [N, K], not f32[M, K] and f32[K]",
        "a.ws:2:23: note: called from here",
        "a.ws:3:46: note: called from here",
    ]
    assert lines[-1].count("^") == len("outer(x)")


@pytest.mark.parametrize(
    ("pins", "length", "message"), [("", 40, "not a whole number"), ("unpack = general, regime = ring", 64, "ring")]
)
def test_an_error_that_needs_sizes_or_a_target_shows_the_call(pins, length, message):
    source = f"""def square(x) {{ return matmul(quantize(x, q8_1), x) }}
    kernel k(x: f32[M, K]) -> f32[M, M] {{ return square(x) }} schedule k {{ {pins} }}"""
    with pytest.raises(ws.CompileError, match=message) as caught:
        kernel(source)(normal(2, length))
    assert ("<string>:2:50: note: called from here" in str(caught.value)) == (not pins)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        (f"def f(a) {{ return «f(a)» }}\n{HEAD} return f(x) }}", "'f' calls itself: f -> f"),
        (f"def f(a) {{ return a + «x» }}\n{HEAD} return f(x) }}", "not the values of its caller"),
        (f"def f(a, b) {{ return a }}\n{HEAD} return «f(x)» }}", "lacks its argument 'b'"),
        (f"def f(a) {{ return a }}\n{HEAD} return f(«nope») }}", "unknown value 'nope'"),
        (f"def f(a) {{ return a }}\n{HEAD} «f(x)»; return x }}", "only a store stands alone"),
        (f"def f(a) {{ return a, a, a }}\n{HEAD} y, z = «f(x)»; return y }}", "3 values, for 2 names"),
        (f"def f() {{ }}\n{HEAD} return x + «f()» }}", "yields no value"),
        (f"def swiglu(a) {{ return a }}\n{HEAD} return «swigle»(x) }}", "did you mean 'swiglu'?"),
        ("def f(a, «a») { return a }", "already defined"),
        ("def f(gate) { return 2 * «gaet» }", "did you mean 'gate'?"),
        ("def f(a) { return «sigmod»(a) }", "did you mean 'sigmoid'?"),
        ("def f() { }\ndef «f»() { }", "function 'f' is declared twice"),
        ("const «a» = a + 1", "defined by itself"),
        ("const a = «b»", "unknown value 'b'"),
        (f"const a = «K»\n{HEAD} return x * a }}", "unknown value 'K'"),
        ("const n = «1.5»\nkernel k(x: f32[n]) -> f32[n] { return x }", "must be a whole number"),
        (f"const axes = «[0, 1]»\n{HEAD} return x * axes }}", "this is a list"),
    ],
)
def test_errors(marked, message):
    assert_refused(marked, message)


def test_work_that_doubles_at_each_level_is_bounded():
    functions = "def f0(a) { return a }" + "".join(f"def f{n + 1}(a) {{ return f{n}(a) + f{n}(a) }}" for n in range(14))
    assert "at most 1,024 times" in refusal(f"{functions} {HEAD} return f14(x) }}")
    constants = "const c0 = 1\n" + "".join(f"const c{n + 1} = c{n} * c{n}\n" for n in range(30))
    assert parse(f"{constants} {HEAD} return x[:, :K * c30] * c30 }}").kernels
    assert "nests more than" in refusal("".join(f"const c{n} = c{n + 1}\n" for n in range(150)) + "const c150 = 1")
