"""Times a sample at the clock that its load allows, and scales it to the whole launch."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wavesmith.simulator.clock import gigahertz_under
from wavesmith.simulator.hardware import SIMDS, Hardware
from wavesmith.simulator.sampling import Sample
from wavesmith.simulator.sharing import Sharing
from wavesmith.simulator.unit import TimedUnit, UnitRun

_CLOCK_PASSES = 4
_SETTLED = 0.01


class Prepared(NamedTuple):
    """A traced launch. It can be timed again with other latencies, bandwidths and clocks in `hardware`."""

    hardware: Hardware
    sample: Sample
    sharing: Sharing
    unit: TimedUnit
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Timing:
    """The whole launch, from one run of the sample at one clock."""

    prepared: Prepared
    run: UnitRun
    gigahertz: float

    @property
    def launch_cycles(self) -> float:
        return 1000 * self.prepared.hardware.launch_microseconds * self.gigahertz

    @cached_property
    def cycles(self) -> int:
        """A sample can miss traffic that the whole launch has, but nothing is faster than DRAM."""
        hardware, sample, sharing = self.prepared[:3]
        in_dram = sharing.dram_bytes * self.gigahertz / (hardware.dram_gigabytes_per_second * hardware.dram_efficiency)
        return round(self.launch_cycles + max(sample.unit_cycles(self.run), in_dram))

    @property
    def dram_cycles(self) -> float:
        """The cycles of DRAM traffic at the end, when no wave is left to wait for it."""
        return self.run.drain_cycles + self.cycles - self.launch_cycles - self.prepared.sample.unit_cycles(self.run)

    @property
    def to_last_unit(self) -> float:
        """From a count in the sample to that of a SIMD of the unit that finishes last, among those that get waves."""
        sample = self.prepared.sample
        batch, queue = sample.trace.batch, sample.queue
        simds = min(queue.resident, batch.groups) * min(batch.waves_per_group, queue.simds_of_group)
        return queue.total_work / sample.traced_work / min(SIMDS, simds)

    @property
    def to_launch(self) -> float:
        """From a count in the sample to that of the whole launch."""
        return self.prepared.sample.queue.chip_work / self.prepared.sample.traced_work

    @property
    def to_simd(self) -> float:
        """From a count in the sample to that of the chip's average SIMD."""
        return self.to_launch / (SIMDS * self.prepared.hardware.units)

    def busy(self, gigahertz: float) -> tuple[float, float, float]:
        """The shares of the matrix pipes, the vector pipes and DRAM."""
        matrix, vector = self.to_simd * self.run.matrix_cycles, self.to_simd * self.run.vector_cycles
        memory = self.prepared.sharing.dram_bytes * gigahertz / self.prepared.hardware.dram_gigabytes_per_second
        return min(1.0, matrix / self.cycles), min(1.0, vector / self.cycles), min(1.0, memory / self.cycles)

    @cached_property
    def next_gigahertz(self) -> float:
        """The clock that the load of this run would bring about."""
        microseconds = self.cycles / (1000 * self.gigahertz)
        return gigahertz_under(self.prepared.hardware, *self.busy(self.gigahertz), microseconds)


def timed_at(prepared: Prepared, gigahertz: float, timeline: int = 0) -> Timing:
    return Timing(prepared, prepared.unit.run(prepared.hardware, prepared.sharing, gigahertz, timeline), gigahertz)


def at_settled_clock(prepared: Prepared, timeline: int = 0) -> Timing:
    """The clock depends on the load, and the load on the clock, since memory keeps its own time."""
    timing = timed_at(prepared, prepared.hardware.boost_gigahertz, timeline)
    for _ in range(_CLOCK_PASSES - 1):
        if abs(timing.next_gigahertz / timing.gigahertz - 1) < _SETTLED:
            break
        timing = timed_at(prepared, timing.next_gigahertz, timeline)
    return timing
