"""Carries out `wavesmith format`. Its help and its arguments are in tools/usage/format.py."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from wavesmith import frontend, targets
from wavesmith.api.codec import resolve_format
from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.formats.encoding import several
from wavesmith.formats.encoding.search.encoder import chosen_search
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.bit_patterns import SPLICE, pattern_refusal, usual_pattern_unpack
from wavesmith.formats.unpack.costs import general_cost
from wavesmith.formats.unpack.plan import GENERAL
from wavesmith.formats.unpack.search import CODES, Use, rank
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.targets.target import Target
from wavesmith.tools import block_picture, terminal

_USES = {
    "decode, q8_1": Use("decode", CODES, 1),
    "decode, f16": Use("decode", "f16", 1),
    "prefill, q8_1": Use("prefill", CODES, 128),
    "prefill, f16": Use("prefill", "f16", 128),
}
_WIDEST_LOAD = 16


def main(given: argparse.Namespace) -> int:
    chips = [targets.load(name) for name in ([given.target] if given.target else targets.names())]
    if given.subject is None:
        print(_listing())
    else:
        print("\n\n".join("\n".join(_report(format, chips)) for format in _formats(given.subject)))
    return 0


def _formats(subject: str) -> list[Format]:
    if subject.lower() in ("f16", "bf16", "f32") or subject.lower().startswith("prepacked("):
        return [resolve_format(subject)]
    if subject.lower() in builtin_names() or (
        subject.partition("(")[0].strip().isidentifier() and not Path(subject).is_file()
    ):
        return [builtin(subject)]
    if formats := list(frontend.load(subject).formats.values()):
        return formats
    raise ArgumentError(f"{subject} declares no format; for a built-in one, give its name")


def _listing() -> str:
    rows = []
    for format in map(builtin, builtin_names()):
        type_id = "" if format.gguf_type is None else str(format.gguf_type)
        rows.append([format.name, block_picture.shape_of(format), f"{8 * format.bytes_per_weight:g}", type_id])
    return terminal.table(["format", "block", "bits a weight", "GGUF type"], rows)


def _report(format: Format, chips: Sequence[Target]) -> Iterator[str]:
    yield (
        f"{terminal.styled(format.name, 'bold')}: blocks of {block_picture.size_of(format)},"
        f" {8 * format.bytes_per_weight:g} bits a weight"
        + ("" if format.gguf_type is None else f", GGUF type {format.gguf_type}")
    )
    if format.parameters:
        yield "parameters: " + ", ".join(f"{name} = {value}" for name, value in format.parameters.items())
    yield f"alignment: {_alignment(format)}"
    yield f"quantize: {_encoder(format)}"
    yield ""
    yield from block_picture.draw(format)
    yield ""
    yield "Unpack strategy and vector operations a weight, by regime and activations (estimates, without multiplying):"
    rows = [[chip.name, *(_cost(format, chip, use) for use in _USES.values())] for chip in chips]
    yield terminal.table(["target", *_USES], rows)
    if unpack := usual_pattern_unpack(format, chips[0].selector_bits):
        type = unpack.patterns.type
        yield f"Its values are {type} patterns. Multiplied as {type}, they take {unpack.operations_to(type):.2f}."
        return
    try:
        structure_of(format)
    except IrregularError as reason:
        yield f"It takes the general path, since {pattern_refusal(format, chips[0].selector_bits).get(SPLICE, reason)}."


def _alignment(format: Format) -> str:
    if format.tensors:
        return "that of each tensor's entries"
    block = math.gcd(format.block_bytes, _WIDEST_LOAD)
    text = f"blocks start at multiples of {block} byte{'s' * (block > 1)}"
    if block < _WIDEST_LOAD:
        k = _WIDEST_LOAD // block * format.block
        text += f", and rows at multiples of {_WIDEST_LOAD} if K is a multiple of {k}"
    astride = [field.name for field in format.fields if math.gcd(block, field.offset) % field.scalar.size]
    return text + (f"; not aligned to their own size: {', '.join(astride)}" if astride else "")


def _encoder(format: Format) -> str:
    if format.encode:
        return "by its encode clause"
    try:
        several.require_encoder(format)
    except ArgumentError as refusal:
        return f"not possible; {refusal}"
    if coder := several.coder_for(format):
        fitting = "" if coder.takes_all else " that fits"
        return f"keeps every {coder.patterns.type} value{fitting} bit for bit, by a derived encoder"
    return f"{'searches for scales' if chosen_search(format) else 'rounds to nearest'}, by a derived encoder"


def _cost(format: Format, chip: Target, use: Use) -> str:
    try:
        candidates = rank(format, chip, use).candidates
    except IrregularError:
        candidates = []
    if candidates:
        return f"{candidates[0].plan.strategy} {candidates[0].cost.operations:5.2f}"
    if use.regime == "prefill" and use.activations == CODES:
        return "as decode"
    if unpack := usual_pattern_unpack(format, chip.selector_bits):
        has_dot = use.activations == unpack.patterns.type and chip.has(f"dot_{use.activations}")
        return f"{SPLICE} {unpack.operations_to(use.activations if has_dot or use.regime == 'prefill' else 'f32'):5.2f}"
    return f"{GENERAL} {general_cost(format, 'f32' if use.regime == 'decode' else use.activations).operations:5.2f}"
