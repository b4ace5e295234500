"""The keys of a GGUF file. One that nobody has asked for is refused, since it may change the results.

Their meanings are llama.cpp's: `llama_model::load_hparams` reads them, and `convert_hf_to_gguf.py` writes them.
"""

from __future__ import annotations

import math
import struct
from pathlib import Path
from typing import Any

from transformers.integrations.gguf import read_gguf_metadata

from wavesmith.api.gguf_layout import parts_of
from wavesmith.errors import FileError

# These describe the file, its making or its tokenizer. The last is the namespace of a large publisher of GGUF files.
_DESCRIPTIVE = ("general.", "tokenizer.", "split.", "quantize.", "mradermacher.")
# The tables below leave out the architecture that starts each key.
_NO_EFFECT = {"context_length", "rope.scaling.finetuned", "pooling_type"}
# A family that does not read one of these lacks the feature. Each comes with the value that turns it off.
_NEUTRAL = {
    "expert_count": 0,
    "expert_used_count": 0,
    "nextn_predict_layers": 0,
    "use_parallel_residual": False,
    "tensor_data_layout": "Meta AI original pth",
    "attention.causal": True,
    "attention.max_alibi_bias": 0,
    "attention.clamp_kqv": 0,
    "rope.scaling.yarn_log_multiplier": 0,
}


def read_metadata(path: Path, *texts: str) -> dict[str, Any]:
    """Returns all keys. Of the arrays of strings, only those named are read."""
    try:
        found: dict[str, Any] = read_gguf_metadata(str(min(parts_of(path))), texts)[0]
    except (ValueError, struct.error) as error:
        raise FileError(f"cannot read the keys of {path}: {error}") from None
    return found


class Keys:
    """Notes which keys were asked for, so that none is passed over."""

    def __init__(self, path: Path) -> None:
        found = read_metadata(path)
        self.path, self.architecture = path, found["general.architecture"]
        if (kind := found.get("general.type", "model")) != "model":
            raise FileError(f"{path} is no model: its general.type is {kind!r}")
        self.values = {key: each for key, each in found.items() if not key.startswith(_DESCRIPTIVE)}
        self.unread = self.values.keys() - {f"{self.architecture}.{key}" for key in _NO_EFFECT}

    def get(self, key: str, default: Any = None) -> Any:
        self.unread.discard(name := f"{self.architecture}.{key}")
        value = self.values.get(name, default)
        # A key may have a value for each layer.
        return value[0] if isinstance(value, list) and len(set(value)) == 1 else value

    def number(self, key: str, default: Any = None) -> Any:
        value = self.get(key)
        if value is not None and not (isinstance(value, int | float) and 0 <= value < math.inf):
            raise self.error(key, "it must be one number, finite and not negative")
        return default if value is None else value

    def required(self, key: str) -> Any:
        if (value := self.number(key)) is None:
            raise FileError(f"{self.path} lacks the key {self.architecture}.{key}")
        if not value:
            raise self.error(key, "it must be positive")
        return value

    def by_layer(self, key: str, layers: int) -> list[Any] | None:
        """Returns a key's value for each of the first layers."""
        value = self.get(key)
        if isinstance(value, list) and len(value) < layers:
            raise self.error(key, f"the model has {layers} layers")
        return None if value is None else value[:layers] if isinstance(value, list) else [value] * layers

    def expect(self, key: str, expected: object, reason: str) -> None:
        value = self.get(key, expected)
        are_numbers = isinstance(value, int | float) and isinstance(expected, int | float)
        # Files hold float32.
        if not (math.isclose(value, expected, rel_tol=1e-6) if are_numbers else value == expected):  # type: ignore[arg-type]
            raise self.error(key, reason)

    def error(self, key: str, reason: str) -> FileError:
        value = self.get(key)
        shown = f"{value:.7g}" if isinstance(value, float) else f"{value!r:.60}"
        return FileError(f"{self.path} has {self.architecture}.{key} = {shown}, but {reason}")

    def refuse_unread(self, family: str) -> None:
        for key, value in _NEUTRAL.items():
            if f"{self.architecture}.{key}" in self.unread:
                self.expect(key, value, f"a {family} model can only follow {value!r}")
        if self.unread:
            raise FileError(
                f"{self.path} has the key {min(self.unread)}, which Wavesmith cannot apply to this model. If it does"
                " not change the results, take it out with `gguf-new-metadata --remove-metadata`"
            )
