"""Loading and saving a swapped model, through transformers' interface for quantizers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
from transformers.conversion_mapping import get_checkpoint_conversion_mapping, register_checkpoint_conversion_mapping
from transformers.core_model_loading import WeightRenaming
from transformers.quantizers import AutoHfQuantizer, HfQuantizer, register_quantization_config, register_quantizer
from transformers.utils.quantization_config import QuantizationConfigMixin

from wavesmith.errors import ArgumentError, FileError
from wavesmith.torch import placing, stacks
from wavesmith.torch.choosing import Chooser, candidates, read_importance
from wavesmith.torch.formats import block_of_activations, storage_of, text_of
from wavesmith.torch.modules import Linear
from wavesmith.torch.replacing import plain_matrices
from wavesmith.torch.rollback import configs_of
from wavesmith.torch.skeletons import is_transformers, keep_float32
from wavesmith.torch.states import read_state
from wavesmith.torch.swapping import assemble, fill
from wavesmith.torch.weights import LABEL

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

METHOD, VERSION = "wavesmith", 1
# transformers only warns of a quantization method that it does not know, and goes on with random weights. It does stop
# at a fusion that it does not know, and prints its name. Our quantizer takes this one out before it is looked up.
_GUARD = "wavesmith (these weights are quantized: `import wavesmith.torch` before from_pretrained)"
_MIXED = "mixed"
_BY_STATE = "load it with wavesmith.torch.swap(model, state=safetensors.torch.load_file(path))"


def mark(model: torch.nn.Module, *, attention: bool, fuse: bool) -> None:
    """Notes in the model's configurations how it was swapped, for `save_pretrained` to write."""
    ours = (module for module in model.modules() if isinstance(module, Linear) or stacks.is_quantized(module))
    used = {module.activations for module in ours} or {None}
    options = {"activations": used.pop() if len(used) == 1 else _MIXED, "attention": attention, "fuse": fuse}
    owners = list(filter(is_transformers, model.modules()))
    # A part of a model, such as a layer, holds the configuration that the whole will be saved with.
    for config in [owner.config for owner in owners] or configs_of(model)[:1]:
        config.quantization_config = {"quant_method": METHOD, "format_version": VERSION, **options}
        config.fusion_config = {**(getattr(config, "fusion_config", None) or {}), _GUARD: True}
    for owner in owners:
        # Saving would give tensors the names and layouts of the family's first checkpoints, which blocks cannot take.
        owner._weight_conversions = []


class WavesmithConfig(QuantizationConfigMixin):
    """Makes `from_pretrained` give a swapped model, a tensor at a time. The arguments are those of `swap`.

    Matrices that the checkpoint has quantized stay as they are, so such a checkpoint needs no `format`.
    """

    quant_method = METHOD

    def __init__(
        self,
        format: Chooser = None,
        *,
        imatrix: str | os.PathLike[str] | None = None,
        activations: str | Format | None = None,
        attention: bool | None = None,
        fuse: bool = True,
    ) -> None:
        for each in () if callable(format) else candidates(format):
            if each is not None:
                storage_of(text_of(each))
        self.format, self.attention, self.fuse = format, attention, fuse
        self.imatrix = None if imatrix is None else os.fspath(imatrix)
        self.activations = None if activations is None else text_of(activations)
        if self.activations:
            # A misspelt name must not wait until the whole model has been quantized.
            block_of_activations(self.activations)

    def to_dict(self) -> dict[str, Any]:
        if callable(self.format):
            return {"quant_method": METHOD, **vars(self), "format": repr(self.format)}
        texts = [each and text_of(each) for each in candidates(self.format)]
        return {
            "quant_method": METHOD,
            **vars(self),
            "format": texts if isinstance(self.format, list | tuple) else texts[0],
        }

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **_: Any) -> WavesmithConfig:
        """Reads the options of a saved model, or those that a user has given as a dict in place of this class."""
        if "format_version" in config_dict or "format" not in config_dict:
            return SavedOptions(**config_dict)
        return WavesmithConfig(**{name: each for name, each in config_dict.items() if name != "quant_method"})


@register_quantization_config(METHOD)
class SavedOptions(WavesmithConfig):
    """The `quantization_config` of a saved model: the options of `swap` that no tensor holds."""

    def __init__(
        self,
        quant_method: str = METHOD,
        format_version: int = VERSION,
        activations: str | None = None,
        attention: bool = True,
        fuse: bool = True,
        **unknown: object,
    ) -> None:
        if format_version != VERSION or unknown:
            what = f"the option '{next(iter(unknown))}'" if format_version == VERSION else f"version {format_version!r}"
            raise FileError(f"quantization_config has {what}, which this Wavesmith does not know; upgrade Wavesmith")
        for name, value in {"attention": attention, "fuse": fuse}.items():
            if not isinstance(value, bool):
                raise FileError(f"quantization_config has {name} = {value!r}, which must be true or false")
        if activations == _MIXED:
            raise FileError(f"this model's linears quantize their inputs in different ways; {_BY_STATE}")
        super().__init__(activations=activations, attention=None if attention else False, fuse=fuse)


def _merge(stored: Any, given: Any) -> Any:
    """Lets a WavesmithConfig load a quantized checkpoint. transformers refuses any class but the checkpoint's own."""
    if not isinstance(given, WavesmithConfig):
        return _MERGE(stored, given)
    stored = stored if isinstance(stored, dict) else stored.to_dict()
    if stored.get("quant_method") != METHOD:
        return given
    saved = SavedOptions(**stored)
    saved.format, saved.imatrix = given.format, given.imatrix
    saved.activations = given.activations or saved.activations
    saved.attention = saved.attention if given.attention is None else given.attention
    saved.fuse = saved.fuse and given.fuse
    return saved


_MERGE = AutoHfQuantizer.merge_quantization_configs
AutoHfQuantizer.merge_quantization_configs = staticmethod(_merge)


@register_quantizer(METHOD)
class Loader(HfQuantizer):
    """Hides the parameters while transformers loads, and then fills the model from the same files.

    transformers would start a missing tensor from random values, and checks no shape when a quantizer is at work.
    """

    requires_calibration, is_trainable, is_compileable = False, False, True

    def is_serializable(self) -> bool:
        return True

    def update_device_map(self, device_map: dict[str, Any] | str | None) -> dict[str, Any] | None:
        """Keeps the map, and hides it from transformers, which would place the model by the size of its floats."""
        self.places = placing.planned(device_map or {"": "cpu"})
        self.device = placing.first_stop(self.places)
        return {"": self.device} if device_map else None

    def update_tp_plan(self, config: Any) -> Any:
        """Reads the configuration. This is the only step at which a quantizer sees it before the model is built."""
        self.has_chosen_attention = config._attn_implementation not in (None, METHOD)
        fusions = {
            name: each for name, each in (getattr(config, "fusion_config", None) or {}).items() if name != _GUARD
        }
        config.fusion_config = fusions or None
        return config

    def update_weight_conversions(self, conversions: list[Any]) -> list[Any]:
        self.conversions = [each for each in conversions if not (self.has_state and isinstance(each, _RefuseUnmarked))]
        return [] if self.has_state else conversions

    def _process_model_before_weight_loading(
        self, model: Any, checkpoint_files: Sequence[str] | None, **_: Any
    ) -> None:
        from wavesmith.torch.checkpoints import has_saved_weights

        if not checkpoint_files:
            raise ArgumentError("a state_dict is swapped by wavesmith.torch.swap, with a format or with state=...")
        self.files, self.hidden = list(checkpoint_files), {}
        self.is_saved = isinstance(self.quantization_config, SavedOptions)
        self.has_state = self.is_saved and has_saved_weights(self.files)
        if self.is_saved and not self.has_state and self.quantization_config.format is None:
            return
        self.ties, model.all_tied_weights_keys = model.all_tied_weights_keys, {}
        self.hidden = dict(model.named_parameters(remove_duplicate=False))
        for name, parameter in self.hidden.items():
            owner, attribute = _place(model, name)
            owner._parameters[attribute], vars(owner)[attribute] = None, parameter
        self.ignored, model._keys_to_ignore_on_load_unexpected = model._keys_to_ignore_on_load_unexpected, {"."}

    def _process_model_after_weight_loading(self, model: Any, **_: Any) -> Any:
        # These would make the model differ from the one that was saved: they forbid `half` and `float`.
        self.remove_quantization_config(model)
        if self.hidden:
            self._fill(model)
        placing.place(model, self.places)
        return model

    def _fill(self, model: Any) -> None:
        from wavesmith.torch.checkpoints import read_saved

        model.all_tied_weights_keys, model._keys_to_ignore_on_load_unexpected = self.ties, self.ignored
        for name in self.hidden:
            owner, attribute = _place(model, name)
            vars(owner).pop(attribute, None)
            owner._parameters[attribute] = self.hidden[self.ties.get(name, name)]
        given = self.quantization_config
        attention = False if self.has_chosen_attention and not given.attention else given.attention
        options = {"activations": given.activations, "attention": attention, "fuse": given.fuse}

        def read() -> dict[str, Any]:
            if not self.has_state:
                return self._quantized(model)
            return read_state(
                model, read_saved(model, self.files, self.conversions, self.device), plain_matrices(model)
            )

        with torch.device("cpu"):
            assemble(model, lambda: fill(model, read()), **options)

    def _quantized(self, model: Any) -> dict[str, Any]:
        from wavesmith.torch.checkpoints import read_checkpoint

        keep_float32(model)
        given = self.quantization_config
        choice = (given.format, read_importance(given.imatrix))
        return read_checkpoint(model, self.files, self.conversions, *choice, self.device, is_plain=self.is_saved)


def _place(model: Any, name: str) -> tuple[Any, str]:
    owner, _, attribute = name.rpartition(".")
    return model.get_submodule(owner), attribute


class _RefuseUnmarked(WeightRenaming):
    """Stops at a quantized weight in a checkpoint whose configuration does not announce it."""

    def rename_source_key(self, source_key: str) -> tuple[str, None]:
        if source_key.endswith(f".weight.{LABEL}"):
            raise FileError(
                f"'{source_key.removesuffix(f'.{LABEL}')}' of this checkpoint is quantized by Wavesmith, but its"
                f" config.json has no quantization_config; {_BY_STATE}, and save it again"
            )
        return source_key, None


# transformers passes every key of every checkpoint through its "legacy" renamings.
_EVERY_CHECKPOINT = [*get_checkpoint_conversion_mapping("legacy"), _RefuseUnmarked(LABEL, LABEL)]
register_checkpoint_conversion_mapping("legacy", _EVERY_CHECKPOINT, overwrite=True)
