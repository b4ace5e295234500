"""The objects that stand for tile IR's values during lowering, and the interface that a regime implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.kernel import Kernel, Lowered
from wavesmith.lowering.to_lane.memory import Address

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.synchronization import Synchronization
    from wavesmith.lowering.to_lane.unpack.codebook import Codebook


@dataclass(frozen=True)
class Registers:
    """A lane's part of a tile, in a form that a loop can carry."""

    name: str
    values: Sequence[Value]


@dataclass(frozen=True)
class Stage:
    """One stage of a buffer in LDS."""

    name: str
    address: Address
    phase: Value
    """How many times the buffer's stages have all been used before."""


@dataclass(frozen=True)
class Segment:
    """Iterations that get a loop of their own, such as those at a ragged end."""

    name: str
    count: int | Value
    first: int | Value = 0
    guarded: bool = True
    """Whether its accesses may reach past the end of a row or of the keys."""
    attributes: Mapping[str, Any] = field(default_factory=dict)
    is_reordered: bool = False
    """Whether `interleave` sets the order of its instructions, so that it takes no scheduling barriers."""
    unroll: int = 1
    """The iterations in each pass of the loop, of which there are `count`."""

    def starting(self, least: Value) -> Segment:
        """Returns the segment without the iterations before `least`."""
        first = least.at_least(self.first)
        return replace(self, first=first, count=(least.like(self.first) + self.count - first).at_least(0))


@dataclass(frozen=True)
class Iteration:
    segment: Segment
    local: Value
    """The iteration's number within its segment."""

    @property
    def number(self) -> Value:
        return self.local + self.segment.first


class Emitter(ABC):
    """Lowers the ops on one work item's tiles, each by the method of its name.

    Such a method takes the op and what stands for its operands. An operand in global memory stands as its name.
    """

    @property
    @abstractmethod
    def iterations(self) -> Value: ...

    def segments(self, depth: int) -> list[Segment]:
        """Divides the iterations into loops. `depth` is the fewest stages that any buffer has."""
        count = self.iterations
        return [Segment("iteration", count if count.constant is None else count.constant)]

    def begin(self, iteration: Iteration) -> None:  # noqa: B027
        """Builds what a whole wave must compute together, before any of the iteration's ops branches."""


@dataclass(frozen=True)
class WorkItem:
    """A tile, or one workgroup's part of a tile's iterations."""

    has_work: Value
    iterations_before: Value
    emitter: Callable[[], Emitter]
    items_before: Value | None = None


class Workgroup(ABC):
    """The kernel of one launch, while its program is lowered."""

    kernel: Kernel
    synchronization: Synchronization
    codebook: Codebook | None = None

    @property
    @abstractmethod
    def stage_bytes(self) -> Mapping[str, int]:
        """The bytes that the emitter writes into one stage of each buffer."""

    @abstractmethod
    def work_items(self) -> AbstractContextManager[WorkItem]:
        """Opens a loop over the workgroup's work items, or gives the only one."""

    @abstractmethod
    def prefetch(self) -> None:
        """Has the L2 cache fetch what the first work item reads first."""

    @abstractmethod
    def finish(self) -> list[Lowered]:
        """Ends the kernel, and returns its launch in order with any that prepares for it or combines its results."""
