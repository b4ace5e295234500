"""The mbarriers of a loop in which one async matmul feeds another. Its buffers are read at different times, so each has
a pair of its own, and a stage goes back to the producers as soon as the MMAs that read it have ended.
"""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Program, Roles, TileOp, buffer_of, name_of, producer
from wavesmith.lowering.scheduling.specialization import own_mbarriers


@dataclass(frozen=True)
class _Pair:
    full: TileOp
    empty: TileOp
    route: str


Pairs = dict[TileOp, _Pair]


def has_own_mbarriers(program: Program) -> bool:
    names = {name_of(each.result) for each in program.buffers}
    return any(names.issuperset(own_mbarriers(each)) for each in program.buffers)


def insert_chain_mbarriers(program: Program, roles: Roles, wave_size: int) -> list[str]:
    copies, items = list(program.walk("copy")), list(program.walk("for_each"))
    if len(items) != 2:
        raise error_at(program, "`tile.roles` needs a tile.for_each of copies, and one that reads them")
    pairs = {buffer_of(copy.lds_written[0]): _pair(program, copy) for copy in copies}
    with tile.after(program.buffers[-1]):
        for pair in pairs.values():
            arrivals = [1 if pair.route == "tma" else roles.producers * wave_size, roles.consumers]
            tile.create("mbarrier_init", pair.full.result, pair.empty.result, arrivals=arrivals)
        tile.create("barrier")
    for copy in copies:
        _guard_copy(copy, pairs[buffer_of(copy.lds_written[0])])
    if any(pair.route == "async" for pair in pairs.values()):
        with tile.after(items[0]):
            # A thread's arrival is sent only while it lives.
            tile.create("commit")
            tile.create("wait", via="async")
    reasons = [f"mbarriers for each stage of {', '.join(name_of(buffer.result) for buffer in pairs)}"]
    reasons.append("an MMA is awaited where its sums are first used, and its stage is released there")
    _guard_reads(items[1], pairs)
    if roles.ping_pong:
        _take_turns(items[1], roles.consumers // roles.ping_pong, roles.ping_pong * wave_size)
        reasons.append(f"ping-pong: groups of {roles.ping_pong} waves take turns to start an iteration's MMAs")
    program.set("tile.roles", None)
    return reasons


def _pair(program: Program, copy: TileOp) -> _Pair:
    buffer, named = buffer_of(copy.lds_written[0]), {name_of(each.result): each for each in program.buffers}
    full, empty = (named.get(name) for name in own_mbarriers(buffer))
    if full is None or empty is None or not full.stages == empty.stages == buffer.stages:
        raise error_at(buffer, f"each stage of {name_of(buffer.result)} needs an mbarrier `full` and one `empty`")
    return _Pair(full, empty, copy.route)


def _stage_of(value: ir.Value) -> TileOp:
    if (stage := producer(value)) is None or stage.kind != "stage":
        raise error_at(value, "producer and consumer waves must reach a buffer through a tile.stage")
    return stage


def _beside(value: ir.Value, mbarriers: TileOp) -> ir.Value:
    """Returns the mbarrier that belongs to a stage."""
    stage = _stage_of(value)
    return tile.stage(mbarriers.result, stage.op.operands[1], stage.number("scale"), stage.number("offset"))


def _guard_copy(copy: TileOp, pair: _Pair) -> None:
    with tile.before(copy):
        tile.create("mbarrier_wait", _beside(copy.lds_written[0], pair.empty), earlier=True)
        full = _beside(copy.lds_written[0], pair.full)
        if copy.route == "tma":
            tile.create("mbarrier_expect", full, bytes=copy.require("bytes", int))
            tile.recreated(copy, *copy.op.operands, full)
        else:
            tile.recreated(copy, *copy.op.operands)
            tile.create("mbarrier_arrive", full, after="copies")
    copy.op.erase()


def _await_full(stage: ir.Value, pairs: Pairs) -> None:
    if (pair := pairs.get(buffer_of(stage))) is None:
        raise error_at(stage, f"no producer wave fills {name_of(stage)}")
    tile.create("mbarrier_wait", _beside(stage, pair.full))
    if pair.route != "tma":
        tile.create("proxy_fence")


def _release(stage: ir.Value, pairs: Pairs) -> None:
    tile.create("mbarrier_arrive", _beside(stage, pairs[buffer_of(stage)].empty))


def _guard_reads(items: TileOp, pairs: Pairs) -> None:
    loops = [op for op in items.body if op.kind == "scf.for"]
    # The stages that a loop reads in every iteration are held until it ends.
    held = {
        stage: loop
        for loop in loops
        for op in loop.body
        for stage in op.lds_read
        if _stage_of(stage).op.parent == items.op
    }
    for stage, loop in held.items():
        first = next(op for op in items.body if op == loop or stage in op.lds_read)
        with tile.before(first):
            _await_full(stage, pairs)
        with tile.after(loop):
            _release(stage, pairs)
    # A stage that both matmuls read is held until the second, which adds to sums, has ended.
    reread = {buffer_of(stage) for op in items.walk("mma") if op.operand("sums") for stage in op.lds_read}
    for parent in (items, *loops):
        in_flight: list[TileOp] = []
        for op in parent.body:
            while any(each.result in list(op.op.operands) for each in in_flight):
                mma = in_flight.pop(0)
                with tile.before(op):
                    awaited = tile.create("await_mma", mma.result, results=[mma.result.type], pending=len(in_flight))
                    mma.result.replace_all_uses_except(awaited.result, awaited.op)
                    for stage in (each for each in mma.lds_read if each not in held):
                        if mma.operand("sums") or buffer_of(stage) not in reread:
                            _release(stage, pairs)
            if op.lds_read and not op.flag("async"):
                raise error_at(op, "here only an async tile.mma can read a stage")
            with tile.before(op):
                for stage in (each for each in op.lds_read if each not in held):
                    _await_full(stage, pairs)
            in_flight += [op] * bool(op.lds_read)


def _take_turns(items: TileOp, groups: int, threads: int) -> None:
    """While one group's MMAs run, the others do the work between theirs."""
    with tile.before(items):
        tile.create("pass_turn", first=True, groups=groups, threads=threads)
    for loop in items.walk("scf.for"):
        mmas = list(loop.walk("mma"))
        with tile.before(mmas[0]):
            tile.create("await_turn", groups=groups, threads=threads)
        with tile.after(mmas[-1]):
            tile.create("pass_turn", groups=groups, threads=threads)
