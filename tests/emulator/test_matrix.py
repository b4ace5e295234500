"""Every matrix instruction, fed by the published lane layouts, against a float64 product."""

from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest

from tests.emulator.toolkit import CDNA, run, wave_size

F16, BF16, F32, I8, U8 = np.float16, ml_dtypes.bfloat16, np.float32, np.int8, np.uint8
I4, U4, I32 = ml_dtypes.int4, ml_dtypes.uint4, np.int32
OCP = {"fp8": ml_dtypes.float8_e4m3fn, "bf8": ml_dtypes.float8_e5m2}
FNUZ = {"fp8": ml_dtypes.float8_e4m3fnuz, "bf8": ml_dtypes.float8_e5m2fnuz}
F8F6F4 = [*OCP.values(), ml_dtypes.float6_e2m3fn, ml_dtypes.float6_e3m2fn, ml_dtypes.float4_e2m1fn]


@dataclass(frozen=True)
class Case:
    chip: str
    call: str
    size: int
    depth: int
    factor_type: str
    a: type
    b: type
    c: type = F32

    def __str__(self):
        return f"{self.chip}-{self.call}"


def wmma_cases():
    for chip, suffix, halves, bytes_, nibbles in [
        ("gfx1151", "w32", 16, "vec<i32, 4>", "vec<i32, 2>"),
        ("gfx1201", "w32_gfx12", 8, "vec<i32, 2>", "i32"),
    ]:
        for name, dtype, element in [("f16", F16, "f16"), ("bf16", BF16, "i16")]:
            factor, low = f"vec<{element}, {halves}>", ", false" * (chip == "gfx1151")
            yield Case(chip, f"wmma_f32_16x16x16_{name}_{suffix}(a, b, c)", 16, 16, factor, dtype, dtype)
            yield Case(chip, f"wmma_{name}_16x16x16_{name}_{suffix}(a, b, c{low})", 16, 16, factor, dtype, dtype, dtype)
        integers = [(16, "iu8", bytes_, (U8, I8)), (16, "iu4", nibbles, (U4, I4))]
        for depth, name, factor, types in integers + [(32, "iu4", bytes_, (U4, I4))] * (chip == "gfx1201"):
            for a, b in [(1, 1), (0, 1), (1, 0), (0, 0)]:
                call = f"wmma_i32_16x16x{depth}_{name}_{suffix}({a}, a, {b}, b, c, false)"
                yield Case(chip, call, 16, depth, factor, types[a], types[b], I32)
    for a in OCP:
        for b in OCP:
            yield Case(
                "gfx1201", f"wmma_f32_16x16x16_{a}_{b}_w32_gfx12(a, b, c)", 16, 16, "vec<i32, 2>", OCP[a], OCP[b]
            )


def mfma_cases():
    for chip in CDNA:
        fp8 = FNUZ if chip == "gfx942" else OCP
        forms = [
            ("f32", 4, "f32", F32, F32),
            ("f16", 16, "vec<f16, 4>", F16, F16),
            ("bf16_1k", 16, "vec<i16, 4>", BF16, BF16),
            ("_i8", 32, "i64", I8, I8),
            *[(f"_{a}_{b}", 32, "i64", fp8[a], fp8[b]) for a in fp8 for b in fp8],
        ]
        if chip == "gfx950":
            forms += [
                ("_f16", 32, "vec<f16, 8>", F16, F16),
                ("_bf16", 32, "vec<bf16, 8>", BF16, BF16),
                ("_i8", 64, "vec<i32, 4>", I8, I8),
            ]
        for name, depth_at_16, factor, a, b in forms:
            for size in (16, 32):
                depth, (result, c) = depth_at_16 * 16 // size, ("i32", I32) if a is I8 else ("f32", F32)
                call = f"mfma_{result}_{size}x{size}x{depth}{name}(a, b, c, 0, 0, 0)"
                yield Case(chip, call, size, depth, factor, a, b, c)


CASES = [*wmma_cases(), *mfma_cases()]


def bits_of(dtype):
    return (ml_dtypes.iinfo if "int" in np.dtype(dtype).name else ml_dtypes.finfo)(dtype).bits


def draw(random, shape, dtype):
    if "int" in np.dtype(dtype).name:
        limits = ml_dtypes.iinfo(dtype)
        return random.integers(max(limits.min, -1000), min(limits.max, 1000) + 1, shape).astype(dtype)
    return random.standard_normal(shape).astype(dtype)


def factor_lanes(chip, matrix, two_runs=False):
    """A [row, k] as the 32 bytes that each lane holds."""
    size, depth = matrix.shape
    bits, count = bits_of(matrix.dtype), depth if chip == "gfx1151" else depth * size // wave_size(chip)
    lane, e = np.ogrid[: wave_size(chip), :count]
    if chip == "gfx1151":
        k = e
    elif chip == "gfx1201" and bits == 16:
        k = 8 * (e // 4) + 4 * (lane // 16) + e % 4
    elif two_runs:
        k = 16 * (lane // size) + e % 16 + depth // 2 * (e // 16)
    else:
        k = count * (lane // size) + e
    codes = matrix.view(f"u{matrix.itemsize}")[lane % size, k]
    packed = [sum(int(code) % (1 << bits) << bits * i for i, code in enumerate(row)) for row in codes]
    return np.frombuffer(b"".join(number.to_bytes(32, "little") for number in packed), np.uint8)


def accumulator_places(chip, size):
    lane, e = np.ogrid[: wave_size(chip), : size * size // wave_size(chip)]
    if chip == "gfx1151":
        return 2 * e + lane // 16, lane % 16
    if chip == "gfx1201":
        return 8 * (lane // 16) + e, lane % 16
    return 8 * (e // 4) + 4 * (lane // size) + e % 4, lane % size


def kernel(name, factor_type, accumulator_type, call):
    return f"""
    KERNEL {name}(u8 (*as)[32], u8 (*bs)[32], {accumulator_type}* cs, vec<i32, 2>* scales) {{
      auto a = *({factor_type}*)as[ID], b = *({factor_type}*)bs[ID];
      auto c = cs[ID];
      cs[ID] = __builtin_amdgcn_{call};
    }}"""


def accumulator_type(case):
    element = {F32: "f32", I32: "i32", F16: "f16", BF16: "i16"}[case.c]
    return f"vec<{element}, {case.size**2 // wave_size(case.chip) * accumulator_step(case)}>"


def accumulator_step(case):
    """RDNA 3 gives each 16-bit accumulator a whole register."""
    return 2 if case.chip == "gfx1151" and case.c in (F16, BF16) else 1


@pytest.mark.parametrize("case", CASES, ids=str)
def test_matrix_instruction(case):
    siblings = [each for each in CASES if each.chip == case.chip]
    source = "".join(kernel(f"k{i}", c.factor_type, accumulator_type(c), c.call) for i, c in enumerate(siblings))
    random = np.random.default_rng(0)
    a, b = (draw(random, (case.size, case.depth), dtype) for dtype in (case.a, case.b))
    c = draw(random, (case.size, case.size), case.c)
    places = accumulator_places(case.chip, case.size)
    lanes = np.ascontiguousarray(c[places].repeat(accumulator_step(case), axis=1))

    factors = factor_lanes(case.chip, a), factor_lanes(case.chip, b)
    counts = run(source, case.chip, *factors, lanes, None, name=f"k{siblings.index(case)}")

    expected = (a.astype(np.float64) @ b.astype(np.float64).T + c.astype(np.float64)).astype(case.c)
    np.testing.assert_array_equal(lanes[:, :: accumulator_step(case)], expected[places])
    assert counts.matrix == 1


@pytest.mark.parametrize("chip", ["gfx90a", "gfx942"])
def test_each_quad_of_a_small_mfma_has_a_product_of_its_own(chip):
    """A[i][k] is in lane 4 * block + i, B[k][j] in lane 4 * block + j, and D[i][j] in register i of that lane."""
    forms = [("f32_4x4x4f16", "vec<f16, 4>", F16, F32), ("f32_4x4x4bf16_1k", "vec<i16, 4>", BF16, F32)]
    forms.append(("i32_4x4x4i8", "i32", I8, I32))
    source = "".join(
        kernel(name, factor, f"vec<{name[:3]}, 4>", f"mfma_{name}(a, b, c, 0, 0, 0)") for name, factor, *_ in forms
    )
    for name, _, dtype, result in forms:
        random = np.random.default_rng(0)
        a, b, c = (draw(random, (16, 4, 4), each) for each in (dtype, dtype, result))
        lanes = c.transpose(0, 2, 1).copy()
        factors = (np.pad(each.reshape(64, 4).view(U8), ((0, 0), (0, 32 - 4 * each.itemsize))) for each in (a, b))
        run(source, chip, *factors, lanes, None, name=name)
        expected = np.einsum("bik,bjk->bij", a.astype(np.float64), b.astype(np.float64)) + c
        np.testing.assert_array_equal(lanes.transpose(0, 2, 1), expected.astype(result))


SCALED = [(size, a, b) for size in (16, 32) for a, b in [(0, 0), (1, 4), (2, 3), (3, 0), (4, 4)]]


@pytest.mark.parametrize(("size", "a_format", "b_format"), SCALED)
def test_scaled_mfma(size, a_format, b_format):
    source = "".join(
        kernel(
            f"k{n}_{a}{b}",
            "vec<i32, 8>",
            f"vec<f32, {n * n // 64}>",
            f"mfma_scale_f32_{n}x{n}x{2048 // n}_f8f6f4(a, b, c, {a}, {b}, {a % 4}, scales[ID].x, 2, scales[ID].y)",
        )
        for n, a, b in SCALED
    )
    random = np.random.default_rng(0)
    a, b = (draw(random, (size, 2048 // size), F8F6F4[format_]) for format_ in (a_format, b_format))
    scales = random.integers(124, 131, (64, 2, 4), np.uint8)
    places = accumulator_places("gfx950", size)
    lanes = np.ones((64, size * size // 64), np.float32)

    factors = [factor_lanes("gfx950", matrix, two_runs=bits_of(matrix.dtype) == 8) for matrix in (a, b)]
    run(source, "gfx950", *factors, lanes, scales, name=f"k{size}_{a_format}{b_format}")

    def scaled(matrix, codes):
        return matrix.astype(np.float64) * 2.0 ** (codes.reshape(-1, size).T.repeat(32, axis=1) - 127.0)

    expected = scaled(a, scales[:, 0, a_format % 4]) @ scaled(b, scales[:, 1, 2]).T + 1
    np.testing.assert_array_equal(lanes, expected.astype(np.float32)[places])


@pytest.mark.parametrize("size", [16, 32])
def test_mfma_of_mixed_formats_without_scales(size):
    """LLVM drops scales that are the constant 0."""
    shape = f"f32_{size}x{size}x{2048 // size}_f8f6f4"
    source = kernel(
        "test", "vec<i32, 8>", f"vec<f32, {size * size // 64}>", f"mfma_scale_{shape}(a, b, c, 4, 3, 0, 0, 0, 0)"
    )
    a, b = (draw(np.random.default_rng(format_), (size, 2048 // size), F8F6F4[format_]) for format_ in (4, 3))
    lanes = np.ones((64, size * size // 64), np.float32)
    counts = run(source, "gfx950", factor_lanes("gfx950", a), factor_lanes("gfx950", b), lanes, None)
    assert f"v_mfma_{shape}" in counts.by_opcode
    expected = a.astype(np.float64) @ b.astype(np.float64).T + 1
    np.testing.assert_array_equal(lanes, expected.astype(np.float32)[accumulator_places("gfx950", size)])


def test_integer_wmma_saturates_when_asked():
    call = "wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, true)"
    factor, c = np.full((32, 32), 100, np.int8), np.full((32, 8), 2**31 - 5, np.int32)
    run(kernel("test", "vec<i32, 2>", "vec<i32, 8>", call), "gfx1201", factor, factor, c, None)
    assert (c == 2**31 - 1).all()
