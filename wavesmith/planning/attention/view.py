"""A typed view of an attention launch, and the decisions that passes leave on it."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import ELEMENTWISE, Chunking
from wavesmith.formats.unpack.costs import Cost, cost_of, general_cost
from wavesmith.formats.unpack.pieces import PIECE, gives_pieces
from wavesmith.formats.unpack.plan import GENERAL, UnpackPlan
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.search import program_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.module import Launch, Node, Pin, Tensor, TensorType, error_at
from wavesmith.ir.graph.ops.attention import BATCH_BREAKS, MOST_DECODE_QUERIES, AttentionOp, Operands
from wavesmith.ir.graph.placement import Placement, placements
from wavesmith.ir.graph.types import Guard, product_range
from wavesmith.targets.target import Target

PRESETS = ("iglp0", "iglp1")
MODES = ("none", *PRESETS, "groups")
# Beyond this many queries, the best tile stays the same.
_ENDLESS_QUERIES = 4096
WIDE_HEAD = 256
"""Beyond this size, one wave has too few registers for a head's queries and results."""
# V can be taken out of K's tile if it starts at a multiple of this many elements.
_LATENT_STEP = 64


@dataclass(frozen=True)
class CachePlan:
    """The `unpack` that select-unpack leaves on an attention launch. Plain floats need no unpacking."""

    regime: str
    keys: UnpackPlan | None
    values: UnpackPlan | None


@dataclass(frozen=True)
class Staging:
    """How a workgroup's threads bring a tile of K or of V into LDS, and how it lies there."""

    pitch: int
    """The bytes from one row to the next."""
    skew: int
    """The extra bytes between the rows of one MMA and those of the next."""
    bundle: int
    """The count of neighbouring keys that a thread loads, to write them side by side."""
    across: int
    """The count of neighbouring threads that load chunks of one key."""
    across_rest: int
    """The value of `across` for the chunks that are left after whole rounds."""
    spread: int
    """The count of rows over which the writes of neighbouring groups of threads are scattered."""


@dataclass(frozen=True)
class AttentionPlan:
    """The `tile` of attention. A workgroup takes `tile_m` queries through their keys, `tile_n` at a time."""

    matrix: str
    waves: int
    tile_m: int
    tile_n: int
    stages: int
    """The stages of LDS. With none, each wave loads K and V from memory straight into its operands."""
    slices: int
    """The count of waves that share their queries, and each accumulate a part of the head.

    With no stages they divide the head of K too, and add up their scores through LDS. In a ring they are warpgroups.
    """
    splits: int
    """Split-KV: the count of workgroups that share the keys of the same queries."""
    interleave: str
    barriers: bool
    """Whether scheduling barriers hold the order of the key loop."""
    registers: int | None
    """The cap on a lane's registers, for a target whose code cannot be compiled on trial."""
    keys: Staging | None
    values: Staging | None
    direct: bool = False
    """Whether K and V go straight into LDS, where they are plain floats that the vector ALU need not transpose."""
    rescale: str = "eager"
    """If `lazy`, a query keeps its reference until a score rises far above it, so most tiles rescale nothing."""
    split_until: int = 0
    """If not 0, `splits` is the most, and each call takes as many as keep it within this count of workgroups."""
    key_groups: int = 1
    """Without stages, the waves may all have the same queries and divide the keys. This is then their count."""
    producers: int | None = None
    """Warp specialization: the further waves that fill a ring of stages with Q, K and V. Workgroups are persistent."""

    @property
    def staging(self) -> str:
        return "ring" if self.producers else "direct" if self.direct else "registers"


@dataclass(frozen=True)
class Cache:
    """The K or the V cache, as a thread loads it: a chunk of one key at a time."""

    format: Format | None
    program: Program | None
    cost: Cost

    @property
    def chunking(self) -> Chunking:
        return self.program.chunking if self.program else ELEMENTWISE


@dataclass(frozen=True)
class Attention:
    launch: Launch
    target: Target
    is_typical: bool = False
    """Whether it is planned for many queries whatever its variant, so that all variants decide alike."""

    @staticmethod
    def is_in(launch: Launch) -> bool:
        return any(node.kind == "attention" for node in launch.contractions)

    @functools.cached_property
    def guards(self) -> list[Guard]:
        return self.launch.function.guards

    @functools.cached_property
    def node(self) -> Node:
        return self.launch.contractions[0]

    @functools.cached_property
    def pins(self) -> dict[str, Pin]:
        return self.node.pins

    @functools.cached_property
    def given(self) -> Operands[Tensor]:
        return Operands.of(self.node.operands, self.node.attributes)

    @functools.cached_property
    def types(self) -> Operands[TensorType]:
        return Operands.of(self.node.operand_types, self.node.attributes)

    @functools.cached_property
    def options(self) -> AttentionOp:
        return AttentionOp.of(self.node)

    @functools.cached_property
    def lse(self) -> Tensor | None:
        """The launch's output that takes the log-sum-exp, if that is asked for."""
        return next((out for out in self.launch.outputs if out.producer and out.producer.has(Trait.BY_PRODUCT)), None)

    @functools.cached_property
    def _placements(self) -> list[Placement]:
        placed = placements(self.launch.function)
        return [placed.get(each) or Placement.whole(each) for each in (self.given.k, self.given.v)]

    @functools.cached_property
    def alignments(self) -> list[int]:
        """The alignments of the rows of K and of V, in bytes."""
        return [each.alignment for each in self._placements]

    @functools.cached_property
    def latent_start(self) -> int | None:
        """In latent attention (MLA), V is a view of some columns of K. This is then the first of those."""
        keys, values = self._placements
        if (keys.owner, keys.steps, keys.row_origin) != (values.owner, values.steps, values.row_origin):
            return None
        start = values.first_column - keys.first_column
        return start if 0 <= start <= self.head_size - self.value_size and start % _LATENT_STEP == 0 else None

    @property
    def is_latent(self) -> bool:
        return self.latent_start is not None

    @functools.cached_property
    def operand(self) -> str:
        return AttentionOp.multiplied_type(self.node.operand_types).element

    @property
    def narrows_queries(self) -> bool:
        return self.types.q.element != self.operand

    @property
    def head_size(self) -> int:
        return int(self.types.q.shape[3])

    @property
    def value_size(self) -> int:
        return int(self.types.v.shape[3])

    @property
    def head_sizes(self) -> tuple[int, int]:
        return self.head_size, self.value_size

    @property
    def is_wide(self) -> bool:
        return max(self.head_sizes) > WIDE_HEAD

    @property
    def groups(self) -> int:
        return int(self.types.k.shape[1])

    @property
    def sharing(self) -> int:
        """The query heads that share a KV head (GQA). They lie in one tile, and so read K and V once."""
        return int(self.types.q.shape[1]) // self.groups

    @property
    def scale(self) -> float:
        return self.options.scale_for(self.head_size)

    @property
    def has_plain_scores(self) -> bool:
        """Whether a score is a dot product times a positive scale, which can then be folded into the exponential."""
        return not (self.types.mask or self.options.softcap or self.narrows_queries) and self.scale > 0

    @property
    def has_linear_bias(self) -> bool:
        """Whether there is ALiBi, and it can be added to the dot products of a tile of neighbouring keys."""
        return bool(self.types.alibi) and self.scale != 0 and not (self.options.softcap or self.types.indices)

    @property
    def unit(self) -> float:
        """The natural logarithm of the factor by which a weight grows when its logit rises by 1.

        Plain logits are in base 2. Others could then overflow, so their unit is the scale's mantissa, from 1 to 2.
        """
        if self.has_plain_scores:
            return math.log(2)
        return 1.0 if self.options.softcap or not self.scale else 2 * abs(math.frexp(self.scale)[0])

    @property
    def reach(self) -> int | None:
        """The most neighbouring keys that one query can see, if a window or a chunk limits those."""
        return min(filter(None, (self.options.window, self.options.chunk)), default=None)

    @property
    def is_triangular(self) -> bool:
        """Whether later queries tend to see more keys. A mask with a row for each query is usually a causal one."""
        mask = self.types.mask
        return not self.types.indices and (self.options.causal or (mask is not None and mask.shape[-2] != 1))

    def rows_per_query(self, tile_m: int) -> int:
        """Returns the rows that one query's heads take. With `indices`, no two queries can share a tile."""
        return math.ceil(self.sharing / tile_m) * tile_m if self.types.indices else self.sharing

    @functools.cached_property
    def has_few_queries(self) -> bool:
        """Whether few queries share each key, as they do in decode and where each chooses its own keys."""
        _, most = product_range(self.launch.function.guards, self.types.q.shape[2:3])
        return bool(self.types.indices or (most is not None and most <= MOST_DECODE_QUERIES)) and not self.is_typical

    @functools.cached_property
    def workload(self) -> tuple[int, int]:
        """The sequences and the queries of each to be fastest at: few sequences, and either the fewest or many queries.

        Lower bounds on the batch are not consulted, so that a schedule for small batches leaves larger ones alone.
        """
        guards, shape = self.launch.function.guards, self.types.q.shape
        (least, most), (_, total) = product_range(guards, shape[2:3]), product_range(guards, shape[0:3:2])
        if self.types.indices:
            return _ENDLESS_QUERIES if self.is_typical else product_range(guards, shape[0:3:2])[0], 1
        if self.is_typical:
            return 1, _ENDLESS_QUERIES
        if not self.has_few_queries:
            return 1, min(most or _ENDLESS_QUERIES, total or _ENDLESS_QUERIES, _ENDLESS_QUERIES)
        fewest = max(count for count in (1, *BATCH_BREAKS) if total is None or count <= total)
        return max(1, fewest // least), least

    @functools.cached_property
    def caches(self) -> tuple[Cache, Cache]:
        """The K and V caches. Reading this checks that the launch's plan suits them, even if it was edited."""
        plan = self.launch.require("unpack", CachePlan)
        keys, values = zip(
            (self.types.k.format, self.types.v.format), (plan.keys, plan.values), self.head_sizes, strict=True
        )
        return self._cache(*keys), self._cache(*values)

    @functools.cached_property
    def row_bytes(self) -> list[float]:
        """The bytes of one key in K and in V."""
        sides = zip(self.head_sizes, self.caches, strict=True)
        return [size * cache.cost.chunk_bytes / cache.chunking.size for size, cache in sides]

    @property
    def key_bytes(self) -> float:
        """The bytes of memory that one key takes."""
        return self.row_bytes[0] if self.is_latent else sum(self.row_bytes)

    def _cache(self, format: Format | None, plan: UnpackPlan | None, size: int) -> Cache:
        if format is None:
            return Cache(None, None, Cost(0, 0, PIECE, 2 * PIECE, loads=1, registers=PIECE // 2))
        if plan is None or plan.strategy == GENERAL:
            return Cache(format, None, general_cost(format, self.operand))
        try:
            program = program_of(format, plan, self.target.selector_bits)
            if not gives_pieces(program, self.operand, self.target) or size % program.structure.span:
                raise IrregularError("it does not give whole values in their order")
        except IrregularError as reason:
            raise error_at(self.launch, f"{format.name} cannot be unpacked so: {reason}") from None
        return Cache(format, program, cost_of(program, self.operand, self.target))
