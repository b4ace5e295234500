"""One call that puts our modules in a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch import parallel
from wavesmith.torch.formats import name_of, storage_of, text_of
from wavesmith.torch.modules import Embedding, Linear
from wavesmith.torch.states import read_state
from wavesmith.torch.weights import Weight

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

Choice: TypeAlias = "str | Format | Sequence[str | Format | None] | None"
Model = TypeVar("Model", bound=torch.nn.Module)


def swap(
    model: Model,
    format: Choice | Callable[[str], Choice] = None,
    *,
    gguf: str | os.PathLike[str] | None = None,
    state: Mapping[str, torch.Tensor] | None = None,
    formats: Iterable[str | Format] = (),
    activations: str | Format | None = None,
    attention: bool = True,
    fuse: bool = True,
    group: Any = None,
) -> Model:
    """Replaces a model's linears and embeddings, and for `transformers` its attention, in place. Returns the model.

    The weights are quantized to `format`, or are those of the file `gguf`, or of a swapped model's `state`. Of several
    formats, a module takes the first whose blocks divide its rows, and None leaves it alone. A function chooses by the
    module's name. With a `group` of processes, each keeps its share of every layer. An error changes nothing.
    """
    if not isinstance(model, torch.nn.Module) or _is_swappable(model):
        raise ArgumentError("swap takes a model that holds linears; for a lone one, use Linear.quantize")
    if sum(source is not None for source in (format, gguf, state)) != 1:
        raise ArgumentError("swap takes either a format to quantize to, or gguf=PATH, or a saved state=")
    is_transformers = hasattr(model, "set_attn_implementation")
    if is_transformers and attention and not model.is_backend_compatible():
        raise ArgumentError(f"{type(model).__name__} does not let its attention be replaced; pass attention=False")
    modules = {name: each for name, each in model.named_modules(remove_duplicate=False) if _is_swappable(each)}
    floats: dict[str, torch.Tensor] = {}
    if state is not None:
        weights, floats = read_state(model, state, modules)
    elif gguf is None:
        weights = _quantized(modules, format)
    else:
        from wavesmith.torch.gguf_models import read_model

        weights, floats = read_model(model, gguf, formats, modules)
    if not weights and not floats:
        raise ArgumentError(f"this {type(model).__name__} has no Linear or Embedding to swap; is it swapped already?")
    replacements = {
        name: _replacement(modules[name], weight, floats.pop(f"{name}.bias", None), activations)
        for name, weight in weights.items()
    }
    if group is not None:
        _shard(model, replacements, group)

    for name, replacement in replacements.items():
        model.set_submodule(name, replacement)
    _assign(model, floats)
    if is_transformers:
        _adapt(model, attention, fuse)
    model.eval()
    return model


def _is_swappable(module: torch.nn.Module) -> bool:
    """A subclass may compute something else, and the parent of one may read its weights itself."""
    return type(module) is torch.nn.Linear or (type(module) is torch.nn.Embedding and module.max_norm is None)


def _quantized(modules: Mapping[str, Any], format: Choice | Callable[[str], Choice]) -> dict[str, Weight]:
    """Modules that share a matrix go on sharing it, if they take one format."""
    chosen = {
        name: text
        for name, module in modules.items()
        if (text := _first_fitting(name, module.weight.shape[1], format(name) if callable(format) else format))
    }
    made: dict[tuple[int, str], Weight] = {}
    for name, text in chosen.items():
        matrix = modules[name].weight
        if (id(matrix), text) not in made:
            try:
                made[id(matrix), text] = Weight.quantize(matrix, text)
            except ArgumentError as error:
                raise ArgumentError(f"cannot quantize {name}: {error}") from None
    return {name: made[id(modules[name].weight), text] for name, text in chosen.items()}


def _first_fitting(name: str, columns: int, choice: Any) -> str | None:
    tried = []
    for format in choice if isinstance(choice, list | tuple) else [choice]:
        if format is None:
            return None
        text = text_of(format)
        if columns % (block := storage_of(text).block) == 0:
            return text
        tried.append(f"{name_of(text)} ({block})")
    raise ArgumentError(
        f"{name} has rows of {columns}, which are not whole blocks of {' or '.join(tried) or 'any format given'};"
        " list what to fall back on, as in ['q4_k', 'q5_0', None]"
    )


def _replacement(module: Any, weight: Weight, bias: Any, activations: str | Format | None) -> torch.nn.Module:
    if isinstance(module, torch.nn.Embedding):
        return Embedding(weight, dtype=module.weight.dtype)
    return Linear(weight, module.bias if bias is None else bias, activations=activations)


def _shard(model: torch.nn.Module, linears: dict[str, Linear], group: Any) -> None:
    from wavesmith.torch import layers

    known = {name: module for name, module in model.named_modules() if layers.is_known(module)}
    if not known:
        raise ArgumentError(f"swap cannot cut the layers of a {type(model).__name__}; use shard on its linears")
    for name, layer in known.items():
        parallel.shard_layer(linears, name, layer, group)


def _assign(model: torch.nn.Module, floats: Mapping[str, torch.Tensor]) -> None:
    for name, value in floats.items():
        owner, _, attribute = name.rpartition(".")
        setattr(model.get_submodule(owner), attribute, value)


def _adapt(model: Any, has_our_attention: bool, is_fused: bool) -> None:
    from wavesmith.torch import attention, layers

    if has_our_attention:
        model.set_attn_implementation(attention.NAME)
    for name, module in list(model.named_modules()):
        if is_fused:
            layers.fuse(module)
        # No state holds the rotary frequencies, so on the meta device nothing would ever fill them.
        if hasattr(module, "inv_freq") and module.inv_freq.is_meta and hasattr(module, "config"):
            with torch.device("cpu"):
                model.set_submodule(name, type(module)(module.config))
