"""One launch of one kernel, from checking its arguments to counting what ran."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from wavesmith.emulator.arguments import Arguments, dispatch_packet, kernarg_segment
from wavesmith.emulator.batch import Batch, Extent, first_groups
from wavesmith.emulator.chips import Chip
from wavesmith.emulator.counts import Counts
from wavesmith.emulator.entry import EntryState, require_modelled
from wavesmith.emulator.hazards import static
from wavesmith.emulator.lds import Lds, LdsLedger
from wavesmith.emulator.memory import GlobalMemory, LocalMemory
from wavesmith.emulator.metadata import Kernel
from wavesmith.emulator.program import Block, Program, load_program
from wavesmith.emulator.scheduler import Scheduler
from wavesmith.emulator.waves import Waves
from wavesmith.errors import EmulatorError

MAX_INSTRUCTIONS = 5_000_000


@dataclass(frozen=True)
class Launch:
    """A kernel with its sizes and arguments, within the chip's limits."""

    program: Program
    kernel: Kernel
    grid: Extent
    block: Extent
    args: Arguments
    dynamic_lds: int

    @staticmethod
    def checked(
        code: str | bytes,
        kernel_name: str,
        grid: int | Sequence[int],
        block: int | Sequence[int],
        args: Arguments,
        lds: int,
    ) -> Launch:
        program = load_program(code, kernel_name)
        chip, kernel = program.assembly.chip, program.kernel(kernel_name)
        grid, block = _extent("grid", grid), _extent("block", block)
        require_modelled(chip, kernel)
        _check_limits(chip, kernel, grid, block, lds)
        return Launch(program, kernel, grid, block, args, int(lds))

    @property
    def chip(self) -> Chip:
        return self.program.assembly.chip

    @property
    def lds_bytes(self) -> int:
        return self.kernel.lds_bytes + self.dynamic_lds

    def load(self, memory: GlobalMemory) -> EntryState:
        """Maps the constants and the arguments into `memory`, and returns the state in which waves start."""
        constants = self.program.assembly.constants.image(memory.next_address)
        memory.constants_address = memory.map("the constant data", np.frombuffer(constants, np.uint8))
        kernarg = kernarg_segment(self.kernel, self.args, self.grid, self.block, self.dynamic_lds, memory)
        kernarg_address = memory.map("the kernel's arguments", np.frombuffer(kernarg, np.uint8))
        packet = dispatch_packet(self.kernel, self.grid, self.block, self.lds_bytes, kernarg_address)
        packet_address = memory.map("the dispatch packet", np.frombuffer(packet, np.uint8))
        return EntryState(self.chip, self.kernel, kernarg, kernarg_address, packet_address)


def run(
    assembly_text: str | bytes,
    kernel_name: str,
    grid: int | Sequence[int],
    block: int | Sequence[int],
    args: Arguments,
    lds: int = 0,
    *,
    hazards: bool = True,
    max_instructions: int = MAX_INSTRUCTIONS,
    every: int = 1,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Counts:
    """Runs a kernel of `assembly_text` on `grid` workgroups of `block` threads, and counts what it executed.

    `assembly_text` may be the bytes of a code object instead. `args` is a list, or a dict by name or byte offset.
    Arrays among them are buffers, updated in place; NumPy scalars go by value; None is a null pointer.
    `lds` is the dynamic LDS in bytes. `hazards=False` skips the checks for races, missing waits and
    uninitialised values. A wave that runs more than `max_instructions` is taken to be in an endless loop.
    `every` runs and counts only one workgroup in so many.
    `progress`, such as `tqdm`, wraps the loop over batches of workgroups.

    Raises EmulatorError, naming the instruction, workgroup, wave and lane, if the kernel cannot go on.
    """
    launch = Launch.checked(assembly_text, kernel_name, grid, block, args, lds)
    if not isinstance(every, int) or every < 1:
        raise EmulatorError(f"every must be a positive integer, not {every!r}")
    if hazards:
        static.check(assembly_text, launch.kernel.name)
    chip, memory = launch.chip, GlobalMemory()
    entry = launch.load(memory)
    ledger = LdsLedger(chip)
    executed: Counter[Block] = Counter()
    with np.errstate(all="ignore"):
        for first in progress(firsts := first_groups(launch.grid, launch.block, chip.wave_size, hazards)[::every]):
            numbers = range(first, min(first + firsts.step, prod(launch.grid)), every)
            batch = Batch(launch.grid, launch.block, chip.wave_size, hazards, numbers)
            lanes = np.arange(batch.rows * batch.wave_size).reshape(batch.rows, -1)
            scratch = LocalMemory("scratch", batch, launch.kernel.scratch_bytes, lanes)
            waves = Waves(batch, memory, Lds(batch, launch.lds_bytes, ledger), scratch)
            entry.load(waves)
            Scheduler(launch.program, launch.kernel.name, waves, executed, max_instructions).run()
    return _counts(executed, ledger, memory)


def _extent(name: str, value: int | Sequence[int]) -> Extent:
    sizes = list(value) if isinstance(value, tuple | list) else [value]
    whole = [int(size) for size in sizes if isinstance(size, int | np.integer) and size > 0]
    if not 1 <= len(sizes) <= 3 or len(whole) != len(sizes):
        raise EmulatorError(f"{name} must be one to three positive integers, not {value!r}")
    x, y, z = [*whole, 1, 1][:3]
    return x, y, z


def _check_limits(chip: Chip, kernel: Kernel, grid: Extent, block: Extent, lds: int) -> None:
    if prod(block) > kernel.max_block:
        raise EmulatorError(f"a block of {block} has {prod(block)} threads; {kernel.name} allows {kernel.max_block}")
    if kernel.required_block not in (None, block):
        raise EmulatorError(f"{kernel.name} was compiled for a block of {kernel.required_block}, not {block}")
    if max(grid[1:]) > 1 << 16 or any(groups * size >> 32 for groups, size in zip(grid, block, strict=True)):
        raise EmulatorError(f"a grid of {grid} is too large: y and z end at 65,536, and an axis at 2^32 - 1 threads")
    if not isinstance(lds, int | np.integer) or lds < 0:
        raise EmulatorError(f"lds must be a number of bytes, not {lds!r}")
    if kernel.lds_bytes + lds > chip.lds_bytes:
        raise EmulatorError(
            f"{kernel.name} needs {kernel.lds_bytes + lds:,} bytes of LDS; "
            f"{chip.name} allows a workgroup {chip.lds_bytes:,}"
        )


def _counts(executed: Counter[Block], ledger: LdsLedger, memory: GlobalMemory) -> Counts:
    by_opcode: Counter[str] = Counter()
    by_unit: Counter[str] = Counter()
    by_instruction: Counter[str] = Counter()
    for block, waves in executed.items():
        by_instruction.update({str(statement): waves for statement, _ in block.steps})
        for (opcode, unit), count in block.histogram.items():
            by_opcode[opcode] += waves * count
            by_unit[unit] += waves * count
    return Counts(
        valu=by_unit["valu"],
        matrix=by_unit["matrix"],
        salu=by_unit["salu"],
        lds=by_unit["lds"],
        lds_cycles=ledger.cycles,
        lds_conflict_cycles=ledger.conflicts.total(),
        global_read_bytes=memory.read_bytes,
        global_write_bytes=memory.written_bytes,
        by_opcode=dict(by_opcode.most_common()),
        by_instruction=dict(by_instruction),
        conflicts_by_instruction={str(statement): cycles for statement, cycles in ledger.conflicts.most_common()},
    )
