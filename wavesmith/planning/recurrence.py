"""Chooses the tile of a linear_attention. Each wave keeps some columns of one head's state in its registers."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.ir.graph.module import Launch, Node, error_at
from wavesmith.ir.graph.sharing import walker
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.problem import Refusal, powers_of_two, refuse_shape
from wavesmith.targets.target import Target

COLUMN_LANES = 4
"""So many neighbouring lanes take adjacent columns, so that their accesses coalesce. The others share the rows."""
_MOST_STATE_REGISTERS = 64
_WIDEST, _MOST_WAVES = 4, 4


@dataclass(frozen=True)
class Recurrence:
    """The launch of a linear_attention, with its sizes."""

    launch: Launch
    target: Target

    @property
    def node(self) -> Node:
        node = walker(self.launch.nodes)
        assert node is not None
        return node

    @property
    def heads(self) -> int:
        return int(self.node.type.shape[1])

    @property
    def key_size(self) -> int:
        return int(self.node.operands[0].type.shape[3])

    @property
    def value_size(self) -> int:
        return int(self.node.type.shape[3])

    @property
    def has_beta(self) -> bool:
        return "beta" in self.node.named_operands

    @property
    def decays(self) -> int:
        """The factors by which one token decays one head: none, one, or one for each row of the state."""
        given = self.node.named_operands.get("log_decay")
        return math.prod(map(int, given.type.shape[3:])) if given else 0

    @property
    def rows_per_lane(self) -> int:
        return math.ceil(self.key_size * COLUMN_LANES / self.target.wave_size)

    def columns_per_wave(self, plan: RecurrencePlan) -> int:
        return COLUMN_LANES * plan.width

    def choose(self) -> RecurrencePlan:
        width = math.gcd(self.value_size, _WIDEST)
        while width > 1 and width * self.rows_per_lane > _MOST_STATE_REGISTERS:
            width //= 2
        return RecurrencePlan(self._waves(COLUMN_LANES * width), width)

    def _waves(self, columns: int) -> int:
        return min(_MOST_WAVES, powers_of_two(1, math.ceil(self.value_size / columns))[-1])

    def reasons(self, plan: RecurrencePlan) -> list[str]:
        lanes = self.target.wave_size // COLUMN_LANES
        return [
            "recurrent: the state is read once, stays in registers for all tokens, and is written once",
            f"each lane holds {self.rows_per_lane} rows of {plan.width} columns, and {lanes} lanes share a column",
        ]

    def checked_plan(self) -> RecurrencePlan:
        """Returns the launch's plan, which may have been edited."""
        if refusal := self._refusal(plan := self.launch.require("tile", RecurrencePlan)):
            raise error_at(self.launch, refusal.message, *refusal.notes)
        return plan

    def _refusal(self, plan: RecurrencePlan) -> Refusal | None:
        if refusal := refuse_shape(self.target, plan.waves, width=plan.width):
            return refusal
        return Refusal(f"the width must divide {self.value_size}") if self.value_size % plan.width else None
