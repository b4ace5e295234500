"""Which format each matrix of a model takes."""

from __future__ import annotations

import logging
import os
from collections import defaultdict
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

# What llama-quantize gives a matrix whose rows are not whole blocks of a format.
_FALLBACKS = {
    **dict.fromkeys(("iq1_s", "iq1_m", "iq2_xxs", "iq2_xs", "iq2_s", "iq3_xxs", "iq3_s", "iq4_xs"), "iq4_nl"),
    **dict.fromkeys(("q2_0", "q2_k", "q3_k", "tq1_0", "tq2_0"), "q4_0"),
    "q4_k": "q5_0",
    "q5_k": "q5_1",
    "q6_k": "q8_0",
}
_LOG = logging.getLogger("wavesmith.torch")


def choose_formats(owners: Mapping[str, Any], format: Chooser) -> dict[str, str]:
    """Returns the format of each matrix that takes one, by the name of its parameter. It reads only shapes.

    A list of formats is followed exactly. A lone format falls back as in llama.cpp, and in the end on floats.
    """
    chosen, unfit = {}, defaultdict(list)
    for name, owner in owners.items():
        columns, choice = floats_of(name, owner).shape[-1], format(label_of(name)) if callable(format) else format
        texts = [None if each is None else text_of(each) for each in candidates(choice)]
        if is_lone := not isinstance(choice, list | tuple):
            texts += [_FALLBACKS.get(texts[0] or ""), None]
        fitting = [each for each in texts if each is None or columns % storage_of(each).block == 0]
        if not fitting:
            raise ArgumentError(
                f"{_misfit(name, columns, texts)}; list what to fall back on, as in ['q4_k', 'q5_0', None]"
            )
        if fitting[0] is not None:
            chosen[name] = fitting[0]
        if is_lone and fitting[0] != texts[0]:
            unfit[fitting[0]].append(_misfit(name, columns, texts[:1]))
    if unfit and not chosen:
        raise ArgumentError(f"no matrix fits the format: {unfit[None][0]}")
    for taken, reasons in unfit.items():
        _LOG.warning("%d of %d matrices fall back on %s: %s", len(reasons), len(owners), taken or "floats", reasons[0])
    return chosen


def _misfit(name: str, columns: int, formats: Sequence[str | None]) -> str:
    blocks = " or ".join(f"{name_of(each)} ({storage_of(each).block})" for each in formats if each)
    return f"{label_of(name)} has rows of {columns}, which are not whole blocks of {blocks or 'any format given'}"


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
