"""What passes may know about a chip: its resources, its rates and its instructions."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wavesmith.targets.instruction import Instruction, Matrix


@dataclass(frozen=True)
class Registers:
    per_simd: int
    """32-bit registers a lane, shared by the waves of a SIMD."""
    granule: int
    per_wave: int
    readable: bool
    """Whether our toolchain assigns them, so that they can be read back. If not, the driver does, under a limit."""
    scalars_per_simd: int = 0
    """Where scalar registers, too, are shared by the waves of a SIMD."""
    unpacks_early: bool = False
    """Whether the assembler unpacks well ahead of the MMAs, and is slower without the registers for that."""


@dataclass(frozen=True, eq=False)
class Lds:
    per_cu: int
    per_workgroup: int
    granule: int
    banks: int
    bytes_per_cycle: int
    read_phases: Mapping[str, int | list[str]]
    """By bytes a lane: how many adjacent lanes are served together, or the lanes of each phase among 32."""
    write_phases: Mapping[str, int | list[str]] = field(default_factory=dict)
    """Where writes are known to differ from reads."""
    write_banks: Mapping[str, int] = field(default_factory=dict)
    reserved: int = 0
    """What the driver keeps for each workgroup."""

    def cycles(self, addresses: Sequence[int], size: int, *, write: bool = False) -> tuple[int, int]:
        """The cycles that one wave's access takes, and the least that it could take."""
        rules = {**self.read_phases, **(self.write_phases if write else {})}
        phases = _phases(rules[str(size)], len(addresses))
        total, banks = 0, self.write_banks.get(str(size), self.banks) if write else self.banks
        for lanes in phases:
            words = {addresses[lane] // 4 + word for lane in lanes for word in range(size // 4)}
            total += max(Counter(word % banks for word in words).values())
        return total, len(phases)


def _phases(rule: int | list[str], wave_size: int) -> list[list[int]]:
    if isinstance(rule, int):
        return [list(range(first, first + rule)) for first in range(0, wave_size, rule)]
    spans = [[tuple(map(int, span.split("-"))) for span in phase.split()] for phase in rule]
    return [
        [half + lane for first, last in phase for lane in range(first, last + 1)]
        for half in range(0, wave_size, 32)
        for phase in spans
    ]


@dataclass(frozen=True)
class Rates:
    """The speeds of a typical card with this chip. They steer choices and promise nothing."""

    cu_count: int
    gigahertz: float
    memory_gigabytes_per_second: float
    cache_mib: int
    """The size of the last-level cache."""
    first_cache_kib: int
    """The size of one CU's first cache."""
    line_bytes: int
    """What a cache fetches at a time."""
    memory_latency_cycles: int
    lds_latency_cycles: int
    burst_bytes: int
    """How much of one row a wave must read at a time to get the memory's full rate."""
    cache_bytes_per_cycle: int
    """What one CU can draw from the cache that all CUs share."""
    vector_cycles: float
    """Cycles for which one wave's vector instruction holds its SIMD."""
    matrix_overlap: float
    """The share of vector work that can hide behind another wave's matrix instructions."""
    tolerance: float
    """Estimates that differ by less than this share count as equal. It is small where the rates were measured."""
    dies: int = 1
    """The XCDs, each with its own L2, that take workgroups in turn."""
    rescaling_stalls: float = 0.0
    """For each cycle of work, those that a wave waits where every MMA's sums are rescaled, if that was measured."""
    launch_cycles: int = 0
    """What a launch costs besides its work. Where it is 0, attention splits its keys alike in every call."""
    transcendental_cycles: float = 0.0
    """Cycles for which an exponential holds its SIMD. It is 0 where the issue of instructions is not modelled."""
    matrix_issue_cycles: float = 0.0
    """Where vector instructions run beside an MMA, the cycles at its start in which they cannot."""

    @property
    def memory_bytes_per_cycle(self) -> float:
        return self.memory_gigabytes_per_second / self.gigahertz


@dataclass(frozen=True)
class MainLoop:
    """What a matmul's interleaved main loop costs, as fitted to the simulator. Factors multiply counted cycles."""

    launch_microseconds: float
    round_cycles: float
    """What passes before a workgroup's first MMA and after its last store, if no other workgroup fills it."""
    slice_cycles: float
    """The least that a slice takes, since it waits for loads that were started one slice before."""
    lone_wave_factor: float
    """Of a wave's MMAs and vector work, the share that it cannot overlap by itself."""
    store_operations: float
    """The vector operations that take one sum through LDS and the epilogue."""
    lds_factor: float
    activations_factor: float
    weights_factor: float
    line_cycles: float
    """What a load of weights takes of the address unit for each row that it touches."""
    overlap: float
    """The order of the norm that combines the limits."""


@dataclass(frozen=True)
class Erratum:
    """Code that LLVM emits and the chip can run wrongly. `mending` rewrites it, by the erratum's name."""

    summary: str
    sources: list[str]
    feature: str = ""
    """LLVM's target feature without which it cannot arise, if a function may turn that off."""
    option: str = ""
    """Otherwise, LLVM's option that keeps it out, where it comes from an optional pass."""
    wait: str = ""
    """Or the instruction that keeps it out, `before` each call of that HIP builtin."""
    before: str = ""


@dataclass(frozen=True)
class Description:
    """What a user's file says of a chip, which is all that a dump or a bundle needs to do without the file."""

    label: str
    """The file's name, as an identifier."""
    text: str
    """Its data as JSON, with sorted keys."""

    @property
    def data(self) -> dict[str, Any]:
        return dict(json.loads(self.text))


@dataclass(frozen=True, eq=False)
class Target:
    """One chip. Here a CU is whatever holds a workgroup's LDS: a WGP on RDNA, a CU on CDNA and an SM on Hopper."""

    name: str
    processor: str
    """What LLVM and the driver call the chip. For a shipped chip that is its name."""
    platform: str
    wave_size: int
    simds_per_cu: int
    waves_per_simd: int
    workgroups_per_cu: int
    lone_waves_per_cu: int
    """How many a CU holds of workgroups with one wave, which need no barrier."""
    workgroup_size: int
    grid_threads: int
    """The most threads that one launch may have."""
    unaligned_loads: bool
    scalar_base: bool
    """Whether a load adds a 32-bit offset of each lane to an address that the wave shares."""
    converts_bytes: bool
    """Whether a byte becomes a float at the full rate."""
    converts_bf16: bool
    """Whether one instruction rounds two floats to bf16."""
    selector_bits: int
    """Bits between the selectors of the byte permute: 8 or 4."""
    registers: Registers
    lds: Lds
    rates: Rates
    instructions: Mapping[str, Instruction]
    matrices: tuple[Matrix, ...]
    warpgroup_matrices: tuple[Matrix, ...]
    """The MMAs that several waves issue together."""
    errata: Mapping[str, Erratum]
    exclusive_feature: str = ""
    """LLVM's target feature for the packed instructions that wait until no MMA runs, if any do."""
    mixes_f16: bool = False
    """Whether an FMA in f32 can read an operand from either half of a word, and round its result into one."""
    fuses_stages: bool = False
    """Whether a launch costs so much that a decode matmul should stage and quantize its own activations."""
    stages_fixed_point: bool = False
    """Whether decode makes use of `fixed_point = true`, which pays if only integers have a packed dot product."""
    main_loop: MainLoop | None = None
    """Without it, no matmul's main loop is interleaved."""
    packs_bf16: bool = False
    """Whether one instruction subtracts, and one multiplies and adds, two bf16 at once."""
    rescales_lazily: bool = True
    """Whether attention's key loop may branch around the rescaling of its sums, which also takes a `ballot`."""
    description: Description | None = None
    """What the file of a user's chip says. A shipped chip has none."""

    @staticmethod
    def from_data(name: str, data: dict[str, Any]) -> Target:
        matrices, groups, spelled = data.pop("matrix"), data.pop("warpgroup_matrix", {}), dict(data["instructions"])
        for key, entry in matrices.items():
            spelled[f"scaled_mma_{key}" if entry.get("scaled") else f"mma_{key}"] = entry
        tables: dict[str, Any] = {
            "registers": Registers(**data["registers"]),
            "lds": Lds(**data["lds"]),
            "rates": Rates(**data["rates"]),
            "main_loop": MainLoop(**data["main_loop"]) if "main_loop" in data else None,
            "instructions": {key: Instruction.from_data(entry) for key, entry in spelled.items()},
            "matrices": tuple(Matrix.from_data(key, entry) for key, entry in matrices.items()),
            "warpgroup_matrices": tuple(Matrix.from_data(key, entry) for key, entry in groups.items()),
            "errata": {key: Erratum(**entry) for key, entry in data.get("errata", {}).items()},
        }
        return Target(name=name, **data | tables)

    def has(self, instruction: str) -> bool:
        return instruction in self.instructions

    def dot(self, operand: str, *, quads: bool = False) -> Instruction | None:
        """Returns a lane's dot product or, with `quads`, the MMA that gives it one for each of four lanes' tokens."""
        return self.instructions.get(f"mma_quad_{operand}" if quads else f"dot_{operand}")

    @property
    def direct_load_bytes(self) -> int:
        """What a lane loads at a time in the widest direct-to-LDS load, or 0 if there is none."""
        return next((size for size in (16, 4) if self.has(f"load_to_lds_{size}")), 0)

    @property
    def only_scaled(self) -> set[str]:
        """The operand types that only MMAs with E8M0 scales take."""
        return {each.operand for each in self.matrices} - {each.operand for each in self.matrices if not each.scaled}

    def matrix(self, name: str) -> Matrix:
        return next(matrix for matrix in (*self.matrices, *self.warpgroup_matrices) if matrix.name == name)

    def resident_workgroups(self, waves: int, registers: int, lds_bytes: int) -> int:
        """Returns how many workgroups a CU holds at once."""
        return min(self.residency_limits(waves, registers, lds_bytes).values())

    def residency_limits(self, waves: int, registers: int, lds_bytes: int, scalars: int = 0) -> dict[str, int]:
        """Returns how many workgroups each resource has room for. Registers and LDS are allocated in steps."""
        own, lds = self.registers, self.lds
        per_simd = {"registers": own.per_simd // (math.ceil(max(registers, 1) / own.granule) * own.granule)}
        if scalars and own.scalars_per_simd:
            per_simd["scalar registers"] = own.scalars_per_simd // scalars
        per_simd["wave slots"] = self.waves_per_simd
        limits = {name: count * self.simds_per_cu // waves for name, count in per_simd.items()}
        if lds_bytes:
            limits["LDS"] = lds.per_cu // (math.ceil(lds_bytes / lds.granule) * lds.granule)
        return limits | {"workgroup slots": self.workgroups_per_cu if waves > 1 else self.lone_waves_per_cu}
