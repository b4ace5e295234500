"""The saved state of a swapped model, matched with the parameters of one that is yet to be swapped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch.weights import LABEL, Weight


def read_state(
    model: torch.nn.Module, state: Mapping[str, torch.Tensor], swappable: Collection[str]
) -> tuple[dict[str, Weight], dict[str, torch.Tensor]]:
    """The quantized weights by the names of their modules, and all else by the names of its parameters or buffers."""
    if not isinstance(state, Mapping) or not all(map(torch.is_tensor, state.values())):
        raise ArgumentError("'state' takes a swapped model's state_dict, as safetensors.torch.load_file returns it")
    if not swappable:
        return {}, {}
    own = model.state_dict(keep_vars=True)
    parts: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, value in state.items():
        owner, _, part = key.rpartition(".")
        if owner in own and owner.removesuffix(".weight") in swappable:
            parts[owner][part] = value
        elif key not in own:
            raise ArgumentError(f"the model has no place for '{key}' of the state; is it of another model?")

    def is_saved(name: str) -> bool:
        return name in state or bool(parts[name].keys() - {LABEL})

    made: dict[str, Weight | torch.Tensor] = {}
    for name, like in own.items():
        # Of parameters that are tied, a file has only one.
        source = next((each for each in (name, *own) if own[each] is like and is_saved(each)), None)
        if source is None:
            raise ArgumentError(f"the state has nothing for '{name}'; is it of another model?")
        if source not in made:
            made[source] = _floats(state[source], like) if source in state else _weight(parts[source], source, like)
        made[name] = next((each for tie, each in made.items() if own[tie] is like and _is_same(each, made[source])))
        if made[name].shape != like.shape:
            raise ArgumentError(f"'{source}' of the state is {list(made[name].shape)}, not {list(like.shape)}")
    weights = {name.removesuffix(".weight"): each for name, each in made.items() if isinstance(each, Weight)}
    return weights, {name: each for name, each in made.items() if not isinstance(each, Weight)}


def _weight(parts: Mapping[str, torch.Tensor], name: str, like: torch.Tensor) -> Weight:
    weight = Weight.from_state(parts, name)
    if not like.is_meta:
        weight.to(like.device)
    return weight


def _floats(value: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    value = value.to(value.device if like.is_meta else like.device, like.dtype)
    return torch.nn.Parameter(value, requires_grad=False) if isinstance(like, torch.nn.Parameter) else value


def _is_same(one: Weight | torch.Tensor, other: Weight | torch.Tensor) -> bool:
    if one is other:
        return True
    if isinstance(one, Weight) and isinstance(other, Weight):
        return one.format == other.format and all(map(torch.equal, one.tensors, other.tensors))
    return False
