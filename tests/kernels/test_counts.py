"""Counts are exact, so the limits that the kernels are held to are tests."""

import pytest

from benchmarks.counts import count
from tests.kernels.toolkit import CHIPS, on_both_families

OTHER_INTEGERS = ["q4_1", "q5_0", "q5_1", "q2_k", "q3_k", "q5_k", "iq4_nl", "iq4_xs", "mxfp4", "nvfp4"]
LIMITS = {
    **dict.fromkeys(["q4_0", "q8_0", "q8_1", "q1_0", "q2_0", "q2_0_g128", "tq2_0"], 1.25),
    "q4_k": 2.0,
    "q6_k": 2.5,
    **dict.fromkeys(OTHER_INTEGERS, 2.75),
}


@pytest.mark.parametrize(("name", "chip"), on_both_families(LIMITS))
def test_decode(name, chip):
    counted = count(chip, name, "q8_1", 1)
    assert counted.operations_per_weight <= LIMITS[name]
    assert (counted.lds_instructions, counted.spills) == (0, 0)


@pytest.mark.parametrize("chip", CHIPS)
def test_prefill(chip):
    counted = count(chip, "q4_k", "f16", 128)
    assert counted.operations_per_weight <= 3.5
    assert counted.conflict_share < 0.05
    assert counted.spills == 0
