"""Layers whose codes are bytes or small floats: FP8, int8, NVFP4 and MXFP4."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wavesmith.api.checkpoints.published.layer import Layer, Module, squeezed
from wavesmith.formats.format import Setting
from wavesmith.runtime.parts import COLUMNS, ROWS
from wavesmith.runtime.views import Array

_MX_GROUP = 32


def read_fp8(module: Module) -> Layer:
    """Reads FP8 as transformers, vLLM, FBGEMM and ModelOpt write it. The last writes NVFP4 so too."""
    if module.has(".weight_scale_2"):
        return nvfp4(module, ".weight_scale_2")
    if not module.form(module.codes).dtype.startswith("F8_E"):
        raise module.refusal(f"its codes are {module.form(module.codes).dtype}, and not 8-bit floats")
    block = next((each.value for each in module.said.about("block")), None)
    if block is None and any(each.value == "mxfp8" for each in module.said.about("method")):
        block = [1, _MX_GROUP]
    extent = extent_of(module, block)
    is_weight_only = any(each.value == "none" for each in module.said.about("activations"))
    return eight_bits(module, extent, None if is_weight_only else ("fp8", extent[1]))


def extent_of(module: Module, block: object) -> tuple[Setting, Setting]:
    """Returns the rows and columns that share a scale. With no `block`, the scales' shape tells a row from all."""
    if block is None:
        experts = len(module.form(module.codes, 2, 3).shape) - 2
        return ROWS if not squeezed(module.form(_scales(module)).shape[experts:]) else 1, COLUMNS
    if not isinstance(block, Sequence) or len(block) != 2 or not all(type(size) is int and size > 0 for size in block):
        raise module.refusal(f"its configuration gives blocks of {block}, which is not two sizes")
    return block[0], block[1]


def eight_bits(module: Module, extent: tuple[Setting, Setting], activations: tuple[str, Setting] | None) -> Layer:
    """`activations` are a format and the columns that share one of its scales."""
    codes, scales, (rows, group) = module.form(module.codes, 2, 3), _scales(module), extent
    given = {"rows": rows, "group": group, "scale": module.float_type(scales)}
    k = codes.shape[-1]
    if codes.dtype == "I8":
        format = module.format("int8", k, **given)
    else:
        format = module.format("fp8", k, code=module.float_type(module.codes), **given)

    def load() -> dict[str, Array]:
        return {"weight": module.read(module.codes), "weight_scale": module.read(scales)}

    return module.layer(format, codes.shape, load, activations_format(module, k, activations))


def activations_format(module: Module, k: int, activations: tuple[str, Setting] | None) -> str | None:
    return module.format(activations[0], k, group=activations[1]).name if activations else None


def nvfp4(module: Module, whole: str, *, is_divisor: bool = False) -> Layer:
    """`whole` names the scale of the whole tensor."""
    *leading, size = module.form(module.codes, 2, 3).shape
    for ending in (".weight_scale", whole):
        module.float_type(ending)

    def load() -> dict[str, Array]:
        scale = module.read(whole).astype(np.float32)
        if is_divisor and not scale.all():
            raise module.refusal(f"{module.name}{whole}, which divides its weights, is 0")
        own = {"weight": module.read(module.codes), "weight_scale": module.read(".weight_scale")}
        return own | {"weight_scale_2": np.asarray(1 / scale if is_divisor else scale)}

    return module.layer(module.format("packed_nvfp4", 2 * size), (*leading, 2 * size), load)


def read_mxfp4(module: Module) -> Layer:
    """Reads gpt-oss's experts, whose codes are [E, N, K / 32, 16]."""
    *leading, groups, size = module.form("_blocks", 3, 4).shape
    if 2 * size != _MX_GROUP:
        raise module.refusal(f"its blocks have {size} bytes, and those of MXFP4 have {_MX_GROUP // 2}")
    return mxfp4(module, "_scales", (*leading, groups * _MX_GROUP), is_transposed=len(leading) == 2)


def mxfp4(module: Module, scales: str, shape: tuple[int, ...], *, is_transposed: bool = False) -> Layer:
    if module.float_type(scales) != "e8m0":
        raise module.refusal(f"its scales are {module.form(scales).dtype}, and those of MXFP4 are exponents")

    def load() -> dict[str, Array]:
        return {"blocks": module.read(module.codes).reshape(*shape[:-1], -1), "scales": module.read(scales).view("u1")}

    return module.layer(module.format("packed_mxfp4", shape[-1]), shape, load, is_transposed=is_transposed)


def _scales(module: Module) -> str:
    """`_scale_inv` is the inverse of what the weights were multiplied by, so it too multiplies the codes."""
    endings = (f"{module.codes}_scale_inv", f"{module.codes}_scale", ".scale")
    return next(filter(module.has, endings), endings[1])
