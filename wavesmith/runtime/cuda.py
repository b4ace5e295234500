"""NVIDIA's driver API, on each device's primary context, which is the one that torch uses."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import ClassVar

from wavesmith.errors import DeviceError
from wavesmith.runtime.driver import Driver, Prototype
from wavesmith.runtime.manifest import Launch, Resources

_COMPUTE_CAPABILITY = (75, 76)
_FUNCTION_SHARED_BYTES, _FUNCTION_LOCAL_BYTES, _FUNCTION_REGISTERS, _FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 1, 3, 4, 8
_JIT_ERROR_LOG_BUFFER, _JIT_ERROR_LOG_BUFFER_SIZE = 5, 6
_WARP_SIZE, _SCHEDULERS = 32, 4
_PROGRAMMATIC_STREAM_SERIALIZATION = 6


class _LaunchAttribute(ctypes.Structure):
    _fields_ = (("id", ctypes.c_uint64), ("value", c_int * 16))


class _LaunchConfig(ctypes.Structure):
    _fields_ = (
        ("geometry", c_uint * 7),
        ("stream", c_void_p),
        ("attributes", POINTER(_LaunchAttribute)),
        ("count", c_uint),
    )


class CudaDriver(Driver):
    vendor = "CUDA"
    # The names without _v2 still exist, and take 32-bit addresses.
    common_symbols: ClassVar[Mapping[str, str]] = {
        "init": "cuInit",
        "device_count": "cuDeviceGetCount",
        "pointer_attribute": "cuPointerGetAttribute",
        "exchange_capture_mode": "cuThreadExchangeStreamCaptureMode",
        "get_function": "cuModuleGetFunction",
        "launch": "cuLaunchKernel",
        "synchronize": "cuStreamSynchronize",
        "allocate": "cuMemAlloc_v2",
        "free": "cuMemFree_v2",
        "upload": "cuMemcpyHtoD_v2",
        "download": "cuMemcpyDtoH_v2",
        "copy": "cuMemcpyDtoD_v2",
        "free_and_total_memory": "cuMemGetInfo_v2",
        "version": "cuDriverGetVersion",
        "create_stream": "cuStreamCreate",
        "destroy_stream": "cuStreamDestroy_v2",
        "create_event": "cuEventCreate",
        "record_event": "cuEventRecord",
        "milliseconds_between": "cuEventElapsedTime",
        "destroy_event": "cuEventDestroy_v2",
        "begin_capture": "cuStreamBeginCapture_v2",
        "end_capture": "cuStreamEndCapture",
        "destroy_graph": "cuGraphDestroy",
        "create_replay": "cuGraphInstantiateWithFlags",
        "replay": "cuGraphLaunch",
        "destroy_replay": "cuGraphExecDestroy",
    }
    own_prototypes: ClassVar[Mapping[str, Prototype]] = {
        "cuGetErrorString": (c_int, POINTER(c_char_p)),
        "cuDeviceGet": (POINTER(c_int), c_int),
        "cuDeviceGetName": (c_char_p, c_int, c_int),
        "cuDeviceGetPCIBusId": (c_char_p, c_int, c_int),
        "cuDeviceGetAttribute": (POINTER(c_int), c_int, c_int),
        "cuDevicePrimaryCtxRetain": (POINTER(c_void_p), c_int),
        "cuCtxGetCurrent": (POINTER(c_void_p),),
        "cuCtxPushCurrent_v2": (c_void_p,),
        "cuCtxPopCurrent_v2": (POINTER(c_void_p),),
        "cuModuleLoadDataEx": (POINTER(c_void_p), c_char_p, c_uint, POINTER(c_int), POINTER(c_void_p)),
        "cuLaunchKernelEx": (POINTER(_LaunchConfig), c_void_p, c_void_p, c_void_p),
        "cuTensorMapEncodeTiled": (c_void_p, c_int, c_uint, *[c_void_p] * 5, *[c_int] * 4),
        "cuTensorMapReplaceAddress": (c_void_p, c_void_p),
        "cuFuncGetAttribute": (POINTER(c_int), c_int, c_void_p),
        "cuFuncSetAttribute": (c_void_p, c_int, c_int),
        "cuOccupancyMaxActiveBlocksPerMultiprocessor": (POINTER(c_int), c_void_p, c_int, c_size_t),
    }

    def __init__(self, libraries: Iterable[str] = ("libcuda.so.1",)) -> None:
        super().__init__(libraries)
        self._contexts: dict[int, int] = {}
        self._get_current = self._functions["cuCtxGetCurrent"]

    def describe(self, status: int) -> str:
        text = c_char_p()
        self.library.cuGetErrorString(status, byref(text))
        return f"{(text.value or b'unknown error').decode()} (CUDA error {status})"

    def identify(self, ordinal: int) -> tuple[str, str]:
        device = self.query("cuDeviceGet", ordinal)
        major, minor = (self.query("cuDeviceGetAttribute", attribute, device) for attribute in _COMPUTE_CAPABILITY)
        name = ctypes.create_string_buffer(256)
        self.call("cuDeviceGetName", name, len(name), device)
        return f"sm_{major}{minor}", name.value.decode(errors="replace")

    def bus_id(self, ordinal: int) -> str:
        text = ctypes.create_string_buffer(32)
        self.call("cuDeviceGetPCIBusId", text, len(text), self.query("cuDeviceGet", ordinal))
        return text.value.decode()

    def enter(self, ordinal: int) -> int:
        if ordinal not in self._contexts:
            device = self.query("cuDeviceGet", ordinal)
            self._contexts[ordinal] = self.query("cuDevicePrimaryCtxRetain", device, kind=c_void_p)
        current = c_void_p()
        if not self._get_current(current) and current.value == self._contexts[ordinal]:
            return False
        self.call("cuCtxPushCurrent_v2", self._contexts[ordinal])
        return True

    def leave(self, token: int) -> None:
        if token:
            self.call("cuCtxPopCurrent_v2", byref(c_void_p()))

    def load(self, code: bytes, launch: Launch) -> tuple[int, Resources]:
        log = ctypes.create_string_buffer(4096)
        options = (c_int * 2)(_JIT_ERROR_LOG_BUFFER, _JIT_ERROR_LOG_BUFFER_SIZE)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        try:
            module = self.query("cuModuleLoadDataEx", code, len(options), options, values, kind=c_void_p)
        except DeviceError as error:
            raise DeviceError(f"{error}\n{log.value.decode(errors='replace')}".strip()) from None
        function = self.query("get_function", module, launch.symbol.encode(), kind=c_void_p)
        if launch.dynamic_lds_bytes:
            # Without this, static and dynamic shared memory together may not pass 48 KiB.
            self.call("cuFuncSetAttribute", function, _FUNCTION_MAX_DYNAMIC_SHARED_BYTES, launch.dynamic_lds_bytes)
        return function, self._resources(function, launch)

    def starter(self, function: int, grid: Sequence[int], launch: Launch, pointers: object) -> Callable[[int], None]:
        if not launch.starts_early:
            return super().starter(function, grid, launch, pointers)
        attribute = _LaunchAttribute(_PROGRAMMATIC_STREAM_SERIALIZATION, (1,))
        config = _LaunchConfig((*grid, *launch.block, launch.dynamic_lds_bytes), None, ctypes.pointer(attribute), 1)
        call = self.prepared("cuLaunchKernelEx", byref(config), c_void_p(function), pointers, None)

        def start(stream: int) -> None:
            config.stream = stream
            call()

        return start

    def _resources(self, function: int, launch: Launch) -> Resources:
        threads = math.prod(launch.block)
        blocks = self.query("cuOccupancyMaxActiveBlocksPerMultiprocessor", function, threads, launch.dynamic_lds_bytes)
        local_bytes = self.query("cuFuncGetAttribute", _FUNCTION_LOCAL_BYTES, function)
        return Resources(
            vgprs=self.query("cuFuncGetAttribute", _FUNCTION_REGISTERS, function),
            agprs=0,
            sgprs=0,
            lds_bytes=self.query("cuFuncGetAttribute", _FUNCTION_SHARED_BYTES, function),
            # The driver does not tell spills from other local memory, of which our kernels have none.
            spills=local_bytes // 4,
            scratch_bytes=local_bytes,
            waves_per_simd=math.ceil(blocks * math.ceil(threads / _WARP_SIZE) / _SCHEDULERS),
        )
