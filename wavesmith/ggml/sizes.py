"""Works out which of a run's sizes can stay run-time dimensions, and the conditions under which its kernel is right.

Every size starts as a variable. Ops say which must be equal, and which they need as numbers. So a token count that
happens to equal a count of heads stays apart from it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from wavesmith.ggml.runs import AXES, Run, numbers_of
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

Size = int | str
Shape = tuple[Size, ...]


class Condition(NamedTuple):
    left: Expression
    right: Expression
    is_equation: bool = True
    """Otherwise the left is at most the right."""

    def holds(self, numbers: dict[str, int]) -> bool:
        left, right = (expression.evaluate(side, numbers) for side in (self.left, self.right))
        return left == right if self.is_equation else left <= right


def multiple_of(value: Expression, step: int) -> Condition:
    return Condition(expression.mul(expression.div(value, step), step), value)


class Sizes:
    def __init__(self, run: Run) -> None:
        self.numbers = numbers_of(run)
        self._parents = {name: name for tensor in run for name in map(tensor.size_name, range(AXES))}
        self._fixed: set[str] = set()
        self._loose: set[str] = set()
        self._derived: dict[Expression, str] = {}
        self._conditions: dict[Condition, None] = {}
        self.changes = 0
        """It grows with each discovery that could change a kernel's text."""

    def of(self, name: str) -> Size:
        root = self._root(name)
        return self.numbers[root] if root in self._fixed else root

    def peek(self, size: Expression) -> int:
        """Returns a size's value in this call. What is decided by it needs a condition."""
        return expression.evaluate(size, self.numbers)

    def fix(self, size: Size) -> int:
        if isinstance(size, str) and (root := self._root(size)) not in self._fixed:
            self._fixed.add(root)
            self.changes += 1
        return self.peek(size)

    def unite(self, a: Size, b: Size) -> bool:
        """Tells whether two sizes are equal, and makes that a condition. If they are not, both are fixed."""
        if isinstance(a, int) or isinstance(b, int) or self.peek(a) != self.peek(b):
            return self.fix(a) == self.fix(b)
        a, b = self._root(a), self._root(b)
        if a != b:
            self._parents[b] = a
            self._fixed |= {a} if b in self._fixed else set()
            self.changes += 1
        return True

    def derived(self, value: Expression) -> Size:
        """Returns a run-time dimension that is computed from the run's numbers."""
        if isinstance(value, int):
            return value
        if value not in self._derived:
            name = self._derived[value] = f"n{len(self.numbers)}"
            self.numbers[name], self._parents[name] = self.peek(value), name
            self._loose.add(name)
        return self.of(self._derived[value])

    def loosen(self, names: Iterable[str]) -> None:
        """Lets sizes vary that no parameter has: those that a dimension is derived from, or that ggml derives."""
        self._loose.update(names)

    def require(self, condition: Condition) -> bool:
        """Tells whether a condition holds in this call, and if so asks it of all."""
        if holds := condition.holds(self.numbers):
            self._conditions[condition] = None
        return holds

    def fix_all_but(self, kept: Iterable[Size]) -> None:
        roots = {self._root(name) for name in (*kept, *self._loose) if isinstance(name, str)}
        for name in self._parents:
            if self._root(name) not in roots:
                self.fix(name)

    @property
    def definitions(self) -> dict[str, Expression]:
        return {name: value for value, name in self._derived.items()}

    @property
    def conditions(self) -> list[Condition]:
        equations = (Condition(name, self.of(name)) for name in self._parents if self.of(name) != name)
        return [*equations, *self._conditions]

    def _root(self, name: str) -> str:
        while self._parents[name] != name:
            name = self._parents[name]
        return name
