"""Several errors at once, and warnings."""

import re

import pytest

import wavesmith as ws
from tests.frontend.test_errors import refusal
from wavesmith.frontend import parse


def errors(text):
    return [(int(line), message) for line, message in re.findall(r"(?m)^a\.ws:(\d+):\d+: error: (.*)", refusal(text))]


def test_each_mistake_is_reported_once_and_in_order():
    text = """schedule good { wavs = 2 }
    kernel k(x: f16[M, K], w: q4k[N, K], v: broken[N, K]) -> f32[M, N] {
      a = matmul(x, w) + matmul(x, v)
      b = x * nope
      c = b + a
      d = sigmod(x)
      return c + d
    }
    schedule k.c { waves = 2 }
    format broken { block 1 }
    kernel good(x: f16[M, K]) -> f32[M, M] { return matmul(x, x) }
    kernel other(x: f16[M, K]) -> f32[K, M] { return x }"""
    assert [line for line, _ in errors(text)] == [1, 2, 4, 6, 10, 12]


def test_an_error_of_a_function_is_reported_once_for_all_its_calls():
    text = (
        "def f(a) { return a[0, 0, 0] }\nkernel k(x: f32[M, K]) -> f32[M, K] { y = f(x); z = f(x + 1); return y + z }"
    )
    assert errors(text) == [(1, "f32[M, K] has only 2 axes")]


def test_parsing_goes_on_at_the_next_declaration():
    text = "kernel a(x f32[K]) {\n  y = = 1\n}\nconst good = 1\ndef b(x) { return x + }\nconst c = $"
    assert [line for line, _ in errors(text)] == [1, 5, 6]


def test_the_count_of_errors_is_bounded():
    text = "".join(f"const c{n} = nope\n" for n in range(50))
    assert len(errors(text)) == 20 and refusal(text).endswith("and 30 more")


def test_a_value_that_is_never_used_gets_a_warning():
    text = """def f(a) { spare = a * 2; return a }
    kernel k(x: f32[M, K]) -> i32[M, 2] {
      lost = exp(x)
      _meant = exp(x)
      values, ids = top_k(f(f(x)), 2)
      _, _ = top_k(x, 1)
      return ids
    }"""
    first, second = parse(text, "a.ws").warnings
    assert first.startswith("a.ws:1:12: warning: 'spare' is never used\n")
    assert second.startswith("a.ws:3:7: warning: 'lost' is never used\n 3 |       lost = exp(x)\n   |       ^^^^\n")
    with pytest.warns(ws.CompileWarning) as caught:
        ws.compile(text, device="reference")
    assert [each.filename for each in caught] == [__file__] * 2
