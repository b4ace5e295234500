"""What declarations mean, and the codec's handling of arrays."""

import numpy as np
import pytest

from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.formats.codec import decode, encode, random_blocks
from wavesmith.formats.parser.declarations import parse_format


def value_of(expression, *data, fields="a: i8; b: i8"):
    format = parse_format(f"format f {{ block 1; {fields}; value(i) = {expression} }}")
    return decode(format, np.array(data).astype(np.uint8))[0]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a / 2", -4),
        ("a % 4", 1),
        ("b % -2", -1),
        ("a >> 1", -4),
        ("a / 2.0", -3.5),
        ("1 + b << 2 & 28 | 1", 17),
        ("b & 1 == 1", 1),
        ("-b * ~b + !b", 12),
        ("a < 0 ? b > 5 ? 1 : 2 : 3", 2),
        ("a && b - 3 || 0", 0),
        ("((a << 40) * 3) >> 40", -21),
        ("bits(a, 2, 4)", 14),
        ("ldexp(b, a)", 3 / 128),
        ("e2m1(b & 15) + e2m3(8) + e3m2(63)", 1.5 + 1 - 28),
        ("16777216.0 + b - b", 16777216),
        ("round(a / 2.0) * 100 + rint(2.5) * 10 + trunc(a / 2.0) + floor(-0.5)", -400 + 20 - 3 - 1),
        ("int(a * 1e30)", -(2**31)),
        ("ilogb(a) + ilogb(b - 3)", 2 - 150),
        ("min(a, b) * max(a, 0.5) * abs(a)", -24.5),
        ("0x10 + 0b11 + 1e1 + .5", 29.5),
    ],
)
def test_expressions(expression, expected):
    # 16777219 is no f32: it rounds to 16777220, and 16777217 then to 16777216.
    assert value_of(expression, -7, 3) == expected


def test_an_arm_that_is_not_taken_does_no_harm():
    fields = "table t = [5, 6, 7]; a: u8"
    assert [value_of("a < 3 ? t[a] : 9", code, fields=fields) for code in (2, 3, 255)] == [7, 9, 9]
    assert [value_of("a ? 12 / a : -1", code, fields=fields) for code in (0, 4)] == [-1, 3]


def test_fields_are_little_endian_and_unpadded():
    fields = "a: u8; b: i16; c: u32"
    assert value_of("b", 9, 0xFE, 0xFF, 0, 0, 0, 0, fields=fields) == -2
    assert value_of("c >> 16", 9, 0, 0, 0, 0, 1, 0x80, fields=fields) == 0x8001


def test_the_data_may_choose_an_entry():
    assert [value_of("v[a & 1]", which, 10, 20, fields="a: u8; v: u8[2]") for which in (0, 1)] == [10, 20]


@pytest.mark.parametrize(("scalar", "expected"), [("e4m3", [1, -0.0, 448]), ("e4m3fnuz", [0.5, np.nan, 224])])
def test_ocp_and_fnuz_are_kept_apart(scalar, expected):
    np.testing.assert_equal([value_of("v", code, fields=f"v: {scalar}") for code in (0x38, 0x80, 0x7E)], expected)


def test_nested_reductions_keep_their_indices_apart():
    format = parse_format("""format f {
      block 4  v: f32[2]  value(i) = v[0]
      encode {
        let pair(g) = sum(x[2 * g + j] for j < 2)
        v[j] = j == 0 ? max(pair(j) for j < 2) : extreme(x[k] for k < 4)
      }
    }""")
    values = np.array([[1, -9, 9, 2], [4, 3, 0, -1]])
    assert encode(format, values).view(np.float32).tolist() == [[11, -9], [7, 4]]


def test_leading_dimensions_strides_and_empty_arrays():
    format = builtin("q8_0")
    values = np.random.default_rng(0).standard_normal((2, 3, 64))
    data = encode(format, values)
    assert data.shape == (2, 3, 68)
    np.testing.assert_array_equal(encode(format, np.asfortranarray(values)), data)
    np.testing.assert_array_equal(decode(format, data[:, ::2, :34]), decode(format, data)[:, ::2, :32])
    assert decode(format, encode(format, values[:0])).shape == (0, 3, 64)


@pytest.mark.parametrize(
    ("function", "name", "array", "message"),
    [
        (decode, "q4_0", np.zeros(19, np.uint8), "19 bytes is not a whole number of q4_0 blocks"),
        (decode, "q4_0", np.zeros(18, np.float32), "must be uint8, not float32"),
        (encode, "q4_0", np.zeros(33), "33 elements is not a whole number"),
        (encode, "q4_0", np.zeros(32, complex), "only real numbers"),
        (encode, "q4_k", np.zeros(256), "has no encode clause"),
    ],
)
def test_bad_arrays_are_refused(function, name, array, message):
    with pytest.raises(ArgumentError, match=message):
        function(builtin(name), array)


@pytest.mark.parametrize("name", [name for name in builtin_names() if not builtin(name).tensors])
def test_random_blocks_are_tame_and_varied(name):
    format = builtin(name)
    data = random_blocks(format, (40, 1024), np.random.default_rng(0))
    peaks = np.abs(decode(format, data)).reshape(-1, format.block).max(axis=1)
    assert 0.01 <= peaks.min() <= peaks.max() <= 1
    stretches = data.reshape(-1, max(format.block_bytes, 16 // format.block))
    assert len(np.unique(stretches, axis=0)) > 0.9 * len(stretches)
    np.testing.assert_array_equal(data, random_blocks(format, (40, 1024), np.random.default_rng(0)))


def test_random_blocks_of_a_format_without_a_scale_are_still_random():
    format = parse_format("format f { block 8; qs: i8[8]; value(i) = qs[i] }")
    values = decode(format, random_blocks(format, (500, 8), np.random.default_rng(0)))
    assert len(np.unique(values, axis=0)) > 450
    assert np.abs(values).max() > 100
