"""Stand-ins for the emulator's memories, which note where each access goes and leave the caller's arrays alone."""

from __future__ import annotations

import mmap
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.banks import bank_cycles
from wavesmith.emulator.batch import Batch
from wavesmith.emulator.chips import Chip
from wavesmith.emulator.faults import Array
from wavesmith.emulator.hazards.races import Verb
from wavesmith.emulator.launch import Launch
from wavesmith.emulator.lds import Lds, LdsLedger
from wavesmith.emulator.memory import Buffer, GlobalMemory, LocalMemory
from wavesmith.simulator import native

if TYPE_CHECKING:
    from wavesmith.emulator.waves import Waves

ARRAY_SHIFT = 39
"""The emulator gives each array a slot of the address space, and this is the size of one in bits."""
SCRATCH_ARRAY = 0
"""No array is in the first slot, so scratch is placed there."""


class Located(Exception):  # noqa: N818  (it reports no error)
    """Ends an instruction whose address is all that was wanted of it."""


class Probe:
    """What the instruction that is running has accessed."""

    def __init__(self, chip: Chip, line_bytes: int) -> None:
        self.chip = chip
        self._line_shift = line_bytes.bit_length() - 1
        self._coalesce = native.library().coalesce
        self._room = np.empty(0, np.int64)
        self.is_steered = False
        """Whether waves have read values that matter from different places, as they do lengths or expert ids."""
        self.begin(records=False, executes=True)

    def begin(self, records: bool, executes: bool, in_lds: bool = False) -> None:
        self.records, self.executes, self._in_lds = records, executes, in_lds
        self.costs: Array | None = None
        """For each wave, the lines that it touched or the cycles that LDS's banks took."""
        self.lines: Array | None = None
        self.bytes = 0

    def touch(self, addresses: Array, lanes: Array | None, width: int) -> None:
        """An instruction that goes to global memory in parts is noted by the first."""
        if self.records and self.costs is None and not self._in_lds:
            addresses = np.ascontiguousarray(addresses, np.int64)
            if lanes is not None:
                lanes = np.ascontiguousarray(np.broadcast_to(lanes, addresses.shape))
            if self._room.size < 2 * addresses.size:
                self._room = np.empty(2 * addresses.size, np.int64)
            self.costs = np.empty(len(addresses), np.int32)
            enabled = None if lanes is None else lanes.ctypes.data
            outputs = self._room.ctypes.data, self.costs.ctypes.data
            total = self._coalesce(addresses.ctypes.data, enabled, *addresses.shape, width, self._line_shift, *outputs)
            self.lines = self._room[:total].copy()
            self.bytes = width * (addresses.size if lanes is None else int(np.count_nonzero(lanes)))
        if not self.executes:
            raise Located

    def use_banks(self, cycles: Array) -> None:
        self.costs = cycles.astype(np.int32) + (0 if self.costs is None else self.costs)

    @property
    def records_banks(self) -> bool:
        return self.records and self._in_lds


class _Repeated(Buffer):
    """One item over and over. `data` has the right size, and its pages are never touched."""

    def __init__(self, name: str, data: Array, address: int, item: Array) -> None:
        super().__init__(name, data, address)
        self.item = item

    def gather(self, offsets: Array, width: int) -> Array:
        return self.item.take((offsets[..., None] + np.arange(width)) % self.item.size)


class ProbedMemory(GlobalMemory):
    """Only an atomic whose result matters is ever carried out, and that in a private copy of its array."""

    def __init__(self, launch: Launch, probe: Probe) -> None:
        super().__init__()
        self._probe = probe
        self._copied: set[int] = set()
        self._items: dict[int, Array] = {}
        args = launch.args
        if isinstance(args, Mapping):
            args = {key: self._stand_in(value) for key, value in args.items()}
        elif isinstance(args, list | tuple):
            args = [self._stand_in(value) for value in args]
        self.entry = replace(launch, args=args).load(self)

    def _stand_in(self, value: object) -> object:
        if not isinstance(value, np.ndarray) or value.size < 2 or any(value.strides) or value.dtype.hasobject:
            return value
        # Pages that cannot be written need no memory behind them, so the array can be larger than the host's.
        room = np.frombuffer(mmap.mmap(-1, value.nbytes, mmap.MAP_PRIVATE, mmap.PROT_READ), np.uint8)
        self._items[room.ctypes.data] = value.flat[:1].view(np.uint8)
        return room

    def map(self, name: str, data: Array, misalignment: int = 0) -> int:
        """A GPU's allocator aligns every array, wherever the host happens to have put it."""
        view = data.view()
        view.flags.writeable = False
        address = super().map(name, view)
        if data.ctypes.data in self._items:
            self._buffers[address >> ARRAY_SHIFT] = _Repeated(name, view, address, self._items[data.ctypes.data])
        return address

    @property
    def sizes(self) -> Array:
        """The bytes in each slot. The last stands for every address that is in no array."""
        sizes = np.zeros(len(self._buffers) + 2)
        for slot, buffer in self._buffers.items():
            sizes[slot] = buffer.data.size
        return sizes

    def read(self, batch: Batch, addresses: Array, lanes: Array | None, width: int) -> Array:
        self._probe.touch(addresses, lanes, width)
        self._probe.is_steered |= bool((addresses != addresses[0]).any())
        return super().read(batch, addresses, lanes, width)

    def write(self, batch: Batch, addresses: Array, lanes: Array | None, data: Array, atomic: bool = False) -> None:
        self._probe.touch(addresses, lanes, data.shape[-1])
        if not atomic:
            return
        written = addresses if lanes is None else addresses[lanes]
        for slot in (self._buffers.keys() - self._copied).intersection(np.unique(written >> ARRAY_SHIFT).tolist()):
            shared = self._buffers[slot]
            content = np.resize(shared.item if isinstance(shared, _Repeated) else shared.data, shared.data.size)
            self._buffers[slot] = Buffer(shared.name, content, shared.address)
            self._copied.add(slot)
        super().write(batch, addresses, lanes, data, atomic)


class ProbedLds(Lds):
    """The LDS of a probed run, which has storage only if a value that passes through it matters."""

    def __init__(self, batch: Batch, size: int, probe: Probe) -> None:
        super().__init__(batch, size, LdsLedger(probe.chip))
        self._probe = probe

    def read(self, waves: Waves, addresses: Array, width: int) -> Array:
        if self._probe.executes:
            return super().read(waves, addresses, width)
        self._note(waves, "read", addresses, width)
        return np.zeros((*waves.shape, width), np.uint8)

    def write(self, waves: Waves, addresses: Array, data: Array) -> None:
        if self._probe.executes:
            super().write(waves, addresses, data)
        else:
            self._note(waves, "write", addresses, data.shape[-1])

    def account(self, waves: Waves, verb: Verb, addresses: Array, width: int, data: Array | None = None) -> None:
        self._note(waves, verb, addresses, width)
        if not self._probe.executes:
            raise Located
        self.memory.check(verb, addresses.astype(np.int64), waves.lanes, width)

    def count_exchange(self, waves: Waves) -> None:
        if self._probe.records_banks:
            self._probe.use_banks(np.full(waves.batch.rows, len(self._probe.chip.read_banking[1].phases)))

    def _note(self, waves: Waves, verb: Verb, addresses: Array, width: int) -> None:
        if self._probe.records_banks:
            marked = np.where(True if waves.lanes is None else waves.lanes, addresses, np.int64(-1))
            cycles = bank_cycles(self._probe.chip, marked, width, verb != "read").sum(axis=1)
            self._probe.use_banks(cycles if verb in ("read", "write") else 2 * cycles)


class ProbedScratch(LocalMemory):
    """In memory, the lanes of a wave lie side by side for each dword of scratch."""

    def __init__(self, batch: Batch, size: int, is_kept: bool, probe: Probe) -> None:
        lanes = np.arange(batch.rows * batch.wave_size).reshape(batch.rows, -1)
        super().__init__("scratch", batch, size if is_kept else 0, lanes)
        self._probe = probe
        self._wave_bytes = -(-size // 16) * 16 * batch.wave_size

    def check(self, verb: str, addresses: Array, lanes: Array | None, width: int) -> None:
        rows, size = addresses.shape
        first = np.arange(rows)[:, None] * self._wave_bytes + addresses // 4 * 4 * size + 4 * np.arange(size)
        dwords = -(-width // 4)
        spread = np.concatenate([first + 4 * size * dword for dword in range(dwords)], axis=1)
        self._probe.touch(spread, None if lanes is None else np.tile(lanes, dwords), 4)
        super().check(verb, addresses, lanes, width)
