"""Keys that are divided among workgroups, as each call decides, and among the waves of a workgroup."""

import dataclasses

import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, Case, error
from wavesmith import compiler, frontend

TILE = "stages = 0, waves = 2, key_groups = 2, tile_n = 32"


def attend(case, chip, backend="llvm"):
    return ws.compile(case.source(), chip, device="emulator", backend=backend).attend


@pytest.mark.sweep
@pytest.mark.parametrize(("chip", "backend"), [("gfx942", "llvm"), ("gfx1201", "hip")])
def test_each_call_takes_the_splits_that_its_sizes_repay(chip, backend):
    case = Case(size=24, heads=2, storage="lengths", schedule=f"{TILE}, splits = 7, split_until = 20")
    kernel = attend(case, chip, backend)
    # The keys are too few; the most splits; as many as the keys allow; as make 20 workgroups; and none is needed.
    for sequences, keys, splits in [(2, 300, 1), (2, 700, 7), (2, 330, 6), (6, 400, 3), (11, 400, 1)]:
        lengths = (keys, 0, *range(70, 68 + sequences))
        arguments, expected = dataclasses.replace(case, queries=(1,) * sequences, keys=lengths).call()
        assert error(kernel(**arguments), expected) < BOUNDS["f16"]
        assert kernel.last_launches[0].grid == (sequences * splits, 1, 1)
        assert len(kernel.last_launches) == 1 + (splits > 1)
        assert (kernel.scratch_bytes(**arguments) > 0) == (splits > 1)


@pytest.mark.parametrize(
    ("chip", "options"),
    [
        ("gfx950", {"type": "bf16", "size": 72, "causal": True, "window": 100, "storage": "paged"}),
        ("gfx1151", {"size": 32, "mask": "f16", "storage": "lengths", "cache": ("q8_0", "q4_0")}),
    ],
)
def test_waves_that_divide_the_keys(chip, options):
    pins = "stages = 0, waves = 4, key_groups = 4, splits = 1"
    case = Case(heads=6, groups=2, queries=(7, 7), keys=(201, 40), schedule=pins, **options)
    arguments, expected = case.call()
    assert error(attend(case, chip)(**arguments), expected) < BOUNDS[case.type]


def test_a_variant_whose_keys_are_few_has_no_second_kernel():
    sizes = {"B": 1, "H": 1, "G": 1, "S": 1, "D": 8}
    for most, launches in [(64, 1), (4096, 2)]:
        graph = compiler.graph(frontend.parse(Case().source()), "attend", "gfx942", sizes | {"T": (1, most)})
        assert len(compiler.build(graph).bundle.manifest.launches) == launches


def test_key_groups_are_all_the_waves_or_none():
    case = Case(schedule="stages = 0, waves = 4, key_groups = 2")
    with pytest.raises(ws.CompileError, match="key_groups must be 1 or, with stages = 0, the count of waves; not 2"):
        attend(case, "gfx942")(**case.call()[0])


@pytest.mark.parametrize("causal", [False, True])
def test_every_tile_of_many_heads_is_taken_once(causal):
    """The last heads are in another order than the eights before them, and so are those of a launch of two rounds."""
    case = Case(size=8, heads=3, groups=3, causal=causal, schedule="waves = 1, tile_m = 16, tile_n = 16, splits = 1")
    kernel = attend(case, "gfx1151")
    for sequences in (4, 9):
        arguments, expected = dataclasses.replace(case, queries=(40,) * sequences, keys=(45,) * sequences).call()
        assert error(kernel(**arguments), expected) < BOUNDS["f16"]
