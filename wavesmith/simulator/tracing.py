"""Runs a slice of a kernel on the emulator, and records the path of each wave and the memory that it touches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wavesmith.emulator.assembly import Statement
from wavesmith.emulator.batch import Batch
from wavesmith.emulator.faults import Array, WaveError
from wavesmith.emulator.isa.instruction import Instruction
from wavesmith.emulator.launch import MAX_INSTRUCTIONS, Launch
from wavesmith.emulator.program import Block
from wavesmith.emulator.scheduler import Cohort, Scheduler
from wavesmith.emulator.waves import Waves
from wavesmith.errors import EmulatorError
from wavesmith.simulator.flow import Effects, FlowGraph, flow_graph
from wavesmith.simulator.probes import Located, Probe, ProbedLds, ProbedMemory, ProbedScratch
from wavesmith.simulator.slicing import Detail, Slice, slice_of
from wavesmith.simulator.trace import Access, Trace, Visit

_LANES_PER_BATCH = 1 << 15
# An LDS instruction's conflicts are worked out this many times. Later iterations repeat those in turn.
_LDS_SAMPLES = 4
_LEAST_ITERATIONS = 8


class _Step(NamedTuple):
    position: int
    statement: Statement
    instruction: Instruction
    effects: Effects
    executes: bool
    records: bool
    on_lanes: bool


class _Request(NamedTuple):
    detail: Detail
    stop: int | None = None
    """A wave enters no further block once it has executed this many instructions."""
    per_loop: int | None = None
    """A loop's iterations are recorded until they come to this many instructions. Later ones are only followed."""


class Tracer:
    """Traces workgroups of one launch."""

    def __init__(self, launch: Launch, line_bytes: int) -> None:
        self.launch = launch
        self.graph = flow_graph(launch.program, launch.kernel.name)
        self.probe = Probe(launch.chip, line_bytes)
        self.masked: set[tuple[int, int]] = set()
        """The instructions that have been seen to run with some lanes disabled."""
        self.notes: set[str] = set()
        self.array_bytes = ProbedMemory(launch, self.probe).sizes

    def slice(self, detail: Detail) -> Slice:
        return slice_of(self.graph, detail, frozenset(self.masked))

    def paths(self, numbers: Sequence[int]) -> list[Trace]:
        """Counts instructions alone. A workgroup's first wave stands for it, unless others steer it through LDS."""
        return self._traces(numbers, _Request(Detail.NOTHING))

    def reads(self, numbers: Sequence[int], stop: int | None) -> list[Trace]:
        """The reads of global memory among each wave's first `stop` instructions."""
        return self._traces(numbers, _Request(Detail.GLOBAL_READS, stop=stop))

    def everything(self, numbers: Sequence[int], per_loop: int | None = None) -> Trace:
        """Every visit and access, with each loop cut down to about `per_loop` instructions."""
        return self._traces(numbers, _Request(Detail.ALL_ACCESSES, per_loop=per_loop))[0]

    def _traces(self, numbers: Sequence[int], request: _Request) -> list[Trace]:
        """A slice assumes a full EXEC wherever no other has been seen, so a run that shows more is made again."""

        def slices() -> dict[Detail, Slice]:
            return {detail: self.slice(detail) for detail in (request.detail, Detail.NOTHING)}

        while True:
            chosen = slices()
            try:
                with np.errstate(all="ignore"):
                    traces = list(self._run(numbers, request, chosen))
            except EmulatorError:
                if slices() == chosen:
                    raise
            else:
                if slices() == chosen:
                    return traces

    def _run(self, numbers: Sequence[int], request: _Request, slices: dict[Detail, Slice]) -> Iterator[Trace]:
        launch, memory, chosen = self.launch, ProbedMemory(self.launch, self.probe), slices[request.detail]
        first_wave_only = request.detail is Detail.NOTHING and not chosen.keeps_lds
        single = Batch(launch.grid, launch.block, launch.chip.wave_size, False, [0], first_wave_only)
        step = max(1, _LANES_PER_BATCH // (single.rows * single.wave_size))
        step = len(numbers) if request.detail is Detail.ALL_ACCESSES else step
        plans = {detail: _Plans(self.graph, detail, each) for detail, each in slices.items()}
        for first in range(0, len(numbers), step):
            batch = replace(single, numbers=numbers[first : first + step])
            lds = ProbedLds(batch, launch.lds_bytes if chosen.keeps_lds else 0, self.probe)
            scratch = ProbedScratch(batch, launch.kernel.scratch_bytes, chosen.keeps_scratch, self.probe)
            memory.entry.load(waves := Waves(batch, memory, lds, scratch))
            walk = _Walk(self, waves, request, plans)
            walk.run()
            yield walk.trace


class _Plans(dict[int, list[_Step]]):
    """For each block, the instructions that are executed or recorded."""

    def __init__(self, graph: FlowGraph, detail: Detail, chosen: Slice) -> None:
        self._graph, self._detail, self._slice = graph, detail, chosen

    def __missing__(self, start: int) -> list[_Step]:
        self[start] = []
        for index, (statement, instruction) in enumerate(self._graph.blocks[start].steps):
            effects, on_lanes = self._graph.effects[start][index], not instruction.opcode.startswith("s_")
            executes, records = (start, index) in self._slice.needed, self._detail.covers(effects)
            if executes or records:
                self[start].append(_Step(index, statement, instruction, effects, executes, records, on_lanes))
        return self[start]


class _Iterations:
    """Counts each wave's iterations of each loop, to tell when enough of them have been recorded."""

    def __init__(self, graph: FlowGraph, rows: int, per_loop: int) -> None:
        sizes = {head: sum(len(graph.blocks[start].steps) for start in loop) for head, loop in graph.loops.items()}
        self._left = {head: np.full((rows, 1), max(_LEAST_ITERATIONS, per_loop // sizes[head])) for head in sizes}
        self._heads = {start: [head for head in sizes if start in graph.loops[head]] for start in graph.blocks}
        self._spent: set[int] = set()

    def skips(self, start: int, members: Array) -> bool:
        if start in self._left:
            self._left[start] -= members
            if self._left[start].min() < 0:
                self._spent.add(start)
        return any(head in self._spent and self._left[head][members].min() < 0 for head in self._heads[start])


class _Walk(Scheduler):
    """Steps one batch through the slice."""

    def __init__(self, tracer: Tracer, waves: Waves, request: _Request, plans: dict[Detail, _Plans]) -> None:
        super().__init__(tracer.launch.program, tracer.launch.kernel.name, waves, Counter(), MAX_INSTRUCTIONS)
        self._tracer, self._request, self._plans = tracer, request, plans
        self._iterations = _Iterations(tracer.graph, waves.batch.rows, request.per_loop) if request.per_loop else None
        self._start = 0
        self._checked_lanes: Array | None = None
        self._is_masked = False
        self._lds_samples: dict[tuple[int, int, bytes], list[Access]] = {}
        self._zero = np.zeros(waves.shape, np.uint32)
        self._no_costs = np.zeros(waves.batch.rows, np.int32)
        self.trace = Trace(waves.batch, np.zeros(waves.batch.rows, np.int64))

    def _advance(self, position: int, cohort: Cohort) -> None:
        if self._request.stop is None or cohort.instructions < self._request.stop:
            self._start = position
            super()._advance(position, cohort)

    def _branch(self, block: Block, cohort: Cohort, taken: Array) -> None:
        leaves = self._tracer.graph.poll_exits.get(self._start)
        if leaves is not None and (taken != (cohort.members & leaves)).any():
            self._tracer.notes.add("A loop that waits for another workgroup is taken to find it done.")
            taken = cohort.members & leaves
        super()._branch(block, cohort, taken)

    def _execute(self, block: Block, cohort: Cohort) -> None:
        waves, trace = self._waves, self.trace
        trace.instructions += len(block.steps) * cohort.members[:, 0]
        for step in self._plans[self._enter(cohort)][self._start]:
            waves.statement, effects = step.statement, step.effects
            if step.on_lanes:
                trace.effort += 1
                if step.executes and waves.exec_lanes is not None:
                    self._note_mask(step, waves.exec_lanes)
            if effects.space:
                self._access(step, cohort)
            elif effects.is_matrix:
                for half in step.instruction.writes:
                    waves.set_all_lanes(half // 2 - 256, self._zero)
            else:
                step.instruction.execute(waves)

    def _enter(self, cohort: Cohort) -> Detail:
        """Notes the visit, and returns what is to be recorded of it."""
        trace, detail = self.trace, self._request.detail
        if self._iterations and self._iterations.skips(self._start, cohort.members):
            trace.skipped[self._start] += cohort.size
            trace.first_skip = trace.first_skip or cohort.instructions
            return Detail.NOTHING
        if detail is Detail.ALL_ACCESSES:
            trace.recorded[self._start] += cohort.size
            trace.visits.append(Visit(self._start, cohort.members, len(trace.accesses)))
        return detail

    def _note_mask(self, step: _Step, lanes: Array) -> None:
        """Lanes are also off in the waves that are elsewhere, which does not count."""
        if lanes is not self._checked_lanes:
            active = self._waves.active
            self._checked_lanes, self._is_masked = lanes, active is None or bool((active & ~lanes).any())
        if self._is_masked:
            self._tracer.masked.add((self._start, step.position))

    def _access(self, step: _Step, cohort: Cohort) -> None:
        probe, in_lds, sampled = self._tracer.probe, step.effects.space == "lds", None
        if in_lds and step.records:
            samples = self._lds_samples.setdefault((self._start, step.position, cohort.members.tobytes()), [])
            sampled = samples.pop(0) if len(samples) == _LDS_SAMPLES else None
        probe.begin(step.records and sampled is None, step.executes, in_lds)
        if probe.records or step.executes:
            try:
                step.instruction.execute(self._waves)
            except Located:
                pass
            except WaveError:
                # After skipped iterations, only what steers a branch is sure to be up to date.
                if not (self.trace.first_skip and step.records):
                    raise
        if step.records:
            costs = self._no_costs if probe.costs is None else probe.costs
            times = cohort.instructions, cohort.instructions + step.position
            access = sampled or Access(self._start, step.effects, *times, costs, probe.lines, probe.bytes)
            self.trace.accesses.append(access)
            if in_lds:
                samples.append(access)
