"""Which of a model's modules can be replaced by quantized ones, and what a replacement takes over."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch import families, functional, readers, stacks
from wavesmith.torch.modules import Embedding, Linear, ScaledEmbedding
from wavesmith.torch.skeletons import is_transformers
from wavesmith.torch.weights import Weight

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

# These are torch's tables of hooks. A replacement shares the first kind, so that a hook's handle still removes it.
_FORWARD_HOOKS = ("_forward_pre_hooks", "_forward_hooks")
_HOOK_OPTIONS = ("_forward_pre_hooks_with_kwargs", "_forward_hooks_with_kwargs", "_forward_hooks_always_called")
_REFUSED_HOOKS = {
    "_backward_hooks": "a backward hook",
    "_backward_pre_hooks": "a backward hook",
    "_state_dict_hooks": "a hook on its state",
    "_state_dict_pre_hooks": "a hook on its state",
    "_load_state_dict_pre_hooks": "a hook on its state",
    "_load_state_dict_post_hooks": "a hook on its state",
}


def is_plain(module: torch.nn.Module) -> bool:
    """Whether a module is just torch's, or a known scaled embedding.

    Another subclass may compute something else, and `max_norm` changes the weights.
    """
    kind = type(module)
    return kind is torch.nn.Linear or ((kind is torch.nn.Embedding or _is_scaled(module)) and module.max_norm is None)


def plain_matrices(model: torch.nn.Module) -> dict[str, Any]:
    """Returns the module of each matrix and each stack of experts that has a quantized form, by parameter name."""
    modules = model.named_modules(remove_duplicate=False)
    return {f"{name}.weight": each for name, each in modules if is_plain(each)} | stacks.float_stacks(model)


def swappable_matrices(model: torch.nn.Module) -> dict[str, Any]:
    """Returns those that only their own module reads. The others must stay as they are."""
    kept = (readers.read_by_others(model) - families.read_harmlessly(model)) | _recorded(model)
    return {name: each for name, each in plain_matrices(model).items() if not (each in kept and is_plain(each))}


def floats_of(name: str, owner: Any) -> torch.Tensor:
    """Returns the parameter of that name, as [N, K] or [E, N, K]."""
    return stacks.by_rows(owner, getattr(owner, name.rpartition(".")[2]))


def label_of(name: str) -> str:
    """Returns what a `format` function and errors call a matrix: the name of its module, or of a stack its own."""
    return name.removesuffix(".weight")


def check(name: str, module: Any, *, is_cut: bool) -> None:
    """Refuses a module that does more than its replacement would."""
    obstacle = _obstacle(module, is_cut) if is_plain(module) else _obstacle_of_type(floats_of(name, module))
    if obstacle:
        way = "or leave the module out with a `format` function that gives None for it"
        raise ArgumentError(f"cannot swap {label_of(name)}, which has {obstacle}; change that, {way}")


def replacement(module: Any, weight: Weight, activations: str | Format | None) -> torch.nn.Module:
    weight.dtype = module.weight.dtype
    new: torch.nn.Module
    if isinstance(module, torch.nn.Embedding):
        new = (ScaledEmbedding if _is_scaled(module) else Embedding)(weight, dtype=module.weight.dtype)
        for name, buffer in module._buffers.items():
            new.register_buffer(name, buffer, persistent=name not in module._non_persistent_buffers_set)
    else:
        new = Linear(weight, module.bias, activations=activations)
    for name, value in vars(module).items():
        if name in (*_FORWARD_HOOKS, *_HOOK_OPTIONS) or not (name.startswith("_") or hasattr(new, name)):
            vars(new)[name] = value
    return new


def keep_a_parameter(model: torch.nn.Module) -> None:
    """Leaves a model at least one parameter, since many take their dtype and device from their first."""
    for owner in reversed(list(model.modules())):
        if (is_transformers(owner) or readers.lists_parameters(owner)) and next(owner.parameters(), None) is None:
            inner = next((each for each in owner.modules() if isinstance(each, Linear | Embedding)), None)
            if inner is not None:
                inner.placeholder = _Placeholder(inner.weight)


class _Placeholder(torch.nn.Module):
    """An empty parameter, which no state holds."""

    def __init__(self, like: Weight) -> None:
        super().__init__()
        # Loading a state would not take it off the meta device.
        device = "cpu" if like.device.type == "meta" else like.device
        self.empty = torch.nn.Parameter(torch.empty(0, dtype=like.dtype, device=device), requires_grad=False)

    def _save_to_state_dict(self, *_: object) -> None:
        pass

    def _load_from_state_dict(self, *_: object) -> None:
        pass


def _obstacle(module: Any, is_cut: bool) -> str | None:
    hooks = [hook for table in _FORWARD_HOOKS for hook in getattr(module, table).values()]
    if "forward" in vars(module):
        return "its `forward` replaced, as accelerate does to move or offload it"
    known = ("weight", "embed_scale" if _is_scaled(module) else "bias")
    if extra := [name for name in (*module._parameters, *module._buffers, *module._modules) if name not in known]:
        return f"'{extra[0]}' beside its weight and bias"
    if type(module.weight) is not torch.nn.Parameter:
        return f"a weight of the type {type(module.weight).__name__}"
    if obstacle := _obstacle_of_type(module.weight):
        return obstacle
    if any(map(readers.reads_weight, hooks)):
        return "a hook that reads its weights"
    if hooks and is_cut:
        return "a hook that would see only one process's share"
    return next((what for table, what in _REFUSED_HOOKS.items() if getattr(module, table)), None)


def _obstacle_of_type(floats: torch.Tensor) -> str | None:
    if floats.dtype in functional.TYPES:
        return None
    return f"weights of {floats.dtype}, while modules compute in float32, float16 or bfloat16"


def _is_scaled(module: torch.nn.Module) -> bool:
    return families.class_name(module) in families.SCALED_EMBEDDINGS


def _recorded(model: torch.nn.Module) -> set[torch.nn.Module]:
    """Returns the MoE routers that transformers finds by their class, to give their `output_router_logits`."""
    found: set[torch.nn.Module] = set()
    for owner in model.modules():
        for recorders in (getattr(type(owner), "_can_record_outputs", None) or {}).values():
            for recorder in recorders if isinstance(recorders, list) else [recorders]:
                if getattr(recorder, "target_class", recorder) is torch.nn.Linear:
                    part = (getattr(recorder, "layer_name", None) or "").strip(".")
                    found.update(each for name, each in owner.named_modules() if not part or f".{part}." in f".{name}.")
    return found
