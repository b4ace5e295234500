"""How HIP C++ spells the types, constants and pure ops of lane IR."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from mlir import ir

from wavesmith.errors import CompileError
from wavesmith.ir.lane.value import FLOAT_PREDICATES, INTEGER_PREDICATES, Type

# Integers are unsigned, so that they wrap as they do in the IR.
SCALARS = {
    "bool": "bool",
    "u8": "unsigned char",
    "u16": "unsigned short",
    "u32": "unsigned",
    "u64": "unsigned long long",
    "i8": "signed char",
    "i16": "short",
    "i32": "int",
    "i64": "long long",
    "f16": "_Float16",
    "bf16": "__bf16",
    "f32": "float",
}
ATOM, UNARY, PRODUCT, SUM, MIXED = range(5)
"""How loosely an expression binds. Shifts, masks and comparisons are all MIXED, so they get parentheses."""

_OPERATORS = {
    "mul": ("*", PRODUCT),
    "div": ("/", PRODUCT),
    "rem": ("%", PRODUCT),
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "shl": ("<<", MIXED),
    "shr": (">>", MIXED),
    "and": ("&", MIXED),
    "or": ("|", MIXED),
    "xor": ("^", MIXED),
}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FUNCTIONS = {
    "math.fma": "__builtin_elementwise_fma",
    "math.ctpop": "__builtin_popcount",
    "math.absf": "__builtin_fabsf",
    "math.copysign": "__builtin_copysignf",
    "math.trunc": "__builtin_truncf",
    "math.floor": "__builtin_floorf",
    "math.roundeven": "__builtin_roundevenf",
    "arith.maxnumf": "__builtin_fmaxf",
    "arith.minnumf": "__builtin_fminf",
}
_CONVERSIONS = ("extf", "truncf", "extui", "trunci", "uitofp", "fptoui", "index_castui", "extsi", "sitofp", "fptosi")


class Text(NamedTuple):
    code: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        """Returns the code as an operand that may bind no more loosely than `binding`."""
        return self.code if self.binding <= binding else f"({self.code})"


@functools.cache
def type_name(type: Any, *, signed: bool = False) -> str:
    """Spells an MLIR type or a `Type`."""
    text = str(type)
    if text.startswith("!llvm.ptr"):
        return "u8*"
    if text in ("i1", "index"):
        return "bool" if text == "i1" else "u32"
    match = re.fullmatch(r"(?:vector<(\d+)x)?([a-z]+)(\d+)>?", text)
    if match is None or f"{match[2]}{match[3]}" not in SCALARS:
        raise CompileError(f"the HIP printer has no spelling for the type {text}")
    kind = "u" if match[2] == "i" and not signed else match[2]
    return f"{kind}{match[3]}" + (f"x{match[1]}" if match[1] else "")


def literal(op: Any) -> Text:
    attribute, name = op.attributes["value"], type_name(op.result.type)
    if isinstance(attribute, ir.DenseElementsAttr):
        scalar = name.partition("x")[0]
        if attribute.is_splat:
            return Text(f"{name}({_scalar(attribute.get_splat_value().value, scalar)})")
        return Text(f"{name}{{{', '.join(_scalar(each, scalar) for each in _entries(attribute))}}}")
    code = _scalar(attribute.value, name)
    return Text(code, UNARY if code.startswith("-") else ATOM)


def _entries(attribute: Any) -> list[Any]:
    """MLIR's bindings index no vector of 16-bit floats, so each entry is read back from its text."""
    texts = str(attribute).removeprefix("dense<[").partition("]")[0].split(", ")
    return [ir.Attribute.parse(f"{each} : {attribute.type.element_type}", attribute.context).value for each in texts]


def _scalar(value: Any, name: str) -> str:
    if name == "bool":
        return "true" if value else "false"
    if name.startswith("u"):
        value %= 1 << int(name[1:])
        digits = f"{value:#010x}" if value >= 1 << 16 else str(value)
        return {"u32": f"{digits}u", "u64": f"{digits}ull"}.get(name, f"{name}({digits})")
    if math.isfinite(value):
        code = f"{np.float32(value)}f"
    else:
        code = '__builtin_nanf("")' if math.isnan(value) else "-" * (value < 0) + "__builtin_inff()"
    return code if name == "f32" else f"{name}({code})"


def call(function: str, operands: Sequence[Text]) -> Text:
    return Text(f"{function}({', '.join(operand.code for operand in operands)})")


def bit_cast(type: Any | Type, operand: Text, *, signed: bool = False) -> Text:
    return call(f"as<{type_name(type, signed=signed)}>", [operand])


def expression(op: Any, operands: list[Text]) -> Text:
    """Spells a pure upstream op."""
    name, type = op.name, op.result.type
    if name in _FUNCTIONS:
        return call(_FUNCTIONS[name], operands)
    match name:
        case "gpu.thread_id" | "gpu.block_id":
            return Text(f"__builtin_amdgcn_{'workitem' if name == 'gpu.thread_id' else 'workgroup'}_id_x()")
        case "llvm.bitcast":
            return bit_cast(type, operands[0])
        case "llvm.getelementptr":
            offset = operands[1] if operands[1:] else Text(str(op.attributes["rawConstantIndices"][0]), UNARY)
            return _infix(operands[0], "+", offset, SUM)
        case "llvm.intr.fshr" if op.operands[0] == op.operands[1]:
            return call("__builtin_rotateright32", operands[1:])
        case "llvm.intr.ctpop":
            return call(type_name(type), [call("__builtin_popcountg", operands)])
        case "vector.extract":
            return Text(f"{operands[0].within(ATOM)}[{op.attributes['static_position'][0]}]")
        case "vector.from_elements":
            return Text(f"{type_name(type)}{{{', '.join(operand.code for operand in operands)}}}")
        case "vector.broadcast":
            return call(type_name(type), operands)
        case "arith.select":
            return Text("{} ? {} : {}".format(*(operand.within(SUM) for operand in operands)), MIXED)
        case "arith.negf":
            return Text(f"-{operands[0].within(ATOM)}", UNARY)
        case "arith.cmpi" | "arith.cmpf":
            return _comparison(op, operands)
    kind = name.removeprefix("arith.")
    if kind in _CONVERSIONS:
        return _conversion(op, kind, operands[0])
    parts = re.fullmatch(r"(mul|div|rem|add|sub|shl|shr|and|or|xor|min|max)(i|ui|si|f)", kind)
    if parts is None:
        raise CompileError(f"the HIP printer has no spelling for {name}")
    if kind in ("minsi", "maxsi") and type_name(type) == "u32":
        return call(f"signed_{parts[1]}", operands)
    if parts[2] == "si":
        operands = [_signed(type, operand) for operand in operands]
    if parts[1] in _OPERATORS:
        symbol, binding = _OPERATORS[parts[1]]
        result = _infix(operands[0], symbol, operands[1], binding)
    else:
        result = call(f"__builtin_elementwise_{parts[1]}", operands)
    return call(type_name(type), [result]) if parts[2] == "si" else result


def _infix(left: Text, symbol: str, right: Text, binding: int) -> Text:
    limits = (UNARY, UNARY) if binding == MIXED else (binding, binding - 1)
    return Text(f"{left.within(limits[0])} {symbol} {right.within(limits[1])}", binding)


def _signed(type: Any, operand: Text) -> Text:
    if re.fullmatch(r"\d+u", operand.code):
        return Text(operand.code[:-1])
    return call(type_name(type, signed=True), [operand])


def _comparison(op: Any, operands: list[Text]) -> Text:
    number = op.attributes["predicate"].value
    if op.name == "arith.cmpf":
        predicate = {code: name for name, code in FLOAT_PREDICATES.items()}.get(number)
        if predicate is None:
            raise CompileError(f"the HIP printer has no spelling for float predicate {number}")
    elif (predicate := INTEGER_PREDICATES[number]).startswith("s"):
        operands = [_signed(op.operands[0].type, operand) for operand in operands]
    return Text(f"{operands[0].within(SUM)} {_RELATIONS[predicate[-2:]]} {operands[1].within(SUM)}", MIXED)


def _conversion(op: Any, kind: str, operand: Text) -> Text:
    type = op.result.type
    if kind == "index_castui":
        return operand
    if isinstance(type, ir.VectorType):
        return Text(f"__builtin_convertvector({operand.code}, {type_name(type)})")
    if kind in ("extsi", "sitofp"):
        operand = _signed(op.operands[0].type, operand)
    return call(type_name(type), [_signed(type, operand) if kind == "fptosi" else operand])
