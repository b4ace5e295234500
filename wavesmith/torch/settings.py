"""Settings that a GGUF file has and a configuration lacks. They are applied to the model, and saved with its state."""

from __future__ import annotations

import copy
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import torch

from wavesmith.errors import ArgumentError, FileError
from wavesmith.torch.skeletons import skeleton_of
from wavesmith.torch.weights import LABEL, STATE_VERSION

_RECORD = "gguf_settings"
KEY = f"{_RECORD}.{LABEL}"
# A converter works out frequencies in float32, in another order than transformers.
_TOLERANCE = 1e-5


@dataclass
class Settings:
    fields: dict[str, Any] = field(default_factory=dict)
    """Values for the configuration, such as `head_dim`."""
    rope: dict[str, Any] = field(default_factory=dict)
    """Entries of `rope_parameters`, with `rope_type` among them. Empty if the file says nothing of scaling."""
    divisors: list[float] = field(default_factory=list)
    """A divisor for each rotary frequency. This is Llama 3.1's scaling, whose parameters a file does not keep."""


class Record(torch.nn.Module):
    """Puts settings in a model's state, so that the state is right with the configuration that lacked them."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    def get_extra_state(self) -> torch.Tensor:
        text = json.dumps({"format_version": STATE_VERSION, **asdict(self.settings)})
        return torch.tensor(list(text.encode()), dtype=torch.uint8, device="cpu")

    def set_extra_state(self, state: torch.Tensor) -> None:
        if _parsed(state) != self.settings:
            raise ArgumentError("the state has other settings from its GGUF file than this model; use swap(state=)")

    def _load_from_state_dict(self, state: Mapping[str, Any], prefix: str, *rest: Any) -> None:
        if prefix + LABEL in state:
            super()._load_from_state_dict(state, prefix, *rest)


def restore(model: Any, state: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Applies the settings that a state has, and returns the rest of the state."""
    rest = dict(state)
    for name, owner in list(model.named_modules()):
        key = f"{name}.{KEY}".lstrip(".")
        if key in rest and hasattr(owner, "config"):
            apply(owner, _parsed(rest.pop(key)), "the state", is_recorded=True)
    return rest


def apply(model: Any, settings: Settings, source: str, *, is_recorded: bool = False) -> None:
    """Makes a model what it would be had its configuration held the settings."""
    config = model.config
    changes = {name: value for name, value in settings.fields.items() if getattr(config, name, None) != value}
    scaling, divisors = _scaling_to_adopt(model, settings, source)
    if scaling:
        changes["rope_parameters"] = config.rope_parameters | scaling
    if changes:
        _reconfigure(model, changes)
    if divisors is not None:
        rotary = _rotary(model)
        frequencies = _frequencies(model, config.rope_parameters, settings)[0] / divisors
        rotary.inv_freq = frequencies if rotary.inv_freq.is_meta else frequencies.to(rotary.inv_freq.device)
    if changes or divisors is not None or is_recorded:
        model.add_module(_RECORD, Record(settings))


def _scaling_to_adopt(model: Any, settings: Settings, source: str) -> tuple[dict[str, Any], torch.Tensor | None]:
    """Returns the file's RoPE scaling, if the configuration has none.

    One that has a scaling must agree with the file.
    """
    if not settings.rope and not settings.divisors:
        return {}, None
    own, stated = model.config.rope_parameters, settings.rope
    divisors = torch.tensor(settings.divisors, device="cpu") if settings.divisors else None
    frequencies, scale = _frequencies(model, own, settings)
    if divisors is not None and divisors.shape != frequencies.shape:
        raise FileError(f"{source} has {len(divisors)} divisors for the model's {len(frequencies)} rotary frequencies")
    if own["rope_type"] == "default":
        return {} if stated.get("rope_type") in (None, "default") else stated, divisors
    if stated.get("rope_type", "default") == "default" and divisors is not None:
        expected, expected_scale = _frequencies(model, own | {"rope_type": "default"}, settings)
        expected, divisors, is_same = expected / divisors, None, True
    else:
        expected, expected_scale = _frequencies(model, own | stated, settings)
        long = [torch.tensor(each.get("long_factor", []), device="cpu") for each in (own, own | stated)]
        is_same = own["rope_type"] == stated["rope_type"] and long[0].shape == long[1].shape and _is_close(*long)
    if not (is_same and _is_close(frequencies, expected) and abs(scale - expected_scale) <= _TOLERANCE):
        theirs = stated or "a divisor for each frequency"
        raise FileError(f"{source} scales positions by {theirs}, but the configuration has {own}")
    return {}, divisors


def _rotary(model: Any) -> Any:
    return next(module for name, module in model.named_modules() if name.endswith("rotary_emb"))


def _is_close(one: torch.Tensor, other: torch.Tensor) -> bool:
    return bool(torch.allclose(one.float(), other.float(), rtol=_TOLERANCE, atol=0))


def _frequencies(model: Any, parameters: dict[str, Any], settings: Settings) -> tuple[torch.Tensor, float]:
    """Returns the rotary frequencies that these parameters give, and the factor on their sines and cosines."""
    config = copy.deepcopy(model.config)
    config.update(settings.fields | {"rope_parameters": dict(parameters)})
    with torch.device("cpu"):
        rotary = type(_rotary(model))(config)
    return rotary.inv_freq, rotary.attention_scaling


def _reconfigure(model: Any, changes: Mapping[str, Any]) -> None:
    """Copies into the model whatever the changes alter in a new one, so that its modules and their hooks stay."""
    before = dict(skeleton_of(model).named_modules())
    model.config.update(changes)
    modules = dict(model.named_modules())
    for name, new in skeleton_of(model).named_modules():
        old, own = before[name], modules.get(name)
        numbers = {
            key: value
            for key, value in vars(new).items()
            if isinstance(value, int | float | str | None) and value != getattr(old, key, None)
        }
        shapes = {key: each.shape for key, each in old.named_parameters(recurse=False)}
        parameters = {key: each for key, each in new.named_parameters(recurse=False) if each.shape != shapes.get(key)}
        buffers = dict(new.named_buffers(recurse=False))
        if not (numbers or parameters or buffers):
            continue
        if own is None or type(own) is not type(new):
            raise ArgumentError(f"cannot give the model the settings {dict(changes)}, since its {name} was replaced")
        device = [*own.parameters(), *own.buffers()][0].device
        vars(own).update(numbers)
        for key, like in parameters.items():
            setattr(own, key, torch.nn.Parameter(torch.empty_like(like, device=device)))
        if buffers:
            with torch.device("cpu"):
                computed = type(own)(model.config)
            for key, value in computed.named_buffers():
                setattr(own, key, value if device.type == "meta" else value.to(device))


def _parsed(label: torch.Tensor) -> Settings:
    try:
        fields = json.loads(bytes(label.tolist()))
        if (version := fields.pop("format_version")) > STATE_VERSION:
            raise FileError(f"'{_RECORD}' of the state has format version {version}; upgrade Wavesmith")
        return Settings(**fields)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise FileError(f"'{_RECORD}' of the state is damaged") from None
