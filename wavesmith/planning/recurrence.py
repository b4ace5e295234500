"""Chooses the tile of a linear_attention. Each wave keeps some columns of one head's state in its registers."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.ir.graph.module import Launch, Node, error_at
from wavesmith.ir.graph.ops.linear_attention import LEAST_CHUNKED
from wavesmith.ir.graph.sharing import walker
from wavesmith.ir.graph.types import COPY_BYTES, product_range
from wavesmith.planning.chunks import CHUNK, Record
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.problem import Refusal, powers_of_two, refuse_shape
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

COLUMN_LANES = 4
"""So many neighbouring lanes take adjacent columns, so that their accesses coalesce. The others share the rows."""
_MOST_STATE_REGISTERS = 64
# In the chunked form: the words of a record that a lane copies, and its registers besides those and the state's.
_LEAST_COPIED_WORDS, _MOST_COPIED_WORDS, _OTHER_REGISTERS = 16, 32, 110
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

    @property
    def record(self) -> Record:
        return Record(self.key_size, self.decays, self.has_beta)

    @property
    def _matrices(self) -> list[Matrix]:
        """The instructions that multiply tiles of a chunk's size, in the type that q and k both have."""
        types = {operand.type.element for operand in self.node.operands[:2]}
        alike = (each for each in self.target.matrices if {each.operand} == types and each.waves == 1)
        return [each for each in alike if each.rows == CHUNK and each.k % CHUNK == 0 and each.operand != "f32"]

    def matrix_of(self, plan: RecurrencePlan) -> Matrix | None:
        return next((each for each in self._matrices if each.name == plan.matrix), None)

    def columns_per_wave(self, plan: RecurrencePlan) -> int:
        return CHUNK if plan.matrix else COLUMN_LANES * plan.width

    def stage_bytes(self, plan: RecurrencePlan) -> int:
        """A stage has room for every thread's last piece of a record, since LLVM would sink its load into a branch."""
        at_once = COPY_BYTES * plan.waves * self.target.wave_size
        return math.ceil(self.record.bytes / at_once) * at_once

    def covered_rows(self, plan: RecurrencePlan) -> int:
        """Returns the rows of the state that a wave has room for."""
        if plan.matrix:
            return self.record.key_tiles * CHUNK
        return self.rows_per_lane * self.target.wave_size // COLUMN_LANES

    @property
    def _spare_registers(self) -> int:
        """What the chunked form has left to copy records with, once the state is held as sums and as operands."""
        each_tile = CHUNK * CHUNK // self.target.wave_size + self._matrices[0].weights.elements // 2
        return self.target.registers.per_wave - _OTHER_REGISTERS - self.record.key_tiles * each_tile

    def _why_recurrent(self) -> str | None:
        fewest, _ = product_range(self.launch.function.guards, self.node.type.shape[2:3])
        if fewest < LEAST_CHUNKED:
            return f"there are under {LEAST_CHUNKED} tokens"
        if self.node.is_batch_invariant:
            return "batch_invariant asks for the bits of decode"
        if not self._matrices:
            return "matrix instructions need q and k both in f16 or both in bf16"
        if self._spare_registers < _LEAST_COPIED_WORDS:
            return "a wave's registers cannot hold its columns of the state both as sums and as operands"
        return None

    def choose(self) -> RecurrencePlan:
        if not self._why_recurrent():
            words = min(self._spare_registers, _MOST_COPIED_WORDS)
            copying = math.ceil(self.record.bytes / (4 * words * self.target.wave_size))
            waves = max(self._waves(CHUNK), powers_of_two(1, copying)[-1])
            return RecurrencePlan(waves, 1, self._matrices[0].name)
        width = math.gcd(self.value_size, _WIDEST)
        while width > 1 and width * self.rows_per_lane > _MOST_STATE_REGISTERS:
            width //= 2
        return RecurrencePlan(self._waves(COLUMN_LANES * width), width)

    def _waves(self, columns: int) -> int:
        return min(_MOST_WAVES, powers_of_two(1, math.ceil(self.value_size / columns))[-1])

    def reasons(self, plan: RecurrencePlan) -> list[str]:
        if plan.matrix:
            return [
                f"chunked: one launch leaves {self.record.bytes:,} bytes of factors for each {CHUNK} tokens of a head",
                f"in the next, each wave keeps {CHUNK} columns of the state as its sums, and takes the chunks in order",
            ]
        lanes = self.target.wave_size // COLUMN_LANES
        return [
            f"recurrent, since {self._why_recurrent()}",
            "the state is read once, stays in registers for all tokens, and is written once",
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
        if plan.matrix and (plan.width != 1 or not self.matrix_of(plan)):
            names = " or ".join(each.name for each in self._matrices) or "none"
            return Refusal(f"the chunked form takes a width of 1, and as its matrix instruction {names}")
        return Refusal(f"the width must divide {self.value_size}") if self.value_size % plan.width else None
