"""Sorts the columns of a layer that was quantized in act-order, so that each scale group's lie side by side."""

from __future__ import annotations

import numpy as np

from wavesmith.api.checkpoints.published.layer import Module
from wavesmith.runtime.views import Array


def order_of(module: Module, ending: str, k: int, group: int) -> Array | None:
    """Returns the columns by their groups, as the tensor of group indices has them, or None if they are in order."""
    if not module.has(ending):
        return None
    groups, wanted = module.read(ending), np.arange(k) // group
    if groups.shape != (k,) or groups.dtype.kind not in "iu":
        raise module.refusal(f"{module.name}{ending} must be {k:,} integers, not {groups.dtype} {list(groups.shape)}")
    if (groups == wanted).all():
        return None
    if (groups[order := np.argsort(groups, kind="stable")] != wanted).any():
        raise module.refusal(f"{module.name}{ending} does not put {group} columns in each group")
    return order
