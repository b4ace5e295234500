"""The scaling of rotary positions (RoPE) that a GGUF file states, as transformers' `rope_parameters`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wavesmith.api.codec import dequantize
from wavesmith.api.gguf_tensors import GgufTensor
from wavesmith.errors import FileError
from wavesmith.torch.gguf.keys import Keys

ROPE_TENSORS = {
    "rope_freqs.weight": "divisors",
    "rope_factors_long.weight": "long_factor",
    "rope_factors_short.weight": "short_factor",
}
_YARN = {
    "rope.scaling.yarn_beta_fast": "beta_fast",
    "rope.scaling.yarn_beta_slow": "beta_slow",
    "rope.scaling.yarn_truncate": "truncate",
}


def scaling_of(
    keys: Keys, tensors: Mapping[str, GgufTensor], own: Mapping[str, Any], trained: int
) -> tuple[dict[str, Any], list[float]]:
    """Returns entries of `rope_parameters`, and a divisor for each frequency if the file has them.

    `own` and `trained` are the configuration's parameters and length, which stand where the file says nothing.
    """
    factors = {name: _factors(keys.path, each, tensors) for each, name in ROPE_TENSORS.items() if each in tensors}
    divisors = factors.pop("divisors", [])
    if divisors and factors:
        raise FileError(f"{keys.path} has both rope_freqs.weight and the factors of LongRoPE")
    return _rope(own, keys, factors, keys.number("context_length", trained)), divisors


def _rope(own: Mapping[str, Any], keys: Keys, factors: dict[str, list[float]], trained: int) -> dict[str, Any]:
    kind = keys.get("rope.scaling.type")
    factor = keys.number("rope.scaling.factor", keys.number("rope.scale_linear")) or 1.0
    original = {"original_max_position_embeddings": keys.number("rope.scaling.original_context_length") or trained}
    amplitude = keys.number("rope.scaling.attn_factor")
    if factors or kind == "longrope":
        return _long_rope(own, keys, factors, factor, amplitude) | (original if factors else {})
    if kind == "yarn":
        return _yarn(own, keys, factor, amplitude) | original
    if kind not in (None, "none", "linear"):
        raise keys.error("rope.scaling.type", "the known types are none, linear, yarn and longrope")
    keys.expect("rope.scaling.attn_factor", 1, "transformers has such a factor only with yarn and longrope")
    if kind == "none" or factor == 1:
        return {"rope_type": "default"} if kind else {}
    return {"rope_type": "linear", "factor": factor}


def _yarn(own: Mapping[str, Any], keys: Keys, factor: float, amplitude: float | None) -> dict[str, Any]:
    keys.expect("rope.scaling.yarn_ext_factor", 1, "transformers' YaRN has none but 1")
    rope = {"rope_type": "yarn", "factor": factor}
    rope |= {name: value for key, name in _YARN.items() if (value := keys.number(key)) is not None}
    if amplitude is not None:
        rope["attention_factor"] = amplitude * (1 + 0.1 * math.log(max(factor, 1)))
    # The converter writes either of two parameters here, one of which replaces YaRN's own factor and one multiplies it.
    stated = own.get("attention_factor", own.get("attn_factor"))
    advice = (
        "it can be read in two ways; give the configuration's rope_parameters as the model's own config.json has them"
    )
    keys.expect("rope.scaling.yarn_attn_factor", stated, advice)
    return rope


def _long_rope(
    own: Mapping[str, Any], keys: Keys, factors: dict[str, list[float]], factor: float, amplitude: float | None
) -> dict[str, Any]:
    is_configured = own["rope_type"] == "longrope"
    if len(factors) == 1 or not (factors or is_configured):
        raise FileError(f"{keys.path} scales positions by LongRoPE, but lacks its long or its short factors")
    if factor != 1 or keys.get("rope.scaling.type") not in (None, "longrope"):
        raise FileError(f"{keys.path} has LongRoPE together with another scaling, and transformers can apply only one")
    if amplitude is None and is_configured:
        return {"rope_type": "longrope", **factors}
    return {"rope_type": "longrope", "factor": 1.0, "attention_factor": amplitude or 1.0, **factors}


def _factors(path: Path, name: str, tensors: Mapping[str, GgufTensor]) -> list[float]:
    values = dequantize(*tensors[name])
    if values.ndim != 1 or not (values > 0).all():
        raise FileError(f"{name} of {path} must be one row of positive numbers")
    return [float(each) for each in values]
