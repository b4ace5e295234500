"""Mistakes with views and the ops of a layer, each marked at the text at fault."""

import pytest

from tests.frontend.test_errors import assert_refused

PARAMETERS = """x: f32[M, K], heads: f16[B, 4, S, 64], cache: q8_0[B, 4, T, 64], pages: f16[P, 4, 16, 64],
  w: q4_0[N, 64], experts: q4_0[E, N, K], parts: awq_int4[N, K], ids: i32[M, 2], at: i32[S]"""


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("y = reshape(x, «M»)", "expected a list, such as [M, H, D]"),
        ("y = reshape(x, [M, «H», 8])", "no parameter has a dimension 'H'"),
        ("y = reshape(x, «[-1, -1]»)", "only one size may be -1"),
        ("y = reshape(x, [M, «1.5»])", "a size must be a whole number"),
        ("y = reshape(x, [M, «K / (N + 1)»])", "a size cannot be divided by N + 1"),
        ("y = reshape(x, [M, «K % 2»])", "expected a size"),
        ("y = «reshape(x, [M, 2, K])»", "f32[M, K] has K * M elements, and [M, 2, K] has 2 * K * M"),
        ("y = «reshape(w, [N, 4, 16])»", "not a whole number of q4_0 blocks"),
        ("y = «reshape(parts, [N, 1, K])»", "neither viewed nor copied"),
        ("y = «transpose(heads)»", "say which axes of f16[B, 4, S, 64] move"),
        ("y = «transpose(heads, [0, 1, 1, 3])»", "does not name each of the 4 axes"),
        ("y = transpose(x, 0, «2»)", "f32[M, K] has no axis 2"),
        ("y = «transpose(w)»", "run along its last axis, which cannot move"),
        ("y = heads[:, «4»]", "has 4 entries, counted from 0, so it lacks the entry 4"),
        ("y = heads[:, «-5»]", "lacks the entry -1"),
        ("y = heads[:, «3:1»]", "is empty"),
        ("y = heads[:, ::«-1»]", "a step must be a whole number"),
        ("y = w[:, «16:48»]", "must take whole blocks"),
        ("y = «x[0, 0, 0]»", "has only 2 axes"),
        ("y = «x[0, 0]»", "leaves no axis"),
        ("y = x[..., 0, «...»]", "one ... at most"),
        ("y = «rms_norm(x, heads, 1e-5)»", "the weight must be [K]"),
        ("y = «rms_norm(x, 1, -1)»", "eps cannot be -1"),
        ("y = «softmax(w)»", "dequantize(...) gives its values"),
        ("y = «sum(at, 0, keepdims = true)»", "expected numbers"),
        ("y = «sum(sum(x, 0), 0)»", "keepdims = true keeps one"),
        ("y = «top_k(x, 2)»", "this yields two values, for 1 name"),
        ("y = «top_k(x, 2)» + 1", "name both"),
        ("y, z = «top_k(x, 0)»", "top_k takes from 1 to"),
        ("y, z = «x»", "this yields one value, for 2 names"),
        ("y = «rope(heads, ids)»", "positions must be i32 and broadcast to [B, 4, S]"),
        ("y = rope(heads, at, pairing = «neox»)", "pairing is halves or adjacent"),
        ("y = «rope(heads, at, size = 66)»", "from 2 to the 64 elements of a row"),
        ("y = «rope(heads, at, 0)»", "base must be at least 1"),
        ("y = «rope(heads[..., :7], at)»", "cannot have 7"),
        ("«relu(x)»", "this value is not used"),
        ("store(«x * 2», at, x)", "a cache must be a parameter"),
        ("store(«ids», at, ids)", "a cache holds floats or blocks"),
        ("«store(cache, at, heads[:, :2])»", "store takes a cache [..., T, D] and v [..., S, D]"),
        ("«store(cache, at, quantize(heads, q4_0))»", "q4_0[B, 4, S, 64] cannot be stored in q8_0"),
        ("«store(cache, at[:1], heads)»", "would go to one place"),
        ("«store(pages, at, heads)»", "would go to one place"),
        ("y = «grouped_matmul(x, w, ids)»", "grouped_matmul takes x [M, K] or [M, TOPK, K], w [E, N, K]"),
        ("y = «grouped_matmul(x[:, :32], experts, ids)»", "differ in length: 32 and K"),
    ],
)
def test_statements(statement, message):
    assert_refused(f"kernel k({PARAMETERS}) -> f32[M, K] {{\n  {statement}\n  return x\n}}", message)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("kernel «k»(x: f32[K]) { y = x }", "neither returns a value nor stores one"),
        ("kernel k(x: f32[«2 * K»]) -> f32[K] { return x }", "a parameter's dimension is a number or a name"),
        ("kernel k(x: f32[N, K]) -> f32[«K / N»] { return x }", "cannot be divided by a dimension"),
        ("kernel k(w: awq_int4[N, K]) -> awq_int4[N, K] { return «w» }", "neither viewed nor copied"),
        ("format f { block 2; q: i8[2]; value(i) = q[«0:1»] }", "only a kernel has slices and lists"),
        ("format f { block 2; q: i8[2]; value(i) = «q[0, 1]» }", "a field or a table takes one index"),
    ],
)
def test_declarations(marked, message):
    assert_refused(marked, message)
