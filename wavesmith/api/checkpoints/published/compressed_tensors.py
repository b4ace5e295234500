"""The layers of compressed-tensors, which llm-compressor writes: W4A16, W8A8 in int8 and FP8, NVFP4 and MX."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from wavesmith.api.checkpoints import words
from wavesmith.api.checkpoints.configuration import parsed
from wavesmith.api.checkpoints.published import floats
from wavesmith.api.checkpoints.published.act_order import order_of
from wavesmith.api.checkpoints.published.layer import Layer, Module
from wavesmith.formats.format import Setting
from wavesmith.runtime.contents import with_inverse
from wavesmith.runtime.parts import COLUMNS
from wavesmith.runtime.views import Array

_UNPACKED = ("int-quantized", "float-quantized", "naive-quantized", "mxfp8-quantized")
_FOLDED_INTO_WEIGHTS = ("weight_input", "weight_output")


def read(module: Module) -> Layer:
    _require_plain_product(module)
    scheme = _scheme_of(module)
    weights, activations = _settings(scheme.get("weights")), _activations(_settings(scheme.get("input_activations")))
    layout = scheme.get("format") or next((each.value for each in module.said.about("layout")), None)
    if layout == "pack-quantized":
        return _packed(module, weights, activations)
    if layout == "nvfp4-pack-quantized":
        return floats.nvfp4(module, ".weight_global_scale", is_divisor=True)
    if layout == "mxfp4-pack-quantized":
        *leading, size = module.form(module.codes, 2, 3).shape
        return floats.mxfp4(module, ".weight_scale", (*leading, 2 * size))
    if layout not in _UNPACKED:
        raise module.refusal(f"compressed-tensors' format '{layout}' is not one that Wavesmith reads")
    if (dtype := module.form(module.codes).dtype) != "I8" and not dtype.startswith("F8_E"):
        raise module.refusal(f"its format is {layout}, and yet its codes are {dtype}")
    blocks = {"block": weights.get("block_structure"), "group": [1, weights.get("group_size")]}
    return floats.eight_bits(module, floats.extent_of(module, blocks.get(str(weights.get("strategy")))), activations)


def _packed(module: Module, weights: Mapping[str, Any], activations: tuple[str, Setting] | None) -> Layer:
    bits, size = weights.get("num_bits"), weights.get("group_size") if weights.get("strategy") != "channel" else None
    if weights.get("type", "int") != "int" or weights.get("strategy") not in ("group", "channel", None):
        raise module.refusal(f"it packs weights of type {weights.get('type')} by {weights.get('strategy')}")
    if type(bits) is not int or bits < 1 or not isinstance(size, int | None):
        raise module.refusal(f"its configuration has num_bits: {bits} and group_size: {size}")
    *leading, count = module.form(".weight_packed", 2, 3).shape
    k = count * words.WORD_BITS // bits
    if module.has(".weight_shape") and (shape := module.read(".weight_shape").tolist()) != [*leading, k]:
        raise module.refusal(f"its weight_shape is {shape}, and its words hold {[*leading, k]} codes of {bits} bits")
    is_unset = module.has(".weight_g_idx") and (module.read(".weight_g_idx") == -1).all()
    order = None if is_unset else order_of(module, ".weight_g_idx", k, size if size and size > 0 else k)
    if weights.get("actorder") in ("group", "dynamic", True) and not module.has(".weight_g_idx"):
        raise module.refusal("its groups are not in order (act-order), and the weight_g_idx that tells them is missing")
    if order is not None and len(leading) > 1:
        raise module.refusal("it is a stack of experts in act-order")
    if has_zeros := not weights.get("symmetric", True):
        module.form(".weight_zero_point", len(leading) + 1)
    given = {"bits": bits, "zeros": int(has_zeros), "sorted": int(order is not None)}
    group: Setting = size if size and size > 0 else COLUMNS
    format = module.format("packed_int", k, group=group, scale=module.float_type(".weight_scale"), **given)

    def load() -> dict[str, Array]:
        arrays = {part.name: module.read(f".{part.name}") for part in format.parts}
        # Early releases left the zero points unpacked and signed.
        if has_zeros and (zeros := arrays["weight_zero_point"]).dtype == np.int8 and zeros.ndim == 2:
            arrays["weight_zero_point"] = words.packed(zeros.T.astype(int) + (1 << bits - 1), bits).T.copy()
        if order is not None:
            codes = words.unpacked(arrays["weight_packed"], bits).take(order, axis=1)
            arrays |= {"weight_packed": words.packed(codes, bits), "column_order": with_inverse(order)}
        return arrays

    return module.layer(format, (*leading, k), load, floats.activations_format(module, k, activations))


def _activations(settings: Mapping[str, Any]) -> tuple[str, Setting] | None:
    if settings.get("num_bits") != 8:
        return None
    group = settings.get("group_size")
    return "fp8" if settings.get("type") == "float" else "int8", group if type(group) is int and group > 0 else COLUMNS


def _scheme_of(module: Module) -> Mapping[str, Any]:
    """A target that is the layer's name goes before a pattern, and that before a class, which a file does not tell."""
    schemes = [_fields(each) for groups in module.said.about("groups") for each in _fields(groups.value).values()]
    targets = [(str(target), each) for each in schemes if each.get("weights") for target in _items(each.get("targets"))]
    kind = "Embedding" if "embed" in module.name.rpartition(".")[2] else "Linear"
    ranked = (
        [each for target, each in targets if target == module.name],
        [each for target, each in sorted(targets, key=lambda pair: pair[0]) if _matches(module, target)],
        [each for target, each in targets if target == kind],
        [each for target, each in targets if target.isidentifier() and target[0].isupper()],
    )
    if not (found := next(filter(None, ranked), None)):
        raise module.refusal("none of its configuration's config_groups has it among its targets")
    return found[0]


def _matches(module: Module, target: str) -> bool:
    try:
        return target.startswith("re:") and re.match(target[3:], module.name) is not None
    except re.error as error:
        raise module.refusal(f"its configuration's target '{target}' is no pattern ({error})") from None


def _require_plain_product(module: Module) -> None:
    """Refuses sparse storage, and transforms such as QuIP's that the model must apply as it runs."""
    for sparsity in module.said.about("sparsity"):
        if (layout := _fields(sparsity.value).get("format", "dense")) != "dense":
            raise module.refusal(f"compressed-tensors' sparse format '{layout}' is not one that Wavesmith reads")
    for transforms in module.said.about("transforms"):
        for scheme in map(_fields, _fields(_fields(transforms.value).get("config_groups")).values()):
            if any(_fields(each).get("location") not in _FOLDED_INTO_WEIGHTS for each in _items(scheme.get("apply"))):
                raise module.refusal(f"its transform_config applies a {scheme.get('type')} transform to activations")


def _settings(value: object) -> Mapping[str, Any]:
    return {key: parsed(each) for key, each in _fields(value).items()}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _fields(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}
