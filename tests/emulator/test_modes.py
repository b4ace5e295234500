"""Float modes, against exact fractions and the rules of the instruction set guides."""

from fractions import Fraction

import numpy as np
import pytest

from tests.emulator.toolkit import assert_same_values, evaluate, on_rows, random_bits
from wavesmith.errors import EmulatorError

TINY, LEAST_NORMAL = np.float32(2.0**-130), np.float32(2.0**-126)
NEAREST, UP, DOWN, TOWARD_ZERO = range(4)


def floats(*rows):
    return np.array(rows, np.float32)


@pytest.mark.parametrize(("mode", "keeps_input", "keeps_output"), [(0, 0, 0), (1, 1, 0), (2, 0, 1), (3, 1, 1)])
def test_denormals_are_flushed_where_the_mode_says(mode, keeps_input, keeps_output):
    body = """
    v_mul_f32 v3, 0x43800000, v1
    v_mul_f32 v2, -0.5, v2
    v_cmp_gt_f32_e32 vcc, v1, v4
    v_cndmask_b32_e64 v4, 0, 1.0, vcc
    v_mov_b32 v1, v1"""
    moved, halved, enlarged, positive = on_rows(
        "gfx942", body, floats(TINY, LEAST_NORMAL, 0, 0), f"float_denorm_mode_32 {mode}"
    )
    assert moved == TINY
    assert enlarged == 2.0**-122 * keeps_input
    assert positive == keeps_input
    assert halved == -(2.0**-127) * keeps_output and np.signbit(halved)


def test_a_mad_rounds_twice_and_always_flushes():
    """The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, which an f32 cannot hold."""
    body = "v_fma_f32 v3, v1, v1, -1.0\nv_mad_f32 v1, v1, v1, -1.0\nv_mac_f32 v2, v2, v2"
    rows = floats(1 + 2.0**-12, TINY, 0)
    assert on_rows("gfx90a", body, rows, "float_denorm_mode_32 3").tolist() == [2.0**-11, 0, 2.0**-11 + 2.0**-24]


def test_halves_have_a_mode_of_their_own():
    body = "v_pk_add_f16 v1, v1, v1\nv_add_f32 v2, v2, v2"
    rows = np.array([0x3C000001, 1], np.uint32)
    assert on_rows("gfx942", body, rows, "float_denorm_mode_32 3", "float_denorm_mode_16_64 0").tolist() == [
        0x40000000,
        2,
    ]
    assert on_rows("gfx942", body, rows).tolist() == [0x40000002, 0]  # The assembler's defaults.


def round_fraction(exact, dtype, rounding):
    near = dtype(float(exact))
    steps = [np.nextafter(near, dtype(-np.inf)), near, np.nextafter(near, dtype(np.inf))]
    down = max(step for step in steps if Fraction(float(step)) <= exact)
    up = min(step for step in steps if Fraction(float(step)) >= exact)
    return up if rounding == UP or (rounding == TOWARD_ZERO and exact < 0) else down


@pytest.mark.parametrize("rounding", [UP, DOWN, TOWARD_ZERO])
def test_directed_rounding(rounding):
    random = np.random.default_rng(rounding)
    rows = (random.standard_normal((7, 64)) * 2.0 ** random.integers(-60, 8, (7, 64))).astype(np.float32)
    body = """
    v_add_f32 v4, v1, v2
    v_mul_f32 v5, v1, v2
    v_fma_f32 v6, v1, v2, v3
    v_cvt_f16_f32 v7, v1
    v_sub_f32 v3, v1, v1"""
    modes = (f"float_round_mode_32 {rounding}", f"float_round_mode_16_64 {rounding}", "float_denorm_mode_32 3")
    _, _, cancelled, *results, halves = on_rows("gfx942", body, rows, *modes)
    exact = [[Fraction(float(value)) for value in lane] for lane in rows[:3].T]
    for result, function in zip(
        results, [lambda a, b, c: a + b, lambda a, b, c: a * b, lambda a, b, c: a * b + c], strict=True
    ):
        assert result.tolist() == [round_fraction(function(*lane), np.float32, rounding) for lane in exact]
    assert halves.view(np.float16)[::2].tolist() == [round_fraction(lane[0], np.float16, rounding) for lane in exact]
    assert (np.signbit(cancelled) == (rounding == DOWN)).all()


@pytest.mark.parametrize(
    ("chip", "switch"),
    [
        ("gfx942", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1"),
        ("gfx950", "s_mov_b32 s5, 1\ns_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s5"),
        ("gfx1151", "s_round_mode 0x1"),
        ("gfx1201", "s_setreg_imm32_b32 0x801, 1"),
    ],
)
def test_a_kernel_changes_and_reads_its_mode(chip, switch):
    body = f"""
    v_add_f32 v1, 1.0, v1
    {switch}
    v_add_f32 v2, 1.0, v2
    s_getreg_b32 s4, hwreg(HW_REG_MODE, 0, 8)
    v_mov_b32 v3, s4"""
    before, after, mode = on_rows(chip, body, floats(1e-20, 1e-20, 0))
    assert (before, after, mode.view(np.uint32)) == (1, 1 + 2.0**-23, 0xC1)


def test_other_hardware_registers_are_refused():
    with pytest.raises(EmulatorError, match="only MODE is modelled, not HW_REG_HW_ID"):
        on_rows("gfx942", "s_getreg_b32 s4, hwreg(HW_REG_HW_ID)", [0.0])


@pytest.mark.parametrize(
    ("settings", "applies"), [(["ieee_mode 0"], True), ([], False), (["ieee_mode 0", "float_denorm_mode_32 3"], False)]
)
def test_output_modifiers_apply_only_without_ieee_rules_and_denormals(settings, applies):
    body = "v_add_f32_e64 v1, v1, v1 mul:4\nv_add_f32_e64 v2, v2, v2 clamp div:2"
    assert on_rows("gfx942", body, floats(3, 0.75), *settings).tolist() == ([24, 0.75] if applies else [6, 1])


def test_clamping_a_nan_and_an_overflowing_half():
    body, rows = (
        "v_max_f32_e64 v1, v1, v1 clamp\nv_cvt_f16_f32 v2, v2\nv_cvt_f16_f32 v3, v3",
        floats(np.nan, 1e6, np.inf),
    )
    assert on_rows("gfx942", body, rows).view(np.uint32).tolist() == [0, 0x7C00, 0x7C00]
    clamped, *halves = on_rows("gfx942", body, rows, "dx10_clamp 0", "fp16_overflow 1")
    assert np.isnan(clamped) and [half.view(np.uint32) for half in halves] == [0x7BFF, 0x7C00]


def test_each_wave_skips_vector_instructions_by_its_own_bit():
    body = """
    v_readfirstlane_b32 s4, v1
    s_mov_b32 s5, 0
    s_setvskip s4, 3
    v_mov_b32 v2, 7
    s_add_u32 s5, s5, 100
    s_setvskip 0, 0
    v_add_u32 v2, s5, v2"""
    rows = np.array([np.repeat([8, 7], 64), np.ones(128)], np.uint32)
    assert on_rows("gfx942", body, rows, waves=2)[1].tolist() == [101] * 64 + [107] * 64


def test_each_wave_indexes_any_vector_instruction_by_its_own_offset():
    body = "v_readfirstlane_b32 s4, v1\ns_set_gpr_idx_on s4, gpr_idx(SRC1,DST)\nv_sub_u32 v2, v1, v2\ns_set_gpr_idx_off"
    rows = np.array([np.repeat([0, 1], 64), np.full(128, 10), np.full(128, 20)], np.int32)
    assert on_rows("gfx942", body, rows, waves=2)[:, ::64].tolist() == [[0, 1], [-10, 10], [20, -19]]


@pytest.mark.parametrize("chip", ["gfx1151", "gfx942"])
def test_doubles_divide_and_take_roots_exactly(chip):
    a, b = random_bits(1, (2, 1024), np.float64)
    a[:4], b[:4] = (0, 5e-324, 1e308, np.inf), (0, 3, 1e-308, -2)
    with np.errstate(all="ignore"):
        assert_same_values(evaluate(chip, "a / b", np.float64, a=a, b=b), a / b)
        assert_same_values(evaluate(chip, "__builtin_sqrt(a)", np.float64, a=a), np.sqrt(a))


def test_doubles_are_fused_with_one_rounding():
    random = np.random.default_rng(0)
    a, b, c = random.standard_normal((3, 512)) * 2.0 ** random.integers(-30, 30, (3, 512))
    c[:128] = -a[:128] * b[:128]
    # Ties that only the last bits of the product break, and denormal results.
    a[128:256], b[128:256] = (
        1 + 2.0**-52 * random.integers(1, 9, 128),
        2.0**-53 - 2.0**-105 * random.integers(1, 9, 128),
    )
    c[128:256] = 1 + 2.0**-52 * random.integers(0, 9, 128)
    a[256:320], b[256:320], c[256:320] = a[256:320] * 1e-160, b[256:320] * 1e-160, 5e-324 * random.integers(9, size=64)
    expected = [float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c, strict=True)]
    assert evaluate("gfx942", "__builtin_fma(a, b, c)", np.float64, a=a, b=b, c=c).tolist() == expected


def test_narrowing_into_part_of_a_register():
    body = """
    v_cvt_scalef32_pk_fp4_f32 v4, v1, v2, v3 op_sel:[0,0,0,1]
    v_cvt_scalef32_pk_fp8_f32 v5, v1, v2, v3 op_sel:[0,0,0,1]
    v_cvt_pk_u8_f32 v6, v1, 1, v6"""
    rows = np.append(floats(5, -100, 2).view(np.uint32), np.full(3, 0x11111111, np.uint32))
    # 2.5 is a tie between the e2m1 codes 4 and 5, and -50 saturates. In e4m3, -50 is a tie and becomes -48.
    assert on_rows("gfx950", body, rows)[3:].tolist() == [0x11F41111, 0xE4421111, 0x11110511]


@pytest.mark.parametrize(("narrow", "code", "width"), [("fp4", 0x42, 8), ("fp8", 0x4038, 16)])
def test_scaled_narrowing_fills_the_part_that_the_compiler_selects(narrow, code, width):
    """Of 4 and 8, scaled by 4. The second part is chosen."""
    old, pair = "AS(u32, x - x)" if narrow == "fp4" else "AS(i16x2, x - x)", "f16x2{f16(x), f16(2 * x)}"
    calls = [
        f"__builtin_amdgcn_cvt_scalef32_pk_{narrow}_{each}, x, 1)"
        for each in (f"f32({old}, x, 2 * x", f"f16({old}, {pair}")
    ]
    for call in calls:
        expression = f"AS(u32, ({{ typedef vec<i16, 2> i16x2; typedef vec<f16, 2> f16x2; ({call}); }}))"
        assert set(evaluate("gfx950", f"({expression})", np.uint32, x=np.full(64, 4, np.float32))) == {code << width}
