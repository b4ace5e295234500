import ctypes
import sys

import numpy as np
import pytest

import wavesmith as ws
from tests.runtime import fake_torch
from tests.runtime.card import LAUNCH
from tests.runtime.fake_torch import Tensor
from wavesmith.runtime.host import aligned_bytes

SOURCE = """kernel linear(x: f16[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(x, w) }
schedule linear { waves = 4, tile_m = 16, tile_n = 64, splits = 1 }"""


@pytest.mark.parametrize("stand_in_library", ["cuda"], indirect=True)
def test_a_map_describes_its_tensor_and_follows_it_from_call_to_call(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", fake_torch)
    seen = []

    @LAUNCH
    def record(name, device, geometry, stream, parameters):
        # The maps follow three pointers, three strides and M.
        seen.append([list((ctypes.c_uint64 * 8).from_address(parameters[slot])) for slot in (7, 8)])
        return 0

    ctypes.c_void_p.in_dll(machine.library, "on_launch").value = ctypes.cast(record, ctypes.c_void_p).value
    linear, w = ws.compile(SOURCE, "sm_90").linear, aligned_bytes(70 * 288).reshape(70, 288)
    xs = [aligned_bytes(9 * 2048).view(np.float16).reshape(9, 1024)[:, :512] for _ in range(2)]
    for x in xs:
        linear(Tensor(x), Tensor(w))
    # The address, words and rows of the tensor, its stride, words and rows of a box, their step, and the swizzle.
    assert seen == [
        [[x.ctypes.data, 256, 9, 2048, 32, 16, 1, 3], [w.ctypes.data, 72, 70, 288, 36, 64, 2, 0]] for x in xs
    ]
