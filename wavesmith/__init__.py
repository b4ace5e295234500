"""Wavesmith: a kernel compiler for quantized LLM weights on AMD GPUs.

Names are imported when first used, so that loading and launching a bundle needs NumPy alone.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from wavesmith.errors import ArgumentError, CompileError, CompileWarning, DeviceError, EmulatorError, Error, FileError
from wavesmith.runtime import isolation
from wavesmith.version import VERSION

if TYPE_CHECKING:
    from wavesmith import emulator
    from wavesmith.api.bundles import load_bundle
    from wavesmith.api.codec import dequantize, prepack, quantize, unprepack
    from wavesmith.api.gguf_tensors import read_gguf
    from wavesmith.api.importance import read_imatrix
    from wavesmith.api.modules import compile, load
    from wavesmith.api.safetensors_weights import read_safetensors
    from wavesmith.passes import Pass
    from wavesmith.runtime.module import Module
    from wavesmith.tools.gate.helper import gate_tests

__version__ = VERSION
__all__ = [
    "ArgumentError",
    "CompileError",
    "CompileWarning",
    "DeviceError",
    "EmulatorError",
    "Error",
    "FileError",
    "Module",
    "Pass",
    "compile",
    "dequantize",
    "emulator",
    "gate_tests",
    "load",
    "load_bundle",
    "prepack",
    "quantize",
    "read_gguf",
    "read_imatrix",
    "read_safetensors",
    "unprepack",
]

_HOMES = {
    "compile": "wavesmith.api.modules",
    "load": "wavesmith.api.modules",
    "quantize": "wavesmith.api.codec",
    "dequantize": "wavesmith.api.codec",
    "prepack": "wavesmith.api.codec",
    "unprepack": "wavesmith.api.codec",
    "read_gguf": "wavesmith.api.gguf_tensors",
    "read_imatrix": "wavesmith.api.importance",
    "read_safetensors": "wavesmith.api.safetensors_weights",
    "Pass": "wavesmith.passes",
    "Module": "wavesmith.runtime.module",
    "load_bundle": "wavesmith.api.bundles",
    "gate_tests": "wavesmith.tools.gate.helper",
}

isolation.install()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "emulator":
            return importlib.import_module("wavesmith.emulator")
        if name not in _HOMES:
            raise AttributeError(f"module 'wavesmith' has no attribute '{name}'")
        try:
            return getattr(importlib.import_module(_HOMES[name]), name)
        except ModuleNotFoundError as error:
            advice = "install Wavesmith with its dependencies"
            raise Error(f"wavesmith.{name} needs the Python package '{error.name}'; {advice}") from None

    def __dir__() -> list[str]:
        return __all__
