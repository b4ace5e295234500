import ctypes
import functools
import shutil

import numpy as np
import pytest

from tests.runtime import toy
from tests.runtime.card import LAUNCH, build_stand_in
from wavesmith.runtime import gpu
from wavesmith.runtime.module import module_of


def rows(address, stride, count, width, dtype):
    size = (count - 1) * stride + width * np.dtype(dtype).itemsize
    memory = (ctypes.c_char * size).from_address(address)
    return np.ndarray((count, width), dtype, memory, strides=(stride, np.dtype(dtype).itemsize))


class StandIn:
    """A machine with one GPU of another chip and then two of the toy bundle's. It runs the toy kernels."""

    def __init__(self, platform, path):
        self.platform = platform
        self.library = ctypes.CDLL(path)
        self.launches = []
        self.status = 0
        self._callback = LAUNCH(self._launch)
        ctypes.c_void_p.in_dll(self.library, "on_launch").value = ctypes.cast(self._callback, ctypes.c_void_p).value
        self.shift = module_of(toy.bundle(platform), "gpu").shift

    def variable(self, name):
        return ctypes.c_int.in_dll(self.library, name)

    def _launch(self, name, device, geometry, stream, parameters):
        self.launches.append({"name": name.decode(), "device": device, "geometry": geometry[:7], "stream": stream or 0})
        count = geometry[1]

        def wide(index):
            return ctypes.c_int64.from_address(parameters[index]).value

        if name == b"twice":
            columns = ctypes.c_int32.from_address(parameters[0]).value
            rows(wide(3), 4 * columns, count, columns, "f4")[...] = 2 * rows(wide(1), wide(2), count, columns, "f4")
        else:
            columns = ctypes.c_int32.from_address(parameters[5]).value
            added = np.repeat(rows(wide(1), wide(2), count, columns // 2, "u1"), 2, axis=1)
            rows(wide(3), wide(4), count, columns, "f4")[...] = rows(wide(0), 4 * columns, count, columns, "f4") + added
        return self.status


@pytest.fixture(scope="session", params=["hip", "cuda"])
def stand_in_library(request, tmp_path_factory):
    return request.param, build_stand_in(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture
def machine(stand_in_library, tmp_path, monkeypatch):
    platform, built = stand_in_library
    # A copy has its own variables.
    path = str(shutil.copy(built, tmp_path))
    for name in ("HipDriver", "CudaDriver"):
        monkeypatch.setattr(gpu, name, functools.partial(getattr(gpu, name), [path]))
    gpu.gpus.cache_clear()
    yield StandIn(platform, path)
    gpu.gpus.cache_clear()


@pytest.fixture
def shift():
    return module_of(toy.bundle(), "emulator").shift
