"""One call that puts our modules in a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch import parallel, replacing, skeletons, stacks
from wavesmith.torch.choosing import Chooser, choose_formats, quantize_matrix, read_importance
from wavesmith.torch.formats import text_of
from wavesmith.torch.modules import Linear
from wavesmith.torch.rollback import configs_of, rolled_back_on_error
from wavesmith.torch.stacks import Matrix
from wavesmith.torch.states import read_state
from wavesmith.torch.weights import LABEL, Weight, release_freed_memory

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

Model = TypeVar("Model", bound=torch.nn.Module)


def swap(
    model: Model,
    format: Chooser = None,
    *,
    imatrix: str | os.PathLike[str] | None = None,
    gguf: str | os.PathLike[str] | None = None,
    state: Mapping[str, torch.Tensor] | None = None,
    formats: Iterable[str | Format] = (),
    activations: str | Format | None = None,
    attention: bool | None = None,
    fuse: bool = True,
    group: Any = None,
    split_experts: str = "experts",
) -> Model:
    """Replaces a model's linears and embeddings, and for `transformers` its experts and attention, in place.

    The weights are quantized to `format`, or are those of the file `gguf`, or of a swapped model's `state`. Of several
    formats, a module takes the first whose blocks divide its rows, and None leaves it alone. A function chooses by the
    module's name. Attention is replaced where the family is known to allow it; `attention=True` refuses other families.
    With a `group` of processes, each keeps its share of every layer, and of each stack some "experts" or some "rows".
    Returns the model. An error changes nothing.
    """
    if not isinstance(model, torch.nn.Module) or replacing.is_plain(model):
        raise ArgumentError("swap takes a model that holds linears; for a lone one, use Linear.quantize")
    if sum(source is not None for source in (format, gguf, state)) != 1:
        raise ArgumentError("swap takes either a format to quantize to, or gguf=PATH, or a saved state=")
    if imatrix is not None and format is None:
        raise ArgumentError("an imatrix guides quantizing, so it needs a format; these weights are quantized already")
    if not replacing.plain_matrices(model):
        raise ArgumentError(f"this {type(model).__name__} has no Linear or Embedding to swap; is it swapped already?")
    if (quantizer := getattr(model, "hf_quantizer", None)) is not None:
        raise ArgumentError(f"this model is quantized already, by {type(quantizer).__name__}; load it as floats")

    def read() -> Mapping[str, Matrix]:
        if format is not None:
            return _quantized(model, format, imatrix, is_cut=group is not None)
        return _loaded(model, gguf, state, formats, is_cut=group is not None)

    cut = parallel.cut_of(group, split_experts)
    assemble(model, read, activations=activations, attention=attention, fuse=fuse, cut=cut, is_loaded=format is None)
    return model


def assemble(
    model: torch.nn.Module,
    read: Callable[[], Mapping[str, Matrix]],
    *,
    activations: str | Format | None,
    attention: bool | None,
    fuse: bool,
    cut: parallel.Cut | None = None,
    is_loaded: bool = True,
) -> None:
    """Puts in the weights that `read` gives by the names of their parameters, and does the rest of a swap."""
    is_transformers = skeletons.is_transformers(model)
    with rolled_back_on_error(model):
        has_our_attention = is_transformers and _swap_attention(model, attention)
        weights = read()
        skeletons.fill_buffers(model, is_loaded=is_loaded)
        _replace(model, weights, None if activations is None else text_of(activations), cut)
        # Fusing joins matrices, and each must be freed as soon as it has been copied.
        del weights
        has_our_mixers = is_transformers and (attention is None or attention) and _swap_recurrences(model)
        if is_transformers and fuse:
            from wavesmith.torch import layers

            for module in list(filter(layers.is_known, model.modules())):
                layers.fuse(module)
                release_freed_memory()
        replacing.keep_a_parameter(model)
        if configs_of(model):
            from wavesmith.torch import pretrained

            pretrained.mark(model, attention=has_our_attention or has_our_mixers, fuse=is_transformers and fuse)
        if has_our_attention:
            from wavesmith.torch.generation import loop

            loop.install(model)
        model.eval()


def _swap_attention(model: Any, wanted: bool | None) -> bool:
    from wavesmith.torch import attention, families, indexer, latent

    obstacle = families.obstacle_to_attention(model)
    if wanted and obstacle:
        raise ArgumentError(
            f"{type(model).__name__} cannot take Wavesmith's attention: {obstacle}; pass attention=False"
        )
    if obstacle or not (wanted or wanted is None):
        return False
    for config in configs_of(model):
        if config.model_type in families.OUR_ATTENTION:
            # The public setter would also change the configurations nested in this one, such as a vision tower's.
            config._attn_implementation_internal = attention.NAME
    latent.install(model)
    indexer.install(model)
    return True


def _swap_recurrences(model: Any) -> bool:
    from wavesmith.torch import recurrences

    return recurrences.install(model)


def _quantized(model: torch.nn.Module, format: Chooser, imatrix: Any, *, is_cut: bool) -> dict[str, Weight]:
    """Quantizes the swappable matrices. Modules that share one go on sharing it, if they take one format."""
    if not (owners := replacing.swappable_matrices(model)):
        raise ArgumentError(
            f"this {type(model).__name__} has no Linear or Embedding to swap, but for those whose weights it reads"
            " itself; is it swapped already?"
        )
    if not (chosen := choose_formats(owners, format)):
        raise ArgumentError(f"`format` leaves this {type(model).__name__} no Linear or Embedding to swap")
    for name in chosen:
        replacing.check(name, owners[name], is_cut=is_cut)
    made: dict[tuple[int, str], Weight] = {}
    importance = read_importance(imatrix)
    keys = {name: (id(getattr(owners[name], name.rpartition(".")[2])), text) for name, text in chosen.items()}
    for name, key in keys.items():
        if key not in made:
            made[key] = quantize_matrix(name, replacing.floats_of(name, owners[name]), chosen[name], importance)
    return {name: made[key] for name, key in keys.items()}


def _loaded(
    model: torch.nn.Module, gguf: Any, state: Any, formats: Iterable[str | Format], *, is_cut: bool
) -> Mapping[str, Matrix]:
    """Gives the model the floats of a file or a state, and returns the quantized weights."""
    if any(isinstance(module, Weight) for module in model.modules()):
        raise ArgumentError(f"this {type(model).__name__} is swapped already; fill a new one, or use load_state_dict")
    if state is not None:
        values = read_state(model, state, replacing.plain_matrices(model))
    else:
        from wavesmith.torch.gguf.tensors import read_into

        values = read_into(model, gguf, formats)
    return fill(model, values, is_cut=is_cut)


def fill(model: torch.nn.Module, values: Mapping[str, Any], *, is_cut: bool = False) -> dict[str, Matrix]:
    """Gives the model the tensors among the values, and returns the quantized weights among them."""
    weights = {name: each for name, each in values.items() if isinstance(each, Matrix)}
    for name in weights:
        replacing.check(name, model.get_submodule(name.rpartition(".")[0]), is_cut=is_cut)
    for name, value in values.items():
        if name in weights:
            continue
        owner, _, attribute = name.rpartition(".")
        if attribute == LABEL:
            model.get_submodule(owner).set_extra_state(value)
        else:
            setattr(model.get_submodule(owner), attribute, value)
    return weights


def _replace(
    model: torch.nn.Module, weights: Mapping[str, Matrix], activations: str | None, cut: parallel.Cut | None
) -> None:
    matrices = {
        replacing.label_of(name): each
        for name, each in weights.items()
        if isinstance(each, Weight) and each.experts is None
    }
    replacements = {
        name: replacing.replacement(model.get_submodule(name), weight, activations) for name, weight in matrices.items()
    }
    if experts := {name: each for name, each in weights.items() if len(each.shape) == 3}:
        stacks.install(model, experts, activations)
    if cut is not None:
        _shard(model, replacements, cut)
    for name, replacement in replacements.items():
        model.set_submodule(name, replacement)


def _shard(model: torch.nn.Module, linears: dict[str, Linear], cut: parallel.Cut) -> None:
    from wavesmith.torch import layers

    known = {name: module for name, module in model.named_modules() if layers.is_known(module)}
    experts = {name: module for name, module in model.named_modules() if stacks.is_quantized(module)}
    if not known and not experts:
        raise ArgumentError(f"swap cannot cut the layers of a {type(model).__name__}; use shard on its linears")
    for name, layer in known.items():
        parallel.shard_layer(linears, name, layer, cut.group)
    for name, module in experts.items():
        parallel.shard_experts(name, module, cut)
