"""Chooses the tile of a linear_attention. Each wave keeps some columns of one head's state in its registers."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from wavesmith.ir.graph.module import Launch, Node, error_at
from wavesmith.ir.graph.ops.linear_attention import LEAST_CHUNKED
from wavesmith.ir.graph.placement import Placement, placements
from wavesmith.ir.graph.sharing import walker
from wavesmith.ir.graph.types import COPY_BYTES, product_range
from wavesmith.planning.chunks import CHUNK, SIDE, KeyRows, Record, Summary, ValueRows
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.problem import Refusal, powers_of_two, refuse_shape
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

_COLUMN_LANES, _MOST_STATE_REGISTERS = 4, 64
_WIDEST, _MOST_WAVES, _DECODE_WAVES = 4, 4, 2
_MOST_STAGED_TOKENS, _MOST_STAGED_WORDS = 16, 36
# A lane's registers besides those of its tiles and its copies.
_OTHER_REGISTERS = 60
_COPYING_THREADS, _MOST_COPYING_WAVES, _ASYNC_STAGES = 256, 8, 3
_MOST_HEADS_TOGETHER, _MOST_SPLITS = 4, 8
# A call whose packed sequences have no more tokens than this on average is decode, perhaps speculative.
_DECODE_TOKENS = 4
LEAST_SPLIT_CHUNKS = 8
OPERANDS = {"queries": "q", "keys": "k", "values": "v", "decays": "log_decay", "betas": "beta", "state": "state"}
"""The operand of the graph's op that each `tile.operand` is a part of."""
SUMMARIES, SHORT = "summaries", "short"
"""The parts that a chunked launch may have besides: one that summarizes splits, and one for short sequences."""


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
        """That of each dense row or column."""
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
        copied = _MOST_STAGED_WORDS * 3 // 2 * bool(plan.staged_tokens)
        return self.rows_per_lane(plan) * each_row + copied + _OTHER_REGISTERS <= self.target.registers.per_wave

    def staged_lengths(self, plan: RecurrencePlan) -> dict[str, int]:
        """Returns the elements of each operand that a token takes in a stage of the recurrent form."""
        rows, columns = self.covered_rows(plan), plan.waves * self.columns_per_wave(plan)
        lengths = {
            "queries": rows,
            "keys": rows,
            "values": columns,
            "decays": rows if self.decays > 1 else 1,
            "betas": 1,
        }
        return {name: length for name, length in lengths.items() if OPERANDS[name] in self.node.named_operands}

    @property
    def _matrices(self) -> list[Matrix]:
        """The instructions that multiply tiles of a chunk's size, in the type that q and k both have."""
        types = {operand.type.element for operand in self.node.operands[:2]}
        alike = (each for each in self.target.matrices if {each.operand} == types and each.waves == 1)
        return [each for each in alike if each.rows == SIDE and each.k % SIDE == 0 and each.operand != "f32"]

    def matrix_of(self, plan: RecurrencePlan) -> Matrix | None:
        return next((each for each in self._matrices if each.name == plan.matrix), None)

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

    def has_chunks(self, plan: RecurrencePlan) -> Expression:
        """This is 0 in a call that leaves all its sequences to the recurrent form, and else 1."""
        beyond = expression.sub(self.node.type.shape[2], expression.mul(self.sequences, _DECODE_TOKENS))
        return expression.at_most(beyond, 1) if plan.short_tokens else 1

    def _splits_of_tokens(self, plan: RecurrencePlan) -> Expression:
        chunks = expression.ceildiv(self.node.type.shape[2], CHUNK)
        return expression.at_most(expression.div(chunks, LEAST_SPLIT_CHUNKS), plan.splits)

    @property
    def _room(self) -> int:
        """The sequences, or splits of them, that give every SIMD one wave."""
        simds = self.target.rates.cu_count * self.target.simds_per_cu
        return simds // (self.heads * math.ceil(self.value_size / SIDE))

    def splits(self, plan: RecurrencePlan) -> Expression:
        """Returns the splits that a call has workgroups for."""
        if plan.splits == 1:
            return 1
        most = expression.minimum(self._splits_of_tokens(plan), expression.div(self._room, self.sequences))
        # With beta, the summary of one half costs what running the halves side by side would save.
        pays = expression.at_most(expression.sub(most, 2), 1) if self.has_beta else 1
        return expression.maximum(expression.mul(most, pays), 1)

    def summary_count(self, plan: RecurrencePlan) -> Expression:
        """Bounds the summaries of a call, by a size that never falls as a dimension grows."""
        wanted = expression.mul(self.sequences, self._splits_of_tokens(plan))
        return expression.mul(expression.at_most(wanted, self._room), self.heads)

    def parts(self, plan: RecurrencePlan) -> dict[str | None, RecurrencePlan]:
        """Returns the tile programs of the launch, each with its plan, in the order in which they run."""
        if not plan.matrix:
            return {None: plan}
        parts = {SUMMARIES: plan.splits > 1, None: True, SHORT: plan.short_tokens > 0}
        return {part: replace(plan, matrix=None, splits=1) if part == SHORT else plan for part in parts if parts[part]}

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

    def _why_prepared(self, matrix: Matrix) -> str | None:
        if self.decays > 1:
            return "each of DK has its own decay"
        if matrix.flushes:
            return "the matrix instruction flushes subnormals, so they need a gain"
        if self.key_size % (2 * SIDE) or not self.copyable >= {"q", "k"}:
            return f"their rows are not dense, aligned and a multiple of {2 * SIDE} long"
        return None

    @property
    def _can_copy_async(self) -> bool:
        return self.target.has("async_copy") and self.target.has("load_matrices_transposed") and "v" in self.copyable

    def _chunked(self) -> RecurrencePlan | None:
        """Takes more waves than have columns where a lane would otherwise copy too much."""
        matrix, target = self._matrices[0], self.target
        plan = RecurrencePlan(self._waves(SIDE), 1, matrix=matrix.name, prepared=bool(self._why_prepared(matrix)))
        each_tile = SIDE * SIDE // target.wave_size
        state = self.record(plan).key_tiles * each_tile
        others = (7 + 2 * self.has_beta + 2 * bool(matrix.repeat_distance)) * each_tile + _OTHER_REGISTERS
        spare = target.registers.per_wave - state - others
        if self._can_copy_async:
            return replace(plan, staging="async", stages=_ASYNC_STAGES) if spare >= 0 else None
        if state > _MOST_STATE_REGISTERS:
            return None
        for waves in powers_of_two(self._waves(SIDE, _COPYING_THREADS // target.wave_size), _MOST_COPYING_WAVES):
            sizes = self.stage_bytes(plan := replace(plan, waves=waves))
            copied = sizes["factors"] + sizes["values"] + (0 if plan.prepared else 4 * CHUNK * self.key_size)
            if copied <= 4 * spare * waves * target.wave_size and sum(sizes.values()) <= target.lds.per_workgroup:
                return plan
        return None

    @property
    def _is_long(self) -> bool:
        return product_range(self.launch.function.guards, self.node.type.shape[2:3])[0] >= LEAST_CHUNKED

    def _why_recurrent(self) -> str | None:
        if not self._is_long:
            return f"there are under {LEAST_CHUNKED} tokens"
        if self.node.is_batch_invariant:
            return "batch_invariant asks for the bits of decode"
        if not self._matrices:
            return "matrix instructions need q and k both in f16 or both in bf16"
        if not self._chunked():
            return "a wave's columns of the state and a chunk's operands do not fit the registers and the LDS"
        return None

    @property
    def _can_prefetch(self) -> bool:
        """`slots` may not be read before the launch that writes them has ended."""
        is_known = self.state_alignment == COPY_BYTES and "slots" not in self.node.named_operands
        return is_known and self.target.has("prefetch") and self.target.has("grid_dependency_wait")

    def choose(self) -> RecurrencePlan:
        plan = RecurrencePlan(1, math.gcd(self.value_size, _WIDEST), _COLUMN_LANES, prefetches_state=self._can_prefetch)
        while plan.width > 1 and plan.width * self.rows_per_lane(plan) > _MOST_STATE_REGISTERS:
            plan = replace(plan, width=plan.width // 2)
        if self._why_recurrent() or not (chunked := self._chunked()):
            is_single = product_range(self.launch.function.guards, self.node.type.shape[2:3])[1] == 1
            if is_single:
                return self._for_decode(plan)
            if self._is_long or not self.holds_two_tokens(plan):
                return self._staged(plan)
            return replace(plan, waves=self._waves(self.columns_per_wave(plan)))
        # To resume with beta, a wave holds its whole state as operands too, which must not be repeated ones.
        can_resume = not (self.has_beta and self._matrices[0].repeat_distance)
        if not chunked.prepared and can_resume and self._room > 1 + self.has_beta:
            chunked = replace(chunked, splits=min(self._room, _MOST_SPLITS))
        if "ends" in self.node.named_operands:
            return replace(chunked, width=plan.width, column_lanes=plan.column_lanes, short_tokens=LEAST_CHUNKED - 1)
        return chunked

    def _for_decode(self, plan: RecurrencePlan) -> RecurrencePlan:
        """With no next token to hold, a lane has room for twice the rows, and each load of a wave reaches half as many."""
        keeps_rows = self.node.is_batch_invariant or self.is_transposed or self.decays > 1
        if plan.width == _WIDEST and not keeps_rows:
            plan = replace(plan, column_lanes=2 * plan.column_lanes, width=plan.width // 2)
        return replace(plan, waves=self._waves(self.columns_per_wave(plan), _DECODE_WAVES))

    def _staged(self, plan: RecurrencePlan) -> RecurrencePlan:
        """Tokens follow one another, so a wave takes so few columns that one sequence reaches most of the SIMDs."""
        simds = self.target.rates.cu_count * self.target.simds_per_cu
        while plan.width > 1 and 4 * self.heads * self.value_size < 3 * simds * self.columns_per_wave(plan):
            plan = replace(plan, width=plan.width // 2)
        plan = replace(plan, waves=_MOST_WAVES, prefetches_state=False)
        fitting = _MOST_STAGED_WORDS * plan.waves * self.target.wave_size // sum(self.staged_lengths(plan).values())
        return replace(plan, staged_tokens=min(_MOST_STAGED_TOKENS, 1 << fitting.bit_length() - 1))

    def _waves(self, columns: int, most: int = _MOST_WAVES) -> int:
        return min(most, powers_of_two(1, math.ceil(self.value_size / columns))[-1])

    def reasons(self, plan: RecurrencePlan) -> list[str]:
        if matrix := self.matrix_of(plan):
            why = self._why_prepared(matrix)
            split = (
                f"a long sequence takes up to {plan.splits} splits to fill the chip, with a launch to summarize them"
            )
            short = f"a last launch takes the sequences of up to {plan.short_tokens} tokens, in the recurrent form"
            return [
                f"chunked: one launch leaves {self.record(plan).bytes:,} bytes of factors for each chunk of a head",
                f"those include q and k, since {why}" if why else "q and k are read where they lie",
                f"in the next, each wave keeps {SIDE} columns of the state as its sums, and takes the chunks in order",
                *[split] * (plan.splits > 1),
                *[short] * (plan.short_tokens > 0),
            ]
        lanes, rows = self.target.wave_size // plan.column_lanes, self.rows_per_lane(plan)
        return [
            f"recurrent, since {self._why_recurrent()}",
            "the state is read once, stays in registers for all tokens, and is written once",
            f"each lane holds {rows} rows of {plan.width} columns, and {lanes} lanes share a column",
            *[f"the operands of {plan.staged_tokens} tokens at a time pass through LDS"] * (plan.staged_tokens > 0),
        ]

    def checked_plan(self) -> RecurrencePlan:
        """Returns the launch's plan, which may have been edited."""
        if refusal := self._refusal(plan := self.launch.require("tile", RecurrencePlan)):
            raise error_at(self.launch, refusal.message, *refusal.notes)
        return plan

    def _refusal(self, plan: RecurrencePlan) -> Refusal | None:
        if refusal := refuse_shape(self.target, plan.waves, width=plan.width, column_lanes=plan.column_lanes):
            return refusal
        if plan.prefetches_state and not self._can_prefetch:
            return Refusal("only an aligned state without slots is prefetched, on a chip with dependent launch")
        if self.value_size % plan.width or plan.column_lanes > self.target.wave_size:
            return Refusal(f"the width must divide {self.value_size}, and column_lanes a wave")
        if plan.stages < 1 or plan.staged_tokens not in (0, *powers_of_two(1, CHUNK) * (not plan.matrix)):
            return Refusal(
                f"stages must be at least 1, and staged_tokens 0 or, if recurrent, a power of two to {CHUNK}"
            )
        if not plan.matrix:
            is_plain = (plan.splits, plan.short_tokens) == (1, 0)
            return None if is_plain else Refusal("splits and short_tokens are for the chunked form")
        if not (matrix := self.matrix_of(plan)):
            names = " or ".join(each.name for each in self._matrices) or "none"
            return Refusal(f"the chunked form takes as its matrix instruction {names}")
        if plan.splits < 1 or (plan.splits > 1 and plan.prepared) or plan.short_tokens < 0:
            return Refusal("splits must be at least 1, and 1 if q and k are prepared; short_tokens at least 0")
        if not plan.prepared and (why := self._why_prepared(matrix)):
            return Refusal(f"q and k must be prepared, since {why}")
        routes = ["registers", *["async"] * self._can_copy_async]
        if plan.staging not in routes:
            return Refusal(f"staging must be {' or '.join(routes)} here")
        return None
