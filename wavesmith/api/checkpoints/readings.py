"""Checks that a format reads a GPTQ or AWQ layer as the checkpoint's configuration says it is stored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.api.checkpoints import words
from wavesmith.api.checkpoints.configuration import Configuration
from wavesmith.runtime.parts import COLUMNS, ROWS, PartsFormat
from wavesmith.runtime.views import Array

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

BUILT_IN = {"gptq": "gptq_int4", "gptq_v2": "gptq_v2_int4", "gemm": "awq_int4"}
"""The built-in format for each layout, by the name that configurations give the layout."""
_WIDTHS = (2, 3, 4, 8)
_FOURS = np.array([0x24924924, 0x92492492, 0x49249249], np.uint32)


@dataclass(frozen=True)
class Reading:
    """How a format reads `qweight`, `qzeros` and `scales`."""

    name: str
    method: str
    bits: float
    group: int | None
    """None means one scale group for each row."""
    has_zeros: bool
    layout: str | None
    """The layout's name, or None if the format has no zero points or they cannot be probed."""
    carries: bool = True
    """Whether the 1 that GPTQ's first version adds to a zero point carries into the next, as it must."""

    @staticmethod
    def of(name: str, storage: PartsFormat, format: Format | None) -> Reading | None:
        """Returns None for a format of another family. A bundle has no declaration, and so gives no `format`."""
        parts = {part.name: part for part in storage.parts}
        if "qweight" not in parts or "scales" not in parts:
            return None
        axes = parts["qweight"].axes
        if [axis.dim for axis in axes] != [COLUMNS, ROWS]:
            return None
        bits = 8 * parts["qweight"].bytes_per_weight
        group = axis.per // axis.entries if (axis := parts["scales"].along(COLUMNS)) else None
        if axes[1].per > 1:
            return Reading(name, "awq", bits, group, "qzeros" in parts, "gemm")
        if "qzeros" not in parts:
            return Reading(name, "gptq", bits, group, False, None)
        if format is None:
            layout = next((layout for layout, own in BUILT_IN.items() if own == name), None)
            return Reading(name, "gptq", bits, group, True, layout)
        layout = {0: "gptq_v2", 1: "gptq"}.get(_zero_point(format, 0))
        return Reading(name, "gptq", bits, group, True, layout, _zero_point(format, -1) < 2**bits)

    def columns_in(self, qweight: Array) -> int:
        return round(len(qweight) * (words.WORD_BITS / self.bits if self.method == "gptq" else 1))

    def contradictions(self, said: Configuration, layer: str, tensors: Mapping[str, Array], k: int) -> Iterator[str]:
        """Yields each reason to refuse. `tensors` has the layer's `qzeros` and `g_idx`, where it has those."""
        yield from self._of_layout(said, layer)
        for bits in said.about("bits", layer):
            if bits.value != self.bits:
                yield f"{bits}, and {self.name} has {self.bits:g}"
        own = min(self.group or k, k)
        for group in said.about("group", layer):
            if isinstance(group.value, int) and own != (min(group.value, k) if group.value > 0 else k):
                yield f"{group}, and {self.name} has groups of {own}"
        if "g_idx" not in tensors and own < k and not any(each.value for each in said.about("static_groups", layer)):
            for order in (each for each in said.about("act_order", layer) if each.value):
                yield f"{order}, so its groups are not in order (act-order), and the g_idx that tells them is missing"
        yield from self._of_zero_points(said, layer, tensors)

    def _of_layout(self, said: Configuration, layer: str) -> Iterator[str]:
        methods, packings = said.about("method"), said.about("packing")
        for method in methods:
            if "round" in str(method.value) and any(self.method in str(each.value) for each in packings):
                continue
            if method.value != self.method:
                yield f"{method}, and {self.name} reads {self.method.upper()}'s layout{_advice(method.value)}"
        for marlin in (each for each in said.about("marlin") if each.value):
            yield f"{marlin}, and {self.name} does not read Marlin's layout"
        for packing in (each for each in packings if each.value == "llm-awq"):
            yield f"{packing}, and {self.name} does not read that layout"
        # Only AWQ means a layout by `version`.
        layouts = [each for each in said.about("layout", layer) if each.key != "version" or self.method == "awq"]
        readable = [self.layout] if self.layout else ["gptq", "gptq_v2"]
        for layout in layouts:
            if str(layout.value).rpartition(".")[2] not in readable:
                yield f"{layout}, and {self.name} reads {' or '.join(readable)}"
        if self.layout == "gptq_v2" and not layouts and (stated := methods or said.about("bits")):
            yield f"{stated[0]} and no checkpoint_format, which means GPTQ's first version"

    def _of_zero_points(self, said: Configuration, layer: str, tensors: Mapping[str, Array]) -> Iterator[str]:
        symmetric = said.about("symmetric", layer)
        if not self.has_zeros:
            for each in (*(s for s in symmetric if not s.value), *(z for z in said.about("zero_point") if z.value)):
                yield f"{each}, and {self.name} reads no zero points"
        if self.bits not in _WIDTHS or self.method != "gptq" or "qzeros" not in tensors:
            return
        if (stored := np.atleast_2d(tensors["qzeros"])).itemsize != 4 or stored.ndim > 2 or not stored.size:
            return
        bits = int(self.bits)
        zeros, middle = words.unpacked(stored, bits), 1 << bits - 1
        if not self.has_zeros:
            if not ((zeros == middle - 1).all() or (zeros == middle).all()):
                yield f"its zero points are not all {middle}, and {self.name} does not read {layer}.qzeros"
            return
        others = {"gptq": middle, "gptq_v2": middle - 1}.get(self.layout or "")
        for each in (each for each in symmetric if each.value and (zeros == others).all()):
            misread = f"{self.name} reads them one off; try GPTQ's other version"
            yield f"{each}, so its zero points are {middle}, and {misread}"
        if self.layout == "gptq":
            if bits == 3 and mended_zeros(stored) is not None:
                yield "its zero points are stored as early releases of GPTQModel stored them, and not less one"
            yield from self._of_wrapped(said, zeros == 2 * middle - 1)

    def _of_wrapped(self, said: Configuration, is_wrapped: Array) -> Iterator[str]:
        """A zero point of 0, less one, is stored with all its bits set."""
        bits, ones = int(self.bits), 0xFFFFFFFF // (2 ** int(self.bits) - 1)
        if not self.carries and is_wrapped.any() and said.about("bits") + said.about("method"):
            yield f"{self.name} reads its zero points of 0 as {2**bits}; add {ones:#x} to the whole word, as gptq does"
        first, last = ((bits * np.arange(is_wrapped.shape[1]) + end) // words.WORD_BITS for end in (0, bits - 1))
        # Whether the next zero point, or the next two, lie whole in the word in which this one does.
        has_next, has_two = first[:-1] == last[1:], first[:-2] == last[2:]
        is_smeared = (
            is_wrapped[:, :-2][:, has_two].any() and (is_wrapped[:, 1:] >= is_wrapped[:, :-1])[:, has_next].all()
        )
        if is_smeared and "gptqmodel" not in str(said.about("meta")).lower():
            for each in (each for each in said.about("symmetric") if not each.value):
                lost = "each zero point of 0 has overwritten those after it in its word, as AutoGPTQ's packer does"
                yield f"{each}, and {lost}; they cannot be recovered, so quantize the model again"


def mended_zeros(stored: Array) -> Array | None:
    """Returns 3-bit zero points as version 2 has them, if early releases of GPTQModel stored them. Else returns None.

    Those took 4 from the first ten of every 32 zero points, which therefore gather at the ends of their range.
    """
    if stored.shape[1] % 3:
        return None
    mended = (stored.view(np.uint32) + np.tile(_FOURS, stored.shape[1] // 3)).view(np.int32)
    as_usual, as_mended = (words.unpacked(each, 3).reshape(-1, 32)[:, :10] for each in (stored, mended))
    usual, own = np.isin(as_usual + 1, (3, 4)).mean(), np.isin(as_mended, (3, 4)).mean()
    return mended if own > 0.5 and usual < 0.1 else None


def _advice(method: object) -> str:
    name = BUILT_IN.get({"awq": "gemm"}.get(str(method), str(method)))
    return f"; declare it as {name}" if name else ""


def _zero_point(format: Format, word: int) -> int:
    """Decodes a word of `qzeros` as the format does for its first row."""
    from wavesmith.formats.tensors import Tensors

    probe = Tensors.zeros(format, (words.WORD_BITS * format.rows, format.block))
    probe.arrays["scales"][...], probe.arrays["qzeros"][...] = 1, np.array(word).astype(probe.arrays["qzeros"].dtype)
    return int(np.nan_to_num(-probe.values(slice(1))[0, 0]))
