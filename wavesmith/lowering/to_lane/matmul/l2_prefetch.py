"""Fetches what a workgroup is going to read into L2."""

from __future__ import annotations

from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.unpack.rows import BlockRows
from wavesmith.planning.matmul.prefill_tile import PrefillTile


def prefetch_rows(work: MatmulWork, threads: int, row_bytes: int, size: int) -> None:
    """Prefetches up to `size` bytes of each row, from where the workgroup's split of it starts.

    The launch before this one may still be running. That is safe, since its writes go through the same cache.
    """
    lane, pieces = work.lane, row_bytes // COPY_BYTES
    size = COPY_BYTES * max(1, min(size // COPY_BYTES, pieces // work.splits))
    start = work.split * (pieces // work.splits * COPY_BYTES)
    for first in range(0, work.tile_n, threads):
        # A wave issues its prefetches one after another, so the rows are spread over all the waves.
        row = lane.id * (threads // lane.wave_size) + lane.wave + first
        exists = (row < work.tile_n) & (work.first_row + row < work.n)
        for stored in work.stored:
            assert isinstance(stored, BlockRows)
            address = stored.base.plus(row * stored.stride + start)
            lane.emit("lane.prefetch", [], address.pointer, lane.constant(size), exists)


def touch_activations(work: MatmulWork, tile: PrefillTile) -> list[Value]:
    """Loads a word from each of the workgroup's share of its activations' lines.

    Workgroups that go along k in step would otherwise all wait for DRAM at every slice.
    """
    rates, plan = work.lane.target.rates, tile.plan
    shares, words = tile.prefetch_shares(rates, work.n, work.k), []
    first = work.first_row // plan.tile_n % shares.workgroups * shares.lines
    for turn in range(0, shares.lines, tile.threads):
        line = first + (work.thread + turn).at_most(shares.lines - 1)
        offset = work.split * shares.split_bytes + line // plan.tile_m * rates.line_bytes
        words += work.token(line % plan.tile_m).plus(offset.at_most(shares.row_bytes - 2), 2).read(2)
    return words
