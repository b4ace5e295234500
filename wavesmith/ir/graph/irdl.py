"""The IRDL of the `ws` dialect, generated from the ops' definitions.

A tensor's encoding names its run-time dimensions and its block format, as in
`tensor<?x576xf32, {dims = ["M"], format = "q8_1"}>`. The op `ws.format` declares a format of that name.
"""

from __future__ import annotations

import typing
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.sizes import Size

_BASES: Mapping[Any, str] = {
    **dict.fromkeys((bool, int), "integer"),
    **dict.fromkeys((str, Literal), "string"),
    float: "float",
    tuple: "array",
    dict: "dictionary",
}


def dialect() -> str:
    """Returns the dialect's text. It holds operands and required attributes; `verify` checks everything else."""
    format = _operation("format", _attributes({"name": str, "declaration": str}))
    return "\n".join(["irdl.dialect @ws {", format, *map(_definition, OPS.values()), "}"])


def _definition(op: type[Op]) -> str:
    operands = op.operands + op.optional_operands
    lines = [f'%{name} = irdl.base "!builtin.tensor"' for name in (*operands, "result")]
    entries = (f"{name}: {'optional ' * (name in op.optional_operands)}%{name}" for name in operands)
    lines += [f"irdl.operands({', '.join(entries)})"] * bool(operands) + ["irdl.results(result: %result)"]
    required = {name: annotation for name, (annotation, is_required) in op.declared_attributes().items() if is_required}
    return _operation(op.kind, lines + _attributes(required))


def _attributes(annotations: Mapping[str, Any]) -> list[str]:
    lines = [f"%{name} = {_constraint(each)}" for name, each in annotations.items()]
    entries = ", ".join(f'"{name}" = %{name}' for name in annotations)
    return lines + [f"irdl.attributes {{{entries}}}"] * bool(annotations)


def _constraint(annotation: Any) -> str:
    if annotation == Size:
        return "irdl.any"
    return f'irdl.base "#builtin.{_BASES.get(annotation) or _BASES[typing.get_origin(annotation)]}"'


def _operation(name: str, lines: Sequence[str]) -> str:
    return "\n".join([f"irdl.operation @{name} {{", *lines, "}"])
