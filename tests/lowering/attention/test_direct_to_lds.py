"""K and V straight into LDS, through the passes that do the same for a matmul's activations."""

import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, Case, error


def run(chip, case, backend="llvm"):
    kernel, (arguments, expected) = (
        ws.compile(case.source(), chip, device="emulator", backend=backend).attend,
        case.call(),
    )
    assert error(kernel(**arguments), expected) < BOUNDS[case.type]
    return next(each for each in kernel.last_launches if not each.launch.symbol.endswith("_mask")).counts.by_opcode


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("pins", "options"),
    [
        ("interleave = none", {"size": 128, "type": "bf16", "causal": True}),
        ("interleave = groups", {"size": 72, "mask": "f16"}),
        ("interleave = iglp0, stages = 2", {"storage": "paged", "window": 200, "causal": True}),
        ("interleave = groups, stages = 3", {"size": 40, "heads": 2}),
        ("regime = decode", {"queries": (1,), "heads": 4}),
    ],
)
def test_gfx950_writes_no_key_or_value_from_registers(pins, options):
    executed = run(
        "gfx950", Case(**{"queries": (40,), "keys": (300,)} | options, schedule=f"staging = direct, splits = 1, {pins}")
    )
    assert "global_load_lds_dwordx4" in executed
    assert not [opcode for opcode in executed if opcode.startswith("ds_write")]


@pytest.mark.parametrize(("chip", "cache"), [("gfx942", None), ("gfx950", ("q8_0", "f16"))])
def test_what_must_be_transposed_or_unpacked_still_takes_registers(chip, cache):
    executed = run(chip, Case(queries=(40,), keys=(300,), cache=cache, schedule="staging = direct, splits = 1"), "hip")
    assert any("load_lds" in opcode for opcode in executed)
    assert any(opcode.startswith("ds_write") for opcode in executed)


def test_a_chip_with_no_such_load_refuses():
    with pytest.raises(ws.CompileError, match=r"gfx1201 cannot load straight into LDS(.|\n)*staging = registers fits"):
        run("gfx1201", Case(schedule="staging = direct"))
