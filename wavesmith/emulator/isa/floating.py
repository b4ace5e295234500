"""Vector floating-point arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from wavesmith.emulator.faults import Array
from wavesmith.emulator.isa import numbers
from wavesmith.emulator.isa import operands as ops
from wavesmith.emulator.isa.float_mode import under_mode
from wavesmith.emulator.isa.instruction import Execute, Instruction, decodes
from wavesmith.emulator.isa.numbers import maximum_number, minimum_number
from wavesmith.emulator.isa.vector import define


def minimum(a: Array, b: Array) -> Array:
    """Returns the smaller of two floats, or NaN if either is one."""
    return np.where((a != a) | (b != b), a + b, minimum_number(a, b))


def maximum(a: Array, b: Array) -> Array:
    return np.where((a != a) | (b != b), a + b, maximum_number(a, b))


def _median(a: Array, b: Array, c: Array) -> Array:
    low = minimum_number(a, b)
    median = maximum_number(low, minimum_number(maximum_number(a, b), c))
    return np.where((a != a) | (b != b) | (c != c), minimum_number(low, c), median)


def _chained(first: ops.Function, second: ops.Function) -> ops.Function:
    return lambda a, b, c: second(first(a, b), c)


def _fraction(below_one: float) -> ops.Function:
    return lambda a: np.minimum(a - np.floor(a), below_one)


def _scale(a: Array, exponent: Array) -> Any:
    return np.ldexp(a.astype(np.float64), np.clip(exponent, -4096, 4096))


for _type, _numpy_type in (("f16", np.float16), ("f32", np.float32), ("f64", np.float64)):
    _unary, _binary = f"{_type} <- {_type}", f"{_type} <- {_type} {_type}"
    _integer = "i16" if _type == "f16" else "i32"
    define(f"v_add_{_type}", _binary, np.add)
    define(f"v_mul_{_type}", _binary, np.multiply)
    define(f"v_min_{_type} v_min_num_{_type}", _binary, minimum_number)
    define(f"v_max_{_type} v_max_num_{_type}", _binary, maximum_number)
    define(f"v_minimum_{_type}", _binary, minimum)
    define(f"v_maximum_{_type}", _binary, maximum)
    define(f"v_floor_{_type}", _unary, np.floor)
    define(f"v_ceil_{_type}", _unary, np.ceil)
    define(f"v_trunc_{_type}", _unary, np.trunc)
    define(f"v_rndne_{_type}", _unary, np.rint)
    define(f"v_fract_{_type}", _unary, _fraction(1 - float(np.finfo(_numpy_type).epsneg)))
    define(f"v_ldexp_{_type}", f"{_type} <- {_type} {_integer}", _scale)
    define(f"v_frexp_mant_{_type}", _unary, lambda a: np.frexp(a)[0])
    define(f"v_frexp_exp_{_integer}_{_type}", f"{_integer} <- {_type}", lambda a: np.frexp(a)[1] * np.isfinite(a))

for _type, _fma in (("f16", numbers.fma_f16), ("f32", numbers.fma)):
    _binary, _ternary = f"{_type} <- {_type} {_type}", f"{_type} <- {_type} {_type} {_type}"
    define(f"v_sub_{_type}", _binary, np.subtract)
    define(f"v_subrev_{_type}", _binary, numbers.subtract_reversed)
    define(f"v_fma_{_type} v_fmaak_{_type} v_fmamk_{_type}", _ternary, _fma, keeps_high=True)
    define(f"v_fmac_{_type}", _ternary, _fma, accumulates=True, keeps_high=True)
    for _name, _function in {
        "min3": _chained(minimum_number, minimum_number),
        "max3": _chained(maximum_number, maximum_number),
        "minmax": _chained(minimum_number, maximum_number),
        "maxmin": _chained(maximum_number, minimum_number),
        "med3": _median,
    }.items():
        define(f"v_{_name}_{_type} v_{_name}_num_{_type}", _ternary, _function, keeps_high=True)
    define(f"v_minimum3_{_type}", _ternary, _chained(minimum, minimum))
    define(f"v_maximum3_{_type}", _ternary, _chained(maximum, maximum))
    define(f"v_minimummaximum_{_type}", _ternary, _chained(minimum, maximum))
    define(f"v_maximumminimum_{_type}", _ternary, _chained(maximum, minimum))


def _unfused(a: Array, b: Array, c: Array) -> Array:
    """Rounds the product too, and flushes denormals whatever the mode. LLVM divides integers with it on gfx90a."""
    return numbers.flush(numbers.flush(numbers.flush(a) * numbers.flush(b)) + numbers.flush(c))


define("v_mad_f32 v_madak_f32 v_madmk_f32", "f32 <- f32 f32 f32", _unfused)
define("v_mac_f32", "f32 <- f32 f32 f32", _unfused, accumulates=True)
define("v_fma_f64", "f64 <- f64 f64 f64", numbers.fma_f64)
define("v_fmac_f64", "f64 <- f64 f64 f64", numbers.fma_f64, accumulates=True)
define("v_fma_legacy_f16", "f16 <- f16 f16 f16", numbers.fma_f16)
define("v_mul_legacy_f32 v_mul_dx9_zero_f32", "f32 <- f32 f32", lambda a, b: np.where((a == 0) | (b == 0), 0, a * b))

# The hardware approximates these to about one unit in the last place. Here they are correctly rounded.
_TRANSCENDENTALS: dict[str, Callable[[Array], Array]] = {
    "rcp": lambda a: 1 / a,
    "rsq": lambda a: 1 / np.sqrt(a),
    "sqrt": np.sqrt,
    "exp": np.exp2,
    "log": np.log2,
    "sin": lambda turns: np.sin(2 * np.pi * np.fmod(turns, 1)),
    "cos": lambda turns: np.cos(2 * np.pi * np.fmod(turns, 1)),
}


def _in_double(function: Callable[[Array], Array]) -> ops.Function:
    return lambda a: function(a.astype(np.float64))


def _without_denormals(function: Callable[[Array], Array]) -> ops.Function:
    return lambda a: numbers.flush(function(numbers.flush(a).astype(np.float64)).astype(np.float32))


def _on_scalars(type_name: str, function: ops.Function) -> Callable[[Instruction], Execute]:
    """RDNA 4 can run a transcendental on scalar registers."""

    def decode(instruction: Instruction) -> Execute:
        destination, source = instruction.expect(2)
        type_, operand = ops.TYPES[type_name], ops.parse_operand(source)
        reader = ops.typed(ops.read_bits(instruction, operand.text, type_), operand, type_)
        moded = under_mode(instruction, function, [type_name], type_name)
        return ops.compose(moded, [reader], ops.write(instruction, destination, type_, vector=False))

    return decode


for _name, _exact in _TRANSCENDENTALS.items():
    _single = _in_double(_exact) if _name in ("sin", "cos") else _without_denormals(_exact)
    for _type, _function in (("f32", _single), ("f16", _in_double(_exact))):
        define(f"v_{_name}_{_type}", f"{_type} <- {_type}", _function)
        decodes("valu", f"v_s_{_name}_{_type}")(_on_scalars(_type, _function))
for _name in ("rcp", "rsq", "sqrt"):
    define(f"v_{_name}_f64", "f64 <- f64", _TRANSCENDENTALS[_name])
define("v_rcp_iflag_f32", "f32 <- f32", _without_denormals(_TRANSCENDENTALS["rcp"]))
