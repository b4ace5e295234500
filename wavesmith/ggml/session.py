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

from wavesmith.errors import ArgumentError, DeviceError, FileError
from wavesmith.runtime.views import Array

BACKEND, SESSION = "libggml-wavesmith.so", "libwavesmith-session.so"
_FLASH_ATTENTION = {"auto": -1, "off": 0, "on": 1}
_POOLING = {"": -1, "none": 0, "mean": 1, "cls": 2, "last": 3, "rank": 4}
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
    gpu_layers: int = -1
    """All of them, if it is negative."""
    host_tensors: str = ""
    """A pattern for the names of the weights that stay on the host."""
    has_embeddings: bool = False
    pooling: str = ""
    """The model's own, if it is empty."""
    adapters: tuple[Path, ...] = ()


class _Settings(ctypes.Structure):
    """As in `c/session.c`."""

    _numbers = "context", "batch", "sequences", "is_unified", "flash_attention", "gpu_layers", "has_embeddings"
    _texts = "key_type", "value_type", "host_tensors"
    _fields_ = (*((name, c_int) for name in (*_numbers, "pooling")), *((name, c_char_p) for name in _texts))

    @staticmethod
    def of(settings: Settings) -> _Settings:
        given = vars(settings) | {name: os.fsencode(getattr(settings, name)) for name in _Settings._texts}
        given |= {"flash_attention": _FLASH_ATTENTION[settings.flash_attention], "pooling": _POOLING[settings.pooling]}
        return _Settings(*(given[field[0]] for field in _Settings._fields_))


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
        self.calls.open_session.restype = c_void_p
        self.calls.logits.restype = self.calls.embedding.restype = ctypes.POINTER(ctypes.c_float)
        self.calls.shift.restype = self.calls.reload.restype = self.calls.is_recurrent.restype = ctypes.c_bool

    def idle_cpu(self) -> None:
        """Has the CPU skip its part of each graph in later sessions."""
        self.calls.idle_cpu()

    def failure(self, what: str) -> DeviceError:
        errors = "".join(text for level, text in self.log if level == _ERROR)
        self.log.clear()
        return DeviceError(f"{what}\n{errors}".strip())


class Session:
    def __init__(self, llama: Llama, model: Path, settings: Settings, *, is_on_cpu: bool = False) -> None:
        self._llama, self._calls = llama, llama.calls
        for name in (settings.key_type, settings.value_type):
            if self._calls.type_named(os.fsencode(name)) < 0:
                raise ArgumentError(f"ggml has no type '{name}' for a KV cache; the usual ones are f16, q8_0 and q4_0")
        backend, given = c_void_p(None if is_on_cpu else llama.backend), ctypes.byref(_Settings.of(settings))
        adapters = (c_char_p * len(settings.adapters))(*map(os.fsencode, settings.adapters))
        self._handle = c_void_p(self._calls.open_session(os.fsencode(model), backend, given, adapters, len(adapters)))
        if not self._handle:
            raise llama.failure(f"llama.cpp cannot load {model} with these settings")

    def decode(self, tokens: Sequence[int], sequences: Sequence[int], is_output: Sequence[bool]) -> None:
        arrays = np.array(tokens, np.int32), np.array(sequences, np.int32), np.array(is_output, np.int8)
        if status := self._calls.decode(self._handle, len(tokens), *(c_void_p(each.ctypes.data) for each in arrays)):
            raise self._llama.failure(f"llama.cpp's decoding failed with status {status}")

    def logits(self, token: int) -> Array:
        """Returns those of a token of the last batch."""
        return np.ctypeslib.as_array(self._calls.logits(self._handle, token), (self.words,)).copy()

    def embedding(self, sequence: int) -> Array:
        """Returns the pooled one of a sequence of the last batch."""
        length = self._calls.embedding_length(self._handle)
        return np.ctypeslib.as_array(self._calls.embedding(self._handle, sequence), (length,)).copy()

    def shift(self, sequence: int) -> bool:
        """Drops a sequence's first token, as a shift of the context does, and tells whether the model allows that."""
        return bool(self._calls.shift(self._handle, sequence))

    def reload(self, sequence: int) -> None:
        """Saves a sequence's state on the host, erases it and restores it."""
        if not self._calls.reload(self._handle, sequence):
            raise self._llama.failure("llama.cpp cannot save and restore a sequence")

    @functools.cached_property
    def words(self) -> int:
        return int(self._calls.count_words(self._handle))

    @property
    def is_recurrent(self) -> bool:
        """Whether any layer keeps a state in place of a KV cache."""
        return bool(self._calls.is_recurrent(self._handle))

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
