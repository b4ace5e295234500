"""Chooses the plan of a linear_attention from its sizes, with no search."""

from __future__ import annotations

import math
from dataclasses import replace

from wavesmith.ir.graph.ops.linear_attention import LEAST_CHUNKED
from wavesmith.ir.graph.types import product_range
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.problem import powers_of_two
from wavesmith.planning.recurrence.layouts import CHUNK, SIDE
from wavesmith.planning.recurrence.view import MOST_STAGED_WORDS, OTHER_REGISTERS, Recurrence

_COLUMN_LANES, _WIDEST, _MOST_STATE_REGISTERS = 4, 4, 64
_MOST_WAVES, _DECODE_WAVES, _MOST_STAGED_TOKENS = 4, 2, 16
_COPYING_THREADS, _MOST_COPYING_WAVES, _ASYNC_STAGES = 256, 8, 3
_MOST_SPLITS = 8
# The tiles that a wave of the chunked form holds besides the state: its sums, and the operands that it reads ahead.
_WORKING_TILES, _TILES_FOR_BETA, _TILES_FOR_REPEATS = 7, 2, 2


def choose(recurrence: Recurrence) -> RecurrencePlan:
    (fewest, most), plain = _tokens(recurrence), _token_by_token(recurrence)
    if most == 1:
        return _for_decode(recurrence, plain)
    has_room = recurrence.holds_two_tokens(plain)
    if fewest < LEAST_CHUNKED:
        return plain if has_room else _staged(recurrence, plain)
    chunked = None if _why_recurrent(recurrence) else _chunked(recurrence)
    plan = _with_splits(recurrence, chunked) if chunked else _staged(recurrence, plain)
    if has_room and "ends" in recurrence.node.named_operands:
        return replace(plan, column_lanes=plain.column_lanes, short_tokens=LEAST_CHUNKED - 1, short_width=plain.width)
    return plan


def _tokens(recurrence: Recurrence) -> tuple[int, int | None]:
    return product_range(recurrence.launch.function.guards, recurrence.node.type.shape[2:3])


def _waves(recurrence: Recurrence, columns: int, most: int = _MOST_WAVES) -> int:
    return min(most, powers_of_two(1, math.ceil(recurrence.value_size / columns))[-1])


def _token_by_token(recurrence: Recurrence) -> RecurrencePlan:
    plan = RecurrencePlan(1, math.gcd(recurrence.value_size, _WIDEST), _COLUMN_LANES, recurrence.can_prefetch)
    while plan.width > 1 and plan.width * recurrence.rows_per_lane(plan) > _MOST_STATE_REGISTERS:
        plan = replace(plan, width=plan.width // 2)
    return replace(plan, waves=_waves(recurrence, recurrence.columns_per_wave(plan)))


def _for_decode(recurrence: Recurrence, plan: RecurrencePlan) -> RecurrencePlan:
    """With no next token to hold, a lane has room for twice the rows, so each load of a wave reaches half as many."""
    keeps_rows = recurrence.node.is_batch_invariant or recurrence.is_transposed or recurrence.decays > 1
    if plan.width == _WIDEST and not keeps_rows:
        plan = replace(plan, column_lanes=2 * plan.column_lanes, width=plan.width // 2)
    return replace(plan, waves=min(plan.waves, _DECODE_WAVES))


def _staged(recurrence: Recurrence, plan: RecurrencePlan) -> RecurrencePlan:
    """Plans the staged form. Tokens are sequential, so each wave gets few columns, to keep most SIMDs busy."""
    columns = recurrence.heads * recurrence.value_size
    while plan.width > 1 and columns / recurrence.columns_per_wave(plan) < 0.75 * recurrence.simds:
        plan = replace(plan, width=plan.width // 2)
    plan = replace(plan, waves=_MOST_WAVES, prefetches_state=False)
    words = MOST_STAGED_WORDS * plan.waves * recurrence.target.wave_size
    fitting = words // sum(recurrence.staged_lengths(plan).values())
    return replace(plan, staged_tokens=min(_MOST_STAGED_TOKENS, 1 << fitting.bit_length() - 1))


def _chunked(recurrence: Recurrence) -> RecurrencePlan | None:
    """Takes more waves than have columns where a lane would otherwise copy too much."""
    matrix, target = recurrence.matrices[0], recurrence.target
    prepared, each_tile = bool(recurrence.why_prepared(matrix)), SIDE * SIDE // target.wave_size
    plan = RecurrencePlan(_waves(recurrence, SIDE), 1, matrix=matrix.name, prepared=prepared)
    state = recurrence.record(plan).key_tiles * each_tile
    others = _WORKING_TILES + _TILES_FOR_BETA * recurrence.has_beta + _TILES_FOR_REPEATS * bool(matrix.repeat_distance)
    spare = target.registers.per_wave - state - others * each_tile - OTHER_REGISTERS
    if recurrence.can_copy_async:
        return replace(plan, staging="async", stages=_ASYNC_STAGES) if spare >= 0 else None
    if state > _MOST_STATE_REGISTERS:
        return None
    for waves in powers_of_two(_waves(recurrence, SIDE, _COPYING_THREADS // target.wave_size), _MOST_COPYING_WAVES):
        sizes = recurrence.stage_bytes(plan := replace(plan, waves=waves))
        copied = sizes["factors"] + sizes["values"] + (0 if prepared else 4 * CHUNK * recurrence.key_size)
        if copied <= 4 * spare * waves * target.wave_size and sum(sizes.values()) <= target.lds.per_workgroup:
            return plan
    return None


def _with_splits(recurrence: Recurrence, plan: RecurrencePlan) -> RecurrencePlan:
    """To resume with beta, a wave holds its whole state as operands too. Repeated ones would not fit."""
    can_resume = not plan.prepared and not (recurrence.has_beta and recurrence.matrices[0].repeat_distance)
    pays = recurrence.room > 1 + recurrence.has_beta
    return replace(plan, splits=min(recurrence.room, _MOST_SPLITS)) if can_resume and pays else plan


def _why_recurrent(recurrence: Recurrence) -> str | None:
    if _tokens(recurrence)[0] < LEAST_CHUNKED:
        return f"there are under {LEAST_CHUNKED} tokens"
    if recurrence.node.is_batch_invariant:
        return "batch_invariant asks for the bits of decode"
    if not recurrence.matrices:
        return "matrix instructions need q and k both in f16 or both in bf16"
    if not _chunked(recurrence):
        return "a wave's columns of the state and a chunk's operands do not fit the registers and the LDS"
    return None


def reasons(recurrence: Recurrence, plan: RecurrencePlan) -> list[str]:
    if matrix := recurrence.matrix_of(plan):
        why = recurrence.why_prepared(matrix)
        lines = [
            f"chunked: one launch leaves {recurrence.record(plan).bytes:,} bytes of factors for each chunk of a head",
            f"those include q and k, since {why}" if why else "q and k are read where they lie",
            f"in the next, each wave keeps {SIDE} columns of the state as its sums, and takes the chunks in order",
        ]
    else:
        lanes, rows = recurrence.target.wave_size // plan.column_lanes, recurrence.rows_per_lane(plan)
        lines = [
            f"recurrent, since {_why_recurrent(recurrence)}",
            "the state is read once, stays in registers for all tokens, and is written once",
            f"each lane holds {rows} rows of {plan.width} columns, and {lanes} lanes share a column",
        ]
    if recurrence.falls_back(plan):
        lines.append("that launch takes a sequence's head in the recurrent form, in f32, if it has a beta over 1")
    if plan.staged_tokens:
        lines.append(f"the operands of {plan.staged_tokens} tokens at a time pass through LDS")
    if plan.splits > 1:
        lines.append(f"a sequence takes up to {plan.splits} splits to fill the chip, with a launch to summarize them")
    if plan.short_tokens:
        lines.append(f"a last launch takes the sequences of up to {plan.short_tokens} tokens, a token at a time")
    return lines
