"""A helper process's end of the socket that `c/helper.c` gives it as standard input."""

from __future__ import annotations

import os
import select
import socket
import struct

_SIZE, _HEADER = struct.Struct("<q"), struct.Struct("<3q")


class Channel:
    def __init__(self) -> None:
        # No child may inherit it, or the backend would not see this process end.
        self._socket = socket.socket(fileno=os.dup(0))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._reader = self._socket.makefile("rb")

    def is_idle_for(self, seconds: float) -> bool:
        return not select.select([self._socket], [], [], seconds)[0]

    def receive(self) -> bytes:
        """Returns the next message, or nothing once the backend has gone."""
        size = self._reader.read(_SIZE.size)
        return self._reader.read(*_SIZE.unpack(size)) if len(size) == _SIZE.size else b""

    def answer(self, number: int, content: bytes | str) -> None:
        """Text reports an error."""
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        self._socket.sendall(_HEADER.pack(number, isinstance(content, str), len(data)) + data)
