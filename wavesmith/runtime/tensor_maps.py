"""TMA descriptors (CUDA's tensor maps), which the driver encodes on the host and a kernel takes by value."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence

from wavesmith.runtime.driver import Driver
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.manifest import TensorMap

_BYTES, _ALIGNMENT, _WORD = 128, 64, 4
_UINT32, _NOT_INTERLEAVED, _SWIZZLE_128, _PROMOTE_128, _FILL_WITH_ZEROS = 2, 0, 3, 2, 0


class EncodedMap:
    """One launch's tensor map. From call to call, only the address in it changes."""

    def __init__(self, driver: Driver, map: TensorMap, strides: Mapping[str, Sequence[int]]) -> None:
        self._driver, self._map, self._address = driver, map, 0
        self._sizes, self._strides, dense = [evaluate(size, {}) for size in map.sizes], list[int](), map.row_bytes
        for size, stride in zip(self._sizes, map.strides, strict=True):
            self._strides.append(strides[stride.tensor][stride.axis] if stride else dense)
            dense = self._strides[-1] * size
        self._memory = ctypes.create_string_buffer(_BYTES + _ALIGNMENT)
        self.place = -(-ctypes.addressof(self._memory) // _ALIGNMENT) * _ALIGNMENT

    def point_at(self, address: int) -> None:
        if not self._address:
            self._encode(address)
        elif address != self._address:
            self._driver.call("cuTensorMapReplaceAddress", self.place, address)
        self._address = address

    def _encode(self, address: int) -> None:
        map, rank = self._map, 1 + len(self._sizes)
        longs, words, outer = ctypes.c_uint64 * rank, ctypes.c_uint32 * rank, [1] * (rank - 2)
        tensor = longs(map.row_bytes // _WORD, *self._sizes), longs(*self._strides)
        box = words(map.box_bytes // _WORD, map.box_rows, *outer), words(1, map.row_step, *outer)
        modes = _NOT_INTERLEAVED, _SWIZZLE_128 * map.swizzled, _PROMOTE_128, _FILL_WITH_ZEROS
        self._driver.call("cuTensorMapEncodeTiled", self.place, _UINT32, rank, address, *tensor, *box, *modes)
