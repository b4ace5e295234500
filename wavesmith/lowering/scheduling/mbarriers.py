"""The mbarriers that hand each stage from the producer waves to the consumer waves, and back.

One pair, `full` and `empty`, guards all that is copied with one slice. A buffer with fewer slices needs no pair of its
own if it has so many stages that its next is free whenever that of the slice is.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Program, Roles, TileOp, buffer_of, name_of, producer
from wavesmith.lowering.scheduling.specialization import EMPTY, FULL


@dataclass(frozen=True)
class _Ring:
    full: TileOp
    empty: TileOp
    slices: int
    """The slices in one iteration."""

    def mbarrier(self, buffer: TileOp, index: ir.Value, slice: int) -> ir.Value:
        return tile.stage(buffer.result, index, self.slices, slice)


def insert_mbarriers(program: Program, roles: Roles, wave_size: int) -> list[str]:
    loops, buffers = list(program.walk("scf.for")), {name_of(each.result): each for each in program.buffers}
    if len(loops) != 2 or not (copies := list(loops[0].walk("copy"))) or not buffers.keys() >= {FULL, EMPTY}:
        raise error_at(program, "`tile.roles` needs a loop of copies, a loop that reads them, and their mbarriers")
    ring = _Ring(buffers[FULL], buffers[EMPTY], 1 + max(copy.number("slice") for copy in copies))
    _check_depths(ring, copies)
    routes = {buffer_of(copy.lds_written[0]): copy.route for copy in copies}
    has_tma, has_async = ("tma" in routes.values()), ("async" in routes.values())
    arrivals = [has_tma + has_async * roles.producers * wave_size, roles.consumers]
    # The barrier that shows every wave the mbarriers does so for a codebook too.
    with tile.after([*program.buffers, *program.walk("write_codebook")][-1]):
        tile.create("mbarrier_init", ring.full.result, ring.empty.result, arrivals=arrivals)
        tile.create("barrier")
    _guard_copies(ring, loops[0], copies, set(routes.values()), roles.producers * wave_size)
    releasing = _guard_reads(ring, loops[1], routes)
    if has_async:
        with tile.after(TileOp(loops[0].op.parent.operation)):
            # A thread's arrival is sent only while it lives.
            tile.create("commit")
            tile.create("wait", via="async")
    program.set("tile.roles", None)
    return [
        f"{ring.full.stages} pairs of mbarriers: consumers wait until a stage is full, and producers until it is empty",
        releasing,
    ]


def _check_depths(ring: _Ring, copies: list[TileOp]) -> None:
    for copy in copies:
        buffer, slices = buffer_of(copy.lds_written[0]), _stage_of(copy.lds_written[0]).number("scale")
        least = ring.full.stages if slices == ring.slices else 1 - (1 - ring.full.stages) // ring.slices
        if buffer.stages < least or slices not in (1, ring.slices):
            raise error_at(buffer, f"under {ring.full.stages} mbarriers, {name_of(buffer.result)} need {least} stages")


def _stage_of(value: ir.Value) -> TileOp:
    if (stage := producer(value)) is None or stage.kind != "stage":
        raise error_at(value, "producer and consumer waves must reach a buffer through a tile.stage")
    return stage


def _in_body(op: TileOp, loop: TileOp) -> TileOp:
    """Returns the op itself, or the branch of the loop's body that holds it."""
    return op if (parent := TileOp(op.op.parent.operation)) == loop else parent


def _guard_copies(ring: _Ring, loop: TileOp, copies: list[TileOp], routes: set[str], threads: int) -> None:
    """Every slice gets the arrivals of all the ring's routes, even of one by which it has nothing copied."""
    for slice, same in itertools.groupby(copies, key=lambda copy: copy.number("slice")):
        group = list(same)
        index, by_tma = (
            _stage_of(group[0].lds_written[0]).op.operands[1],
            [each for each in group if each.route == "tma"],
        )
        with tile.before(_in_body(_stage_of(group[0].lds_written[0]), loop)):
            tile.create("mbarrier_wait", ring.mbarrier(ring.empty, index, slice), earlier=True)
            full = ring.mbarrier(ring.full, index, slice)
        with tile.after(_in_body(group[-1], loop)):
            if "async" in routes:
                tile.create("mbarrier_arrive", full, after="copies")
            if "tma" in routes and not by_tma:
                tile.create("mbarrier_arrive", full, tile.value("is_leader", "i1", threads=threads))
        for copy in by_tma:
            with tile.before(copy):
                if copy is by_tma[0]:
                    tile.create("mbarrier_expect", full, bytes=sum(each.require("bytes", int) for each in by_tma))
                tile.recreated(copy, *copy.op.operands, full)
        for copy in by_tma:
            copy.op.erase()


def _guard_reads(ring: _Ring, loop: TileOp, routes: dict[TileOp, str]) -> str:
    """Waits for each stage and releases it, and returns when it does that."""
    readers = [op for op in loop.body if op.stages_read]
    if not readers or readers[-1].kind != "mma":
        raise error_at(loop, "consumer waves must end each slice with a tile.mma")
    is_async = readers[-1].flag("async") and not readers[-1].flag("awaited")
    index = _stage_of(readers[0].lds_read[0]).op.operands[1]
    if (running := producer(index)) is None or running.kind != "arith.addi":
        raise error_at(readers[0], "a stage of a ring is counted from tile.iterations_before, plus the loop's index")
    for slice, same in itertools.groupby(readers, key=lambda op: op.number("slice")):
        group = list(same)
        with tile.before(_stage_of(group[0].lds_read[0])):
            tile.create("mbarrier_wait", ring.mbarrier(ring.full, index, slice))
            if any(op.flag("async") and routes.get(buffer_of(op.lds_read[0])) != "tma" for op in group):
                tile.create("proxy_fence")
        if not is_async:
            with tile.after(group[-1]):
                tile.create("mbarrier_arrive", ring.mbarrier(ring.empty, index, slice))
            continue
        with tile.before(group[-1]):
            has_earlier = None if slice else tile.is_not_zero(loop.block.arguments[0])
            tile.create("mbarrier_arrive", ring.mbarrier(ring.empty, index, slice - 1), has_earlier, after="next_step")
    if not is_async:
        return "a stage is released after the MMAs that read it"
    with tile.after(loop):
        for result in loop.op.results:
            awaited = tile.create("await_mma", result, results=[result.type])
            result.replace_all_uses_except(awaited.result, awaited.op)
        count, earlier = loop.op.operands[1], running.op.operands[0]
        tile.create("mbarrier_arrive", ring.mbarrier(ring.empty, tile.add(earlier, count), -1), tile.is_not_zero(count))
    return "a stage is released once the next slice's first MMA has started, when those that read it have ended"
