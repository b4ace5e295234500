"""As much of torch as the runtime touches. The stand-in driver's memory is the host's, so a tensor wraps an array."""

import contextlib
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from wavesmith.runtime.host import aligned_bytes

float32, uint8 = "torch.float32", "torch.uint8"
_C = SimpleNamespace()
CURRENT_STREAM = 0x7F00_0000_1000


@dataclass(frozen=True)
class Device:
    index: int


class Tensor:
    is_cuda = True

    def __init__(self, array, index=1):
        self.array, self.shape, self.dtype, self.device = array, array.shape, f"torch.{array.dtype}", Device(index)
        self.allocated_on = cuda.streams[-1]

    def element_size(self):
        return self.array.itemsize

    def stride(self):
        return tuple(stride // self.array.itemsize for stride in self.array.strides)

    def data_ptr(self):
        return self.array.ctypes.data


def empty_strided(shape, strides, dtype, device):
    dtype = np.dtype(dtype.removeprefix("torch."))
    memory = aligned_bytes(shape[0] * strides[0] * dtype.itemsize)
    strides = [stride * dtype.itemsize for stride in strides]
    return Tensor(np.ndarray(shape, dtype, memory, strides=strides), device.index)


class Cuda:
    def __init__(self):
        self.streams = [CURRENT_STREAM]
        self.ExternalStream = lambda handle, device: SimpleNamespace(cuda_stream=handle)

    def current_stream(self, device):
        return SimpleNamespace(cuda_stream=self.streams[-1])

    @contextlib.contextmanager
    def stream(self, stream):
        self.streams.append(stream.cuda_stream)
        yield
        self.streams.pop()


cuda = Cuda()
