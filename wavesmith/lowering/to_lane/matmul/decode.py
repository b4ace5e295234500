"""Matmul for a few tokens (GEMV): lanes stream along rows of weights and multiply with packed dot products."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wavesmith.formats.unpack.operands import FIXED_POINT
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane import fixed_point, numbers, subnormals
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Segment, Stage
from wavesmith.lowering.to_lane.matmul.expert_sum import ChoiceSum
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.plans import DecodePlan

_TAIL = "tail"


@dataclass(frozen=True)
class ActivationGroup:
    """The activations that meet one scale group of a chunk."""

    first: int
    words: list[Value]
    total: Value
    scale: Value | None


@dataclass(frozen=True)
class _Loaded:
    """An iteration's chunks, by place along k and by row. They are unpacked one place at a time, as they are used."""

    places: Sequence[Place]
    words: Sequence[Sequence[Sequence[Value]]]


class DotEmitter(Emitter):
    """What both kinds of decode share. Each `lanes_per_row` lanes take a few rows, which share their activations."""

    def __init__(self, work: MatmulWork, plan: DecodePlan, choices: ChoiceSum | None, apart: int = 1) -> None:
        """The lanes of a row lie `apart` from one another, and those between them have other rows."""
        self._work, self._plan, self._lane, self._choices = work, plan, work.lane, choices
        lane, lanes = work.lane, plan.lanes_per_row
        rows_per_lane = plan.rows_per_lane(lane.wave_size)
        group = work.wave if lanes == lane.wave_size else work.thread // (lanes * apart) * apart + lane.thread % apart
        self._first_row, self._member = group * rows_per_lane, (lane.thread // apart % lanes).named("member")
        self._rows = work.rows(self._first_row, rows_per_lane)
        self._walk = work.walk(lanes * plan.unroll)
        self._groups = range(0, work.activations.chunking.size, work.activations.chunking.lane_group_size)

    @property
    def iterations(self) -> Value:
        return self._lane.constant(self._walk.iterations)

    def initial(self, op: TileOp) -> Registers:
        return Registers("total", [self._lane.constant(0, F32)] * (self._plan.tile_m * len(self._rows)))

    def reduce(self, op: TileOp, sums: Registers) -> Registers:
        return Registers(sums.name, [self._lane.group_sum(total, self._plan.lanes_per_row) for total in sums.values])

    def write(self, op: TileOp, totals: Any, to: Stage) -> None:
        """Writes one expert's results to LDS, for the sum over a token's experts."""
        assert self._choices is not None
        self._choices.lds = to.address
        self._finish(totals)

    def store(self, op: TileOp, value: Registers | Stage, item: object) -> None:
        if isinstance(value, Stage):
            assert self._choices is not None
            self._choices.add(value.address, self._work.first_row)
        else:
            self._finish(value)

    def _finish(self, totals: Registers) -> None:
        lane, count = self._lane, len(self._rows)
        with lane.when(self._member.compare("==", self._plan.lanes_per_row - 1)):
            for token in range(self._plan.tile_m):
                self._work.finish(lane.constant(token), self._first_row, totals.values[token * count :][:count])


class DecodeEmitter(DotEmitter):
    """Lowers decode's tile ops where each lane loads its activations from memory."""

    def __init__(self, work: MatmulWork, plan: DecodePlan, choices: ChoiceSum | None) -> None:
        super().__init__(work, plan, choices)
        self._tokens = [work.token(work.lane.constant(token)) for token in range(plan.tile_m)]

    def segments(self, depth: int) -> list[Segment]:
        """Gives a ragged end its own loop, except under split-K, where all the splits must run the same code."""
        walk = self._walk
        if self._plan.splits > 1:
            return [Segment("iteration", walk.iterations, guarded=walk.is_ragged)]
        whole, left_over = divmod(walk.chunks, walk.per_iteration)
        return [Segment("iteration", whole, guarded=False)] * bool(whole) + [Segment(_TAIL, 1, whole)] * bool(left_over)

    def _places(self, index: Iteration) -> list[Place]:
        walk, lanes, is_tail = self._walk, self._plan.lanes_per_row, index.segment.name == _TAIL
        chunks = walk.chunks % walk.per_iteration if is_tail else walk.per_iteration
        guards = {
            first: first + lanes > chunks if is_tail else index.segment.guarded for first in range(0, chunks, lanes)
        }
        return [walk.place(index.number, first, self._member, guarded=guarded) for first, guarded in guards.items()]

    def load(self, op: TileOp, source: str, index: Iteration) -> _Loaded | list[ActivationGroup]:
        """Starts an iteration's loads. The `dot` that needs activations builds the same loads, and so reuses these."""
        assert not op.number("ahead")
        places = self._places(index)
        if source == "weights":
            return _Loaded(places, [[weights.load(row, place) for weights, row in self._rows] for place in places])
        return [_activation_group(self._work, *each) for each in itertools.product(self._tokens, places, self._groups)]

    def unpack(self, op: TileOp, stored: _Loaded, index: Iteration) -> _Loaded:
        return stored

    def dot(self, op: TileOp, stored: _Loaded, activations: object, index: Iteration, sums: Registers) -> Registers:
        work, rows, totals = self._work, self._rows, list(sums.values)
        for place, words in zip(stored.places, stored.words, strict=True):
            chunks = [weights.unpack(own, row, place) for (weights, row), own in zip(rows, words, strict=True)]
            for first in self._groups:
                groups = [_activation_group(work, token, place, first) for token in self._tokens]
                for row, chunk in enumerate(chunks):
                    for at, group in zip(range(row, len(totals), len(rows)), groups, strict=True):
                        totals[at] = multiply(work, chunk, group, totals[at])
            if work.has_branches:
                # LLVM would put off these dot products until after the last branch, and keep all their operands till
                # then.
                totals = [self._lane.optimization_barrier(total) for total in totals]
        return Registers(sums.name, totals)


def _activation_group(work: MatmulWork, token: Address, place: Place, first: int) -> ActivationGroup:
    lane, x, operand = work.lane, work.activations, work.operand
    position = lane.constant(x.position(first))
    words = x.words(token, place, position, x.chunking.lane_group_size)
    if x.layout.run:
        scale, total = x.entry(token, place, position)
        return ActivationGroup(first, words, total, scale.named("x_scale"))
    if x.layout.type != operand:
        words = numbers.narrow(lane, numbers.widen(words, x.layout.type), operand)
    inverse_gain = None
    if operand == "f16" and lane.target.instructions["dot_f16"].flushes:
        gain = subnormals.gain_for(subnormals.sum_of_squares(lane, words))
        words, inverse_gain = subnormals.times(lane, words, gain), subnormals.inverse(gain)
    (ones,) = numbers.narrow(lane, [lane.constant(1, F32)] * (1 if operand == "f32" else 2), operand)
    return ActivationGroup(
        first, words, numbers.dot(lane, operand, words, [ones] * len(words), lane.constant(0, F32)), inverse_gain
    )


def multiply(work: MatmulWork, chunk: Chunk, group: ActivationGroup, total: Value) -> Value:
    lane, operand, bias = work.lane, work.operand, work.weights[0].bias
    words = chunk.operands(group.first, work.activations.chunking.lane_group_size, operand)
    scale, offset = chunk.scale(group.first), chunk.offset(group.first)
    if scale is None and offset is None and group.scale is None and not bias:
        return numbers.dot(lane, operand, words, group.words, total)
    start = group.total * bias if bias else lane.constant(0, I32 if operand == "i8" else F32)
    own = group.words
    if work.activations.layout.type == FIXED_POINT:
        start, own = fixed_point.high_part(lane, words, own) + start, own[1::2]
    dot = numbers.dot(lane, operand, words, own, start).to(F32, signed=True).named("dot")
    if offset is not None:
        shifted = offset * group.total.to(F32, signed=True)
        dot, scale = dot.fma(scale, shifted) if scale else dot + shifted, None
    factors = [factor for factor in (scale, group.scale) if factor]
    return dot.fma(functools.reduce(Value.__mul__, factors), total) if factors else total + dot
