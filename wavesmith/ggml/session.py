"""A model in the user's own build of llama.cpp, through the small library that `wavesmith ggml build` writes."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_void_p
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wavesmith.errors import DeviceError, FileError
from wavesmith.runtime.views import Array

BACKEND, SESSION = "libggml-wavesmith.so", "libwavesmith-session.so"
_FLASH_ATTENTION = {"auto": -1, "off": 0, "on": 1}
_LOGGER = ctypes.CFUNCTYPE(None, c_int, c_char_p, c_void_p)
_ERROR = 4


@dataclass(frozen=True)
class Settings:
    """llama.cpp's options that change a model's graphs."""

    context: int = 4096
    batch: int = 512
    sequences: int = 1
    is_unified: bool = False
    flash_attention: str = "auto"
    key_type: str = "f16"
    value_type: str = "f16"


class Llama:
    """llama.cpp's libraries with the backend loaded. A process can have only one."""

    def __init__(self, libraries: Path, backend: Path) -> None:
        self.log: list[tuple[int, str]] = []
        self._logger = _LOGGER(lambda level, text, _: self.log.append((level, text.decode(errors="replace"))))
        llama = _opened(libraries / "libllama.so", "--llama is the folder of llama.cpp's programs and shared libraries")
        self.calls = _opened(backend / SESSION, "--backend is the folder that `wavesmith ggml build` wrote")
        llama.llama_log_set(self._logger, None)
        llama.ggml_backend_load.restype = llama.ggml_backend_reg_by_name.restype = c_void_p
        self.backend = llama.ggml_backend_load(os.fsencode((backend / BACKEND).absolute()))
        if not self.backend or not llama.ggml_backend_reg_dev_count(c_void_p(self.backend)):
            raise self.failure("the backend has no device")
        if not llama.ggml_backend_reg_by_name(b"CPU"):
            llama.ggml_backend_load_all_from_path(os.fsencode(libraries))
        self.calls.open_session.restype, self.calls.logits.restype = c_void_p, ctypes.POINTER(ctypes.c_float)

    def failure(self, what: str) -> DeviceError:
        errors = "".join(text for level, text in self.log if level == _ERROR)
        self.log.clear()
        return DeviceError(f"{what}\n{errors}".strip())


class Session:
    def __init__(self, llama: Llama, model: Path, settings: Settings, *, is_on_cpu: bool = False) -> None:
        self._llama, self._calls = llama, llama.calls
        sizes = settings.context, settings.batch, settings.sequences, settings.is_unified
        types = settings.key_type.encode(), settings.value_type.encode()
        backend, flash = c_void_p(None if is_on_cpu else llama.backend), _FLASH_ATTENTION[settings.flash_attention]
        self._handle = c_void_p(self._calls.open_session(os.fsencode(model), backend, *sizes, flash, *types))
        if not self._handle:
            raise llama.failure(f"llama.cpp cannot load {model} with these settings")

    def decode(self, tokens: Sequence[int], sequences: Sequence[int], is_output: Sequence[bool]) -> None:
        arrays = np.array(tokens, np.int32), np.array(sequences, np.int32), np.array(is_output, np.int8)
        if status := self._calls.decode(self._handle, len(tokens), *(c_void_p(each.ctypes.data) for each in arrays)):
            raise self._llama.failure(f"llama.cpp's decoding failed with status {status}")

    def logits(self, token: int) -> Array:
        """Returns those of a token of the last batch."""
        return np.ctypeslib.as_array(self._calls.logits(self._handle, token), (self.words,)).copy()

    @functools.cached_property
    def words(self) -> int:
        return int(self._calls.count_words(self._handle))

    def forget(self) -> None:
        """Empties the KV cache."""
        self._calls.forget(self._handle)

    def close(self) -> None:
        self._calls.close_session(self._handle)


def _opened(path: Path, advice: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path.absolute()), ctypes.RTLD_GLOBAL)
    except OSError as error:
        raise FileError(f"{error}; {advice}") from None
