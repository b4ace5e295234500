"""The process that runs the launches of an emulated device, in memory that it shares with the backend."""

from __future__ import annotations

import contextlib
import functools
import json

import numpy as np

from wavesmith import emulator
from wavesmith.errors import Error
from wavesmith.ggml.channel import Channel
from wavesmith.runtime.views import Array

_POINTER, _I32 = 0, 1


@functools.cache
def _memory(path: str) -> Array:
    return np.asarray(np.memmap(path, np.uint8, "r+"))


def _launch(message: bytes) -> None:
    line, _, code = message.partition(b"\n")
    launch = json.loads(line)
    memory = _memory(launch["memory"])
    # Each pointer is bounded by its own tensor, so an access beyond that is an error.
    values = [
        memory[value : value + extent] if kind == _POINTER else np.int32(value) if kind == _I32 else np.int64(value)
        for kind, value, extent in launch["arguments"]
    ]
    emulator.run(code, launch["symbol"], launch["grid"], launch["block"], values, lds=launch["lds"])


def main() -> None:
    channel = Channel()
    while message := channel.receive():
        try:
            _launch(message)
        except Error as error:
            channel.answer(0, str(error))
        else:
            channel.answer(0, b"")


if __name__ == "__main__":
    with contextlib.suppress(ConnectionError):
        main()
