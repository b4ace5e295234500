"""What the simulator knows of a chip's usual card. The values, and where each comes from, are in chips/."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from wavesmith.errors import EmulatorError

SIMDS = 4
_CHIPS = Path(__file__).with_name("chips")


@dataclass(frozen=True)
class Accuracy:
    """How far the simulator is from published timings of kernels that no constant was fitted on."""

    family: str
    floor: float
    """The median error that the simulator is meant to stay within."""
    kernels: int = 0
    median_error: float = 0
    chips: tuple[str, ...] = ()

    def label(self, chip: str) -> str:
        if not self.kernels:
            return f"simulated; not checked against timings of {self.family} cards"
        label = f"simulated; median error {self.median_error:.0%} on {self.kernels} published {self.family} kernels"
        if chip not in self.chips:
            label += f", none of them on {chip}"
        if self.median_error > self.floor:
            label += f", which misses the {self.floor:.0%} that it should reach: take it as a rough guide"
        return label


@dataclass(frozen=True)
class Hardware:
    """Times are in cycles unless a name says otherwise. A unit is a CU on CDNA and a WGP on RDNA; it has four SIMDs."""

    card: str
    accuracy: Accuracy
    units: int
    dies: int
    """Each has an L2 of its own, and takes every so-manyth workgroup."""
    compute_units: int
    """In a unit. Each has an address unit, an L1 and an array of LDS banks."""

    # What limits occupancy.
    registers: int
    register_granule: int
    waves_per_simd: int
    groups_per_unit: int
    lds_bytes: int
    lds_granule: int

    # Issue and the ALUs.
    issue_cycles: int
    """Between a SIMD's issue slots, which is also how long a plain vector instruction holds it."""
    vector_latency: int
    scalar_latency: int
    multiply_cycles: int
    """Of a full 32-bit integer multiply."""
    double_cycles: int
    transcendental_issue_cycles: int
    transcendental_cycles: int
    transcendental_latency: int
    matrix_cycles: Mapping[str, int]
    """Of a 16 x 16 instruction, by the bits of its operands. One of 32 x 32 takes twice as long."""
    matrix_issue_cycles: int
    """For how much of a matrix instruction, at most, no vector instruction can start."""
    exclusive: str
    """A pattern for the vector opcodes that cannot run beside a matrix instruction."""
    exclusive_cycles: int
    """How long those wait after the matrix pipe has emptied."""
    branch_cycles: int
    barrier_cycles: int
    fetch_cycles: float
    """For each instruction, the first time that any wave of the unit runs it."""

    # Starting work.
    launch_microseconds: float
    dispatch_cycles: float
    """The cycles that a die's dispatcher takes for each wave."""
    workgroup_cycles: float
    """From a workgroup's dispatch to its first instruction."""

    # LDS.
    lds_latency: int
    lds_queue: int
    lds_bus_bytes_per_cycle: float
    lds_fill_bytes_per_cycle: float
    wgp_mode_slowdown: float
    """Of LDS's banks, when a workgroup spans both CUs of a WGP."""

    # The address unit and L1.
    line_bytes: int
    line_cycles: float
    """The cycles that the address unit takes for each line, if that is longer than the data takes."""
    memory_queue: int
    l1_bytes: int
    l1_latency: float
    l1_hold_cycles: float
    """For how long a line keeps its place in L1, at least, after it has arrived."""
    l1_bytes_per_cycle: float
    l1_fill_bytes_per_cycle: float
    scalar_cache_bytes: int
    scalar_cache_latency: float

    # L2, for each die, and what lies behind it, for the whole chip. A latency adds to those of the levels before it.
    l2_bytes: int
    l2_latency: float
    l2_bytes_per_cycle: float
    atomic_bytes_per_cycle: float
    write_buffer_bytes: float
    """The written bytes that the caches hold back while reads keep the fabric and DRAM busy."""
    last_cache_bytes: int
    fabric_nanoseconds: float
    fabric_gigabytes_per_second: float
    dram_nanoseconds: float
    dram_gigabytes_per_second: float
    dram_efficiency: float

    # The clock. See clock.py.
    boost_gigahertz: float
    free_load: float
    clock_slope: float
    vector_load: float
    memory_load: float
    ramp_microseconds: float


class Constant(NamedTuple):
    name: str
    value: Any
    basis: str
    """`published`, `fitted` or `assumed`."""
    source: str
    """The document, the kernels that it was fitted on, or the reason for the assumption."""


def constants_of(chip: str) -> Iterator[Constant]:
    """Yields a chip's constants. Its family's come first, so that the chip's own replace them."""
    data = _read(chip)
    if "extends" in data:
        yield from constants_of(data["extends"])
    for basis in ("published", "fitted", "assumed"):
        for group in data.get(basis, []):
            yield from (
                Constant(name, value, basis, group["source"]) for name, value in group.items() if name != "source"
            )


@cache
def hardware_of(chip: str) -> Hardware:
    """Takes the name of a file in chips/: that of a chip for its usual card, or that of another card."""
    known = sorted(path.stem for path in _CHIPS.glob("*.toml") if "card" in _read(path.stem))
    if chip not in known:
        raise EmulatorError(f"the simulator does not know {chip}; it knows {', '.join(known)}")
    family = _read(chip)
    while "accuracy" not in family:
        family = _read(family["extends"])
    accuracy = Accuracy(**family["accuracy"] | {"chips": tuple(family["accuracy"].get("chips", ()))})
    return Hardware(_read(chip)["card"], accuracy, **{each.name: each.value for each in constants_of(chip)})


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_CHIPS / f"{name}.toml").read_text())
