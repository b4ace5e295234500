"""The saved state of a swapped model, matched with the parameters of one that is yet to be swapped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch import settings
from wavesmith.torch.stacks import GateAndUp, Matrix, by_rows
from wavesmith.torch.weights import LABEL, Weight

_HALVES = ("gate", "up")


def read_state(
    model: torch.nn.Module, state: Mapping[str, torch.Tensor], swappable: Mapping[str, Any]
) -> dict[str, Matrix | torch.Tensor]:
    """Returns the value of each parameter and buffer, by its name."""
    if not isinstance(state, Mapping) or not all(map(torch.is_tensor, state.values())):
        raise ArgumentError("'state' takes a swapped model's state_dict, as safetensors.torch.load_file returns it")
    state = settings.restore(model, state)
    own = {key: each for key, each in model.state_dict(keep_vars=True).items() if not key.endswith(settings.KEY)}
    parts: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, value in state.items():
        owner, _, part = key.rpartition(".")
        if owner.endswith(tuple(f".gate_up_proj.{half}" for half in _HALVES)):
            owner, _, half = owner.rpartition(".")
            part = f"{half}.{part}"
        if owner in own and owner in swappable:
            parts[owner][part] = value
        elif key not in own:
            raise ArgumentError(f"the model has no place for '{key}' of the state; is it of another model?")

    def is_saved(name: str) -> bool:
        return name in state or bool(parts[name].keys() - {LABEL})

    ties = ties_of(own)
    # transformers keeps some tensors of a 16-bit model in float32, such as the biases that choose experts.
    keeps_float32 = any(each.dtype in (torch.float16, torch.bfloat16) for key, each in state.items() if key in own)

    made: dict[str, Matrix | torch.Tensor] = {}
    for name, like in own.items():
        # Of parameters that are tied, a file has only one.
        source = next(filter(is_saved, (name, *ties[name])), None)
        if source is None:
            raise ArgumentError(f"the state has nothing for '{name}'; is it of another model?")
        if source not in made:
            value = state.get(source)
            made[source] = (
                _weight(parts[source], source, like) if value is None else _floats(value, source, like, keeps_float32)
            )
        made[name] = next(made[tie] for tie in ties[name] if tie in made and is_same(made[tie], made[source]))
        shape = (by_rows(swappable[name], like) if isinstance(made[name], Matrix) else like).shape
        if made[name].shape != shape:
            raise ArgumentError(f"'{source}' of the state is {list(made[name].shape)}, not {list(shape)}")
    return made


def ties_of(own: Mapping[str, torch.Tensor]) -> dict[str, list[str]]:
    """Returns all the names of each tensor."""
    names: dict[int, list[str]] = defaultdict(list)
    for name, like in own.items():
        names[id(like)].append(name)
    return {name: names[id(like)] for name, like in own.items()}


def converted(value: torch.Tensor, dtype: torch.dtype, name: str) -> torch.Tensor:
    """Converts a tensor's dtype, but refuses to turn a finite value into an infinity."""
    result = value.to(dtype)
    if result is not value and not value.is_meta and bool((result.isinf() & ~value.isinf()).any()):
        raise ArgumentError(f"{name} has values beyond the range of {dtype}; build the model in a wider dtype")
    return result


def _weight(parts: Mapping[str, torch.Tensor], name: str, like: torch.Tensor) -> Matrix:
    weight: Matrix
    if any("." in key for key in parts):
        halves = (
            {key.removeprefix(f"{half}."): each for key, each in parts.items() if key.startswith(f"{half}.")}
            for half in _HALVES
        )
        weight = GateAndUp(*(Weight.from_state(half, name) for half in halves))
    else:
        weight = Weight.from_state(parts, name)
    if not like.is_meta:
        weight.to(like.device)
    return weight


def _floats(value: torch.Tensor, name: str, like: torch.Tensor, keeps_float32: bool) -> torch.Tensor:
    dtype = value.dtype if keeps_float32 and value.dtype == torch.float32 else like.dtype
    value = converted(value, dtype, f"'{name}' of the state").to(value.device if like.is_meta else like.device)
    return torch.nn.Parameter(value, requires_grad=False) if isinstance(like, torch.nn.Parameter) else value


def is_same(one: Matrix | torch.Tensor, other: Matrix | torch.Tensor) -> bool:
    if one is other:
        return True
    if isinstance(one, Weight) and isinstance(other, Weight):
        return one.format == other.format and all(map(torch.equal, one.tensors, other.tensors))
    return torch.is_tensor(one) and torch.is_tensor(other) and not one.is_meta and bool(torch.equal(one, other))
