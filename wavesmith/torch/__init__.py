"""Wavesmith in PyTorch: kernels as operators, quantized modules, and whole models of `transformers`."""

from __future__ import annotations

import importlib.util

if importlib.util.find_spec("torch") is None:
    raise ModuleNotFoundError("wavesmith.torch needs PyTorch; install the build of it for your GPU", name="torch")

from wavesmith.torch.library import emulate, load_precompiled, precompile
from wavesmith.torch.modules import Embedding, Linear
from wavesmith.torch.operators import op
from wavesmith.torch.parallel import shard, split
from wavesmith.torch.swapping import swap
from wavesmith.torch.weights import Weight

__all__ = ["Embedding", "Linear", "Weight", "emulate", "load_precompiled", "op", "precompile", "shard", "split", "swap"]
