"""The keys by which a tuning table knows a launch. Tables are stored, so these spellings never change."""

from __future__ import annotations

import dataclasses
import functools
import hashlib

from wavesmith.formats.format import Format
from wavesmith.ir.graph.module import Launch, Node
from wavesmith.ir.graph.ops.attention import AttentionOp
from wavesmith.ir.graph.types import FLOATS, Shape, TensorType, product_range, shape_text
from wavesmith.planning.tuning.table import Counts

_PAIR = " twice"
# These options of attention do not change which tile is fastest.
_IDLE_OPTIONS = ("scale",)
# Tables know gptq_int4 by a declaration whose zero points do not carry, which wants the same tiles.
_STORED_AS = {"bb685f91d36c": "fb48526ee9f2"}


def key_of(node: Node, *, named: bool = False) -> str:
    """Spells a key, such as `matmul(f16[?, 4096], #5c1f0e22d9a7[12288, 4096])`. `named` shows formats by name."""
    types = [_spelt(type, named) for type in node.operand_types]
    if node.is_matmul:
        x = node.operand_types[0]
        rows = "?, " * (1 + (node.kind == "grouped_matmul" and len(x.shape) > len(node.operand_types[2].shape)))
        types[0] = f"{_element(x, named)}[{rows}{x.shape[-1]}]"
        sums = pin.value if (pin := node.pins.get("accumulate")) else node.get("accumulate")
        return f"{node.kind}({', '.join(types)}{', accumulate = f16' * (sums == 'f16')})"
    roles = node.named_operands
    options = dataclasses.asdict(AttentionOp.of(node))
    items = [f"{role}: {type}" for role, type in zip(roles, types, strict=True)]
    items += [f"{name} = {value:g}" for name, value in options.items() if value and name not in _IDLE_OPTIONS]
    return f"{node.kind}({', '.join(items)})"


def launch_key(launch: Launch, *, named: bool = False) -> str:
    """Spells a launch's key. Two matmuls that share a loop have their own, since they want other tiles."""
    return key_of(launch.contractions[0], named=named) + _PAIR * (len(launch.contractions) > 1)


def keys_of(node: Node) -> list[str]:
    """Lists the keys that an op's launch may get. Operands that are decoded or expanded first count as plain floats."""
    keys, w = [key_of(node)], node.operand_types[1]
    if node.kind == "matmul" and w.format and w.format.tensors:
        keys += [keys[0].replace(_spelt(w, False), element + shape_text(w.shape)) for element in FLOATS]
    if node.is_matmul and (x := node.operand_types[0]).format:
        keys += [key.replace(_element(x, False), element, 1) for key in keys for element in ("f16", "bf16")]
    return [key + pair for key in keys for pair in ("", _PAIR)]


def counts_of(node: Node) -> dict[str, Counts]:
    """Returns the ranges of tokens and queries that an op's variant serves."""
    shape = node.type.shape
    if node.is_matmul:
        tokens = {"grouped_matmul": shape[:-2], "batched_matmul": shape[-2:-1]}
        products = {"tokens": tokens.get(node.kind) or shape[:-1]}
    else:
        products = {"queries": shape[2:3], "tokens": shape[0:3:2]}
    return {name: Counts(*product_range(node.function.guards, dims)) for name, dims in products.items()}


@functools.cache
def fingerprint(format: Format) -> str:
    """Hashes what a format's bytes mean. Names, the encoder and the GGUF type do not count."""
    digests: dict[int, str] = {}

    def digest(part: object) -> str:
        if isinstance(part, tuple):
            return f"({','.join(map(digest, part))})"
        if not dataclasses.is_dataclass(part):
            return repr(part)
        if id(part) not in digests:
            # A scalar is nothing but its name. A field that a later release adds counts only where it is set.
            own = (each for each in dataclasses.fields(part) if each.name != "name" or hasattr(part, "signed"))
            values = [value for each in own if (value := getattr(part, each.name)) is not each.default]
            digests[id(part)] = hashlib.sha256(digest((type(part).__name__, *values)).encode()).hexdigest()
        return digests[id(part)]

    meaning = digest((format.block, format.fields, format.value, format.parts))
    found = hashlib.sha256(meaning.encode()).hexdigest()[:12]
    return _STORED_AS.get(found, found)


def _spelt(type: TensorType, named: bool) -> str:
    shape: Shape = tuple("?" if isinstance(size, str) else size for size in type.shape)
    return _element(type, named) + shape_text(shape)


def _element(type: TensorType, named: bool) -> str:
    if type.format is None:
        return type.element
    return type.format.name if named else f"#{fingerprint(type.format)}"
