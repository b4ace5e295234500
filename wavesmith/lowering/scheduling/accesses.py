"""The order in which a program reaches the stages of its buffers, found by running it for a few iterations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile.program import Program, Schedule, TileOp, buffer_of, producer


@dataclass(frozen=True, eq=False)
class Gap:
    """The place before an op, where a barrier could stand."""

    op: TileOp
    in_loop: bool
    is_preferred: bool
    """Whether a step's loads start here. A barrier then holds up no load that is in flight."""


@dataclass(frozen=True)
class Access:
    buffer: TileOp
    stage: int
    writes: bool
    part: str
    """Writes of different parts of a stage do not meet."""
    route: str | None
    """The route of a copy that is still in flight after its op."""
    batch: int
    """How many batches of such copies have been started, this one's included."""
    region: str | None = None
    """The region of LDS that it lies in, if another buffer lies there at another time."""

    def races_with(self, other: Access) -> bool:
        if self.buffer != other.buffer:
            return self.region is not None and self.region == other.region and (self.writes or other.writes)
        meets = self.part == other.part if self.writes and other.writes else self.writes or other.writes
        return meets and self.stage == other.stage


@dataclass(frozen=True)
class _Use:
    buffer: TileOp
    stages: int
    index: ir.Value | None
    scale: int
    offset: int
    writes: bool
    part: str


@dataclass
class _Node:
    """What the IR says of one op, read once."""

    gap: Gap
    kind: str
    uses: list[_Use]
    route: str | None
    starts_batch: bool
    repeats: int = 1
    body: list[_Node] = field(default_factory=list)


class Accesses:
    def __init__(self, program: Program) -> None:
        self._nodes = _nodes(program.body, in_loop=False)
        # Buffers that share a region at once, as those of a ring do, have offsets that keep them apart.
        self._regions = {
            buffer: regions
            for buffer in program.buffers
            if not buffer.number("offset") and (regions := buffer.get("regions", list[str]))
        }
        self.longest = 2 * max((buffer.stages for buffer in program.buffers), default=0) + 1
        """The loop iterations that are enough to show every hazard, since stages repeat."""

    def trace(self, iterations: int) -> list[Gap | Access]:
        """Lists the gaps and accesses in order, as if each loop ran `iterations` times."""
        self._batch = 0
        return list(self._run(self._nodes, iterations, {}))

    def _run(self, nodes: list[_Node], iterations: int, indices: dict[ir.Value, int]) -> Iterator[Gap | Access]:
        for node in nodes:
            yield node.gap
            self._batch += node.starts_batch
            for use in node.uses:
                stage = (_number(use.index, indices) * use.scale + use.offset) % use.stages
                regions = self._regions.get(use.buffer, [None])
                region = regions[stage % len(regions)]
                yield Access(use.buffer, stage, use.writes, use.part, node.route, self._batch, region)
            for index in range(iterations if node.kind == "scf.for" else node.repeats):
                own = {node.gap.op.block.arguments[0]: index} if node.kind == "scf.for" else {}
                yield from self._run(node.body, iterations, indices | own)


def _nodes(ops: list[TileOp], *, in_loop: bool) -> list[_Node]:
    """A barrier at the top of a loop stands before the loop and at its end instead, after the writes that it is for."""
    nodes: list[_Node] = []
    was_fetch = has_accessed = starts_at_top = False
    for op in (op for op in ops if op.kind != "stage"):
        uses = [_use(op, value, False) for value in op.lds_read] + [_use(op, value, True) for value in op.lds_written]
        route = op.route if op.kind == "copy" and op.route != "registers" else None
        starts_loads = in_loop and op.is_fetch and not was_fetch
        starts_at_top |= starts_loads and not has_accessed and _feeds_lds(op)
        is_preferred = (
            (starts_loads and has_accessed) or op.kind == "scf.for" or (op.kind == "scf.yield" and starts_at_top)
        )
        in_batch = bool(nodes) and _same_batch(nodes[-1], op)
        node = _Node(Gap(op, in_loop, is_preferred), op.kind, uses, route, bool(route) and not in_batch)
        if op.op.regions:
            node.body = _nodes(op.body, in_loop=in_loop or op.kind == "scf.for")
            node.repeats = 2 if op.kind == "for_each" and op.require("schedule", Schedule).kind != "grid" else 1
        nodes.append(node)
        was_fetch, has_accessed = op.is_fetch, has_accessed or bool(op.stages_read)
    return nodes


def _feeds_lds(fetch: TileOp) -> bool:
    users = (TileOp(use.owner.operation) for result in fetch.op.results for use in result.uses)
    return any(op.lds_written for op in (fetch, *users))


def _same_batch(earlier: _Node, copy: TileOp) -> bool:
    """Whether two copies arrive together, as neighbouring copies of one slice into different buffers do."""
    places = [(op.number("ahead"), op.number("slice")) for op in (earlier.gap.op, copy)]
    return earlier.route is not None and places[0] == places[1]


def _use(op: TileOp, value: ir.Value, writes: bool) -> _Use:
    buffer, stage, part = buffer_of(value), producer(value), "scales" if op.flag("scales") else "elements"
    if stage is None or stage.kind != "stage":
        return _Use(buffer, buffer.stages, None, 0, 0, writes, part)
    return _Use(
        buffer, buffer.stages, stage.operand("index"), stage.number("scale"), stage.number("offset"), writes, part
    )


def _number(value: ir.Value | None, indices: dict[ir.Value, int]) -> int:
    if value is None or value in indices:
        return 0 if value is None else indices[value]
    if (op := producer(value)) is None or op.kind != "arith.constant":
        raise error_at(value, "to place barriers, the index of a stage must be a loop's own or a constant")
    return op.number("value")


def batch_starts(ops: list[TileOp]) -> list[TileOp]:
    """Returns the first copy of each batch among the ops of one block."""
    return [node.gap.op for node in _nodes([op for op in ops if not op.op.regions], in_loop=False) if node.starts_batch]
