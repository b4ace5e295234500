"""Makes one `gpu.func` of several, in which the workgroup's number selects the one to run."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Sequence
from typing import Any

from mlir import ir

from wavesmith.ir.lane.builder import MEMBER, NAME, UNVECTORIZED, Builder, new_function
from wavesmith.ir.lane.value import I32, SHARED, Value
from wavesmith.lowering.emit.calls import operations
from wavesmith.lowering.records import copy_records
from wavesmith.lowering.to_lane.memory import WIDEST
from wavesmith.runtime import expression
from wavesmith.runtime.manifest import Launch, Parameter, Scalar


def merge(symbol: str, launches: Sequence[Launch], functions: Sequence[Any]) -> Launch:
    """Replaces the functions of independent launches with equal blocks by one, and returns its launch.

    Each function becomes the first arm of a branch, which takes its name and its records.
    """
    ends = list(itertools.accumulate((each.grid[0] for each in launches), expression.add))
    with functions[0].context, functions[0].location, ir.InsertionPoint(functions[0]):
        described: dict[Parameter, tuple[Any, Any]] = {}
        for launch, function in zip(launches, functions, strict=True):
            types = (argument.type for argument in _body(function).arguments)
            own = zip(types, function.attributes["arg_attrs"], strict=True)
            described |= zip(launch.parameters, own, strict=True)
        for computed in (each for each in ends if not isinstance(each, int)):
            named = ir.DictAttr.get({NAME: ir.StringAttr.get("workgroups_until")})
            described.setdefault(Scalar(computed), (ir.Type.parse(str(I32)), named))
        merged = new_function(symbol, launches[0].block[0], list(described.values()))
        if any(UNVECTORIZED in each.attributes for each in functions):
            merged.attributes[UNVECTORIZED] = ir.UnitAttr.get()

        builder, arguments = Builder(_body(merged)), dict(zip(described, _body(merged).arguments, strict=True))
        _share_lds(builder, functions)
        workgroup, start = builder.position("gpu.block_id").named("merged_workgroup"), builder.constant(0)
        with contextlib.ExitStack() as later_arms:
            for launch, function, until in zip(launches, functions, ends, strict=True):
                given = arguments.get(Scalar(until))
                end = builder.constant(until) if isinstance(until, int) else Value(builder, given, I32)
                own_arm, later_arm = builder.either(workgroup < end)
                with own_arm:
                    own_arguments = [arguments[each] for each in launch.parameters]
                    branch = _inline(builder, function, own_arguments, workgroup - start)
                branch.attributes[MEMBER] = function.attributes["sym_name"]
                copy_records(function, branch)
                if function is not functions[-1]:
                    later_arms.enter_context(later_arm)
                start = end
        builder.finish()
    for function in functions:
        function.erase()
    return Launch(symbol, (ends[-1], 1, 1), launches[0].block, tuple(described))


def _body(function: Any) -> Any:
    return function.regions[0].blocks[0]


def _named(function: Any, name: str) -> list[Any]:
    return [op for op in operations(_body(function)) if op.name == name]


def _share_lds(builder: Builder, functions: Sequence[Any]) -> None:
    """A workgroup runs one member, so the first regions of all members are one region, as are the second ones."""
    for number, row in enumerate(itertools.zip_longest(*(_named(each, "lane.shared") for each in functions))):
        regions = [op for op in row if op is not None]
        size = math.ceil(max(op.attributes["bytes"].value for op in regions) / WIDEST) * WIDEST
        shared = builder.pure("lane.shared", SHARED, bytes=size, **{NAME: f"lds{number}"})
        for op in regions:
            op.result.replace_all_uses_with(shared.handle)
            op.erase()


def _inline(builder: Builder, function: Any, arguments: Sequence[Any], workgroup: Value) -> Any:
    """Moves a function's ops into the open arm of a branch, and returns the branch."""
    for old, new in zip(_body(function).arguments, arguments, strict=True):
        old.replace_all_uses_with(new)
    for op in _named(function, "gpu.block_id"):
        for cast in [use.owner for use in op.result.uses]:
            cast.result.replace_all_uses_with(workgroup.named("workgroup").handle)
            cast.erase()
        op.erase()
    return builder.take([view.operation for view in _body(function)][:-1])
