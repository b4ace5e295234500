"""How lanes divide a matmul whose N and K are run-time arguments. The host works out what depends on the sizes."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.ir.graph.module import Launch, Node
from wavesmith.ir.graph.ops.matmul import AnySizeMatmulOp
from wavesmith.ir.graph.types import Shape, product_range
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.targets.target import Target

THREADS = 256
TEAM = 8
"""The lanes that add their sums in registers. Teams then add theirs through LDS."""
# A chunk of blocks is longer than one of floats, so that more elements share its scales.
_CHUNK_OF_BLOCKS, _CHUNK_OF_FLOATS = 16, 8
# The weights that a lane holds decoded set the size of the code, and its sums that of the LDS.
_MOST_DECODED, _MOST_ROWS, _MOST_SUMS = 32, 4, 16
# With fewer, a wave's loads of one row would be too short for the memory's full rate.
_LEAST_TEAMS = 4
_THREADS_TO_FILL_A_CU = 1024


def matmul_in(launch: Launch) -> Node | None:
    return next((node for node in launch.nodes if node.kind == AnySizeMatmulOp.kind), None)


@dataclass(frozen=True)
class AnySizeTile:
    """Some teams share `rows` rows of weights and `tokens` tokens. Their lanes take turns at chunks of K."""

    batch: Shape
    """The leading axes of the result along which the weights may change."""
    along: Shape
    """Its other leading axes, which count tokens."""
    n: int | str
    k: int | str
    tokens: int
    rows: int
    chunk: int
    has_tail: bool
    """Whether a row may end in part of a chunk."""

    @staticmethod
    def of(node: Node) -> AnySizeTile:
        w, leading = node.operand_types[1], node.type.shape[:-1]
        batch, along = ((), leading) if len(w.shape) == 2 else (leading[:-1], leading[-1:])
        n, k = w.shape[-2:]
        # A row is whole blocks, so a chunk that divides one leaves no tail.
        chunk = math.gcd(w.format.block, _CHUNK_OF_BLOCKS) if w.format else _CHUNK_OF_FLOATS
        rows = min(_MOST_DECODED // chunk, _MOST_ROWS)
        tokens = min(product_range(node.function.guards, along)[1] or _MOST_SUMS, _MOST_SUMS // rows)
        has_tail = not w.format and (isinstance(k, str) or k % chunk > 0)
        return AnySizeTile(batch, along, n, k, tokens, rows, chunk, has_tail)

    @property
    def token_tiles(self) -> Expression:
        return expression.ceildiv(expression.mul(*self.along), self.tokens)

    def tiles_per_workgroup(self, target: Target, threads: int) -> Expression:
        """A tile gets as many teams as it takes to fill the chip, while each lane has a chunk to work on."""
        tiles = expression.mul(*self.batch, self.token_tiles, expression.ceildiv(self.n, self.rows))
        to_fill = expression.div(target.rates.cu_count * _THREADS_TO_FILL_A_CU // TEAM, tiles)
        with_work = expression.ceildiv(self.k, TEAM * self.chunk)
        teams = expression.minimum(expression.maximum(to_fill, _LEAST_TEAMS), with_work, threads // TEAM)
        return expression.div(threads // TEAM, teams)

    @property
    def reasons(self) -> list[str]:
        return [
            f"each lane multiplies chunks of {self.chunk} elements, of {self.rows} rows by up to {self.tokens} tokens",
            f"{TEAM} lanes or more share K: the fewer the results of a call, the more, up to the whole workgroup",
        ]
