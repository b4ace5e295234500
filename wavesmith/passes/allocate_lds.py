"""Places a program's buffers in LDS."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile.program import Program, TileOp, buffer_of, name_of, producer
from wavesmith.passes import TilePass
from wavesmith.targets.target import Target

_SHARED = "lds"


@dataclass(frozen=True)
class AllocateLds(TilePass):
    """Leaves `regions` and `offset` on each `tile.alloc`. A region is one variable to LLVM, and aliases no other.

    Each buffer has its own, so that accesses to different ones can be reordered. Those that mbarriers order gain
    nothing from that, and share one. A buffer that is first used after the loop takes the place of one that is dead.
    """

    name: ClassVar[str] = "allocate-lds"

    def rewrite(self, program: Program, target: Target) -> list[str]:
        buffers, sizes, reasons = program.buffers, dict[str, int](), []
        shares = "tile.roles" in program.op.attributes
        hosts = {} if shares else _hosts(program)
        for buffer in sorted(buffers, key=lambda each: each in hosts):
            name, size, offset = name_of(buffer.result), buffer.require("bytes", int), 0
            regions = [name]
            if buffer in hosts:
                regions = hosts[buffer].require("regions", list[str])
                regions = regions[: buffer.stages if buffer.stages <= len(regions) else 1]
                reasons.append(f"{name} take the place of {name_of(hosts[buffer].result)}, which are dead by then")
            elif _needs_region_per_stage(program, buffer):
                regions = [f"{name}{stage}" for stage in range(buffer.stages)]
                reasons.append(
                    f"each stage of {name} is a region, since LLVM waits for all direct loads into one that it reads"
                )
            elif shares:
                regions, offset = [_SHARED], sizes.get(_SHARED, 0)
                offset += -offset % (buffer.number("alignment") or 1)
            buffer.set("regions", regions)
            buffer.set("offset", offset or None)
            for region in regions:
                sizes[region] = max(sizes.get(region, 0), offset + size * buffer.stages // len(regions))
        end = sum(sizes.values())
        parts = ", ".join(f"{name_of(each.result)} {each.stages} x {each.number('bytes'):,}" for each in buffers)
        if end > (limit := target.lds.per_workgroup):
            raise error_at(
                program, f"this tile needs {end:,} bytes of LDS; {target.name} allows a workgroup {limit:,}", parts
            )
        return [f"{end:,} bytes: {parts}", *reasons] if buffers else []


def _hosts(program: Program) -> dict[TileOp, TileOp]:
    """Maps each buffer to one that is dead before its first use, and whose LDS it can therefore reuse."""
    uses: dict[TileOp, list[int]] = {}
    for time, top in enumerate(op for each in program.walk("for_each") for op in each.body):
        for op in (top, *top.walk()):
            for value in (*op.stages_read, *op.lds_written) if op.kind != "write_codebook" else ():
                uses.setdefault(buffer_of(value), []).append(time)
    hosts: dict[TileOp, TileOp] = {}
    for buffer, times in uses.items():
        free = (each for each in uses if uses[each][-1] < times[0] and each not in (*hosts, *hosts.values()))
        if host := next(free, None):
            hosts[buffer] = host
    return hosts


def _needs_region_per_stage(program: Program, buffer: TileOp) -> bool:
    """Whether each stage should be a region of its own, which it can be only if all iterations use the same stages."""
    targets = [copy.lds_written[0] for copy in program.walk("copy") if copy.route == "direct"]
    stages = [op for op in program.walk("stage") if producer(op.op.operands[0]) == buffer]
    is_static = all(op.number("scale") % buffer.stages == 0 for op in stages)
    return buffer.stages > 1 and is_static and buffer in map(buffer_of, targets)
