"""The kernel of a matmul launch: finds each work item's tokens, rows and part of k, and hands them to its regime."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import Schedule
from wavesmith.lowering.to_lane.emitter import Emitter, Workgroup, WorkItem
from wavesmith.lowering.to_lane.kernel import DECODE_MATMULS, MAPS, Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.matmul.activations import Activations
from wavesmith.lowering.to_lane.matmul.code_scales import CodeScales, ResultScales
from wavesmith.lowering.to_lane.matmul.decode import DecodeEmitter
from wavesmith.lowering.to_lane.matmul.expert_sum import ChoiceSum
from wavesmith.lowering.to_lane.matmul.l2_prefetch import prefetch_rows
from wavesmith.lowering.to_lane.matmul.operands import (
    activation_parts,
    activation_row,
    codes_buffer,
    has_dense_tokens,
    matrix_of,
    max_strides,
    stored_rows,
    tokens_of,
    unpacker,
)
from wavesmith.lowering.to_lane.matmul.partials import SplitKPartials
from wavesmith.lowering.to_lane.matmul.prefill_codes import prefill_emitter
from wavesmith.lowering.to_lane.matmul.ring.codes import CodesEmitter
from wavesmith.lowering.to_lane.matmul.ring.emitter import RingEmitter, prepare_ring
from wavesmith.lowering.to_lane.matmul.ring.fixup import Fixup, FixupScheduler, fixup_buffer
from wavesmith.lowering.to_lane.matmul.ring.producer import prefetch_tma_tiles
from wavesmith.lowering.to_lane.matmul.row_norm import RowNorm
from wavesmith.lowering.to_lane.matmul.staged_decode import QuadDecodeEmitter, StagedDecodeEmitter
from wavesmith.lowering.to_lane.matmul.tail_partials import TailPartials
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.synchronization import Synchronization
from wavesmith.lowering.to_lane.tile_scheduler import Assignment, TileScheduler
from wavesmith.lowering.to_lane.unpack.codebook import Codebook
from wavesmith.planning.checks import checked_plan
from wavesmith.planning.matmul import decode
from wavesmith.planning.matmul.prefill_limits import tile_of
from wavesmith.planning.matmul.ring_operands import ring_weights
from wavesmith.planning.matmul.ring_tile import RingTile
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan
from wavesmith.runtime import expression


class MatmulWorkgroup(Workgroup):
    def __init__(self, matmul: Matmul, buffers: Mapping[Tensor, Buffer], schedule: Schedule) -> None:
        self._matmul, self._buffers, self._schedule, launch = matmul, buffers, schedule, matmul.launch
        self._unpacked = Unpacked.of(matmul)
        self._plan = plan = checked_plan(self._unpacked)
        is_streamed = not isinstance(plan, DecodePlan) and plan.streamed
        has_tail, has_fixup = (
            isinstance(plan, PrefillPlan) and plan.split_tail,
            isinstance(plan, RingPlan) and plan.fixup,
        )
        scheduled = schedule.splits, schedule.kind == "stream_k", schedule.kind == "split_tail", bool(schedule.fixup)
        if scheduled != (plan.splits, is_streamed, has_tail, has_fixup):
            raise error_at(launch, "the splits and the streaming of a schedule must be those of the launch's plan")
        self._ring = (
            RingTile(plan, matmul.target, ring_weights(matmul, self._unpacked.program))
            if isinstance(plan, RingPlan)
            else None
        )
        self._prefill = tile_of(self._unpacked.problem, plan) if isinstance(plan, PrefillPlan) else None
        self._slice = decode.slice_of(self._unpacked.problem, plan) if isinstance(plan, DecodePlan) else None
        self._weights = [buffers[node.operands[1]] for node in launch.matmuls]
        self._partials = (
            SplitKPartials(matmul, plan.splits) if plan.splits > 1 and not (has_tail or has_fixup) else None
        )
        self._tail = TailPartials(matmul, schedule, plan.tile_m, plan.tile_n) if has_tail else None
        self._shared: list[Buffer] = []
        if self._ring and has_fixup:
            self._shared = [fixup_buffer(launch.name, self._ring, self._grid(schedule.workgroups))]
        waves = self._ring.all_waves if self._ring else plan.waves * matmul.experts_per_workgroup
        if self._partials:
            sources = launch.prologue[0].operands if launch.prologue else [matmul.source]
            factors = [*sources, *(operand for node in launch.matmuls for operand in node.operands[1:])]
            self.kernel = self._kernel(launch.name, waves, map(buffers.__getitem__, factors), [self._partials.buffer])
        else:
            read, written = ([buffers[tensor] for tensor in each] for each in (launch.inputs, launch.outputs))
            scratch = [self._tail.buffer] if self._tail else self._shared
            self.kernel = self._kernel(launch.name, waves, read, written + scratch)
        self.synchronization = Synchronization(self.kernel.lane)
        if (program := self._unpacked.program) and program.reads:
            self.codebook = Codebook(self.kernel.lane, self.kernel.threads, program.codebook)
        total = choice_sum(launch.nodes)
        self._choices = ChoiceSum(self.kernel, matmul, total, plan.tile_n, buffers) if total else None
        self._epilogue = None if total or self._partials else Elementwise(self.kernel, launch, buffers)
        self._max_strides = max_strides(self.kernel, matmul, self._weights, plan.tile_n)
        if self._ring:
            x, weights = codes_buffer(buffers[matmul.node.operands[0]], matmul.x.format), self._weights
            weights = [codes_buffer(each, matmul.format) for each in weights] if self._unpacked.scaling else weights
            self._maps = prepare_ring(self.kernel, self._ring, x, weights)

    def _kernel(self, name: str, waves: int, read: Iterable[Buffer], written: Iterable[Buffer]) -> Kernel:
        return Kernel(name, self._matmul.target, waves, list(read), list(written), self._matmul.launch.function.guards)

    @property
    def stage_bytes(self) -> Mapping[str, int]:
        return {**self._regime_bytes, "tables": self._unpacked.codebook_bytes}

    @property
    def _regime_bytes(self) -> Mapping[str, int]:
        if self._ring:
            ring = self._ring
            return {"activations": ring.stage_bytes, "weights": ring.weight_stage_bytes, "scales": ring.scales_bytes}
        if self._prefill:
            return {"activations": self._prefill.stage_bytes, "sums": self._prefill.sums_bytes}
        terms = {"terms": 4 * self._matmul.experts_per_workgroup * self._plan.tile_n}
        return {**terms, "activations": self._slice.stage_bytes} if self._slice else terms

    def _scheduler(self, kernel: Kernel) -> TileScheduler:
        """Makes the tile scheduler. A route gives each expert, and the ids out of range, one more tile of tokens."""
        matmul, plan, each = self._matmul, self._plan, self._matmul.tile_rows(self._plan.tile_m)
        _, most = matmul.launch.function.rows_range(matmul.node.type)
        if self._schedule.kind == "stream_k" and most is not None and most <= each:
            token_tiles = kernel.lane.constant(1)
        elif matmul.is_batched:
            *batch, tokens, _ = matmul.node.type.shape
            token_tiles = kernel.rows(tuple(batch)) * ((kernel.size(tokens) + (each - 1)) // each)
        else:
            token_tiles = (kernel.rows(matmul.node.type.shape[:-1]) + (each - 1)) // each + (
                matmul.experts + 1
            ) * matmul.has_route
        k = self._ring.iteration_k if self._ring else self._prefill.iteration_k if self._prefill else matmul.k
        sizes = math.ceil(matmul.n / plan.tile_n), token_tiles, math.ceil(matmul.k / k)
        if self._ring and self._shared:
            return FixupScheduler(kernel.lane, self._schedule, *sizes, self._ring.fixup_iterations)
        return TileScheduler(kernel.lane, self._schedule, *sizes)

    @contextmanager
    def work_items(self) -> Iterator[WorkItem]:
        with self._scheduler(self.kernel).assignments() as (assignment, before):
            work = self._work(assignment)
            yield WorkItem(work.has_work, before[0], functools.partial(self._emitter, work, assignment))
            before[0] += work.iterations

    def _emitter(self, work: MatmulWork, assignment: Assignment) -> Emitter:
        if self._ring:
            whole = math.ceil(work.k / self._ring.iteration_k)
            fixup = Fixup(self.kernel, self._shared[0], self._ring, assignment, whole) if self._shared else None
            kind = CodesEmitter if work.scales else RingEmitter
            return kind(work, self._ring, self._unpacked.program, self._maps, self.synchronization, fixup)
        if self._prefill:
            return prefill_emitter(work, self._prefill)
        if self._slice:
            norm = None
            if self._slice.stage.norm:
                norm = RowNorm(self.kernel, self._matmul.norm[0], self._buffers, work.token(work.lane.constant(0)))
            staged = QuadDecodeEmitter if self._slice.stage.quads else StagedDecodeEmitter
            return staged(work, self._slice, norm, self._choices)
        assert isinstance(self._plan, DecodePlan)
        return DecodeEmitter(work, self._plan, self._choices)

    def prefetch(self) -> None:
        lane, plan = self.kernel.lane, self._plan
        first = self._scheduler(self.kernel).assignment(lane.constant(0))
        if self._ring:
            with lane.when(lane.thread.compare("==", 0)):
                prefetch_tma_tiles(self._work(first), self._ring, self._maps)
        elif isinstance(plan, DecodePlan):
            prefetch_rows(self._work(first), self.kernel.threads, self._weights[0].row_bytes, plan.prefetch)

    @property
    def _items(self) -> expression.Expression:
        """Counts the work items, or with a split tail the tiles."""
        matmul, plan = self._matmul, self._plan
        tokens = expression.ceildiv(expression.mul(*matmul.node.type.shape[:-1]), matmul.tile_rows(plan.tile_m))
        if matmul.is_batched:
            *batch, each, _ = matmul.node.type.shape
            tokens = expression.mul(*batch, expression.ceildiv(each, plan.tile_m))
        tokens = expression.add(tokens, (matmul.experts + 1) * matmul.has_route)
        row_tiles = math.ceil(matmul.n / plan.tile_n)
        return expression.mul(tokens, row_tiles * (1 if self._tail else plan.splits))

    def _grid(self, most: int | None) -> expression.Expression:
        count = self._items
        return expression.at_most(count, most) if most else expression.add(count, self._tail.round if self._tail else 0)

    def finish(self) -> list[Lowered]:
        matmul, plan, launch = self._matmul, self._plan, self._matmul.launch
        if isinstance(plan, DecodePlan):
            self.kernel.may_merge_with(DECODE_MATMULS)
        first = self.kernel.finish(self._grid(self._scheduler(self.kernel).most_workgroups), self._max_strides)
        if not (partials := self._partials or self._tail):
            return [first]
        read = [partials.buffer, *map(self._buffers.__getitem__, launch.epilogue_inputs)]
        written = map(self._buffers.__getitem__, launch.outputs)
        second = self._kernel(f"{launch.name}_combine", matmul.target.simds_per_cu, read, written)
        second.may_merge_with(MAPS)

        def splits_at(row: Value, column: Value) -> Value:
            return self._scheduler(second).splits_of(column // plan.tile_n, row // plan.tile_m)

        epilogue = Elementwise(second, launch, self._buffers)
        if isinstance(partials, TailPartials):
            return [first, partials.combine(second, epilogue, self._scheduler(second), self._items)]
        return [first, partials.combine(second, epilogue, splits_at if self._schedule.kind == "stream_k" else None)]

    def _work(self, assignment: Assignment) -> MatmulWork:
        kernel, unpacked, plan, buffers = self.kernel, self._unpacked, self._plan, self._buffers
        matmul, lane, split = self._matmul, kernel.lane, assignment.split.named("split")
        first_row = (assignment.row_tile * plan.tile_n).named("first_row")
        tile, thread, wave = assignment.token_tile, lane.thread, lane.wave
        if matmul.experts_per_workgroup > 1:
            tile, thread, wave = wave // plan.waves, thread % (plan.waves * lane.wave_size), wave % plan.waves
        token_range = tokens_of(kernel, matmul, buffers, tile, plan.tile_m)
        has_work, part = token_range.has_work, assignment.tail_part
        if part is not None:
            tail = self._scheduler(kernel).tail
            has_work = part < tail.tiles * tail.parts

        stored = [stored_rows(kernel, unpacked, buffer, token_range, first_row) for buffer in self._weights]
        scales, of_results, which = None, None, matrix_of(kernel, matmul, token_range)
        if scaling := unpacked.scaling:
            scales = CodeScales(
                lane, scaling, lambda each: activation_parts(kernel, matmul, buffers, token_range.row(each))
            )
            of_results = ResultScales(lane, scaling.unit, scaling.weights, stored, first_row, scales)
        elif unpacked.program and (of_rows := unpacked.row_scales):
            of_results = ResultScales(lane, unpacked.program.operands.unit, of_rows, stored, first_row, None)
        is_early = not isinstance(plan, DecodePlan) or unpacked.problem.stages_in_rounds
        reads_ahead = is_early and matmul.launch.epilogue_inputs and not matmul.ids
        readers: list[Callable[[Value, Value, int], object]] = [of_results.factors] if of_results else []
        readers += [self._epilogue.read_inputs] if self._epilogue and reads_ahead else []

        def epilogue(token: Value, column: Value, sums: Sequence[Sequence[Value]]) -> None:
            if token_range.expert:
                sums = [[(token_range.expert < matmul.experts).select(each, 0) for each in own] for own in sums]
            if self._partials:
                self._partials.leave(kernel, split, token_range.row(token), column, sums)
            elif self._choices:
                self._choices.leave(token_range.row(token), column, sums)
            elif self._epilogue and self._tail and part is not None:
                whole, partial = lane.either(part < 0)
                with whole:
                    self._epilogue.compute(token, column, len(sums[0]), sums)
                with partial:
                    self._tail.leave(kernel, part, token, column, sums)
            elif self._epilogue:
                self._epilogue.compute(token_range.row(token), column, len(sums[0]), sums)

        return MatmulWork(
            lane=lane,
            thread=thread,
            wave=wave,
            operand=unpacked.plan.operand,
            tokens=token_range.end,
            n=matmul.n,
            k=matmul.k,
            tile_m=plan.tile_m,
            tile_n=plan.tile_n,
            splits=plan.splits,
            split=split,
            first_iteration=assignment.first.named("first_iteration"),
            iterations=token_range.has_work.select(assignment.iterations, 0).named("iterations"),
            has_work=has_work,
            first_token=token_range.first,
            first_row=first_row,
            weights=[unpacker(kernel, unpacked, self.codebook)] * len(self._weights),
            stored=stored,
            activations=Activations(lane, unpacked.layout, unpacked.chunking, matmul.k),
            activation_row=lambda token: activation_row(kernel, matmul, buffers, token_range.row(token)),
            epilogue=epilogue,
            row_order=unpacked.pattern_unpack.row_order if unpacked.pattern_unpack else (),
            codebook=self.codebook,
            has_branches=unpacked.has_escapes,
            readers=readers,
            scales=scales,
            result_scales=of_results,
            has_dense_tokens=bool(scales) and has_dense_tokens(matmul, plan.tile_m),
            first_stored_row=kernel.row_number(which, matmul.w.shape[:-2]) * matmul.n + first_row if scales else None,
        )
