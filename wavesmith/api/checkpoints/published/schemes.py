"""Finds a checkpoint's quantized layers, and the reader of the scheme that its configuration names."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping

from wavesmith.api.checkpoints.configuration import Configuration
from wavesmith.api.checkpoints.index import Checkpoint
from wavesmith.api.checkpoints.published import bitsandbytes, compressed_tensors, floats, gptq
from wavesmith.api.checkpoints.published.layer import Layer, LayerError, Module
from wavesmith.api.checkpoints.weights import weights_of
from wavesmith.api.gguf_tensors import NoSuchTensorError
from wavesmith.errors import suggestion
from wavesmith.formats.builtins import find_builtin

SCHEMES: Mapping[str, Callable[[Module], Layer]] = {
    "auto-round": gptq.read,
    "awq": gptq.read,
    "bitsandbytes": bitsandbytes.read,
    "compressed-tensors": compressed_tensors.read,
    "fbgemm-fp8": floats.read_fp8,
    "fp8": floats.read_fp8,
    "gptq": gptq.read,
    "modelopt": floats.read_fp8,
    "mxfp4": floats.read_mxfp4,
    "mxfp8": floats.read_fp8,
}
"""The reader for each `quant_method`."""
# How the name of a layer's codes ends, and those of the tensors of which one must be beside them.
_CODES = {
    ".qweight": (".qweight",),
    ".weight_packed": (".weight_packed",),
    ".weight": (".weight_scale", ".weight_scale_inv", ".weight.absmax", ".SCB", ".scale"),
    "_blocks": ("_scales",),
    "": ("_scale_inv",),
}


class Layers(Mapping[str, Layer]):
    """The layers by the names of their modules. One that cannot be read raises FileError when it is asked for."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self._made = checkpoint, dict[str, Layer]()
        plain = {name: None for name, weight in weights_of(checkpoint.files).items() if weight.format is None}
        self._codes = dict(filter(None, (self._module_of(name, plain) for name in plain)))
        """For each layer, the rest of the name of the tensor that has its codes."""

    def require_known_scheme(self) -> None:
        """Raises FileError if the configuration names a scheme that has no reader, whatever its tensors are called."""
        for name in list(self._checkpoint.tensors)[:1]:
            _reader(self._checkpoint.configuration(name))

    def codes_of(self, name: str) -> str:
        """Names the tensor that has a layer's codes."""
        return name + self._codes[name]

    def is_described(self, name: str) -> bool:
        """Whether a configuration says anything of how a layer is quantized."""
        said = self._checkpoint.configuration(self.codes_of(name))
        return any(map(said.about, ("method", "bits", "layout")))

    def __getitem__(self, name: str) -> Layer:
        if name not in self._codes:
            raise NoSuchTensorError(f"{self._checkpoint.path} has no quantized layer '{name}'{suggestion(name, self)}")
        if name not in self._made:
            module = Module(self._checkpoint, name, self._codes[name])
            if not (read := _reader(module.said)):
                advice = "put its config.json beside it, or read its tensors one by one"
                raise LayerError(
                    f"no configuration says in which layout {name} is in {self._checkpoint.path}; {advice}"
                )
            self._made[name] = read(module)
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._codes

    def __iter__(self) -> Iterator[str]:
        return iter(self._codes)

    def __len__(self) -> int:
        return len(self._codes)

    def _module_of(self, name: str, names: Collection[str]) -> tuple[str, str] | None:
        form = self._checkpoint.tensors[name].form
        for ending, others in _CODES.items():
            # A module may well have a parameter `scale` beside plain weights.
            signs = others[:-1] if ending == ".weight" and not form.dtype.startswith("F8_") else others
            if name.endswith(ending) and any((module := name.removesuffix(ending)) + each in names for each in signs):
                return module, ending
        return None


def _reader(said: Configuration) -> Callable[[Module], Layer] | None:
    for method in said.about("method"):
        name = str(method.value).replace("_", "-").removeprefix("intel/")
        if name in SCHEMES:
            return SCHEMES[name]
        # GPTQModel announces a lossless format, whose tensors say themselves what they are.
        if not ((format := name.isidentifier() and find_builtin(name)) and format.rows > 1):
            raise LayerError(f"{method}, a scheme that Wavesmith does not read; it reads {', '.join(SCHEMES)}")
    # AutoGPTQ's and AutoAWQ's own files name no method.
    return gptq.read if not said.about("method") and said.about("bits") + said.about("layout") else None
