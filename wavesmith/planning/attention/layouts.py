"""The orders in which attention deals keys and head elements to lanes, and their layouts in LDS."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.pieces import PIECE
from wavesmith.planning.attention.view import Staging
from wavesmith.targets.instruction import Matrix, ranks

PIECE_BYTES = 2 * PIECE
PANEL_BYTES, SWIZZLED_ROWS = 128, 8
QUAD, QUAD_LANES = 4, 16
"""A transposing load gives each lane QUAD keys, out of those that a group of QUAD_LANES lanes addresses."""


def round_up(size: int, multiple: int) -> int:
    return math.ceil(size / multiple) * multiple


@dataclass(frozen=True, eq=False)
class Orders:
    """How keys and head elements are dealt to the lanes of an MMA.

    Queries lie on the axis where a lane's accumulators match its operands, so the scores come out in the layout that
    the MMA with V takes. The other axis, the `line`, holds first keys and then head elements. Their order there is
    free, and is chosen so that each lane gets neighbours.
    """

    matrix: Matrix
    unit: int
    """The count of neighbours along k that a lane takes together."""
    transposing: bool = False
    """Whether V lies in LDS as it does in memory, and transposing loads read it down its columns."""

    @staticmethod
    @functools.cache
    def of(matrix: Matrix, *, in_pieces: bool, transposing: bool = False) -> Orders:
        """Returns an MMA's orders. Lanes that read LDS take whole pieces; a warpgroup MMA has an order of its own."""
        unit = PIECE if in_pieces else len(set(matrix.accumulator.by_element(matrix.token_axis)))
        return Orders(matrix, unit, transposing)

    @functools.cached_property
    def line_of_lane(self) -> tuple[int, ...]:
        return self.matrix.accumulator.by_lane(self.matrix.token_axis)

    @functools.cached_property
    def lines_of_elements(self) -> list[int]:
        return sorted(set(self.matrix.accumulator.by_element(self.matrix.token_axis)))

    @functools.cached_property
    def distances(self) -> list[int]:
        """The distances between the lanes that share a query."""
        return [1 << bit for bit, step in enumerate(self.matrix.accumulator.lane) if step[0] == self.matrix.token_axis]

    @functools.cached_property
    def parts(self) -> int:
        return 1 << len(self.distances)

    @functools.cached_property
    def k_parts(self) -> int:
        """The count of lanes that supply different parts of one line."""
        return self.matrix.k // self.matrix.k_per_lane

    @functools.cached_property
    def run(self) -> int:
        """The count of neighbouring keys whose scores one lane holds."""
        return max(self.unit, len(self.lines_of_elements))

    @functools.cached_property
    def key_step(self) -> int:
        """A tile's keys are a multiple of this."""
        return math.lcm(self.run * self.parts, self.matrix.k)

    def key(self, score: int) -> int:
        """Returns the key of a lane's n-th score, less `run` times the lane's part."""
        return score // self.run * self.run * self.parts + score % self.run

    def operand_key(self, element: int) -> int:
        """Returns the key of a lane's n-th element along k in the MMA with V, less `run` times its part along k."""
        return element // self.run * self.run * self.k_parts + element % self.run

    @functools.cached_property
    def key_of_line(self) -> list[int]:
        keys, elements = [0] * self.key_step, self.lines_of_elements
        for part, own in enumerate(sorted(set(self.line_of_lane))):
            for score in range(self.key_step // self.parts):
                step, element = divmod(score, len(elements))
                keys[step * self.matrix.tokens + own + elements[element]] = self.key(score) + part * self.run
        return keys

    @functools.cached_property
    def key_of_quad_row(self) -> list[int]:
        """The key in each LDS row. The keys that a wave's transposing load takes at once lie in neighbouring rows."""
        firsts, parts = range(0, self.key_step // self.k_parts, QUAD), range(self.k_parts)
        return [
            self.operand_key(first + n) + part * self.run for first in firsts for part in parts for n in range(QUAD)
        ]

    def quad_offsets(self, pitch: int) -> list[int]:
        """Returns each lane's address in a transposing load, in bytes from the first lane's."""
        return [
            (part * QUAD + line % QUAD_LANES // QUAD) * pitch
            + 2 * self.element_of_line(line - line % QUAD_LANES + line % QUAD * QUAD)
            for line, part in zip(*self.readers, strict=True)
        ]

    @functools.cached_property
    def _line_bits(self) -> list[int]:
        """What each bit of a head element's index adds to its line.

        The lowest two stay within a lane, for wide stores. Neighbouring pieces take the nearest lines, so that the
        threads that write them have no bank conflicts.
        """
        bits = [1 << bit for bit in range(self.matrix.tokens.bit_length() - 1)]
        own = [bit for bit in bits if bit in self.lines_of_elements]
        if self.transposing:
            return sorted(bits, key=lambda bit: bit not in own)
        pieces = [bit for bit in bits if bit not in own[-2:]][: len(bits) - 3]
        return [*sorted(set(bits) - set(pieces), key=lambda bit: (bit not in own, bit)), *pieces]

    def line_of_element(self, element: int) -> int:
        within = sum(line for bit, line in enumerate(self._line_bits) if element >> bit & 1)
        return element - element % self.matrix.tokens + within

    def element_of_line(self, line: int) -> int:
        return sum(1 << bit for bit, own in enumerate(self._line_bits) if line & own)

    @functools.cached_property
    def result_width(self) -> int:
        """The count of neighbouring head elements that one lane accumulates."""
        own = {self.element_of_line(line) for line in self.lines_of_elements}
        return next(width for width in (8, 4, 2, 1) if own.issuperset(range(width)))

    @functools.cached_property
    def readers(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """For each lane, the line and the part along k that it reads."""
        layout = self.matrix.activations
        return layout.by_lane(self.matrix.token_axis), ranks(layout.by_lane("k"))

    def depth(self, head_size: int) -> int:
        """Rounds a head size up to whole MMAs along k."""
        return round_up(head_size, max(self.matrix.k, self.k_parts * self.unit))

    def breadth(self, head_size: int, steps: int = 1) -> int:
        """Rounds a head size up to whole groups of `steps` MMAs along the line."""
        return round_up(head_size, self.matrix.tokens * steps)


@dataclass(frozen=True)
class Round:
    """What each thread takes at once: a bundle of keys, and a chunk of each.

    Threads count through `across` chunks first, then through `down` bundles, and then through further chunks.
    """

    first_chunk: int
    first_bundle: int
    across: int
    down: int
    chunks: int


@dataclass(frozen=True)
class Staged:
    """A tile of K or of V in LDS. Its rows are keys or, if `transposed`, head elements."""

    staging: Staging
    orders: Orders
    chunking: Chunking
    keys: int
    size: int
    """The head size as the MMAs read it. The padding past the true size must be finite, and is never used."""
    threads: int
    transposed: bool
    in_quads: bool = False
    """Whether it is read by transposing loads."""

    @property
    def swizzled(self) -> bool:
        return self.orders.matrix.waves > 1

    @property
    def bundles(self) -> int:
        return self.keys // self.staging.bundle

    @functools.cached_property
    def rounds(self) -> list[Round]:
        """The rounds that load the tile. There are none if the threads cannot share it evenly."""
        chunks, found = math.ceil(self.size / self.chunking.size), []
        first = 0
        for across, rounding in ((self.staging.across, math.floor), (self.staging.across_rest, math.ceil)):
            down = min(self.bundles, self.threads // across)
            if not down or self.bundles % down or self.threads % (across * down):
                return []
            width = self.threads // down
            for _ in range(rounding((chunks - first) / width)):
                found += [Round(first, bundle, across, down, width) for bundle in range(0, self.bundles, down)]
                first += width
        return found

    @functools.cached_property
    def order(self) -> list[int]:
        """The LDS rows of `spread` bundles, in the order that threads take them, which is bit-reversed."""
        bits = self.staging.spread.bit_length() - 1
        return [int(f"{bundle:0{bits}b}"[::-1], 2) for bundle in range(self.staging.spread)]

    def row(self, bundle: int) -> int:
        return bundle - bundle % len(self.order) + self.order[bundle % len(self.order)]

    @functools.cached_property
    def extent(self) -> int:
        """The count of head elements that are written."""
        last = self.rounds[-1].first_chunk + self.rounds[-1].chunks - 1
        return self.chunking.first_of(last) + self.chunking.elements[-1] + 1

    @property
    def key_bytes(self) -> int:
        return 2 if self.transposed else self.staging.pitch

    def offset(self, element: int) -> int:
        """Returns the byte offset of a head element of the first key, before any swizzle."""
        if self.transposed:
            return self.row_offset(self.orders.line_of_element(element))
        panel, within = divmod(2 * element, PANEL_BYTES) if self.swizzled else (0, 2 * element)
        return panel * self.keys * PANEL_BYTES + within

    def row_offset(self, row: int) -> int:
        return row * self.staging.pitch + row // self.orders.matrix.tokens * self.staging.skew

    @property
    def least_pitch(self) -> int:
        return PANEL_BYTES if self.swizzled else 2 * (self.keys if self.transposed else self.extent)

    @functools.cached_property
    def bytes(self) -> int:
        if self.swizzled:
            return self.keys * round_up(2 * self.extent, PANEL_BYTES)
        return self.row_offset(self.orders.breadth(self.extent) if self.transposed else self.keys)
