"""Reads what a checkpoint's own files say about how it was quantized."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wavesmith.errors import FileError
from wavesmith.runtime.files import read_bytes

MODEL_CONFIG, SECTION = "config.json", "quantization_config"
SECTIONS = (SECTION, "compression_config")
QUANTIZER_CONFIGS = ("quantize_config.json", "quant_config.json", "quantization_config.json")
# The keys of transformers, GPTQModel, AutoGPTQ, AutoAWQ, AutoRound and compressed-tensors, by what they tell.
_TOPICS = {
    "method": ("quant_method", "method"),
    "layout": ("checkpoint_format", "format", "version"),
    "packing": ("packing_format", "backend"),
    "marlin": ("is_marlin_format",),
    "bits": ("bits", "w_bit", "wbits", "gptq_bits"),
    "group": ("group_size", "q_group_size", "gptq_group_size"),
    "act_order": ("desc_act", "gptq_desc_act"),
    "static_groups": ("static_groups",),
    "symmetric": ("sym",),
    "zero_point": ("zero_point",),
    "meta": ("meta",),
    "block": ("weight_block_size",),
    "activations": ("activation_scheme",),
    "groups": ("config_groups",),
    "sparsity": ("sparsity_config",),
    "transforms": ("transform_config",),
}


class Statement(NamedTuple):
    file: Path
    key: str
    value: Any
    """Text is in lower case, and numbers and truth values that were written as text are parsed."""

    def __str__(self) -> str:
        return f"{self.file} says {self.key}: {json.dumps(self.value)}"


class Configuration:
    """The settings in the JSON files beside a safetensors file and in its metadata, which need not agree."""

    def __init__(self, path: Path, metadata: Mapping[str, str]) -> None:
        self._sections = [(path, {key: text for key, text in metadata.items() if key.startswith("gptq_")})]
        # In Hugging Face's cache the files are links, and it is the links that lie side by side.
        for folder in (path.parent, path.resolve().parent):
            found = [file for name in (MODEL_CONFIG, *QUANTIZER_CONFIGS) if (file := folder / name).is_file()]
            self._sections += [(file, section) for file in found for section in _sections(file)]
            if found:
                break

    def about(self, topic: str, layer: str = "") -> list[Statement]:
        found = []
        for file, section in self._sections:
            own = section | _overrides(section, layer)
            found += [Statement(file, key, parsed(own[key])) for key in _TOPICS[topic] if own.get(key) is not None]
        return found


def read_json(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path} may say how the checkpoint is to be read, and it is not JSON ({error})") from None
    return fields if isinstance(fields, dict) else {}


def names_any(section: object, formats: Collection[str]) -> bool:
    """Whether a quantizer's settings give one of these as their method or layout."""
    keys = (*_TOPICS["method"], *_TOPICS["layout"])
    return isinstance(section, dict) and any(str(section.get(key)).lower() in formats for key in keys)


def without_sections(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a model's configuration without what it says of quantization."""
    kept = {key: each for key, each in fields.items() if key not in SECTIONS}
    return kept | ({"text_config": without_sections(text)} if isinstance(text := kept.get("text_config"), dict) else {})


def _sections(path: Path) -> Iterator[dict[str, Any]]:
    fields = read_json(path)
    if path.name != MODEL_CONFIG:
        yield fields
    for holder in (fields, fields.get("text_config")):
        if isinstance(holder, dict):
            yield from (section for key in SECTIONS if isinstance(section := holder.get(key), dict))


def _overrides(section: Mapping[str, Any], layer: str) -> dict[str, Any]:
    """GPTQModel's `dynamic` and AutoRound's `extra_config` give some layers settings of their own."""
    for rules in (section.get("dynamic"), section.get("extra_config")):
        for pattern, own in rules.items() if layer and isinstance(rules, dict) else ():
            try:
                matches = re.match(pattern.removeprefix("+:"), layer) is not None
            except re.error:
                matches = False
            if matches and isinstance(own, dict):
                return own
    return {}


def parsed(value: Any) -> Any:
    """Puts text in lower case, and reads whole numbers and truth values however they are written."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else {"true": True, "false": False}.get(text, text)
