"""The table of translations."""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.ggml.runs import Tensor
from wavesmith.ggml.writer import Value, Writer

Rule = Callable[[Writer, Tensor], Value | None]
"""Returns a node's value, or None if it has written the node's memory itself."""
RULES: dict[str, Rule] = {}


def translates(*ops: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, rule))
        return rule

    return register
