"""Matmul for a few tokens: lanes stream along rows of weights and multiply with packed dot products."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.ir.lane import Lane
from wavesmith.ir.lane_value import F32, I32, Value
from wavesmith.ir.plans import DecodePlan
from wavesmith.lowering import numbers
from wavesmith.lowering.memory import Address
from wavesmith.lowering.places import Place
from wavesmith.lowering.product import Product
from wavesmith.lowering.rows import Row
from wavesmith.lowering.weights import Chunk, Weights


@dataclass(frozen=True)
class Run:
    """Activations for the elements of a chunk that share a scale."""

    first: int
    words: list[Value]
    total: Value
    scale: Value | None


def lower_decode(product: Product, plan: DecodePlan) -> None:
    """Each group of `lanes_per_row` lanes takes a few rows, which share its loads of the activations."""
    lane, lanes = product.lane, plan.lanes_per_row
    rows_per_lane = plan.rows_per_lane(lane.wave_size)
    group = product.wave if lanes == lane.wave_size else product.thread // lanes
    first_row, member = group * rows_per_lane, (lane.thread % lanes).named("member")
    rows = product.rows(first_row, rows_per_lane)
    tokens = [product.token(lane.constant(token)) for token in range(plan.tile_m)]

    walk = product.walk(lanes * plan.unroll)
    # Splits all run the same loop, so they cannot leave the ragged end to code of its own.
    turns, left_over = (walk.turns, 0) if plan.splits > 1 else divmod(walk.chunks, walk.per_turn)
    guarded = plan.splits > 1 and walk.is_ragged
    totals = [lane.constant(0, F32)] * (len(tokens) * len(rows))
    if turns:
        with lane.loop("turn", turns, totals, ["total"] * len(totals)) as loop:
            places = [
                walk.place(loop.index, first, member, guarded=guarded) for first in range(0, walk.per_turn, lanes)
            ]
            loop.carry = _accumulate(product, rows, tokens, places, loop.carry)
        totals = loop.results
    last, firsts = lane.constant(turns), range(0, left_over, lanes)
    places = [walk.place(last, first, member, guarded=first + lanes > left_over) for first in firsts]
    totals = [lane.group_sum(total, lanes) for total in _accumulate(product, rows, tokens, places, totals)]

    with lane.when(member.compare("==", lanes - 1)):
        for token in range(plan.tile_m):
            product.finish(lane.constant(token), first_row, totals[token * len(rows) : (token + 1) * len(rows)])


def _accumulate(
    product: Product,
    rows: Sequence[tuple[Weights, Row]],
    tokens: Sequence[Address],
    places: Sequence[Place],
    totals: Sequence[Value],
) -> list[Value]:
    """All the weights are asked for before any is used, so that their latencies overlap."""
    totals = list(totals)
    loaded = [[weights.load(row, place) for weights, row in rows] for place in places]
    firsts = range(0, product.activations.chunking.size, product.activations.chunking.run_size)
    if product.has_branches and len(tokens) == 1:
        # No load moves up past a branch, so these would each be waited for.
        for place, first in itertools.product(places, firsts):
            _run(product, tokens[0], place, first)
    product.lane.fence()
    for place, words in zip(places, loaded, strict=True):
        chunks = [weights.unpack(own, row, place) for (weights, row), own in zip(rows, words, strict=True)]
        for first in firsts:
            runs = [_run(product, token, place, first) for token in tokens]
            for row, chunk in enumerate(chunks):
                for index, run in zip(range(row, len(totals), len(rows)), runs, strict=True):
                    totals[index] = _multiply(product, chunk, run, totals[index])
        if product.has_branches:
            # LLVM would put off these products until after the last branch, and keep all their operands till then.
            totals = [product.lane.settle(total) for total in totals]
    return totals


def _run(product: Product, token: Address, place: Place, first: int) -> Run:
    lane, x, operand = product.lane, product.activations, product.operand
    position = lane.constant(x.position(first))
    words = x.words(token, place, position, x.chunking.run_size)
    if x.layout.run:
        scale, total = x.entry(token, place, position)
        return Run(first, words, total, scale.named("x_scale"))
    if x.layout.type != operand:
        words = numbers.narrow(lane, numbers.widen(words, x.layout.type), operand)
    (ones,) = numbers.narrow(lane, [lane.constant(1, F32)] * (1 if operand == "f32" else 2), operand)
    return Run(first, words, _dot(lane, operand, words, [ones] * len(words), lane.constant(0, F32)), None)


def _multiply(product: Product, chunk: Chunk, run: Run, total: Value) -> Value:
    lane, operand, bias = product.lane, product.operand, product.weights[0].bias
    words = chunk.operands(run.first, product.activations.chunking.run_size, operand)
    scale, offset = chunk.scale(run.first), chunk.offset(run.first)
    if scale is None and offset is None and run.scale is None and not bias:
        return _dot(lane, operand, words, run.words, total)
    start = run.total * bias if bias else lane.constant(0, I32 if operand == "i8" else F32)
    dot = _dot(lane, operand, words, run.words, start).to(F32, signed=True).named("dot")
    if offset is not None:
        shifted = offset * run.total.to(F32, signed=True)
        dot, scale = dot.fma(scale, shifted) if scale else dot + shifted, None
    factors = [factor for factor in (scale, run.scale) if factor]
    return dot.fma(functools.reduce(Value.__mul__, factors), total) if factors else total + dot


def _dot(lane: Lane, operand: str, left: Sequence[Value], right: Sequence[Value], total: Value) -> Value:
    for a, b in zip(left, right, strict=True):
        total = lane.dot(operand, a, b, total)
    return total
