"""Every option of attention on every AMD chip, at sizes off the edges of tiles, against float64 NumPy."""

import dataclasses

import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, Case, error, sweep, varied
from tests.lowering.toolkit import CHIPS, spills

RAGGED = Case(type="bf16", size=40, heads=2, queries=(19,), keys=(150,), causal=True)


def attend(case, chip, backend="llvm"):
    return ws.compile(case.source(), chip, device="emulator", backend=backend).attend


@pytest.mark.parametrize("number", range(2))
@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.sweep
def test_a_seeded_sweep(chip, number):
    case = sweep(1, 12)[3 * CHIPS.index(chip) + number]
    (arguments, expected), kernel = case.call(), attend(case, chip)
    assert error(kernel(**arguments), expected) < BOUNDS[case.type], case
    assert spills(kernel) == 0


@pytest.mark.sweep
@pytest.mark.parametrize("number", range(8))
def test_a_seeded_sweep_of_sinks_slopes_chunks_indices_and_heads(number):
    case = varied(220, 8)[number]
    (arguments, expected), kernel = case.call(), attend(case, CHIPS[number // 2])
    assert error(kernel(**arguments), expected) < BOUNDS[case.type], case
    assert spills(kernel) == 0


def test_queries_of_f32_may_lie_far_beyond_the_range_of_f16():
    """Each query is a multiple of one key, whose value it then yields."""
    case = Case(heads=2, queries=(3,), keys=(150,), wide_queries=1.0, mask="f16", sinks=True)
    given, _ = case.call()
    sizes = np.float32([1e5, 1e15, 1e30])[:, None]
    given["q"][0] = given["k"][0, 0, [5, 70, 149]] * sizes
    given["mask"][:], given["sinks"][:] = 0, [0, -np.inf]
    assert error(attend(case, "gfx1201")(**given)[0], np.float64(given["v"][0, [0, 0]][:, [5, 70, 149]])) < 1e-3


def test_keys_that_no_index_chooses_may_hold_nan():
    case = Case(heads=3, queries=(2,), keys=(90,), indices=11, lse=True)
    given, expected = case.call()
    unchosen = ~np.isin(np.arange(90), given["indices"])
    given["k"][:, :, unchosen] = given["v"][:, :, unchosen] = np.nan
    assert error(attend(case, "gfx942")(**given), expected) < BOUNDS["f16"]


@pytest.mark.parametrize("case", [*sweep(9, 24), *varied(9, 8)])
def test_the_reference(case):
    arguments, expected = case.call()
    assert error(ws.compile(case.source(), device="reference").attend(**arguments), expected) < 1e-6


@pytest.mark.sweep
@pytest.mark.parametrize(("chip", "stages"), [("gfx950", 2), ("gfx942", 1), ("gfx1201", 3), ("gfx1151", 2)])
def test_every_mode_and_both_backends_give_the_same_bits(chip, stages):
    tile = f"waves = 2, tile_m = 32, tile_n = 32, stages = {stages}, splits = 1"
    (arguments, expected), results = RAGGED.call(), []
    others = [("iglp0", "llvm"), ("iglp1", "llvm")] if chip == "gfx950" else []
    for mode, backend in [("none", "llvm"), ("groups", "llvm"), ("groups", "hip"), *others]:
        kernel = attend(dataclasses.replace(RAGGED, schedule=f"{tile}, interleave = {mode}"), chip, backend)
        results.append(kernel(**arguments))
        assert kernel.last_launches[0].launch.symbol.endswith(f"_{mode}")
    assert error(results[0], expected) < BOUNDS["bf16"]
    assert all(np.array_equal(each, results[0]) for each in results)


@pytest.mark.sweep
@pytest.mark.parametrize("chip", CHIPS)
def test_decode_with_no_lds(chip):
    case = Case(heads=6, groups=2, queries=(2, 2), keys=(150, 19), causal=True, cache=("q4_0", "q8_0"), storage="paged")
    kernel = attend(dataclasses.replace(case, schedule="stages = 0, key_groups = 1, splits = 3"), chip)
    arguments, expected = case.call()
    assert error(kernel(**arguments), expected) < BOUNDS["f16"]
    assert kernel.last_launches[0].resources.lds_bytes == 0


def test_strided_views_and_an_epilogue():
    source = """kernel gated(q: f16[B, H, S, D], k: f16[B, G, T, D], v: f16[B, G, T, D], gate: f32[S, D])
        -> f16[B, H, S, D] { return attention(q, k, v, window = 40) * gate }"""
    case = Case(size=40, heads=2, queries=(19, 19), keys=(90, 90), causal=True, window=40)
    (given, expected), gate = case.call(), np.random.default_rng(1).standard_normal((19, 40), np.float32)
    token_major = [np.ascontiguousarray(given[name].swapaxes(1, 2)).swapaxes(1, 2) for name in "qkv"]
    for splits in (1, 2):
        kernel = ws.compile(f"{source} schedule gated {{ splits = {splits} }}", "gfx1201", device="emulator").gated
        assert error(kernel(*token_major, gate), expected * gate) < BOUNDS["f16"]
        assert len(kernel.last_launches) == splits


def test_a_format_that_only_its_declaration_can_decode():
    source = """format odd { block 8  d: f16  qs: u8[8]  value(i) = d * qs[i] - qs[7 - i] }
        kernel attend(q: f16[B, H, S, D], k: odd[B, G, T, D], v: odd[B, G, T, D]) -> f32[B, H, S, D] {
          return attention(q, k, v, scale = 0.01) }"""
    rng = np.random.default_rng(0)
    codes, q = rng.integers(0, 9, (37, 3, 8), np.uint8), rng.standard_normal((1, 1, 2, 24)).astype(np.float16)
    stored = np.concatenate([np.full((37, 3, 1), 2, np.float16).view(np.uint8), codes], axis=2).reshape(1, 1, 37, 30)
    values = (2.0 * codes - codes[..., ::-1]).reshape(37, 24)
    weights = np.exp(0.01 * q.astype(np.float64) @ values.T)
    actual = ws.compile(source, "gfx942", device="emulator").attend(q, stored, stored)
    assert error(actual, weights @ values / weights.sum(axis=-1, keepdims=True)) < BOUNDS["f16"]


@pytest.mark.parametrize("storage", ["paged", "packed"])
def test_any_lengths_ends_and_pages_stay_within_the_tensors(storage):
    case = Case(size=8, queries=(3, 20, 1), keys=(40, 7, 19), causal=True, storage=storage, packed=True, mask="f16")
    (arguments, _), kernel, rng = case.call(), attend(case, "gfx1201"), np.random.default_rng(0)
    wild = np.array([-(2**31), -1, 0, 5, 17, 1000, 2**31 - 1], np.int32)
    ids = [name for name, array in arguments.items() if array.dtype == np.int32 and name != "q_ends"]
    arguments |= {name: np.nan_to_num(arguments[name]) for name in "kv"}
    reference = ws.compile(case.source(), device="reference").attend
    for _ in range(6):
        given = arguments | {name: rng.choice(wild, arguments[name].shape) for name in ids}
        given["q_ends"] = np.sort(rng.choice(wild, 3))
        actual, expected = kernel(**given), reference(**given)
        np.testing.assert_array_equal(np.isnan(actual), np.isnan(expected))
        assert error(np.nan_to_num(actual), np.nan_to_num(expected)) < BOUNDS["f16"]


def test_gfx950_leaves_the_transposing_of_v_to_its_loads():
    case = Case(size=72, queries=(20,), keys=(70,), schedule="matrix = f16_16x16x32, tile_m = 32, waves = 4")
    (arguments, expected), kernel = case.call(), attend(case, "gfx950")
    assert error(kernel(**arguments), expected) < 2e-3
    executed = kernel.last_launches[0].counts.by_opcode
    assert "ds_read_b64_tr_b16" in executed
    assert {opcode for opcode in executed if opcode.startswith("ds_write")} == {"ds_write_b128"}


def test_the_log_sum_exp_leaves_the_other_result_its_epilogue_and_its_views():
    source = """kernel both(q: f16[B, H, S, D], k: f16[B, G, T, D], v: f16[B, G, T, D])
        -> (f16[B, S, H, D], f32[B, H, S]) {
      result, lse = attention(q, k, v, lse = true)
      return transpose(result, 1, 2), lse
    }"""
    given, expected = Case(size=8, heads=2, queries=(2,), keys=(9,), lse=True).call()
    result, lse = (kernel := ws.compile(source, "gfx1201", device="emulator").both)(**given)
    assert error((result.swapaxes(1, 2), lse), expected) < BOUNDS["f16"]
    assert len(kernel.last_launches) == 1
