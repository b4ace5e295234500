"""causal_conv, against np.convolve over the whole of each sequence."""

import numpy as np
import pytest

import wavesmith as ws
from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import everywhere, has_launches, in_both_wave_sizes, kernel, normal

PLAIN = """kernel k(x: f16[B, S, C], weight: f32[C, W], bias: f32[C], state: f16[B, W - 1, C]) -> f32[B, S, C] {
  return relu(causal_conv(x, weight, state) + 2 * bias)
}"""
PACKED = """kernel k(x: f32[1, S, C], weight: f16[C, W], state: f32[P, W - 1, C], ends: i32[B], slots: i32[B])
  -> f32[1, S, C] { return causal_conv(x, weight, state, ends = ends, slots = slots) }"""


def convolved(rows, weight):
    """Gives a result for each row that has enough before it."""
    if len(rows) < weight.shape[1]:
        return np.zeros((0, len(weight)))
    return np.transpose(
        [np.convolve(np.float64(own), taps[::-1], "valid") for own, taps in zip(rows.T, weight, strict=True)]
    )


@everywhere
def test_prefill_and_decode_continue_one_another(place):
    rows, weight, bias = normal(2, 3 + 32, 24, dtype=np.float16), normal(24, 4), normal(24)
    exact = np.maximum([convolved(each, weight) + 2 * bias for each in rows], 0)
    k, state, done = kernel(PLAIN, place), rows[:, :3].copy(), 0
    for tokens in (19, 1, 2, 8, 1, 1):
        close(k(rows[:, 3 + done : 3 + done + tokens], weight, bias, state), exact[:, done : done + tokens])
        done += tokens
        np.testing.assert_array_equal(state, rows[:, done : done + 3])
        assert has_launches(k, 1)
    assert open_dims(PLAIN) == "BS"


@in_both_wave_sizes
@pytest.mark.parametrize(("taps", "channels"), [(2, 8), (4, 5), (11, 6)])
def test_packed_sequences_with_their_slots(place, taps, channels):
    """One sequence is empty, one has no slot, and the last tokens belong to none."""
    x, weight = normal(1, 50, channels), normal(channels, taps, dtype=np.float16)
    state, ends, slots = normal(6, taps - 1, channels), np.int32([1, 1, 18, 26, 28, 47]), np.int32([4, 0, 5, -1, 2, 1])
    exact, after = np.zeros(x.shape), state.copy()
    for start, end, slot in zip([0, *ends], ends, slots, strict=False):
        rows = np.concatenate([state[slot] * (slot >= 0), x[0, start:end]])
        exact[0, start:end] = convolved(rows, weight)
        if slot >= 0:
            after[slot] = rows[1 - taps :]
    close(kernel(PACKED, place)(x, weight, state, ends, slots), exact)
    np.testing.assert_array_equal(state, after)
    assert open_dims(PACKED) == "SPB"


def test_ends_out_of_order_or_range_touch_nothing_outside():
    x, weight, state = normal(1, 20, 8), normal(8, 4, dtype=np.float16), normal(3, 3, 8)
    result = kernel(PACKED)(x, weight, state, np.int32([-5, 2**31 - 1, 99]), np.int32([3, 1, -(2**31)]))
    close(result[0, 3:], convolved(x[0], weight))


def test_between_matmuls_and_through_views():
    source = """kernel k(x: f16[B, S, K], w: f16[N, K], taps: f32[C, 1, 3], state: f32[L, B, 2, C], out: f16[K, C])
      -> (f32[B, S, K], f32[B, 2, C]) {
      before = 1 * state[0]
      y = causal_conv(matmul(x, w)[..., :C], taps[:, 0], state[0])
      return matmul(quantize(y, q8_1), out), before - state[0]
    }"""
    x, w, out = (normal(*shape, dtype=np.float16) for shape in [(1, 2, 32), (40, 32), (32, 32)])
    taps, state = normal(32, 1, 3), normal(2, 1, 2, 32)
    rows, untouched = np.concatenate([state[0, 0], np.float64(x[0]) @ w.T[:, :32]]), state[1].copy()
    y, change = kernel(source)(x, w, taps, state, out)
    close(y[0], convolved(rows, taps[:, 0]) @ out.T, 1e-2)
    close(change[0], rows[:2] - rows[2:])
    np.testing.assert_array_equal(state[1], untouched)


def test_a_state_of_another_length_is_refused():
    k = kernel(PLAIN.replace("W - 1", "R"))
    with pytest.raises(ws.CompileError, match="one row fewer than the 4 taps"):
        k(normal(1, 2, 8, dtype=np.float16), normal(8, 4), normal(8), normal(1, 4, 8, dtype=np.float16))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("«causal_conv(x[0], w, state)»", "takes x [B, S, C]"),
        ("«causal_conv(x, w[:, :1], state)»", "from 2 to 32 taps"),
        ("causal_conv(x, w, «2 * state»)", "must be a parameter"),
        ("«causal_conv(x, w, state, ends = ids)»", "its first is 1"),
        ("«causal_conv(x, w, state, slots = ids)»", "x has B, slots has N"),
        ("«causal_conv(x, w, state, slots = w)»", "slots must be i32[B]"),
    ],
)
def test_errors(expression, message):
    parameters = "x: f32[B, S, C], w: f32[C, 4], state: f32[B, 3, C], ids: i32[N]"
    assert_refused(f"kernel k({parameters}) -> f32[B, S, C] {{ return {expression} }}", message)
