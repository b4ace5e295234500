"""A checkpoint of floats, or one that was published quantized, read into a model a tensor at a time."""

from __future__ import annotations

import contextlib
import copy
import functools
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import torch
from safetensors import safe_open
from torch import Tensor
from transformers import core_model_loading as loading
from transformers.modeling_utils import load_state_dict
from transformers.utils.logging import tqdm

from wavesmith.errors import ArgumentError, FileError
from wavesmith.torch import replacing, settings, stacks
from wavesmith.torch.choosing import Chooser, choose_formats, quantize_matrix
from wavesmith.torch.formats import parsed
from wavesmith.torch.stacks import GateAndUp, Matrix
from wavesmith.torch.states import converted, is_same, ties_of
from wavesmith.torch.weights import LABEL, Weight, release_freed_memory

if TYPE_CHECKING:
    from wavesmith.api.importance import Importance

Reader = Callable[[], Tensor | Weight]
_ORDER = "column_order"
_LOG = logging.getLogger("wavesmith.torch")

# These conversions stack experts that are stored apart, and lay each gate before its up projection.
_STACKINGS = ([(loading.MergeModulelist, 0)], [(loading.MergeModulelist, 0), (loading.Concatenate, 1)])
# Llama 4 stores its experts stacked, but those who quantize it store each by itself.
_EXPERTS_APART = [
    loading.WeightConverter(
        ["feed_forward.experts.*.gate_proj.weight", "feed_forward.experts.*.up_proj.weight"],
        "feed_forward.experts.gate_up_proj",
        [loading.MergeModulelist(dim=0), loading.Concatenate(dim=1)],
    ),
    loading.WeightConverter(
        "feed_forward.experts.*.down_proj.weight", "feed_forward.experts.down_proj", [loading.MergeModulelist(dim=0)]
    ),
]


@dataclass
class _Source:
    """The checkpoint's tensors for one parameter, by the pattern of their names, and how transformers joins them."""

    converter: Any
    readers: dict[str | None, list[Reader]] = field(default_factory=lambda: defaultdict(list))


def read_checkpoint(
    model: Any,
    files: Sequence[str],
    conversions: Sequence[Any],
    format: Chooser,
    imatrix: Importance | None,
    device: Any,
    *,
    is_plain: bool,
) -> dict[str, Matrix | Tensor]:
    """Returns each parameter of a model on the meta device, and each buffer that the files have, on `device`.

    A matrix that the files have quantized stays so, and the other matrices take `format`.
    """
    own, owners = model.state_dict(keep_vars=True), replacing.swappable_matrices(model)
    made: dict[str, Matrix | Tensor] = {}
    with _readers(files, is_plain) as (readers, quantized):
        sources = _sources(model, own, readers, conversions)
        kept = {name for name, each in sources.items() if not all(map(quantized.isdisjoint, each.readers.values()))}
        if format is None and not kept:
            raise ArgumentError("this checkpoint has only floats; name a format, as in WavesmithConfig('q4_k')")
        ties = ties_of(own)
        floats = {name: each for name, each in owners.items() if kept.isdisjoint(ties[name])}
        chosen = choose_formats(floats, format)
        for target, source in tqdm(sources.items(), desc="Reading and quantizing"):
            for name, value in _read(model, target, source, chosen.get(target), imatrix, target in kept).items():
                if name not in own:
                    raise FileError(f"the model has no place for '{name}' of the checkpoint; is it of another model?")
                # Of parameters that are tied, a file may have only one.
                by_format: dict[object, Matrix | Tensor] = {}
                for tie in (name, *(each for each in ties[name] if each != name and each not in sources)):
                    key = (chosen.get(tie), tie in owners and isinstance(value, Matrix))
                    if key not in by_format:
                        found = _finished(tie, value, own[tie], owners.get(tie), chosen.get(tie), imatrix).to(device)
                        if torch.is_tensor(found) and isinstance(own[tie], torch.nn.Parameter):
                            found = torch.nn.Parameter(found, requires_grad=False)
                        twins = (made[each] for each in ties[name] if each in made and is_same(made[each], found))
                        by_format[key] = next(twins, found)
                    made[tie] = by_format[key]
            release_freed_memory()
    if missing := [name for name, _ in model.named_parameters(remove_duplicate=False) if name not in made]:
        raise FileError(f"the checkpoint has nothing for '{missing[0]}'; is it of another model?")
    return made


def has_saved_weights(files: Sequence[str]) -> bool:
    """Whether a checkpoint is of a swapped model. One of floats may share its configuration with such a model."""
    with _readers(files, is_plain=True) as (readers, _):
        return any(key.endswith(LABEL) for key in readers)


def read_saved(model: Any, files: Sequence[str], conversions: Sequence[Any], device: Any) -> dict[str, Tensor]:
    """Returns the state that `save_pretrained` wrote, on `device`, under this model's names.

    A model of another class than the saved one, such as its base model, takes only the tensors that it has a place for.
    """
    own, state = model.state_dict(keep_vars=True), {}
    is_saved_class = model.config.architectures == [type(model).__name__]
    renamings = [each for each in conversions if isinstance(each, loading.WeightRenaming)]

    def renamed(key: str) -> str | None:
        # A weight's tensors have one more word after the parameter's name, or two in the halves of a stack.
        for stem in (key.rsplit(".", words)[0] for words in range(3)):
            name = (
                stem if stem in own else loading.rename_source_key(stem, renamings, [], model.base_model_prefix, own)[0]
            )
            if name in own:
                return name + key.removeprefix(stem)
        return key if key == settings.KEY else None

    with _readers(files, is_plain=True) as (readers, _):
        for key, read in readers.items():
            if name := key if is_saved_class else renamed(key):
                state[name] = read().to("cpu" if key.endswith(LABEL) else device)
    return state


@contextlib.contextmanager
def _readers(files: Sequence[str], is_plain: bool) -> Iterator[tuple[dict[str, Reader], set[Reader]]]:
    """Gives a function that reads each tensor or quantized layer, by name, and which of them give a Weight."""
    readers: dict[str, Reader] = {}
    quantized: dict[str, Reader] = {}
    with contextlib.ExitStack() as opened:
        for file in files:
            if not file.endswith(".safetensors"):
                state = load_state_dict(file)
                readers |= {key: functools.partial(state.__getitem__, key) for key in state}
                continue
            # A mapping would keep every page that was read in this process's memory.
            shard = opened.enter_context(safe_open(file, "pt", backend="pread"))
            readers |= {key: functools.partial(shard.get_tensor, key) for key in shard.keys()}  # noqa: SIM118
        if not is_plain and files[0].endswith(".safetensors"):
            # This needs the compiler, which a saved model does not.
            from wavesmith.api.safetensors_weights import read_safetensors

            weights = read_safetensors(files[0])
            # `wavesmith convert` stores the tensors of a weight under its name.
            for name in [each for each in weights if each not in readers and each.endswith(".weight")]:
                readers = {key: each for key, each in readers.items() if not key.startswith(f"{name}.")}
                quantized[name] = functools.partial(_stored_weight, weights, name)
            for name, layer in weights.layers.items():
                for key in layer.names:
                    readers.pop(key, None)
                key = name if len(layer.shape) == 3 else f"{name}.weight"
                quantized[key] = functools.partial(_stored_weight, weights, name)
        yield readers | quantized, set(quantized.values())


def _stored_weight(weights: Mapping[str, Any], name: str) -> Weight:
    return Weight(*weights[name])


def _sources(
    model: Any, own: Mapping[str, Tensor], readers: Mapping[str, Reader], conversions: Sequence[Any]
) -> dict[str, _Source]:
    """Matches the checkpoint's names with the model's, by transformers' own renamings."""
    renamings = [each for each in conversions if isinstance(each, loading.WeightRenaming)]
    converters = [each for each in (*conversions, *_EXPERTS_APART) if isinstance(each, loading.WeightConverter)]
    by_pattern = {pattern: each for each in reversed(converters) for pattern in each.source_patterns}
    sources: dict[str, _Source] = {}
    unused = []
    for key in sorted(readers, key=loading.dot_natural_key):
        target, pattern = loading.rename_source_key(key, renamings, converters, model.base_model_prefix, own)
        if target not in own and key in own:
            target, pattern = key, None
        if target in own:
            sources.setdefault(target, _Source(by_pattern.get(pattern))).readers[pattern].append(readers[key])
        elif not any(re.search(each, target) for each in model._keys_to_ignore_on_load_unexpected or ()):
            unused.append(key)
    if unused:
        _LOG.warning("the model has no place for %d of the checkpoint's tensors, such as %s", len(unused), unused[0])
    return sources


def _read(
    model: Any, name: str, source: _Source, format: str | None, imatrix: Importance | None, is_kept: bool
) -> dict[str, Matrix | Tensor]:
    """Reads one source. A converter may make several parameters of it."""
    converter = source.converter
    if converter is None:
        return {name: source.readers[None][0]()}
    steps = [(type(each), getattr(each, "dim", None)) for each in converter.operations]
    if (format or is_kept) and steps in _STACKINGS and len(converter.source_patterns) == len(steps):
        halves = [source.readers[pattern] for pattern in converter.source_patterns]
        return {name: _stacked(name, halves, format, imatrix, model.get_parameter(name).dtype)}
    converter = copy.deepcopy(converter)
    for pattern, readers in source.readers.items():
        for read in readers:
            converter.add_tensor(name, name, pattern, functools.partial(_floats, name, read))
    values = converter.convert(name, model=model, config=model.config)
    return {key: each[0] if isinstance(each, list) else each for key, each in values.items()}


def _stacked(
    name: str, halves: Sequence[Sequence[Reader]], format: str | None, imatrix: Importance | None, dtype: torch.dtype
) -> Matrix:
    """Stacks experts that are stored apart. Floats are quantized an expert at a time, so their stack never exists."""
    if len(set(map(len, halves))) > 1:
        raise FileError(f"the checkpoint lacks the gate or the up projection of an expert of '{name}'")
    if format is not None:
        matrices = (
            torch.cat([converted(_floats(name, read), dtype, name) for read in each])
            for each in zip(*halves, strict=True)
        )
        return Weight.stack(
            [
                quantize_matrix(name.replace(".experts.", f".experts.{at}."), each, format, imatrix)
                for at, each in enumerate(matrices)
            ]
        )
    try:
        found = [Weight.stack(_all_ordered([read() for read in half])) for half in halves]
    except ArgumentError as error:
        raise FileError(f"cannot stack the experts of '{name}': {error}") from None
    return found[0] if len(found) == 1 else GateAndUp(*found)


def _all_ordered(experts: Sequence[Any]) -> Sequence[Any]:
    """If some experts are in act-order, gives an order to the others, such as those that calibration missed."""
    ordered = next((each for each in experts if isinstance(each, Weight) and _ORDER in each._buffers), None)
    if ordered is None:
        return experts
    identity = {_ORDER: torch.arange(ordered.columns).repeat(2, 1).to(ordered.data[_ORDER])}
    plain = {**parsed(ordered.format).parameters, "sorted": 0}
    return [
        Weight(each.data | identity, ordered.format)
        if isinstance(each, Weight) and parsed(each.format).parameters == plain
        else each
        for each in experts
    ]


def _floats(name: str, read: Reader) -> Tensor:
    value = read()
    return value.dequantize() if isinstance(value, Weight) else _checked(name, value)


def _checked(name: str, value: Tensor) -> Tensor:
    if not value.is_floating_point() or value.element_size() == 1:
        raise FileError(
            f"'{name}' of the checkpoint is {value.dtype}, and no quantization_config says how to read that"
        )
    return value


def _finished(
    name: str, value: Matrix | Tensor, like: Tensor, owner: Any, format: str | None, imatrix: Importance | None
) -> Any:
    """Checks a value against the parameter that it is for, and quantizes, converts or decodes it."""
    shape = (stacks.by_rows(owner, like) if isinstance(value, Matrix) else like).shape
    if value.shape != shape:
        raise FileError(
            f"'{name}' of the checkpoint is {list(value.shape)}, not {list(shape)}; is it of another model?"
        )
    if isinstance(value, Matrix):
        if owner is not None:
            return value
        if not isinstance(value, Weight) or value.experts:
            raise FileError(f"'{name}' of the checkpoint is quantized, and this model's experts take only floats")
        value = value.dequantize()
    if like.is_floating_point():
        value = converted(_checked(name, value), like.dtype, f"'{name}' of the checkpoint")
    return value if format is None else quantize_matrix(name, stacks.by_rows(owner, value), format, imatrix)
