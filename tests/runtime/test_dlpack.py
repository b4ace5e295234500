"""Arrays that offer nothing but DLPack. NumPy and torch make their capsules."""

import gc
import weakref

import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from tests.runtime import toy
from wavesmith.runtime.host import aligned_bytes

DEVICE_TYPES = {"cuda": 2, "hip": 10}


class Foreign:
    def __init__(self, array, device=(1, 0)):
        self.array, self.device, self.streams = array, device, []

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None, max_version=None):
        self.streams.append(stream)
        return self.array.__dlpack__(max_version=max_version)


class Unversioned(Foreign):
    def __dlpack__(self, *, stream=None):
        return self.array.__dlpack__()


@pytest.mark.parametrize("kind", [Foreign, Unversioned])
def test_strided_arrays_are_read_and_written_in_place_and_given_back(shift, kind):
    x, w = toy.inputs(k=144)
    x, w, out = x[:, 72:], w[:, 36:], kind(np.zeros((3, 72), np.float32))
    np.testing.assert_array_equal(shift(kind(x), kind(w)), toy.expected(x, w))
    assert shift(kind(x), w, out=out) is out
    np.testing.assert_array_equal(out.array, toy.expected(x, w))
    alive = weakref.ref(out.array)
    del out
    gc.collect()
    assert alive() is None


def test_bfloat16():
    torch = pytest.importorskip("torch")
    double = ws.compile("kernel double(x: bf16[M, K]) -> bf16[M, K] { return x * 2 }", device="reference").double
    y = double(Foreign(torch.arange(6, dtype=torch.bfloat16).reshape(2, 3)))
    assert (y.dtype, y.tolist()) == (ml_dtypes.bfloat16, [[0, 2, 4], [6, 8, 10]])


def test_refusals(shift):
    x, w = toy.inputs()
    frozen = np.zeros_like(x)
    frozen.flags.writeable = False
    with pytest.raises(ws.ArgumentError, match="'out' is read-only"):
        shift(x, w, out=Foreign(frozen))
    with pytest.raises(ws.ArgumentError, match=r"'w' cannot be read through DLPack: .* type 8"):
        shift(x, Foreign(w, (8, 0)))
    with pytest.raises(ws.ArgumentError, match="'x' cannot be read through DLPack"):
        shift(Foreign(x.astype(">f4")), w)
    with pytest.raises(ws.ArgumentError, match="must be an array of float32, not of int64"):
        shift(Foreign(x.astype(np.int64)), w)


@pytest.mark.parametrize("stream", [None, 1 << 40])
def test_on_a_gpu_the_producer_is_told_the_stream_and_nothing_waits(machine, stream):
    x, w = toy.inputs()
    arrays = (x, w, np.empty_like(x), aligned_bytes(machine.shift.scratch_bytes(x, w)))
    *arguments, out, scratch = (Foreign(each, (DEVICE_TYPES[machine.platform], 2)) for each in arrays)
    assert machine.shift(*arguments, out=out, scratch=scratch, stream=stream) is out
    np.testing.assert_array_equal(out.array, toy.expected(x, w))
    assert {(launch["device"], launch["stream"]) for launch in machine.launches} == {(2, stream or 0)}
    assert out.streams == [stream or {"cuda": 1, "hip": 0}[machine.platform]]
    assert machine.variable("waits").value == 0


def test_another_vendors_memory_is_refused(machine):
    (other,) = DEVICE_TYPES.keys() - {machine.platform}
    with pytest.raises(ws.ArgumentError, match=f"'x' is in {other} memory"):
        machine.shift(*(Foreign(each, (DEVICE_TYPES[other], 1)) for each in toy.inputs()))
