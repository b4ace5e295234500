"""Lane IR: what one lane of a wave executes, in ops that are the same on every target."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mlir import ir

from wavesmith.ir.lane.builder import NAME, Builder
from wavesmith.ir.lane.value import F32, GLOBAL, I16, I32, I64, SHARED, Operand, Type, Value
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

Scaled = tuple[Sequence[Value], Value]
"""A lane's words of an operand of a scaled MMA, with their E8M0 scale."""


def distances_within(lanes: int) -> list[int]:
    """Returns the bits in which the lane ids of an aligned group of `lanes` lanes differ."""
    return [1 << step for step in range(lanes.bit_length() - 1)]


class Lane(Builder):
    """The builder of a kernel's body, with the ops of the `lane` dialect."""

    def __init__(self, block: Any, target: Target) -> None:
        super().__init__(block)
        self.target = target
        self.wave_size = target.wave_size
        self.thread = self.position("gpu.thread_id").named("thread")
        self.workgroup = self.position("gpu.block_id").named("workgroup")
        self.id = (self.thread % self.wave_size).named("lane")
        self.wave = self.uniform(self.thread // self.wave_size).named("wave")
        self._waits: list[Any] = []
        self.grid_dependency_wait()

    def grid_dependency_wait(self) -> None:
        """Moves the wait for earlier launches to this point. Nothing before it may read or write global memory."""
        for op in self._waits:
            op.erase()
        if self.target.has("grid_dependency_wait"):
            self._waits = [self.emit(name, []) for name in ("lane.grid_dependency_wait", "lane.launch_dependents")]

    def launch_dependents_early(self) -> None:
        """Lets the next launch start, and prefetch, even while this short one still waits for the one before."""
        if self._waits:
            self._waits[1].move_before(self._waits[0])

    def launch_dependents_last(self) -> None:
        """Keeps the next launch back until this one ends. Its workgroups would pile up on the first CUs to be free."""
        if self._waits:
            self._waits.pop().erase()

    def value(self, operand: Operand) -> Value:
        return operand if isinstance(operand, Value) else self.constant(operand)

    def uniform(self, value: Value) -> Value:
        return self.pure("lane.uniform", I32, value) if self.target.has("uniform") else value

    def shared(self, size: int, name: str = "lds", **attributes: int) -> Value:
        """Returns the base of the region of LDS that has this name."""
        return self.pure("lane.shared", SHARED, bytes=size, **attributes, **{NAME: name})

    def read_table(self, table: Sequence[int], index: Value) -> Value:
        """Reads `table[index]` from constant memory, which suits a long table of 32-bit integers."""
        return self.read(self.table(table) + (index * 4).to(I64), I32, 4)

    def table(self, table: Sequence[int]) -> Value:
        """Returns the address of 32-bit integers in constant memory, which is a multiple of 16."""
        words = ir.DenseI32ArrayAttr.get([(word + 2**31) % 2**32 - 2**31 for word in table])
        return self.pure("lane.table", GLOBAL, words=words)

    def load_transposed(self, pointer: Value) -> list[Value]:
        return self.effect("lane.load_transposed", I16.times(4), pointer).bitcast(I32.times(2)).entries()

    def barrier(self) -> None:
        """Waits for the workgroup, whose LDS writes are then visible. Global loads stay in flight."""
        self.emit("gpu.barrier", [])

    def wave_barrier(self) -> None:
        """Orders the memory accesses of a wave's lanes: each lane then sees what the others wrote before it."""
        self.emit("lane.wave_barrier", [])

    def sched_barrier(self, *, whole: bool = False) -> None:
        """Stops the instruction scheduler from moving loads across this point, or with `whole` all that it can."""
        if whole and self.target.has("sched_barrier_whole"):
            self.emit("lane.sched_barrier", [], form="whole")
        elif self.target.has("sched_barrier"):
            self.emit("lane.sched_barrier", [])

    def optimization_barrier(self, value: Value) -> Value:
        """Forces a value to be computed by this point, since a `sched_barrier` holds back only ops with effects."""
        if not self.target.has("optimization_barrier_f32"):
            return value
        return self.effect("lane.optimization_barrier_f32", F32, value)

    def computed_here(self, value: Value) -> Value:
        """An `optimization_barrier` that also works on a target which has one only for integers."""
        if self.target.has("optimization_barrier_f32") or not self.target.has("optimization_barrier_i32"):
            return self.optimization_barrier(value)
        return self.effect("lane.optimization_barrier_i32", I32, value.bitcast(I32)).bitcast(F32)

    def approximate(self, function: str, value: Value) -> Value:
        return self.pure("lane.approximate", F32, value, form=function)

    def dot(self, operand: str, a: Value, b: Value, accumulator: Value) -> Value:
        if operand == "f32":
            return a.bitcast(F32).fma(b.bitcast(F32), accumulator)
        return self.pure("lane.dot", accumulator.type, a, b, accumulator, form=operand)

    def mma(self, step: Matrix, weights: Sequence[Value], activations: Sequence[Value], accumulator: Value) -> Value:
        a, b = (weights, activations) if step.weight_axis == "i" else (activations, weights)
        form = f"{step.name}_f16" if accumulator.type.scalar == "f16" else step.name
        return self.pure("lane.mma", accumulator.type, self.vector(a), self.vector(b), accumulator, form=form)

    def quad_dots(self, operand: str, own: Sequence[Value], shared: Sequence[Value]) -> list[Value]:
        """Returns the dot products of a lane's `own` words with the `shared` ones of each lane of its quad."""
        size, sums = (1, self.constant(0, I32.times(4))) if operand == "i8" else (2, self.constant(0, F32.times(4)))
        for first in range(0, len(own), size):
            a, b = (self.vector(words[first : first + size]) for words in (shared, own))
            sums = self.pure("lane.mma", sums.type, a, b, sums, form=f"quad_{operand}")
        return sums.entries()

    def scaled_mma(self, step: Matrix, weights: Scaled, activations: Scaled, accumulator: Value) -> Value:
        sides = (weights, activations) if step.weight_axis == "i" else (activations, weights)
        a, b = (self.vector([*words, *[self.constant(0)] * (8 - len(words))]) for words, _ in sides)
        return self.pure(
            "lane.scaled_mma", accumulator.type, a, b, accumulator, *(scale for _, scale in sides), form=step.name
        )

    def in_any_lane(self, condition: Value) -> Value:
        """Whether the condition holds in any lane. A branch on that is taken by the whole wave, and masks no lane."""
        return self.effect("lane.ballot", Type(f"i{self.wave_size}"), condition).compare("!=", 0)

    def ballot(self, condition: Value) -> Value:
        """Returns a bit for each lane. A branch shares the result from before it, if it was asked for there too."""
        return self.pure("lane.ballot", Type(f"i{self.wave_size}"), condition)

    def count_bits(self, bits: Value) -> Value:
        return self.pure("llvm.intr.ctpop", bits.type, bits).to(I32)

    def count_lanes(self, condition: Value) -> Value:
        return self.count_bits(self.ballot(condition))

    def from_lane(self, value: Value, source: Value) -> Value:
        """Returns the word of the lane with this id, on which all lanes must agree."""
        return self.pure("lane.fetch", I32, value, source, form="by_id")

    def exchange(self, value: Value, form: str) -> Value:
        return self.pure("lane.exchange", I32, value.bitcast(I32), form=form).bitcast(value.type)

    def across(self, value: Value, distance: int) -> Value:
        """Returns the value of the lane whose id differs from this one's in the bit `distance`."""
        if self.target.has(f"exchange_across_{distance}"):
            return self.exchange(value, f"across_{distance}")
        return self.pure("lane.fetch", I32, value.bitcast(I32), (self.id ^ distance) * 4).bitcast(value.type)

    def combine(self, value: Value, distances: Iterable[int], function: Callable[[Value, Value], Value]) -> Value:
        """Reduces over the lanes whose ids differ only in the bits `distances`. Each of them gets the result."""
        for distance in distances:
            value = function(value, self.across(value, distance))
        return value

    def group_sum(self, value: Value, lanes: int) -> Value:
        """Sums over each aligned group of `lanes` lanes, and leaves the sum in the group's last lane."""
        for distance in distances_within(lanes):
            form = f"below_{distance}"
            value += self.exchange(value, form) if self.target.has(f"exchange_{form}") else self.across(value, distance)
        return value

    def selectors(self, choices: Sequence[int]) -> int:
        """Returns the operand of `permute` that picks these four bytes."""
        return sum(choice << self.target.selector_bits * place for place, choice in enumerate(choices))

    def permute(self, low: Value, high: Value, selectors: Operand) -> Value:
        """Picks four of the eight bytes of two words. The selectors lie the target's `selector_bits` apart."""
        form = "bytes" if self.target.selector_bits == 8 else "nibbles"
        return self.pure("lane.permute", I32, low, high, self.value(selectors), form=form)

    def rotate_right(self, word: Value, amount: Value) -> Value:
        return self.pure("llvm.intr.fshr", I32, word, word, amount)

    def lookup(self, table: Sequence[int], index: Value) -> Value:
        """Computes `table[index]` in a few operations and with no memory, for a short table of 32-bit integers.

        A table of one entry gives it for any index.
        """
        if index.constant is not None:
            return self.constant(table[min(index.constant, len(table) - 1)])
        first, size = table[0], len(table)
        if _is_linear(table):
            return index * (table[1 % size] - first) + first
        periods = (period for period in range(2, size) if size % period == 0)
        for period in sorted(periods, key=lambda period: (not _is_linear(table[:period]), -period)):
            rises = [entry - first for entry in table[::period]]
            if all(entry == table[place % period] + rises[place // period] for place, entry in enumerate(table)):
                return self.lookup(table[:period], index % period) + self.lookup(rises, index // period)
        least = min(table)
        unit = math.gcd(*(entry - least for entry in table))
        width = ((max(table) - least) // unit).bit_length()
        if width * size <= 32:
            packed = sum((entry - least) // unit << width * place for place, entry in enumerate(table))
            return self.constant(packed).bits(index * width, width) * unit + least
        half = size // 2
        return (index < half).select(self.lookup(table[:half], index), self.lookup(table[half:], index - half))


def _is_linear(table: Sequence[int]) -> bool:
    return len({later - earlier for earlier, later in itertools.pairwise(table)}) <= 1
