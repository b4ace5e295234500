"""Derives the ways to unpack a format for one use, and ranks them by what they cost the target."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import NATURAL_ORDER, Chunking
from wavesmith.formats.unpack.codes import Codes, Operands
from wavesmith.formats.unpack.costs import QUAD, Cost, cost_of, multiply_cost, quad_cost
from wavesmith.formats.unpack.gather import Gatherer
from wavesmith.formats.unpack.levels import Vectors
from wavesmith.formats.unpack.operands import LOW_BIT, bytes_of
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.program import Program, programs
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import MAX_GROUP, Structure, structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.vector_table import IN_ORDER, INTERLEAVED, vector_table
from wavesmith.formats.unpack.words import operations, packed_operations
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

CODES = "codes"
"""Stands for quantized activations: codes, with a scale for every MAX_GROUP elements."""
INT8_CODES = frozenset(("i8", "f16", "bf16", "f32"))
"""The types that hold every int8."""
_SMALLEST_CHUNK = 8
# A chunk grows past this many elements only while it is narrower than one load.
_LARGE_CHUNK, _LARGEST_CHUNK, _LOAD_BYTES = 64, 128, 16
# Where rows share words, a lane holds the codes of them all, however few of those rows are its own.
_MOST_SHARED_WORDS = 16
# Float activations can be reordered only by a launch of their own. It costs less if the next one can overlap it.
_REORDERING, _OVERLAPPED_REORDERING = 2.0, 0.25
# Where decode stages them itself, it permutes a thread's piece, or else has each thread take a whole scale group.
_PERMUTING, _WHOLE_GROUPS = 0.02, 0.1
# Staging them in another type than their own costs this much for each token.
_CONVERTING = 0.1
# A packed instruction that waits until no MMA runs costs this much more than one that runs beside them.
_EXCLUSION = 2.0
# These are the 16-bit activations in a cache line, and the cost of each further line that as many come from.
_LINE, _SCATTERING = 64, 1.0
# With the activations out of the registers, those for weights limit the tile. One a weight costs this much.
_HOLDING = 4.0
# Of two narrow MMAs of one rate, that with fewer sums a lane leaves room for more waves. A sum costs this much.
_HOLDING_SUMS = 0.05


@dataclass(frozen=True)
class Use:
    regime: str
    activations: str
    """The type of the activations: f16, bf16, f32 or CODES."""
    tokens: int
    """The tokens that share each unpacked weight."""
    matrix: str | None = None
    """The matrix instruction, if a schedule pins it."""
    code_types: frozenset[str] = INT8_CODES
    """The types in which CODES can be staged exactly."""
    fuse_stage: bool = False
    """Whether decode stages the activations in LDS, where any order is free and bf16 can become f16 with a gain."""
    quads: bool = False
    fixed_point: bool = False
    """Whether a fused stage may turn the activations into integers."""
    exponent_types: frozenset[str] = frozenset()
    """The types in which the activations' codes have scales that E8M0 holds."""


@dataclass(frozen=True)
class Candidate:
    plan: UnpackPlan
    program: Program
    cost: Cost
    score: float
    """The cost of unpacking, plus that of all else that differs between candidates."""


@dataclass
class Ranking:
    candidates: list[Candidate] = field(default_factory=list)
    """The best candidate of each strategy, best first."""
    refusals: dict[str, str] = field(default_factory=dict)


def matrices_for(target: Target, operand: str, pinned: str | None) -> list[Matrix]:
    return [matrix for matrix in target.matrices if matrix.operand == operand and pinned in (None, matrix.name)]


def fits_scale_groups(matrix: Matrix, chunking: Chunking) -> bool:
    """Whether each MMA stays within one scale group, which the lanes of a row share.

    An MMA that applies scales itself takes a whole group from each lane instead, or a part of each of its groups.
    """
    if matrix.scaled:
        return (chunking.group_size, chunking.lane_group_size) == (matrix.k_per_lane, matrix.k_together)
    if bytes_of(matrix.operand, chunking.group_size) < _LOAD_BYTES:
        return False
    return matrix.k <= chunking.group_size and matrix.k // matrix.k_per_lane == chunking.lanes_per_group


def operand_for(operands: Operands, use: Use, target: Target) -> str | None:
    """Returns the type in which these operands would be multiplied with the activations, or None if they cannot."""
    held, activations = operands.type, use.activations
    if operands.needs and not target.has(operands.needs):
        return None
    if operands.picks:
        matrices = matrices_for(target, activations, None) if target.mixes_f16 and use.regime == "prefill" else []
        return activations if matrices and not any(matrix.flushes for matrix in matrices) else None
    if held == "i8" and activations in ("f16", "bf16") and use.fuse_stage and use.fixed_point:
        return held
    if held in ("i8", *LOW_BIT) and (activations != CODES or held not in use.code_types):
        return None
    if operands.rounded and held == "bf16" and activations != held:
        return None
    if (operands.rounded and activations == "f32") or (held in LOW_BIT and use.regime == "decode"):
        return None
    if activations == CODES and held not in use.code_types:
        return None if operands.bias or use.regime == "prefill" else "f32"
    if use.regime == "prefill":
        operand = held if activations == CODES else activations
        matrices = matrices_for(target, operand, None)
        is_flushed = activations == CODES and operands.subnormal and any(matrix.flushes for matrix in matrices)
        return operand if matrices and not operands.bias and not is_flushed else None
    dot = target.dot(held, quads=use.quads)
    is_suited = activations in (held, CODES) or (use.fuse_stage and held == "f16")
    if operands.is_raised and not use.fuse_stage:
        return None
    if is_suited and dot and not (operands.subnormal and dot.flushes):
        return held
    return None if operands.bias else "f32"


@functools.lru_cache(maxsize=256)
def rank(format: Format, target: Target, use: Use) -> Ranking:
    """Ranks the strategies for a use. Raises IrregularError if the format has no structure that any could use."""
    search, ranking = _Search(format, structure_of(format), target, use), Ranking()
    for strategy in STRATEGIES:
        try:
            ranking.candidates.append(search.best(strategy))
        except IrregularError as reason:
            ranking.refusals[strategy] = str(reason)
    ranking.candidates.sort(key=lambda candidate: candidate.score)
    return ranking


@functools.lru_cache(maxsize=64)
def _first_groups(format: Format, selector_bits: int) -> list[Codes]:
    """Returns the first scale group's codes with each pair of strides in front. All uses and strategies share them."""
    structure = structure_of(format)
    inside = [stride for stride in NATURAL_ORDER if stride < structure.group_size]
    gatherer = Gatherer(structure.fields, selector_bits)
    orders = ((*quad, *(each for each in inside if each not in quad)) for quad in itertools.permutations(inside, 2))
    return [
        Codes(structure, Chunking(MAX_GROUP, structure.group_size, strides), gatherer, selector_bits)
        for strides in orders
    ]


@functools.lru_cache(maxsize=8192)
def _counted(codes: Codes, strategy: str) -> list[tuple[Operands, int]]:
    """Returns each kind of operand that a strategy gives, with the count of operations that make its words."""
    return [(replace(each, words=()), operations(each.words)) for each in STRATEGIES[strategy](codes)]


@dataclass(frozen=True)
class _Search:
    format: Format
    structure: Structure
    target: Target
    use: Use

    def best(self, strategy: str) -> Candidate:
        """Fixes the order within a scale group, and then lets a chunk take in other groups for as long as that pays."""
        groups = (strides for quad in self._quads(strategy) for strides in self._groups(quad))
        starts = [found for strides in groups for found in self._candidates(strategy, strides)]
        if not starts and isinstance(self.structure.levels, Vectors):
            raise IrregularError(f"no table that fits LDS suits {self.use.regime} with {self.use.activations} here")
        if not starts:
            raise IrregularError(f"no matrix instruction keeps within its scale groups of {self.structure.group_size}")
        # Where scattered copies cost, a small part of each of several groups can beat the best part of one.
        starts = sorted(starts, key=lambda candidate: candidate.score)[: None if self._wants_lines else 1]
        return min((self._grown(strategy, start) for start in starts), key=lambda candidate: candidate.score)

    def _grown(self, strategy: str, best: Candidate) -> Candidate:
        upper = [
            1 << bit
            for bit in range(10)
            if self.structure.group_size <= 1 << bit and self.structure.span % (2 << bit) == 0
        ]
        while self._may_grow(best):
            own = [stride for stride in best.plan.strides if stride < self.structure.group_size]
            taken = set(best.plan.strides) - set(own)
            grown = ((*own, *sorted({*taken, stride})) for stride in upper if stride not in taken)
            rivals = [found for strides in grown for found in self._candidates(strategy, strides)]
            if not rivals or (rival := min(rivals, key=lambda candidate: candidate.score)).score >= best.score:
                break
            best = rival
        return best

    def _may_grow(self, best: Candidate) -> bool:
        if best.cost.rows_per_word > 1 and best.cost.registers >= _MOST_SHARED_WORDS:
            return False
        size = best.program.chunking.size
        if best.program.reads and self.use.regime == "decode" and not self.target.fuses_stages:
            # A longer chunk spreads each load over more cache lines, which the lookups would have to wait for.
            return size < MAX_GROUP
        is_narrow = best.cost.chunk_bytes < _LOAD_BYTES and self.use.regime == "decode"
        # A codebook's indices, signs and scales lie apart, and each takes a load however few its bytes are.
        is_narrow |= bool(best.program.reads) and best.cost.chunk_bytes < _LOAD_BYTES * best.cost.loads / 2
        rows = max((matrix.rows_per_lane for matrix in self._matrices), default=1)
        return size * rows < (_LARGEST_CHUNK if is_narrow else _LARGE_CHUNK)

    @property
    def _matrices(self) -> list[Matrix]:
        """The MMAs that float activations could use."""
        return matrices_for(self.target, self.use.activations, self.use.matrix) if self.use.regime == "prefill" else []

    @property
    def _copies(self) -> bool:
        return self.target.has("async_copy") and bool(self._matrices)

    @property
    def _wants_lines(self) -> bool:
        """Whether activations can go to LDS without passing registers, which is quick only for whole cache lines."""
        if isinstance(self.structure.levels, Vectors) and self.target.main_loop:
            # An interleaved loop takes them through registers, and a chunk in parts would double a codebook's loads.
            return False
        return self._copies or bool(self.target.direct_load_bytes and self._matrices)

    def _scattering(self, chunking: Chunking) -> float:
        """Prices scattered activations. An async copy asks L2 anew for each line, however little of it is wanted."""
        lanes = min(matrix.k // matrix.k_per_lane for matrix in self._matrices)
        firsts = [span * chunking.span + first for span in range(_LINE) for first in chunking.firsts]
        own = (divmod(index, chunking.size) for index in range(_LINE // lanes))
        taken = [firsts[chunk * lanes + lane] + chunking.elements[at] for chunk, at in own for lane in range(lanes)]
        return _SCATTERING * (len({element // _LINE for element in taken}) - 1)

    def _quads(self, strategy: str) -> list[tuple[int, ...]]:
        """Returns the strides that a chunk may start with. A lane takes the vectors of a codebook whole."""
        if strategy == vector_table.__name__ and isinstance(self.structure.levels, Vectors):
            return [IN_ORDER[:2], INTERLEAVED[:2]]
        return [self._quad(strategy)]

    def _quad(self, strategy: str) -> tuple[int, ...]:
        """Returns the two strides that make the cheapest sets of four elements, judged on the first scale group."""
        costs: dict[tuple[int, ...], float] = {}
        for codes in _first_groups(self.format, self.target.selector_bits):
            try:
                made = _counted(codes, strategy)
            except IrregularError:
                if not costs:
                    raise
                continue
            if not (usable := [count for operands, count in made if operand_for(operands, self.use, self.target)]):
                raise IrregularError(f"its operands do not suit {self.use.regime} with {self.use.activations} here")
            costs[codes.chunking.strides[:2]] = min(usable) / codes.chunking.size + self._reordering(codes.chunking)
        return min(costs, key=costs.__getitem__)

    def _groups(self, quad: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Yields the strides of each part of a scale group that a lane could take."""
        rest = [stride for stride in NATURAL_ORDER if stride < self.structure.group_size and stride not in quad]
        for count in reversed(range(len(rest) + 1)):
            if self.use.regime == "prefill" and self.use.activations == CODES:
                yield from ((*quad, *kept) for kept in itertools.combinations(rest, count))
            elif 4 << count >= _SMALLEST_CHUNK:
                yield (*quad, *rest[:count])

    def _candidates(self, strategy: str, strides: tuple[int, ...]) -> Iterator[Candidate]:
        chunking = Chunking(self.structure.span, self.structure.group_size, strides)
        rescales = self.use.regime == "prefill" and self.use.activations == CODES
        if rescales and not any(fits_scale_groups(matrix, chunking) for matrix in self.target.matrices):
            return
        try:
            made = programs(self.format, strategy, strides, self.target.selector_bits)
        except IrregularError:
            return
        for alternative, program in enumerate(made):
            if (operand := operand_for(program.operands, self.use, self.target)) is None:
                continue
            cost = cost_of(program, operand, self.target, self.use.regime)
            using = self._using(program, operand) + self._copies * _HOLDING * cost.registers / chunking.size
            if math.isfinite(using + cost.total):
                plan = UnpackPlan(self.use.regime, operand, strategy, alternative, strides)
                plan = replace(plan, fuse_stage=self.use.fuse_stage or None, quads=self.use.quads or None)
                yield Candidate(plan, program, cost, cost.total + using + self._reordering(chunking))

    def _using(self, program: Program, operand: str) -> float:
        """Returns what the multiplication costs for each weight, where that depends on the candidate."""
        chunking, has_offset = program.chunking, program.offset is not None
        if self.use.quads:
            is_suited = self.target.dot(operand, quads=True) is not None
            converting = _CONVERTING * self.use.tokens * (operand not in ("i8", self.use.activations))
            scaling = quad_cost(operand, chunking.lane_group_size, self.use.tokens, self.target)
            return scaling + converting + self._excluded(program) if is_suited else math.inf
        if self.use.activations == "f32" and self.use.tokens > QUAD and not (program.scale or has_offset):
            # With nothing to scale, a long chunk would only spread each token's loads over more cache lines.
            return 0.0
        if self.use.regime == "decode":
            return self.use.tokens * multiply_cost(operand, chunking.lane_group_size, has_offset=has_offset)
        if self.use.activations != CODES:
            return self._excluded(program) + (self._scattering(chunking) if self._wants_lines else 0.0)
        fitting = [
            each for each in matrices_for(self.target, operand, self.use.matrix) if fits_scale_groups(each, chunking)
        ]
        has_exponents = operand in self.use.exponent_types and program.has_exponent_scale
        usable = (matrix for matrix in fitting if not matrix.scaled or has_exponents)
        return min((self._rescaled_steps(matrix, chunking, has_offset) for matrix in usable), default=math.inf)

    def _excluded(self, program: Program) -> float:
        packed = packed_operations(program.operands.words) if self.target.exclusive_feature else 0
        return _EXCLUSION * packed / program.chunking.size

    def _rescaled_steps(self, matrix: Matrix, chunking: Chunking, has_offset: bool) -> float:
        steps = math.ceil(self.use.tokens / matrix.tokens)
        operations_per_step = matrix.cycles / self.target.rates.vector_cycles * self.target.wave_size
        rescaling = 0 if matrix.scaled else matrix.tokens * (3 + has_offset) / chunking.group_size
        holding = _HOLDING_SUMS * matrix.accumulator.elements * (matrix.operand in LOW_BIT)
        return holding + steps * (rescaling + operations_per_step / (matrix.rows * matrix.k))

    def _reordering(self, chunking: Chunking) -> float:
        if self.use.activations == CODES or chunking.order == NATURAL_ORDER:
            return 0.0
        if self.use.fuse_stage:
            return _PERMUTING if chunking.order[3:] == NATURAL_ORDER[3:] else _WHOLE_GROUPS
        is_serial = self.use.regime == "prefill" and not self.target.has("grid_dependency_wait")
        return _REORDERING if is_serial else _OVERLAPPED_REORDERING


@functools.cache
def program_of(format: Format, plan: UnpackPlan, selector_bits: int) -> Program:
    """Builds the program that a plan stands for. Raises IrregularError if it stands for none."""
    structure = structure_of(format)
    strides, inside = plan.strides, sum(stride < structure.group_size for stride in plan.strides)
    is_chunk = len(set(strides)) == len(strides) and inside >= 2 and max(strides[:inside]) < structure.group_size
    if not is_chunk or any(stride < 1 or stride.bit_count() > 1 or structure.span % (2 * stride) for stride in strides):
        raise IrregularError(f"the strides {list(strides)} do not make a chunk of it")
    if plan.strategy not in STRATEGIES:
        raise IrregularError(f"there is no strategy '{plan.strategy}'")
    made = programs(format, plan.strategy, strides, selector_bits)
    if not 0 <= plan.alternative < len(made):
        raise IrregularError(f"{plan.strategy} has no alternative {plan.alternative} for it")
    return made[plan.alternative]
