"""The NF4 layers of bitsandbytes, whose tensors are flat."""

from __future__ import annotations

import json
import math

import numpy as np

from wavesmith.api.checkpoints.published.layer import Layer, Module
from wavesmith.formats.expr import Lookup, walk
from wavesmith.runtime.views import Array

_STATE = ".weight.quant_state.bitsandbytes__"


def read(module: Module) -> Layer:
    for ending, scheme in ((".SCB", "LLM.int8"), (f"{_STATE}fp4", "FP4")):
        if module.has(ending):
            raise module.refusal(f"it is bitsandbytes' {scheme}, and of its schemes Wavesmith reads NF4")
    try:
        state = json.loads(module.read(f"{_STATE}nf4").tobytes())
        (n, k), size = map(int, state["shape"]), int(state["blocksize"])
        nested = (int(state["nested_blocksize"]), float(state["nested_offset"])) if "nested_offset" in state else None
    except (ValueError, KeyError, TypeError) as error:
        raise module.refusal(f"its quant_state is not that of a matrix ({error!r})") from None
    if min(n, k, size, *(nested or ())[:1]) < 1 or module.form(".weight").size != n * k / 2 or k % 2:
        raise module.refusal(f"its {module.form('.weight').size:,} bytes are not [{n}, {k}] in blocks of {size}")
    # Its blocks run on from one row into the next. Where rows are not whole blocks, smaller groups repeat the scales.
    group = math.gcd(size, k)
    format = module.format("nf4", k, group=group)
    levels = next(each.table.values for each in walk(format.value) if isinstance(each, Lookup))
    if tuple(module.read(".weight.quant_map").ravel().tolist()) != levels:
        raise module.refusal("its quant_map is not NF4's")
    blocks = -(-n * k // size)
    forms = {".weight.absmax": ("U8" if nested else "F32", (blocks,))}
    if nested:
        forms[".weight.nested_absmax"] = "F32", (-(-blocks // nested[0]),)
        forms[".weight.nested_quant_map"] = "F32", (256,)
    for ending, (dtype, shape) in forms.items():
        if (form := module.form(ending))[:2] != (dtype, shape):
            raise module.refusal(f"{module.name}{ending} is {form.dtype} {[*form.shape]}, not {dtype} {[*shape]}")

    def load() -> dict[str, Array]:
        absmax = module.read(".weight.absmax")
        if nested:
            outer = module.read(".weight.nested_absmax")[np.arange(blocks) // nested[0]]
            absmax = module.read(".weight.nested_quant_map")[absmax] * outer + np.float32(nested[1])
        scales = absmax[np.arange(0, n * k, group) // size].reshape(n, -1)
        return {"weight": module.read(".weight").reshape(-1).view(np.uint8).reshape(n, -1), "absmax": scales}

    return module.layer(format, (n, k), load)
