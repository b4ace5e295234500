"""Warpgroup MMAs as inline PTX: LLVM has no intrinsic for wgmma with an operand in registers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mlir import ir
from mlir.dialects import arith, llvm

from wavesmith.formats.unpack.operands import INTEGERS, PER_WORD
from wavesmith.lowering.emit.vectors import entries, from_struct, struct_type
from wavesmith.targets.target import Target

# A descriptor counts in 16 bytes. It has the start, the panels' distance, that of groups of 8 rows, and the swizzle.
_UNIT, _PANEL_AT, _GROUP_AT, _SWIZZLE_128 = 16, 16, 32, 1 << 62
_GROUP_BYTES = 1024
_WORDS_A_STEP = 4


def start(op: Any, target: Target) -> Any:
    """Emits one statement, so that LLVM moves no write of these registers between its fence and its MMAs."""
    is_in_lds, accumulators = "a_steps" in op.attributes, [entry for each in op.operands[2:] for entry in entries(each)]
    words = _descriptors(op, 0, "a_steps") if is_in_lds else entries(op.operands[0])
    (count,), transposed = op.result.type.shape, op.attributes["transposed"].value
    descriptors = _descriptors(op, 1, "steps")
    matrix = target.matrix(op.attributes["form"].value)
    # Only floats can be negated, and only those of 16 bits transposed.
    transposing = [*[0] * is_in_lds, transposed] * (PER_WORD[matrix.operand] == 2)
    options = "".join(f", {each}" for each in [1, 1] * (matrix.operand not in INTEGERS) + transposing)
    mnemonic = matrix.assembly.format(n=2 * count)
    first_word, lines = count + len(accumulators), []
    for step in range(len(descriptors)):
        a, adds = _names(first_word + step * _WORDS_A_STEP, _WORDS_A_STEP), int(bool(step or accumulators))
        b = f"${first_word + len(words) + step}"
        a = f"${first_word + step}" if is_in_lds else a
        lines.append(f"{mnemonic} {_names(0, count)}, {a}, {b}, {adds}{options};")
    text = "\n\t".join(["wgmma.fence.sync.aligned;", *lines, "wgmma.commit_group.sync.aligned;"])
    inputs = [*map(str, range(len(accumulators))), *("l" if is_in_lds else "r") * len(words), *"l" * len(descriptors)]
    return _statement(op.result.type, text, [*accumulators, *words, *descriptors], inputs)


def wait(op: Any) -> Any:
    sums, text = entries(op.operands[0]), f"wgmma.wait_group.sync.aligned {op.attributes['pending'].value};"
    return _statement(op.result.type, text, sums, [str(place) for place in range(len(sums))])


def _descriptors(op: Any, operand: int, steps: str) -> list[Any]:
    i64 = ir.IntegerType.get_signless(64)
    fields = op.attributes["panel"].value // _UNIT << _PANEL_AT | _GROUP_BYTES // _UNIT << _GROUP_AT | _SWIZZLE_128
    address = arith.andi(llvm.PtrToIntOp(i64, op.operands[operand]).result, arith.constant(i64, _UNIT * (1 << 14) - 1))
    units = arith.divui(address, arith.constant(i64, _UNIT))
    return [arith.addi(units, arith.constant(i64, fields + offset // _UNIT)) for offset in op.attributes[steps]]


def _names(first: int, count: int) -> str:
    return "{" + ", ".join(f"${first + place}" for place in range(count)) + "}"


def _statement(type: Any, text: str, operands: Sequence[Any], inputs: Sequence[str]) -> Any:
    result = "=f" if type.element_type == ir.F32Type.get() else "=r"
    constraints = ",".join([*[result] * type.shape[0], *inputs, "~{memory}"])
    statement = llvm.InlineAsmOp(struct_type(type), list(operands), text, constraints, has_side_effects=True)
    return from_struct(statement.result, type)
