"""The kernel of a linear_attention. A workgroup takes some columns of the state of one head of one sequence."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.tile.program import Schedule
from wavesmith.lowering.to_lane.emitter import Emitter, Workgroup, WorkItem
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.recurrence.chunked import Chunked
from wavesmith.lowering.to_lane.recurrence.factors import lower_factors, records_of
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments
from wavesmith.lowering.to_lane.recurrence.operands import Head
from wavesmith.lowering.to_lane.recurrence.recurrent import Recurrent
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.lowering.to_lane.synchronization import Synchronization
from wavesmith.planning.chunks import CHUNK
from wavesmith.planning.recurrence import Recurrence
from wavesmith.runtime import expression


class RecurrenceWorkgroup(Workgroup):
    def __init__(self, recurrence: Recurrence, buffers: Mapping[Tensor, Buffer], schedule: Schedule) -> None:
        self._recurrence, self._plan, launch = recurrence, recurrence.checked_plan(), recurrence.launch
        if schedule != Schedule("grid", 1):
            raise error_at(launch, "linear_attention takes a grid schedule, with no splits")
        read, written = ([buffers[each] for each in side] for side in (launch.inputs, launch.outputs + launch.caches))
        self._matrix = recurrence.matrix_of(self._plan)
        # It is built first, so that the module lists the kernels in the order in which they run.
        self._earlier = [lower_factors(recurrence, self._matrix, buffers)] if self._matrix else []
        read += [records_of(recurrence)] if self._matrix else []
        self.kernel = Kernel(launch.name, recurrence.target, self._plan.waves, read, written, launch.function.guards)
        self.synchronization = Synchronization(self.kernel.lane)
        self._ops = Elementwise(self.kernel, launch, buffers)
        self._sequences = Sequences(self._ops, recurrence.node, CHUNK)
        self._columns = self._plan.waves * recurrence.columns_per_wave(self._plan)
        self._tiles = math.ceil(recurrence.value_size / self._columns)

    @property
    def stage_bytes(self) -> Mapping[str, int]:
        return {"factors": self._recurrence.stage_bytes(self._plan)}

    @contextmanager
    def work_items(self) -> Iterator[WorkItem]:
        lane, recurrence, plan = self.kernel.lane, self._recurrence, self._plan
        tile, rest = lane.workgroup % self._tiles, lane.workgroup // self._tiles
        span = self._sequences.span((rest // recurrence.heads).named("sequence"))
        column = tile * self._columns + lane.wave * recurrence.columns_per_wave(plan)

        def emitter() -> Emitter:
            covered = recurrence.covered_rows(plan), self._tiles * self._columns
            head = Head(recurrence, self._ops, span, (rest % recurrence.heads).named("head"), covered)
            if not self._matrix:
                return Recurrent(head, self._sequences, column, plan.width)
            records = self.kernel.start(records_of(recurrence))
            return Chunked(head, self._sequences, column, Fragments(lane, self._matrix), records)

        yield WorkItem(span.start < span.end, lane.constant(0), emitter)

    def prefetch(self) -> None:
        raise error_at(self._recurrence.launch, "linear_attention has no weights to prefetch")

    def finish(self) -> list[Lowered]:
        workgroups = expression.mul(self._sequences.count, self._recurrence.heads, self._tiles)
        return [*self._earlier, self.kernel.finish(workgroups)]
