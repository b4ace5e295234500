"""Work counted in bytes and operations, and the least time that a card needs for it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from wavesmith.tools.roofline.cards import Card

FORMAT_VERSION = 1
# For each score: scale it, take the maximum, exponentiate, and add it to the sum.
_SOFTMAX_INSTRUCTIONS = 4


@dataclass(frozen=True)
class Work:
    """A launch, or a part of a model. Every byte counts once, as if the caches were perfect and started empty."""

    name: str
    stored_bytes: float = 0
    fetched_bytes: float = 0
    """The bytes that are moved, counted in whole cache lines."""
    operations: float = 0
    """The multiplications and additions of its matmuls."""
    matrix_operand: str | None = None
    """The type in which matrix instructions do them. With none, they are among the vector instructions."""
    vector_instructions: float = 0
    """An estimate, summed over lanes."""

    def __add__(self, other: Work) -> Work:
        return Work(
            self.name,
            self.stored_bytes + other.stored_bytes,
            self.fetched_bytes + other.fetched_bytes,
            self.operations + other.operations,
            self.matrix_operand or other.matrix_operand,
            self.vector_instructions + other.vector_instructions,
        )

    def named(self, name: str) -> Work:
        return replace(self, name=name)

    @property
    def line_factor(self) -> float:
        return self.fetched_bytes / self.stored_bytes if self.stored_bytes else 1.0

    @property
    def intensity(self) -> float:
        """Operations a byte."""
        return self.operations / self.fetched_bytes if self.fetched_bytes else 0.0

    def limits(self, card: Card) -> dict[str, float]:
        """The seconds that it would take if only this one thing limited it."""
        return {
            "memory": self.fetched_bytes / card.memory_rate,
            "matrix": self.operations / card.matrix_rates[self.matrix_operand] if self.matrix_operand else 0.0,
            "vector": self.vector_instructions / card.vector_rate,
        }

    def bound(self, card: Card) -> str:
        limits = self.limits(card)
        return max(limits, key=limits.__getitem__)

    def seconds(self, card: Card) -> float:
        return max(self.limits(card).values())


@dataclass(frozen=True)
class Roofline:
    """Parts run one after another, so their times add."""

    subject: str
    card: Card
    parts: tuple[Work, ...]
    tokens: int
    notes: tuple[str, ...] = ()

    @property
    def total(self) -> Work:
        return sum(self.parts, Work("total"))

    @property
    def seconds(self) -> float:
        return sum(part.seconds(self.card) for part in self.parts)

    @property
    def bound(self) -> str:
        """The one under which most of the time is spent."""
        spent: dict[str, float] = {}
        for part in self.parts:
            spent[part.bound(self.card)] = spent.get(part.bound(self.card), 0) + part.seconds(self.card)
        return max(spent, key=spent.__getitem__)

    @property
    def tokens_per_second(self) -> float:
        return self.tokens / self.seconds

    @property
    def sharing_lines(self) -> Roofline:
        """This work with a line factor of 1."""
        return replace(self, parts=tuple(replace(part, fetched_bytes=part.stored_bytes) for part in self.parts))

    def to_json(self) -> dict[str, Any]:
        parts = [
            {"name": part.name, **_counts(part), "matrix_operand": part.matrix_operand}
            | {"limits": part.limits(self.card), "bound": part.bound(self.card), "seconds": part.seconds(self.card)}
            for part in self.parts
        ]
        ceiling = {"bound": self.bound, "seconds": self.seconds, "tokens_per_second": self.tokens_per_second}
        whole = {"subject": self.subject, "tokens": self.tokens, **_counts(self.total), **ceiling}
        return whole | {"parts": parts, "notes": list(self.notes)}


def _counts(work: Work) -> dict[str, float]:
    counts = ("stored_bytes", "fetched_bytes", "operations", "vector_instructions")
    return {name: round(getattr(work, name)) for name in counts} | {"line_factor": work.line_factor}


def merged(parts: Iterable[Work]) -> tuple[Work, ...]:
    """Adds up the parts that have the same name."""
    by_name: dict[str, Work] = {}
    for part in parts:
        by_name[part.name] = by_name.get(part.name, Work(part.name)) + part
    return tuple(by_name.values())


def streamed(size: float) -> Work:
    """Bytes that are read or written from end to end."""
    return Work("", size, size)


def rows_read(card: Card, rows: float, row_bytes: int) -> Work:
    """Rows that are each read on their own, as those of weights are."""
    return Work("", rows * row_bytes, rows * row_bytes * card.line_factor(row_bytes))


def experts_touched(experts: int, chosen: int, tokens: int) -> float:
    """The expected count, if each token takes `chosen` different experts at random."""
    return experts * (1 - math.pow(1 - min(chosen / experts, 1), tokens))


def keys_seen(
    queries: int, keys: int, *, causal: bool, window: int | None, chunk: int | None = None
) -> tuple[int, int]:
    """For one head of one sequence: the pairs of a query and a key that it sees, and the keys that any query sees."""
    if not (causal or chunk) or not keys:
        return queries * keys, keys
    window, chunk, first = min(window or keys, keys), min(chunk or keys, keys), max(keys - queries, 0)

    def pairs_in_chunk(count: int, size: int) -> int:
        growing = min(count, window)
        return growing * (growing + 1) // 2 + (count - growing) * window if causal else count * size

    def pairs_of_first(count: int) -> int:
        whole, rest = divmod(count, chunk)
        return whole * pairs_in_chunk(chunk, chunk) + pairs_in_chunk(rest, min(chunk, keys - whole * chunk))

    return pairs_of_first(keys) - pairs_of_first(first), min(keys - first // chunk * chunk, window + queries - 1)


def attention_arithmetic(scores: float, key_size: int, value_size: int, operand: str) -> Work:
    return Work("", 0, 0, 2 * scores * (key_size + value_size), operand, _SOFTMAX_INSTRUCTIONS * scores)
