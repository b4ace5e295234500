"""The launch of a linear_attention, and what follows from its plan.

Each wave keeps some columns of one head's state in its registers.
"""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from wavesmith.ir.graph.module import Launch, Node, error_at
from wavesmith.ir.graph.placement import Placement, placements
from wavesmith.ir.graph.sharing import walker
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.problem import powers_of_two, refuse_shape
from wavesmith.planning.recurrence.layouts import CHUNK, SIDE, KeyRows, Record, Summary, ValueRows
from wavesmith.planning.verdicts import Refusal
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

OTHER_REGISTERS = 60
"""A lane's registers besides those of its tiles and its copies."""
MOST_STAGED_WORDS = 36
"""What a lane of the recurrent form may hold on the way into LDS."""
_MOST_HEADS_TOGETHER = 4
_FALLBACK_LANES, _FALLBACK_WIDTH, _FALLBACK_TOKENS = 4, 2, 4
# A call whose packed sequences have no more tokens than this on average is decode, perhaps speculative.
_DECODE_TOKENS = 4
LEAST_SPLIT_CHUNKS = 8
OPERANDS = {"queries": "q", "keys": "k", "values": "v", "decays": "log_decay", "betas": "beta", "state": "state"}
"""The operand of the graph's op that each `tile.operand` is a part of."""
SUMMARIES, SHORT = "summaries", "short"
"""The parts that a launch may have besides: one that summarizes splits, and one for short sequences."""
FALLBACK = "fallback"
"""The part of the chunked form's main kernel that takes a sequence's head in f32, if a token of it overshoots."""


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

    @functools.cached_property
    def _placements(self) -> dict[str, Placement]:
        placed, given = placements(self.launch.function), self.node.named_operands
        return {name: placed.get(given[name]) or Placement.whole(given[name]) for name in ("q", "k", "v", "state")}

    @property
    def copyable(self) -> set[str]:
        """The operands whose rows are dense, and aligned for the widest copies."""
        return {name for name, each in self._placements.items() if each.has_dense_rows and each.alignment == COPY_BYTES}

    @property
    def is_transposed(self) -> bool:
        """Whether the state lies as [DV, DK], so that its columns are dense."""
        return not self._placements["state"].has_dense_rows

    @property
    def state_alignment(self) -> int:
        """The alignment of each dense row or column of the state, in bytes."""
        state = self._placements["state"]
        return (state.by_columns if self.is_transposed else state).alignment

    def rows_per_lane(self, plan: RecurrencePlan) -> int:
        return math.ceil(self.key_size * plan.column_lanes / self.target.wave_size)

    def columns_per_wave(self, plan: RecurrencePlan) -> int:
        return SIDE if plan.matrix else plan.column_lanes * plan.width

    def covered_rows(self, plan: RecurrencePlan) -> int:
        """Returns the rows of the state that a wave has room for."""
        if plan.matrix:
            return self.record(plan).key_tiles * SIDE
        return self.rows_per_lane(plan) * self.target.wave_size // plan.column_lanes

    def holds_two_tokens(self, plan: RecurrencePlan) -> bool:
        """Whether a lane of the recurrent form has the registers to read a token while it takes the one before."""
        each_row = plan.width + 2 * (2 + (self.decays > 1))
        copied = MOST_STAGED_WORDS * 3 // 2 * bool(plan.staged_tokens)
        return self.rows_per_lane(plan) * each_row + copied + OTHER_REGISTERS <= self.target.registers.per_wave

    def staged_lengths(self, plan: RecurrencePlan) -> dict[str, int]:
        """Returns the elements of each operand that a token takes in a stage of the recurrent form."""
        rows, columns = self.covered_rows(plan), plan.waves * self.columns_per_wave(plan)
        decays = rows if self.decays > 1 else 1
        lengths = {"queries": rows, "keys": rows, "values": columns, "decays": decays, "betas": 1}
        return {name: length for name, length in lengths.items() if OPERANDS[name] in self.node.named_operands}

    @property
    def matrices(self) -> list[Matrix]:
        """The instructions that multiply tiles of a chunk's size, in the type that q and k both have."""
        types = {operand.type.element for operand in self.node.operands[:2]}
        alike = (each for each in self.target.matrices if {each.operand} == types and each.waves == 1)
        return [each for each in alike if each.rows == SIDE and each.k % SIDE == 0 and each.operand != "f32"]

    def matrix_of(self, plan: RecurrencePlan) -> Matrix | None:
        return next((each for each in self.matrices if each.name == plan.matrix), None)

    def record(self, plan: RecurrencePlan) -> Record:
        return Record(self.key_size, self.decays, self.has_beta, plan.prepared)

    def heads_together(self, plan: RecurrencePlan) -> int:
        """Returns the heads of a group for which the first launch multiplies the queries and keys just once."""
        each_group = self.heads // int(self.node.operands[0].type.shape[1])
        counts = range(1, 1 + (1 if plan.prepared else _MOST_HEADS_TOGETHER))
        return max(count for count in counts if each_group % count == 0)

    def column_tiles(self, plan: RecurrencePlan) -> int:
        return math.ceil(self.value_size / (plan.waves * self.columns_per_wave(plan)))

    def summary(self, plan: RecurrencePlan) -> Summary:
        return Summary(self.record(plan).key_tiles, self.column_tiles(plan) * plan.waves, self.has_beta)

    @property
    def sequences(self) -> int | str:
        return self.node.named_operands.get("ends", self.node.result).type.shape[0]

    def has_long(self, plan: RecurrencePlan) -> Expression:
        """This is 0 in a call that takes all its sequences for short ones, and else 1."""
        beyond = expression.sub(self.node.type.shape[2], expression.mul(self.sequences, _DECODE_TOKENS))
        return expression.at_most(beyond, 1) if plan.short_tokens else 1

    def _splits_of_tokens(self, plan: RecurrencePlan) -> Expression:
        chunks = expression.ceildiv(self.node.type.shape[2], CHUNK)
        return expression.at_most(expression.div(chunks, LEAST_SPLIT_CHUNKS), plan.splits)

    @property
    def simds(self) -> int:
        return self.target.rates.cu_count * self.target.simds_per_cu

    @property
    def room(self) -> int:
        """The sequences, or splits of them, that give every SIMD one wave."""
        return self.simds // (self.heads * math.ceil(self.value_size / SIDE))

    def splits(self, plan: RecurrencePlan) -> Expression:
        """Returns the splits that a call has workgroups for."""
        if plan.splits == 1:
            return 1
        most = expression.minimum(self._splits_of_tokens(plan), expression.div(self.room, self.sequences))
        # With beta, the summary of one half costs what running the halves side by side would save.
        pays = expression.at_most(expression.sub(most, 2), 1) if self.has_beta else 1
        return expression.maximum(expression.mul(most, pays), 1)

    def summary_count(self, plan: RecurrencePlan) -> Expression:
        """Bounds the summaries of a call, by a size that never falls as a dimension grows."""
        wanted = expression.mul(self.sequences, self._splits_of_tokens(plan))
        return expression.mul(expression.at_most(wanted, self.room), self.heads)

    def parts(self, plan: RecurrencePlan) -> dict[str | None, RecurrencePlan]:
        """Returns the tile programs of the launch, each with its plan, in the order in which they run."""
        short = RecurrencePlan(plan.waves, plan.short_width, plan.column_lanes, short_tokens=plan.short_tokens)
        parts = {SUMMARIES: plan.splits > 1, FALLBACK: self.falls_back(plan), None: True, SHORT: plan.short_tokens > 0}
        own: dict[str | None, RecurrencePlan] = {SHORT: short}
        if parts[FALLBACK]:
            own[FALLBACK] = self._fallback(plan)
        return {part: own.get(part, plan) for part in parts if parts[part]}

    def falls_back(self, plan: RecurrencePlan) -> bool:
        return bool(plan.matrix) and self.has_beta

    def _fallback(self, plan: RecurrencePlan) -> RecurrencePlan:
        """Plans the recurrent fallback. It shares the chunked form's kernel, so it must fit that kernel's resources."""
        own = RecurrencePlan(plan.waves, math.gcd(self.value_size, _FALLBACK_WIDTH), _FALLBACK_LANES)
        words = min(MOST_STAGED_WORDS * plan.waves * self.target.wave_size, max(self.stage_bytes(plan).values()) // 4)
        fitting = words // sum(self.staged_lengths(own).values())
        return replace(own, staged_tokens=min(_FALLBACK_TOKENS, 1 << fitting.bit_length() - 1))

    def key_rows(self, plan: RecurrencePlan, part: str | None = None) -> KeyRows:
        """The padding is what the lanes that LDS serves together read of one row."""
        matrix = self.matrix_of(plan)
        assert matrix is not None
        if plan.staging == "async":
            return KeyRows(self.key_size, COPY_BYTES, part != SUMMARIES, has_transposed=False)
        size = 2 * SIDE * SIDE // self.target.wave_size
        together = matrix.accumulator.by_lane(matrix.token_axis)[: self.target.lds.bytes_per_cycle // size]
        padding = max(size, min(size * len(set(together)), COPY_BYTES))
        return KeyRows(self.key_size, padding, part != SUMMARIES, has_transposed=True)

    def value_rows(self, plan: RecurrencePlan) -> ValueRows:
        size = self.node.named_operands["v"].type.bytes_of(1) if "v" in self.copyable else 4
        return ValueRows(plan.waves * SIDE, size)

    def stage_bytes(self, plan: RecurrencePlan, part: str | None = None) -> dict[str, int]:
        """There is room for every thread's last piece of a record, since LLVM would sink its load into a branch."""
        if not plan.matrix:
            return {"tokens": 4 * plan.staged_tokens * sum(self.staged_lengths(plan).values())}
        at_once = COPY_BYTES * plan.waves * self.target.wave_size
        sizes = {} if plan.prepared else {"queries_and_keys": self.key_rows(plan, part).bytes}
        factors = math.ceil(self.record(plan).bytes / at_once) * at_once
        return sizes | {"values": self.value_rows(plan).bytes, "factors": factors}

    def why_prepared(self, matrix: Matrix) -> str | None:
        if self.decays > 1:
            return "each of DK has its own decay"
        if matrix.flushes:
            return "the matrix instruction flushes subnormals, so they need a gain"
        if self.key_size % (2 * SIDE) or not self.copyable >= {"q", "k"}:
            return f"their rows are not dense, aligned and a multiple of {2 * SIDE} long"
        return None

    @property
    def can_copy_async(self) -> bool:
        return self.target.has("async_copy") and self.target.has("load_matrices_transposed") and "v" in self.copyable

    @property
    def can_prefetch(self) -> bool:
        """`slots` may not be read before the launch that writes them has ended."""
        is_known = self.state_alignment == COPY_BYTES and "slots" not in self.node.named_operands
        return is_known and self.target.has("prefetch") and self.target.has("grid_dependency_wait")

    def checked_plan(self) -> RecurrencePlan:
        """Returns the launch's plan, which may have been edited."""
        if refusal := self._refusal(plan := self.launch.require("tile", RecurrencePlan)):
            raise error_at(self.launch, refusal.message, *refusal.notes)
        return plan

    def _refusal(self, plan: RecurrencePlan) -> Refusal | None:
        sizes = {"width": plan.width, "short_width": plan.short_width, "column_lanes": plan.column_lanes}
        if refusal := refuse_shape(self.target, plan.waves, **sizes):
            return refusal
        if plan.prefetches_state and not self.can_prefetch:
            return Refusal("only an aligned state without slots is prefetched, on a chip with dependent launch")
        if self.value_size % max(plan.width, plan.short_width) or plan.column_lanes > self.target.wave_size:
            return Refusal(f"each width must divide {self.value_size}, and column_lanes a wave")
        if plan.short_tokens < 0 or (plan.short_tokens and "ends" not in self.node.named_operands):
            return Refusal("short_tokens must be 0, or more for packed sequences")
        if plan.stages < 1 or plan.staged_tokens not in (0, *powers_of_two(1, CHUNK) * (not plan.matrix)):
            return Refusal(
                f"stages must be at least 1, and staged_tokens 0 or, if recurrent, a power of two to {CHUNK}"
            )
        if not plan.matrix:
            return None if plan.splits == 1 else Refusal("splits are for the chunked form")
        if not (matrix := self.matrix_of(plan)):
            names = " or ".join(each.name for each in self.matrices) or "none"
            return Refusal(f"the chunked form takes as its matrix instruction {names}")
        if plan.splits < 1 or (plan.splits > 1 and plan.prepared):
            return Refusal("splits must be at least 1, and 1 if q and k are prepared")
        if not plan.prepared and (why := self.why_prepared(matrix)):
            return Refusal(f"q and k must be prepared, since {why}")
        routes = ["registers", *["async"] * self.can_copy_async]
        if plan.staging not in routes:
            return Refusal(f"staging must be {' or '.join(routes)} here")
        return None
