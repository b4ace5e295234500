"""A swapped model on the devices of a `device_map`. On several GPUs, its layers run one after another."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch.utils._pytree import tree_map_only

from wavesmith.errors import ArgumentError, DeviceError

DeviceMap = dict[str, torch.device]
# This much of a GPU's free memory is left for the KV cache and the activations.
_SPARE_SHARE = 0.1


def planned(device_map: Mapping[str, Any] | str) -> DeviceMap | None:
    """Checks a map. For "auto" and its kin among several GPUs it returns None, since the model's size decides."""
    if isinstance(device_map, str):
        return None if torch.cuda.device_count() > 1 else planned({"": 0 if torch.cuda.is_available() else "cpu"})
    refusal = "a swapped model cannot be offloaded to the CPU or the disk; give device_map only GPUs"
    if "disk" in device_map.values():
        raise ArgumentError(refusal)
    places = {name: torch.empty(0, device=each).device for name, each in device_map.items()}
    if len(set(places.values())) > 1 and any(each.type == "cpu" for each in places.values()):
        raise ArgumentError(refusal)
    return places


def first_stop(device_map: DeviceMap | None) -> torch.device:
    """Returns where tensors go as they are read. A model for several GPUs is assembled on the CPU."""
    devices = set((device_map or {}).values())
    return devices.pop() if len(devices) == 1 else torch.device("cpu")


def fitted(model: Any, free: Mapping[torch.device, int]) -> DeviceMap:
    """Fills devices in order with the model's layers, by their free bytes. All the rest stays on the first."""
    kinds = model._no_split_modules or ()
    found = {name: _size(each) for name, each in model.named_modules() if type(each).__name__ in kinds}
    layers = {name: size for name, size in found.items() if not any(name.startswith(f"{each}.") for each in found)}
    rooms = iter((device, size * (1 - _SPARE_SHARE)) for device, size in free.items())
    device, room = next(rooms)
    device_map, room = {"": device}, room - (_size(model) - sum(layers.values()))
    for name, size in layers.items():
        while size > room:
            if (following := next(rooms, None)) is None:
                sizes = f"takes {_size(model) / 1e9:.1f} GB, and the GPUs have {sum(free.values()) / 1e9:.1f} GB free"
                raise DeviceError(f"the quantized model {sizes}, which is too little; choose a smaller format")
            device, room = following
        device_map[name], room = device, room - size
    return device_map


def place(model: Any, device_map: DeviceMap | None) -> None:
    """Moves each module to its device. On several devices, a module also moves its inputs there when it is called."""
    device_map = device_map or fitted(model, _free_memory())
    if len(devices := set(device_map.values())) == 1:
        model.to(devices.pop())
        return
    parts = dict(_parts(model, "", device_map, None))
    homes: dict[int, str] = {}
    for name, device in parts.items():
        for tensor in _tensors(model.get_submodule(name)):
            if parts[first := homes.setdefault(id(tensor), name)] != device:
                raise ArgumentError(f"{first} and {name} share their weights, so device_map must give them one device")
    for name, device in parts.items():
        model.get_submodule(name).to(device).register_forward_pre_hook(_InputsTo(device), with_kwargs=True)
    # A pipeline moves a model that has no such map to one device.
    model.hf_device_map = device_map


class _InputsTo:
    def __init__(self, device: torch.device) -> None:
        self.device = device

    def __call__(self, module: object, *inputs: Any) -> Any:
        return tree_map_only(torch.Tensor, lambda each: each.to(self.device), inputs)


def _parts(
    module: torch.nn.Module, name: str, device_map: DeviceMap, inherited: torch.device | None
) -> Iterator[tuple[str, torch.device]]:
    """Yields the outermost modules that can be called and lie on one device, by name."""
    device, prefix = device_map.get(name, inherited), f"{name}.".lstrip(".")
    is_divided = any(each != name and each.startswith(prefix) for each in device_map)
    if not is_divided and not isinstance(module, torch.nn.ModuleList | torch.nn.ModuleDict):
        if device is not None:
            yield name, device
        elif any(True for _ in _tensors(module)):
            raise ArgumentError(f"device_map gives {name} no device")
        return
    if any(True for _ in _tensors(module, recurse=False)):
        raise ArgumentError(f"device_map cannot divide {name or 'the model'}, which has tensors of its own")
    for child, each in module.named_children():
        yield from _parts(each, prefix + child, device_map, device)


def _tensors(module: torch.nn.Module, *, recurse: bool = True) -> Iterator[torch.Tensor]:
    return itertools.chain(module.parameters(recurse), module.buffers(recurse))


def _size(module: torch.nn.Module) -> int:
    return sum(each.nbytes for each in _tensors(module))


def _free_memory() -> dict[torch.device, int]:
    """Returns the free bytes of each GPU, starting with the current one."""
    gpus = dict.fromkeys([torch.cuda.current_device(), *range(torch.cuda.device_count())])
    return {torch.device("cuda", gpu): torch.cuda.mem_get_info(gpu)[0] for gpu in gpus}
