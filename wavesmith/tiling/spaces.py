"""The tiles of a product's launch, as the one search in legalize-tiles sees them."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wavesmith.ir.attention import Attention, AttentionPlan, CachePlan
from wavesmith.ir.graph import Launch
from wavesmith.ir.matmul import Matmul
from wavesmith.ir.plans import DecodePlan, PrefillPlan, RingPlan
from wavesmith.ir.ring_matmul import ring_weights
from wavesmith.ir.unpacked import Unpacked
from wavesmith.targets.target import Target
from wavesmith.tiling import decode, prefill, ring, ring_estimates
from wavesmith.tiling.attention import estimates as attention_estimates
from wavesmith.tiling.attention import plans as attention_plans
from wavesmith.tiling.attention.tile import Tile
from wavesmith.tiling.problem import Estimate, Pins, Problem, Refusal, ranked, resident_workgroups

_MOST_SPLITS = 16
# The cost of a second launch is the least certain of all, so it must promise this many times the target's doubt.
_SPLIT_DOUBTS = 5


@dataclass(frozen=True)
class MatmulSpace:
    product: Matmul

    @functools.cached_property
    def _unpacked(self) -> Unpacked:
        return Unpacked.of(self.product)

    @functools.cached_property
    def _problem(self) -> Problem:
        return self._unpacked.problem

    @property
    def regime(self) -> str:
        return self._unpacked.plan.regime

    @property
    def is_lossless(self) -> bool:
        return self._unpacked.splice is not None

    @property
    def fields(self) -> Sequence[str]:
        return {"decode": decode.FIELDS, "prefill": prefill.FIELDS, "ring": ring.FIELDS}[self.regime]

    @property
    def doubt(self) -> float:
        return self.product.target.rates.doubt

    @property
    def workload(self) -> str:
        each = f" for each of {self._problem.groups:,} experts" * bool(self.product.ids)
        return f"a token count of {self._problem.tokens:,}{each}"

    def verdicts(self, pins: Pins) -> list[Estimate | Refusal]:
        """Splits of k are weighed only while all their workgroups would be resident at once."""
        if self.regime == "ring":
            problem, weights = self._problem, ring_weights(self.product)
            return [ring_estimates.estimate(problem, weights, plan) for plan in ring.plans(problem, weights, pins)]
        verdicts, units = self._verdicts(pins), self.product.target.rates.units
        fitting = ranked([each for each in verdicts if isinstance(each, Estimate)], self.doubt)
        to_beat = fitting[0].cycles / (1 + _SPLIT_DOUBTS * self.doubt) if fitting else 0
        if "splits" in pins or to_beat < self._problem.combining_cycles(2):
            return verdicts
        room = min(units * fitting[0].resident_workgroups // self.workgroups(fitting[0]), _MOST_SPLITS)
        split = (each for step in range(1, room.bit_length()) for each in self._verdicts({**pins, "splits": 1 << step}))
        return verdicts + [each for each in split if isinstance(each, Estimate) and each.cycles < to_beat]

    def _verdicts(self, pins: Pins) -> list[Estimate | Refusal]:
        if self.regime == "decode":
            return [decode.estimate(self._problem, plan) for plan in decode.plans(self._problem, pins)]
        return [prefill.estimate(self._problem, plan) for plan in prefill.plans(self._problem, pins)]

    def with_registers(self, estimate: Estimate, registers: int) -> Estimate:
        """The same tile, now that its code is known to take so many."""
        problem, plan = replace(self._problem, registers=registers), estimate.plan
        assert isinstance(plan, DecodePlan | PrefillPlan)
        again = decode.estimate(problem, plan) if isinstance(plan, DecodePlan) else prefill.estimate(problem, plan)
        assert isinstance(again, Estimate)
        return again

    def most_workgroups(self, estimate: Estimate) -> int:
        """For the call that it is planned for or, if that is larger, the smallest that the variant serves."""
        tiles = (math.ceil(count / estimate.plan.tile_m) for count in (self._fewest_tokens, self._problem.tokens))
        return max(self.workgroups(estimate), self.workgroups(estimate) * next(tiles) // next(tiles))

    @functools.cached_property
    def _fewest_tokens(self) -> int:
        return 1 if self.product.ids else self.product.launch.function.rows_range(self.product.node.type)[0]

    def workgroups(self, estimate: Estimate) -> int:
        assert not isinstance(estimate.plan, AttentionPlan)
        return self._problem.workgroups(estimate.plan)

    def remarks(self, estimates: Sequence[Estimate], pins: Pins) -> list[str]:
        splits = estimates[0].plan.splits
        remark = f"k is split {splits} ways; a second launch adds the f32 parts in order and finishes them"
        if isinstance(plan := estimates[0].plan, RingPlan) and plan.streamed:
            remark = f"k is streamed in equal shares; a second launch adds a tile's f32 parts, at most {splits}"
        return [remark] * (splits > 1) + self._on_sums(estimates[0])

    def _on_sums(self, best: Estimate) -> list[str]:
        if self._problem.accumulate != "f16":
            return []
        if isinstance(best.plan, PrefillPlan) and best.plan.accumulate == "f16":
            return ["sums are kept in f16, as the source allows"]
        return ["sums stay in f32, although the source allows f16: no instruction for this regime and chip has it"]


@dataclass(frozen=True)
class AttentionSpace:
    product: Attention
    fields = attention_plans.FIELDS
    doubt = 0.0
    is_lossless = False

    @property
    def regime(self) -> str:
        return self.product.launch.require("unpack", CachePlan).regime

    @property
    def workload(self) -> str:
        sequences, queries = self.product.workload
        return f"{sequences:,} x {queries:,} queries"

    def verdicts(self, pins: Pins) -> list[Estimate | Refusal]:
        plans = attention_plans.plans(self.product, self.regime, pins)
        return [attention_estimates.estimate(self.product, plan) for plan in plans]

    def workgroups(self, estimate: Estimate) -> int:
        return Tile(self.product, _plan(estimate)).workgroups * _plan(estimate).splits

    def most_workgroups(self, estimate: Estimate) -> int:
        return self.workgroups(estimate)

    def with_registers(self, estimate: Estimate, registers: int) -> Estimate:
        """Its splits and its interleaving were chosen together with its residency, so its time is not weighed again."""
        resident = resident_workgroups(self.product.target, estimate.plan.waves, registers, estimate.lds_bytes)
        return replace(estimate, registers=registers, resident_workgroups=resident)

    def remarks(self, estimates: Sequence[Estimate], pins: Pins) -> list[str]:
        """Why the key loop is interleaved as it is, and what the other way would cost."""
        best, mode = estimates[0], _plan(estimates[0]).interleave
        if "interleave" in pins:
            return []
        other = next((each for each in estimates if _plan(each).interleave != mode), None)
        if other:
            waves = (f"{_plan(each).waves * each.resident_workgroups} waves a unit" for each in (best, other))
            why = f"with {next(waves)}; the best tile with {_plan(other).interleave} has {next(waves)}"
            why += f" and about {other.registers} registers, and takes {other.cycles / best.cycles - 1:+.0%} cycles"
        elif self.regime == "decode":
            why = "since a decode step waits for memory, not for arithmetic"
        elif not self.product.target.rates.matrix_overlap:
            why = "since this chip's matrix steps occupy its vector unit, so pipelining would only cost registers"
        else:
            why = "since no tile fits the other way"
        return [f"interleave = {mode}, {why}"]


Space = MatmulSpace | AttentionSpace


def space_of(launch: Launch, target: Target, *, is_typical: bool = False) -> Space:
    if Attention.is_in(launch):
        return AttentionSpace(Attention(launch, target, is_typical))
    return MatmulSpace(Matmul(launch, target, is_typical))


def _plan(estimate: Estimate) -> AttentionPlan:
    assert isinstance(estimate.plan, AttentionPlan)
    return estimate.plan
