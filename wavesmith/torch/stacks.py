"""The stacks of experts in a model of `transformers`, and quantized ones put in their place."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch.families import IMPLEMENTATION
from wavesmith.torch.weights import Weight

_LLAMA4 = "transformers.models.llama4.modeling_llama4"


class GateAndUp(torch.nn.Module):
    """Stands for `gate_up_proj` where a file has its halves apart. They may differ in format, or in a shared scale."""

    def __init__(self, gate: Weight, up: Weight) -> None:
        super().__init__()
        if gate.shape != up.shape or gate.experts is None:
            raise ArgumentError(f"the experts' gate is {list(gate.shape)}, and their up projection {list(up.shape)}")
        self.gate, self.up = gate, up

    @property
    def shape(self) -> torch.Size:
        experts, rows, columns = self.gate.shape
        return torch.Size((experts, 2 * rows, columns))


Matrix = Weight | GateAndUp


def holders(model: torch.nn.Module) -> dict[str, Any]:
    """Returns the modules that hold stacks of experts, and whose `forward` we can take over."""
    found = {}
    for name, module in model.named_modules(remove_duplicate=False):
        code = getattr(getattr(module.forward, "__func__", None), "__code__", None)
        if code is not None and "_experts_implementation" in code.co_names and hasattr(module, "has_gate"):
            found[name] = module
        elif _is_llama4(module, "Llama4TextMoe") and _is_llama4(module.experts, "Llama4TextExperts"):
            found[f"{name}.experts".lstrip(".")] = module.experts
    return found


def float_stacks(model: torch.nn.Module) -> dict[str, Any]:
    """Returns the module of each stack that can be quantized, by the name of its parameter."""
    return {
        f"{name}.{stack}".lstrip("."): module
        for name, module in holders(model).items()
        if not is_quantized(module)
        for stack in stack_names(module)
        if type(getattr(module, stack)) is torch.nn.Parameter
    }


def stack_names(experts: Any) -> tuple[str, str]:
    return "gate_up_proj" if getattr(experts, "has_gate", True) else "up_proj", "down_proj"


def is_quantized(module: Any) -> bool:
    """Whether a module holds experts that run our kernel."""
    return "share" in vars(module) and any(isinstance(each, Matrix) for each in module._modules.values())


def by_rows(owner: Any, floats: torch.Tensor) -> torch.Tensor:
    """Views a module's weights as [..., N, K]. gpt-oss and Llama 4 keep their experts as [E, K, N]."""
    is_transposed = floats.dim() == 3 and getattr(owner, "is_transposed", True)
    return floats.mT if is_transposed else floats


def install(model: torch.nn.Module, stacks: Mapping[str, Matrix], activations: str | None) -> None:
    """Puts quantized stacks in the place of parameters. Their modules stay, and now run our kernel."""
    from wavesmith.torch import experts

    for name, stack in sorted(stacks.items(), key=lambda each: each[0], reverse=True):
        path, _, attribute = name.rpartition(".")
        module = model.get_submodule(path)
        like = module._parameters.pop(attribute, None)
        if like is None:
            continue
        for weight in stack.modules():
            if isinstance(weight, Weight):
                weight.dtype = like.dtype
        module.add_module(attribute, stack)
        module.activations, module.share = activations, None
        if hasattr(module, "has_gate"):
            # In a configuration of its own, the choice reaches no stack of floats, and nothing undoes it.
            module.config = copy.copy(module.config)
            module.config._experts_implementation_internal = IMPLEMENTATION
        else:
            experts.take_over_llama4(model.get_submodule(path.rpartition(".")[0]))


def _is_llama4(module: Any, name: str) -> bool:
    kind = type(module)
    return kind.__name__ == name and kind.__module__ == _LLAMA4 and "forward" not in vars(module)
