"""A page id out of range gives NaN to the queries that see its keys, and shows nobody another sequence's."""

import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, Case, error


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("chip", "options"),
    [
        ("gfx1201", {"queries": (1, 1)}),
        ("gfx942", {"queries": (1, 1), "cache": ("q8_0", "q8_0"), "schedule": "splits = 4"}),
        ("gfx950", {"queries": (90, 90), "causal": True}),
        ("gfx1151", {"queries": (90, 90), "causal": True, "window": 20, "schedule": "splits = 1"}),
        ("gfx942", {"queries": (70, 70), "causal": True, "window": 9, "schedule": "batch_invariant = true"}),
    ],
)
def test_only_the_queries_that_see_a_bad_page_are_nan(chip, options):
    case = Case(keys=(100, 100), storage="paged", **options)
    arguments, expected = case.call()
    table, (queries, _) = arguments["block_table"], case.queries
    # Were a bad id clamped, it would land on one of these.
    for cache in "kv":
        spare = np.full_like(arguments[cache][:1], 0xFF if case.cache else np.nan)
        arguments[cache] = np.concatenate([spare, arguments[cache], spare])
    table[table >= 0] += 1
    own = np.arange(100 - queries, 100)[:, None]
    for page, bad in [(3, -1), (0, len(arguments["k"])), (6, -(2**31))]:
        damaged, keys = table.copy(), np.arange(16 * page, min(16 * page + 16, 100))
        damaged[0, page] = bad
        sees = np.zeros((2, 1, queries), bool)
        sees[0, 0] = (((keys <= own) | (not case.causal)) & (keys > own - (case.window or 1000))).any(axis=1)
        for device in ("emulator", "reference"):
            actual = ws.compile(case.source(), chip, device=device).attend(**arguments | {"block_table": damaged})
            assert np.isnan(actual[sees]).all()
            assert error(actual[~sees], expected[~sees]) < BOUNDS["f16"]
