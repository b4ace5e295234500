"""The tensors of a GGUF file, matched with the parameters of a `transformers` model."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import gguf
import numpy as np
import torch

from wavesmith.api.codec import dequantize, resolve_format
from wavesmith.api.gguf_tensors import GgufTensor, read_gguf
from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime.manifest import ELEMENT_BYTES
from wavesmith.runtime.views import Array
from wavesmith.torch.weights import Weight

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

# llama.cpp's converter changes the values of other families, each in its own way.
_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "mistral": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
}
_EMBEDDING, _OUTPUT, _ROPE_DIVISORS = "token_embd.weight", "output.weight", "rope_freqs.weight"


def read_model(
    model: Any, path: str | os.PathLike[str], formats: Iterable[str | Format], swappable: Collection[str]
) -> tuple[dict[str, Weight], dict[str, torch.Tensor]]:
    """The quantized weights by the names of their modules, and all else by the names of its parameters or buffers."""
    family = getattr(getattr(model, "config", None), "model_type", type(model).__name__)
    if family not in _ARCHITECTURES:
        raise ArgumentError(f"a GGUF file can fill transformers' {', '.join(_ARCHITECTURES)} models, not {family}")
    stored = read_gguf(path, formats)
    given = formats.values() if isinstance(formats, Mapping) else formats
    declared = {each.name: each for each in map(resolve_format, given)}
    parameters = dict(model.named_parameters(remove_duplicate=False))
    if not any(f"{name}.weight" in parameters for name in swappable):
        return {}, {}
    sources = _sources(model, parameters, stored, path)

    made: dict[str, Any] = {}
    for name, source in sources.items():
        if source in made:
            continue
        like, (data, kind) = parameters[name], stored[source]
        try:
            value = _converted(data, declared.get(kind, kind), like, name.removesuffix(".weight") in swappable)
        except ArgumentError as error:
            raise FileError(f"cannot use {source} of {path}: {error}") from None
        if value.shape != like.shape:
            raise FileError(f"{source} of {path} is {list(value.shape)}, but the model's {name} is {list(like.shape)}")
        if _ARCHITECTURES[family] == gguf.MODEL_ARCH.LLAMA and source.split(".")[-2] in ("attn_q", "attn_k"):
            _pair_by_halves(value, model.get_submodule(name.rsplit(".", 2)[0]).head_dim)
        made[source] = value
    weights = {name: made[source] for name, source in sources.items() if isinstance(made[source], Weight)}
    floats = {name: made[source] for name, source in sources.items() if name not in weights}
    if _ROPE_DIVISORS in stored:
        floats |= _rescaled_frequencies(model, stored[_ROPE_DIVISORS], path)
    return {name.removesuffix(".weight"): weight for name, weight in weights.items()}, floats


def _sources(model: Any, names: Iterable[str], stored: Collection[str], path: object) -> dict[str, str]:
    """The file's name for each parameter. The two must match whole, or the model would run and be wrong."""
    config, sources = model.config, {}
    known = gguf.get_tensor_name_map(_ARCHITECTURES[config.model_type], config.num_hidden_layers)
    for name in names:
        source = known.get_name(name, (".weight", ".bias")) or known.get_name(f"model.{name}", (".weight", ".bias"))
        if source == _OUTPUT and source not in stored:
            source = _EMBEDDING
        if source is None or source not in stored:
            raise FileError(f"{path} has no tensor {source or 'known'} for {name}; is it of another model?")
        sources[name] = source
    if unused := [name for name in stored if name not in {*sources.values(), _OUTPUT, _ROPE_DIVISORS}]:
        raise FileError(f"the model has no place for {unused[0]} of {path}; is it of another model?")
    return sources


def _converted(data: Array, format: str | Format, like: torch.Tensor, may_stay_quantized: bool) -> Any:
    device = "cpu" if like.is_meta else like.device
    if may_stay_quantized and format not in ELEMENT_BYTES:
        return Weight(data, format).to(device)
    return torch.nn.Parameter(torch.from_numpy(dequantize(data, format)).to(device, like.dtype), requires_grad=False)


def _pair_by_halves(value: Any, head_size: int) -> None:
    """GGUF orders each head's rows so that neighbours turn together. transformers turns one half with the other."""
    rows = value.data
    rows.copy_(rows.unflatten(0, (-1, head_size // 2, 2)).transpose(1, 2).flatten(0, 2).clone())


def _rescaled_frequencies(model: Any, stored: GgufTensor, path: object) -> dict[str, torch.Tensor]:
    """A file of Llama 3.1 keeps its scaling as a tensor, which a configuration read from that file lacks."""
    name, rotary = next((name, each) for name, each in model.named_modules() if hasattr(each, "inv_freq"))
    if rotary.rope_type != "default":
        return {}
    divisors = torch.from_numpy(np.array(dequantize(*stored)))
    if divisors.shape != rotary.inv_freq.shape:
        raise FileError(f"{_ROPE_DIVISORS} of {path} is {list(divisors.shape)}, not {list(rotary.inv_freq.shape)}")
    with torch.device("cpu"):
        frequencies = type(rotary)(rotary.config).inv_freq / divisors
    return {f"{name}.inv_freq": frequencies if rotary.inv_freq.is_meta else frequencies.to(rotary.inv_freq.device)}
