"""The tensors of a GGUF file as the parameters of a model, with all undone that llama.cpp's converter did to them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from wavesmith.api.codec import dequantize, resolve_format
from wavesmith.api.gguf_tensors import GgufTensor, read_gguf
from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime.manifest import ELEMENT_BYTES
from wavesmith.torch import replacing, settings, stacks
from wavesmith.torch.families import LLAMA_LIKE
from wavesmith.torch.gguf.checks import settings_of
from wavesmith.torch.gguf.keys import Keys
from wavesmith.torch.gguf.names import name_in_file
from wavesmith.torch.gguf.rope import ROPE_TENSORS
from wavesmith.torch.skeletons import is_transformers, loaded_dtype
from wavesmith.torch.stacks import GateAndUp, Matrix
from wavesmith.torch.states import converted
from wavesmith.torch.weights import LABEL, Weight

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

_EMBEDDING, _OUTPUT = "token_embd.weight", "output.weight"
# A file may have these as the first and the last rows of one tensor.
_JOINED = {"attn_qkv_gate": ("attn_qkv", "attn_gate"), "ssm_beta_alpha": ("ssm_beta", "ssm_alpha")}
# These are stored with axes of 1 added or dropped, or split by groups.
_RESHAPED = ("ssm_a", "ssm_d", "ssm_norm", "ssm_conv1d", "ffn_gate_inp_shexp")
# These families' norms multiply by one plus their weight, and a file has that sum.
_SHIFTED_NORMS = ("gemma3_text", "qwen3_5_text", "qwen3_5_moe_text")


class ModelFile:
    def __init__(self, path: str | os.PathLike[str], formats: Iterable[str | Format]) -> None:
        formats = list(formats) if isinstance(formats, Iterator) else formats
        # A weight's scale is a tensor of its own, which is refused like any that the model has no place for.
        self.tensors = read_gguf(path, formats, unscaled=True)
        self.path, self.keys = path, Keys(Path(path))
        given = formats.values() if isinstance(formats, Mapping) else formats
        self._declared = {each.name: each for each in map(resolve_format, given)}

    def read(self, model: Any, device: Any = None) -> dict[str, Matrix | Tensor]:
        """Returns the value of each parameter and saved buffer, on its device, or for the meta device on `device`."""
        own, owners = _saved_tensors(model), replacing.swappable_matrices(model)
        sources, made, values = self.sources(model), {}, {}
        self._refuse_unused(model, {each for names in sources.values() for each in names})
        for name, like in own.items():
            # Only the embedding serves two parameters as it is.
            if (key := (sources[name] == (_EMBEDDING,) or name, name in owners)) not in made:
                try:
                    value = self._value(model, name, sources[name], like, name in owners)
                except ArgumentError as error:
                    raise FileError(f"cannot use {sources[name][0]} of {self.path}: {error}") from None
                made[key] = value.to((device or "cpu") if like.is_meta else like.device)
                if torch.is_tensor(value) and isinstance(like, torch.nn.Parameter):
                    made[key] = torch.nn.Parameter(made[key], requires_grad=False)
            values[name] = made[key]
        return values

    def sources(self, model: Any) -> dict[str, tuple[str, ...]]:
        """Returns the file's tensors for each parameter. They must match whole, or the model would run and be wrong."""
        found = {}
        for name in _saved_tensors(model):
            source = name_in_file(name, model.config.model_type)
            choices = list(_choices(source)) if source else []
            found[name] = next((each for each in choices if all(part in self.tensors for part in each)), ())
            if not found[name]:
                raise FileError(f"{self.path} has no tensor {source or 'known'} for {name}; is it of another model?")
        return found

    def _refuse_unused(self, model: Any, used: set[str]) -> None:
        layers = model.config.num_hidden_layers
        spare = [rf"blk\.{layers + at}\..*" for at in range(self.keys.number("nextn_predict_layers", 0))]
        # A layer that shares the keys and values of an earlier one may still have weights for its own.
        sharing = range(layers - getattr(model.config, "num_kv_shared_layers", 0), layers)
        spare += [rf"blk\.{at}\.attn_(k|v|k_norm)\.weight" for at in sharing]
        # So may one that shares an earlier layer's choice of keys.
        kinds = getattr(model.config, "indexer_types", None) or ()
        spare += [rf"blk\.{at}\.indexer\..*" for at, kind in enumerate(kinds) if kind == "shared"]
        for name in self.tensors:
            if name not in used and name not in (_OUTPUT, *ROPE_TENSORS) and not re.fullmatch("|".join(spare), name):
                raise FileError(f"the model has no place for {name} of {self.path}; is it of another model?")

    def _value(self, model: Any, name: str, sources: tuple[str, ...], like: Tensor, may_be_blocks: bool) -> Any:
        owner, family = model.get_submodule(name.rpartition(".")[0]), model.config.model_type
        source = name_in_file(name, family) or ""
        stem, is_stack = _stem(source), source.endswith("_exps.weight")
        shape = (stacks.by_rows(owner, like) if is_stack else like).shape
        stored = [self._rows(model, self.tensors[each], each, stem) for each in sources]
        value: Any
        is_plain = any(each.format in ELEMENT_BYTES for each in stored)
        if may_be_blocks and not is_plain and (is_stack or len(stored) == 1):
            weights = [Weight(data, self._declared.get(format, format)) for data, format in stored]
            value = weights[0] if len(weights) == 1 else GateAndUp(*weights)
        else:
            floats = [torch.from_numpy(dequantize(data, self._declared.get(format, format))) for data, format in stored]
            value = floats[0] if len(floats) == 1 else _joined(owner, stem, *floats)
            value = _unconverted(value, stem, family)
            value = value.reshape(shape) if stem in _RESHAPED and value.numel() == like.numel() else value
        if value.shape != shape:
            shapes = f"is {list(value.shape)}, but the model's {name} is {list(shape)}"
            raise FileError(f"{sources[0]} of {self.path} {shapes}")
        if isinstance(value, Matrix):
            return value
        return converted(stacks.by_rows(owner, value) if is_stack else value, loaded_dtype(model, name, like), "it")

    def _rows(self, model: Any, tensor: GgufTensor, name: str, stem: str) -> GgufTensor:
        """Picks a tensor's rows in the model's order. That moves whole blocks, so it changes no value."""
        config, data = model.config, tensor.data
        if pair := _JOINED.get(_stem(name)):
            last = config.linear_num_value_heads * (config.linear_value_head_dim if "attn_gate" in pair else 1)
            data = data[:-last] if stem == pair[0] else data[-last:]
        family = LLAMA_LIKE.get(config.model_type)
        if family and family.has_interleaved_rope and stem in ("attn_q", "attn_k"):
            # GGUF pairs each head's neighbours for RoPE, and transformers one half with the other.
            size = model.base_model.layers[0].self_attn.head_dim
            if len(data) % size == 0:
                data = data[np.arange(len(data)).reshape(-1, size // 2, 2).swapaxes(1, 2).ravel()]
        elif stem in ("attn_qkv", "ssm_conv1d") and hasattr(config, "linear_key_head_dim"):
            # Each head gets its own copy of its group's queries and keys. In a file, head h is of group h % G.
            groups = self.keys.required("ssm.group_count")
            rows, times = groups * config.linear_key_head_dim, config.linear_num_key_heads // groups
            data = np.concatenate([data[:rows]] * times + [data[rows : 2 * rows]] * times + [data[2 * rows :]])
        return tensor._replace(data=data)


def read_into(model: Any, path: str | os.PathLike[str], formats: Iterable[str | Format]) -> dict[str, Matrix | Tensor]:
    """Reads a file for a model, and gives it the file's settings that its configuration lacks."""
    if not is_transformers(model):
        raise ArgumentError(f"a GGUF file can fill a model of transformers, not a {type(model).__name__}")
    file = ModelFile(path, formats)
    if model.config.model_type in LLAMA_LIKE:
        file.sources(model)
    settings.apply(model, settings_of(model.config, file.keys, file.tensors), str(path))
    if model.get_output_embeddings() is not None:
        model.config.tie_word_embeddings = _OUTPUT not in file.tensors
        model.all_tied_weights_keys = model.get_expanded_tied_weights_keys(all_submodels=True)
    return file.read(model)


def _saved_tensors(model: Any) -> dict[str, Tensor]:
    return {name: each for name, each in model.state_dict(keep_vars=True).items() if not name.endswith(LABEL)}


def _stem(name: str) -> str:
    return re.sub(r"^blk\.\d+\.|\.(weight|bias)$", "", name)


def _choices(name: str) -> Iterator[tuple[str, ...]]:
    """Yields the sets of tensors that may hold a parameter, in the order of preference."""
    stem = _stem(name)
    yield (name,)
    if name == _OUTPUT:
        yield (_EMBEDDING,)
    if stem == "ffn_gate_up_exps":
        yield name.replace("gate_up", "gate"), name.replace("gate_up", "up")
    if stem == "attn_kv_b":
        yield name.replace("kv_b", "k_b"), name.replace("kv_b", "v_b")
    yield from ((name.replace(stem, joined),) for joined, pair in _JOINED.items() if stem in pair)


def _joined(owner: Any, stem: str, first: Tensor, second: Tensor) -> Tensor:
    """Joins the floats of a gate and an up projection, or those of latent attention's keys and values."""
    if stem == "attn_kv_b":
        # The keys' part is stored transposed, so its blocks run along the other axis.
        first = first.mT
    if first.dim() != second.dim() or first.shape[::2] != second.shape[::2]:
        raise ArgumentError(f"its parts are {list(first.shape)} and {list(second.shape)}")
    if stem == "attn_kv_b":
        return torch.cat([first, second], 1).flatten(0, 1)
    is_interleaved = not getattr(owner, "is_concatenated", True) and first.shape == second.shape
    return torch.stack([first, second], 2).flatten(1, 2) if is_interleaved else torch.cat([first, second], 1)


def _unconverted(value: Tensor, stem: str, family: str) -> Tensor:
    if stem == "ssm_a":
        return (-value).log()
    return value - 1 if family in _SHIFTED_NORMS and stem.endswith("_norm") and stem != "ssm_norm" else value
