"""Which parts of which tiles a workgroup takes. A launch has no more workgroups than the chip holds at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


@contextmanager
def each_part(lane: Lane, tile: RingTile, tiles: Tiles) -> Iterator[Part]:
    """A loop over them."""
    if tile.plan.streamed:
        (start, end), turns = _share(lane, tiles.stream), tiles.stream.turns
        count = (end - 1) // turns - start // turns + 1
    else:
        count = (tiles.count - lane.workgroup + (tile.most_workgroups - 1)) // tile.most_workgroups
    with lane.loop("part", count, [lane.constant(0)], ["turns_done"]) as loop:
        part = _part(lane, tile, tiles, loop.index, loop.carry[0])
        yield part
        loop.carry = [part.done + part.turns]


def first_part(lane: Lane, tile: RingTile, tiles: Tiles) -> Part:
    return _part(lane, tile, tiles, lane.constant(0), lane.constant(0))


def parts_of(stream: Stream, tile: Value) -> Value:
    """How many workgroups share a tile."""
    return ((tile + 1) * stream.turns - 1) // stream.share - tile * stream.turns // stream.share + 1


def _part(lane: Lane, tile: RingTile, tiles: Tiles, index: Value, done: Value) -> Part:
    stream, whole = tiles.stream, tiles.stream.turns
    if tile.plan.streamed:
        start, end = _share(lane, stream)
        which = start // whole + index
        origin = which * whole
        product = tiles.product((lane.workgroup - origin // stream.share) * stream.tiles + which)
        first = start.apply("maxsi", origin) - origin
        turns = (end - origin).at_most(whole) - first
    else:
        product = tiles.product(index * tile.most_workgroups + lane.workgroup)
        first, end = ((product.split + next) * whole // product.splits for next in (0, 1))
        turns = end - first if whole % product.splits else lane.constant(whole // product.splits)
    return Part(product, done, first.named("first_turn"), product.has_work.select(turns, 0).named("turns"))


def _share(lane: Lane, stream: Stream) -> tuple[Value, Value]:
    """The workgroup's first turn, and the one after its last."""
    start = lane.workgroup * stream.share
    return start, (start + stream.share).at_most(stream.tiles * stream.turns)
