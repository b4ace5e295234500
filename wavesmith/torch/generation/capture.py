"""Whether a step of a model can be captured in a graph, and whether a captured one is still that of the model."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Hashable
from typing import Any

import torch
from torch.nn.modules import module as torch_modules
from torch.utils._python_dispatch import TorchDispatchMode

from wavesmith.torch import families, stacks
from wavesmith.torch.parallel import ColumnShard

GENERATOR = threading.Lock()
"""While one thread captures, torch refuses random numbers to all others."""

_PLAIN = frozenset([bool, int, float, str, type(None), torch.dtype])
_INDEXING = ("aten::index", "aten::index_put", "aten::index_put_")


def fingerprint(model: torch.nn.Module) -> Hashable | None:
    """Returns all that a graph of the model has baked in: its modules, their settings, and its tensors' addresses.

    Returns None if Python must run at every step, for a hook or for a user's code.
    """
    if torch_modules._global_forward_hooks or torch_modules._global_forward_pre_hooks:
        return None
    device = model.device.type
    found: list[Any] = [torch.is_inference_mode_enabled(), torch.is_autocast_enabled(device)]
    kinds, waiting, configs = set(), [model], {}
    for module in waiting:
        members = vars(module)
        if module.training or "forward" in members or members.get("_compiled_call_impl") or module._forward_pre_hooks:
            return None
        # transformers hooks layers for good once any output has been asked for. These act only on request.
        if any(getattr(hook, "__name__", None) != "output_capturing_hook" for hook in module._forward_hooks.values()):
            return None
        if "is_concatenated" in members and not stacks.is_quantized(module):
            return None
        kinds.add(kind := type(module))
        found.append(kind)
        for value in (*members.values(), *module._parameters.values(), *module._buffers.values()):
            if type(value) in _PLAIN:
                found.append(value)
            elif isinstance(value, torch.Tensor):
                found.append((value.data_ptr(), value.dtype, value.shape))
        if "config" in members:
            configs[id(module.config)] = module.config
        waiting += [child for child in module._modules.values() if child is not None]
    forwards = frozenset(kind.forward for kind in kinds)
    if not all(map(families.is_library, (*kinds, *forwards))):
        return None
    settings = [value for config in configs.values() for value in vars(config).values() if type(value) in _PLAIN]
    return (*found, *settings, forwards)


def talks_to_others(model: torch.nn.Module) -> bool:
    """Whether the model is cut among processes, whose collectives are left out of graphs."""
    return any(
        isinstance(each, ColumnShard) or vars(each).get("share") or "group" in vars(each) for each in model.modules()
    )


def has_graphs(like: torch.Tensor) -> bool:
    return bool(like.is_cuda)


class Recorder:
    """Captures graphs that share their memory. So a replay's results last only until another of them is replayed."""

    def __init__(self) -> None:
        self._stream: Any = None
        self._last: Any = None

    def capture(self, step: Callable[[], Any]) -> tuple[Any, Any]:
        """Returns a graph of the step, and the result that each replay writes. Other threads may use the GPU."""
        self._stream, pool = self._stream or torch.cuda.Stream(), self._last and self._last.pool()
        graph, was_collecting = torch.cuda.CUDAGraph(), gc.isenabled()
        with GENERATOR, torch.cuda.stream(self._stream):
            # torch makes tensors for its generator here, which a later capture outside inference mode must write.
            with torch.inference_mode(False):
                graph.capture_begin(pool, capture_error_mode="thread_local")
            # Freeing some other graph would end the capture.
            gc.disable()
            try:
                result = step()
            finally:
                if was_collecting:
                    gc.enable()
                graph.capture_end()
        self._last = graph
        return graph, result


class HostWatch(TorchDispatchMode):
    """Notes an op that passes values between the host and the device, which a graph would not do again."""

    culprit: str | None = None

    def __torch_dispatch__(self, op: Any, types: object, args: Any = (), kwargs: Any = None) -> Any:
        # In inference mode an op arrives whole, and only its parts would show what it does.
        if torch.is_inference_mode_enabled():
            with self:
                if (result := op.decompose(*args, **kwargs or {})) is not NotImplemented:
                    return result
        result, name = op(*args, **kwargs or {}), op._schema.name
        if name in _INDEXING:
            involves_host = any(each is not None and each.dtype == torch.bool for each in args[1])
        else:
            tags = (torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape)
            involves_host = name == "aten::lift_fresh" or any(tag in op.tags for tag in tags)
        tensors = [each for each in (*args, result) if isinstance(each, torch.Tensor)]
        is_copy = name in ("aten::_to_copy", "aten::copy_")
        if involves_host or len({each.device for each in tensors if is_copy or each.dim()}) > 1:
            self.culprit = self.culprit or name
        return result
