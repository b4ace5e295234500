"""Typed views of tile IR. They hold no state: every read and write goes to the live MLIR ops."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.graph.module import Attributed, Graph, Launch, Reasoned, error_at, operations
from wavesmith.ir.tile.ops import OPS, Op, Role

CONTAINER = "tiles"
"""The name of the nested module that holds a `func.func` for each launch of a matmul, attention or a recurrence."""
ROUTES = ("registers", "async", "direct", "tma")
"""The ways in which a `tile.copy` can reach LDS."""
_UPSTREAM = Op("An op of arith or scf", Role.SETUP)


@dataclass(frozen=True)
class Distribution:
    """How the plan wants its tiles dealt to workgroups. `lower` leaves it, and `schedule-tiles` carries it out."""

    splits: int = 1
    """The most workgroups that share one tile."""
    resident: int = 0
    """The persistent workgroups on each CU, which take one tile after another, or 0."""
    streamed: bool = False
    prefetches: bool = False
    may_be_idle: bool = False
    """Whether a tile can turn out to have no tokens."""
    band: int = 0
    """The tiles of tokens that should run at the same time, to share their weights in L2, or 0 for any order."""
    split_tail: bool = False
    """Whether only the tiles of a last, partly filled round of `resident` workgroups are split."""
    fixup: bool | None = None
    """Under stream-K, whether the launch adds up its own partial sums."""


@dataclass(frozen=True)
class Schedule:
    """The `schedule` of a `tile.for_each`."""

    kind: str
    """`grid`: a workgroup for each split of a tile. `persistent`: they take those in turn. `stream_k`: equal shares.
    `split_tail`: a workgroup for each tile of the full rounds, and several for each of the rest."""
    splits: int
    workgroups: int | None = None
    """The most that are launched or, with a split tail, those of a round. A grid has one for each work item."""
    band: int | None = None
    """If given, tiles are numbered in bands of this many tiles of tokens, along the tokens first."""
    dies: int | None = None
    """If given, the XCDs that take workgroups in turn. Each then gets consecutive tiles, since it has its own L2."""
    fixup: bool | None = None
    """Under stream-K, whether whole rounds of tiles are not split, and the launch adds up the parts of the others."""

    def __post_init__(self) -> None:
        if self.kind not in ("grid", "persistent", "stream_k", "split_tail"):
            raise ValueError(f"a schedule is grid, persistent, stream_k or split_tail, not '{self.kind}'")
        if (self.kind == "grid") != (self.workgroups is None) or min(self.splits, self.workgroups or 1) < 1:
            raise ValueError("every schedule but grid needs a positive count of workgroups, and all need splits")
        is_ordered = self.kind == "stream_k" and not self.fixup
        if any(each is not None and (each < 1 or is_ordered) for each in (self.band, self.dies)):
            raise ValueError("a band and a count of dies must be positive, and stream-K has them only with a fixup")


@dataclass(frozen=True)
class Roles:
    """Warp specialization, as the plan wants it: the waves that copy, those that multiply, and their registers."""

    producers: int
    consumers: int
    producer_registers: int
    consumer_registers: int
    rotated: bool | None = None
    """Where one matmul feeds another, whether the first runs an iteration ahead."""
    ping_pong: int | None = None
    """The waves in each of the groups of consumers that take turns to start their matmuls."""


@dataclass(frozen=True)
class TileOp(Attributed):
    op: ir.Operation

    @property
    def kind(self) -> str:
        """`copy` for a `tile.copy`, and the whole name for an op of another dialect."""
        return str(self.op.name).removeprefix("tile.")

    @property
    def definition(self) -> Op:
        return OPS.get(self.kind, _UPSTREAM)

    @property
    def result(self) -> ir.Value:
        return self.op.results[0]

    @property
    def body(self) -> list[TileOp]:
        """The ops of all its regions, terminators included."""
        return [TileOp(op) for op in operations(self.op)]

    @property
    def block(self) -> ir.Block:
        return self.op.regions[0].blocks[0]

    def walk(self, *kinds: str) -> Iterator[TileOp]:
        """Yields the ops inside this one at any depth, in order, and only those of `kinds` if any are given."""
        for op in self.body:
            if not kinds or op.kind in kinds:
                yield op
            yield from op.walk(*kinds)

    def operand(self, name: str) -> ir.Value | None:
        position = self.definition.operand_names.index(name)
        return self.op.operands[position] if position < len(self.op.operands) else None

    def number(self, name: str) -> int:
        """Returns an integer attribute, which is left out where it is 0."""
        return self.get(name, int) or 0

    def flag(self, name: str) -> bool:
        return bool(self.get(name, bool))

    @property
    def route(self) -> str:
        if (route := self.require("via", str)) not in ROUTES:
            raise error_at(self, f"a copy goes via {', '.join(ROUTES)}, not '{route}'")
        return route

    @property
    def stages(self) -> int:
        """The stages of a `tile.alloc`."""
        if (stages := self.require("stages", int)) < 1:
            raise error_at(self, f"a buffer needs at least one stage, not {stages}")
        return stages

    @property
    def lds_read(self) -> list[ir.Value]:
        return self._in_lds(self.definition.reads)

    @property
    def stages_read(self) -> list[ir.Value]:
        """What it reads of the LDS that a loop fills. A codebook is written once, before that."""
        return [] if self.kind == "look_up" else self.lds_read

    @property
    def lds_written(self) -> list[ir.Value]:
        return self._in_lds(self.definition.writes)

    @property
    def is_fetch(self) -> bool:
        """Whether it reads global memory in order to bring a tile nearer."""
        return self.definition.role is Role.TRANSFER and not self.lds_read

    def _in_lds(self, names: tuple[str, ...]) -> list[ir.Value]:
        return [value for value in map(self.operand, names) if value is not None and space_of(value) == "lds"]


@dataclass(frozen=True)
class Program(TileOp, Reasoned):
    """A launch's `func.func`. Until it is scheduled, its one argument is the work item."""

    @property
    def name(self) -> str:
        return self.require("sym_name", str)

    @property
    def buffers(self) -> list[TileOp]:
        return list(self.walk("alloc"))


def space_of(value: ir.Value) -> str:
    return str(value.type).removeprefix("!tile.").partition("<")[0]


def producer(value: ir.Value) -> TileOp | None:
    """Returns the op that defines a value, or None for an argument of a block."""
    return None if isinstance(value.owner, ir.Block) else TileOp(value.owner.operation)


def buffer_of(value: ir.Value) -> TileOp:
    """Returns the `tile.alloc` that a value in LDS is, or is a stage of."""
    op = producer(value)
    if op is not None and op.kind == "stage":
        op = producer(op.op.operands[0])
    if op is None or op.kind != "alloc":
        raise error_at(value, "a tile in LDS must be a tile.alloc, or a tile.stage of one")
    return op


def name_of(value: ir.Value) -> str:
    """Returns the name of the operand or the buffer that a tile belongs to."""
    op = buffer_of(value) if space_of(value) == "lds" else producer(value)
    return (op and op.get("name", str)) or "a tile"


def schedule_of(program: Program) -> Schedule:
    schedules = {each.require("schedule", Schedule) for each in program.walk("for_each")}
    if len(schedules) != 1:
        raise error_at(program, "a program needs a tile.for_each, and one schedule for all that it has")
    return schedules.pop()


def part_name(launch: str, part: str | None) -> str:
    """A launch with several loops, in one kernel or more, has a main program, and one for each further part."""
    return f"{launch}.{part}" if part else launch


def parts_of(program: Program) -> dict[str | None, Program]:
    """Returns a main program with the further parts of its launch."""
    named = ((Program(op).name.partition("."), Program(op)) for op in operations(program.op.parent.operation))
    return {part or None: each for (launch, _, part), each in named if launch == program.name}


def all_programs(graph: Graph) -> list[Program]:
    """Returns every program, including those without a launch, which a test of a pass can write by hand."""
    containers = [op for op in operations(graph.op) if op.name == "builtin.module"]
    return [Program(op) for each in containers for op in operations(each)]


def programs(graph: Graph) -> list[tuple[Launch, Program]]:
    """Returns each launch that has tile IR, with its program."""
    found = {program.name: program for program in all_programs(graph)}
    launches = [launch for function in graph.functions for launch in function.launches if launch.has_tiles]
    for launch in launches:
        if launch.name not in found:
            raise error_at(launch, f"the module @{CONTAINER} has no function for the launch {launch.name}")
    return [(launch, found[launch.name]) for launch in launches]
