"""`compare_model`, on the stand-in for HIP. Of its three GPUs, the first is of a chip that has no target."""

import collections
import ctypes
import json
import struct
import sys
import tempfile
from pathlib import Path

from tests.ggml import compare_model
from tests.runtime.card import Card, build_stand_in
from wavesmith import emulator
from wavesmith.emulator.binary.image import Image


class ReplayingCard(Card):
    """It knows a launch only by what the driver is given, and keeps those of a capture until they are replayed."""

    def __init__(self, folder):
        (folder / "copy").mkdir()
        super().__init__(build_stand_in("hip", folder), folder / "copy")
        ctypes.CDLL(self.path, ctypes.RTLD_GLOBAL)
        self.graphs, self.devices, self.replays = collections.defaultdict(list), set(), 0
        self._on_replay = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(self.replay)
        ctypes.c_void_p.in_dll(self.library, "on_replay").value = ctypes.cast(self._on_replay, ctypes.c_void_p).value

    def emulate(self, symbol, device, geometry, stream, parameters):
        # An ELF file ends with its table of sections.
        start, size, count = struct.unpack("<40xQ10xHH2x", ctypes.string_at(self.library.launched_image(), 64))
        code = ctypes.string_at(self.library.launched_image(), start + size * count)
        explicit = [
            each
            for each in Image(code).metadata[0]["amdhsa.kernels"][0][".args"]
            if "hidden" not in each[".value_kind"]
        ]
        values = [self._value(argument, parameters[index]) for index, argument in enumerate(explicit)]
        launch = code, symbol, geometry[:3], geometry[3:6], values, geometry[6]
        self.devices.add(device)
        if graph := self.variable("capturing").value:
            self.graphs[graph].append(launch)
        else:
            emulator.run(*launch, hazards=False)

    def replay(self, graph):
        self.replays += 1
        for launch in self.graphs[graph]:
            emulator.run(*launch, hazards=False)
        return 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        card = ReplayingCard(Path(folder))
        card.set_chip(1, "gfx1151")
        card.set_chip(2, "gfx1151")
        compare_model.STEPS = 14
        try:
            compare_model.main(*sys.argv[1:])
        finally:
            assert not card.faults, card.faults
        counts = {name: card.variable(name).value for name in ("allocations", "stream_waits")}
        print(json.dumps({"devices": sorted(card.devices), "replays": card.replays, **counts}))
