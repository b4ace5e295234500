"""The kernels of a linear_attention. A workgroup takes some columns of the state of one head of one sequence."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.lane.value import I64, Value
from wavesmith.ir.tile.program import Program, Schedule, parts_of, schedule_of
from wavesmith.lowering.to_lane.emitter import Emitter, Workgroup, WorkItem
from wavesmith.lowering.to_lane.interpreter import Interpreter
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.chunked import Chunked, Summarizing
from wavesmith.lowering.to_lane.recurrence.factors import (
    allow_all_registers,
    is_long,
    lower_factors,
    overshoots,
    records_of,
)
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments
from wavesmith.lowering.to_lane.recurrence.operands import Head, state_line
from wavesmith.lowering.to_lane.recurrence.recurrent import Recurrent
from wavesmith.lowering.to_lane.recurrence.staged import Staged
from wavesmith.lowering.to_lane.recurrence.summaries import Split
from wavesmith.lowering.to_lane.sequences import Sequences, Span
from wavesmith.lowering.to_lane.synchronization import Synchronization
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.layouts import CHUNK, SIDE
from wavesmith.planning.recurrence.view import FALLBACK, LEAST_SPLIT_CHUNKS, SHORT, SUMMARIES, Recurrence
from wavesmith.runtime import expression


def lower_recurrence(recurrence: Recurrence, program: Program, buffers: Mapping[Tensor, Buffer]) -> list[Lowered]:
    """Returns the kernels in the order in which they run."""
    whole, programs = recurrence.checked_plan(), parts_of(program)
    if set(programs) != set(plans := recurrence.parts(whole)):
        raise error_at(program, f"this plan needs these parts beside its program: {', '.join(filter(None, plans))}")
    matrix = recurrence.matrix_of(whole)
    lowered = [lower_factors(recurrence, whole, matrix, buffers)] if matrix else []
    for part, plan in plans.items():
        if schedule_of(programs[part]) != Schedule("grid", plan.splits):
            raise error_at(programs[part], "linear_attention takes a grid schedule, with the splits of its plan")
        if part == FALLBACK:
            continue
        workgroup = _Columns(recurrence, plan, part, buffers)
        main = Interpreter(programs[part], workgroup)
        if part is None and FALLBACK in plans:
            Interpreter(programs[FALLBACK], _Fallback(workgroup, recurrence, plans[FALLBACK]), host=main).run()
        main.run()
        lowered += workgroup.finish()
    return lowered


class _Columns(Workgroup):
    def __init__(
        self, recurrence: Recurrence, plan: RecurrencePlan, part: str | None, buffers: Mapping[Tensor, Buffer]
    ) -> None:
        self._recurrence, self._plan, self._part, launch = recurrence, plan, part, recurrence.launch
        read, written = ([buffers[each] for each in side] for side in (launch.inputs, launch.outputs + launch.caches))
        self._columns, self._tiles = plan.waves * recurrence.columns_per_wave(plan), recurrence.column_tiles(plan)
        self._splits = recurrence.splits(plan)
        if part == SUMMARIES:
            given = recurrence.node.named_operands
            read = [buffers[given[name]] for name in given if name not in ("q", "log_decay", "beta")]
            written, self._splits = [self._summaries], expression.sub(self._splits, 1)
            self._tiles += recurrence.has_beta * math.ceil(recurrence.key_size / self._columns)
        elif plan.splits > 1:
            read.append(self._summaries)
        read += [records_of(recurrence, plan)] if plan.matrix else []
        symbol = "_".join(filter(None, [launch.name, part]))
        self.kernel = Kernel(symbol, recurrence.target, plan.waves, read, written, launch.function.guards)
        if plan.matrix:
            allow_all_registers(self.kernel)
        if part == SUMMARIES:
            self.kernel.lane.launch_dependents_last()
        self.synchronization = Synchronization(self.kernel.lane)
        self._ops = Elementwise(self.kernel, launch, buffers)
        self._sequences = Sequences(self._ops, recurrence.node, CHUNK)

    @property
    def _summaries(self) -> Buffer:
        recurrence, plan = self._recurrence, self._plan
        size = expression.mul(recurrence.summary_count(plan), recurrence.summary(plan).bytes)
        return Buffer(f"{recurrence.launch.name}_splits", (), WIDEST, is_scratch=True, size=size)

    @property
    def stage_bytes(self) -> Mapping[str, int]:
        return self._recurrence.stage_bytes(self._plan, self._part)

    def _place(self) -> tuple[Value, Value, Value, Value]:
        """Returns the workgroup's sequence, head, split and tile of columns."""
        number, heads = self.kernel.lane.workgroup, self._recurrence.heads
        rest, splits = number // self._tiles // heads, self.kernel.computed(self._splits, "splits")
        head = (number // self._tiles % heads).named("head")
        return (rest // splits).named("sequence"), head, (rest % splits).named("split"), number % self._tiles

    @contextmanager
    def work_items(self) -> Iterator[WorkItem]:
        kernel, lane, recurrence, plan = self.kernel, self.kernel.lane, self._recurrence, self._plan
        sequence, number, split_number, tile = self._place()
        own = span = self._sequences.span(sequence)
        first, has_work, split, skipped = tile * self._columns, span.start < span.end, None, lane.constant(0)
        if plan.short_tokens:
            has_work &= is_long(kernel, recurrence, plan, span) ^ (self._part == SHORT)
        if self._part is None and recurrence.falls_back(plan):
            has_work &= self._overshoots ^ True
        if plan.splits > 1:
            split, skipped, own = self._split(span, number, split_number)
            has_work &= split.number + (self._part == SUMMARIES) < split.count
        if self._part == SUMMARIES:
            has_work &= (split_number > 0) | (tile < recurrence.column_tiles(plan))

        def emitter() -> Emitter:
            covered = recurrence.covered_rows(plan), self._tiles * self._columns
            head = Head(recurrence, self._ops, own, number, covered)
            if not (matrix := recurrence.matrix_of(plan)):
                return (Staged if plan.staged_tokens else Recurrent)(head, self._sequences, first, plan)
            records = self._record_at(self._sequences.first_strip(span) + skipped, number)
            kind = Summarizing if self._part == SUMMARIES else Chunked
            return kind(head, self._sequences, first, plan, Fragments(lane, matrix), records, split)

        yield WorkItem(has_work, lane.constant(0), emitter)

    def _record_at(self, chunk: Value, head: Value) -> Address:
        recurrence, plan = self._recurrence, self._plan
        number = chunk.to(I64) * recurrence.heads + head.to(I64)
        return self.kernel.start(records_of(recurrence, plan)).at(number, recurrence.record(plan).bytes)

    @functools.cached_property
    def _overshoots(self) -> Value:
        """Whether a token of the workgroup's head overshoots, in any split. A short sequence has no records."""
        kernel, recurrence, plan, (sequence, head, _, _) = self.kernel, self._recurrence, self._plan, self._place()
        span = self._sequences.span(sequence)
        chunks = is_long(kernel, recurrence, plan, span).select((span.end - span.start + (CHUNK - 1)) // CHUNK, 0)
        first = self._record_at(self._sequences.first_strip(span), head)
        return overshoots(kernel.lane, recurrence.record(plan), first, recurrence.heads, chunks)

    @contextmanager
    def fallback_items(self, plan: RecurrencePlan) -> Iterator[WorkItem]:
        """Takes the same columns in the recurrent form, some in each pass. The splits share out the passes."""
        kernel, lane, recurrence = self.kernel, self.kernel.lane, self._recurrence
        (sequence, number, split, tile), splits = self._place(), kernel.computed(self._splits, "splits")
        each_wave, covered = recurrence.columns_per_wave(plan), self._tiles * self._columns
        with (
            lane.when(is_wanted := self._overshoots),
            lane.loop("pass", (splits - split + (SIDE // each_wave - 1)) // splits) as loop,
        ):
            first = tile * self._columns + (loop.index * splits + split) * (plan.waves * each_wave)
            span = self._sequences.span(sequence)
            head = Head(recurrence, self._ops, span, number, (recurrence.covered_rows(plan), covered))
            yield WorkItem(is_wanted, lane.constant(0), lambda: Staged(head, self._sequences, first, plan))
            lane.barrier()

    def _split(self, span: Span, head: Value, number: Value) -> tuple[Split, Value, Span]:
        """Returns a split, the chunks before it, and its tokens."""
        kernel, recurrence, plan = self.kernel, self._recurrence, self._plan
        most = kernel.computed(recurrence.splits(plan), "most_splits")
        chunks = (span.end - span.start + (CHUNK - 1)) // CHUNK
        count = span.is_sequence.select((chunks // LEAST_SPLIT_CHUNKS).clamp(1, most), 1)
        first = (span.sequence * recurrence.heads + head) * most
        summaries = kernel.start(self._summaries).at(first.to(I64), recurrence.summary(plan).bytes)
        before, until = (each * chunks // count for each in (number, number + 1))
        own = replace(span, start=span.start + before * CHUNK, end=(span.start + until * CHUNK).at_most(span.end))
        return Split(number, count, summaries), before, own

    def prefetch(self) -> None:
        """The workgroups of a head each take some whole lines of its state, which follow one another in memory."""
        kernel, recurrence, (sequence, number, _, tile) = self.kernel, self._recurrence, self._place()
        lane, sizes = kernel.lane, [recurrence.key_size, recurrence.value_size]
        lines, length = sizes[::-1] if recurrence.is_transposed else sizes
        count, is_sequence = math.ceil(lines / self._tiles), sequence < kernel.size(recurrence.sequences)
        for first in range(0, count, kernel.threads):
            # A wave issues its prefetches one after another, so the lines are spread over all the waves.
            own = lane.id * self._plan.waves + lane.wave + first
            line = tile * count + own
            exists = (own < count) & (line < lines) & is_sequence
            address = state_line(recurrence, self._ops, sequence, number, line)
            lane.emit("lane.prefetch", [], address.pointer, lane.constant(4 * length), exists)

    def finish(self) -> list[Lowered]:
        recurrence = self._recurrence
        is_wanted = 1 if self._part == SHORT else recurrence.has_long(self._plan)
        sequences = recurrence.sequences if self._part == SUMMARIES else self._sequences.count
        return [self.kernel.finish(expression.mul(sequences, self._splits, recurrence.heads, self._tiles, is_wanted))]


class _Fallback(Workgroup):
    """Lowers a second program into the kernel of the chunks. A launch of its own would cost every call its time."""

    def __init__(self, chunks: _Columns, recurrence: Recurrence, plan: RecurrencePlan) -> None:
        self._chunks, self._recurrence, self._plan = chunks, recurrence, plan
        self.kernel, self.synchronization = chunks.kernel, Synchronization(chunks.kernel.lane)

    @property
    def stage_bytes(self) -> Mapping[str, int]:
        return self._recurrence.stage_bytes(self._plan)

    def work_items(self) -> AbstractContextManager[WorkItem]:
        return self._chunks.fallback_items(self._plan)

    def prefetch(self) -> None:
        self._chunks.prefetch()

    def finish(self) -> list[Lowered]:
        """The chunks' program follows, and ends the kernel."""
        return []
