"""What each operator and function of a declaration means, in NumPy.

Operands are Python or NumPy numbers, or arrays of them. Results are int64 or float32. Nothing here
warns or raises: an operation that the checker would refuse, such as a division by zero in an arm
that is not taken, gives some value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats.expr import (
    COMPARISONS,
    ILOGB_RANGE,
    INT32_RANGE,
    PATTERN_FUNCTIONS,
    SMALL_FLOAT_BITS,
    Field,
    Scalar,
)

Number: TypeAlias = Any


class _Dtypes(Mapping[str, np.dtype[Any]]):
    """NumPy's type for each scalar. Importing ml_dtypes takes most of a second, so that waits until one is needed."""

    _NUMPY: ClassVar = {"u8": "u1", "i8": "i1", "u16": "<u2", "i16": "<i2", "u32": "<u4", "f16": "<f2", "f32": "<f4"}
    _NARROW: ClassVar = {
        "bf16": "bfloat16",
        "e4m3": "float8_e4m3fn",
        "e4m3fnuz": "float8_e4m3fnuz",
        "e5m2": "float8_e5m2",
        "e5m2fnuz": "float8_e5m2fnuz",
        "e8m0": "float8_e8m0fnu",
    }

    def __getitem__(self, name: str) -> np.dtype[Any]:
        if name in self._NUMPY:
            return np.dtype(self._NUMPY[name])
        import ml_dtypes

        dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, self._NARROW[name]))
        return dtype

    def __contains__(self, name: object) -> bool:
        return name in self._NUMPY or name in self._NARROW

    def __iter__(self) -> Iterator[str]:
        return iter(self._NUMPY | self._NARROW)

    def __len__(self) -> int:
        return len(self._NUMPY) + len(self._NARROW)


DTYPES = _Dtypes()


def float_info(dtype: np.dtype[Any] | str) -> Any:
    """Returns the `finfo` of a type, or of a name in ml_dtypes, which is imported only for a type that NumPy lacks."""
    if not isinstance(dtype, str) and dtype in (np.float16, np.float32):
        return np.finfo(dtype)
    import ml_dtypes

    finfo: Any = ml_dtypes.finfo
    return finfo(dtype)


def _small_float(exponent_bits: int, mantissa_bits: int) -> NDArray[np.float32]:
    """The values of an OCP microscaling float, which has subnormals and neither infinities nor NaN."""
    exponents, mantissas = np.divmod(np.arange(1 << exponent_bits + mantissa_bits), 1 << mantissa_bits)
    bias = (1 << exponent_bits - 1) - 1
    magnitudes = np.ldexp((exponents > 0) + mantissas / (1 << mantissa_bits), np.maximum(exponents, 1) - bias)
    return np.concatenate([magnitudes, -magnitudes]).astype(np.float32)


# This holds the value of every code, for each function that decodes a small float.
SMALL_FLOATS = {name: _small_float(*bits) for name, bits in SMALL_FLOAT_BITS.items()}


def _round_away(x: Number) -> Number:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _least(a: Number, b: Number) -> Number:
    """Returns the minimum, with -0 less than 0 as on a GPU. NumPy leaves that to the platform."""
    return np.where(a == b, np.where(np.signbit(a), a, b), np.fmin(a, b))


def _ilogb(x: Number) -> Number:
    of_zero, of_non_finite = ILOGB_RANGE
    return np.where(x == 0, of_zero, np.where(np.isfinite(x), np.frexp(x)[1] - 1, of_non_finite))


_UNARY: dict[str, Callable[[Number], Number]] = {"-": np.negative, "~": np.invert, "!": np.logical_not}

_BINARY: dict[str, Callable[[Number, Number], Number]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: np.divide(a, b) if a.dtype == np.float32 else np.floor_divide(a, b),
    "%": np.mod,
    "<<": np.left_shift,
    ">>": np.right_shift,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "^": np.bitwise_xor,
    "&&": np.logical_and,
    "||": np.logical_or,
    **dict(
        zip(COMPARISONS, (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal), strict=True)
    ),
}

_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "bits": lambda value, position, count: (value >> position) & ((1 << count) - 1),
    "int": lambda x: np.clip(np.nan_to_num(x.astype(np.float64)), *INT32_RANGE).astype(np.int64),
    "ilogb": _ilogb,
    "float": lambda x: x.astype(np.float32),
    "ldexp": lambda x, exponent: np.ldexp(x, np.clip(exponent, -512, 512).astype(np.int32)),
    "round": _round_away,
    "rint": np.rint,
    "trunc": np.trunc,
    "floor": np.floor,
    "abs": np.abs,
    "min": _least,
    "max": lambda a, b: -_least(-a, -b),
    **{name: lambda code, values=values: values.take(code, mode="clip") for name, values in SMALL_FLOATS.items()},
    **{name: lambda bits, to=scalar: scalar_value(to, bits) for name, scalar in PATTERN_FUNCTIONS.items()},
}


def number(value: Number) -> Number:
    """Returns `value` as int64 or float32, whichever is its kind."""
    array = np.asarray(value)
    return array.astype(np.int64 if array.dtype.kind in "biu" else np.float32, copy=False)[()]


def _apply(function: Callable[..., Number], *operands: Number) -> Number:
    with np.errstate(all="ignore"):
        return number(function(*map(number, operands)))


def unary(op: str, operand: Number) -> Number:
    return _apply(_UNARY[op], operand)


def binary(op: str, left: Number, right: Number) -> Number:
    return _apply(_BINARY[op], left, right)


def call(function: str, arguments: Sequence[Number]) -> Number:
    return _apply(_FUNCTIONS[function], *arguments)


def fold(op: str, total: Number, value: Number) -> Number:
    """Takes one step of a reduction, which starts from its first value."""
    if op == "extreme":
        return _apply(lambda a, b: np.where(np.abs(b) > np.abs(a), b, a), total, value)
    return binary("+", total, value) if op == "sum" else call(op, (total, value))


def entries(data: NDArray[np.uint8], part: Field) -> NDArray[Any]:
    """Returns a view of one field of blocks [count, bytes], as unsigned integers [count, entries]."""
    return data[:, part.offset : part.offset + part.size].view(f"<u{part.scalar.size}")


def scalar_value(scalar: Scalar, raw: Number) -> Number:
    """Decodes a field's entry from its bits, given as an unsigned integer."""
    with np.errstate(all="ignore"):
        return number(np.asarray(raw).astype(f"<u{scalar.size}").view(DTYPES[scalar.name]))


def scalar_bits(scalar: Scalar, value: Number) -> Number:
    """Encodes a field's entry: a float is rounded to nearest even, and an integer keeps its low bits."""
    with np.errstate(all="ignore"):
        return np.asarray(number(value)).astype(DTYPES[scalar.name]).view(f"<u{scalar.size}")[()]
