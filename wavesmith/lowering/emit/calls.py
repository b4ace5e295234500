"""Finds the target's instruction for an op of the `lane` dialect, and reads its argument list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wavesmith.errors import CompileError
from wavesmith.ir.lane.builder import BESIDE_MMAS, SELDOM
from wavesmith.ir.lane.value import Type
from wavesmith.targets.instruction import Instruction
from wavesmith.targets.target import Target


class Argument(NamedTuple):
    """An operand of the op, reinterpreted if `type` is set, and passed entry by entry if `spread`."""

    operand: int
    type: Type | None
    spread: bool


class Short(int):
    """A constant argument of 16 bits."""


def instruction_name(op: Any) -> str:
    form = f"_{op.attributes['form'].value}" if "form" in op.attributes else ""
    return f"{op.name.removeprefix('lane.')}{form}"


def instruction_for(op: Any, target: Target) -> Instruction:
    if not target.has(name := instruction_name(op)):
        raise CompileError(f"{target.name} has no instruction '{name}', which this lane IR uses")
    return target.instructions[name]


def arguments(instruction: Instruction) -> Iterator[Argument | bool | int]:
    for text in instruction.arguments:
        if match := re.fullmatch(r"([$*])(\d)(?::(\w+?)(?:x(\d+))?)?", text):
            yield Argument(int(match[2]), Type(match[3], int(match[4] or 1)) if match[3] else None, match[1] == "*")
        elif text.endswith(":i16"):
            yield Short(text.removesuffix(":i16"))
        else:
            yield text == "true" if text in ("true", "false") else int(text, 0)


def operations(block: Any) -> Iterator[Any]:
    """Yields every op in a block and in its regions, in order."""
    for view in block:
        yield (op := view.operation)
        # Most ops have no regions, and an iterator costs more than a count.
        for region in op.regions or ():
            for inner in region:
                yield from operations(inner)


def is_seldom(op: Any) -> bool:
    """Whether an op is a branch whose first arm should lie outside the usual path."""
    return bool(op.name == "scf.if" and SELDOM in op.attributes)


def unwanted_feature(function: Any, target: Target) -> str:
    """Returns the target feature that a function is faster without, if there is one."""
    return target.exclusive_feature if BESIDE_MMAS in function.attributes else ""


def least_waves_per_simd(target: Target) -> int:
    """Returns the occupancy at which LLVM gives a wave just the registers that the target's data allows it."""
    registers = target.registers
    return registers.per_simd // (-(-registers.per_wave // registers.granule) * registers.granule)
