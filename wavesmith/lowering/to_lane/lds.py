"""The LDS buffers of a tile program, at the places that `allocate-lds` gave them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import TileOp, name_of
from wavesmith.lowering.to_lane.emitter import Stage
from wavesmith.lowering.to_lane.memory import WIDEST, Address


@dataclass(frozen=True)
class LdsBuffer:
    name: str
    stages: int
    stage_bytes: int
    starts: Sequence[Address]
    """The buffer's start, or each stage's start if every stage is a region of its own."""

    def stage(self, index: Value, scale: int = 0, offset: int = 0) -> Stage:
        slot = index * scale + offset
        number = slot % self.stages if scale % self.stages else index.like(offset % self.stages)
        if len(self.starts) == 1:
            return Stage(self.name, self.starts[0].at(number, self.stage_bytes), slot // self.stages)
        if number.constant is None:
            raise ValueError("a stage that is a region of its own must be the same in every iteration")
        return Stage(self.name, self.starts[number.constant], slot // self.stages)


def borrow_buffers(hosts: Sequence[LdsBuffer], allocs: Sequence[TileOp], needs: Mapping[str, int]) -> list[LdsBuffer]:
    """Places each buffer in a stage of one of another program's, the first in the largest."""
    free, buffers = sorted(hosts, key=lambda host: host.stage_bytes), []
    for alloc in allocs:
        name, size = name_of(alloc.result), alloc.require("bytes", int)
        if size < (least := needs.get(name, 1)) or not free or size * alloc.stages > free[-1].stage_bytes:
            raise error_at(alloc, f"a stage of {name} needs {least:,} bytes, and all must fit one of the main program")
        buffers.append(LdsBuffer(name, alloc.stages, size, free.pop().starts[:1]))
    return buffers


def place_buffers(lane: Lane, allocs: Sequence[TileOp], needs: Mapping[str, int]) -> list[LdsBuffer]:
    """Declares the regions of LDS, and places the buffers in them. `needs` gives each buffer's bytes a stage."""
    sizes: dict[str, int] = {}
    alignments: dict[str, dict[str, int]] = {}
    for alloc in allocs:
        name, size, regions = name_of(alloc.result), alloc.require("bytes", int), alloc.require("regions", list[str])
        if size < (least := needs.get(name, 1)) or len(regions) not in (1, alloc.stages) or alloc.number("offset") < 0:
            raise error_at(alloc, f"a stage of {name} needs {least:,} bytes, and all stages one region or one each")
        for region in regions:
            sizes[region] = max(sizes.get(region, 0), alloc.number("offset") + size * alloc.stages // len(regions))
            if alloc.number("alignment"):
                alignments[region] = {"alignment": alloc.number("alignment")}
    starts = {
        name: Address(lane, lane.shared(size, name, **alignments.get(name, {})), WIDEST) for name, size in sizes.items()
    }
    return [
        LdsBuffer(
            name_of(each.result),
            each.stages,
            each.number("bytes"),
            [starts[name].plus(each.number("offset")) for name in each.get("regions")],
        )
        for each in allocs
    ]
