"""Keeps what the trial of a tile made, so that later passes need not make it again.

Each result is kept under all the IR that it was made from. So a pass gets what it would have made itself, and after
an edit or a plug-in it finds nothing.
"""

from __future__ import annotations

import io
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from mlir import ir

from wavesmith.ir.graph.module import LAUNCH, Launch, operations
from wavesmith.ir.tile.program import Program
from wavesmith.lowering.records import RECORDS, REPORTS, copy_records
from wavesmith.lowering.to_lane.kernel import Lowered

LOWERED: dict[Hashable, list[Lowered]] = {}
"""By `launch_key`: a launch in lane IR."""
INTERLEAVED: dict[Hashable, tuple[Any, list[str]]] = {}
"""By `function_key`: the function after interleaving, and the reasons."""
LLVM: dict[Hashable, str] = {}
"""By `function_key`: the function as LLVM IR."""


def forget() -> None:
    for kept in (LOWERED, INTERLEAVED, LLVM):
        kept.clear()


def launch_key(launch: Launch, program: Program, target: str) -> Hashable:
    """Leaves out the tiles of later launches, which have none yet at the trial."""
    place, function = launch.function.launches.index(launch), launch.function.op.clone(False)
    for number, op in enumerate(op for op in operations(function) if op.name == LAUNCH):
        _remove(op, [*REPORTS, *["tile"] * (number > place)])
    return target, *launch.function.graph.formats.values(), _bytes(function), _bytes(program.op.clone(False))


def function_key(function: Any, target: str) -> Hashable:
    _remove(copy := function.clone(False), RECORDS)
    return target, _bytes(copy)


def copied(pieces: Iterable[Lowered], *, detached: bool = False) -> list[Lowered]:
    """Copies functions of lane IR to the current insertion point, or to none."""
    return [replace(each, function=each.function.clone(False if detached else None).operation) for each in pieces]


def replace_function(old: Any, new: Any) -> Any:
    """Puts a copy of a function in another's place, with that one's reports and plans, and returns the copy."""
    copy = new.clone(ir.InsertionPoint(old)).operation
    copy_records(old, copy)
    old.erase()
    return copy


def _remove(op: Any, keys: Iterable[str]) -> None:
    for key in keys:
        if key in op.attributes:
            del op.attributes[key]


def _bytes(op: Any) -> bytes:
    op.write_bytecode(buffer := io.BytesIO())
    return buffer.getvalue()
