"""Checks cases on a GPU, and times them warm and cold in alternation."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.errors import DeviceError
from wavesmith.runtime import signature
from wavesmith.runtime.gpu import Gpu, Launcher
from wavesmith.runtime.host import POISON, HostCall, run_on_host
from wavesmith.runtime.manifest import SCRATCH_ALIGNMENT
from wavesmith.runtime.plan import LaunchReport
from wavesmith.runtime.views import Array, numpy_dtype
from wavesmith.tools import terminal
from wavesmith.tools.bench.cases import Case
from wavesmith.tools.bench.stopwatch import Stopwatch, stopwatch_on

Times = dict[str, tuple[float, ...]]
CACHES_ROTATED = 4
MOST_CALLS = 4096
# A graph lasts long enough that starting it does not show, and clocks get this long to rise.
_GRAPH_SECONDS, _WARM_UP_SECONDS = 2e-3, 0.1


@dataclass(frozen=True)
class Checked:
    case: Case
    call: HostCall
    """Its memory holds the results of one plain run."""
    error: float | None


def check(gpu: Gpu, case: Case) -> Checked:
    case.require_substance()
    storages = [signature.storage_of(result, case.dims) for result in case.kernel.results]
    results = [np.empty(storage.shape, numpy_dtype(storage.dtype)) for storage in storages]
    keeper = Keeper(gpu)
    arguments = [array.copy() for array in case.arguments]
    run_on_host(keeper, case.plan, arguments, results, scratch=None)
    error = case.error(results, arguments)
    if error is not None and not error <= case.bound:
        raise DeviceError(
            f"{case.name} is not timed: on {gpu} its error is {error:.2e}, and the bound is {case.bound:.0e}"
        )
    return Checked(case, keeper.call, error)


def measure(gpu: Gpu, entrants: Sequence[Checked], rounds: int, cache_bytes: float) -> list[Times]:
    """Every round times each entrant once, and every other round goes backwards, so that a drift favours none."""
    with stopwatch_on(gpu) as stopwatch:
        room = stopwatch.free_bytes() // (len(entrants) + 1)
        placed, graphs = [], []
        for index, entrant in enumerate(entrants):
            call, counted = entrant.call, entrant.case.counted
            launcher = Launcher(gpu, call.plan, call.strides)
            placed.append(own := Placed(stopwatch, call, room, cache_bytes, counted.bytes if counted else math.inf))
            scratch = stopwatch.allocate(call.scratch.size)
            graphs.append((index, "warm", *own.warm_graph(launcher, scratch)))
            if own.is_cold:
                graphs.append((index, "cold", *own.coldest_graph(launcher, scratch)))
        warm_up(stopwatch, [graph for _, _, graph, _ in graphs])
        samples: list[dict[str, list[float]]] = [{} for _ in entrants]
        graphs.sort(key=lambda each: each[1], reverse=True)
        for number in terminal.progress(range(rounds), rounds, "timed", "rounds"):
            for index, state, graph, calls in graphs[:: -1 if number % 2 else 1]:
                samples[index].setdefault(state, []).append(stopwatch.seconds(graph) / calls)
        # What was timed must have written the bits that were checked, unless each call changes its own input.
        for entrant, own in zip(entrants, placed, strict=True):
            if not entrant.case.kernel.written and not own.has_results():
                raise DeviceError(f"{entrant.case.name} gave other results while it was timed than before")
    return [{state: tuple(times) for state, times in each.items()} for each in samples]


def warm_up(stopwatch: Stopwatch, graphs: Sequence[int]) -> None:
    spent = 0.0
    while spent < _WARM_UP_SECONDS:
        spent += 2 * sum(map(stopwatch.seconds, graphs))


class Keeper:
    """A device that keeps the call as it was laid out for the code. With a GPU, it also runs the call there."""

    call: HostCall

    def __init__(self, gpu: Gpu | None = None) -> None:
        self._gpu = gpu

    def run(self, call: HostCall) -> list[LaunchReport]:
        self.call = call
        return self._gpu.run(call) if self._gpu else []


class Placed:
    """A call's arrays on the GPU, in enough copies to outgrow the cache, or else in one."""

    def __init__(
        self, stopwatch: Stopwatch, call: HostCall, room: int, cache_bytes: float, touched: float = math.inf
    ) -> None:
        """`touched` is the bytes that a call reads and writes, if that is not all of its memory."""
        self._stopwatch, self._driver, self.call = stopwatch, stopwatch.gpu.driver, call
        self._offsets, self._size, self._scalars = {}, 0, call.scalar_bits
        for name in call.plan.kernel.arrays:
            self._offsets[name] = self._size
            self._size += call.memory[name].size + -call.memory[name].size % SCRATCH_ALIGNMENT
        touched = min(sum(memory.size for memory in call.memory.values()), touched)
        wanted = math.ceil(CACHES_ROTATED * cache_bytes / touched)
        self.is_cold = wanted == 1 or (wanted <= MOST_CALLS and wanted * self._size + call.scratch.size <= room)
        self._copies = wanted if self.is_cold else 1
        self._base = stopwatch.allocate(self._copies * self._size)
        self._fill()

    def warm_graph(self, launcher: Launcher, scratch: int) -> tuple[int, int]:
        """Returns a graph, and its number of calls."""
        calls = self._calls(launcher, scratch)
        return self._graph(launcher, scratch, calls, 1), calls

    def coldest_graph(self, launcher: Launcher, scratch: int) -> tuple[int, int]:
        calls = math.ceil(self._calls(launcher, scratch) / self._copies) * self._copies
        return self._graph(launcher, scratch, calls, self._copies), calls

    def outputs_of(self, launcher: Launcher, scratch: int, dims: Mapping[str, int]) -> list[Array]:
        """Runs one call on fresh memory, and returns its results and the arguments that it wrote."""
        kernel = self.call.plan.kernel
        for tensor in (*kernel.results, *kernel.written):
            self._upload(tensor.name, self.call.memory[tensor.name])
        launcher.launch([*(self._address(0, name) for name in self._offsets), scratch], 0)
        self._driver.call("synchronize", 0)
        outputs: list[Array] = []
        for tensor in (*kernel.results, *kernel.written):
            dtype, _, shape = signature.storage_of(tensor, dims)
            memory, strides = self._download(0, tensor.name), self.call.strides[tensor.name]
            outputs.append(np.ndarray(shape, numpy_dtype(dtype), memory, strides=strides))
        return outputs

    def has_results(self) -> bool:
        """Whether the first and the last copy hold the results that the call's memory does."""
        places = ((copy, result.name) for copy in {0, self._copies - 1} for result in self.call.plan.kernel.results)
        return all(np.array_equal(self._download(copy, name), self.call.memory[name]) for copy, name in places)

    def _fill(self) -> None:
        results = [result.name for result in self.call.plan.kernel.results]
        for name, memory in self.call.memory.items():
            self._upload(name, np.full_like(memory, POISON) if name in results else memory)
        done = 1
        while done < self._copies:
            more = min(done, self._copies - done)
            self._driver.call("copy", self._base + done * self._size, self._base, more * self._size)
            done += more
        self._driver.call("synchronize", 0)

    def _upload(self, name: str, content: Array) -> None:
        if name not in self._scalars:
            self._driver.call("upload", self._address(0, name), content.ctypes.data, content.size)

    def _download(self, copy: int, name: str) -> Array:
        found = np.empty_like(self.call.memory[name])
        self._driver.call("download", found.ctypes.data, self._address(copy, name), found.size)
        return found

    def _address(self, copy: int, name: str) -> int:
        return self._scalars.get(name, self._base + copy * self._size + self._offsets[name])

    def _calls(self, launcher: Launcher, scratch: int) -> int:
        once = self._stopwatch.seconds(self._graph(launcher, scratch, 1, 1))
        return min(math.ceil(_GRAPH_SECONDS / once), MOST_CALLS)

    def _graph(self, launcher: Launcher, scratch: int, calls: int, copies: int) -> int:
        def enqueue(stream: int) -> None:
            for call in range(calls):
                addresses = [self._address(call % copies, name) for name in self._offsets]
                launcher.launch([*addresses, scratch], stream)

        return self._stopwatch.capture(enqueue)
