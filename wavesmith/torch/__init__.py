"""Wavesmith in PyTorch: kernels as operators, quantized modules, and whole models of `transformers`."""

from __future__ import annotations

import contextlib
import importlib.util
from typing import TYPE_CHECKING, Any

if importlib.util.find_spec("torch") is None:
    raise ModuleNotFoundError("wavesmith.torch needs PyTorch; install the build of it for your GPU", name="torch")

from wavesmith.torch.library import emulate, load_precompiled, precompile
from wavesmith.torch.modules import Embedding, Linear
from wavesmith.torch.operators import op
from wavesmith.torch.parallel import shard, split
from wavesmith.torch.swapping import swap
from wavesmith.torch.weights import Weight

if importlib.util.find_spec("transformers") is not None:
    # This tells `from_pretrained` of swapped models. The rest works beside a transformers that is too old for it.
    with contextlib.suppress(ImportError):
        importlib.import_module("wavesmith.torch.pretrained")

if TYPE_CHECKING:
    from wavesmith.torch.gguf.loading import from_gguf
    from wavesmith.torch.pretrained import WavesmithConfig

# These need transformers.
_ON_DEMAND = {"WavesmithConfig": "pretrained", "from_gguf": "gguf.loading"}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)


__all__ = [
    "Embedding",
    "Linear",
    "WavesmithConfig",
    "Weight",
    "emulate",
    "from_gguf",
    "load_precompiled",
    "op",
    "precompile",
    "shard",
    "split",
    "swap",
]
