"""The layers of GPTQ and AWQ, whichever tool packed them."""

from __future__ import annotations

from dataclasses import replace

from wavesmith.api.checkpoints import words
from wavesmith.api.checkpoints.published.act_order import order_of
from wavesmith.api.checkpoints.published.layer import Layer, Module
from wavesmith.api.checkpoints.readings import Reading, mended_zeros
from wavesmith.formats.format import Format, Setting
from wavesmith.runtime.contents import with_inverse
from wavesmith.runtime.parts import COLUMNS
from wavesmith.runtime.views import Array

_TENSORS = ("qweight", "qzeros", "scales")


def read(module: Module) -> Layer:
    said = [each.value for topic in ("method", "packing", "layout") for each in module.said.about(topic, module.name)]
    for name in ("qweight", "qzeros"):
        if (dtype := module.form(f".{name}", 2).dtype) not in ("I32", "U32"):
            raise module.refusal(f"its {name} is packed into {dtype}, and only words of 32 bits are read")
    if any("awq" in str(each) or each == "gemm" for each in said):
        return _awq(module)
    return _gptq(module, 2 if any(str(each).endswith("gptq_v2") for each in said) else 1)


def _awq(module: Module) -> Layer:
    k, n = module.form(".qweight").shape[0], module.form(".scales", 2).shape[1]
    if (count := module.form(".qweight").shape[1]) != -(-n // 8):
        raise module.refusal(f"its qweight has {count:,} words to a row, and AWQ's GEMM layout has one for 8 of {n:,}")
    format = module.format("awq", k, group=(group := _group(module, k)), scale=module.float_type(".scales"))
    _require_agreement(module, format, k, group)
    return module.layer(format, (n, k), lambda: {name: module.read(f".{name}") for name in _TENSORS})


def _gptq(module: Module, version: int) -> Layer:
    bits, (rows, n) = _stated(module, "bits", 4), module.form(".qweight").shape
    k = rows * words.WORD_BITS // max(bits, 1)
    group, scale = _group(module, k), module.float_type(".scales")
    order = order_of(module, ".g_idx", k, group if isinstance(group, int) else k)
    mended = mended_zeros(module.read(".qzeros")) if (bits, version) == (3, 1) else None
    # A lane reads the zero points of one scale group at a time, and those of 3 bits take three words.
    width = 4 if bits == 3 and isinstance(group, int) and group % 32 else bits
    stated = module.format("gptq", k, bits=bits, version=version, group=COLUMNS if width != bits else group)
    _require_agreement(module, stated, k, group, is_mended=mended is not None)
    own = 2 if mended is not None or width != bits else version
    format = module.format("gptq", k, bits=width, group=group, version=own, sorted=int(order is not None), scale=scale)

    def load() -> dict[str, Array]:
        arrays = {name: module.read(f".{name}") for name in _TENSORS} | ({} if mended is None else {"qzeros": mended})
        if width != bits:
            zeros = words.unpacked(arrays["qzeros"], bits) + (version == 1 and mended is None)
            arrays["qzeros"] = words.packed(zeros[:, :n] % 2**bits, width)
        if order is not None or width != bits:
            codes = words.unpacked(arrays["qweight"].T, bits)
            arrays["qweight"] = words.packed(codes if order is None else codes.take(order, axis=1), width).T.copy()
        return arrays | ({} if order is None else {"column_order": with_inverse(order)})

    return module.layer(format, (n, k), load)


def _group(module: Module, k: int) -> Setting:
    size = _stated(module, "group", -(-k // module.form(".scales", 2).shape[0]))
    return size if size > 0 else COLUMNS


def _stated(module: Module, topic: str, otherwise: int) -> int:
    for statement in module.said.about(topic, module.name):
        if type(statement.value) is not int:
            raise module.refusal(f"{statement}, which is not a whole number")
        return statement.value
    return otherwise


def _require_agreement(module: Module, format: Format, k: int, group: Setting, *, is_mended: bool = False) -> None:
    """The configuration's files may contradict each other, or the zero points, or name a layout that is not read."""
    assert format.tensors is not None
    reading = Reading.of(format.name, format.tensors, format)
    assert reading is not None
    reading = replace(reading, group=group if isinstance(group, int) else None)
    tensors = {name: module.read(f".{name}") for name in ("qzeros", "g_idx") if module.has(f".{name}")}
    if is_mended:
        del tensors["qzeros"]
    for reason in reading.contradictions(module.said, module.name, tensors, k):
        raise module.refusal(reason)
