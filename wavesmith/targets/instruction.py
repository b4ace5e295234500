"""How a target spells a lane op, and how its matrix instructions lay their operands over the lanes."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Instruction:
    """A call of an LLVM intrinsic, and of the HIP builtin that stands for it.

    An argument is an integer, `3:i16` for a short one, `true`, `false`, or `$n` for the op's n-th operand. `$n:type`
    first reinterprets the operand's bits, and `*n` passes its entries one by one.
    """

    intrinsic: str
    arguments: tuple[str, ...]
    builtin: str
    returns_struct: bool
    register: str
    """If set there is no call, only empty inline assembly that holds the operand in a register of this class."""
    assembly: str
    """If set there is no call, only this statement."""
    flushes: bool
    """Whether it reads subnormal operands as zero."""
    constraints: tuple[str, ...] = ()
    """The constraints of inline assembly, result first. With operands and no result, it is taken to touch memory."""
    builtin_takes: int | None = None
    """How many of the arguments, if the builtin takes only the first."""

    @staticmethod
    def from_data(data: dict[str, Any]) -> Instruction:
        intrinsic, arguments, builtin, register, assembly = (
            data.get(key, "") for key in ("intrinsic", "arguments", "builtin", "register", "assembly")
        )
        returns_struct, flushes = (data.get(flag, False) for flag in ("returns_struct", "flushes"))
        names, constraints = tuple(arguments.split()), tuple(data.get("constraints", "").split())
        rest = returns_struct, register, assembly, flushes, constraints, data.get("builtin_takes")
        return Instruction(intrinsic, names, builtin, *rest)


@dataclass(frozen=True)
class Layout:
    """Which entry of a matrix each lane holds in each element of its operand.

    Every bit of the lane number and of the element number, lowest first, adds a step along one
    axis: `k8` adds 8 to k. A lane bit written `-` adds nothing, so those lanes repeat the others.
    """

    lane: tuple[str, ...]
    element: tuple[str, ...]

    @staticmethod
    def from_text(text: str) -> Layout:
        lane, element = text.split("|")
        return Layout(tuple(lane.split()), tuple(element.split()))

    @functools.cached_property
    def elements(self) -> int:
        return 1 << len(self.element)

    def extent(self, axis: str) -> int:
        return 1 << sum(step[0] == axis for step in self.lane + self.element)

    def by_lane(self, axis: str) -> tuple[int, ...]:
        """Each lane's place along the axis."""
        return _places(self.lane, axis)

    def by_element(self, axis: str) -> tuple[int, ...]:
        """What each element adds to its lane's place along the axis."""
        return _places(self.element, axis)


@functools.cache
def _places(steps: tuple[str, ...], axis: str) -> tuple[int, ...]:
    return tuple(
        sum(int(step[1:]) for bit, step in enumerate(steps) if step[0] == axis and number >> bit & 1)
        for number in range(1 << len(steps))
    )


@functools.cache
def ranks(places: tuple[int, ...]) -> tuple[int, ...]:
    """The places renumbered 0, 1, 2 and so on, in their order."""
    distinct = sorted(set(places))
    return tuple(distinct.index(place) for place in places)


@dataclass(frozen=True)
class Matrix:
    """D[i, j] = C[i, j] + the sum over k of A[i, k] * B[j, k], computed by one wave."""

    name: str
    operand: str
    cycles: float
    a: Layout
    b: Layout
    accumulator: Layout
    scaled: bool
    """Whether each lane also gives, for A and for B, an E8M0 scale for its elements."""
    waves: int
    """If more than one, that many issue it together, B lies in LDS, and the MMAs run asynchronously."""
    assembly: str
    """The mnemonic of such an instruction, for `n` columns."""
    flushes: bool = False
    """Whether it reads subnormal operands as zero."""
    halves_per_sum: int = 0
    """The halves of a register that a sum takes in `mma_NAME_f16`, its form that sums in f16. 0 if it has none."""
    truncates_sums: bool = False
    """Whether it adds with far fewer bits than f32 has, so that only short sums may be left to it."""
    is_transposed: bool = False
    """Whether the weights take the other side than they do as a rule."""

    @staticmethod
    def from_data(name: str, data: dict[str, Any]) -> Matrix:
        b = data.get("b", data["a"].replace("i", "j"))
        a, b, accumulator = map(Layout.from_text, (data["a"], b, data["accumulator"]))
        rest = data.get("scaled", False), data.get("waves", 1), data.get("assembly", "")
        forms = data.get("flushes", False), data.get("halves_per_sum", 0), data.get("truncates_sums", False)
        return Matrix(name, data["operand"], data["cycles"], a, b, accumulator, *rest, *forms)

    @functools.cached_property
    def transposed(self) -> Matrix:
        """The instruction with a lane accumulating the tokens that it supplies, if its two sides are alike."""
        return replace(self, is_transposed=self.rows == self.tokens)

    @functools.cached_property
    def weight_axis(self) -> Literal["i", "j"]:
        """The axis of the weights: as a rule, that on which a lane sums the rows that it has the scales of."""
        return "j" if (self.b.by_lane("j") == self.accumulator.by_lane("j")) != self.is_transposed else "i"

    @functools.cached_property
    def token_axis(self) -> Literal["i", "j"]:
        return "i" if self.weight_axis == "j" else "j"

    @functools.cached_property
    def weights(self) -> Layout:
        return self.b if self.weight_axis == "j" else self.a

    @functools.cached_property
    def activations(self) -> Layout:
        return self.a if self.weight_axis == "j" else self.b

    @functools.cached_property
    def rows(self) -> int:
        return self.accumulator.extent(self.weight_axis)

    @functools.cached_property
    def tokens(self) -> int:
        return self.accumulator.extent(self.token_axis)

    @functools.cached_property
    def k(self) -> int:
        return self.a.extent("k")

    @functools.cached_property
    def rows_per_lane(self) -> int:
        return len(set(self.weights.by_element(self.weight_axis)))

    @functools.cached_property
    def summed_rows(self) -> int:
        """The rows that a lane accumulates."""
        return len(set(self.accumulator.by_element(self.weight_axis)))

    @functools.cached_property
    def supplied_ranks(self) -> tuple[int, ...]:
        """For each lane, where the rows that it supplies come, in an order that keeps each lane's sums together."""
        axis = self.weight_axis
        firsts, steps = (sorted(set(by(axis))) for by in (self.accumulator.by_lane, self.accumulator.by_element))
        order = [first + step for first in firsts for step in steps]
        return tuple(order.index(row) // self.rows_per_lane for row in self.weights.by_lane(axis))

    @functools.cached_property
    def k_per_lane(self) -> int:
        return self.activations.elements

    @functools.cached_property
    def k_together(self) -> int:
        """The count of a lane's elements that are neighbours along k."""
        places = self.activations.by_element("k")
        return next((count for count, place in enumerate(places) if place != count), len(places))

    @functools.cached_property
    def weight_sources(self) -> tuple[tuple[int, int], ...]:
        """For each element of a lane's weight operand: which of the lane's rows it is in, and which of its k."""
        rows, ks = (ranks(self.weights.by_element(axis)) for axis in (self.weight_axis, "k"))
        return tuple(zip(rows, ks, strict=True))

    @functools.cached_property
    def repeat_distance(self) -> int:
        """How far apart the lanes are that must hold the same operands; 0 if none must."""
        return 1 << self.weights.lane.index("-") if "-" in self.weights.lane else 0
