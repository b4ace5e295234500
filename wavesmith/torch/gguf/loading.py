"""A model and its tokenizer from one GGUF file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from transformers import AutoModelForCausalLM

from wavesmith.torch import functional, parallel, placing, settings, swapping
from wavesmith.torch.gguf.configs import describe
from wavesmith.torch.gguf.tensors import ModelFile
from wavesmith.torch.gguf.tokenizer import read_vocabulary, special_ids, tokenizer_of
from wavesmith.torch.stacks import Matrix

if TYPE_CHECKING:
    from wavesmith.formats.format import Format


class Loaded(NamedTuple):
    model: Any
    tokenizer: Any


def from_gguf(
    path: str | os.PathLike[str],
    *,
    device: Any = "cpu",
    dtype: torch.dtype | str = torch.bfloat16,
    tokenizer: bool = True,
    formats: Iterable[str | Format] = (),
    activations: str | Format | None = None,
    attention: bool | None = None,
    fuse: bool = True,
    group: Any = None,
    split_experts: str = "experts",
) -> Loaded:
    """Returns a swapped model of `transformers` and its tokenizer, with all their settings taken from the file.

    The tokenizer is None if the file has none, or with `tokenizer=False`. The options after that are those of `swap`.
    """
    dtype = getattr(torch, dtype, dtype) if isinstance(dtype, str) else dtype
    functional.type_of(dtype)
    places = placing.planned(device if device == "auto" else {"": device or "cpu"})
    cut, file = parallel.cut_of(group, split_experts), ModelFile(path, formats)
    config, _, divisors = describe(file.keys, file.tensors)
    vocabulary = read_vocabulary(Path(path))
    made = tokenizer_of(vocabulary, Path(path)) if tokenizer else None
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config, dtype=dtype)
    model.generation_config.update(**special_ids(vocabulary))

    def read() -> Mapping[str, Matrix]:
        if divisors:
            settings.apply(model, settings.Settings(divisors=divisors), str(path))
        # A GPU is to hold only its share of a model that is cut.
        return swapping.fill(
            model, file.read(model, "cpu" if cut else placing.first_stop(places)), is_cut=cut is not None
        )

    swapping.assemble(model, read, activations=activations, attention=attention, fuse=fuse, cut=cut)
    placing.place(model, places)
    return Loaded(model, made)
