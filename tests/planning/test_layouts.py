"""How activations reach LDS and lie there, and what their sums are kept in."""

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering import toolkit


def run(chip, weights, activations, schedule, backend="llvm", k=512, tokens=20):
    w, values = toolkit.random_weights(weights, 40, k)
    x = toolkit.random_activations(activations, tokens, k)
    kernel = toolkit.linear(chip, weights, activations, backend, schedule=schedule)
    y = kernel(x, w)
    return y, toolkit.error(y, x.astype(np.float64) @ values.T), kernel.last_launches[-1]


def executed(launch, prefix):
    return sum(count for opcode, count in launch.counts.by_opcode.items() if opcode.startswith(prefix))


@pytest.mark.parametrize("chip", ["gfx1151", "gfx942"])
def test_a_swizzle_frees_the_banks_as_padding_does_in_less_lds(chip):
    tile = "tile_m = 32, tile_k = 64, stages = 2, staging = registers, main_loop = plain"
    (padded, _, roomy), (swizzled, error, tight) = (
        run(chip, "q8_0", "f16", f"{tile}, layout = {layout}", k=416) for layout in ("padded", "swizzled")
    )
    assert error < 2e-3 and (padded == swizzled).all()
    assert tight.resources.lds_bytes == 2 * 32 * 64 * 2 < roomy.resources.lds_bytes
    assert tight.counts.lds_conflict_cycles == roomy.counts.lds_conflict_cycles == 0


@pytest.mark.parametrize(
    ("chip", "weights", "backend", "opcode"),
    [("gfx950", "q4_k", "hip", "global_load_lds_dwordx4"), ("gfx90a", "f16", "llvm", "global_load_dword")],
)
def test_direct_loads_write_no_lds_from_registers(chip, weights, backend, opcode):
    _, error, launch = run(chip, weights, "f16", "staging = direct", backend)
    assert error < 2e-3
    assert executed(launch, opcode) and executed(launch, "ds_read") and not executed(launch, "ds_write")
    assert launch.counts.lds_conflict_cycles == 0


def test_direct_loads_of_codes_with_split_k():
    assert run("gfx942", "q4_0", "q8_1", "staging = direct, splits = 2")[1] < 1e-2


@pytest.mark.parametrize(
    ("chip", "schedule", "message"),
    [
        ("gfx1201", "staging = direct", "gfx1201 cannot load straight into LDS(.|\n)*staging = registers fits"),
        ("gfx950", "staging = direct", r"K must be a multiple of \d+(.|\n)*staging = registers fits"),
        ("gfx1201", "resident = 1", "fewer than 2 workgroups(.|\n)*resident = 2 fits"),
    ],
)
def test_refusals_name_a_way_out(chip, schedule, message):
    with pytest.raises(ws.CompileError, match=message):
        run(chip, "q8_0", "f16", schedule, k=416)


@pytest.mark.parametrize(("chip", "backend"), [("gfx1100", "llvm"), ("gfx1201", "hip"), ("gfx942", "llvm")])
def test_sums_are_f16_only_if_the_source_asks_and_the_chip_can(chip, backend):
    source = "kernel k(x: f16[M, K], w: f16[N, K]) -> f32[M, N] { return matmul(x, w, accumulate = f16) }"
    source += "\nschedule k { splits = 1, waves_along_k = 1 }"
    kernel = ws.compile(source, chip, device="emulator", backend=backend).k
    (w, values), x = toolkit.random_weights("f16", 40, 256), toolkit.random_activations("f16", 20, 256)
    y, has_f16_sums = kernel(x, w), chip != "gfx942"
    assert toolkit.error(y, x.astype(np.float64) @ values.T) < 2e-3
    assert (y == y.astype(np.float16)).all() == has_f16_sums
    assert bool(executed(kernel.last_launches[-1], "v_wmma_f16")) == has_f16_sums


def test_f16_sums_need_f16_activations():
    with pytest.raises(ws.CompileError, match="needs f16 activations, not bf16"):
        ws.compile(
            "kernel k(x: bf16[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(x, w, accumulate = f16) }", "gfx1201"
        )
