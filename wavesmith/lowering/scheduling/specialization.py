"""Warp specialization: producer waves run a loop's copies, and consumer waves all the rest.

Both roles go through the same work items. Stages are counted from the workgroup's start, so the producers run on into
the next item while the consumers store the last.
"""

from __future__ import annotations

import itertools

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.ops import Role
from wavesmith.ir.tile.program import Program, Roles, TileOp, buffer_of, name_of
from wavesmith.lowering.scheduling.chaining import is_chain, rotate_chain
from wavesmith.lowering.scheduling.staging import slices_of

MBARRIER_BYTES = 8
FULL, EMPTY = "full", "empty"
"""The buffers of mbarriers: one of each for every stage of the buffer that has the most slices."""


def own_mbarriers(buffer: TileOp) -> tuple[str, str]:
    """Names the mbarriers of a buffer that has its own, as each has where one matmul feeds another."""
    name = name_of(buffer.result)
    return f"{name}_{FULL}", f"{name}_{EMPTY}"


def specialize(program: Program, roles: Roles, wave_size: int) -> list[str]:
    items = _only(program, "for_each")
    _stage_by_item(items)
    slices, copies = slices_of(loop := _only(items, "scf.for")), list(items.walk("copy"))
    if not slices or any(copy.route not in ("tma", "async") for copy in copies):
        raise error_at(program, "producer waves need copies to make, each via tma or async")
    finest, routes = max(slices, key=lambda each: (each.count, each.buffer.stages)), {copy.route for copy in copies}
    filled = {buffer_of(copy.lds_written[0]): copy.route for copy in copies}
    reasons = [f"{roles.producers} producer waves copy while {roles.consumers} consumer waves multiply"] + [
        f"{name_of(buffer.result)}: {buffer.stages} stage{'s' * (buffer.stages > 1)} of LDS, filled via {route}"
        for buffer, route in filled.items()
    ]
    mbarriers = dict.fromkeys((FULL, EMPTY), finest.buffer.stages)
    if is_chain(loop):
        mbarriers = {name: buffer.stages for buffer in filled for name in own_mbarriers(buffer)}
    with tile.after(program.buffers[-1]):
        for name, stages in mbarriers.items():
            type = tile.tile_type("lds", "mbarrier", 1)
            tile.create("alloc", results=[type], name=name, stages=stages, bytes=MBARRIER_BYTES)
    with tile.before(items):
        producing, consuming = tile.branch(tile.value("is_producer", "i1", consumers=roles.consumers), arms=2)
    with producing:
        tile.create("set_registers", count=roles.producer_registers)
        leader = tile.value("is_leader", "i1", threads=roles.producers * wave_size)
        # One thread asks for a whole tile through TMA. In a chain, it can take a whole wave to find the tiles.
        is_alone = routes == {"tma"} and not is_chain(loop)
        with tile.branch(leader)[0] if is_alone else producing:
            _keep_copies(TileOp(items.op.clone().operation), None if is_alone else leader)
    with consuming:
        tile.create("set_registers", count=roles.consumer_registers, claim=True)
        _keep_arithmetic(own := TileOp(items.op.clone().operation))
    if roles.rotated:
        rotate_chain(_only(own, "scf.for"))
        reasons.append("the first matmul runs an iteration ahead, so that the second hides what lies between them")
    items.op.erase()
    tile.erase_unused(program)
    return reasons


def _only(parent: TileOp, kind: str) -> TileOp:
    if len(found := list(parent.walk(kind))) != 1:
        raise error_at(parent, f"warp specialization needs one {kind} here, and there are {len(found)}")
    return found[0]


def _stage_by_item(items: TileOp) -> None:
    """A copy outside the loop serves a whole work item, so the items take its buffer's stages in turn."""
    for copy in (op for op in items.body if op.kind == "copy"):
        buffer = buffer_of(copy.lds_written[0]).result
        with tile.before(copy):
            stage = tile.stage(buffer, tile.value("items_before", "i32", items.block.arguments[0]), 1, 0)
        buffer.replace_all_uses_except(stage, stage.owner.operation)


def _running_index(items: TileOp, loop: TileOp) -> ir.Value:
    with tile.before(loop):
        earlier = tile.value("iterations_before", "i32", items.block.arguments[0])
    with tile.before(loop.body[0]):
        return tile.add(earlier, loop.block.arguments[0])


def _keep_copies(items: TileOp, leader: ir.Value | None) -> None:
    """The copies of a slice that go via TMA come first. If not all do, only the leader makes those."""
    loop = _only(items, "scf.for")
    slices, index, old = slices_of(loop), _running_index(items, loop), loop.body[1:]
    for _, group in itertools.groupby(slices, key=lambda each: each.number):
        for is_tma, same in itertools.groupby(
            sorted(group, key=lambda each: each.copy.route != "tma"), key=lambda each: each.copy.route == "tma"
        ):
            with (
                tile.before(old[-1]),
                tile.branch(leader)[0] if is_tma and leader is not None else tile.before(old[-1]),
            ):
                for each in same:
                    tile.recreated(each.copy, *list(each.copy.op.operands)[:2], each.stage(index))
    for op in reversed(items.body[items.body.index(loop) + 1 : -1]):
        op.op.erase()
    for position, carried in enumerate(list(loop.block.arguments)[1:]):
        old[-1].op.operands[position] = carried
    for op in (op for op in reversed(old[:-1]) if op.definition.role is not Role.SETUP):
        op.op.erase()
    tile.with_carry(loop, [], [])


def _keep_arithmetic(items: TileOp) -> None:
    """An idle work item has no iterations and stores nothing, so consumers need no branch around their async MMAs."""
    loop = _only(items, "scf.for")
    slices, index = slices_of(loop), _running_index(items, loop)
    items.set("skips_idle", None)
    for each in slices:
        each.read_from_stage(index)
    for copy in list(items.walk("copy")):
        copy.op.erase()
