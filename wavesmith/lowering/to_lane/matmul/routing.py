"""MoE routing for grouped_matmul: a launch that sorts the choices by expert, and how a workgroup finds its own.

A choice is one id of one token. A route holds where each expert's choices start, and then the choices' numbers. Ids out
of range count as one more expert.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wavesmith.ir.graph.module import Launch, Tensor
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup
from wavesmith.planning.plans import route_header_bytes


@dataclass(frozen=True)
class TokenRange:
    """The tokens from `first` up to `end`, of which a workgroup takes one tile."""

    first: Value
    end: Value
    has_work: Value
    row: Callable[[Value], Value]
    """Gives the result's row for one of these tokens."""
    expert: Value | None = None
    """The tokens' expert. For ids out of range it equals the count of experts."""
    batch: Value | None = None
    """For a batched matmul, the number of the result's matrix that the tokens are in."""


def lower_route(kernel: Kernel, launch: Launch, buffers: Mapping[Tensor, Buffer]) -> Lowered:
    """Sorts by counting, with a workgroup for each expert. Each lane counts its matches, and then places them."""
    (node,), lane = launch.nodes, kernel.lane
    experts, ids = node.require("experts", int), buffers[node.operands[0]]
    route = kernel.start(buffers[launch.outputs[0]])
    choices = kernel.rows(ids.leading)
    reducers = ReductionGroup(lane, kernel.threads)
    iterations, expert, zero = (choices + (reducers.size - 1)) // reducers.size, lane.workgroup, lane.constant(0)

    def look(iteration: Value) -> tuple[Value, Value]:
        choice = (iteration * reducers.size + reducers.member).named("choice")
        (id,) = kernel.row(ids, choice.at_most(choices - 1), ids.leading).read(4)
        return choice, (choice < choices).select(id.at_most(experts), experts + 1).named("id")

    def plus(count: Value, condition: Value) -> Value:
        return condition.select(count + 1, count)

    with lane.loop("iteration", iterations, [zero, zero], ["earlier", "own"]) as counting:
        (_, id), (earlier, own) = look(counting.index), counting.carry
        counting.carry = [plus(earlier, id < expert), plus(own, id.compare("==", expert))]
    start = reducers.combine(counting.results[0], Value.__add__).named("start")
    with lane.loop("iteration", iterations, [start + reducers.sum_before(counting.results[1])], ["place"]) as placing:
        (choice, id), (place,) = look(placing.index), placing.carry
        with lane.when(is_own := id.compare("==", expert)):
            route.plus(route_header_bytes(experts)).at(place, 4).write([choice])
        placing.carry = [plus(place, is_own)]
    with lane.when(reducers.member.compare("==", 0)):
        route.at(expert, 4).write([start])
        with lane.when(expert.compare("==", experts)):
            route.plus(4 * (experts + 1)).write([choices])
    return kernel.finish(experts + 1)


def one_choice(kernel: Kernel, ids: Buffer, experts: int, choice: Value) -> TokenRange:
    expert = _uniform(kernel.row(ids, choice, ids.leading)).at_most(experts).named("expert")
    return TokenRange(choice, choice + 1, kernel.lane.constant(1, I1), lambda token: token, expert)


def batched_tile(kernel: Kernel, tokens: Value, tile: Value, tile_m: int) -> TokenRange:
    """Each matrix of a batched matmul's result has as many `tokens`, and whole tiles of its own."""
    tiles = (tokens + (tile_m - 1)) // tile_m
    start = (batch := (tile // tiles).named("batch")) * tokens
    first = (start + tile % tiles * tile_m).named("first_token")
    return TokenRange(first, start + tokens, kernel.lane.constant(1, I1), lambda token: token, batch=batch)


def routed_tile(kernel: Kernel, route: Buffer, experts: int, tile: Value, tile_m: int) -> TokenRange:
    """Finds a tile's expert by bisection. Expert e's tiles start at e plus the whole tiles before its first choice."""
    starts, expert = kernel.start(route), kernel.lane.constant(0)
    for bit in reversed(range(experts.bit_length())):
        guess = (expert + (1 << bit)).at_most(experts)
        expert = (tile < _uniform(starts.at(guess, 4)) // tile_m + guess).select(expert, guess)
    start, end = (_uniform(starts.at(expert.named("expert"), 4).plus(offset)) for offset in (0, 4))
    first, order = (start + (tile - start // tile_m - expert) * tile_m), starts.plus(route_header_bytes(experts))
    return TokenRange(first.named("first_token"), end, first < end, lambda token: order.at(token, 4).read(4)[0], expert)


def _uniform(address: Address) -> Value:
    return address.lane.uniform(address.read(4)[0])
