"""Deals a launch's tiles to its workgroups: one each, in turn to persistent ones, or in equal shares (stream-K)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program, Schedule
from wavesmith.passes import TilePass
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class ScheduleTiles(TilePass):
    """Wraps the program of one work item in a `tile.for_each`. Its buffers stay outside, and serve every item."""

    name: ClassVar[str] = "schedule-tiles"

    def rewrite(self, program: Program, target: Target) -> list[str]:
        wanted = program.require("tile.distribution", Distribution)
        if len(program.block.arguments) != 1:
            raise error_at(program, "a program that is not yet scheduled takes one work item")
        schedule, (*ops, end) = _schedule(wanted, program, target), program.body
        with tile.before(end):
            if wanted.prefetches:
                tile.create("prefetch")
            if target.has("grid_dependency_wait") and (wanted.prefetches or wanted.resident):
                tile.create("await_launch")
            attributes = {"schedule": schedule, "skips_idle": wanted.may_be_idle or wanted.split_tail}
            given = {key: to_attribute(value) for key, value in attributes.items() if value}
            each = ir.Operation.create("tile.for_each", attributes=given, regions=1)
        body = ir.Block.create_at_start(each.regions[0], [program.block.arguments[0].type])
        last = ir.Operation.create("gpu.yield", ip=ir.InsertionPoint(body))
        # A codebook too serves every item, and is no result of an earlier launch.
        is_early = schedule.kind in ("persistent", "stream_k") or target.has("grid_dependency_wait")
        outside = ("alloc", "load_codebook", "write_codebook") if is_early else ("alloc",)
        for op in (op for op in ops if op.kind not in outside):
            op.op.move_before(last)
        program.block.arguments[0].replace_all_uses_with(body.arguments[0])
        program.block.erase_argument(0)
        program.op.attributes["function_type"] = ir.TypeAttr.get(ir.FunctionType.get([], []))
        program.set("tile.distribution", None)
        for store in program.walk("store"):
            store.set("partial", (schedule.splits > 1 and not schedule.fixup) or None)
            if schedule.fixup:
                with tile.before(store):
                    store.op.operands[0] = tile.value("fixup", store.op.operands[0].type, *store.op.operands)
        return _reasons(schedule, wanted)


def _schedule(wanted: Distribution, program: Program, target: Target) -> Schedule:
    shares = wanted.streamed or wanted.split_tail
    if wanted.splits < 1 + shares or wanted.resident < shares:
        message = "splits must be at least 1, and stream-K needs 2 and a count of resident workgroups"
        raise error_at(program, message + ", as a split tail does" * wanted.split_tail)
    workgroups = wanted.resident * target.rates.cu_count
    if wanted.fixup and wanted.streamed:
        return Schedule("stream_k", wanted.splits, workgroups, wanted.band or None, fixup=True)
    if workgroups and not wanted.split_tail:
        return Schedule("stream_k" if wanted.streamed else "persistent", wanted.splits, workgroups)
    # A route's idle tiles come last, and would all fall to the same XCDs.
    dies = target.rates.dies if wanted.band and target.rates.dies > 1 and not wanted.may_be_idle else None
    return Schedule(
        "split_tail" if workgroups else "grid", wanted.splits, workgroups or None, wanted.band or None, dies
    )


def _reasons(schedule: Schedule, wanted: Distribution) -> list[str]:
    item = f"each of a tile's {schedule.splits} splits" if schedule.splits > 1 else "each tile"
    dealing = {
        "grid": f"a workgroup for {item}",
        "persistent": f"up to {schedule.workgroups} persistent workgroups take {item} in turn",
        "split_tail": f"a workgroup for each tile, but up to {schedule.splits} for those that would fill at most half"
        f" of a last round of {schedule.workgroups}",
        "stream_k": f"stream-K: up to {schedule.workgroups} workgroups take equal shares of all the tiles' iterations",
    }
    early = ["the first weights are fetched into L2 while the launch before still runs"] * wanted.prefetches
    order = [f"bands of {schedule.band} tiles of tokens run together, to share weights in L2"] * (wanted.band > 1)
    order += [f"each of {schedule.dies} XCDs takes consecutive tiles, since it has its own L2"] * bool(schedule.dies)
    if schedule.fixup:
        rounds = f"up to {schedule.workgroups} workgroups take whole rounds of tiles, and share the rest by stream-K"
        return [rounds, "a shared tile's last workgroup adds the others' sums, with no second launch", *order, *early]
    return [dealing[schedule.kind], *order, *early]
