"""Programs on 32-bit words. One program serves every chunk of a span; only its constants vary.

Where a format depends on the row, "by chunk" means the chunks of each row of its period, one row after another.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

EVERY_BYTE = 0x01010101
ALL_BITS = 0xFFFFFFFF
_WIDEST = 16


@dataclass(frozen=True)
class Constant:
    values: tuple[int, ...]
    """The value for each chunk, or a single one if all chunks agree."""


@dataclass(frozen=True)
class Fetch:
    """`size` bytes of the span, zero-extended."""

    offsets: tuple[int, ...]
    """The offset for each chunk, or a single one if all chunks agree."""
    size: int


@dataclass(frozen=True)
class Entries:
    """A table of constants, in LDS or with an entry in each lane's registers. Only an `entry` takes it."""

    data: bytes
    size: int
    """The bytes of an entry: 4, 8 or 16."""
    in_registers: bool = False

    @staticmethod
    def of(rows: NDArray[Any], *, in_registers: bool = False) -> Entries:
        return Entries(rows.tobytes(), rows[0].nbytes, in_registers)

    @property
    def words(self) -> NDArray[np.uint32]:
        """The table as [entries, words]."""
        return np.frombuffer(self.data, "<u4").reshape(-1, self.size // 4)

    @property
    def index_shift(self) -> int:
        """An index, shifted left by this, is an entry's offset in LDS, or the address of the lane that holds it."""
        return 2 if self.in_registers else self.size.bit_length() - 1

    def read(self, address: Word) -> list[Word]:
        return [Apply("entry", (self, address, constant(word))) for word in range(self.size // 4)]


@dataclass(frozen=True)
class Apply:
    """An operation on words.

    `op` is `and`, `or`, `xor`, `add`, `sub`, `mul`, `shl`, `shr`, `rotate` (right), `choose` (condition, then,
    otherwise), `permute` (low, high, selectors), `sub_f16` (on both halves), `count_ones`, `entry` (table, address,
    which of its words), `average` (of two words' bytes, rounded up where a third's is odd), or one of
    `convert.WIDENINGS`.
    """

    op: str
    operands: tuple[Word, ...]
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.op, self.operands)))

    def __hash__(self) -> int:
        """The hash is kept, since words nest deeply and are looked up often."""
        return self._hash


Word = Constant | Fetch | Entries | Apply


def by_chunk(values: Iterable[int]) -> tuple[int, ...]:
    values = tuple(values)
    return values[:1] if len(set(values)) == 1 else values


def in_row(values: tuple[int, ...], row: int, period: int) -> tuple[int, ...]:
    """Picks, from values by chunk, those for one row of the period."""
    count = len(values) // period
    return by_chunk(values[row * count : (row + 1) * count]) if count else values


def constant(values: int | Iterable[int]) -> Constant:
    return Constant((values,) if isinstance(values, int) else by_chunk(values))


def apply(op: str, *operands: Word | int) -> Word:
    words = tuple(constant(operand) if isinstance(operand, int) else operand for operand in operands)
    neutral = {"and": ALL_BITS, "mul": 1}.get(op, 0)
    if len(words) == 2 and words[1] == Constant((neutral,)) and not op.startswith("widen"):
        return words[0]
    if op == "xor" and isinstance(inner := words[0], Apply) and inner.op == "xor" and inner.operands[1] == words[1]:
        return inner.operands[0]
    return Apply(op, words)


def spare_bytes(table: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Returns what the byte selectors 8 to 15 pick: the odd entries' signs, a zero, and all ones."""
    signs = (table[..., 1::2] >> 7) * np.uint8(0xFF)
    return np.concatenate([signs, np.broadcast_to(np.array([0, 0xFF, 0xFF, 0xFF], np.uint8), signs.shape)], axis=-1)


def reachable(words: Sequence[Word]) -> list[Word]:
    """Returns the words and all that they are made from, each once, operands first."""
    found: dict[Word, None] = {}

    def visit(word: Word) -> None:
        if word not in found:
            for operand in word.operands if isinstance(word, Apply) else ():
                visit(operand)
            found[word] = None

    for word in words:
        visit(word)
    return list(found)


def operations(words: Sequence[Word]) -> int:
    """Counts the vector instructions that compute the words. Every target can mask and merge in one."""
    applied = [word for word in reachable(words) if isinstance(word, Apply) and word.op != "entry"]
    merges = [word for word in applied if word.op == "or"]
    return len(applied) - sum(any(isinstance(x, Apply) and x.op == "and" for x in word.operands) for word in merges)


def table_reads(words: Sequence[Word]) -> list[Entries]:
    """Lists the table of each read of an entry."""
    reads = dict.fromkeys(
        word.operands[:2] for word in reachable(words) if isinstance(word, Apply) and word.op == "entry"
    )
    return [table for table, _ in reads if isinstance(table, Entries)]


def packed_operations(words: Sequence[Word]) -> int:
    """Counts those that are arithmetic on two halves at once."""
    return sum(isinstance(word, Apply) and word.op == "sub_f16" for word in reachable(words))


@dataclass(frozen=True)
class Window:
    """Fetches that lie back to back for every chunk, so that wide loads can serve them."""

    fetches: tuple[Fetch, ...]

    @property
    def offsets(self) -> tuple[int, ...]:
        return self.fetches[0].offsets

    @property
    def size(self) -> int:
        """The bytes that are loaded: whole words, if there are several fetches."""
        return 4 * len(self.fetches) if len(self.fetches) > 1 else self.fetches[0].size


def windows(words: Sequence[Word], breaks: Collection[int] = ()) -> list[Window]:
    """Groups the words' fetches into windows.

    A byte at one of the `breaks` does not follow the one before in memory.
    """
    fetches = {word for word in reachable(words) if isinstance(word, Fetch)}
    open_ends: dict[tuple[int, ...], list[Fetch]] = {}
    runs: list[list[Fetch]] = []
    for fetch in sorted(fetches, key=lambda fetch: (fetch.offsets, fetch.size)):
        run = open_ends.pop(fetch.offsets, None) if fetch.size == 4 else None
        if run is None:
            runs.append(run := [])
        run.append(fetch)
        if fetch.size == 4 and not any(offset + 4 in breaks for offset in fetch.offsets):
            open_ends[tuple(offset + 4 for offset in fetch.offsets)] = run
    return [Window(tuple(run)) for run in runs]


def joined(found: Sequence[Window]) -> list[Window]:
    """Spares a load, where any address will do: a byte or two take along the odd words of the window after them.

    Such a window is loaded as whole words, the last of which reaches into what is left of the other.
    """
    result = list(found)
    for at, (short, long) in enumerate(itertools.pairwise(found)):
        odd = long.size % _WIDEST // 4
        follows = long.offsets == tuple(offset + short.size for offset in short.offsets)
        if short.size < 4 and follows and long.size > _WIDEST and odd in (1, 3):
            result[at : at + 2] = Window((*short.fetches, *long.fetches[:odd])), Window(long.fetches[odd:])
    return result
