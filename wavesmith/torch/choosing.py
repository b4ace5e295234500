"""Which format each matrix of a model takes."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch

from wavesmith.errors import ArgumentError
from wavesmith.torch.formats import name_of, storage_of, text_of
from wavesmith.torch.replacing import floats_of, label_of
from wavesmith.torch.weights import Weight

if TYPE_CHECKING:
    from wavesmith.api.importance import Importance
    from wavesmith.formats.format import Format

Choice: TypeAlias = "str | Format | Sequence[str | Format | None] | None"
Chooser: TypeAlias = "Choice | Callable[[str], Choice]"


def choose_formats(owners: Mapping[str, Any], format: Chooser) -> dict[str, str]:
    """Returns the format of each matrix that takes one, by the name of its parameter. It reads only shapes."""
    chosen, unfit = {}, []
    for name, owner in owners.items():
        floats, choice = floats_of(name, owner), format(label_of(name)) if callable(format) else format
        columns, tried = floats.shape[-1], []
        for candidate in candidates(choice):
            if candidate is None:
                break
            text = text_of(candidate)
            if columns % (block := storage_of(text).block) == 0:
                chosen[name] = text
                break
            tried.append(f"{name_of(text)} ({block})")
        else:
            problem = (
                f"{label_of(name)} has rows of {columns}, which are not whole blocks of"
                f" {' or '.join(tried) or 'any format given'}; list what to fall back on, as in ['q4_k', 'q5_0', None]"
            )
            if floats.dim() == 2:
                raise ArgumentError(problem)
            unfit.append(problem)
    if unfit:
        warnings.warn(f"{len(unfit)} stacks of experts stay floats: {unfit[0]}", stacklevel=2)
    return chosen


def candidates(choice: Any) -> Sequence[str | Format | None]:
    return choice if isinstance(choice, list | tuple) else [choice]


def read_importance(path: str | os.PathLike[str] | None) -> Importance | None:
    if path is None:
        return None
    from wavesmith.api.importance import read_imatrix

    return read_imatrix(path)


def quantize_matrix(name: str, floats: torch.Tensor, format: str, imatrix: Importance | None) -> Weight:
    try:
        return Weight.quantize(floats, format, importance=imatrix.of(name, tuple(floats.shape)) if imatrix else None)
    except ArgumentError as error:
        raise ArgumentError(f"cannot quantize {label_of(name)}: {error}") from None
