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


@pytest.mark.parametrize("stand_in_library", ["cuda"], indirect=True)
def test_a_batched_map_has_the_strides_of_a_transposed_cache(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", fake_torch)
    source = """kernel attend(q: f16[B, 2, S, 16], k: f16[B, 2, T, 16], v: f16[B, 2, T, 16]) -> f32[B, 2, S, 16] {
      return attention(q, k, v)
    }
    schedule attend { waves = 4, tile_n = 32, splits = 1 }"""
    attend, seen = ws.compile(source, "sm_90").attend, []

    @LAUNCH
    def record(name, device, geometry, stream, parameters):
        # The first map follows four pointers, twelve strides, B, S and T.
        seen.append(list((ctypes.c_uint64 * 12).from_address(parameters[19])))
        return 0

    ctypes.c_void_p.in_dll(machine.library, "on_launch").value = ctypes.cast(record, ctypes.c_void_p).value
    cache = aligned_bytes(3 * 50 * 2 * 32).view(np.float16).reshape(3, 50, 2, 16).transpose(0, 2, 1, 3)
    attend(Tensor(cache[:, :, :5]), Tensor(cache), Tensor(cache))
    # After what a map of two axes has come the heads and their stride, and the batch and its stride.
    assert seen == [[cache.ctypes.data, 8, 50, 64, 32, 32, 1, 3, 2, 32, 3, 3200]]
