"""Models on the meta device: what a configuration alone determines, such as shapes and rotary frequencies."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from typing import Any

import torch

from wavesmith.errors import ArgumentError


def is_transformers(module: torch.nn.Module) -> bool:
    return hasattr(module, "set_attn_implementation")


def skeleton_of(model: Any) -> Any:
    """Builds a new model of the same class and configuration, on the meta device."""
    config = copy.deepcopy(model.config)
    config._attn_implementation = "eager"
    try:
        with torch.device("meta"):
            return type(model)._from_config(config, dtype=model.dtype)
    except TypeError as error:
        raise ArgumentError(f"cannot build a {type(model).__name__} from its configuration alone: {error}") from None


def loaded_dtype(model: Any, name: str, like: torch.Tensor) -> torch.dtype:
    """Returns a tensor's dtype after `from_pretrained`, which keeps some of a 16-bit model in float32."""
    patterns = (each.replace("*", ".*") for each in model._get_dtype_plan(like.dtype))
    return torch.float32 if any(re.search(each, name) for each in patterns) else like.dtype


def keep_float32(model: Any) -> None:
    """Gives the tensors of a model on the meta device those dtypes."""
    for name, tensor in model.state_dict(keep_vars=True).items():
        tensor.data = tensor.data.to(loaded_dtype(model, name, tensor))


def fill_buffers(model: torch.nn.Module, *, is_loaded: bool) -> None:
    """Computes the buffers that no state holds, where they are on the meta device, as `from_pretrained` would.

    A model whose weights stay on that device may be traced there, which its indices and masks must follow.
    """
    # Inner models come first, since an outer one of the user's may need more than a configuration to be built.
    for owner in filter(is_transformers, reversed(list(model.modules()))):
        wanted = [name for name, each in _unsaved(owner) if each.is_meta and (is_loaded or each.is_floating_point())]
        computed = _computed_buffers(owner) if wanted else {}
        for name in computed.keys() & wanted:
            module, _, attribute = name.rpartition(".")
            setattr(owner.get_submodule(module), attribute, computed[name])
    if is_loaded and (left := [name for name, each in _unsaved(model) if each.is_meta]):
        raise ArgumentError(
            f"no state holds the buffer '{left[0]}', and it is on the meta device; build its module on a real device"
        )


def _unsaved(model: torch.nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    """Yields the non-persistent buffers, and the tensors that are plain attributes."""
    for path, module in model.named_modules():
        buffers = {name: module._buffers.get(name) for name in module._non_persistent_buffers_set}
        for name, value in (buffers | vars(module)).items():
            if torch.is_tensor(value):
                yield f"{path}.{name}".lstrip("."), value


def _computed_buffers(model: Any) -> dict[str, torch.Tensor]:
    """Computes buffers by the family's `_init_weights`.

    One that it leaves unwritten keeps its mark, and is left out.
    """
    skeleton, marks = skeleton_of(model), {}
    for name, like in list(_unsaved(skeleton)):
        module, _, attribute = name.rpartition(".")
        marks[name] = mark = torch.nan if like.is_floating_point() else False if like.dtype == torch.bool else -(2**7)
        setattr(skeleton.get_submodule(module), attribute, torch.full_like(like, mark, device="cpu"))
    with torch.device("cpu"):
        skeleton.initialize_weights()
    return {
        name: each
        for name, each in _unsaved(skeleton)
        if not each.numel() or not (each.isnan().any() or (each == marks[name]).all())
    }
