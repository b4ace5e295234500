"""The GPUs of this machine, each with the code that has been loaded on it."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import threading
from collections.abc import Iterator, Mapping, Sequence

from wavesmith.errors import DeviceError
from wavesmith.runtime.cuda import CudaDriver
from wavesmith.runtime.driver import Driver
from wavesmith.runtime.hip import HipDriver
from wavesmith.runtime.host import HostCall
from wavesmith.runtime.manifest import Launch, Number, Resources, TensorMap
from wavesmith.runtime.plan import LaunchReport, Plan, Step
from wavesmith.runtime.tensor_maps import EncodedMap
from wavesmith.runtime.views import Array


class _Gpus:
    """Finds each platform's GPUs once. Under a plain cache, threads that ask at once would each get their own."""

    def __init__(self) -> None:
        self._find, self._finding = functools.cache(_find_gpus), threading.Lock()
        self.cache_clear = self._find.cache_clear

    def __call__(self, platform: str) -> tuple[Gpu, ...]:
        with self._finding:
            return self._find(platform)


def _find_gpus(platform: str) -> tuple[Gpu, ...]:
    driver = HipDriver() if platform == "hip" else CudaDriver()
    found = tuple(Gpu(driver, ordinal) for ordinal in range(driver.query("device_count")))
    if not found:
        raise DeviceError(f"the {driver.vendor} driver finds no GPU")
    return found


gpus = _Gpus()


def find_gpu(platform: str, chip: str, ordinal: int | None = None) -> Gpu:
    """Returns the first GPU of this chip, or the one with this ordinal if it is of this chip."""
    candidates = [gpu for gpu in gpus(platform) if ordinal in (None, gpu.ordinal)]
    for gpu in candidates:
        if gpu.chip == chip:
            return gpu
    found = ", ".join(map(str, candidates)) or f"GPU {ordinal}, which the driver does not know"
    raise DeviceError(f"code for {chip} cannot run on {found}")


class Gpu:
    def __init__(self, driver: Driver, ordinal: int) -> None:
        self.driver = driver
        self.ordinal = ordinal
        self.chip, self.product = driver.identify(ordinal)
        # Code is never unloaded, since a captured graph may launch it at any later time.
        self._loaded: dict[tuple[bytes, Launch], tuple[int, Resources | None]] = {}
        self._loading = threading.Lock()

    def __str__(self) -> str:
        return f"GPU {self.ordinal} ({self.product}, {self.chip})"

    def load(self, code: bytes, launch: Launch) -> tuple[int, Resources | None]:
        with self._loading:
            if (code, launch) not in self._loaded:
                try:
                    with self._current(), self.driver.outside_capture():
                        self._loaded[code, launch] = self.driver.load(code, launch)
                except DeviceError as error:
                    raise DeviceError(f"cannot load {launch.symbol} on {self}: {error}") from None
            return self._loaded[code, launch]

    def run(self, call: HostCall) -> list[LaunchReport]:
        """Copies the call's memory to the device, launches, waits, and copies back what was written."""
        launcher = Launcher(self, call.plan, call.strides)
        kernel = call.plan.kernel
        with self._current(), contextlib.ExitStack() as allocations:
            addresses = call.scalar_bits
            for name in [name for name in call.memory if name not in addresses]:
                addresses[name] = allocations.enter_context(self._copy_of(call.memory[name]))
            scratch = allocations.enter_context(self._copy_of(call.scratch))
            launcher.launch([*(addresses[name] for name in kernel.arrays), scratch], stream=0)
            self.driver.call("synchronize", 0)
            for name in kernel.written_arrays:
                memory = call.memory[name]
                self.driver.call("download", memory.ctypes.data, addresses[name], memory.size)
        return launcher.reports

    @contextlib.contextmanager
    def _current(self) -> Iterator[None]:
        token = self.driver.enter(self.ordinal)
        try:
            yield
        finally:
            self.driver.leave(token)

    @contextlib.contextmanager
    def _copy_of(self, memory: Array) -> Iterator[int]:
        if memory.size == 0:
            yield 0
            return
        address = self.driver.query("allocate", memory.size, kind=ctypes.c_void_p)
        try:
            self.driver.call("upload", address, memory.ctypes.data, memory.size)
            yield address
        finally:
            # After a kernel has faulted, freeing fails too, and would hide the first error.
            with contextlib.suppress(DeviceError):
                self.driver.call("free", address)


class Launcher:
    """A plan's launches on one GPU, with all but the addresses filled in, so that a call does little."""

    def __init__(self, gpu: Gpu, plan: Plan, strides: Mapping[str, Sequence[int]]) -> None:
        self._gpu = gpu
        places = {name: (index, 0) for index, name in enumerate(plan.kernel.arrays)}
        places |= {name: (len(plan.kernel.arrays), extent.start) for name, extent in plan.scratch.items()}
        self._launches = []
        self.reports = []
        for step in plan.steps:
            function, resources = gpu.load(plan.bundle.code(step.launch), step.launch)
            self._launches.append(_PackedLaunch(gpu.driver, function, step, strides, places))
            self.reports.append(LaunchReport(step.launch, step.grid, resources))
        self._in_use = threading.Lock()

    def launch(self, addresses: Sequence[int], stream: int) -> None:
        """Starts the launches, and does not wait. `addresses` are those of the arguments, results and scratch.

        A scalar has its bits there.
        """
        driver = self._gpu.driver
        with self._in_use:
            token = driver.enter(self._gpu.ordinal)
            try:
                for launch in self._launches:
                    for slot, index, offset in launch.address_slots:
                        launch.values[slot] = addresses[index] + offset
                    for point_at, index, offset in launch.maps:
                        point_at(addresses[index] + offset)
                    launch.start(stream)
            finally:
                driver.leave(token)


class _PackedLaunch:
    """A launch's parameters as a driver takes them: pointers to 64-bit slots, of which an i32 is the low half."""

    def __init__(
        self,
        driver: Driver,
        function: int,
        step: Step,
        strides: Mapping[str, Sequence[int]],
        places: Mapping[str, tuple[int, int]],
    ) -> None:
        parameters = [each.argument if isinstance(each, Number) else each for each in step.bind(strides)]
        slots = ctypes.c_uint64 * len(parameters)
        self.values = slots(*(0 if isinstance(each, str | TensorMap) else int(each) for each in parameters))
        self.pointers = slots(*(ctypes.addressof(self.values) + 8 * slot for slot in range(len(parameters))))
        self.start = driver.starter(function, step.grid, step.launch, self.pointers)
        self.address_slots = [(slot, *places[each]) for slot, each in enumerate(parameters) if isinstance(each, str)]
        self.maps = []
        for slot, each in enumerate(parameters):
            if isinstance(each, TensorMap):
                encoded = EncodedMap(driver, each, strides)
                self.pointers[slot] = encoded.place
                self.maps.append((encoded.point_at, *places[each.buffer]))
