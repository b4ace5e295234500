"""linear_attention, against its closed form over a whole sequence, which has no loop over the tokens."""

import functools

import ml_dtypes
import numpy as np
import pytest

from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import PLACES, has_launches, kernel, normal
from wavesmith import compiler, frontend, targets
from wavesmith.ir.lane.ops import Lane
from wavesmith.planning.recurrence.view import Recurrence

TYPES = {"f32": (np.float32, 1e-5), "f16": (np.float16, 2e-3), "bf16": (ml_dtypes.bfloat16, 8e-3)}
RULES = {"plain": "", "mamba": ", log_decay = g", "delta": ", log_decay = g, beta = b"}
PACKED = """kernel k(q: f16[1, G, S, DK], k: f16[1, G, S, DK], v: f16[1, H, S, DV], g: f32[1, H, S], b: f16[1, H, S],
  state: f32[P, H, DK, DV], ends: i32[B], slots: i32[B]) -> f32[1, H, S, DV] {
  return linear_attention(q, k, v, state, log_decay = g, beta = b, ends = ends, slots = slots)
}"""


def source(type, rule, *, each_row=False, transposed=False):
    sizes, state = ("DV, DK", "transpose(state, 2, 3)") if transposed else ("DK, DV", "state")
    return f"""kernel k(q: {type}[B, G, S, DK], k: {type}[B, G, S, DK], v: {type}[B, H, S, DV],
      g: f32[B, H, S{", DK" * each_row}], b: f16[B, H, S], state: f32[B, H, {sizes}]) -> f32[B, H, S, DV] {{
      return 2 * linear_attention(q, k, v, {state}{RULES[rule]})
    }}"""


def drawn(type, batch, groups, heads, tokens, key_size, value_size, *, each_row=False):
    q, k = normal(2, batch, groups, tokens, key_size)
    k /= np.linalg.norm(k, axis=-1, keepdims=True)
    g = -0.1 * abs(normal(batch, heads, tokens, *[key_size] * each_row))
    beta = np.float16(1 / (1 + np.exp(normal(batch, heads, tokens))))
    return *(each.astype(TYPES[type][0]) for each in (q, k, normal(batch, heads, tokens, value_size))), g, beta


def closed_form(q, k, v, g, beta, state, rule="delta"):
    """Takes the heads of one sequence, and returns the results and the last state."""
    q, k = (np.repeat(np.float64(each), len(v) // len(each), 0) for each in (q, k))
    g = np.float64(g).reshape(*v.shape[:2], -1).clip(-1e4) * (rule != "plain")
    total, new, seen = g.cumsum(1), np.float64(v), np.tri(v.shape[1], dtype=bool)
    between = np.exp(np.where(seen[..., None], total[:, :, None] - total[:, None], -np.inf))
    scores, overlaps = (np.einsum("htk,hsk,htsk->hts", each, k, between) for each in (q, k))
    if rule == "delta":
        beta = np.float64(beta)[..., None]
        new = np.linalg.solve(
            np.eye(len(seen)) + beta * np.tril(overlaps, -1), beta * (new - k * np.exp(total) @ state)
        )
    after = np.exp(total[:, -1, :, None]) * state + (k * between[:, -1]).swapaxes(1, 2) @ new
    return q * np.exp(total) @ state + scores @ new, after


def check(k, operands, state, rule, bound, steps, *, transposed=False):
    exact = [closed_form(*each, rule) for each in zip(*operands, state, strict=True)]
    results, after = (np.array(each) for each in zip(*exact, strict=True))
    if transposed:
        state, after = state.swapaxes(2, 3).copy(), after.swapaxes(2, 3)
    for start, end in zip([0, *steps], steps, strict=False):
        close(k(*(each[:, :, start:end].copy() for each in operands), state), 2 * results[:, :, start:end], bound)
    close(state, after, bound)


@pytest.mark.parametrize("place", [*PLACES[:3], PLACES[4]], ids="-".join)
@pytest.mark.sweep
def test_prefill_and_decode_continue_one_another(place):
    k = kernel(source("f16", "delta"), place)
    check(k, drawn("f16", 2, 1, 2, 41, 32, 24), normal(2, 2, 32, 24), "delta", 2e-3, [37, 38, 41])
    assert has_launches(k, 1)
    assert open_dims(source("f16", "delta")) == "BS"


@pytest.mark.parametrize(
    ("place", "type", "rule", "each_row", "key_size", "value_size"),
    [
        (PLACES[1], "f32", "delta", True, 21, 70),
        (PLACES[0], "bf16", "mamba", False, 24, 5),
        (PLACES[2], "f16", "mamba", True, 7, 18),
        (PLACES[3], "bf16", "delta", True, 40, 16),
        (PLACES[1], "f16", "plain", False, 16, 1),
        (PLACES[4], "f32", "mamba", True, 7, 3),
        (PLACES[4], "f32", "plain", False, 7, 3),
    ],
)
def test_each_rule_at_ragged_sizes(place, type, rule, each_row, key_size, value_size):
    operands = drawn(type, 1, 2, 2, 37, key_size, value_size, each_row=each_row)
    k = kernel(source(type, rule, each_row=each_row), place)
    check(k, operands, normal(1, 2, key_size, value_size), rule, TYPES[type][1], [2, 37])
    assert has_launches(k, 1 if type == "f32" else 2)


@pytest.mark.parametrize(
    ("place", "type", "rule", "key_size", "value_size"),
    [(PLACES[2], "bf16", "mamba", 64, 12), (PLACES[1], "f32", "delta", 62, 6), (PLACES[4], "f32", "delta", 5, 3)],
)
def test_a_transposed_state_is_updated_in_place(place, type, rule, key_size, value_size):
    k, operands = kernel(source(type, rule, transposed=True), place), drawn(type, 1, 1, 2, 36, key_size, value_size)
    check(k, operands, normal(1, 2, key_size, value_size), rule, TYPES[type][1], [34, 36], transposed=True)
    assert has_launches(k, 1)


@pytest.mark.parametrize(("place", "type", "rule"), [(PLACES[2], "bf16", "delta"), (PLACES[0], "f16", "mamba")])
def test_a_long_sequence_takes_splits(place, type, rule):
    """The first state lasts through all three, since it is large, and the decay and beta are small."""
    q, k, v, g, beta = drawn(type, 1, 1, 1, 771, 32, 8)
    compiled, operands = kernel(source(type, rule), place), (q, k, v, g / 80, beta / 8)
    check(compiled, operands, 30 * normal(1, 1, 32, 8), rule, TYPES[type][1], [771])
    assert has_launches(compiled, 3)
    assert compiled.last_launches[-1].grid[0] == 3


@pytest.mark.parametrize("each_row", [False, True])
def test_strong_decay_does_not_overflow(each_row):
    q, k, v, g, beta = drawn("f16", 1, 1, 2, 42, 32, 16, each_row=each_row)
    g[:, 0] *= 600
    g[:, 1, 3::7], g[:, 1, 20] = -3e38, -np.inf
    compiled = kernel(source("f16", "delta", each_row=each_row))
    check(compiled, (q, k, v, g, beta), normal(1, 2, 32, 16), "delta", 2e-3, [38, 42])


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_chunks_in_f16_keep_the_range_of_f32(scale):
    """This chip also flushes subnormal operands, as some of these queries are."""
    q, k, v, g, beta = drawn("f16", 1, 1, 1, 35, 16, 16)
    compiled = kernel(source("f16", "delta").replace("v: f16", "v: f32"), ("gfx90a", "llvm"))
    operands = q / np.float16(1e4), k, np.float32(v) * np.float32(scale), g, beta
    check(compiled, operands, normal(1, 1, 16, 16) * np.float32(scale), "delta", 2e-3, [35])
    assert has_launches(compiled, 2)


def test_chunks_take_equal_keys_and_a_state_that_grows():
    """Equal keys make the powers of a chunk's matrix huge, though not its inverse."""
    q, k, v, g, beta = drawn("f16", 1, 1, 2, 33, 16, 16)
    k[:], beta[:], g[:, 0], g[:, 1] = k[:, :, :1], 1, 0, 0.7
    check(kernel(source("f16", "delta")), (q, k, v, g, beta), normal(1, 2, 16, 16), "delta", 2e-3, [33])


@pytest.mark.parametrize(
    ("place", "type", "is_equal", "length"),
    [(PLACES[2], "bf16", True, 1), (PLACES[0], "f16", True, 2), (PLACES[1], "bf16", False, 1)],
)
def test_a_beta_near_two_keeps_the_bound(place, type, is_equal, length):
    """Longer keys overshoot with a smaller beta. The first head does not, and stays in chunks."""
    q, k, v, g, beta = drawn(type, 1, 1, 3, 70, 16, 10)
    k[:] = length * (k[:, :, :1] if is_equal else k)
    g[:], beta[:, 1], beta[:, 2] = 0, 1.9, 2
    compiled, operands = kernel(source(type, "delta"), place), (q, k, v, g, beta / np.float16(length**2))
    check(compiled, operands, normal(1, 3, 16, 10), "delta", TYPES[type][1], [70])
    assert has_launches(compiled, 2)


def test_one_token_that_overshoots_takes_its_head_out_of_every_split():
    """So the bound is that of f32."""
    q, k, v, g, beta = drawn("bf16", 1, 1, 1, 771, 32, 16)
    compiled, beta[..., 400] = kernel(source("bf16", "delta"), PLACES[2]), 2
    check(compiled, (q, k, v, g / 80, beta), normal(1, 1, 32, 16), "delta", 1e-5, [771])
    assert has_launches(compiled, 3)


def mma_sync(lane, matrix, a, b, sums):
    """PTX's m16n8k16, from shuffles. Quad r holds rows r and r + 8 of A and of the sums, and row r of B."""

    def across(word, bits):
        return functools.reduce(lane.across, (bit for bit in (1, 2, 4, 8, 16) if bits & bit), word)

    def of_quad(quad, words):
        """Each lane gets the words of all four, in an order that depends only on its own place in its quad."""
        found = [across(word, at) for word in words for at in range(4)]
        for other in range(1, 8) if quad else ():
            moved = (across(word, 4 * other + at) for word in words for at in range(4))
            found = list(map((lane.id // 4 ^ other).compare("==", quad).select, moved, found))
        return found

    entries = sums.entries()
    for half, column in np.ndindex(2, 2):
        for x, y in zip(of_quad(None, a[half::2]), of_quad(lane.id % 4 * 2 + column, b), strict=True):
            entries[2 * half + column] = lane.dot("f16", x, y, entries[2 * half + column])
    return lane.vector(entries)


@pytest.mark.sweep
def test_chunks_in_hopper_s_layout(monkeypatch):
    """A lane has two rows there, and a tile takes two instructions. An AMD chip with the same wave size stands in."""
    (matrix,) = (each for each in targets.load("sm_90").matrices if each.name == "f16_16x8x16")
    monkeypatch.setattr(Recurrence, "matrices", [matrix])
    monkeypatch.setattr(Lane, "mma", mma_sync)
    k = kernel(source("f16", "delta"))
    check(k, drawn("f16", 1, 1, 1, 35, 32, 12), normal(1, 1, 32, 12), "delta", 2e-3, [35])
    assert has_launches(k, 2)


def test_a_decay_for_each_row_does_not_spill():
    """RDNA 3 has the least room, since both halves of a wave hold each operand."""
    dims = {"G": 1, "H": 32, "DK": 128, "DV": 128, "S": (64, 4096)}
    graph = compiler.graph(frontend.parse(source("f16", "delta", each_row=True)), "k", "gfx1151", dims)
    assert [launch.resources.spills for launch in compiler.build(graph).bundle.manifest.launches] == [0, 0]


def test_batch_invariant_gives_prefill_the_bits_of_decode():
    k = kernel(source("f16", "mamba") + "schedule k { batch_invariant = true }")
    operands, (state, other) = drawn("f16", 1, 1, 1, 34, 8, 8), np.zeros((2, 1, 1, 8, 8), np.float32)
    parts = [k(*(each[:, :, part].copy() for each in operands), other) for part in (slice(33), slice(33, 34))]
    np.testing.assert_array_equal(k(*operands, state), np.concatenate(parts, 2))
    assert has_launches(k, 1)


@pytest.mark.parametrize(
    ("place", "type", "ends"),
    [
        (PLACES[1], "f16", [1, 1, 2, 5, 6, 8]),
        (PLACES[2], "f32", [1, 1, 18, 26, 28, 61]),
        (PLACES[3], "f16", [1, 1, 18, 26, 28, 61]),
        (PLACES[4], "f16", [1, 1, 18, 26, 28, 61]),
    ],
)
def test_packed_sequences_with_their_slots(place, type, ends):
    """One sequence is empty, one has no slot, and the last tokens belong to none."""
    operands, state, slots = drawn(type, 1, 1, 2, ends[-1] + 3, 16, 20), normal(6, 2, 16, 20), [4, 0, 5, -1, 2, 1]
    exact, after = np.zeros(operands[2].shape), np.float64(state)
    for start, end, slot in zip([0, *ends], ends, slots, strict=False):
        if start < end:
            own = [each[0, :, start:end] for each in operands]
            exact[0, :, start:end], last = closed_form(*own, state[slot] * (slot >= 0))
            after[slot] = last if slot >= 0 else after[slot]
    untouched = state[[0, 3]]
    k = kernel(PACKED.replace("f16[", f"{type}[", 3), place)
    close(k(*operands, state, np.int32(ends), np.int32(slots)), exact, TYPES[type][1])
    close(state, after, TYPES[type][1])
    np.testing.assert_array_equal(state[[0, 3]], untouched)
    assert open_dims(PACKED) == "SPB"


def test_packed_decode_takes_no_chunks_however_many_sequences():
    operands, state, compiled = drawn("f16", 1, 1, 2, 34, 16, 20), normal(34, 2, 16, 20), kernel(PACKED, PLACES[3])
    exact = [closed_form(*(each[0, :, at : at + 1] for each in operands), state[at]) for at in range(34)]
    results, after = zip(*exact, strict=True)
    close(compiled(*operands, state, np.int32(range(1, 35)), np.int32(range(34)))[0], np.concatenate(results, 1))
    close(state, np.array(after))
    assert has_launches(compiled, 1)


def test_ends_and_slots_out_of_range_touch_nothing_outside():
    operands, state = drawn("f16", 1, 1, 2, 40, 16, 20), normal(3, 2, 16, 20)
    exact, _ = closed_form(*(each[0] for each in operands), state[1])
    result = kernel(PACKED)(*operands, state, np.int32([-5, 2**31 - 1, 99]), np.int32([3, 1, -(2**31)]))
    close(result[0], exact, 2e-3)


def test_tokens_before_heads_cost_no_copy():
    text = """kernel k(x: f16[B, S, H, 3, D], gates: f32[B, S, 2, H], state: f32[L, B, H, D, D]) -> f16[B, S, H, D] {
      heads = transpose(x, 1, 2)
      y = linear_attention(heads[..., 0, :], heads[..., 1, :], heads[..., 2, :], state[1],
        log_decay = transpose(gates[:, :, 0], 1, 2), beta = transpose(gates[:, :, 1], 1, 2))
      return transpose(f16(y), 1, 2)
    }"""
    (q, k, v, g, beta), state, compiled = drawn("f16", 1, 2, 2, 3, 8, 8), normal(2, 1, 2, 8, 8), kernel(text)
    exact, after = closed_form(q[0], k[0], v[0], g[0], beta[0], state[1, 0])
    x, gates = np.stack([q, k, v], 3).swapaxes(1, 2).copy(), np.stack([g, beta], 1).transpose(0, 3, 1, 2).copy()
    close(compiled(x, gates, state)[0], exact.swapaxes(0, 1), 2e-3)
    close(state[1, 0], after)
    assert has_launches(compiled, 1)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("«linear_attention(q[0], q, v, state)»", "takes q and k [B, G, S, DK]"),
        ("«linear_attention(q, q, v, state[..., :4])»", "the state must be f32[B, 4, 16, 8]"),
        ("linear_attention(q, q, v, «2 * state»)", "must be a parameter"),
        ("«linear_attention(q, q, v[:, :3], state[:, :3])»", "3 heads of v must be a multiple of the 2"),
        ("«linear_attention(q, q, v, state, log_decay = v)»", "log_decay must be [B, 4, S] or [B, 4, S, 16]"),
        ("«linear_attention(q, q, v, state, beta = q)»", "beta must be [B, 4, S], not"),
        ("«linear_attention(q, q, v, state, ends = ids)»", "its first is 1"),
        ("«linear_attention(q, q, v, state, slots = ids)»", "q has B, slots has N"),
    ],
)
def test_errors(expression, message):
    parameters = "q: f32[B, 2, S, 16], v: f32[B, 4, S, 8], state: f32[B, 4, 16, 8], ids: i32[N]"
    assert_refused(f"kernel k({parameters}) -> f32[B, 4, S, 8] {{\n return {expression} }}", message)
