"""Unpacking of a quantized KV cache. Attention wants whole values in their own order, PIECE of them side by side."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.costs import cost_of, is_mixed
from wavesmith.formats.unpack.levels import Vectors
from wavesmith.formats.unpack.operands import OPERAND_BYTES
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.program import Program, programs
from wavesmith.formats.unpack.search import Candidate, Ranking
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.targets.target import Target

PIECE = 8
_IN_ORDER = (1, 2, 4)
_FURTHER_STRIDES = ((), (8,), (16,), (8, 16))


def gives_pieces(program: Program, operand: str, target: Target) -> bool:
    is_whole = gives_values(program) or _loses_bias(program, operand, target)
    return program.chunking.strides[:3] == _IN_ORDER and is_whole and not program.reads


def _loses_bias(program: Program, operand: str, target: Target) -> bool:
    """Whether the FMA in f32 that scales each operand takes its bias off too, which saves a subtraction."""
    return program.operands.is_raised and not program.operands.picks and is_mixed(program, operand, target)


def gives_values(program: Program) -> bool:
    return program.operands.type in OPERAND_BYTES and not (
        program.operands.bias or program.operands.picks or program.operands.needs
    )


def gives_bf16_pairs(program: Program, plan: UnpackPlan, target: Target) -> bool:
    """Whether a ring can scale the program's codes two at a time, as bf16. Scale and offset are rounded to that."""
    return are_bf16_pairs(program, plan.operand) and plan.regime == "ring" and target.packs_bf16


def are_bf16_pairs(program: Program, operand: str) -> bool:
    return program.operands.type == operand == "bf16" and bool(program.operands.bias or program.reads)


def rank_pieces(format: Format, target: Target, regime: str, operand: str, most: int) -> Ranking:
    """Ranks the strategies on chunks of up to `most` elements. Raises IrregularError if the format has no structure."""
    if isinstance(structure_of(format).levels, Vectors):
        raise IrregularError("attention keeps no codebook in LDS")
    further = (each for each in _FURTHER_STRIDES if PIECE << len(each) <= max(most, PIECE))
    return rank_whole_values(format, target, regime, operand, [_IN_ORDER + each for each in further])


def rank_whole_values(
    format: Format, target: Target, regime: str, operand: str, chunks: Sequence[tuple[int, ...]]
) -> Ranking:
    """Ranks the strategies on the strides in `chunks`. A strategy that cannot take the first is refused."""
    structure_of(format)
    ranking = Ranking()
    for strategy in STRATEGIES:
        found: list[Candidate] = []
        try:
            for index, strides in enumerate(chunks):
                with contextlib.suppress(*[IrregularError] * bool(index)):
                    found += _candidates(format, target, UnpackPlan(regime, operand, strategy, 0, strides))
            if not found:
                raise IrregularError(f"its operands do not become {operand} quickly here")
            ranking.candidates.append(min(found, key=lambda candidate: candidate.score))
        except IrregularError as reason:
            ranking.refusals[strategy] = str(reason)
    ranking.candidates.sort(key=lambda candidate: candidate.score)
    return ranking


def _candidates(format: Format, target: Target, like: UnpackPlan) -> list[Candidate]:
    found = []
    for alternative, program in enumerate(programs(format, like.strategy, like.strides, target.selector_bits)):
        is_slow = program.operands.type == "i8" and like.operand == "f16" and not target.converts_bytes
        takes_bias = _loses_bias(program, like.operand, target) or gives_bf16_pairs(program, like, target)
        is_coarse = program.operands.rounded and program.operands.type == "bf16" != like.operand
        if (gives_values(program) or takes_bias) and not is_slow and not is_coarse:
            plan = UnpackPlan(like.regime, like.operand, like.strategy, alternative, like.strides)
            cost = cost_of(program, like.operand, target)
            # A scale is applied to two halves at once, and to anything else one element at a time.
            is_packed = like.operand == "f16" or (bool(program.reads) and not program.operands.bias)
            scaling = 0.5 if program.operands.type == like.operand and is_packed else 1.0
            if math.isfinite(score := cost.operations + cost.lookups + scaling + cost.loads / cost.chunk_size):
                found.append(Candidate(plan, program, cost, score))
    return found
