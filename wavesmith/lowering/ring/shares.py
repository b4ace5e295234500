"""Which parts of which tiles a workgroup takes. A launch has no more workgroups than the chip holds at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from wavesmith.ir.lane import Lane
from wavesmith.ir.lane_value import Value
from wavesmith.ir.ring_tile import RingTile, Stream
from wavesmith.lowering.product import Product


@dataclass(frozen=True)
class Tiles:
    count: Value
    """Each split of a tile counts as one."""
    stream: Stream
    product: Callable[[Value], Product]


@dataclass(frozen=True)
class Part:
    product: Product
    done: Value
    """The turns of the workgroup's earlier parts."""
    first: Value
    turns: Value


def each_part(lane: Lane, tile: RingTile, tiles: Tiles) -> AbstractContextManager[Part]:
    """A loop over them."""
    return _of_stream(lane, tiles) if tile.plan.streamed else _in_rounds(lane, tiles, tile.most_workgroups)


def parts_of(stream: Stream, tile: Value) -> Value:
    """How many workgroups share a tile."""
    return ((tile + 1) * stream.turns - 1) // stream.share - tile * stream.turns // stream.share + 1


@contextmanager
def _in_rounds(lane: Lane, tiles: Tiles, workgroups: int) -> Iterator[Part]:
    rounds, whole = (tiles.count - lane.workgroup + (workgroups - 1)) // workgroups, tiles.stream.turns
    with lane.loop("round", rounds, [lane.constant(0)], ["turns_done"]) as loop:
        product, (done,) = tiles.product(loop.index * workgroups + lane.workgroup), loop.carry
        first, end = ((product.split + next) * whole // product.splits for next in (0, 1))
        turns = end - first if whole % product.splits else lane.constant(whole // product.splits)
        turns = product.has_work.select(turns, 0).named("turns")
        yield Part(product, done, first.named("first_turn"), turns)
        loop.carry = [done + turns]


@contextmanager
def _of_stream(lane: Lane, tiles: Tiles) -> Iterator[Part]:
    stream = tiles.stream
    start = lane.workgroup * stream.share
    end = (start + stream.share).at_most(stream.tiles * stream.turns)
    with lane.loop("part", (end - 1) // stream.turns - start // stream.turns + 1) as loop:
        tile = start // stream.turns + loop.index
        origin = tile * stream.turns
        first, split = start.apply("maxsi", origin), lane.workgroup - origin // stream.share
        turns = (end.at_most(origin + stream.turns) - first).named("turns")
        yield Part(
            tiles.product(split * stream.tiles + tile), first - start, (first - origin).named("first_turn"), turns
        )
