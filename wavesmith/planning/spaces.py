"""The tiles that a matmul or attention can have, behind the one interface that legalize-tiles searches."""

from __future__ import annotations

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wavesmith.ir.graph.module import Launch
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.schedule import Field, shapes_loop, tile_fields
from wavesmith.planning.attention import estimates as attention_estimates
from wavesmith.planning.attention import plans as attention_plans
from wavesmith.planning.attention.splits import key_shape, splits_for
from wavesmith.planning.attention.tile import Tile, keys_of
from wavesmith.planning.attention.view import Attention, AttentionPlan, CachePlan
from wavesmith.planning.calls import AttentionCall, MatmulCall, count
from wavesmith.planning.matmul import decode, prefill, prefill_counts, ring, ring_estimates
from wavesmith.planning.matmul.ring_operands import ring_weights
from wavesmith.planning.matmul.ring_tile import RingTile
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan
from wavesmith.planning.problem import Pins, Problem, resident_workgroups
from wavesmith.planning.verdicts import Estimate, Plan, Refusal, ranked
from wavesmith.runtime.expression import evaluate
from wavesmith.targets.target import Target

_MOST_SPLITS = 16
# A second launch's cost is the least certain of all, so split-K must gain this many times the model's tolerance.
_SPLIT_TOLERANCES = 5
# A format that is slow to unpack can leave no tile with a short loop. The limit is then raised, as little as will do.
_LOOP_ALLOWANCES = (1, 2, 4, 8, 16, 64, math.inf)


class _Estimating(ABC):
    contraction: Matmul | Attention

    @property
    @abstractmethod
    def regime(self) -> str: ...

    @property
    def schedule(self) -> Mapping[str, Field]:
        """Every field that a schedule can pin on the launch's op."""
        return OPS[self.contraction.node.kind].schedule

    @property
    def fields(self) -> Sequence[str]:
        """The fields that a tile of this regime has, from the last to be blamed to the first."""
        return tile_fields(self.schedule, self.regime)

    @abstractmethod
    def estimate(self, plan: Plan) -> Estimate | Refusal: ...

    @abstractmethod
    def with_registers(self, estimate: Estimate, registers: int) -> Estimate:
        """Estimates a tile again, with the registers that its compiled code takes."""

    def again(self, estimate: Estimate) -> Estimate:
        """Estimates a tile that fits at this space's sizes. No hard limit depends on those."""
        again = self.estimate(estimate.plan)
        assert isinstance(again, Estimate)
        return again

    def as_compiled(self, found: Estimate) -> Estimate:
        """Estimates a tile at this space's sizes, with the registers that its trial found."""
        again = self.again(found)
        return self.with_registers(again, found.registers) if self.contraction.target.registers.readable else again


@dataclass(frozen=True)
class MatmulSpace(_Estimating):
    contraction: Matmul

    def at(self, sizes: Mapping[str, int]) -> MatmulSpace:
        return MatmulSpace(MatmulCall(self.contraction.launch, self.contraction.target, sizes=sizes))

    @property
    def plan(self) -> Plan:
        """The plan that the launch has."""
        kinds: dict[str, type[Plan]] = {"decode": DecodePlan, "prefill": PrefillPlan, "ring": RingPlan}
        return self.contraction.launch.require("tile", kinds[self.regime])

    @functools.cached_property
    def _unpacked(self) -> Unpacked:
        return Unpacked.of(self.contraction)

    @functools.cached_property
    def _problem(self) -> Problem:
        return self._unpacked.problem

    @property
    def regime(self) -> str:
        return self._unpacked.plan.regime

    @property
    def is_lossless(self) -> bool:
        return self._unpacked.pattern_unpack is not None

    @property
    def tolerance(self) -> float:
        return self.contraction.target.rates.tolerance

    @property
    def workload(self) -> str:
        matmul, tokens = self.contraction, f"a token count of {self._problem.tokens:,}"
        if not matmul.ids:
            return tokens + f" for each of {matmul.batch:,} matrices" * matmul.is_batched
        return f"{matmul.rows:,} choices of an expert, so {tokens} for each of {self._problem.groups:,}"

    def verdicts(self, pins: Pins) -> list[Estimate | Refusal]:
        """Estimates or refuses each tile. Split-K is tried only while all its workgroups would be resident at once."""
        if self.regime == "ring":
            problem, weights = self._problem, ring_weights(self.contraction, self._unpacked.program)
            return [ring_estimates.estimate(problem, weights, plan) for plan in ring.plans(problem, weights, pins)]
        for allowance in _LOOP_ALLOWANCES:
            problem = replace(self._problem, loop_allowance=allowance)
            verdicts, cu_count = self._verdicts(problem, pins), self.contraction.target.rates.cu_count
            fitting = ranked([each for each in verdicts if isinstance(each, Estimate)], self.tolerance)
            if fitting or shapes_loop(pins):
                break
        to_beat = fitting[0].cycles / (1 + _SPLIT_TOLERANCES * self.tolerance) if fitting else 0
        is_decided = "splits" in pins or pins.get("streamed") == "true" or any(map(_is_interleaved, fitting[:1]))
        if is_decided or to_beat < self._problem.combining_cycles(2):
            return verdicts
        room = min(cu_count * fitting[0].resident_workgroups // self.workgroups(fitting[0]), _MOST_SPLITS)
        if problem.fused_stage and problem.cost.rows_per_load > 1:
            # Weights that run along N want wide tiles, which only a split can make enough of.
            room = _MOST_SPLITS
        ways = ({**pins, "splits": 1 << step} for step in range(1, room.bit_length()))
        split = (each for way in ways for each in self._verdicts(problem, way))
        return verdicts + [each for each in split if isinstance(each, Estimate) and each.cycles < to_beat]

    def _verdicts(self, problem: Problem, pins: Pins) -> list[Estimate | Refusal]:
        if self.regime == "decode":
            return [decode.estimate(problem, plan) for plan in decode.plans(problem, pins)]
        return [prefill.estimate(problem, plan) for plan in prefill.plans(problem, pins)]

    def estimate(self, plan: Plan) -> Estimate | Refusal:
        if isinstance(plan, RingPlan):
            return ring_estimates.estimate(self._problem, ring_weights(self.contraction, self._unpacked.program), plan)
        if isinstance(plan, DecodePlan):
            return decode.estimate(self._problem, plan)
        assert isinstance(plan, PrefillPlan)
        return prefill.estimate(self._problem, plan)

    def with_registers(self, estimate: Estimate, registers: int) -> Estimate:
        problem, plan = replace(self._problem, registers=registers), estimate.plan
        assert isinstance(plan, DecodePlan | PrefillPlan)
        again = decode.estimate(problem, plan) if isinstance(plan, DecodePlan) else prefill.estimate(problem, plan)
        assert isinstance(again, Estimate)
        return again

    def most_workgroups(self, estimate: Estimate) -> int:
        """Counts the workgroups of the planned call or, if that is larger, of the smallest that the variant serves."""
        tiles = (math.ceil(count / estimate.plan.tile_m) for count in (self._fewest_tokens, self._problem.tokens))
        return max(self.workgroups(estimate), self.workgroups(estimate) * next(tiles) // next(tiles))

    @functools.cached_property
    def _fewest_tokens(self) -> int:
        matmul = self.contraction
        return matmul.launch.function.rows_range(matmul.node.type)[0] if matmul.has_one_matrix else 1

    def workgroups(self, estimate: Estimate) -> int:
        assert not isinstance(estimate.plan, AttentionPlan)
        return self._problem.workgroups(estimate.plan)

    def grid(self, estimate: Estimate) -> int:
        """Counts the workgroups that are launched. A route leaves some idle, and a ring's are persistent."""
        matmul, plan = self.contraction, estimate.plan
        routed = (matmul.experts + 1) * matmul.has_route
        tiles = math.ceil(matmul.rows / matmul.batch / matmul.tile_rows(plan.tile_m)) + routed
        tiles *= matmul.batch * math.ceil(matmul.n / plan.tile_n) * plan.splits
        if isinstance(plan, PrefillPlan) and plan.has_uneven_parts:
            return prefill_counts.grid(self._problem, plan)
        if not isinstance(plan, RingPlan):
            return tiles
        tile = RingTile(plan, matmul.target, ring_weights(matmul))
        is_even = plan.streamed and not plan.fixup
        return min(tiles, tile.stream_k(matmul.n, matmul.k).workgroups if is_even else tile.most_workgroups)

    def remarks(self, estimates: Sequence[Estimate], pins: Pins) -> list[str]:
        splits = estimates[0].plan.splits
        remark = f"k is split {splits} ways; a second launch adds the f32 parts in order and finishes them"
        if isinstance(plan := estimates[0].plan, RingPlan | PrefillPlan) and plan.streamed:
            remark = f"stream-K shares out k equally; a second launch adds a tile's f32 parts, at most {splits}"
        if isinstance(plan, PrefillPlan) and plan.split_tail:
            remark = f"if the last round is at most half full, its tiles are split up to {splits} ways, and added later"
        if isinstance(plan, RingPlan) and plan.fixup:
            remark = f"stream-K shares out the last round's tiles, in at most {splits} parts; the same launch adds them"
        return [remark] * (splits > 1) + self._on_sums(estimates[0])

    def _on_sums(self, best: Estimate) -> list[str]:
        if self._problem.accumulate != "f16":
            return []
        if isinstance(best.plan, PrefillPlan) and best.plan.accumulate == "f16":
            return ["sums are kept in f16, as the source allows"]
        return ["sums stay in f32, although the source allows f16: no instruction for this regime and chip has it"]


@dataclass(frozen=True)
class AttentionSpace(_Estimating):
    contraction: Attention
    tolerance = 0.0
    is_lossless = False

    def at(self, sizes: Mapping[str, int]) -> AttentionSpace:
        return AttentionSpace(AttentionCall(self.contraction.launch, self.contraction.target, sizes=sizes))

    @property
    def plan(self) -> Plan:
        """The plan that the launch has."""
        return self.contraction.launch.require("tile", AttentionPlan)

    @property
    def regime(self) -> str:
        return self.contraction.launch.require("unpack", CachePlan).regime

    @property
    def workload(self) -> str:
        sequences, queries = self.contraction.workload
        return f"{sequences:,} x {queries:,} queries over {keys_of(self.contraction):,} keys"

    def verdicts(self, pins: Pins) -> list[Estimate | Refusal]:
        plans = attention_plans.plans(self.contraction, self.regime, pins)
        return [attention_estimates.estimate(self.contraction, plan) for plan in plans]

    def estimate(self, plan: Plan) -> Estimate | Refusal:
        assert isinstance(plan, AttentionPlan)
        return attention_estimates.estimate(self.contraction, plan)

    def workgroups(self, estimate: Estimate) -> int:
        tile = Tile(self.contraction, _plan(estimate))
        return tile.workgroups * tile.splits

    def grid(self, estimate: Estimate) -> int:
        """Counts the workgroups that are launched. A ring's are persistent, one for each CU."""
        items = self._work_items(estimate)
        return min(items, self.contraction.target.rates.cu_count) if _plan(estimate).producers else items

    def _work_items(self, estimate: Estimate) -> int:
        """Each packed sequence may end in a partial tile of its own, and is split as if it had all the keys."""
        attention, plan, (sequences, each) = self.contraction, estimate.plan, self.contraction.workload
        if not attention.types.q_ends or attention.types.indices or not isinstance(attention, AttentionCall):
            return self.workgroups(estimate)
        queries = count(attention.types.q.shape[2:3], attention.sizes) or sequences * each
        tiles = (math.ceil(queries * attention.sharing / plan.tile_m) + sequences + 1) * attention.groups
        keys = count(key_shape(attention), attention.sizes) or keys_of(attention)
        return tiles * evaluate(splits_for(attention, _plan(estimate), tiles, keys), {})

    def most_workgroups(self, estimate: Estimate) -> int:
        return self.workgroups(estimate)

    def with_registers(self, estimate: Estimate, registers: int) -> Estimate:
        """Updates the occupancy alone. Splits and interleaving were chosen with the estimate, so its time stands."""
        resident = resident_workgroups(self.contraction.target, estimate.plan.waves, registers, estimate.lds_bytes)
        return replace(estimate, registers=registers, resident_workgroups=resident)

    def remarks(self, estimates: Sequence[Estimate], pins: Pins) -> list[str]:
        """Explains why the key loop is interleaved as it is, and what the other way would cost."""
        best, mode = estimates[0], _plan(estimates[0]).interleave
        if "interleave" in pins:
            return []
        other = next((self.again(each) for each in estimates if _plan(each).interleave != mode), None)
        if other:
            waves = (f"{_plan(each).waves * each.resident_workgroups} waves a CU" for each in (best, other))
            why = f"with {next(waves)}; the best tile with {_plan(other).interleave} has {next(waves)}"
            why += f" and about {other.registers} registers, and takes {other.cycles / best.cycles - 1:+.0%} cycles"
        elif _plan(best).producers and mode == "none":
            why = "since a latent stage is then released an iteration sooner"
        elif _plan(best).producers:
            why = "since a ring's softmax can run while its MMAs are in flight"
        elif self.regime == "decode":
            why = "since a decode step waits for memory, not for arithmetic"
        elif not self.contraction.target.rates.matrix_overlap:
            why = "since this chip's MMAs occupy its vector ALU, so pipelining would only cost registers"
        else:
            why = "since no tile fits the other way"
        return [f"interleave = {mode}, {why}"]


Space = MatmulSpace | AttentionSpace


def space_of(launch: Launch, target: Target, *, is_typical: bool = False) -> Space:
    if Attention.is_in(launch):
        return AttentionSpace(Attention(launch, target, is_typical))
    return MatmulSpace(Matmul(launch, target, is_typical))


def _is_interleaved(estimate: Estimate) -> bool:
    """Whether a tile's main loop is interleaved. The plans of such tiles include their own split-K candidates."""
    return isinstance(estimate.plan, PrefillPlan) and estimate.plan.interleaved


def _plan(estimate: Estimate) -> AttentionPlan:
    assert isinstance(estimate.plan, AttentionPlan)
    return estimate.plan
