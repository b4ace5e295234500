import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tools import toy_models
from tests.tools.test_manual import ROOT, blocks
from wavesmith import targets
from wavesmith.tools.roofline import cards, work

QUICK = settings(max_examples=60, derandomize=True, deadline=None)


@pytest.fixture
def roofline(wavesmith):
    def first(line, source=None):
        if source:
            Path("k.ws").write_text(source)
        status, out, err = wavesmith(f"roofline {line} --json")
        assert status == 0, err
        found = json.loads(out)["rooflines"][0]
        return found | {"parts": {part["name"]: part for part in found["parts"]}}

    return first


@pytest.mark.parametrize(
    ("name", "f16", "i8"),
    [
        ("Radeon 8060S", 59, 59),
        ("RX 9070 XT", 195, 389),
        ("R9700", 191, 383),
        ("MI300X", 1307, 2615),
        ("gfx950", 2517, 5033),
    ],
)
def test_matrix_rates_are_the_data_sheets(name, f16, i8):
    rates = cards.named(name).matrix_rates
    assert (round(rates["f16"] / 1e12), round(rates["i8"] / 1e12)) == (f16, i8)


def test_every_target_has_a_card():
    assert {card.target for card in cards.all_cards()} == set(targets.names())


@QUICK
@given(st.integers(257, 20_000))
def test_the_line_factor_counts_the_lines_that_rows_touch(row_bytes):
    starts = np.arange(256) * row_bytes
    lines = (starts + row_bytes - 1) // 256 - starts // 256 + 1
    assert cards.named("r9700").line_factor(row_bytes) == pytest.approx(256 * lines.mean() / row_bytes)


@QUICK
@given(st.integers(1, 12), st.integers(1, 12), st.none() | st.integers(1, 14))
def test_keys_seen_are_those_of_the_mask(queries, keys, window):
    behind = (np.arange(queries) + keys - queries)[:, None] - np.arange(keys)
    mask = (behind >= 0) & (behind < (window or 99))
    assert work.keys_seen(queries, keys, causal=True, window=window) == (mask.sum(), mask.any(axis=0).sum())


def test_experts_touched_are_those_of_random_routing():
    choices = np.random.default_rng(0).random((2000, 5, 16)).argsort()[..., :4]
    mean = np.mean([len(np.unique(each)) for each in choices])
    assert work.experts_touched(16, 4, 5) == pytest.approx(mean, rel=0.01)


def test_decode_is_bound_by_memory_and_prefill_by_matrix_instructions(roofline):
    decode = roofline("linear.ws --card r9700 M=1 N=4096 K=5120")
    weights, others = 4096 * 5440, 2 * 5120 + 4 * 4096
    assert (decode["stored_bytes"], decode["fetched_bytes"]) == (weights + others, 4096 * 22 * 256 + others)
    assert (decode["bound"], decode["operations"]) == ("memory", 2 * 4096 * 5120)
    assert decode["tokens_per_second"] == pytest.approx(640e9 / decode["fetched_bytes"])
    measured = roofline("linear.ws --card r9700 --bandwidth 320 M=1 N=4096 K=5120")
    assert measured["seconds"] == pytest.approx(2 * decode["seconds"])

    prefill = roofline("linear.ws --card r9700 M=2048 N=4096 K=5120")
    assert prefill["bound"] == "matrix"
    assert prefill["tokens_per_second"] == pytest.approx(191.4e12 / (2 * 4096 * 5120), rel=1e-3)


def test_one_bit_weights_outrun_the_vector_units(roofline):
    source = "kernel k(x: f16[M, K], w: q1_0[N, K]) -> f32[M, N] { return matmul(quantize(x, q8_1), w) }"
    assert roofline("k.ws --card mi300x M=4 N=4096 K=4096", source)["bound"] == "vector"


def test_the_estimate_of_vector_work_is_near_the_emulators_count(wavesmith, roofline):
    line = f"{ROOT}/examples/linear.ws --target gfx1201 M=1 N=4096 K=1024"
    counted = json.loads(wavesmith(f"explain {line} --count --json").out)["launches"][-1]
    estimate = roofline(line)["parts"][counted["name"]]["vector_instructions"]
    assert 0.5 < estimate / (32 * counted["counts"]["valu"]) < 1.2


@pytest.mark.parametrize(("tokens", "operations"), [(1, 0), (64, 2 * 2 * 64 * 16 * 16)])
def test_a_recurrence_moves_its_state_once_each_way(roofline, tokens, operations):
    source = """kernel k(x: f16[1, 1, S, D], state: f32[P, 1, D, D], slots: i32[1]) -> f16[1, 1, S, D] {
      return linear_attention(x, x, x, state, slots = slots)
    }"""
    found = roofline(f"k.ws --card mi300x S={tokens} D=16 P=9", source)
    assert (found["stored_bytes"], found["operations"]) == (2 * 4 * 16 * 16 + 2 * 2 * tokens * 16 + 4, operations)


def test_a_gather_reads_only_its_rows(roofline):
    found = roofline(f"{ROOT}/examples/embed.ws --card h200 V=100000 D=4096 M=3")
    assert found["stored_bytes"] == 3 * (16 * 210 + 4 + 2 * 4096)


@pytest.mark.parametrize(
    ("options", "pairs", "keys"),
    [("", 10 * 100, 100), (", causal = true", sum(range(91, 101)), 100), (", causal = true, window = 16", 160, 25)],
)
def test_attention_counts_the_keys_that_are_seen(roofline, options, pairs, keys):
    source = f"""kernel k(q: f16[B, 8, S, 64], k: q8_0[B, 2, T, 64], v: f16[B, 2, T, 64]) -> f16[B, 8, S, 64] {{
        return attention(q, k, v{options}) }}"""
    found = roofline("k.ws --card mi355x B=3 S=10 T=100", source)
    assert (found["tokens"], found["operations"]) == (30, 3 * 8 * pairs * 4 * 64)
    assert found["stored_bytes"] == 3 * (2 * 8 * 10 * 128 + 2 * keys * (68 + 128))


def test_paged_attention_reads_the_pages_of_its_table(roofline):
    source = """kernel k(q: f16[B, 8, S, 64], k: f16[P, 2, 16, 64], v: f16[P, 2, 16, 64], table: i32[B, L])
        -> f16[B, 8, S, 64] { return attention(q, k, v, block_table = table) }"""
    found = roofline("k.ws --card mi355x B=3 S=1 P=1000 L=5", source)
    assert found["stored_bytes"] == 3 * (2 * 8 * 128 + 2 * 2 * 80 * 128 + 4 * 5)


def test_a_range_gives_each_variant(wavesmith):
    found = json.loads(wavesmith("roofline linear.ws --card r9700 M=2..6 N=64 K=64 --json").out)["rooflines"]
    assert [each["tokens"] for each in found] == [4, 6]


@pytest.mark.parametrize("tied", [False, True])
def test_a_model_reads_each_weight_once_and_its_cache(roofline, tied):
    sizes = toy_models.llama("m.gguf", tied=tied)
    found = roofline("m.gguf --card r9700 --context 999")
    embeddings, cache = sizes["token_embd.weight"], 2 * 1000 * 2 * 256 * 2
    assert found["stored_bytes"] == sum(sizes.values()) - embeddings * (not tied) + embeddings // 5000 + cache
    assert found["tokens_per_second"] == pytest.approx(640e9 / found["fetched_bytes"])
    assert found["notes"] == []


def test_a_prompt_needs_logits_for_its_last_token_only(roofline):
    toy_models.llama("m.gguf")
    parts = roofline("m.gguf --card r9700 --tokens 512 --sequences 2")["parts"]
    assert parts["output q4_0"]["operations"] == 2 * 2 * 5000 * 1024
    assert (parts["ffn_up q4_0"]["operations"], parts["ffn_up q4_0"]["bound"]) == (2 * 2 * 1024 * 3072 * 1024, "matrix")
    assert parts["attention f16"]["operations"] == 2 * 2 * 8 * sum(range(513)) * 4 * 128


def test_a_token_reads_only_its_experts(roofline):
    sizes = toy_models.llama("m.gguf", experts=8, keys={"expert_used_count": 2})
    part = roofline("m.gguf --card r9700")["parts"]["ffn_up_exps q4_0"]
    assert (part["stored_bytes"], part["operations"]) == (2 * sizes["blk.0.ffn_up_exps.weight"] // 4, 8 * 3072 * 1024)


@pytest.mark.parametrize(
    ("architecture", "keys", "token_bytes"),
    [
        ("gemma2", {"attention.sliding_window": 10}, 1010 * 1024),
        ("x", {"attention.sliding_window": 10, "attention.sliding_window_pattern": [False, True]}, 1010 * 1024),
        ("x", {"attention.sliding_window": 10}, 20 * 1024),
        ("x", {"attention.head_count_kv": [1, 4]}, 1000 * 5 * 512),
        (
            "deepseek2",
            {
                f"attention.{key}": size
                for key, size in {
                    "head_count_kv": 1,
                    "key_length": 576,
                    "value_length": 512,
                    "kv_lora_rank": 512,
                }.items()
            },
            2000 * 1152,
        ),
    ],
)
def test_the_cache_follows_the_files_keys(roofline, architecture, keys, token_bytes):
    toy_models.llama("m.gguf", architecture=architecture, keys=keys)
    parts = roofline("m.gguf --card r9700 --context 999")["parts"]
    assert sum(part["stored_bytes"] for name, part in parts.items() if name.startswith("attention")) == token_bytes


def test_notes_say_what_was_left_out(roofline):
    toy_models.llama("m.gguf", type="i16", keys={"attention.head_count": "many"})
    assert [note.partition(",")[0] for note in roofline("m.gguf --card r9700")["notes"]] == [
        "m.gguf does not state its attention's heads",
        "no built-in format describes i16",
    ]
    toy_models.llama("m.gguf")
    assert "one Radeon RX 9070 XT has 16" in roofline("m.gguf --card gfx1201 --context 9000000")["notes"][0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("linear.ws", "say which card: --card rx-7900-xtx |"),
        ("linear.ws --card mi300", "did you mean 'mi300x'"),
        ("linear.ws --card r9700 --context 0", "--context is for a .gguf model"),
        ("linear.ws --card r9700 --bandwidth nan", "'nan' is not a number above 0"),
        ("m.gguf --card r9700 M=1", "give its sizes as --tokens"),
        ("m.gguf --card r9700 --tokens 0", "'0' is not a whole number from 1"),
        ("m.gguf --card r9700 --cache q80", "did you mean 'q8_0'"),
        ("cut.gguf --card r9700", "cut.gguf is truncated or damaged"),
        ("absent.gguf --card r9700", "cannot read absent.gguf"),
    ],
)
def test_mistakes_get_a_message(wavesmith, line, message):
    toy_models.llama("m.gguf", layers=1)
    Path("cut.gguf").write_bytes(Path("m.gguf").read_bytes()[:-100])
    outcome = wavesmith(f"roofline {line}")
    assert outcome.status and message in outcome.err


def test_a_dump_serves_until_it_is_lowered(wavesmith, roofline):
    wavesmith("opt linear.ws --target sm_90 M=1 N=16 K=64 --dump d")
    assert roofline("d/3-legalize-tiles.mlir --card h200") == roofline("linear.ws --card h200 M=1 N=16 K=64")
    assert "lane IR has no graph" in wavesmith("roofline --card h200", max(Path("d").iterdir())).err
    assert "is for sm_90, not gfx1201" in wavesmith("roofline d/0-input.mlir --card r9700").err


def test_the_manual(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    toy_models.llama("model.gguf")
    outcomes = [
        wavesmith(line.removeprefix("wavesmith ")) for line in blocks("inspect/roofline.md", "sh")[0].splitlines()
    ]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0]
    assert blocks("inspect/roofline.md", "text")[0].splitlines()[-1] in outcomes[0].out
    assert all(card.name in outcomes[2].out for card in cards.all_cards())


def test_a_store_and_a_slice_touch_only_their_rows(roofline):
    source = "kernel k(c: q8_0[T, 64], at: i32[S], v: f16[S, 128]) { store(c, at, v[:, 0:64]) }"
    found = roofline("k.ws --card r9700 T=5000 S=3", source)
    assert (found["tokens"], found["stored_bytes"]) == (3, 3 * (68 + 4 + 128))


@pytest.mark.parametrize(("tokens", "experts"), [(1, 2), (2, 8 * (1 - 0.75**2))])
def test_grouped_matmul_reads_the_experts_that_are_touched(roofline, tokens, experts):
    source = """kernel k(x: f16[M, K], w: q8_0[E, N, K], ids: i32[M, TOPK]) -> f32[M, TOPK, N] {
        return grouped_matmul(x, w, ids) }"""
    found = roofline(f"k.ws --card r9700 M={tokens} E=8 TOPK=2 N=1024 K=4096", source)
    weights, others = experts * 1024 * 4352, tokens * (2 * 4096 + 2 * 4 + 2 * 4 * 1024)
    assert found["stored_bytes"] == pytest.approx(weights + others, rel=0.01)
    assert (found["tokens"], found["operations"]) == (tokens, 2 * tokens * 2 * 1024 * 4096)


def test_a_matmul_of_run_time_sizes_counts_its_products_and_only_its_rows_as_tokens(roofline):
    source = "kernel k(x: f32[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(x, w, specialise = false) }"
    found = roofline("k.ws --card r9700 M=3 N=100 K=64", source)
    assert (found["tokens"], found["operations"]) == (3, 2 * 3 * 100 * 64)
